package emit

import "github.com/simtc/simtc/internal/amdgpu/isa"

// shorten makes the latest instruction shorter, or merges it with the one before.
func (e *Emitter) shorten() {
	last := len(e.insts) - 1
	in := &e.insts[last]
	fits := int32(in.Literal) == int32(int16(in.Literal))
	switch {
	case (in.Op == isa.SMovB32 || in.Op == isa.VMovB32) && last > e.blockStart && e.joinMoves(&e.insts[last-1], in):
		e.insts = e.insts[:last]
	case in.Op == isa.SMovB32 && in.Src[0] == isa.Literal && fits:
		*in = isa.Inst{Op: isa.SMovkI32, Dst: in.Dst, Imm: int32(in.Literal)}
	case in.Src[2] == in.Dst && in.Mods == 0 && accumulating(in.Op).On(e.f.Chip) && (in.Src[0].IsVGPR() || in.Src[1].IsVGPR()):
		if in.Op = accumulating(in.Op); !in.Src[1].IsVGPR() {
			in.Src[0], in.Src[1] = in.Src[1], in.Src[0]
		}
	case in.Op == isa.SAddI32 && in.Src[0] == in.Dst && in.Src[1] == isa.Literal && fits:
		*in = isa.Inst{Op: isa.SAddkI32, Dst: in.Dst, Imm: int32(in.Literal)}
	case in.Dst == isa.Exec && last > e.blockStart && e.insts[last-1].Op == e.f.Mask.Mov && e.insts[last-1].Dst == isa.Exec &&
		(in.Op == e.f.Mask.Mov || in.Op == e.f.Mask.And || in.Op == e.f.Mask.Andn2):
		if in.Src[0] == isa.Exec {
			in.Src[0] = e.insts[last-1].Src[0]
		}
		e.insts = append(e.insts[:last-1], *in)
	}
}

// accumulating returns the short form of a multiply-add whose addend is its destination, or isa.Invalid.
func accumulating(op isa.Op) isa.Op {
	switch op {
	case isa.VFmaF32:
		return isa.VFmacF32
	case isa.VFmaF64:
		return isa.VFmacF64
	case isa.VMadF32:
		return isa.VMacF32
	}
	return isa.Invalid
}

// joinMoves makes low move both halves of a pair, if it can.
func (e *Emitter) joinMoves(low, high *isa.Inst) bool {
	wide := isa.SMovB64
	if high.Op == isa.VMovB32 {
		wide = isa.VMovB64
	}
	isRegister := func(r isa.Operand) bool { return r < isa.M0 || r.IsVGPR() }
	if low.Op != high.Op || !wide.On(e.f.Chip) || low.Mods|high.Mods != 0 || !isRegister(low.Dst) || low.Dst%2 != 0 || high.Dst != low.Dst+1 {
		return false
	}
	from := low.Src[0]
	if from.IsInline() && (high.Src[0].IsInline() || high.Src[0] == isa.Literal) {
		upper := uint64(high.Literal)
		if high.Src[0].IsInline() {
			upper = high.Src[0].InlineBits(isa.I32)
		}
		if from, _ = isa.Constant(e.f.Chip, upper<<32|uint64(uint32(from.InlineBits(isa.I32))), isa.I64); from == isa.Literal {
			return false
		}
	} else if !from.IsSGPR() && !from.IsVGPR() || from%2 != 0 || high.Src[0] != from+1 {
		return false
	}
	low.Op, low.Src[0] = wide, from
	return true
}
