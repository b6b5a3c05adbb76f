package legalize

import (
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// divide expands a division or a remainder whose width is a power of two from 32 up.
func (l *Legalizer) divide(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	isSigned, isRemainder := v.Op == ir.OpSDiv || v.Op == ir.OpSRem, v.Op == ir.OpURem || v.Op == ir.OpSRem
	if isSigned && l.usedBits(x) < x.Type.Bits() && l.usedBits(y) < y.Type.Bits() {
		isSigned = false
	}
	var quotient, remainder *ir.Value
	switch {
	case isZero(y) || y.IsUndef():
		return l.f.Poison(v.Type)
	case v.Type == ir.I64 && l.fitsWord(isSigned, x) && l.fitsWord(isSigned, y):
		return l.divideWords(isSigned, isRemainder, x, y)
	case y.Op == ir.OpConst && !isSigned && isRemainder && y.Aux&(y.Aux-1) == 0:
		return l.imm(ir.OpAnd, x, int64(y.Aux-1))
	case y.Op == ir.OpConst && v.Has(ir.Exact):
		quotient = l.divideExactly(isSigned, x, y)
	case y.Op == ir.OpConst && isSigned:
		quotient = l.signedByConstant(x, y.Signed())
	case y.Op == ir.OpConst:
		quotient = l.unsignedByConstant(x, y.Aux)
	case l.has(v.Op, v.Type) && (isSigned || l.usedBits(x) > 32):
		return l.b.Keep(v)
	case v.Type == ir.I32 && l.isSmall(isSigned, x):
		quotient = l.divideSmall(isSigned, x, y)
	case isSigned:
		quotient, remainder = l.divideUnsigned(l.abs(x), l.abs(y))
		if isRemainder {
			return l.negateBy(l.signs(x), remainder)
		}
		return l.negateBy(l.signs(l.xor(x, y)), quotient)
	default:
		quotient, remainder = l.divideUnsigned(x, y)
	}
	switch {
	case !isRemainder:
		return quotient
	case remainder == nil:
		return l.sub(x, l.mul(quotient, y))
	}
	return remainder
}

// usedBits returns how many of the low bits of an integer may be set.
func (l *Legalizer) usedBits(x *ir.Value) int {
	if x.Type.Bits() > 64 {
		return x.Type.Bits()
	}
	return bits.Len64(^l.set.KnownBits(x).Zero & x.Type.Mask())
}

// fitsWord keeps a bit to spare in signed numbers, because the least i32 divided by -1 is no i32.
func (l *Legalizer) fitsWord(isSigned bool, x *ir.Value) bool {
	if isSigned {
		return l.set.SignBits(x) > 33
	}
	return l.usedBits(x) <= 32
}

func (l *Legalizer) divideWords(isSigned, isRemainder bool, x, y *ir.Value) *ir.Value {
	op, extend := ir.OpUDiv, ir.OpZExt
	if isSigned {
		op, extend = ir.OpSDiv, ir.OpSExt
	}
	if isRemainder {
		op += ir.OpURem - ir.OpUDiv
	}
	return l.cast(extend, l.op(op, l.cast(ir.OpTrunc, x, ir.I32), l.cast(ir.OpTrunc, y, ir.I32)), ir.I64)
}

// negateBy negates x if signs is all ones.
func (l *Legalizer) negateBy(signs, x *ir.Value) *ir.Value { return l.sub(l.xor(x, signs), signs) }

// smallBits is the size of the dividends that divideSmall is right for. (x+½)/y is at least 1/(2y) from an
// integer, and the reciprocal, the product and the conversion of y are off by 2⁻²² of it at most.
const smallBits = 20

func (l *Legalizer) isSmall(isSigned bool, x *ir.Value) bool {
	if isSigned {
		return 32-l.set.SignBits(x) <= smallBits
	}
	return l.usedBits(x) <= smallBits
}

func (l *Legalizer) divideSmall(isSigned bool, x, y *ir.Value) *ir.Value {
	toFloat, toInt, half := ir.OpUIToFP, ir.OpFPToUI, l.f.Float32(0.5)
	if isSigned {
		toFloat, toInt = ir.OpSIToFP, ir.OpFPToSI
	}
	dividend := l.cast(toFloat, x, ir.F32)
	if isSigned {
		half = l.op(ir.OpCopySign, half, dividend)
	}
	return l.cast(toInt, l.fmul(l.fadd(dividend, half), l.op(ir.OpRcp, l.cast(toFloat, y, ir.F32))), ir.I32)
}

func (l *Legalizer) divideUnsigned(x, y *ir.Value) (quotient, remainder *ir.Value) {
	switch x.Type {
	case ir.I32:
		return l.divide32(x, y)
	case ir.I64:
		if l.usedBits(x) <= 32 {
			return l.divideWordBy64(x, y)
		}
		if chip := l.set.Chip; chip.Vendor == target.AMD && !chip.Has(target.AccRegisters) { // doubles are slow
			return l.divide64ByFloats(x, y)
		}
		return l.divide64(x, y)
	}
	return l.divideByBits(x, y)
}

// divide32 follows Rodeheffer, "Software Integer Division" (2008): an underestimate of 2³²/y, one step of
// Newton's iteration, and a quotient that is at most two short.
func (l *Legalizer) divide32(x, y *ir.Value) (quotient, remainder *ir.Value) {
	estimate := l.fmul(l.op(ir.OpRcp, l.cast(ir.OpUIToFP, y, ir.F32)), l.f.Float32(1<<32-512))
	inverse := l.cast(ir.OpFPToUI, estimate, ir.I32)
	inverse = l.add(inverse, l.mulHigh(ir.OpZExt, inverse, l.mul(l.neg(y), inverse)))
	quotient = l.mulHigh(ir.OpZExt, x, inverse)
	quotient, remainder = l.correct(quotient, l.sub(x, l.mul(quotient, y)), y)
	return l.correct(quotient, remainder, y)
}

// correct adds one to a quotient if its remainder is too large.
func (l *Legalizer) correct(quotient, remainder, y *ir.Value) (q, r *ir.Value) {
	isShort, less := l.cmp(ir.UGE, remainder, y), l.sub(remainder, y)
	if r = l.sel(isShort, less, remainder); y.Type == ir.I32 {
		r = l.op(ir.OpUMin, less, remainder)
	}
	return l.add(quotient, l.cast(ir.OpZExt, isShort, y.Type)), r
}

// divideWordBy64 divides a number that fits a word. By one that does not, the quotient is zero.
func (l *Legalizer) divideWordBy64(x, y *ir.Value) (quotient, remainder *ir.Value) {
	word, fits := l.cast(ir.OpTrunc, x, ir.I32), l.cmpImm(ir.EQ, l.cast(ir.OpTrunc, l.lshr(y, 32), ir.I32), 0)
	divisor := l.cast(ir.OpTrunc, y, ir.I32)
	if l.has(ir.OpUDiv, ir.I32) {
		divisor = l.sel(fits, divisor, l.word(1)) // the low word alone may be zero
		quotient = l.op(ir.OpUDiv, word, divisor)
		remainder = l.sub(word, l.mul(quotient, divisor))
	} else {
		quotient, remainder = l.divide32(word, divisor)
	}
	return l.cast(ir.OpZExt, l.sel(fits, quotient, l.word(0)), ir.I64), l.cast(ir.OpZExt, l.sel(fits, remainder, word), ir.I64)
}

// divide64 multiplies by a reciprocal in double precision that is low by about 2⁻⁴⁸. That leaves a remainder
// below 2¹⁸·y; the same again leaves one below 2y.
func (l *Legalizer) divide64(x, y *ir.Value) (quotient, remainder *ir.Value) {
	inverse := l.fmul(l.refinedReciprocal(l.cast(ir.OpUIToFP, y, ir.F64)), l.f.Float64(1-0x1p-48))
	quotient, remainder = l.f.Zero(ir.I64), x
	for _, size := range [...]ir.Type{ir.I64, ir.I32} {
		part := l.cast(ir.OpFPToUI, l.fmul(l.cast(ir.OpUIToFP, remainder, ir.F64), inverse), size)
		part = l.cast(ir.OpZExt, part, ir.I64)
		quotient, remainder = l.add(quotient, part), l.sub(remainder, l.mul(part, y))
	}
	return l.correct(quotient, remainder, y)
}

// divide64ByFloats does the same in single precision. The roundings of an estimate come to 2⁻²¹ of it at most, so
// with the bias it is low by less than 2⁻¹⁹. The quotients that are left are below 2⁴⁶, 2²⁸, 2¹⁰ and 2, and each
// step takes its 32 bits from where that quotient fits.
func (l *Legalizer) divide64ByFloats(x, y *ir.Value) (quotient, remainder *ir.Value) {
	word := func(v *ir.Value) *ir.Value { return l.cast(ir.OpTrunc, v, ir.I32) }
	roughly := func(v *ir.Value) *ir.Value {
		low, high := l.cast(ir.OpUIToFP, word(v), ir.F32), l.cast(ir.OpUIToFP, word(l.lshr(v, 32)), ir.F32)
		return l.op(ir.OpFMulAdd, high, l.f.Float32(1<<32), low)
	}
	reciprocal := l.op(ir.OpRcp, roughly(y))
	quotient, remainder = l.f.Zero(ir.I64), x
	for _, shift := range [...]int{32, 16, 0, 0} {
		inverse := l.fmul(reciprocal, l.f.Float32((1-0x1p-20)/float32(uint64(1)<<shift)))
		part := l.cast(ir.OpZExt, l.cast(ir.OpFPToUI, l.fmul(roughly(remainder), inverse), ir.I32), ir.I64)
		var product *ir.Value
		if shift == 32 {
			product = l.shl(l.cast(ir.OpZExt, l.mul(word(part), word(y)), ir.I64), shift)
		} else {
			product = l.mul(part, l.shl(y, shift))
		}
		quotient, remainder = l.add(quotient, l.shl(part, shift)), l.sub(remainder, product)
	}
	return l.correct(quotient, remainder, y)
}

// divideByBits is long division. The bits of the quotient take the place of the dividend's as those are shifted out.
func (l *Legalizer) divideByBits(x, y *ir.Value) (quotient, remainder *ir.Value) {
	t := x.Type
	left := l.word(t.Bits())
	quotient, remainder = x, l.f.Zero(t)
	lp := l.beginLoop(&left, &quotient, &remainder)
	carry := l.cmpImm(ir.SLT, remainder, 0)
	remainder = l.or(l.shl(remainder, 1), l.lshr(quotient, t.Bits()-1))
	fits := l.or(carry, l.cmp(ir.UGE, remainder, y))
	quotient = l.or(l.shl(quotient, 1), l.cast(ir.OpZExt, fits, t))
	remainder = l.sel(fits, l.sub(remainder, y), remainder)
	left = l.imm(ir.OpAdd, left, -1)
	l.endLoop(lp, l.cmpImm(ir.NE, left, 0), left, quotient, remainder)
	return quotient, remainder
}
