package wait

import (
	"math/bits"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// pairWindow bounds how far an instruction moves to join another.
const pairWindow = 10

// pair makes VOPD instructions in a block, in place: each instruction that can be a part of one moves up to the
// nearest that it fits with, unless it depends on something on the way.
//
//	v_mul_f32 v1, v4, v5            v_dual_mul_f32 v1, v4, v5 :: v_dual_mov_b32 v2, v7
//	v_exp_f32 v3, v1         =>     v_exp_f32 v3, v1
//	v_mov_b32 v2, v7
func pair(chip *target.Chip, insts []isa.Inst) {
	// single has bit n set if the instruction n+1 before this one could still be paired, by the parity of its result.
	var single [2]uint32
	for i := 0; i < len(insts); i++ {
		in, moved := &insts[i], -1
		if in.Mods&isa.Dual != 0 {
			i, single = i+1, [2]uint32{}
			continue
		}
		var own [2]uint32
		if in.Op.Is(isa.Pairs) {
			if can, _ := isa.CanBeDual(chip, in); can && !readsTwoScalars(in) {
				own[in.Dst&1] = 1
				moved = moveUp(chip, insts[:i+1], single[^in.Dst&1]&(1<<pairWindow-1))
			}
		}
		for parity, s := range single {
			if single[parity] = s<<1 | own[parity]; moved >= 0 { // those that it passed have moved down by one
				single[parity] = s>>(moved+1)<<(moved+2) | s&(1<<moved-1)
			}
		}
	}
}

// readsTwoScalars reports whether an instruction has a scalar register beside vcc. The RDNA3 manual, "Dual Issue
// VALU", allows each part of a pair only one.
func readsTwoScalars(in *isa.Inst) bool {
	return in.Op == isa.VCndmaskB32 && in.Src[0].IsRegister() && !in.Src[0].IsVGPR()
}

// moveUp pairs the last instruction with the nearest of some candidates that fits. It returns how many
// instructions it passed, or -1.
func moveUp(chip *target.Chip, insts []isa.Inst, candidates uint32) int {
	last := len(insts) - 1
	for ; candidates != 0; candidates &= candidates - 1 {
		passed := bits.TrailingZeros32(candidates)
		at := last - 1 - passed
		x, y := insts[at], insts[last]
		if feedsPart(&x, &y) {
			return -1
		}
		if !fit(chip, &x, &y) {
			continue
		}
		if !canPass(chip, &insts[last], insts[at+1:last]) {
			return -1
		}
		copy(insts[at+2:], insts[at+1:last])
		x.Mods = isa.Dual
		insts[at], insts[at+1] = x, y
		return passed
	}
	return -1
}

// feedsPart reports whether one instruction that can be paired reads the result of another of the other parity.
func feedsPart(first, second *isa.Inst) bool {
	return slices.Contains(second.Src[:second.Op.Info().NumSrc], first.Dst)
}

// fit reports whether two independent instructions can be a pair, and if need be commutes the second or exchanges them.
func fit(chip *target.Chip, x, y *isa.Inst) bool {
	if fits := isa.FitTogether(chip, x, y) || commute(y) && isa.FitTogether(chip, x, y); !fits {
		return false
	}
	if _, first := isa.CanBeDual(chip, x); first {
		return true
	}
	*x, *y = *y, *x
	_, first := isa.CanBeDual(chip, x)
	return first && !feedsPart(x, y)
}

// commute exchanges two vector sources, which puts them in other banks.
func commute(in *isa.Inst) bool {
	swapped := in.Op.Info().Swapped
	if !swapped.Is(isa.Pairs) || !in.Src[0].IsVGPR() {
		return false
	}
	in.Op, in.Src[0], in.Src[1] = swapped, in.Src[1], in.Src[0]
	return true
}

// canPass reports whether an instruction that can be paired may move up over others.
func canPass(chip *target.Chip, in *isa.Inst, others []isa.Inst) bool {
	var own, buf isa.Ranges
	sources, result := in.Reads(chip, &own), isa.Range{First: in.Dst, Count: 1}
	for i := len(others) - 1; i >= 0; i-- {
		other := &others[i]
		info := other.Op.Info()
		if info.Traits&(isa.Call|isa.Indexed) != 0 || info.Format == isa.SOPP || info.Format == isa.SOPK && info.Dst.Type == isa.NoType {
			return false // it may change a mode
		}
		if info.Traits&isa.Load != 0 {
			return false // which would start late if the pair had to wait
		}
		for _, r := range other.Writes(chip, &buf) {
			if r.Overlaps(result) || overlapsAny(r, sources) {
				return false
			}
		}
		if reads(chip, other, result) {
			return false
		}
	}
	return true
}
