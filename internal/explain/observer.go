package explain

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/amdgpu/regalloc"
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

type origin = isa.Origin

// An observer keeps what can be seen only while the pipeline runs.
type observer struct {
	traces map[*ir.Func]*trace
}

// A trace is what has been seen of one function.
type trace struct {
	declined       map[accessKey]declined
	vector, scalar *bank
	lines          []line
	kernel         *asm.Kernel
}

// An accessKey finds an access again after passes have made it anew.
type accessKey struct {
	pos   ir.Pos
	op    ir.Op
	bytes uint64
}

func keyOf(access *ir.Value) accessKey {
	return accessKey{access.Pos, access.Op, access.Block.Func.Module.Types.StoreSize(access.AccessType())}
}

type declined struct {
	why      analysis.Hindrance
	obstacle ir.Pos
}

type line struct {
	text   string
	origin origin
	closes bool // a block, or a region of lanes
}

func (o *observer) traceOf(f *ir.Func) *trace {
	if o.traces[f] == nil {
		o.traces[f] = &trace{declined: map[accessKey]declined{}}
	}
	return o.traces[f]
}

func (o *observer) Declined(access *ir.Value, why analysis.Hindrance, obstacle *ir.Value) {
	d := declined{why: why}
	if obstacle != nil {
		d.obstacle = obstacle.Pos
	}
	if access.Pos != 0 {
		o.traceOf(access.Block.Func).declined[keyOf(access)] = d
	}
}

func (t *trace) bankOf(file regalloc.File) **bank {
	if file.Bank == mir.VGPR {
		return &t.vector
	}
	return &t.scalar
}

func (o *observer) Allocating(f *ir.Func, code *mir.Func, file regalloc.File) {
	*o.traceOf(f).bankOf(file) = measureBank(code, file)
}

func (o *observer) Allocated(f *ir.Func, code *mir.Func, file regalloc.File, result regalloc.Result) {
	(*o.traceOf(f).bankOf(file)).countSpills(code, file, result)
}

func (o *observer) Assembled(p *asm.Program) {
	for f, t := range o.traces {
		if p.Symbols[f.Index].Func == nil {
			continue
		}
		t.kernel = p.Symbols[f.Index].Func.Kernel
		asm.EachLine(p, f.Index, func(text string, in *isa.Inst) {
			l := line{text: text, closes: true}
			if in != nil {
				l.origin, l.closes = in.Origin, in.Op.Is(isa.Branch|isa.Ends|isa.WritesExec) || in.Dst == isa.Exec
			}
			t.lines = append(t.lines, l)
		})
	}
}

func (o *observer) Wrote(f *ir.Func, lines []byte, v *ir.Value) {
	t := o.traceOf(f)
	for text := range strings.Lines(string(lines)) {
		l := line{text: strings.TrimSuffix(text, "\n")}
		if v != nil {
			l.origin = origin(v.ID + 1)
		}
		t.lines = append(t.lines, l)
	}
}

// A bank is the demand for one kind of register, in the code that the allocator is given.
type bank struct {
	limit   int
	samples []sample // by instruction
	peak    int      // an index into samples
	live    []origin // of each register that is live there
	spills  Spills
	slots   int
}

type sample struct {
	live   int
	origin origin
	closes bool
}

func measureBank(code *mir.Func, file regalloc.File) *bank {
	b := &bank{limit: file.Registers.Count(0, isa.NumOperands)}
	var live mir.Set
	var atPeak []uint32
	liveness := code.Liveness(file.Bank)
	live.Reset(int(code.NumRegs))
	most := -1
	for i := range code.Blocks {
		insts, start := code.Blocks[i].Insts, len(b.samples)
		b.samples = append(b.samples, make([]sample, len(insts))...)
		note := func(j int) {
			at := &b.samples[start+j]
			at.live, at.origin, at.closes = max(at.live, live.Len()), insts[j].Origin, insts[j].Is(isa.Branch|isa.Ends)
			if live.Len() > most {
				most, b.peak, atPeak = live.Len(), start+j, append(atPeak[:0], live.Members()...)
			}
		}
		each := func(operands []mir.Operand, change func(uint32) bool) {
			for _, o := range operands {
				if o.Kind == file.Bank {
					change(o.Value)
				}
			}
		}
		liveness.Out(int32(i), &live)
		for j := range slices.Backward(insts) {
			each(code.Defs(&insts[j]), live.Add)
			note(j)
			each(code.Defs(&insts[j]), live.Remove)
			each(code.Args(&insts[j]), live.Add)
			note(j)
		}
	}
	origins := registerOrigins(code)
	for _, register := range atPeak {
		b.live = append(b.live, origins[register])
	}
	return b
}

// registerOrigins gives a phi the origin of its last argument that has one: in a loop, where it is updated.
func registerOrigins(code *mir.Func) []origin {
	origins := make([]origin, code.NumRegs)
	for i := range code.Blocks {
		insts := code.Blocks[i].Insts
		next := origin(0)
		for j := range slices.Backward(insts) {
			if in := &insts[j]; in.Origin != 0 || i == 0 {
				next = in.Origin
			}
			for _, def := range code.Defs(&insts[j]) {
				if def.IsVirtual() {
					origins[def.Value] = next
				}
			}
		}
	}
	for i := range code.Blocks {
		for _, phi := range code.Blocks[i].Phis {
			for _, pred := range code.Blocks[i].Preds {
				if arg := code.PhiArg(phi, &code.Blocks[pred]); arg.IsVirtual() && origins[arg.Value] != 0 {
					origins[phi.Def.Value] = origins[arg.Value]
				}
			}
		}
	}
	return origins
}

func (b *bank) countSpills(code *mir.Func, file regalloc.File, result regalloc.Result) {
	b.spills.Values, b.slots = result.Spills, result.Slots
	for _, block := range code.Blocks {
		for _, in := range block.Insts {
			if in.Op != mir.Spill && in.Op != mir.Reload || code.Operands[in.First].Phys.IsVGPR() != (file.Bank == mir.VGPR) {
				continue
			}
			if in.Op == mir.Spill {
				b.spills.Stores++
			} else {
				b.spills.Reloads++
			}
			if block.Loop != mir.NoLoop {
				b.spills.InLoops++
			}
		}
	}
}
