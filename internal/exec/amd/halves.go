package amd

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// With target.HalfRegisters the halves of a vector register are independent, to waits and to hazards.

// halves is a set of the two.
type halves uint8

const (
	lowHalf halves = 1 << iota
	highHalf
	bothHalves = lowHalf | highHalf
)

func isHalf(t isa.Type) bool { return t == isa.I16 || t == isa.F16 }

func halvesOf(isHalf, isHigh bool) halves {
	if !isHalf {
		return bothHalves
	}
	return lowHalf << bit(isHigh)
}

// halvesWritten returns the part of its result's register that an instruction writes.
func (in *inst) halvesWritten() halves {
	if t := in.transfer; t != nil {
		return halvesOf(t.place.bits != 0, t.place.offset != 0)
	}
	return halvesOf(in.pair == nil && isHalf(in.Op.Info().Dst.Type), in.Mods&isa.OpSelDst != 0 || in.Op == isa.VFmaMixhiF16)
}

// halvesRead returns the part of a register that an instruction reads.
func (in *inst) halvesRead(o isa.Operand) (used halves) {
	if in.pair != nil {
		return in.pair[0].halvesRead(o) | in.pair[1].halvesRead(o)
	}
	register := isa.Range{First: o, Count: 1}
	for i, r := range in.sources {
		switch t := in.transfer; {
		case r.Count == 0 || !r.Overlaps(register):
		case t != nil:
			used |= halvesOf(i > 0 && t.size < 4, t.value.offset != 0)
		default:
			isSingle := in.Op.Is(isa.Mixes) && in.Mods&(isa.OpSelHi0<<i) == 0
			used |= halvesOf(isHalf(in.Op.Info().Src[i].Type) && !isSingle, in.Mods&(isa.OpSel0<<i) != 0)
		}
	}
	if in.transfer == nil && in.KeepsDst() && in.result().Overlaps(register) {
		used |= in.halvesWritten()
	}
	return used
}

func (in *inst) readsResultOf(first *inst) bool {
	for _, r := range first.writes {
		for o := r.First; o < r.End(); o++ {
			if o.IsVGPR() && in.halvesRead(o)&first.halvesWritten() != 0 {
				return true
			}
		}
	}
	return false
}
