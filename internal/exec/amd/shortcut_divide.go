package amd

import (
	"math"
)

// Numbers of moderate size need no scaling in a division and no fixing up, which leaves little to do.
// These shortcuts decline any others.

// declineExtremes looks for exponents far from that of 1 in two top dwords: beyond 32 for a single, and 256 for a double.
func (x *batch) declineExtremes(a, b *lanes) {
	const least, span = 0x3000_0000, 0x2000_0000
	x.declined = x.where(func(i int) bool { return (a[i]&math.MaxInt32-least)|(b[i]&math.MaxInt32-least) >= span })
}

func scaleSingles(x *batch, d, a, b, c *lanes) {
	*d = *a
	x.declineExtremes(b, c)
}

func scaleDoubles(x *batch, d, a, _, _ *lanes) {
	*d = *a
	scaleSingles(x, &x.result[1], x.high[0], x.high[1], x.high[2])
}

func fixUpSingles(x *batch, d, quotient, denominator, numerator *lanes) {
	x.declineExtremes(denominator, numerator)
	x.each(d, func(i int) uint32 { return quotient[i]&math.MaxInt32 | (denominator[i]^numerator[i])&^math.MaxInt32 })
}

func fixUpDoubles(x *batch, d, quotient, _, _ *lanes) {
	*d = *quotient
	fixUpSingles(x, &x.result[1], x.high[0], x.high[1], x.high[2])
}

// finishSingles runs v_div_fmas, which is a fused multiply-add where vcc is clear.
func finishSingles(x *batch, d, a, b, c *lanes) {
	x.declined = x.mask
	fmaSingles(x, d, a, b, c)
}

func finishDoubles(x *batch, d, a, b, c *lanes) {
	x.declined = x.mask
	fmaDoubles(x, d, a, b, c)
}

func ldexpDoubles(x *batch, _, a, exponents, _ *lanes) {
	const bias, fractionBits = 1023, 52
	high := x.high[0]
	x.eachWide(func(i int) uint64 {
		return math.Float64bits(double(a, high, i) * math.Float64frombits(uint64(exponents[i]+bias)<<fractionBits))
	})
	x.declined = x.where(func(i int) bool { return exponents[i]+bias-1 >= 2*bias })
}
