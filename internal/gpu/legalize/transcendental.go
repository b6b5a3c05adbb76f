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
	case v.Type != ir.F32, v.Op >= ir.OpSin && !isRough && !l.roughMath:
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
	return product, l.fma(x, l.real(ir.F32, lowPart(c)), l.fma(x, high, l.fneg(product)))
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
	result := l.scaleNearOne(power, l.cast(ir.OpFPToSI, whole, ir.I32))
	limit := math.Round(184 / factor) // beyond the range of results, and short of that of the steps above
	result = l.sel(l.cmpReal(ir.OLT, x, -limit), l.f.Float32(0), result)
	if v.Has(ir.NoInfs) {
		return result
	}
	return l.sel(l.cmpReal(ir.OGT, x, limit), l.real(ir.F32, math.Inf(1)), result)
}

// scaleNearOne is ldexp for an x near 1 and an n that two normal factors can make up.
func (l *Legalizer) scaleNearOne(x, n *ir.Value) *ir.Value {
	if l.has(ir.OpLdexp, x.Type) {
		return l.op(ir.OpLdexp, x, n)
	}
	first := l.imm(ir.OpAShr, n, 1)
	return l.fmul(l.fmul(x, l.powerOfTwo(x.Type, first)), l.powerOfTwo(x.Type, l.sub(n, first)))
}

// log computes log2(x)·factor.
func (l *Legalizer) log(v *ir.Value, factor float64) *ir.Value {
	const scale = 32
	x := v.Args[0]
	if !l.has(ir.OpNativeLog2, ir.F32) {
		return l.logBySeries(v, factor)
	}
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

// logSeries is a minimax fit of (ln(1+f) - f)/f² for 1+f between √½ and √2, from the highest power down.
var logSeries = [...]float32{-0.0762212276, 0.12904039, -0.132426336, 0.141818523, -0.166091263, 0.200019747, -0.250015825, 0.333333254, -0.499999881}

// logBySeries is log for a chip whose native logarithm has an absolute error, which is too much near 1.
func (l *Legalizer) logBySeries(v *ir.Value, factor float64) *ir.Value {
	x := v.Args[0]
	rough := l.emit(ir.OpLog2, ir.F32, 0, ir.Approximate, x)
	if v.Has(ir.Approximate) {
		return l.fmul(rough, l.real(ir.F32, factor))
	}
	isTiny := l.isBelowNormal(x)
	bits := l.bitsOf(l.scaleIf(isTiny, x, 32))
	exponent := l.imm(ir.OpAShr, l.imm(ir.OpSub, bits, int64(math.Float32bits(math.Sqrt2/2))), 23)
	f := l.fsub(l.bitcast(l.sub(bits, l.shl(exponent, 23)), ir.F32), l.f.Float32(1))
	whole := l.cast(ir.OpSIToFP, l.sub(exponent, l.sel(isTiny, l.word(32), l.word(0))), ir.F32)
	series := l.f.Float32(logSeries[0])
	for _, c := range logSeries[1:] {
		series = l.fma(series, f, l.f.Float32(c))
	}
	// whole·factor + (f + f²·series)·scale, from the least term up, with each constant in two parts
	scale := factor / math.Ln2
	sum := l.fmul(l.fmul(series, f), l.fmul(f, l.real(ir.F32, scale)))
	for _, term := range [...]struct {
		x *ir.Value
		c float64
	}{{whole, lowPart(factor)}, {f, lowPart(scale)}, {f, scale}, {whole, factor}} {
		if term.c != 0 {
			sum = l.fma(term.x, l.real(ir.F32, term.c), sum)
		}
	}
	return l.sel(l.cmpReal(ir.OLT, l.fabs(rough), math.Inf(1)), sum, rough)
}

// lowPart returns what rounding to a float takes from a constant.
func lowPart(c float64) float64 { return c - float64(float32(c)) }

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
