package softfloat

import "math"

// These are the operations of AMD's chips that IEEE 754 does not have, after chapter 12 of the "Vega"
// Instruction Set Architecture. Where hardware approximates, within about an ulp, they give the value
// computed in double precision and then rounded.

// Rcp returns 1 / x.
func (f Format) Rcp(x uint64) uint64 { return f.Div(f.One(), x) }

// Rsq returns 1 / sqrt(x).
func (f Format) Rsq(x uint64) uint64 { return f.result(1/math.Sqrt(f.Float(x)), x) }

// Exp2 returns 2**x.
func (f Format) Exp2(x uint64) uint64 { return f.Apply(math.Exp2, x) }

// Log2 returns the binary logarithm of x.
func (f Format) Log2(x uint64) uint64 {
	if v := f.Float(x); v > 0.5 && v < 2 {
		return f.From(math.Log(v) / math.Ln2) // math.Log2 cancels digits here
	}
	return f.Apply(math.Log2, x)
}

// SinTurns returns sin(2πx).
func (f Format) SinTurns(x uint64) uint64 {
	if f.Abs(x) == 0 {
		return x
	}
	turn := math.Remainder(f.Float(x), 1)
	if math.Abs(turn) > 0.25 {
		turn = math.Copysign(0.5, turn) - turn
	}
	return f.result(math.Sin(2*math.Pi*turn), x)
}

// CosTurns returns cos(2πx).
func (f Format) CosTurns(x uint64) uint64 {
	return f.result(math.Sin(2*math.Pi*(0.25-math.Abs(math.Remainder(f.Float(x), 1)))), x)
}

// Fract returns x - floor(x), but always less than 1.
func (f Format) Fract(x uint64) uint64 {
	v := f.Float(x)
	return f.Minimum(f.result(v-math.Floor(v), x), f.One()-1)
}

// Med3 returns the median, or the minimum if there is a NaN.
func (f Format) Med3(x, y, z uint64) uint64 {
	if f.IsNaN(x) || f.IsNaN(y) || f.IsNaN(z) {
		return f.Min(f.Min(x, y), z)
	}
	return f.Max(f.Min(x, y), f.Min(f.Max(x, y), z))
}

// MulLegacy returns x * y, except that zero times anything is +0.
func (f Format) MulLegacy(x, y uint64) uint64 {
	if f.Abs(x) == 0 || f.Abs(y) == 0 {
		return 0
	}
	return f.Mul(x, y)
}

// divisionScale is the power of two by which the steps of a division keep clear of denormals.
func (f Format) divisionScale() int {
	if f == Double {
		return 128
	}
	return 64
}

// DivScale prepares x, which is the numerator or the denominator, for a division by Newton's method.
// It reports whether the two are scaled differently, so that DivFMAs must scale the quotient back.
func (f Format) DivScale(x, denominator, numerator uint64) (scaled uint64, rescale bool) {
	d, n := math.Abs(f.Float(denominator)), math.Abs(f.Float(numerator))
	least, step := f.Float(f.minNormal()), f.divisionScale()
	tinyReciprocal, tinyQuotient := 1/d < least, n/d < least
	var up, down int // the scales of the numerator and the denominator
	switch {
	case d == 0 || n == 0:
		return f.NaN(), false
	case f.exponent(numerator)-f.exponent(denominator) >= (f.bias()+1)*3/4:
		down = step
	case d < least:
		up, down = step, step
	case tinyReciprocal && tinyQuotient:
		down = -step // the manual has the opposite sign, with which the denominator would overflow
	case tinyReciprocal:
		up, down = -step, -step
	case tinyQuotient:
		up = step
	case f.exponent(numerator) <= f.fractionBits()+1:
		up, down = step, step
	}
	if x == denominator {
		return f.Ldexp(x, down), up != down
	}
	return f.Ldexp(x, up), up != down
}

// DivFMAs is the last step of a division: it returns x*y + z, where z is the quotient so far, and
// undoes DivScale before it rounds.
func (f Format) DivFMAs(x, y, z uint64, rescale bool) uint64 {
	switch {
	case !rescale:
		return f.FMA(x, y, z)
	case f.Abs(z) >= f.One():
		return f.ScaledFMA(x, y, z, f.divisionScale(), NearestEven)
	}
	return f.ScaledFMA(x, y, z, -f.divisionScale(), NearestEven)
}

// DivFixup gives a computed quotient its sign, and replaces it in the special cases of division.
func (f Format) DivFixup(quotient, denominator, numerator uint64) uint64 {
	d, n, sign := f.Abs(denominator), f.Abs(numerator), (denominator^numerator)&f.SignBit()
	switch {
	case d == 0 || n == 0 || d >= f.Inf() || n >= f.Inf():
		return f.Div(numerator, denominator)
	case f.exponent(n)-f.exponent(d) < -f.bias()-f.fractionBits():
		return sign
	}
	return sign | min(f.Abs(quotient), f.Inf()) // a NaN comes from a step that overflowed
}

// twoOverPi is the first 1201 bits of the fraction of 2/π.
var twoOverPi = [...]uint64{
	0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
	0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
	0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
	0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
}

// TrigPreop returns the nth run of 53 bits of 2/π, as a double, skipping the bits that contribute only
// whole turns to a product with the double x.
func TrigPreop(x uint64, n uint32) uint64 {
	exponent := Double.exponent(x)
	skip := int(n%32)*53 + max(exponent-1077, 0)
	word := func(i int) uint64 {
		if i < len(twoOverPi) {
			return twoOverPi[i]
		}
		return 0
	}
	run := (word(skip/64)<<(skip%64) | word(skip/64+1)>>(64-skip%64)) >> 11
	scale := -53 - skip
	if exponent >= 1968 {
		scale += 128
	}
	return Double.ScaledFMA(Double.FromUint(run), Double.One(), 0, scale, TowardZero)
}
