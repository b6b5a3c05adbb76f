package legalize

import (
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
)

// anyExtend stands beside OpZExt and OpSExt for an extension whose new bits do not matter.
const anyExtend = ir.OpInvalid

// carrier returns the type in whose low bits an integer is computed: the next power of two, from 32 up.
func carrier(t ir.Type) ir.Type { return ir.Int(max(32, 1<<bits.Len(uint(t.Bits()-1)))) }

// widestInteger leaves room for a product of twice the width.
const widestInteger = 1 << 14

func (l *Legalizer) checkWidth(v *ir.Value) {
	if v.Type.Bits() > widestInteger {
		l.refuse("integers of more than %d bits are not supported", widestInteger)
	}
}

// extension returns NUW if the carrier of x is known to be its zero extension, and NSW if its sign extension.
func extension(x *ir.Value) ir.Flags {
	switch {
	case x.Op == ir.OpConst && x.Signed() >= 0:
		return ir.NUW | ir.NSW
	case x.Op == ir.OpConst || x.Type == ir.I1:
		return ir.NUW
	case x.Op == ir.OpTrunc:
		return x.Flags
	}
	return 0
}

// narrow returns the low bits of a carrier. What extended says of the others must hold even if the value is
// poison, or they would spill into its neighbours in a word.
func (l *Legalizer) narrow(t ir.Type, x *ir.Value, extended ir.Flags) *ir.Value {
	switch {
	case x.Type == t:
		return x
	case x.Op == ir.OpConst:
		return l.f.Const(t, x.Aux)
	case x.IsUndef():
		return l.f.Undef(t)
	case t == ir.I1 && extended == 0:
		return l.cmpImm(ir.NE, l.imm(ir.OpAnd, x, 1), 0)
	case t == ir.I1:
		return l.cmpImm(ir.NE, x, 0)
	}
	v := l.standIn(ir.OpTrunc, t, x)
	v.Flags = extended
	return v
}

// widen returns the carrier of an integer.
func (l *Legalizer) widen(extend ir.Op, x *ir.Value) *ir.Value {
	t, size := carrier(x.Type), x.Type.Bits()
	var wide *ir.Value
	switch {
	case x.Type == t:
		return x
	case x.Op == ir.OpConst && extend == ir.OpSExt:
		return l.f.Const(t, uint64(x.Signed()))
	case x.Op == ir.OpConst:
		return l.f.Const(t, x.Aux)
	case x.IsUndef() && extend == anyExtend:
		return l.f.Undef(t)
	case x.IsUndef() || x.Op == ir.OpZero:
		return l.f.Zero(t)
	case x.Type == ir.I1:
		return l.b.Emit(max(extend, ir.OpZExt), t, 0, x)
	case x.Op == ir.OpWideConst:
		wide = l.fromLimbs(t, x.Args)
	default:
		wide = x.Args[0]
	}
	spare := t.Bits() - size
	switch {
	case extend == anyExtend, extend == ir.OpZExt && x.Has(ir.NUW), extend == ir.OpSExt && x.Has(ir.NSW):
		return wide
	case extend == ir.OpZExt:
		return l.and(wide, l.lshr(l.number(t, -1), spare))
	case size == 8 || size == 16:
		return l.b.Emit(ir.OpSExt, t, 0, l.shortFrom(wide, x.Type))
	}
	return l.imm(ir.OpAShr, l.shl(wide, spare), int64(spare))
}

// promote computes on the carriers of an integer operation's arguments.
func (l *Legalizer) promote(v *ir.Value) *ir.Value {
	t, x := v.Type, v.Args[0]
	spare := carrier(x.Type).Bits() - x.Type.Bits()
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return l.narrow(t, l.op(v.Op, l.widenCheaply(x), l.widenCheaply(v.Args[1])), 0)
	case ir.OpAnd:
		y := v.Args[1]
		return l.narrow(t, l.and(l.widen(anyExtend, x), l.widen(anyExtend, y)), extension(x)&extension(y)|(extension(x)|extension(y))&ir.NUW)
	case ir.OpOr, ir.OpXor:
		y := v.Args[1]
		if y.IsAllOnes() && extension(x)&ir.NUW == 0 {
			return l.narrow(t, l.op(v.Op, l.widen(anyExtend, x), l.widenCheaply(y)), extension(x))
		}
		return l.narrow(t, l.op(v.Op, l.widen(anyExtend, x), l.widen(anyExtend, y)), extension(x)&extension(y))
	case ir.OpShl:
		return l.narrow(t, l.op(v.Op, l.widen(anyExtend, x), l.widen(ir.OpZExt, v.Args[1])), 0)
	case ir.OpAShr:
		return l.narrow(t, l.op(v.Op, l.widen(ir.OpSExt, x), l.widen(ir.OpZExt, v.Args[1])), ir.NSW)
	case ir.OpLShr, ir.OpUDiv, ir.OpURem, ir.OpUMin, ir.OpUMax, ir.OpUSubSat:
		return l.narrow(t, l.op(v.Op, l.widen(ir.OpZExt, x), l.widen(ir.OpZExt, v.Args[1])), ir.NUW)
	case ir.OpSDiv, ir.OpSRem, ir.OpSMin, ir.OpSMax:
		return l.narrow(t, l.op(v.Op, l.widen(ir.OpSExt, x), l.widen(ir.OpSExt, v.Args[1])), ir.NSW)
	case ir.OpICmp:
		return l.promoteCompare(v.Predicate(), x, v.Args[1])
	case ir.OpAbs:
		return l.narrow(t, l.abs(l.widen(ir.OpSExt, x)), ir.NUW)
	case ir.OpCtPop:
		return l.narrow(t, l.op(v.Op, l.widen(ir.OpZExt, x)), ir.NUW)
	case ir.OpCtlz:
		return l.narrow(t, l.imm(ir.OpAdd, l.op(v.Op, l.widen(ir.OpZExt, x), l.f.Bool(false)), int64(-spare)), ir.NUW)
	case ir.OpCttz:
		stop := l.shl(l.number(carrier(t), 1), t.Bits())
		return l.narrow(t, l.op(v.Op, l.or(l.widen(anyExtend, x), stop), l.f.Bool(true)), ir.NUW)
	case ir.OpBSwap, ir.OpBitReverse:
		return l.narrow(t, l.lshr(l.op(v.Op, l.widen(anyExtend, x)), spare), ir.NUW)
	case ir.OpUAddSat:
		sum := l.add(l.widen(ir.OpZExt, x), l.widen(ir.OpZExt, v.Args[1]))
		return l.narrow(t, l.op(ir.OpUMin, sum, l.lshr(l.number(sum.Type, -1), spare)), ir.NUW)
	case ir.OpSAddSat, ir.OpSSubSat:
		exact := l.op(wrappingOp(v.Op), l.widen(ir.OpSExt, x), l.widen(ir.OpSExt, v.Args[1]))
		most := l.lshr(l.lshr(l.number(exact.Type, -1), spare), 1)
		return l.narrow(t, l.op(ir.OpSMax, l.op(ir.OpSMin, exact, most), l.not(most)), ir.NSW)
	}
	return nil
}

// widenCheaply is widen for any extension. It keeps negative constants small.
func (l *Legalizer) widenCheaply(x *ir.Value) *ir.Value {
	if x.Op == ir.OpConst {
		return l.widen(ir.OpSExt, x)
	}
	return l.widen(anyExtend, x)
}

func (l *Legalizer) promoteCompare(p ir.Predicate, x, y *ir.Value) *ir.Value {
	if x.Type == ir.I1 && p == ir.NE {
		return l.xor(x, y)
	}
	if x.Type == ir.I1 && p == ir.EQ {
		return l.not(l.xor(x, y))
	}
	extend := ir.OpZExt
	if p.IsSigned() || extension(x) == ir.NSW && (y.Op == ir.OpConst || y.Has(ir.NSW)) { // either extension keeps the unsigned order
		extend = ir.OpSExt
	}
	return l.cmp(p, l.widen(extend, x), l.widen(extend, y))
}

// changeWidth handles trunc, zext and sext.
func (l *Legalizer) changeWidth(op ir.Op, x *ir.Value, t ir.Type) *ir.Value {
	to := carrier(t)
	if op == ir.OpTrunc {
		for x = l.widen(anyExtend, x); x.Type.Bits() > max(to.Bits(), 64); {
			x, _ = l.halves(x)
		}
		return l.narrow(t, l.cast(ir.OpTrunc, x, to), 0)
	}
	x = l.widen(op, x)
	if x.Type == ir.I32 && to != ir.I32 {
		x = l.cast(op, x, ir.I64)
	}
	for x.Type != to {
		if op == ir.OpSExt {
			x = l.join(x, l.signs(x))
		} else {
			x = l.join(x, l.f.Zero(x.Type))
		}
	}
	if op == ir.OpSExt {
		return l.narrow(t, x, ir.NSW)
	}
	return l.narrow(t, x, ir.NUW|ir.NSW)
}
