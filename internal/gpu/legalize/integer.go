package legalize

import "github.com/simtc/simtc/internal/ir"

// integer legalizes a scalar op on integers: by its carrier, by halves, or by simpler ops of the same width.
func (l *Legalizer) integer(v *ir.Value) *ir.Value {
	t := v.Args[0].Type
	var result *ir.Value
	switch {
	case v.Op.IsCast():
		return l.changeWidth(v.Op, v.Args[0], v.Type)
	case carrier(t) != t:
		result = l.promote(v)
	case t != ir.I32:
		result = l.inHalves(v)
	}
	if result != nil {
		return result
	}
	return l.expandInteger(v)
}

func (l *Legalizer) expandInteger(v *ir.Value) *ir.Value {
	t, x, y := v.Type, v.Args[0], v.Args[len(v.Args)-1]
	switch v.Op {
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return l.divide(v)
	case ir.OpAbs:
		return l.negateBy(l.signs(x), x)
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		return l.sel(l.cmp([...]ir.Predicate{ir.SLT, ir.SGT, ir.ULT, ir.UGT}[v.Op-ir.OpSMin], x, y), x, y)
	case ir.OpSCmp, ir.OpUCmp:
		var order ir.Predicate
		if v.Op == ir.OpSCmp {
			order = ir.SignedOrder
		}
		return l.sel(l.cmp(order|ir.Less, x, y), l.number(t, -1), l.cast(ir.OpZExt, l.cmp(order|ir.Greater, x, y), t))
	case ir.OpFShl, ir.OpFShr:
		return l.funnelShift(v.Op, x, v.Args[1], y)
	case ir.OpUAddSat:
		return l.add(l.op(ir.OpUMin, x, l.not(y)), y)
	case ir.OpUSubSat:
		return l.sub(l.op(ir.OpUMax, x, y), y)
	case ir.OpSAddSat, ir.OpSSubSat:
		wrapped, overflows := l.signedOverflow(wrappingOp(v.Op), x, y)
		return l.sel(overflows, l.limitOn(x), wrapped)
	case ir.OpUShlSat:
		shifted := l.op(ir.OpShl, x, y)
		return l.sel(l.cmp(ir.EQ, l.op(ir.OpLShr, shifted, y), x), shifted, l.number(t, -1))
	case ir.OpSShlSat:
		shifted := l.op(ir.OpShl, x, y)
		return l.sel(l.cmp(ir.EQ, l.op(ir.OpAShr, shifted, y), x), shifted, l.limitOn(x))
	case ir.OpBSwap:
		const evenBytes = 0x00ff00ff
		even, odd := l.op(ir.OpFShr, x, x, l.word(24)), l.op(ir.OpFShr, x, x, l.word(8))
		return l.or(l.imm(ir.OpAnd, even, evenBytes), l.imm(ir.OpAnd, odd, ^evenBytes))
	}
	return l.unsupported(v)
}

func (l *Legalizer) abs(x *ir.Value) *ir.Value { return l.op(ir.OpAbs, x, l.f.Bool(false)) }

// limitOn returns the signed number that is furthest from zero on the side of x.
func (l *Legalizer) limitOn(x *ir.Value) *ir.Value {
	return l.xor(l.signs(x), l.lshr(l.number(x.Type, -1), 1))
}

func wrappingOp(op ir.Op) ir.Op {
	switch op {
	case ir.OpSAddSat, ir.OpSAddOverflow, ir.OpUAddOverflow:
		return ir.OpAdd
	case ir.OpSMulOverflow, ir.OpUMulOverflow:
		return ir.OpMul
	}
	return ir.OpSub
}

func (l *Legalizer) funnelShift(op ir.Op, hi, lo, amount *ir.Value) *ir.Value {
	t := hi.Type
	size := t.Bits()
	if size == 1 {
		return l.sel(l.f.Bool(op == ir.OpFShl), hi, lo)
	}
	if size&(size-1) == 0 && size > 32 {
		amount = l.cast(ir.OpTrunc, amount, ir.I32)
	}
	n := l.imm(ir.OpURem, amount, int64(size))
	if t == ir.I64 {
		return l.funnelShiftWords(op, hi, lo, n)
	}
	if n.Is(0) {
		return l.sel(l.f.Bool(op == ir.OpFShl), hi, lo)
	}
	// The other shift is by size-n, in two steps because that may be the whole width.
	rest := l.resize(ir.OpZExt, l.sub(l.number(n.Type, int64(size-1)), n), t)
	n = l.resize(ir.OpZExt, n, t)
	if op == ir.OpFShl {
		return l.or(l.op(ir.OpShl, hi, n), l.op(ir.OpLShr, l.lshr(lo, 1), rest))
	}
	return l.or(l.op(ir.OpShl, l.shl(hi, 1), rest), l.op(ir.OpLShr, lo, n))
}

// funnelShiftWords picks the three words of two i64s that the result comes from, and shifts those.
func (l *Legalizer) funnelShiftWords(op ir.Op, hi, lo, n *ir.Value) *ir.Value {
	w0, w1 := l.halves(lo)
	w2, w3 := l.halves(hi)
	isUpper := l.cmpImm(ir.UGE, n, 32)
	if op == ir.OpFShl {
		isUpper = l.cmpImm(ir.ULT, n, 32)
	}
	bottom, middle, top := l.sel(isUpper, w1, w0), l.sel(isUpper, w2, w1), l.sel(isUpper, w3, w2)
	return l.join(l.op(op, middle, bottom, n), l.op(op, top, middle, n))
}

// overflow returns both results of a with.overflow intrinsic (Hacker's Delight, 2-13).
func (l *Legalizer) overflow(op ir.Op, x, y *ir.Value) (result, overflows *ir.Value) {
	t, plain := x.Type, wrappingOp(op)
	switch {
	case l.ops[op].operand&classOf(t) != 0:
		both := l.b.Emit(op, withFlag(l.types, t), 0, x, y)
		return l.element(both, 0), l.element(both, 1)
	case op == ir.OpSAddOverflow || op == ir.OpSSubOverflow:
		return l.signedOverflow(plain, x, y)
	}
	result = l.op(plain, x, y)
	switch {
	case isZero(y):
		return result, l.f.Bool(false)
	case op == ir.OpUAddOverflow:
		return result, l.cmp(ir.ULT, result, x)
	case op == ir.OpUSubOverflow:
		return result, l.cmp(ir.ULT, x, y)
	case op == ir.OpUMulOverflow:
		return result, l.cmpImm(ir.NE, l.mulHigh(ir.OpZExt, x, y), 0)
	}
	return result, l.cmp(ir.NE, l.mulHigh(ir.OpSExt, x, y), l.signs(result))
}

func (l *Legalizer) signedOverflow(plain ir.Op, x, y *ir.Value) (result, overflows *ir.Value) {
	result = l.op(plain, x, y)
	shrinks := ir.SLT
	if plain == ir.OpSub {
		shrinks = ir.SGT
	}
	return result, l.xor(l.cmp(ir.SLT, result, x), l.cmpImm(shrinks, y, 0))
}

// withFlag returns the type {t, i1}. Signatures has made those that are asked for, so this only reads.
func withFlag(types *ir.Types, t ir.Type) ir.Type { return types.Struct([]ir.Type{t, ir.I1}, false) }
