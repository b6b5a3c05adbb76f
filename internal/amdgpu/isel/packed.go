package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/ir"
)

// packedHalves selects arithmetic on pairs of halves.
func (s *Selector) packedHalves(v *ir.Value) pair {
	op, args, negated := isa.VPkAddF16, v.Args, -1
	switch v.Op {
	case ir.OpFMul:
		op = isa.VPkMulF16
	case ir.OpFMA, ir.OpFMulAdd:
		op = isa.VPkFmaF16
	case ir.OpMinNum:
		op = isa.VPkMinF16
	case ir.OpMaxNum:
		op = isa.VPkMaxF16
	case ir.OpFSub:
		negated = 1
	}
	var fused [3]*ir.Value
	for i := 0; op == isa.VPkAddF16 && v.Has(ir.Contract) && i < 2; i++ {
		if product := v.Args[i]; s.absorbs(product, ir.OpFMul) && product.Has(ir.Contract) {
			fused = [3]*ir.Value{product.Args[0], product.Args[1], v.Args[1-i]}
			if op, args = isa.VPkFmaF16, fused[:]; negated >= 0 {
				negated = 2 - 2*i
			}
		}
	}
	var sources [3]pair
	var mods isa.Mods
	for i, arg := range args {
		var picks isa.Mods
		sources[i], picks = s.halves(arg)
		mods |= picks << i
	}
	if negated >= 0 {
		mods |= (isa.Neg0 | isa.NegHi0) << negated
	}
	in := s.Emit(op, sources[:len(args)]...)
	in.Mods = mods
	return s.Result(in)
}

// halves returns a register, and the modifiers that make a pair of halves from it as source 0.
func (s *Selector) halves(v *ir.Value) (pair, isa.Mods) {
	word := v
	if s.is(v, ir.OpBitcast) {
		word = v.Args[0]
	}
	low, lowIsHigh := s.halfOf(word, false, 0)
	high, highIsHigh := s.halfOf(word, true, 0)
	if low != high {
		return s.get(word), isa.OpSelHi0
	}
	return s.get(low), isa.OpSel0*isa.Mods(bit(lowIsHigh)) | isa.OpSelHi0*isa.Mods(bit(highIsHigh))
}

// halfOf traces one half of a dword back through the instructions that only move it.
func (s *Selector) halfOf(v *ir.Value, high bool, depth int) (*ir.Value, bool) {
	const deepest = 6
	if depth == deepest || v.Block == nil || !s.reaches(v) || len(v.Args) == 0 {
		return v, high
	}
	mask := uint64(0xffff) << (16 * bit(high))
	isZero := func(x *ir.Value) bool { return s.facts.KnownBits(x).Zero&mask == mask }
	switch x := v.Args[0]; {
	case x.Type.TotalBits() > 32 || x.Type.TotalBits() < 16:
	case v.Op == ir.OpBitcast, !high && (v.Op == ir.OpTrunc || v.Op == ir.OpZExt),
		v.Op == ir.OpAnd && v.Args[1].Op == ir.OpConst && v.Args[1].Aux&mask == mask, v.Op == ir.OpOr && isZero(v.Args[1]):
		return s.halfOf(x, high, depth+1)
	case v.Op == ir.OpOr && isZero(x):
		return s.halfOf(v.Args[1], high, depth+1)
	case v.Op == ir.OpShl && high && v.Args[1].Is(16), v.Op == ir.OpLShr && !high && v.Args[1].Is(16):
		return s.halfOf(x, !high, depth+1)
	}
	return v, high
}
