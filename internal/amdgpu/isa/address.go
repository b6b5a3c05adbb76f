package isa

import "github.com/simtc/simtc/internal/target"

// This file encodes and decodes the addressing modes: how each format says that an operand is absent.

// noBase stands for an absent scalar base before gfx10, and on gfx10 for a scratch address without any register.
const noBase = 0x7f

// Before gfx10 a scalar load keeps a register or a constant in one offset field, and a bit says which. gfx7 can
// have a literal there, and gfx9 has room for a register beside the constant.
var (
	hasSecondOffset = field{shift: 14, width: 1}
	secondOffset    = field{shift: 57, width: 7}
)

func (l *layout) hasConstantOffset() field {
	if l.bytes == 4 {
		return field{shift: 8, width: 1}
	}
	return field{shift: 17, width: 1}
}

func (w *word) putAddress(chip *target.Chip, l *layout, in *Inst) (hasLiteral bool) {
	info := in.Op.Info()
	if l.format == SMEM && chip.Generation < target.GFX10 {
		return in.Op.Is(Load) && w.putScalarOffset(l, in)
	}
	if info.usesImm() {
		w[0] |= l.ones
		w.put(l.imm, uint32(in.Imm))
		w.put(l.accumulates, bit(in.movesAGPRs()))
	}
	switch {
	case l.format == MUBUF:
		if chip.Generation >= target.GFX12 && in.Src[2] == Zero {
			w.put(l.src[2], Null.number(chip))
		}
	case l.format == GLOBAL && info.NumSrc == 0, isOptional(l.format, 1) && info.NumSrc > 0 && in.Src[1] == Off:
		if chip.Generation < target.GFX10 || chip.Generation == target.GFX10 && in.Src[0] == Off {
			w.put(l.src[1], noBase)
		} else {
			w.put(l.src[1], Null.number(chip))
		}
	}
	w.put(l.hasAddress, bit(in.Src[0] != Off))
	return false
}

// isData reports whether source i of a vector memory or DS instruction is a value for memory.
func (info *Info) isData(i int) bool { return i > 0 && info.Src[i].Class == VGPR }

func (in *Inst) movesAGPRs() bool {
	info := in.Op.Info()
	last := int(info.NumSrc) - 1
	return info.Dst.Type != NoType && in.Dst.IsAGPR() || info.isData(last) && in.Src[last].IsAGPR()
}

func (w *word) putScalarOffset(l *layout, in *Inst) (hasLiteral bool) {
	switch {
	case in.Src[1] != Off && in.Imm == 0:
		return false
	case in.Src[1] != Off:
		w.clear(l.src[1])
		w.put(hasSecondOffset, 1)
		w.put(secondOffset, uint32(in.Src[1]))
	case !l.imm.holds(in.Imm):
		w.put(l.src[1], uint32(Literal))
		w.put(l.trailer(), uint32(in.Imm)/4)
		return true
	}
	w.put(l.hasConstantOffset(), 1)
	w.put(l.imm, uint32(in.Imm))
	return false
}

func (w *word) getAddress(chip *target.Chip, l *layout, in *Inst) (hasLiteral bool) {
	info := in.Op.Info()
	switch {
	case info.NumSrc == 0 && info.Format != DS:
		return false
	case l.format == SMEM && chip.Generation < target.GFX10:
		return w.getScalarOffset(l, in)
	case l.format == MUBUF:
		if in.Mods&(OffEn|IdxEn|Addr64) == 0 {
			in.Src[0] = Off
		}
		if in.Src[2] == Null && chip.Generation >= target.GFX12 {
			in.Src[2] = Zero
		}
	case l.hasAddress.width != 0:
		if w.get(l.hasAddress) == 0 {
			in.Src[0] = Off
		}
	case l.format == SCRATCH && in.Src[1] != absentBase(chip):
		in.Src[0] = Off
	}
	if isOptional(l.format, 1) && (in.Src[1] == absentBase(chip) || in.Src[1] == noBase && l.format == SCRATCH) {
		in.Src[1] = Off
	}
	if l.format.IsVMEM() && in.Op.Is(Atomic) && in.Mods&GLC == 0 {
		in.Dst = Off
	}
	if chip.Has(target.AccRegisters) && w.get(l.accumulates) != 0 {
		in.Dst.makeAGPR()
		for i := range in.Src {
			if info.isData(i) {
				in.Src[i].makeAGPR()
			}
		}
	}
	return false
}

func absentBase(chip *target.Chip) Operand {
	if chip.Generation < target.GFX10 {
		return noBase
	}
	return Null
}

func (o *Operand) makeAGPR() {
	if o.IsVGPR() {
		*o += A0 - V0
	}
}

func (w *word) getScalarOffset(l *layout, in *Inst) (hasLiteral bool) {
	switch {
	case w.get(l.hasConstantOffset()) != 0:
		in.Src[1] = Off
	case in.Src[1] == Literal:
		in.Src[1], in.Imm = Off, int32(w.get(l.trailer()))*4
		return true
	default:
		in.Imm = 0
	}
	if l == &smem9 && w.get(hasSecondOffset) != 0 {
		in.Src[1] = Operand(w.get(secondOffset))
	}
	return false
}

func isOptional(f Format, source int) bool {
	return source == 0 && (f == SCRATCH || f == MUBUF) || source == 1 && (f == SMEM || f == GLOBAL || f == SCRATCH)
}

// OffsetFits reports whether the Imm of a memory instruction can hold an offset.
func OffsetFits(chip *target.Chip, op Op, offset int64) bool {
	info, n := op.Info(), int32(offset)
	switch {
	case int64(n) != offset:
		return false
	case info.Format == SMEM && (n%4 != 0 && !op.loadsPartOfScalar() || n < 0 && info.Src[0].Type == Tuple):
		return false
	case info.Format == SMEM && chip.Generation == target.GFX7:
		return n >= 0
	}
	return layoutsOf(chip).of[info.Format].imm.holds(n)
}

func (op Op) loadsPartOfScalar() bool {
	return SLoadUbyte <= op && op <= SLoadSshort || SBufferLoadUbyte <= op && op <= SBufferLoadSshort
}
