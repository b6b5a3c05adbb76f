package simplify

import "github.com/simtc/simtc/internal/ir"

func trivialShift(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if y.Op == constant && y.Aux >= width(v) {
		return s.Zero(v.Type)
	}
	return when(y.Is(0) || x.Is(0), x)
}

func shiftTwice(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if !hasConstant(x) || x.Args[1].Aux >= width(v) {
		return nil
	}
	total := x.Args[1].Aux + y.Aux
	switch {
	case total < width(v):
		return s.opConst(v.Op, v.Flags&x.Flags, x.Args[0], total)
	case v.Op == ir.OpAShr:
		return s.opConst(v.Op, 0, x.Args[0], width(v)-1)
	}
	return s.Zero(v.Type)
}

// shiftBack makes a mask of two shifts in opposite directions by one amount.
func shiftBack(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if x.Args[1] != y {
		return nil
	}
	if x.Flags&(ir.NUW|ir.Exact) != 0 {
		return x.Args[0]
	}
	mask, _ := s.evaluate(v, v.Type.Mask(), y.Aux)
	return s.opConst(ir.OpAnd, 0, x.Args[0], mask)
}

var shlRules = []rule{
	{"shl(x, C) = x or 0, at the ends", anything, anything, trivialShift},
	{"shl(shl(x, C), D) = x << (C+D)", ir.OpShl, constant, shiftTwice},
	{"shl(lshr(x, C), C) = x & (-1<<C)", ir.OpLShr, constant, shiftBack},
	{"shl(ashr(x, C), C) = x & (-1<<C)", ir.OpAShr, constant, shiftBack},
	{"shl(mul(x, C), D) = x * (C<<D)", ir.OpMul, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !hasConstant(x) || x.Uses > 1 || y.Aux >= width(v)-1 {
			return nil
		}
		return s.opConst(ir.OpMul, keptFlags(v, x, ir.OpSMulOverflow, x.Args[1].Aux, 1<<y.Aux), x.Args[0], x.Args[1].Aux<<y.Aux)
	}},
	{"shl(select(c, C, D), 1) = select(c, C<<1, D<<1)", ir.OpSelect, constant, intoSelect},
}

var lshrRules = []rule{
	{"lshr(x, C) = x or 0, at the ends", anything, anything, trivialShift},
	{"lshr(lshr(x, C), D) = x >> (C+D)", ir.OpLShr, constant, shiftTwice},
	{"lshr(shl(x, C), C) = x & (-1>>C)", ir.OpShl, constant, shiftBack},
	{"lshr(and(x, 3), C) = 0", anything, constant, known},
	{"lshr(or(shl(x, C), and(y, 3)), C) = (x<<C) >> C", ir.OpOr, constant, func(s *Simplifier, _, x, y *ir.Value) *ir.Value {
		for i, side := range x.Args {
			if s.bits(side).Max()>>y.Aux == 0 {
				return s.op(ir.OpLShr, 0, x.Args[1-i], y)
			}
		}
		return nil
	}},
	{"lshr(zext(x), C) = zext(x >> C)", ir.OpZExt, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if x.Args[0].Type != ir.I32 {
			return nil
		}
		return s.cast(ir.OpZExt, s.opConst(ir.OpLShr, 0, x.Args[0], y.Aux), v.Type)
	}},
}

var ashrRules = []rule{
	{"ashr(x, C) = x or 0, at the ends", anything, anything, trivialShift},
	{"ashr(ashr(x, C), D) = x >> (C+D)", ir.OpAShr, constant, shiftTwice},
	{"ashr(shl(ashr(x, D), C), C) = x >> D, by sign bits", ir.OpShl, constant, func(s *Simplifier, _, x, y *ir.Value) *ir.Value {
		return when(x.Args[1] == y && (x.Has(ir.NSW) || uint64(s.facts.SignBits(x.Args[0])) > y.Aux), x.Args[0])
	}},
	{"ashr(shl(x, 32), C) = shl(sext(trunc(x)), 32-C), an index and its scale", ir.OpShl, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if v.Type != ir.I64 || !x.Args[1].Is(32) || y.Aux > 32 || y.Aux < 24 {
			return nil
		}
		return s.opConst(ir.OpShl, ir.NSW, s.cast(ir.OpSExt, s.cast(ir.OpTrunc, x.Args[0], ir.I32), ir.I64), 32-y.Aux)
	}},
	{"ashr(lshr(x, 1), y) = lshr", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !s.isNatural(x) {
			return nil
		}
		return s.op(ir.OpLShr, v.Flags, x, y)
	}},
}

var funnelRules = []rule{
	{"_(x, y, C) = x, y or a shift, if C, x or y is 0", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if v.Args[2].Op != constant {
			return nil
		}
		left := v.Args[2].Aux % width(v)
		if v.Op == ir.OpFShr {
			left = width(v) - left
		}
		switch {
		case left == 0:
			return x
		case left == width(v):
			return y
		case y.Is(0):
			return s.opConst(ir.OpShl, 0, x, left)
		case x.Is(0):
			return s.opConst(ir.OpLShr, 0, y, width(v)-left)
		}
		return nil
	}},
}

var swapRules = []rule{
	{"_(_(x)) = x", anything, anything, func(_ *Simplifier, v, x, _ *ir.Value) *ir.Value {
		if x.Op != v.Op {
			return nil
		}
		return x.Args[0]
	}},
}

// joinShifts finds the funnel shift in two shifts whose bits do not overlap. Wider ones than a register are
// made only of rotations.
func joinShifts(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if !hasConstant(x) || !hasConstant(y) || x.Args[1].Aux+y.Args[1].Aux != width(v) || x.Args[1].Aux-1 >= width(v)-1 ||
		v.Type != ir.I32 && x.Args[0] != y.Args[0] {
		return nil
	}
	return s.op(ir.OpFShl, 0, x.Args[0], y.Args[0], x.Args[1])
}

// joinVariableShifts finds a rotation, whether or not the amounts are masked.
func joinVariableShifts(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if v.Type != ir.I32 || x.Args[0] != y.Args[0] {
		return nil
	}
	unmasked := func(n *ir.Value) *ir.Value {
		if n.Op == ir.OpAnd && n.Args[1].Is(31) {
			return n.Args[0]
		}
		return n
	}
	opposes := func(a, b *ir.Value) bool {
		return a.Op == ir.OpSub && (a.Args[0].Is(0) || a.Args[0].Is(32)) && unmasked(a.Args[1]) == b
	}
	switch left, right := unmasked(x.Args[1]), unmasked(y.Args[1]); {
	case opposes(left, right):
		return s.op(ir.OpFShr, 0, x.Args[0], x.Args[0], right)
	case opposes(right, left):
		return s.op(ir.OpFShl, 0, x.Args[0], x.Args[0], left)
	}
	return nil
}
