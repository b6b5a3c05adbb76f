package simplify

import (
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// evaluate applies the op of an instruction on integers to other arguments.
func (s *Simplifier) evaluate(v *ir.Value, x, y uint64) (bits uint64, ok bool) {
	return arith.Of(s.Func, v).Eval(x, y, 0)
}

// intoSelect applies an instruction with a constant to both constants that a select chooses from.
func intoSelect(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if x.Args[1].Op != constant || x.Args[2].Op != constant || x.Uses > 1 && v.Type != ir.I1 || v.Type != ir.I1 && !s.computesWith(v.Type) {
		return nil
	}
	yes, _ := s.evaluate(v, x.Args[1].Aux, y.Aux)
	no, _ := s.evaluate(v, x.Args[2].Aux, y.Aux)
	return s.choose(x.Args[0], s.Const(v.Type, yes), s.Const(v.Type, no))
}

// undoInEquality moves an invertible step to the constant side of an equality.
func undoInEquality(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	p, a, b := v.Predicate(), x.Args[0], x.Args[1]
	switch {
	case !p.IsEquality() || x.Op == ir.OpAdd && a.Op == ir.OpPhi && x.Uses > 1: // a counter's old value should die
	case x.Op == ir.OpAdd && b.Op == constant:
		return s.compareConst(p, a, y.Aux-b.Aux)
	case x.Op == ir.OpXor && b.Op == constant:
		return s.compareConst(p, a, y.Aux^b.Aux)
	case x.Op == ir.OpSub && a.Op == constant:
		return s.compareConst(p, b, a.Aux-y.Aux)
	case x.Op != ir.OpAdd && y.Aux == 0 && x.Uses == 1:
		return s.compare(p, a, b)
	}
	return nil
}

// beforeWidening compares narrow values in place of their extensions.
func beforeWidening(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	p, narrow := v.Predicate(), x.Args[0].Type
	switch {
	case y.Op == x.Op && y.Args[0].Type == narrow:
	case y.Op == constant && x.Op == ir.OpZExt && y.Aux <= narrow.Mask():
	case y.Op == constant && x.Op == ir.OpSExt && ir.SignExtend(y.Aux, narrow.Bits()) == y.Signed():
	default:
		return nil
	}
	if x.Op == ir.OpZExt {
		p &^= ir.SignedOrder
	}
	if narrow == ir.I1 && y.Op == constant {
		return testOfBit(s, p, x.Args[0], y.Aux&1)
	}
	if narrow == ir.I1 && p.IsEquality() {
		differ := s.op(ir.OpXor, 0, x.Args[0], y.Args[0])
		return testOfBit(s, p, differ, 0)
	}
	if narrow.Bits() < 32 {
		return nil
	}
	return s.compare(p, x.Args[0], s.narrowed(y, narrow))
}

// testOfBit returns the comparison of an i1 with a constant, without comparing.
func testOfBit(s *Simplifier, p ir.Predicate, bit *ir.Value, c uint64) *ir.Value {
	test := arith.Operation{Op: ir.OpICmp, Aux: uint64(p), Result: ir.I1, Operand: ir.I1}
	yes, _ := test.Eval(1, c, 0)
	no, _ := test.Eval(0, c, 0)
	return s.choose(bit, s.Const(ir.I1, yes), s.Const(ir.I1, no))
}

var icmpRules = []rule{
	{"icmp(x, x) = a constant", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if x != y {
			return nil
		}
		return s.Bool(v.Predicate()&ir.Equal != 0)
	}},
	{"icmp(and(x, C), D) = a constant, by known bits", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		return s.decide(v.Predicate(), x, y)
	}},
	{"icmp(c, C) = c or its complement", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if x.Type != ir.I1 {
			return nil
		}
		return testOfBit(s, v.Predicate(), x, y.Aux)
	}},
	{"icmp(x, C) = a strict order or an equality", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		p := v.Predicate()
		switch r, _ := regionOf(p, y); {
		case p.IsEquality() || !x.Type.IsInt():
		case r.more == 0:
			return s.compareConst(ir.EQ, x, r.first)
		case r.more == x.Type.Mask()-1:
			return s.compareConst(ir.NE, x, r.first-1)
		case p == ir.SLT && y.Aux == 1 && s.bits(x).NonNegative(x.Type.Bits()): // the branch then knows its value
			return s.compareConst(ir.EQ, x, 0)
		case p&ir.ORD == ir.ULE:
			return s.compareConst(p&^ir.Equal, x, y.Aux+1)
		case p&ir.ORD == ir.UGE:
			return s.compareConst(p&^ir.Equal, x, y.Aux-1)
		}
		return nil
	}},
	{"icmp(zext(x), zext(y)) = icmp(x, y)", ir.OpZExt, anything, beforeWidening},
	{"icmp(sext(x), C) = icmp(x, C)", ir.OpSExt, anything, beforeWidening},
	{"icmp(select(c, C, D), D) = select(c, icmp(C, D), icmp(D, D))", ir.OpSelect, constant, intoSelect},
	{"icmp(add(x, C), D) = icmp(x, D-C)", ir.OpAdd, constant, undoInEquality},
	{"icmp(xor(x, C), D) = icmp(x, D^C)", ir.OpXor, constant, undoInEquality},
	{"icmp(sub(x, y), 0) = icmp(x, y)", ir.OpSub, constant, undoInEquality},
	{"icmp(shl(x, C), D) = icmp(x, D>>C), if it does not wrap", ir.OpShl, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		switch {
		case !v.Predicate().IsEquality() || !hasConstant(x) || y.Aux&(1<<x.Args[1].Aux-1) != 0:
		case x.Has(ir.NUW):
			return s.compareConst(v.Predicate(), x.Args[0], y.Aux>>x.Args[1].Aux)
		case x.Has(ir.NSW):
			return s.compareConst(v.Predicate(), x.Args[0], uint64(y.Signed()>>x.Args[1].Aux))
		}
		return nil
	}},
	{"icmp(lshr(x, 33), lshr(y, 40)) = icmp on 32 bits", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if x.Type != ir.I64 || (s.bits(x).Max()|s.bits(y).Max())>>32 != 0 {
			return nil
		}
		return s.compare(v.Predicate()&^ir.SignedOrder, s.cast(ir.OpTrunc, x, ir.I32), s.cast(ir.OpTrunc, y, ir.I32))
	}},
}

// The rules of select get the condition as x and the first choice as y.
var selectRules = []rule{
	{"select(c, x, x) = x", anything, anything, func(_ *Simplifier, v, _, y *ir.Value) *ir.Value {
		no := v.Args[2]
		if mayBecome(y, no) {
			return no
		}
		return when(y == no || mayBecome(no, y), y)
	}},
	{"select(xor(c, -1), x, y) = select(c, y, x)", ir.OpXor, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if complemented(x) == nil {
			return nil
		}
		return s.choose(x.Args[0], v.Args[2], y)
	}},
	{"select(c, select(c, x, y), z) = select(c, x, z)", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if y.Op == ir.OpSelect && y.Args[0] == x {
			return s.choose(x, y.Args[1], v.Args[2])
		}
		if no := v.Args[2]; no.Op == ir.OpSelect && no.Args[0] == x {
			return s.choose(x, y, no.Args[2])
		}
		return nil
	}},
	{"select(c, 1, 0) = zext(c), and the like", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		switch no := v.Args[2]; {
		case !v.Type.IsInt() || s.mode == KeepLegal && v.Type == ir.I64:
		case y.Aux == 1 && no.Is(0):
			return s.cast(ir.OpZExt, x, v.Type)
		case y.Aux == 0 && no.Is(1) && (v.Type == ir.I1 || x.Op == ir.OpICmp && x.Uses == 1):
			return s.cast(ir.OpZExt, s.not(x), v.Type)
		}
		return nil
	}},
	{"select(c, icmp(x, y), 0) = and, and the like", anything, anything, selectAsLogic},
	{"select(icmp(x, y), x, y) = a minimum, a maximum or one of them", ir.OpICmp, anything, selectAsExtreme},
	{"select(icmp(x, 0), sub(0, x), x) = abs(x)", ir.OpICmp, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		tested, bound, negated, plain := x.Args[0], x.Args[1], y, v.Args[2]
		if x.Predicate() == ir.SGT && (bound.Is(0) || bound.IsAllOnes()) {
			negated, plain = plain, negated
		} else if x.Predicate() != ir.SLT || !bound.Is(0) {
			return nil
		}
		if plain != tested || negated.Op != ir.OpSub || !negated.Args[0].Is(0) || negated.Args[1] != tested {
			return nil
		}
		return s.op(ir.OpAbs, 0, tested, s.Bool(false))
	}},
}

// selectAsLogic makes a select of conditions an and or an or. Unlike the select, these are poison if either
// argument is, which matters only until legalization: machines have no poison.
func selectAsLogic(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	switch no := v.Args[2]; {
	case v.Type != ir.I1 || s.mode != KeepLegal:
	case no.Is(0) || no == x:
		return s.op(ir.OpAnd, 0, x, y)
	case y.Is(1) || y == x:
		return s.op(ir.OpOr, 0, x, no)
	case y.Is(0):
		return s.op(ir.OpAnd, 0, s.not(x), no)
	case no.Is(1):
		return s.op(ir.OpOr, 0, s.not(x), y)
	}
	return nil
}

func selectAsExtreme(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	p, no := x.Predicate(), v.Args[2]
	switch {
	case !v.Type.IsInt() || !isWord(v.Type):
		return nil
	case x.Args[0] == y && x.Args[1] == no:
	case x.Args[0] == no && x.Args[1] == y:
		p = p.Swapped()
	default:
		return nil
	}
	for extreme := ir.OpSMin; extreme <= ir.OpUMax; extreme++ {
		if orderOf(extreme) == p|ir.Equal && !p.IsEquality() {
			return s.op(extreme, 0, y, no)
		}
	}
	if p == ir.EQ {
		return no
	}
	return y
}
