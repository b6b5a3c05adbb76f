package legalize

import (
	"math"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

func isUnit(x *ir.Value) bool {
	return x.Op == ir.OpConst && math.Abs(arith.Format(x.Type).Float(x.Aux)) == 1
}

// times multiplies, or only negates if x is ±1.
func (l *Legalizer) times(x, y *ir.Value) *ir.Value {
	switch {
	case !isUnit(x):
		return l.fmul(x, y)
	case x.Signed() < 0:
		return l.fneg(y)
	}
	return y
}

// fdiv expands the divisions that need not be correctly rounded, and leaves the others to the back end.
func (l *Legalizer) fdiv(v *ir.Value) *ir.Value {
	x, y, t := v.Args[0], v.Args[1], v.Type
	if product := l.byReciprocalConstant(v); product != nil {
		return product
	}
	allowed := v.AllowedError()
	switch {
	case v.Has(ir.Approximate) && t == ir.F64:
		inverse := l.refinedReciprocal(y)
		quotient := l.times(x, inverse)
		return l.fma(l.fma(l.fneg(y), quotient, x), inverse, quotient)
	case v.Has(ir.Approximate) && isUnit(x) && y.Op == ir.OpNativeSqrt:
		return l.times(x, l.op(ir.OpRsq, y.Args[0]))
	case v.Has(ir.Approximate):
		return l.times(x, l.op(ir.OpRcp, y))
	case t != ir.F32:
	case allowed >= 1 && (isUnit(x) || v.Has(ir.AllowReciprocal)):
		return l.times(x, l.reciprocal(y))
	case allowed >= 2.5 && y.Op == ir.OpConst && isModerate(y):
		return l.fmul(x, l.real(t, 1/arith.Format(t).Float(y.Aux)))
	case allowed >= 2.5:
		return l.divideRoughly(x, y)
	}
	return l.b.Keep(v)
}

// isModerate reports whether a constant and its reciprocal are both normal.
func isModerate(c *ir.Value) bool {
	size, limit := math.Abs(arith.Format(c.Type).Float(c.Aux)), math.Ldexp(1, maxExponent(c.Type)-1)
	return 1/limit <= size && size <= limit
}

// byReciprocalConstant multiplies where the divisor's reciprocal is exact, or may be rounded; else it returns nil.
func (l *Legalizer) byReciprocalConstant(v *ir.Value) *ir.Value {
	y := v.Args[1]
	if y.Op != ir.OpConst || !isModerate(y) || y.Aux&(1<<fractionBits(y.Type)-1) != 0 && !v.Has(ir.AllowReciprocal) {
		return nil
	}
	return l.emit(ir.OpFMul, v.Type, 0, v.Flags, v.Args[0], l.real(v.Type, 1/arith.Format(v.Type).Float(y.Aux)))
}

// reciprocal is accurate to 1 ulp. The native one flushes denormals, so it is given the fraction alone.
func (l *Legalizer) reciprocal(y *ir.Value) *ir.Value {
	if l.f.FlushesDenormals(y.Type) {
		return l.op(ir.OpRcp, y)
	}
	fraction, exponent := l.frexp(y)
	return l.op(ir.OpLdexp, l.op(ir.OpRcp, fraction), l.neg(exponent))
}

// divideRoughly is accurate to 2.5 ulp.
func (l *Legalizer) divideRoughly(x, y *ir.Value) *ir.Value {
	if l.f.FlushesDenormals(y.Type) { // the reciprocal of a large divisor would be flushed
		scale := l.sel(l.cmpReal(ir.OGT, l.fabs(y), 0x1p96), l.f.Float32(0x1p-32), l.f.Float32(1))
		return l.fmul(l.fmul(x, l.op(ir.OpRcp, l.fmul(y, scale))), scale)
	}
	yFraction, yExponent := l.frexp(y)
	inverse := l.op(ir.OpRcp, yFraction)
	xFraction, xExponent := l.frexp(x)
	return l.op(ir.OpLdexp, l.fmul(xFraction, inverse), l.sub(xExponent, yExponent))
}

// refinedReciprocal takes the native reciprocal of a double, which is good to 23 bits, through two steps of
// Newton's iteration.
func (l *Legalizer) refinedReciprocal(y *ir.Value) *ir.Value {
	inverse, minusY := l.op(ir.OpRcp, y), l.fneg(y)
	for range 2 {
		inverse = l.fma(l.fma(minusY, inverse, l.f.Float64(1)), inverse, inverse)
	}
	return inverse
}

// divideHalves refines a quotient in float to within about 2⁻²⁴. No quotient of halves is closer than 2⁻²³ to
// the middle between two halves unless it is exactly there, so the result is correctly rounded.
func (l *Legalizer) divideHalves(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	if product := l.byReciprocalConstant(v); product != nil {
		return product
	}
	if v.Has(ir.Approximate) || v.Has(ir.AllowReciprocal) || isUnit(x) && v.AllowedError() >= 1 {
		return l.times(x, l.op(ir.OpRcp, y))
	}
	wideX, wideY := l.convert(x, ir.F32), l.convert(y, ir.F32)
	inverse := l.op(ir.OpRcp, wideY)
	quotient := l.times(wideX, inverse)
	quotient = l.fma(l.fma(l.fneg(wideY), quotient, wideX), inverse, quotient)
	return l.op(ir.OpDivFixup, l.convert(quotient, v.Type), y, x)
}

func (l *Legalizer) sqrt(v *ir.Value) *ir.Value {
	x, t := v.Args[0], v.Type
	switch {
	case t == ir.F32 && v.Has(ir.Approximate):
		return l.op(ir.OpNativeSqrt, x)
	case t == ir.F32 && v.AllowedError() >= 1:
		isTiny := l.isBelowNormal(x)
		return l.scaleIf(isTiny, l.op(ir.OpNativeSqrt, l.scaleIf(isTiny, x, 32)), -16)
	}
	// Small arguments are scaled up, so that the residuals below are normal numbers.
	limit, scale, steps := 0x1p-64, 64, 1
	if t == ir.F64 {
		limit, scale, steps = 0x1p-767, 256, 2
	}
	isTiny := l.f.Bool(false)
	if !v.Has(ir.Approximate) {
		isTiny = l.cmpReal(ir.OLT, x, limit)
	}
	x = l.scaleIf(isTiny, x, scale)

	// Goldschmidt's iteration on the root and half its reciprocal, then Newton's on the root (Markstein,
	// "Software Division and Square Root Using Goldschmidt's Algorithms", 2004).
	inverse, half := l.op(ir.OpRsq, x), l.real(t, 0.5)
	root, halfInverse := l.fmul(x, inverse), l.fmul(inverse, half)
	residual := l.fma(l.fneg(halfInverse), root, half)
	root, halfInverse = l.fma(root, residual, root), l.fma(halfInverse, residual, halfInverse)
	for range steps {
		root = l.fma(l.fma(l.fneg(root), root, x), halfInverse, root)
	}
	return l.sel(l.isClass(x, minusZero|plusZero|plusInfinity), x, l.scaleIf(isTiny, root, -scale/2))
}

// frem is exact. Each round takes the remainder by the divisor scaled so that the quotient has some bits
// fewer than the type, which makes the fused subtraction exact.
func (l *Legalizer) frem(x, y *ir.Value) *ir.Value {
	t := x.Type
	rest, divisor := l.fabs(x), l.fabs(y)
	isValid := l.and(l.cmpReal(ir.OLT, rest, math.Inf(1)), l.cmpReal(ir.OGT, divisor, 0))
	_, divisorExponent := l.frexp(divisor)
	rest = l.branch(l.and(isValid, l.cmp(ir.OGE, rest, divisor)), func() *ir.Value {
		left := rest
		lp := l.beginLoop(&left)
		_, exponent := l.frexp(left)
		excess := l.imm(ir.OpAdd, l.sub(exponent, divisorExponent), int64(2-fractionBits(t)))
		scaled := l.op(ir.OpLdexp, divisor, l.imm(ir.OpSMax, excess, 0))
		left = l.fma(l.fneg(l.op(ir.OpFTrunc, l.op(ir.OpFDiv, left, scaled))), scaled, left)
		left = l.sel(l.cmpReal(ir.OLT, left, 0), l.fadd(left, scaled), left)
		l.endLoop(lp, l.cmp(ir.OGE, left, divisor), left)
		return left
	}, func() *ir.Value { return rest })
	return l.sel(isValid, l.op(ir.OpCopySign, rest, x), l.real(t, math.NaN()))
}
