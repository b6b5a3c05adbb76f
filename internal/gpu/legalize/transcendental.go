package legalize

import (
	"math"

	"github.com/simtc/simtc/internal/ir"
)

// transcendental builds on the native exp2, log2, sine and cosine of floats, which flush denormals.
func (l *Legalizer) transcendental(v *ir.Value) *ir.Value {
	x, isRough := v.Args[0], v.Has(ir.Approximate)
	switch {
	case v.Op < ir.OpExp || v.Op > ir.OpPow:
		return l.unsupported(v)
	case v.Type != ir.F32, v.Op >= ir.OpSin && !isRough && !l.roughTrig:
		return l.needsLibrary(v)
	}
	switch v.Op {
	case ir.OpExp2:
		return l.exp2(x)
	case ir.OpExp:
		return l.exp(v, math.Log2E)
	case ir.OpExp10:
		return l.exp(v, math.Ln10/math.Ln2)
	case ir.OpLog2:
		return l.log(v, 1)
	case ir.OpLog:
		return l.log(v, math.Ln2)
	case ir.OpLog10:
		return l.log(v, math.Ln2/math.Ln10)
	case ir.OpPow:
		return l.pow(v)
	}
	turns := l.fmul(x, l.f.Float32(0.5/math.Pi))
	if !l.fullRangeTrig {
		turns = l.op(ir.OpFract, turns)
	}
	return l.op(ir.OpNativeSin+v.Op-ir.OpSin, turns)
}

func (l *Legalizer) exp2(x *ir.Value) *ir.Value {
	if l.f.FlushesDenormals(ir.F32) || l.current.Type.Elem() == ir.F16 {
		return l.op(ir.OpNativeExp2, x)
	}
	isTiny := l.cmpReal(ir.OLT, x, -126)
	return l.scaleIf(isTiny, l.op(ir.OpNativeExp2, l.fadd(x, l.sel(isTiny, l.f.Float32(64), l.f.Float32(0)))), -64)
}

// exactProduct returns x·c as a rounded product and nearly all of what that misses.
func (l *Legalizer) exactProduct(x *ir.Value, c float64) (product, missing *ir.Value) {
	high := l.f.Float32(float32(c))
	product = l.fmul(x, high)
	return product, l.fma(x, l.f.Float32(float32(c-float64(float32(c)))), l.fma(x, high, l.fneg(product)))
}

// exp computes 2^(x·factor) as 2^fraction, scaled by the whole part.
func (l *Legalizer) exp(v *ir.Value, factor float64) *ir.Value {
	x := v.Args[0]
	if v.Has(ir.Approximate) {
		return l.exp2(l.fmul(x, l.real(ir.F32, factor)))
	}
	product, missing := l.exactProduct(x, factor)
	whole := l.op(ir.OpRint, product)
	power := l.op(ir.OpNativeExp2, l.fadd(l.fsub(product, whole), missing))
	result := l.op(ir.OpLdexp, power, l.cast(ir.OpFPToSI, whole, ir.I32))
	// Far outside the range of results, the whole part is no i32 and the fraction is not small.
	result = l.sel(l.cmpReal(ir.OLT, x, -128), l.f.Float32(0), result)
	if v.Has(ir.NoInfs) {
		return result
	}
	return l.sel(l.cmpReal(ir.OGT, x, 128), l.real(ir.F32, math.Inf(1)), result)
}

// log computes log2(x)·factor.
func (l *Legalizer) log(v *ir.Value, factor float64) *ir.Value {
	const scale = 32
	x := v.Args[0]
	isTiny := l.isBelowNormal(x)
	result := l.op(ir.OpNativeLog2, l.scaleIf(isTiny, x, scale))
	switch {
	case factor == 1:
	case v.Has(ir.Approximate):
		result = l.fmul(result, l.real(ir.F32, factor))
	default: // both parts of the factor are positive, so an infinity stays one
		high := math.Float32frombits(math.Float32bits(float32(factor)) - 1)
		result = l.fma(result, l.f.Float32(high), l.fmul(result, l.f.Float32(float32(factor-float64(high)))))
	}
	if isTiny.Is(0) {
		return result
	}
	return l.fsub(result, l.sel(isTiny, l.real(ir.F32, scale*factor), l.f.Float32(0)))
}

// pow has the special cases of C's. Its error grows with the size of y·log2(x).
func (l *Legalizer) pow(v *ir.Value) *ir.Value {
	x, y, one := v.Args[0], v.Args[1], l.f.Float32(1)
	logarithm := l.op(ir.OpLog2, l.fabs(x))
	isOne := l.or(l.cmpReal(ir.OEQ, y, 0), l.cmpReal(ir.OEQ, logarithm, 0))
	result := l.sel(isOne, one, l.exp2(l.fmul(y, logarithm)))

	half := l.fmul(y, l.f.Float32(0.5))
	isWhole := l.cmp(ir.OEQ, l.op(ir.OpFTrunc, y), y)
	isOdd := l.and(isWhole, l.cmp(ir.ONE, l.op(ir.OpFTrunc, half), half))
	result = l.op(ir.OpCopySign, result, l.sel(isOdd, x, one))
	isComplex := l.and(l.isClass(x, minusNormal|minusDenormal), l.not(isWhole))
	return l.sel(isComplex, l.real(ir.F32, math.NaN()), result)
}
