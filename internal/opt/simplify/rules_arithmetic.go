package simplify

import (
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

const wrapFlags = ir.NUW | ir.NSW

// keptFlags returns the flags that survive when (x op C) op D becomes x op (C op D). overflow is the signed
// op "with overflow".
func keptFlags(outer, inner *ir.Value, overflow ir.Op, c, d uint64) ir.Flags {
	flags := outer.Flags & inner.Flags & wrapFlags
	if inner.Op == ir.OpOr {
		flags = outer.Flags & wrapFlags
	}
	if (arith.Operation{Op: overflow, Result: outer.Type, Operand: outer.Type}).Second(c, d, 0) != 0 {
		flags &^= ir.NSW
	}
	return flags
}

func addConstants(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if !hasConstant(x) || x.Op == ir.OpOr && !x.Has(ir.Disjoint) {
		return nil
	}
	return s.opConst(ir.OpAdd, keptFlags(v, x, ir.OpSAddOverflow, x.Args[1].Aux, y.Aux), x.Args[0], x.Args[1].Aux+y.Aux)
}

func zeroIsIdentity(_ *Simplifier, _, x, y *ir.Value) *ir.Value { return when(y.Is(0), x) }

func oneIsIdentity(_ *Simplifier, _, x, y *ir.Value) *ir.Value { return when(y.Is(1), x) }

var addRules = []rule{
	{"add(x, 0) = x", anything, constant, zeroIsIdentity},
	{"add(add(x, C), D) = x + (C+D)", ir.OpAdd, constant, addConstants},
	{"add(or(x, C), D) = x + (C+D), if disjoint", ir.OpOr, constant, addConstants},
	{"add(sub(C, x), D) = (C+D) - x", ir.OpSub, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if x.Args[0].Op != constant {
			return nil
		}
		return s.op(ir.OpSub, 0, s.Const(v.Type, x.Args[0].Aux+y.Aux), x.Args[1])
	}},
	{"add(xor(x, -1), C) = (C-1) - x", ir.OpXor, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if complemented(x) == nil || v.Type == ir.I1 {
			return nil
		}
		return s.op(ir.OpSub, 0, s.Const(v.Type, y.Aux-1), x.Args[0])
	}},
	{"add(sub(x, y), y) = x", ir.OpSub, anything, func(_ *Simplifier, _, x, y *ir.Value) *ir.Value {
		return when(x.Args[1] == y, x.Args[0])
	}},
	{"add(sub(0, x), y) = y - x", ir.OpSub, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !x.Args[0].Is(0) {
			return nil
		}
		return s.op(ir.OpSub, v.Flags&x.Flags&ir.NSW, y, x.Args[1])
	}},
	{"add(shl(x, C), lshr(y, sub(W, C))) = fshl(x, y, C)", ir.OpShl, ir.OpLShr, joinShifts},
	{"add(select(c, C, D), D) = select(c, C+D, D+D)", ir.OpSelect, constant, intoSelect},
}

var subRules = []rule{
	{"sub(x, C) = x + -C", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		flags := v.Flags & ir.NSW
		if y.Aux == signBit(v.Type) {
			flags = 0
		}
		return s.opConst(ir.OpAdd, flags, x, -y.Aux)
	}},
	{"sub(x, x) = 0", anything, anything, equalsCancel},
	{"sub(add(x, y), x) = y", ir.OpAdd, anything, func(_ *Simplifier, _, x, y *ir.Value) *ir.Value { return otherThan(x, y) }},
	{"sub(x, add(x, y)) = -y", anything, ir.OpAdd, func(s *Simplifier, _, x, y *ir.Value) *ir.Value {
		if rest := otherThan(y, x); rest != nil {
			return s.negate(rest)
		}
		return nil
	}},
	{"sub(add(x, y), add(x, z)) = y - z", ir.OpAdd, ir.OpAdd, func(s *Simplifier, _, x, y *ir.Value) *ir.Value {
		for i, shared := range x.Args {
			if rest := otherThan(y, shared); rest != nil {
				return s.op(ir.OpSub, 0, x.Args[1-i], rest)
			}
		}
		return nil
	}},
	{"sub(x, sub(x, y)) = y", anything, ir.OpSub, func(_ *Simplifier, _, x, y *ir.Value) *ir.Value {
		return when(y.Args[0] == x, y.Args[1])
	}},
	{"sub(x, sub(0, y)) = x + y", anything, ir.OpSub, func(s *Simplifier, _, x, y *ir.Value) *ir.Value {
		if !y.Args[0].Is(0) {
			return nil
		}
		return s.op(ir.OpAdd, 0, x, y.Args[1])
	}},
	{"sub(C, add(x, D)) = (C-D) - x", constant, ir.OpAdd, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !hasConstant(y) {
			return nil
		}
		return s.op(ir.OpSub, 0, s.Const(v.Type, x.Aux-y.Args[1].Aux), y.Args[0])
	}},
}

func equalsCancel(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if x != y {
		return nil
	}
	return s.Zero(v.Type)
}

var mulRules = []rule{
	{"mul(x, 0) = 0", anything, constant, func(_ *Simplifier, _, _, y *ir.Value) *ir.Value { return when(y.Aux == 0, y) }},
	{"mul(x, 1) = x", anything, constant, oneIsIdentity},
	{"mul(x, -1) = -x", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !y.IsAllOnes() {
			return nil
		}
		return s.op(ir.OpSub, v.Flags&ir.NSW, s.Zero(v.Type), x)
	}},
	{"mul(mul(x, C), D) = x * (C*D)", ir.OpMul, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !hasConstant(x) {
			return nil
		}
		return s.opConst(ir.OpMul, keptFlags(v, x, ir.OpSMulOverflow, x.Args[1].Aux, y.Aux), x.Args[0], x.Args[1].Aux*y.Aux)
	}},
	{"mul(x, C) = a shift, if C is a power of two", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if countOnes(y.Aux) != 1 {
			return nil
		}
		flags := v.Flags
		if y.Aux == signBit(v.Type) {
			flags &^= ir.NSW
		}
		return s.opConst(ir.OpShl, flags, x, log2(y.Aux))
	}},
	{"mul(shl(x, C), D) = x * (D<<C)", ir.OpShl, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !hasConstant(x) || x.Uses > 1 || x.Args[1].Aux >= width(v)-1 {
			return nil
		}
		factor := uint64(1) << x.Args[1].Aux
		return s.opConst(ir.OpMul, keptFlags(v, x, ir.OpSMulOverflow, factor, y.Aux), x.Args[0], factor*y.Aux)
	}},
	{"mul(zext(c), x) = select(c, x, 0)", ir.OpZExt, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if x.Args[0].Type != ir.I1 {
			return nil
		}
		return s.choose(x.Args[0], y, s.Zero(v.Type))
	}},
}

// isPowerOfTwo reports whether v has one bit set, or is poison.
func isPowerOfTwo(v *ir.Value) bool {
	return v.Op == constant && countOnes(v.Aux) == 1 || v.Op == ir.OpShl && v.Args[0].Is(1)
}

var udivRules = []rule{
	{"udiv(x, C) = a shift, if C is a power of two", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !isPowerOfTwo(y) {
			return nil
		}
		return s.opConst(ir.OpLShr, v.Flags, x, log2(y.Aux))
	}},
	{"udiv(x, shl(1, y)) = x >> y", anything, ir.OpShl, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !isPowerOfTwo(y) {
			return nil
		}
		return s.op(ir.OpLShr, v.Flags, x, y.Args[1])
	}},
	{"udiv(and(x, 3), C) = 0", anything, anything, known},
	{"udiv(zext(x), zext(y)) = zext(x / y)", anything, anything, narrowDivision},
}

var uremRules = []rule{
	{"urem(x, shl(1, y)) = x & (1<<y - 1)", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !isPowerOfTwo(y) {
			return nil
		}
		return s.op(ir.OpAnd, 0, x, s.opConst(ir.OpAdd, 0, y, v.Type.Mask()))
	}},
	{"urem(and(x, 3), C) = x & 3", anything, anything, func(s *Simplifier, _, x, y *ir.Value) *ir.Value {
		return when(s.bits(x).Max() < s.bits(y).Min(), x)
	}},
	{"urem(zext(x), zext(y)) = zext(x % y)", anything, anything, narrowDivision},
}

func narrowDivision(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if v.Type != ir.I64 || (s.bits(x).Max()|s.bits(y).Max())>>32 != 0 {
		return nil
	}
	return s.cast(ir.OpZExt, s.op(v.Op, 0, s.cast(ir.OpTrunc, x, ir.I32), s.cast(ir.OpTrunc, y, ir.I32)), v.Type)
}

func unsignedDivision(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if !s.isNatural(y) || !s.isNatural(x) {
		return nil
	}
	return s.op(v.Op-ir.OpSDiv+ir.OpUDiv, v.Flags, x, y)
}

var sdivRules = []rule{
	{"sdiv(x, 1) = x", anything, constant, oneIsIdentity},
	{"sdiv(lshr(x, 1), C) = udiv", anything, anything, unsignedDivision},
	{"sdiv(x, C) = a shift, if C is a power of two and that is exact", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !isPowerOfTwo(y) || y.Signed() < 0 || !v.Has(ir.Exact) && s.bits(x).Align() < y.Aux {
			return nil
		}
		return s.opConst(ir.OpAShr, ir.Exact, x, log2(y.Aux))
	}},
}

var sremRules = []rule{
	{"srem(x, 1) = 0", anything, constant, func(s *Simplifier, v, _, y *ir.Value) *ir.Value { return when(y.Aux == 1, s.Zero(v.Type)) }},
	{"srem(lshr(x, 1), C) = urem", anything, anything, unsignedDivision},
}

// orderOf returns the comparison under which a minimum or a maximum is its first argument.
func orderOf(extreme ir.Op) ir.Predicate {
	return [...]ir.Predicate{ir.SLE, ir.SGE, ir.ULE, ir.UGE}[extreme-ir.OpSMin]
}

var extremeRules = []rule{
	{"_(and(x, 3), C) = the one that is known to win", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if x == y {
			return x
		}
		if first := s.decide(orderOf(v.Op), x, y); first != nil {
			return v.Args[1-first.Aux]
		}
		return nil
	}},
	{"_(_(x, C), D) = _(x, _(C, D))", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if x.Op != v.Op || !hasConstant(x) {
			return nil
		}
		return s.op(v.Op, 0, x.Args[0], s.op(v.Op, 0, x.Args[1], y))
	}},
}

var absRules = []rule{
	{"abs(lshr(x, 1), 0) = x >> 1", anything, anything, func(s *Simplifier, _, x, _ *ir.Value) *ir.Value { return when(s.isNatural(x), x) }},
}
