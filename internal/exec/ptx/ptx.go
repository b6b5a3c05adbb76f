// Package ptx reads and emulates NVIDIA's PTX, from any compiler, as the "Parallel Thread Execution ISA" defines it.
//
// Blocks run one after another, and the warps of a block take turns. Every thread has its own place in the
// program. Threads at the same place run together, and meet again as early as they can; but one that waits,
// at an exchange or by polling memory, lets the others of its warp go on.
//
// It is stricter than hardware. An access that is out of bounds or misaligned is a fault, and so is a
// deadlock. Unwritten registers and memory hold garbage, and an asynchronous copy arrives only when it is
// waited for. It never fuses a multiplication with an addition, which ptxas may do, and its approximate
// instructions are more accurate than a card's.
//
// PTX is not what a card executes, so the cycles are a rough model: one for each instruction of a warp
// (more for slow arithmetic), each sector of global or local memory and each bank conflict.
package ptx

import (
	"bytes"
	"slices"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// A Program is a loaded module. Launches do not change it.
type Program struct {
	Target  string // such as sm_80
	source  *ir.Source
	kernels []*function
}

// A space is a state space.
type space uint8

const (
	inGeneric space = iota
	inGlobal
	inConst
	inShared
	inLocal
	inParam // of a kernel
	inRegister
	inCode
)

func (s space) memory() exec.Space {
	return [...]exec.Space{inGlobal: exec.Global, inConst: exec.Global, inShared: exec.Shared, inLocal: exec.Private, inParam: exec.Global}[s]
}

// A symbol is a register, a variable or a function. Parameters of calls are local variables.
type symbol struct {
	name        string
	space       space
	size, align uint64 // in bytes; a predicate has size 0
	offset      uint64 // in the frame or among the kernel's parameters; the number of a register
	defined     bool
	initializer []datum
	function    *function
}

// A datum is an element of an initializer: a number, or an address plus a number.
type datum struct {
	offset  uint64
	size    int
	bits    uint64
	symbol  *symbol
	generic bool
	shift   int // of the one byte that is taken
}

type function struct {
	name            string
	kernel          *exec.Kernel // nil for one that is called
	params, results []location
	code            []instruction
	registers       int
	inputs          []input
	frameBytes      uint64
	frameAlign      uint64
}

// An input is a register that is set when its function is entered: to an address, or to a special register.
// So every operand is a register plus a constant.
type input struct {
	register int32
	symbol   *symbol
	special  *special
}

// The registers that every function has.
const (
	zeroRegister = iota
	sinkRegister
	frameRegister // the address of the frame in local memory
	clockRegister
	firstRegister
)

// An operand is (register + add) & mask. A negated predicate adds 1.
type operand struct {
	register  int32
	add, mask uint64
}

// A location is where an argument or a result is: size bytes at the operand, or in the operand itself.
type location struct {
	operand
	size     uint64
	inMemory bool
}

type instruction struct {
	*operation
	guard            operand
	results, sources []operand // vectors are flattened
	space            space     // of an access
	next             place
	endsBlock        bool
	readsClock       bool
	pos              ir.Pos

	targets       []place
	args, returns []location
}

// A place is an instruction at which threads wait, and its rank: the stop in a reconverge.Plan.
type place struct{ pc, rank int32 }

// IsPTX reports whether a file looks like PTX, which begins with its version.
func IsPTX(file []byte) bool {
	const longestHeading = 1 << 16
	file = bytes.TrimPrefix(file[:min(len(file), longestHeading)], []byte(byteOrderMark))
	l := lexer{source: &ir.Source{Text: string(file)}}
	l.skipSpace()
	return bytes.HasPrefix(file[l.end:], []byte(".version"))
}

// Load reads a module. An error is an *ir.Error, with a line and a column.
func Load(name string, text []byte) (*Program, error) { return newParser(name, string(text)).load() }

// LoadOutline reads only what Kernel needs, and so takes instructions that the emulator lacks.
// The program must not be run.
func LoadOutline(name string, text []byte) (*Program, error) {
	p := newParser(name, string(text))
	p.outline = true
	return p.load()
}

func (p *parser) load() (program *Program, err error) {
	defer ir.Catch(&err)
	p.module()
	return p.program, nil
}

// Kernel returns the kernel that a launch names. PTX does not tell pointers from integers, so a
// parameter that is wide enough takes the kind of its argument.
func (p *Program) Kernel(launch *exec.Launch) (exec.Kernel, error) {
	_, k, err := p.find(launch)
	return k, err
}

func (p *Program) find(launch *exec.Launch) (*function, exec.Kernel, error) {
	names := make([]string, len(p.kernels))
	for i, f := range p.kernels {
		names[i] = f.name
	}
	n, err := launch.Find(names)
	if err != nil {
		return nil, exec.Kernel{}, err
	}
	k := *p.kernels[n].kernel
	k.Params = slices.Clone(k.Params)
	for i := range min(len(k.Params), len(launch.Args)) {
		if param, kind := &k.Params[i], launch.Args[i].Kind; param.Kind == exec.Value && (param.Size == 8 || param.Size == 4 && kind == exec.Local) {
			param.Kind = kind
		}
	}
	return p.kernels[n], k, nil
}
