package simplify

import "github.com/simtc/simtc/internal/ir"

// joinConstants serves the ops that associate.
func joinConstants(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if !hasConstant(x) {
		return nil
	}
	joined, _ := s.evaluate(v, x.Args[1].Aux, y.Aux)
	return s.opConst(v.Op, v.Flags&x.Flags, x.Args[0], joined)
}

func equalsStay(_ *Simplifier, _, x, y *ir.Value) *ir.Value { return when(x == y, x) }

func repeated(_ *Simplifier, _, x, y *ir.Value) *ir.Value { return when(otherThan(x, y) != nil, x) }

func absorbed(_ *Simplifier, _, x, y *ir.Value) *ir.Value { return when(otherThan(x, y) != nil, y) }

// withComplement returns all ones for or and xor, and zero for and.
func withComplement(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if complemented(x) != y {
		return nil
	}
	bits, _ := s.evaluate(v, 0, v.Type.Mask())
	return s.Const(v.Type, bits)
}

// underMask drops the side of an or or a xor that a mask removes.
func underMask(s *Simplifier, _, x, y *ir.Value) *ir.Value {
	for i, side := range x.Args {
		if s.bits(side).Max()&y.Aux == 0 {
			return s.op(ir.OpAnd, 0, x.Args[1-i], y)
		}
	}
	return nil
}

// beforeExtension does logic on narrow values.
func beforeExtension(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	narrow := x.Args[0].Type
	if narrow != ir.I1 && (narrow != ir.I32 || x.Uses > 1) || !isWord(narrow) {
		return nil
	}
	if y.Op == constant && y.Aux <= narrow.Mask() || y.Op == ir.OpZExt && y.Args[0].Type == narrow {
		return s.cast(ir.OpZExt, s.op(v.Op, 0, x.Args[0], s.narrowed(y, narrow)), v.Type)
	}
	return nil
}

// narrowed truncates a constant, or takes the extension off a value of type t.
func (s *Simplifier) narrowed(v *ir.Value, t ir.Type) *ir.Value {
	if v.Op == constant {
		return s.Const(t, v.Aux)
	}
	return v.Args[0]
}

var andRules = []rule{
	{"and(x, x) = x", anything, anything, equalsStay},
	{"and(lshr(x, C), D) = x >> C, or 0, by known bits", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		switch b := s.bits(x); {
		case b.Max()&^y.Aux == 0:
			return x
		case y.Aux&^(b.Zero|b.One) == 0:
			return s.Const(v.Type, b.One&y.Aux)
		}
		return nil
	}},
	{"and(and(x, C), D) = x & (C&D)", ir.OpAnd, constant, joinConstants},
	{"and(or(x, shl(y, 4)), 15) = x & 15", ir.OpOr, constant, underMask},
	{"and(xor(x, shl(y, 4)), 15) = x & 15", ir.OpXor, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !hasConstant(x) && x.Args[0].Op != ir.OpShl && x.Args[1].Op != ir.OpShl {
			return nil
		}
		return underMask(s, v, x, y)
	}},
	{"and(and(x, y), x) = x & y", ir.OpAnd, anything, repeated},
	{"and(or(x, y), x) = x", ir.OpOr, anything, absorbed},
	{"and(xor(x, -1), x) = 0", ir.OpXor, anything, withComplement},
	{"and(zext(x), zext(y)) = zext(x & y)", ir.OpZExt, anything, beforeExtension},
	{"and(sext(c), x) = select(c, x, 0)", ir.OpSExt, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if x.Args[0].Type != ir.I1 {
			return nil
		}
		return s.choose(x.Args[0], y, s.Zero(v.Type))
	}},
}

var orRules = []rule{
	{"or(x, x) = x", anything, anything, equalsStay},
	{"or(x, 0) = x", anything, constant, zeroIsIdentity},
	{"or(and(x, C), D) = D, by known bits", anything, constant, func(s *Simplifier, _, x, y *ir.Value) *ir.Value {
		return when(s.bits(x).Max()&^y.Aux == 0, y)
	}},
	{"or(or(x, C), D) = x | (C|D)", ir.OpOr, constant, joinConstants},
	{"or(or(x, y), x) = x | y", ir.OpOr, anything, repeated},
	{"or(and(x, y), x) = x", ir.OpAnd, anything, absorbed},
	{"or(xor(x, -1), x) = -1", ir.OpXor, anything, withComplement},
	{"or(and(x, C), and(x, D)) = x & (C|D)", ir.OpAnd, ir.OpAnd, func(s *Simplifier, _, x, y *ir.Value) *ir.Value {
		if x.Args[0] != y.Args[0] || !hasConstant(x) || !hasConstant(y) {
			return nil
		}
		return s.opConst(ir.OpAnd, 0, x.Args[0], x.Args[1].Aux|y.Args[1].Aux)
	}},
	{"or(or(shl(x, 24), shl(and(x, 65280), 8)), or(and(lshr(x, 8), 65280), lshr(x, 24))) = bswap(x)", anything, anything, gatherBytes},
	{"or(shl(x, C), lshr(y, sub(W, C))) = fshl(x, y, C)", ir.OpShl, ir.OpLShr, joinShifts},
	{"or(shl(x, y), lshr(x, sub(W, y))) = fshl(x, x, y)", ir.OpShl, ir.OpLShr, joinVariableShifts},
	{"or(select(c, x, 0), select(c, 0, y)) = select(c, x, y)", ir.OpSelect, ir.OpSelect, func(s *Simplifier, _, x, y *ir.Value) *ir.Value {
		switch {
		case x.Args[0] != y.Args[0]:
		case x.Args[2].Is(0) && y.Args[1].Is(0):
			return s.choose(x.Args[0], x.Args[1], y.Args[2])
		case x.Args[1].Is(0) && y.Args[2].Is(0):
			return s.choose(x.Args[0], y.Args[1], x.Args[2])
		}
		return nil
	}},
	{"or(zext(x), zext(y)) = zext(x | y)", ir.OpZExt, anything, beforeExtension},
}

var xorRules = []rule{
	{"xor(x, x) = 0", anything, anything, equalsCancel},
	{"xor(x, 0) = x", anything, constant, zeroIsIdentity},
	{"xor(xor(x, C), D) = x ^ (C^D)", ir.OpXor, constant, joinConstants},
	{"xor(xor(x, y), x) = y", ir.OpXor, anything, func(_ *Simplifier, _, x, y *ir.Value) *ir.Value { return otherThan(x, y) }},
	{"xor(icmp(x, y), -1) = the inverse", ir.OpICmp, constant, invertComparison},
	{"xor(fcmp(x, y), -1) = the inverse", ir.OpFCmp, constant, invertComparison},
	{"xor(sext(c), -1) = sext(!c)", ir.OpSExt, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if x.Args[0].Type != ir.I1 || !y.IsAllOnes() {
			return nil
		}
		return s.cast(ir.OpSExt, s.not(x.Args[0]), v.Type)
	}},
	{"xor(shl(x, C), lshr(y, sub(W, C))) = fshl(x, y, C)", ir.OpShl, ir.OpLShr, joinShifts},
	{"xor(zext(x), zext(y)) = zext(x ^ y)", ir.OpZExt, anything, beforeExtension},
}

func invertComparison(s *Simplifier, _, x, _ *ir.Value) *ir.Value {
	if x.Uses > 1 {
		return nil
	}
	return s.build(x.Op, ir.I1, uint64(x.Predicate().Inverse(x.Op)), x.Flags, x.Args...)
}
