package simplify

import "github.com/simtc/simtc/internal/ir"

func resizeTwice(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
	return s.resize(x.Op, x.Args[0], v.Type)
}

// truncatesFreely reports whether truncating v takes no instruction away from anyone else, nor adds one.
func truncatesFreely(v *ir.Value) bool {
	return v.Op == constant || v.Op == ir.OpZExt || v.Op == ir.OpSExt
}

// truncateFirst computes on 32 bits what was computed on 64, of which only the low half is wanted.
func truncateFirst(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
	if v.Type != ir.I32 || x.Block == nil {
		return nil
	}
	low := func(i int) *ir.Value { return s.cast(ir.OpTrunc, x.Args[i], ir.I32) }
	switch x.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		if x.Uses <= 1 || s.mode != KeepLegal && x.Op != ir.OpMul && truncatesFreely(x.Args[0]) && truncatesFreely(x.Args[1]) {
			return s.op(x.Op, 0, low(0), low(1))
		}
	case ir.OpShl:
		if hasConstant(x) && x.Args[1].Aux >= 32 {
			return s.Zero(ir.I32)
		}
		if hasConstant(x) && x.Uses <= 1 {
			return s.op(x.Op, 0, low(0), low(1))
		}
	case ir.OpSelect:
		if x.Uses <= 1 {
			return s.choose(x.Args[0], low(1), low(2))
		}
	}
	return nil
}

var truncRules = []rule{
	{"trunc(zext(x)) = x, resized", ir.OpZExt, anything, resizeTwice},
	{"trunc(sext(x)) = x, resized", ir.OpSExt, anything, resizeTwice},
	{"trunc(trunc(x)) = trunc(x)", ir.OpTrunc, anything, resizeTwice},
	{"trunc(and(x, C)) = trunc(x), if the mask keeps that", ir.OpAnd, anything, func(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
		if !hasConstant(x) || v.Type.Mask()&^x.Args[1].Aux != 0 {
			return nil
		}
		return s.cast(ir.OpTrunc, x.Args[0], v.Type)
	}},
	{"trunc(or(shl(x, C), y)) = trunc(y), by known bits", ir.OpOr, anything, func(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
		for i, side := range x.Args {
			if s.bits(side).Max()&v.Type.Mask() == 0 {
				return s.cast(ir.OpTrunc, x.Args[1-i], v.Type)
			}
		}
		return nil
	}},
	{"trunc(add(x, y)) = trunc(x) + trunc(y), and the like", anything, anything, truncateFirst},
}

var zextRules = []rule{
	{"zext(zext(x)) = zext(x)", ir.OpZExt, anything, resizeTwice},
	{"zext(trunc(x)) = x & mask", ir.OpTrunc, anything, func(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
		wide := x.Args[0]
		// A 64-bit value of which the low half is kept is best left as that half.
		if wide.Type != v.Type || x.Type == ir.I32 && s.bits(wide).Max() > x.Type.Mask() {
			return nil
		}
		return s.opConst(ir.OpAnd, 0, wide, x.Type.Mask())
	}},
	{"zext(select(c, C, D)) = select(c, zext(C), zext(D))", ir.OpSelect, anything, intoSelect},
}

var sextRules = []rule{
	{"sext(sext(x)) = sext(x)", ir.OpSExt, anything, resizeTwice},
	{"sext(zext(x)) = zext(x)", ir.OpZExt, anything, resizeTwice},
	{"sext(trunc(ashr(x, C))) = x >> C, by sign bits", ir.OpTrunc, anything, func(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
		wide := x.Args[0]
		return when(wide.Type == v.Type && (x.Has(ir.NSW) || s.facts.SignBits(wide) > v.Type.Bits()-x.Type.Bits()), wide)
	}},
	{"sext(lshr(x, 1)) = zext", anything, anything, func(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
		// After legalization the two extensions of a wide multiplication must stay alike.
		if s.mode == KeepLegal && v.Type == ir.I64 || !s.isNatural(x) {
			return nil
		}
		return s.build(ir.OpZExt, v.Type, 0, ir.NonNeg, x)
	}},
}

// undoes reports whether the cast v gives back what the cast x was given, if that has v's type.
func undoes(v, x *ir.Value) bool {
	switch v.Op {
	case ir.OpPtrToInt:
		return x.Op == ir.OpIntToPtr && x.Type.Bits() >= v.Type.Bits()
	case ir.OpIntToPtr:
		return x.Op == ir.OpPtrToInt && x.Type.Bits() >= v.Type.Bits()
	case ir.OpAddrSpaceCast:
		return x.Op == ir.OpAddrSpaceCast && x.Type.Space() == ir.Flat
	}
	return x.Op == ir.OpFPExt
}

var roundTripRules = []rule{
	{"_(back(x)) = x", anything, anything, func(_ *Simplifier, v, x, _ *ir.Value) *ir.Value {
		if !undoes(v, x) || x.Args[0].Type != v.Type {
			return nil
		}
		return x.Args[0]
	}},
}

var freezeRules = []rule{
	{"freeze(freeze(x)) = freeze(x)", ir.OpFreeze, anything, func(_ *Simplifier, _, x, _ *ir.Value) *ir.Value { return x }},
}

var expectRules = []rule{
	{"expect(x, C) = x", anything, anything, func(_ *Simplifier, _, x, _ *ir.Value) *ir.Value { return x }},
}
