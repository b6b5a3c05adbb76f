package wait

import (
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
	var single uint32 // bit n: the instruction n+1 before this one could still be paired
	for i := range insts {
		y := &insts[i]
		if can, _ := isa.CanBeDual(chip, y); !can || y.Mods != 0 || i > 0 && insts[i-1].Mods&isa.Dual != 0 {
			single <<= 1
			continue
		}
		single &= 1<<pairWindow - 1
		back := 0
		for ; single>>back != 0; back++ {
			x := &insts[i-1-back]
			if single>>back&1 != 0 && join(chip, insts[i-1-back:i+1]) {
				break
			}
			if !canPass(chip, y, x) {
				back = pairWindow - 1
			}
		}
		if single>>back == 0 {
			single = single<<1 | 1
		} else { // the instructions between the two have moved down by one
			single = single>>(back+1)<<(back+2) | single&(1<<back-1)
		}
	}
}

// join pairs the first and the last of some instructions, if they fit.
func join(chip *target.Chip, insts []isa.Inst) bool {
	last := len(insts) - 1
	if (insts[0].Dst^insts[last].Dst)&1 == 0 {
		return false
	}
	x, y := insts[0], insts[last]
	if !isa.FitTogether(chip, &x, &y) && !(commute(&y) && isa.FitTogether(chip, &x, &y)) || reads(chip, &y, x.Result(chip)) {
		return false
	}
	if _, first := isa.CanBeDual(chip, &x); !first {
		if _, first = isa.CanBeDual(chip, &y); !first || reads(chip, &x, y.Result(chip)) {
			return false
		}
		x, y = y, x
	}
	copy(insts[2:], insts[1:last])
	x.Mods = isa.Dual
	insts[0], insts[1] = x, y
	return true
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

// canPass reports whether an instruction that can be paired may move up over another.
func canPass(chip *target.Chip, in, other *isa.Inst) bool {
	switch info := other.Op.Info(); {
	case info.Traits&(isa.Call|isa.Indexed) != 0, info.Format == isa.SOPP, info.Format == isa.SOPK && info.Dst.Type == isa.NoType:
		return false // it may change a mode
	case reads(chip, other, isa.Range{First: in.Dst, Count: 1}):
		return false
	}
	var buf isa.Ranges
	for _, r := range other.Writes(chip, &buf) {
		if r.Overlaps(isa.Range{First: in.Dst, Count: 1}) || reads(chip, in, r) {
			return false
		}
	}
	return true
}
