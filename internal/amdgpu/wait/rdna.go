package wait

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// rdna is the state of the rewriting of a block for gfx10 and later.
type rdna struct {
	guard    guard
	delays   delays
	lastVALU *isa.Inst // in this block
	loads    int       // how many that could be a clause the block ends with
}

const workgroupBarrier = -1

func (w *Inserter) enterRDNA(b int) {
	r := &w.rdna
	r.guard.enter(b, w.f.Blocks[b])
	r.delays.forget()
	r.lastVALU, r.loads = nil, 0
}

// appendRDNA appends an instruction, or a pair, with what must or should go before it.
func (w *Inserter) appendRDNA(code, insts []isa.Inst) []isa.Inst {
	r, in := &w.rdna, &insts[0]
	if in.Op == isa.SBarrier && w.chip.Generation >= target.GFX12 {
		r.delays.forget()
		return append(code, isa.Inst{Op: isa.SBarrierSignal, Src: [4]isa.Operand{isa.InlineInt(workgroupBarrier)}, Origin: in.Origin},
			isa.Inst{Op: isa.SBarrierWait, Imm: workgroupBarrier, Origin: in.Origin})
	}
	if in.Op.Is(isa.Permutes | isa.Multiplies) {
		code = w.separateVALU(code, in)
	}
	if in.Op.Info().Format.IsVALU() {
		r.lastVALU = in
	}
	if w.chip.Generation >= target.GFX11 {
		code = w.guardAndDelay(code, insts)
	}
	if in.Op.Is(isa.Load) && in.Op.Info().Format != isa.DS {
		code = r.extendClause(code, in)
	} else {
		r.loads = 0
	}
	if code = append(code, *in); len(insts) == 2 {
		code = append(code, insts[1])
	}
	return code
}

// separateVALU puts a vector instruction between v_cmpx and a permutation (ACO's README-ISA.md,
// VcmpxPermlaneHazard), and between a wmma and another that multiplies its result (the RDNA3 manual,
// "WMMA Scheduling").
func (w *Inserter) separateVALU(code []isa.Inst, in *isa.Inst) []isa.Inst {
	filler := isa.Inst{Op: isa.VNop}
	last := w.rdna.lastVALU
	if in.Op.Is(isa.Permutes) {
		if last != nil && !last.Op.Is(isa.WritesExec) {
			return code
		}
		filler = isa.Inst{Op: isa.VMovB32, Dst: in.Src[0], Src: [4]isa.Operand{in.Src[0]}}
	} else if last != nil && (!last.Op.Is(isa.Multiplies) || !multiplies(w.chip, in, last.Result(w.chip))) {
		return code
	}
	return w.appendRDNA(code, []isa.Inst{filler})
}

func multiplies(chip *target.Chip, in *isa.Inst, r isa.Range) bool {
	return r.Overlaps(in.Source(chip, 0)) || r.Overlaps(in.Source(chip, 1))
}

func (w *Inserter) guardAndDelay(code, insts []isa.Inst) []isa.Inst {
	r := &w.rdna
	var wait isa.Dependency
	var delay int32
	var writes [2][]isa.Range
	for i := range insts {
		in := &insts[i]
		reads := in.Reads(w.chip, &w.reads)
		writes[i] = in.Writes(w.chip, &w.writes[i])
		wait |= r.guard.needs(in, reads, writes[i])
		if in.Op.Info().Format.IsVALU() {
			delay = max(delay, r.delays.dependence(reads))
		}
	}
	if wait != 0 {
		code = w.waitForALU(code, wait)
	}
	if delay != 0 && wait&isa.VectorWritesVGPR == 0 {
		code = r.delays.add(code, delay)
	}
	for i := range insts {
		r.guard.issue(&insts[i], writes[i])
	}
	r.delays.issue(insts, int32(w.chip.MaskDwords()))
	return code
}

func (w *Inserter) waitForALU(code []isa.Inst, d isa.Dependency) []isa.Inst {
	w.rdna.guard.waited(d)
	w.rdna.delays.sinceOpening++
	return append(code, isa.Inst{Op: isa.SWaitcntDepctr, Imm: d.Imm()})
}

// extendClause starts or lengthens an s_clause, which keeps other waves from coming between neighbouring loads
// from one base, and so from evicting the lines that they share.
func (r *rdna) extendClause(code []isa.Inst, in *isa.Inst) []isa.Inst {
	const longest = 32
	if r.loads == 0 || r.loads == longest || !sharesBase(&code[len(code)-1], in) {
		r.loads = 1
		return code
	}
	if r.loads == 1 {
		first := code[len(code)-1]
		code = append(code[:len(code)-1], isa.Inst{Op: isa.SClause}, first)
		r.delays.open = -1
	}
	code[len(code)-1-r.loads].Imm = int32(r.loads)
	r.loads++
	return code
}

func sharesBase(a, b *isa.Inst) bool {
	format := a.Op.Info().Format
	return format == b.Op.Info().Format && a.Op.Is(isa.Load) &&
		(a.Src[0] == b.Src[0] || format == isa.GLOBAL && a.Src[1] != isa.Off && a.Src[1] == b.Src[1])
}
