package legalize

import (
	"math"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// The classes of llvm.is.fpclass.
const (
	signalingNaN = 1 << iota
	quietNaN
	minusInfinity
	minusNormal
	minusDenormal
	minusZero
	plusZero
	plusDenormal
	plusNormal
	plusInfinity
)

// fractionBits returns the number of bits after the point of a floating-point type.
func fractionBits(t ir.Type) int {
	switch t {
	case ir.BF16:
		return 7
	case ir.F16:
		return 10
	case ir.F32:
		return 23
	}
	return 52
}

// maxExponent is also the bias.
func maxExponent(t ir.Type) int { return 1<<(t.Bits()-fractionBits(t)-2) - 1 }

func (l *Legalizer) isClass(x *ir.Value, mask int) *ir.Value {
	return l.emit(ir.OpIsFPClass, ir.I1, 0, 0, x, l.word(mask))
}

// float legalizes a scalar op whose first argument is floating-point.
func (l *Legalizer) float(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch v.Op {
	case ir.OpFPExt, ir.OpFPTrunc:
		return l.changePrecision(x, v.Type)
	case ir.OpFPToSI, ir.OpFPToUI:
		return l.floatToInt(v.Op, x, v.Type)
	case ir.OpFPToSISat, ir.OpFPToUISat:
		return l.saturate(v.Op == ir.OpFPToSISat, x, v.Type)
	case ir.OpLRint, ir.OpLLRint:
		return l.cast(ir.OpFPToSI, l.op(ir.OpRint, x), v.Type)
	case ir.OpLRound, ir.OpLLRound:
		return l.cast(ir.OpFPToSI, l.op(ir.OpRound, x), v.Type)
	case ir.OpNearbyInt, ir.OpRoundEven:
		return l.op(ir.OpRint, x)
	case ir.OpFNeg, ir.OpFAbs, ir.OpCopySign:
		return l.changeSign(v)
	case ir.OpIsFPClass:
		return l.classify(x, int(v.Args[1].Aux))
	case ir.OpMinimum, ir.OpMaximum, ir.OpMinimumNum, ir.OpMaximumNum:
		return l.extremum(v)
	case ir.OpPowI:
		return l.powi(x, v.Args[1])
	}
	if x.Type.Bits() == 16 {
		return l.shortFloat(v)
	}
	switch v.Op {
	case ir.OpFDiv:
		return l.fdiv(v)
	case ir.OpSqrt:
		return l.sqrt(v)
	case ir.OpFRem:
		return l.frem(x, v.Args[1])
	case ir.OpLdexp:
		return l.ldexp(x, v.Args[1])
	case ir.OpRound, ir.OpFTrunc, ir.OpFloor, ir.OpCeil, ir.OpRint:
		return l.round(v.Op, x)
	}
	return l.transcendental(v)
}

// shortFloat computes on half or bfloat in a wider type. A float has more than twice their precision, so that
// rounding twice does no harm to the basic operations (Figueroa, "When is double rounding innocuous?", 1995).
func (l *Legalizer) shortFloat(v *ir.Value) *ir.Value {
	t, x := v.Args[0].Type, v.Args[0]
	switch {
	case v.Op == ir.OpFDiv && l.has(ir.OpDivFixup, t):
		return l.divideHalves(v)
	case v.Op == ir.OpSqrt && l.has(ir.OpNativeSqrt, t):
		return l.op(ir.OpNativeSqrt, x)
	case v.Op == ir.OpExp2 && l.has(ir.OpNativeExp2, t):
		return l.op(ir.OpNativeExp2, x)
	case v.Op == ir.OpLog2 && l.has(ir.OpNativeLog2, t):
		return l.op(ir.OpNativeLog2, x)
	case v.Op == ir.OpFMA:
		return l.shortFMA(v.Args[0], v.Args[1], v.Args[2])
	}
	args := l.list(v.Args...)
	for i, arg := range args {
		if arg.Type == t {
			args[i] = l.convert(arg, ir.F32)
		}
	}
	if v.Type != t {
		return l.like(v, v.Type, args...)
	}
	wide := l.clone(v, ir.F32, args...)
	if ir.OpExp <= v.Op && v.Op <= ir.OpLog10 {
		wide.Flags |= ir.Approximate
	}
	return l.convert(l.lower(wide), t)
}

// shortFMA has an exact product in double. For halves the sum is exact wherever it is near a tie; for
// bfloats it is rounded to odd.
func (l *Legalizer) shortFMA(x, y, z *ir.Value) *ir.Value {
	product, addend := l.fmul(l.convert(x, ir.F64), l.convert(y, ir.F64)), l.convert(z, ir.F64)
	sum := l.fadd(product, addend)
	if x.Type == ir.BF16 { // Knuth's two-sum
		added := l.fsub(sum, product)
		sum = l.roundToOdd(sum, l.fadd(l.fsub(product, l.fsub(sum, added)), l.fsub(addend, added)))
	}
	return l.convert(sum, x.Type)
}

func (l *Legalizer) changeSign(v *ir.Value) *ir.Value {
	bits, sign := l.bitsOf(v.Args[0]), int64(-1)<<(v.Type.Bits()-1)
	if v.Op == ir.OpFNeg {
		return l.bitcast(l.imm(ir.OpXor, bits, sign), v.Type)
	}
	if bits = l.imm(ir.OpAnd, bits, ^sign); v.Op == ir.OpCopySign {
		bits = l.or(bits, l.imm(ir.OpAnd, l.bitsOf(v.Args[1]), sign))
	}
	return l.bitcast(bits, v.Type)
}

// classify uses a comparison for the tests of NaNs and infinities.
func (l *Legalizer) classify(x *ir.Value, mask int) *ir.Value {
	const nans, infinities = signalingNaN | quietNaN, minusInfinity | plusInfinity
	const finite = plusInfinity<<1 - 1 - nans - infinities
	var p ir.Predicate
	for i, group := range [...]int{infinities, 0, finite, nans} { // in the order of a predicate's bits
		if group != 0 && mask&group == group {
			p |= 1 << i
		} else if mask&group != 0 || !l.isLegal(x.Type) {
			return l.classByBits(x, mask)
		}
	}
	return l.cmpReal(p, l.fabs(x), math.Inf(1))
}

// classByBits tests ranges of the bits: the classes of each sign lie in order, from zero to the quiet NaNs.
func (l *Legalizer) classByBits(x *ir.Value, mask int) *ir.Value {
	format := arith.Format(x.Type)
	starts := [...]uint64{0, 1, 1 << fractionBits(x.Type), format.Inf(), format.Inf() + 1, format.NaN(), format.SignBit()}
	plus := [...]int{plusZero, plusDenormal, plusNormal, plusInfinity, signalingNaN, quietNaN}
	minus := [...]int{minusZero, minusDenormal, minusNormal, minusInfinity, signalingNaN, quietNaN}
	bits, result := l.bitsOf(x), l.f.Bool(false)
	test := func(bits *ir.Value, sign uint64, isPlus, isMinus bool) {
		wanted := func(i int) bool {
			return i < len(plus) && (mask&plus[i] != 0) == isPlus && (mask&minus[i] != 0) == isMinus
		}
		for i := 0; i < len(plus); i++ {
			if first := starts[i]; wanted(i) {
				for wanted(i + 1) {
					i++
				}
				result = l.or(result, l.inRange(bits, sign+first, starts[i+1]-first))
			}
		}
	}
	test(l.imm(ir.OpAnd, bits, int64(format.SignBit()-1)), 0, true, true)
	test(bits, 0, true, false)
	test(bits, format.SignBit(), false, true)
	return result
}

func (l *Legalizer) inRange(x *ir.Value, first, count uint64) *ir.Value {
	if count == 1 {
		return l.cmpImm(ir.EQ, x, int64(first))
	}
	return l.cmpImm(ir.ULT, l.imm(ir.OpAdd, x, -int64(first)), int64(count))
}

// extremum builds on minnum and maxnum, which order the zeros on all chips.
func (l *Legalizer) extremum(v *ir.Value) *ir.Value {
	x, y, op := v.Args[0], v.Args[1], ir.OpMinNum
	if v.Op == ir.OpMaximum || v.Op == ir.OpMaximumNum {
		op = ir.OpMaxNum
	}
	flags := v.Flags & ir.NoNaNs
	switch {
	case flags != 0:
		return l.emit(op, v.Type, 0, flags, x, y)
	case v.Op == ir.OpMinimumNum || v.Op == ir.OpMaximumNum:
		return l.op(op, l.op(ir.OpCanonicalize, x), l.op(ir.OpCanonicalize, y))
	}
	return l.sel(l.cmp(ir.UNO, x, y), l.real(v.Type, math.NaN()), l.op(op, x, y))
}

func (l *Legalizer) round(op ir.Op, x *ir.Value) *ir.Value {
	t := x.Type
	if op == ir.OpRint { // the sum has no bits after the point
		limit := math.Ldexp(1, fractionBits(t))
		rounded := l.fsub(l.fadd(l.fabs(x), l.real(t, limit)), l.real(t, limit))
		return l.sel(l.cmpReal(ir.OLT, l.fabs(x), limit), l.op(ir.OpCopySign, rounded, x), x)
	}
	step := func(from, isNeeded *ir.Value, by float64) *ir.Value {
		return l.fadd(from, l.sel(isNeeded, l.real(t, by), l.real(t, math.Copysign(0, -1))))
	}
	switch op {
	case ir.OpFloor:
		nearest := l.op(ir.OpRint, x)
		return step(nearest, l.cmp(ir.OGT, nearest, x), -1)
	case ir.OpCeil:
		return l.fneg(l.op(ir.OpFloor, l.fneg(x)))
	case ir.OpFTrunc:
		return l.op(ir.OpCopySign, l.op(ir.OpFloor, l.fabs(x)), x)
	}
	whole := l.op(ir.OpFTrunc, x)
	away := l.sel(l.cmpReal(ir.OGE, l.fabs(l.fsub(x, whole)), 0.5), l.real(t, 1), l.real(t, 0))
	return l.fadd(whole, l.op(ir.OpCopySign, away, x))
}

// powi squares and multiplies.
func (l *Legalizer) powi(x, n *ir.Value) *ir.Value {
	one := l.real(x.Type, 1)
	n = l.widen(ir.OpSExt, n)
	result, left := one, l.abs(n)
	if left.Op == ir.OpConst {
		for bits := left.Aux; bits != 0; bits, x = bits>>1, l.fmul(x, x) {
			if bits&1 != 0 && result == one {
				result = x
			} else if bits&1 != 0 {
				result = l.fmul(result, x)
			}
		}
	} else {
		lp := l.beginLoop(&left, &x, &result)
		result = l.sel(l.cast(ir.OpTrunc, left, ir.I1), l.fmul(result, x), result)
		left = l.lshr(left, 1)
		l.endLoop(lp, l.cmpImm(ir.NE, left, 0), left, l.fmul(x, x), result)
	}
	return l.sel(l.cmpImm(ir.SLT, n, 0), l.op(ir.OpFDiv, one, result), result)
}
