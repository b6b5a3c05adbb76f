package randkernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/target"
)

type generator struct {
	*rand.Rand
	chip    *target.Chip
	program *Program

	// Each kernel draws on a part of all that there is, so that its few features meet often.
	types        []typ
	makers       []func(*generator)
	branching    int // the percentage of statements that are control flow
	array        typ // the element of each function's array
	arrayLength  int
	fixedOffsets bool // into the slices, so that an alloca can go in registers
	uniform      int  // the percentage of statements that keep to uniform operands

	callees []*callee
	body
}

// A body is the state of the function that is being made.
type body struct {
	function *function
	at       *block
	scope    []*variable
	hash     *variable // of all that the function has observed
	budget   int       // of statements
	surroundings
	onlyUniform bool // the statement in hand takes uniform operands
	isKernel    bool
	ret         func() // ends a block with a return, if the function may have several
	recurses    bool
	calls       int
}

// Surroundings say what the constructs around a statement allow.
type surroundings struct {
	exits      []*block // later blocks, to which it may jump
	loops      []loop
	nesting    int  // of loops
	depth      int  // of divergent constructs
	converged  bool // the whole work-group comes here together
	convergent bool // it is defined which lanes come here together
	isLeader   bool // only the first thread comes here
	tangle     *tangle
}

// New returns the kernel that has this seed. It uses only what the chip has.
func New(seed uint64, chip *target.Chip) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), chip: chip, program: &Program{vendor: chip.Vendor}}
	g.types = []typ{i32, i1}
	for range g.IntN(6) {
		g.types = append(g.types, g.newType())
	}
	g.makers = []func(*generator){(*generator).arithmetic, (*generator).arithmetic, (*generator).observeAny}
	for _, maker := range []func(*generator){
		(*generator).arithmetic, (*generator).arithmetic, (*generator).arithmetic, (*generator).choose, (*generator).copy,
		(*generator).conversion, (*generator).rearrange, (*generator).readInput, (*generator).access, (*generator).access,
		(*generator).blockCopy, (*generator).comparePointers, (*generator).maybeUndefined, (*generator).newStack, (*generator).lead,
		(*generator).countedLoop, (*generator).fastMath, (*generator).indexArray, (*generator).disguise, (*generator).whichSpace, (*generator).briefArrays, (*generator).throughBuffer,
		(*generator).atomic, (*generator).exchange, (*generator).acrossLanes, (*generator).twins, (*generator).copyOnOneWay, (*generator).call,
	} {
		if g.chance(45) {
			g.makers = append(g.makers, maker)
		}
	}
	g.array, g.arrayLength = pick(g, []typ{i32, i32, i64, {bits: 8}, {bits: 16}}), pick(g, []int{2, 3, 5, 8, 16, 32})
	g.program.inMemory, g.fixedOffsets = g.chance(15), g.chance(30)
	g.branching, g.uniform = pick(g, []int{0, 10, 25, 40}), pick(g, []int{10, 30, 60})
	for range pick(g, []int{0, 0, 0, 1, 2, 3}) {
		g.newCallee()
		g.makers = append(g.makers, (*generator).call)
	}
	g.kernel()
	for _, f := range g.program.functions {
		g.bypassEmptyBlocks(f)
	}
	return g.program
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }
func (g *generator) isAMD() bool             { return g.chip.Vendor == target.AMD }

func pick[T any](g *generator, choices []T) T { return choices[g.IntN(len(choices))] }

const buffers = "ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %counters"

func (g *generator) kernel() {
	convention, params := "ptx_kernel", buffers
	if g.isAMD() {
		convention = "amdgpu_kernel"
	}
	if g.chance(60) {
		params = strings.ReplaceAll(params, "%", "noalias %")
	}
	attributes := ""
	if g.isAMD() && g.chance(50) {
		attributes = fmt.Sprintf(` "amdgpu-flat-work-group-size"="1,%d"`, pick(g, []int{blockSize, 256}))
	}
	if g.isAMD() && g.chance(30) { // so that a small kernel spills
		attributes = fmt.Sprintf(` "amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="%d"`, pick(g, []int{8, 10, 16}))
	}
	params += ", i32 %n, i64 %m"
	scope := []*variable{{typ: i32, initial: "%n", uniform: true}, {typ: i64, initial: "%m", uniform: true}}
	for i := range g.IntN(4) {
		if t, _ := g.memoryType(); t.kind == integer {
			params += fmt.Sprintf(", %v %%a%d", t, i)
			scope = append(scope, &variable{typ: t, initial: "%a" + itoa(i), uniform: true})
		}
	}
	g.begin("@k", fmt.Sprintf("define %s void @k(%s)%s", convention, params, attributes), 5+g.IntN(60))
	g.scope = append(g.scope, scope...)
	g.isKernel, g.convergent, g.converged = true, true, g.chance(40)
	if !g.converged {
		g.ret = g.endKernel
	}
	g.fill()
	g.endKernel()
}

func (g *generator) endKernel() {
	g.effect("$r.p = getelementptr i8, ptr addrspace(1) %own.global, i32 "+itoa(sliceBytes)+"; store i32 $0, ptr addrspace(1) $r.p", g.hash)
	g.at.end.text = "ret void"
}

func (g *generator) begin(name, header string, budget int) {
	g.body = body{function: &function{name: name, header: header, prologue: g.prologue()}, budget: budget, hash: &variable{typ: i32, initial: "1"}}
	g.program.functions = append(g.program.functions, g.function)
	g.start(&block{})
	g.scope = []*variable{{typ: i32, initial: "%tid"}, {typ: i32, initial: "%group", uniform: true}}
}

// fill makes the statements of a function, and observes what they leave.
func (g *generator) fill() {
	for range 2 + g.IntN(3) {
		g.onlyUniform = g.chance(g.uniform)
		g.readInput()
	}
	if g.isKernel && g.chance(10) {
		g.pad()
	}
	crowded := g.chance(5) && !g.recurses // its frames would fill the stack that an emulator grants
	if crowded {
		g.budget = min(g.budget, 20)
		g.crowd()
	}
	end := &block{}
	if !g.converged {
		g.exits = []*block{end}
	}
	for g.budget > 0 {
		g.statement()
	}
	g.enter(end)
	g.Shuffle(len(g.scope), func(i, j int) { g.scope[i], g.scope[j] = g.scope[j], g.scope[i] })
	for _, v := range g.scope {
		if !v.used || crowded || g.chance(30) {
			g.observe(v)
		}
	}
}

// crowd defines more values than there are registers. Half of the time a loop changes them all.
func (g *generator) crowd() {
	first := len(g.scope)
	for _, g.onlyUniform = range []bool{false, true} {
		for words := pick(g, []int{0, 20, 70, 120}); words > 0; {
			g.readInput()
			words -= max(1, g.scope[len(g.scope)-1].totalBits()/32)
		}
	}
	if crowd := slices.Clone(g.scope[first:]); len(crowd) > 0 && g.chance(50) {
		g.loop(func() {
			for _, v := range crowd {
				if g.onlyUniform = v.uniform; g.mayAssign(v) {
					g.assign(v, g.operation(v.typ, v))
				}
			}
			g.statements()
		})
	}
}

func (g *generator) statement() {
	g.budget--
	g.onlyUniform = g.chance(g.uniform)
	if g.chance(g.branching) {
		g.control()
	} else {
		pick(g, g.makers)(g)
	}
}

// statements makes a few in a scope of their own. Some variables outlive it.
func (g *generator) statements() {
	first := len(g.scope)
	for n := g.IntN(5); n > 0 && g.budget > 0; n-- {
		g.statement()
	}
	inner := slices.Clone(g.scope[first:])
	g.scope = g.scope[:first]
	for _, v := range inner {
		if g.chance(35) {
			g.scope = append(g.scope, v)
		} else if !v.used {
			g.observe(v)
		}
	}
}
