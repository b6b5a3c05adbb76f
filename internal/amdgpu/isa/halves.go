package isa

import "github.com/simtc/simtc/internal/target"

// From gfx11, a 16-bit operand of a short encoding is one of the halves of the first 128 vector registers.
// The top bit of its number says which.
const highHalf = 0x80

func (s Slot) isHalf() bool { return s.Type == I16 || s.Type == F16 }

// halfOperands calls visit with each 16-bit operand, and the modifier that selects its high half.
func (in *Inst) halfOperands(visit func(o Operand, high Mods, source int)) {
	info := in.Op.Info()
	if info.Dst.isHalf() {
		visit(in.Dst, OpSelDst, -1)
	}
	for i, slot := range info.Src[:info.NumSrc] {
		if slot.isHalf() {
			visit(in.Src[i], OpSel0<<i, i)
		}
	}
}

// shortHalves returns the modifiers that a short encoding can express, and whether it reaches all the registers.
func (in *Inst) shortHalves() (halves Mods, reachable bool) {
	if !in.Op.Is(hasHalves) {
		return 0, !in.Op.Is(PicksByte) || in.Src[0] < V0+highHalf
	}
	reachable = true
	in.halfOperands(func(o Operand, high Mods, _ int) {
		if o.IsVGPR() {
			halves, reachable = halves|high, reachable && o < V0+highHalf
		}
	})
	return halves, reachable
}

func (w *word) putHalves(chip *target.Chip, l *layout, in *Inst) {
	in.halfOperands(func(_ Operand, high Mods, source int) {
		switch {
		case in.Mods&high == 0:
		case source < 0:
			w.put(l.dst, highHalf)
		default:
			w.put(l.srcField(chip, in.Op.Info(), source), highHalf)
		}
	})
}

func (in *Inst) splitHalves() {
	in.halfOperands(func(o Operand, high Mods, source int) {
		if !o.IsVGPR() || o < V0+highHalf {
			return
		}
		if in.Mods |= high; source < 0 {
			in.Dst -= highHalf
		} else {
			in.Src[source] -= highHalf
		}
	})
}

// selectsHalves reports whether the instruction takes OpSel on a chip that lacks target.HalfRegisters.
func (info *Info) selectsHalves(chip *target.Chip) bool {
	return info.Traits&SelectsHalves != 0 ||
		info.Format == VOP2 && info.Dst.Type == I16 &&
			(chip.Generation == target.GFX10 || chip.Generation > target.GFX10 && info.Traits&Clamps != 0)
}

// byteSelectors returns the modifiers that hold the low and the high bit of Byte. An instruction that converts
// a pair has no low one.
func (info *Info) byteSelectors() (low, high Mods) {
	switch info.Dst.Type {
	case F32:
		return OpSel1, OpSel0
	case PackedF32:
		return 0, OpSel0
	case I16:
		return 0, OpSelDst
	}
	return OpSel2, OpSelDst
}

// Byte returns the first byte of its source that a PicksByte instruction converts from, or of its result that it
// converts to. That of a pair is 0 or 2.
func (in *Inst) Byte() int {
	if in.Mods&SDWA != 0 {
		return [8]int{Byte1: 1, Byte2: 2, Byte3: 3, Word1: 2}[in.SDWAControl().Src[0]]
	}
	low, high := in.Op.Info().byteSelectors()
	return int(bit(in.Mods&low != 0) | bit(in.Mods&high != 0)<<1)
}
