package legalize

import (
	"math"

	"github.com/simtc/simtc/internal/ir"
)

// frexp returns a fraction in [½, 1) and an i32 exponent; for zero, infinity and NaN, x and 0.
func (l *Legalizer) frexp(x *ir.Value) (fraction, exponent *ir.Value) {
	t := x.Type
	switch {
	case t.Bits() == 16:
		fraction, exponent = l.frexp(l.convert(x, ir.F32))
		return l.convert(fraction, t), exponent
	case !t.IsFloat():
		l.unsupported(l.current)
	case l.has(ir.OpFrexpMant, t):
		return l.op(ir.OpFrexpMant, x), l.emit(ir.OpFrexpExp, ir.I32, 0, 0, x)
	}
	point, bias := fractionBits(t), maxExponent(t)
	isTiny := l.cmpReal(ir.OLT, l.fabs(x), math.Ldexp(1, 1-bias))
	normal := l.sel(isTiny, l.fmul(x, l.real(t, 0x1p64)), x)
	bits, field := l.bitsOf(normal), int64(2*bias+1)
	exponent = l.imm(ir.OpAnd, l.resize(ir.OpZExt, l.lshr(bits, point), ir.I32), field)
	isOrdinary := l.inRange(exponent, 1, uint64(field-1))
	fraction = l.bitcast(l.imm(ir.OpOr, l.imm(ir.OpAnd, bits, ^(field<<point)), int64(bias-1)<<point), t)
	exponent = l.sub(exponent, l.sel(isTiny, l.word(bias-1+64), l.word(bias-1)))
	return l.sel(isOrdinary, fraction, x), l.sel(isOrdinary, exponent, l.word(0))
}

func (l *Legalizer) clamp(n *ir.Value, least, most int) *ir.Value {
	return l.imm(ir.OpSMax, l.imm(ir.OpSMin, n, int64(most)), int64(least))
}

// powerOfTwo returns 2^n, which must be a normal number.
func (l *Legalizer) powerOfTwo(t ir.Type, n *ir.Value) *ir.Value {
	biased := l.cast(ir.OpZExt, l.imm(ir.OpAdd, n, int64(maxExponent(t))), ir.Int(t.Bits()))
	return l.bitcast(l.shl(biased, fractionBits(t)), t)
}

func (l *Legalizer) ldexp(x, n *ir.Value) *ir.Value {
	t, bias := x.Type, maxExponent(x.Type)
	if n.Type.Bits() > 32 {
		n = l.clamp(n, math.MinInt16, math.MaxInt16)
	}
	if n = l.resize(ir.OpSExt, n, ir.I32); l.has(ir.OpLdexp, t) {
		return l.op(ir.OpLdexp, x, n)
	}
	// Three factors reach from the least number to the greatest. Going down, the first two stop short of the
	// normal range's end by the precision: if they round, the last factor takes all that is left to zero.
	down := 1 - bias + fractionBits(t) + 1
	if n.Op != ir.OpConst && 32-l.set.SignBits(n) < t.Bits()-fractionBits(t)-2 {
		return l.fmul(x, l.powerOfTwo(t, n))
	}
	for range 2 {
		step := l.sel(l.cmpImm(ir.SGT, n, int64(bias)), l.word(bias), l.sel(l.cmpImm(ir.SLT, n, int64(1-bias)), l.word(down), l.word(0)))
		if !step.Is(0) {
			x, n = l.fmul(x, l.powerOfTwo(t, step)), l.sub(n, step)
		}
	}
	return l.fmul(x, l.powerOfTwo(t, l.clamp(n, 1-bias, bias)))
}

// scaleIf multiplies x by 2^n if a condition holds. Small exponents are cheaper constants than their powers.
func (l *Legalizer) scaleIf(cond, x *ir.Value, n int) *ir.Value {
	switch {
	case cond.Is(0):
		return x
	case l.has(ir.OpLdexp, x.Type):
		return l.op(ir.OpLdexp, x, l.sel(cond, l.word(n), l.word(0)))
	}
	return l.sel(cond, l.fmul(x, l.real(x.Type, math.Ldexp(1, n))), x)
}

// isBelowNormal tests whether x is too small for the native instructions, which take denormals for zero.
// It is plainly false where that does no harm.
func (l *Legalizer) isBelowNormal(x *ir.Value) *ir.Value {
	if l.f.FlushesDenormals(x.Type) || isNeverDenormal(x) {
		return l.f.Bool(false)
	}
	return l.cmpReal(ir.OLT, x, 0x1p-126)
}

func isNeverDenormal(x *ir.Value) bool {
	switch x.Op {
	case ir.OpFPExt:
		return x.Args[0].Type == ir.F16
	case ir.OpFAbs, ir.OpFNeg:
		return x.Args[0].Op == ir.OpFPExt && isNeverDenormal(x.Args[0])
	case ir.OpUIToFP, ir.OpSIToFP, ir.OpFrexpMant, ir.OpNativeSqrt, ir.OpNativeLog2, ir.OpNativeExp2, ir.OpRcp, ir.OpRsq:
		return true
	}
	return false
}
