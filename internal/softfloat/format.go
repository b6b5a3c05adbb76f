// Package softfloat is floating-point arithmetic on bits, for the constant folder, the interpreter and
// the emulators. A number is the low bits of a uint64, and a Format says how to read them. Results are
// correctly rounded and keep denormals, unless a function says otherwise.
package softfloat

import "math"

// A Format is a binary floating-point format. Its value is the length of the fraction, plus 256 times
// that of the exponent.
type Format uint16

// The formats.
const (
	Half   Format = 5<<8 | 10
	BFloat Format = 8<<8 | 7
	Single Format = 8<<8 | 23
	Double Format = 11<<8 | 52
)

// A Rounding is a rounding mode, numbered as in AMD's MODE register.
type Rounding uint8

// The rounding modes.
const (
	NearestEven Rounding = iota
	Up
	Down
	TowardZero
)

func (f Format) fractionBits() int { return int(f & 63) }
func (f Format) bias() int         { return 1<<(f>>8-1) - 1 }
func (f Format) minNormal() uint64 { return 1 << f.fractionBits() }
func (f Format) quietBit() uint64  { return f.minNormal() >> 1 }

// exponent returns the biased exponent.
func (f Format) exponent(x uint64) int { return int(f.Abs(x) >> f.fractionBits()) }

// Bits returns the width of a number.
func (f Format) Bits() int { return 1 + int(f>>8) + f.fractionBits() }

// SignBit returns the mask of the sign, which is also negative zero.
func (f Format) SignBit() uint64 { return 1 << (f.Bits() - 1) }

// One returns 1.
func (f Format) One() uint64 { return uint64(f.bias()) << f.fractionBits() }

// Inf returns positive infinity.
func (f Format) Inf() uint64 { return f.SignBit() - f.minNormal() }

// NaN returns the quiet NaN that invalid operations give.
func (f Format) NaN() uint64 { return f.Inf() | f.quietBit() }

// Abs clears the sign.
func (f Format) Abs(x uint64) uint64 { return x & (f.SignBit() - 1) }

// IsNaN reports whether x is a NaN.
func (f Format) IsNaN(x uint64) bool { return f.Abs(x) > f.Inf() }

// IsSignaling reports whether x is a signaling NaN.
func (f Format) IsSignaling(x uint64) bool { return f.IsNaN(x) && x&f.quietBit() == 0 }

// Quiet makes a NaN quiet, and leaves anything else as it is.
func (f Format) Quiet(x uint64) uint64 {
	if f.IsNaN(x) {
		return x | f.quietBit()
	}
	return x
}

// Flush replaces a denormal by a zero of the same sign.
func (f Format) Flush(x uint64) uint64 {
	if x&f.Inf() == 0 {
		return x & f.SignBit()
	}
	return x
}

// Class returns the one bit that llvm.is.fpclass and v_cmp_class test for x. From bit 0: signaling NaN,
// quiet NaN, negative infinity, normal, denormal and zero, then the positive ones in reverse.
func (f Format) Class(x uint64) uint32 {
	var rank int // away from zero
	switch abs := f.Abs(x); {
	case f.IsSignaling(x):
		return 1
	case abs > f.Inf():
		return 2
	case abs == f.Inf():
		rank = 3
	case abs >= f.minNormal():
		rank = 2
	case abs != 0:
		rank = 1
	}
	if x&f.SignBit() != 0 {
		return 1 << (5 - rank)
	}
	return 1 << (6 + rank)
}

// Float returns the value of x, which a float64 always holds exactly.
func (f Format) Float(x uint64) float64 {
	switch f {
	case Double:
		return math.Float64frombits(x)
	case Single:
		return float64(math.Float32frombits(uint32(x)))
	case BFloat:
		return float64(math.Float32frombits(uint32(x) << 16))
	}
	// In a double's place the fields of a half make a number that is too small by a power of two.
	widened := x&f.SignBit()<<48 | f.Abs(x)<<42
	if f.Abs(x) >= f.Inf() {
		return math.Float64frombits(widened | Double.Inf())
	}
	return math.Float64frombits(widened) * 0x1p1008
}

// From returns the number nearest to v. A NaN comes out quiet, with the top of its payload.
func (f Format) From(v float64) uint64 {
	if f == Single && v == v {
		return uint64(math.Float32bits(float32(v)))
	}
	if f == Double && v == v {
		return math.Float64bits(v)
	}
	return f.Round(v, NearestEven)
}

// Round is From with a rounding mode.
func (f Format) Round(v float64, mode Rounding) uint64 {
	x := math.Float64bits(v)
	if f == Double {
		return f.Quiet(x)
	}
	sign, abs := x>>63*f.SignBit(), Double.Abs(x)
	excess := Double.fractionBits() - f.fractionBits()
	if abs >= Double.Inf() {
		return f.Quiet(sign | f.Inf() | Double.Quiet(abs)%Double.minNormal()>>excess)
	}
	significand, exponent := abs%Double.minNormal(), Double.exponent(x)
	if exponent != 0 {
		significand |= Double.minNormal()
	}
	exponent += f.bias() - Double.bias()
	if exponent < 1 {
		excess, exponent = min(excess+1-exponent, 63), 1
	}
	// The leading one of the significand, and any carry from rounding, add to the exponent.
	result := uint64(exponent-1)<<f.fractionBits() + significand>>excess
	rest, half := significand%(1<<excess), uint64(1)<<(excess-1)
	outward := mode.isOutward(sign != 0)
	if mode == NearestEven && rest+result&1 > half || outward && rest != 0 {
		result++
	}
	if mode == NearestEven || outward {
		return sign | min(result, f.Inf())
	}
	return sign | min(result, f.Inf()-1)
}

// isOutward reports whether the mode rounds all numbers of that sign away from zero.
func (mode Rounding) isOutward(negative bool) bool {
	return mode == Up && !negative || mode == Down && negative
}

// Convert returns the number of this format that is nearest to x, which is of another.
func (f Format) Convert(x uint64, from Format) uint64 { return f.From(from.Float(x)) }
