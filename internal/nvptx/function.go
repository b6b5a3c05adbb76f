package nvptx

import (
	"slices"
	"strconv"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/gpu/legalize"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// An Emitter writes functions, and holds one worker's scratch memory. The zero Emitter is ready.
type Emitter struct {
	Observer Observer // may be nil

	module *Module
	set    *analysis.Set
	f      *ir.Func
	out    *function

	text   []byte
	chunks []chunk // of text, in the reverse of their final order

	values    []valueState
	registers int32       // numbers given out; all classes share them
	constants []*ir.Value // those that need a register
	lowInputs []*ir.Value // the constants and parameters whose low word is used
	places    []int32     // by block: its position in the order
	isTarget  []bool      // by block
	pieces    []legalize.Piece
	labels    int
	flushes   bool // denormal floats are zeros
	nansAlike bool // to the instruction that is being written

	frameSize, frameAlign uint64
}

// An Observer is shown the body of each function, piece by piece.
type Observer interface {
	// Wrote gets whole lines, and the instruction that they stand for, if any.
	Wrote(f *ir.Func, lines []byte, origin *ir.Value)
}

// A chunk is the text of one instruction of the IR. It starts where the one before it ends.
type chunk struct {
	end    int
	origin *ir.Value
	block  *ir.Block // if this is its label, which is written only if something branches to it
}

type valueState struct {
	register   int32  // the first, if it has several
	low        int32  // the register of its low word, or 0
	isUsed     bool   // some text names it, so it has to be computed
	showsBits  bool   // some text that names it can tell one NaN from another
	isInverted bool   // of a comparison: its register holds the opposite
	isDeclared bool   // of a global: the function lists it among those that it refers to
	extend     ir.Op  // of a load of 8 or 16 bits that goes straight into a word
	offset     uint64 // of an alloca in the frame

	incoming     int32     // of a phi: the register that its predecessors fill
	writesBefore int32     // of a phi: the back edges that the walk has yet to reach
	feeds        *ir.Value // the phi whose incoming register this is
}

// Emit writes a function of legal IR without switches.
func (e *Emitter) Emit(m *Module, s *analysis.Set) {
	f := s.Func
	e.module, e.set, e.f, e.out = m, s, f, &m.funcs[f.Index]
	e.text, e.chunks, e.constants = slices.Grow(e.text[:0], 24*f.NumValues()), e.chunks[:0], e.constants[:0]
	e.lowInputs, e.labels, e.flushes = e.lowInputs[:0], 0, f.FlushesDenormals(ir.F32)
	e.advanceExitTests()
	order := s.Cycles().Order
	e.number(order)
	for _, b := range order {
		e.planPhis(b)
	}
	for _, b := range slices.Backward(order) {
		e.block(b)
	}
	e.prologue()
	e.assemble()
}

// number gives each value its registers, and each static alloca its place.
func (e *Emitter) number(order []*ir.Block) {
	e.values = slab.Zeroed(e.values, e.f.NumValues())
	e.places, e.isTarget = slab.Zeroed(e.places, e.f.NumBlocks()), slab.Zeroed(e.isTarget, e.f.NumBlocks())
	e.registers, e.frameSize, e.frameAlign = 1, 0, 1
	for _, p := range e.f.Params {
		e.values[p.ID].register = e.newRegisters(1)
	}
	for i, b := range order {
		e.places[b.ID] = int32(i)
		for _, v := range b.Values {
			switch {
			case v.Type == ir.Void:
				continue
			case v.Type.IsAggregate() || isTuple(v.Type):
				e.values[v.ID].register = e.newRegisters(e.module.Types.NumElems(v.Type))
			default:
				e.values[v.ID].register = e.newRegisters(1)
			}
			if v.IsStaticAlloca() {
				offset := ir.AlignUp(e.frameSize, v.Align())
				e.values[v.ID].offset, e.frameAlign = offset, max(e.frameAlign, v.Align())
				e.frameSize = offset + max(e.module.Types.SizeOf(v.AllocatedType())*v.Args[0].Aux, 1)
			}
		}
	}
}

func (e *Emitter) newRegisters(n int) int32 {
	e.registers += int32(n)
	return e.registers - int32(n)
}

func (e *Emitter) block(b *ir.Block) {
	for _, v := range slices.Backward(b.Values) {
		if e.low(v); v.Op == ir.OpPhi || !e.values[v.ID].isUsed && !v.HasSideEffects() {
			continue
		}
		if phi := e.values[v.ID].feeds; phi != nil {
			e.passWrite(phi, b)
		}
		e.nansAlike = e.takesNaNsAlike(v)
		e.instruction(v)
		e.nansAlike = false
		if e.endChunk(v); v.Op.Any(ir.Terminates) {
			for _, edge := range b.Succs {
				e.fillPhis(b, edge)
			}
		}
	}
	e.copyPhis(b)
	e.label(b)
	e.write(":\n")
	if e.isNeverUnrolled(b) {
		e.write("\t.pragma \"nounroll\";\n")
	}
	e.chunks = append(e.chunks, chunk{end: len(e.text), block: b})
}

// prologue fills the registers of parameters and constants. ptxas moves these to where they are needed.
func (e *Emitter) prologue() {
	for _, v := range e.lowInputs {
		e.low(v)
	}
	e.parameters()
	for _, c := range e.constants {
		e.materialize(c)
	}
	e.endChunk(nil)
}

// endChunk ends the text of an instruction, or of something else if v is nil.
func (e *Emitter) endChunk(v *ir.Value) {
	e.chunks = append(e.chunks, chunk{end: len(e.text), origin: v})
}

// assemble puts the heading and the declarations before the chunks, and those in order.
func (e *Emitter) assemble() {
	text := append(make([]byte, 0, len(e.text)+64*len(e.f.Params)+256), '\n')
	if text = e.module.appendHeading(text, e.f, e.module.names[e.f.Index]); e.f.IsKernel() {
		text = e.launchBounds(text)
		if _, size := e.f.KernelArgs(); size > maxOldParameterBytes {
			e.needVersion(81)
		}
	}
	text = append(text, "\n{\n"...)
	for _, class := range [...]string{".pred %p<", ".b16 %h<", ".b32 %r<", ".b64 %d<"} {
		text = append(strconv.AppendInt(append(append(text, "\t.reg "...), class...), int64(e.registers), 10), ">;\n"...)
	}
	if e.frameSize > 0 {
		text = strconv.AppendUint(append(text, "\t.local .align "...), e.frameAlign, 10)
		text = append(strconv.AppendUint(append(text, " .b8 "+frameName+"["...), e.frameSize, 10), "];\n"...)
	}
	var location *ir.Meta
	for i, c := range slices.Backward(e.chunks) {
		start := 0
		if i > 0 {
			start = e.chunks[i-1].end
		}
		if e.module.files.numbers != nil && c.origin != nil && start < c.end {
			if here := c.origin.Meta("dbg"); here != nil && here != location {
				text, location = e.module.files.appendLocation(text, here), here
			}
		}
		if c.block == nil || e.isTarget[c.block.ID] {
			if text = append(text, e.text[start:c.end]...); e.Observer != nil {
				e.Observer.Wrote(e.f, e.text[start:c.end], c.origin)
			}
		}
	}
	e.out.text = append(text, "}\n"...)
}

func (e *Emitter) needVersion(version int) { e.out.version = max(e.out.version, version) }

func (e *Emitter) refuse(v *ir.Value, what string) {
	e.f.Refuse(v, "%s is not supported on %s", what, e.module.chip.Name)
}
