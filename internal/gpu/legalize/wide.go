package legalize

import "github.com/simtc/simtc/internal/ir"

// An integer whose width is a power of two, and too much for an op, is computed in halves, which may be wide again.

// maxProductBits bounds the code for a product or a variable shift, which grows faster than the width.
const maxProductBits = 4096

func halfOf(t ir.Type) ir.Type { return ir.Int(t.Bits() / 2) }

// halves splits a wide integer or any 64-bit scalar.
func (l *Legalizer) halves(x *ir.Value) (lo, hi *ir.Value) {
	half := halfOf(x.Type)
	switch {
	case x.IsUndef():
		return l.f.Undef(half), l.f.Undef(half)
	case x.Op == ir.OpZero:
		return l.f.Zero(half), l.f.Zero(half)
	case x.Op == ir.OpConst:
		return l.f.Const(half, x.Aux), l.f.Const(half, x.Aux>>32)
	case x.Op == ir.OpWideConst:
		return l.halves(l.fromLimbs(x.Type, x.Args))
	case x.Op == ir.OpBuild:
		return x.Args[0], x.Args[1]
	case x.Op == ir.OpZExt:
		return x.Args[0], l.word(0)
	case x.Type.IsPointer():
		return l.halves(l.bitsOf(x))
	}
	pair := wordsType(2)
	if x.Op == ir.OpBitcast && x.Args[0].Type == pair {
		x = x.Args[0]
	} else {
		x = l.b.Emit(ir.OpBitcast, pair, 0, x)
	}
	return l.element(x, 0), l.element(x, 1)
}

// join is the inverse of halves.
func (l *Legalizer) join(lo, hi *ir.Value) *ir.Value {
	t := ir.Int(2 * lo.Type.Bits())
	switch {
	case t != ir.I64:
		return l.standIn(ir.OpBuild, t, lo, hi)
	case hi.Is(0) || hi.IsUndef():
		return l.cast(ir.OpZExt, lo, t)
	case lo.Op == ir.OpConst && hi.Op == ir.OpConst:
		return l.f.Const(t, hi.Aux<<32|lo.Aux)
	}
	pair := l.gather([]*ir.Value{lo, hi})
	if pair.Op == ir.OpBitcast && l.isLegal(pair.Args[0].Type) {
		return l.bitcast(pair.Args[0], t)
	}
	return l.b.Emit(ir.OpBitcast, t, 0, pair)
}

// fromLimbs returns the wide integer with these i64s, and zeros above them.
func (l *Legalizer) fromLimbs(t ir.Type, limbs []*ir.Value) *ir.Value {
	switch {
	case len(limbs) == 0:
		return l.f.Zero(t)
	case t == ir.I64:
		return limbs[0]
	}
	split := min(t.Bits()/128, len(limbs))
	return l.join(l.fromLimbs(halfOf(t), limbs[:split]), l.fromLimbs(halfOf(t), limbs[split:]))
}

// inHalves expands the ops that split well, and returns nil for the others.
func (l *Legalizer) inHalves(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpCtPop, ir.OpCtlz, ir.OpCttz:
		return l.resize(ir.OpZExt, l.countInHalves(v), v.Type)
	case ir.OpBSwap, ir.OpBitReverse:
		lo, hi := l.halves(v.Args[0])
		return l.join(l.op(v.Op, hi), l.op(v.Op, lo))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return l.shiftInHalves(v.Op, v.Args[0], l.cast(ir.OpTrunc, v.Args[1], ir.I32))
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpICmp:
		return l.binaryInHalves(v)
	}
	return nil
}

func (l *Legalizer) binaryInHalves(v *ir.Value) *ir.Value {
	xLo, xHi := l.halves(v.Args[0])
	yLo, yHi := l.halves(v.Args[1])
	switch v.Op {
	case ir.OpAdd, ir.OpSub:
		withCarry := ir.OpUAddOverflow
		if v.Op == ir.OpSub {
			withCarry = ir.OpUSubOverflow
		}
		lo, carry := l.overflow(withCarry, xLo, yLo)
		return l.join(lo, l.op(v.Op, l.op(v.Op, xHi, yHi), l.cast(ir.OpZExt, carry, lo.Type)))
	case ir.OpMul:
		if v.Type.Bits() > maxProductBits {
			l.unsupported(v)
		}
		return l.join(l.mul(xLo, yLo), l.add(l.add(l.mulHigh(ir.OpZExt, xLo, yLo), l.mul(xLo, yHi)), l.mul(xHi, yLo)))
	case ir.OpICmp:
		p := v.Predicate()
		switch {
		case p.IsEquality():
			return l.cmpImm(p, l.or(l.xor(xLo, yLo), l.xor(xHi, yHi)), 0)
		case isZero(yLo) && (p&ir.ORD == ir.ULT || p&ir.ORD == ir.UGE):
			return l.cmp(p, xHi, yHi)
		}
		return l.sel(l.cmp(ir.EQ, xHi, yHi), l.cmp(p&ir.ORD, xLo, yLo), l.cmp(p, xHi, yHi))
	}
	return l.join(l.op(v.Op, xLo, yLo), l.op(v.Op, xHi, yHi))
}

// mulHigh returns the upper half of the product of two extended integers (Hacker's Delight, 8-2 and 8-3).
func (l *Legalizer) mulHigh(extend ir.Op, x, y *ir.Value) *ir.Value {
	t := x.Type
	switch {
	case isZero(x) || isZero(y):
		return l.f.Zero(t)
	case t.Bits() <= 32 || carrier(t) != t:
		double := ir.Int(2 * t.Bits())
		return l.cast(ir.OpTrunc, l.lshr(l.mul(l.cast(extend, x, double), l.cast(extend, y, double)), t.Bits()), t)
	case extend == ir.OpSExt:
		return l.sub(l.sub(l.mulHigh(ir.OpZExt, x, y), l.and(l.signs(x), y)), l.and(l.signs(y), x))
	}
	split := func(z *ir.Value) (lo, hi *ir.Value) {
		lo, hi = l.halves(z)
		return l.cast(ir.OpZExt, lo, t), l.cast(ir.OpZExt, hi, t)
	}
	x0, x1 := split(x)
	y0, y1 := split(y)
	middleLo, middleHi := split(l.add(l.mul(x1, y0), l.lshr(l.mul(x0, y0), t.Bits()/2)))
	_, carried := split(l.add(l.mul(x0, y1), middleLo))
	return l.add(l.add(l.mul(x1, y1), middleHi), carried)
}

func (l *Legalizer) shiftInHalves(op ir.Op, x, amount *ir.Value) *ir.Value {
	if x.Type.Bits() > maxProductBits && amount.Op != ir.OpConst {
		l.unsupported(l.current)
	}
	lo, hi := l.halves(x)
	half := int64(lo.Type.Bits())
	isFar := l.cmpImm(ir.UGE, amount, half)
	n := l.cast(ir.OpZExt, l.imm(ir.OpAnd, amount, half-1), lo.Type)
	fill, outer, funnel := l.f.Zero(lo.Type), hi, ir.OpFShr
	switch op {
	case ir.OpShl:
		outer, funnel = lo, ir.OpFShl
	case ir.OpAShr:
		fill = l.signs(hi)
	}
	outer = l.op(op, outer, n)
	inner := outer
	if !isFar.Is(1) {
		inner = l.sel(isFar, outer, l.op(funnel, hi, lo, n))
	}
	if outer = l.sel(isFar, fill, outer); op == ir.OpShl {
		return l.join(outer, inner)
	}
	return l.join(inner, outer)
}

// countInHalves returns ctpop, ctlz or cttz as an i32.
func (l *Legalizer) countInHalves(v *ir.Value) *ir.Value {
	first, second := l.halves(v.Args[0])
	count := func(args ...*ir.Value) *ir.Value { return l.cast(ir.OpTrunc, l.op(v.Op, args...), ir.I32) }
	switch v.Op {
	case ir.OpCtPop:
		return l.add(count(first), count(second))
	case ir.OpCtlz:
		first, second = second, first
	}
	further := l.imm(ir.OpAdd, count(second, v.Args[1]), int64(first.Type.Bits()))
	return l.sel(l.cmpImm(ir.EQ, first, 0), further, count(first, l.f.Bool(true)))
}
