package softfloat

import "math"

// A Float8 is a format of eight bits. CDNA3's are in "BF8 and FP8 Formats and Conversions" of its manual.
type Float8 struct {
	fractionBits, bias int
	greatest           uint8 // finite number
	overflow, nan      uint8
}

const sign8 = 0x80

// Float8Of returns BF8 (E5M2) or FP8 (E4M3), as the Open Compute Project defines it or as CDNA3 does.
// There the bias is greater by one, and the only NaN takes the place of negative zero.
func Float8Of(isBF8, isOCP bool) Float8 {
	switch {
	case isOCP && isBF8:
		return Float8{2, 15, 0x7b, 0x7c, 0x7e}
	case isOCP:
		return Float8{3, 7, 0x7e, 0x7f, 0x7f}
	case isBF8:
		return Float8{2, 16, 0x7f, sign8, sign8}
	}
	return Float8{3, 8, 0x7f, sign8, sign8}
}

// Single returns the value of x as a single, which holds it exactly.
func (f Float8) Single(x uint8) uint64 {
	abs, sign := x&^sign8, uint64(x&sign8)<<24
	switch {
	case x == f.nan, abs > f.greatest && (abs != f.overflow || abs == f.nan):
		return Single.NaN()
	case abs > f.greatest:
		return sign | Single.Inf()
	}
	exponent := max(int(abs)>>f.fractionBits, 1)
	significand := int(abs) - (exponent-1)<<f.fractionBits
	return sign | Single.From(math.Ldexp(float64(significand), exponent-f.bias-f.fractionBits))
}

// Nearest rounds a single to the nearest number, or to the even one.
func (f Float8) Nearest(x uint64) uint8 { return f.round(x, math.RoundToEven) }

// Stochastic rounds a single up if the top bits of random, added to the bits that are lost, carry.
func (f Float8) Stochastic(x uint64, random uint32) uint8 {
	lost := Single.fractionBits() - f.fractionBits
	return f.round(x, func(units float64) float64 {
		return math.Floor(units + math.Ldexp(float64(random>>(32-lost)), -lost))
	})
}

// round takes a function that rounds a number of units in the last place.
func (f Float8) round(x uint64, toInteger func(float64) float64) uint8 {
	sign := uint8(x>>24) & sign8
	if Single.IsNaN(x) {
		return sign | f.nan
	}
	exponent := max(Single.exponent(x)-Single.bias()+f.bias, 1)
	units := toInteger(math.Ldexp(Single.Float(Single.Abs(x)), f.bias+f.fractionBits-exponent))
	switch abs := float64((exponent-1)<<f.fractionBits) + units; {
	case abs > float64(f.greatest):
		return sign | f.overflow
	case abs == 0 && f.nan == sign8:
		return 0
	default:
		return sign | uint8(abs)
	}
}
