package ptx

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// An operation is what all instructions with one opcode have in common.
type operation struct {
	name       string
	slots      []slot
	stateSpace space
	flow       flow
	class      class
	delay      uint64 // modelled cycles beyond the first
	polls      bool   // a loop around it may be waiting for another thread
	isAtomic   bool   // or volatile
	compares   bool   // and swaps
	run        func(w *Warp, in *instruction, lanes exec.Mask)
	exchange   func(w *Warp, lanes exec.Mask) // see collective.go
}

// A flow says what becomes of the threads that execute an instruction.
type flow uint8

const (
	continues flow = iota
	suspends       // they come back to the next one
	jumps
)

type class uint8

const (
	arithmetic class = iota
	access
	control
)

// An opcode is an operation that is being built from its spelling. Each modifier is taken once, and one
// that is left over is an error.
type opcode struct {
	operation
	base      string
	modifiers []string
	types     []typ
	invalid   bool
}

// A builder makes the operations of some instructions, whose names are between spaces.
type builder struct {
	names string
	kinds kind // of the first type; 0 for any
	build func(*opcode)
}

// The first that fits is taken.
var builders = [...]builder{
	{" add sub mul mad fma div rcp sqrt ", floats, (*opcode).floatArithmetic},
	{" min max ", floats, (*opcode).floatExtreme},
	{" abs neg copysign ", floats, (*opcode).floatSign},
	{" rsqrt sin cos lg2 ex2 tanh ", floats, (*opcode).approximation},
	{" testp ", float, (*opcode).floatTest},
	{" add sub mul mad addc subc madc mul24 mad24 ", integers, (*opcode).integerArithmetic},
	{" div rem min max abs neg sad dp4a dp2a ", integers, (*opcode).otherInteger},
	{" and or xor not cnot lop3 shl shr shf ", 0, (*opcode).logic},
	{" popc clz brev bfind fns bfe bfi bmsk szext prmt ", 0, (*opcode).bitField},
	{" setp set ", 0, (*opcode).compare},
	{" selp slct ", 0, (*opcode).selection},
	{" mov ", 0, (*opcode).move},
	{" cvt ", 0, (*opcode).convert},
	{" cvta isspacep ", 0, (*opcode).addressSpace},
	{" ld ldu st ", 0, (*opcode).loadOrStore},
	{" atom red ", 0, (*opcode).atomic},
	{" cp ", 0, (*opcode).asyncCopy},
	{" alloca stacksave stackrestore ", 0, (*opcode).stack},
	{" membar fence prefetch prefetchu nanosleep brkpt ", 0, (*opcode).hint},
	{" bra brx call ret exit trap ", 0, (*opcode).transfer},
	{" bar barrier ", 0, (*opcode).barrier},
	{" activemask shfl vote match redux elect ", 0, (*opcode).acrossLanes},
	{" mma ", 0, (*opcode).matrixProduct},
	{" ldmatrix stmatrix ", 0, (*opcode).matrixAccess},
}

func (p *parser) operation(word string, pos ir.Pos) *operation {
	if known := p.operations[word]; known != nil {
		return known
	}
	parts := strings.Split(word, ".")
	o := &opcode{operation: operation{name: word}, base: parts[0]}
	for _, part := range parts[1:] {
		if t, ok := typeNamed(part); ok {
			o.types = append(o.types, t)
		} else {
			o.modifiers = append(o.modifiers, part)
		}
	}
	for _, b := range builders {
		if strings.Contains(b.names, " "+o.base+" ") && (b.kinds == 0 || len(o.types) > 0 && o.types[0].is(b.kinds)) {
			b.build(o)
			break
		}
	}
	if o.run == nil || o.invalid || len(o.modifiers)+len(o.types) > 0 {
		p.failAt(pos, "the instruction %.80s is not supported", word)
	}
	p.operations[word] = &o.operation
	return &o.operation
}

// oneOf takes the first of these modifiers that is there, and returns its position among them, or -1.
func (o *opcode) oneOf(names ...string) int {
	for i, name := range names {
		if at := slices.Index(o.modifiers, name); at >= 0 {
			o.modifiers = slices.Delete(o.modifiers, at, at+1)
			return i
		}
	}
	return -1
}

func (o *opcode) has(name string) bool { return o.oneOf(name) == 0 }

// need is oneOf for a modifier that cannot be left out.
func (o *opcode) need(names ...string) int {
	i := o.oneOf(names...)
	o.require(i >= 0)
	return max(i, 0)
}

func (o *opcode) require(condition bool) { o.invalid = o.invalid || !condition }

// ignore takes all of these modifiers.
func (o *opcode) ignore(names ...string) {
	for o.oneOf(names...) >= 0 {
	}
}

// nextType takes a type.
func (o *opcode) nextType(kinds kind) (t typ) {
	if o.require(len(o.types) > 0 && o.types[0].is(kinds)); o.invalid {
		return u32
	}
	t, o.types = o.types[0], o.types[1:]
	return t
}

func (o *opcode) takeSpace() space {
	for _, name := range o.modifiers {
		if s, ok := spaceNamed(name); ok && s != inRegister {
			o.has(name)
			return s
		}
	}
	return inGeneric
}

// A formula computes one result from up to four sources.
type formula func(a, b, c, d uint64) uint64

func (o *opcode) takes(to typ, from ...typ) {
	o.slots = []slot{{role: result, typ: to}}
	for _, t := range from {
		o.slots = append(o.slots, slot{typ: t})
	}
}

// computes makes the operation a formula of each thread's own sources.
func (o *opcode) computes(fn formula, to typ, from ...typ) {
	o.takes(to, from...)
	o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
		var x [4]uint64
		for lane := range lanes.Lanes {
			for i := range in.sources {
				x[i] = w.frame.get(in.sources[i], lane)
			}
			w.frame.set(in.results[0], lane, fn(x[0], x[1], x[2], x[3]))
		}
	}
}

// computesEach is computes for n sources of the result's type, element by element.
func (o *opcode) computesEach(fn formula, t typ, n int) {
	whole := fn
	if t.count == 2 {
		whole = func(a, b, c, _ uint64) uint64 {
			return t.at(fn(t.at(a, 0), t.at(b, 0), t.at(c, 0), 0), 0) | fn(t.at(a, 1), t.at(b, 1), t.at(c, 1), 0)<<t.bits
		}
	}
	o.computes(whole, t, slices.Repeat([]typ{t}, n)...)
}

// like returns the formula of an op of the IR, on elements of a type.
func like(op ir.Op, t typ) formula {
	return formulaOf(arith.Operation{Op: op, Result: t.scalar(), Operand: t.scalar()})
}

func formulaOf(o arith.Operation) formula {
	fn := o.Func()
	return func(a, b, c, _ uint64) uint64 { return fn(o, a, b, c) }
}

func choose[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}
