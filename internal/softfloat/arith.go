package softfloat

import (
	"math"
	"math/big"
	"math/bits"
)

// A double has more than twice the digits of every other format, plus two, so rounding a sum, product,
// quotient or root first to a double does no harm (Figueroa, "When is double rounding innocuous?").

// result rounds v. If it is a NaN, the first NaN among the operands stands for it, so that the host's
// choice of payload does not show.
func (f Format) result(v float64, operands ...uint64) uint64 {
	if v == v {
		return f.From(v)
	}
	for _, x := range operands {
		if f.IsNaN(x) {
			return f.Quiet(x)
		}
	}
	return f.NaN()
}

// Apply returns the rounded value of a function such as math.Floor at x.
func (f Format) Apply(fn func(float64) float64, x uint64) uint64 { return f.result(fn(f.Float(x)), x) }

// Add returns x + y.
func (f Format) Add(x, y uint64) uint64 { return f.result(f.Float(x)+f.Float(y), x, y) }

// Sub returns x - y.
func (f Format) Sub(x, y uint64) uint64 { return f.result(f.Float(x)-f.Float(y), x, y) }

// Mul returns x * y.
func (f Format) Mul(x, y uint64) uint64 { return f.result(f.Float(x)*f.Float(y), x, y) }

// Div returns x / y.
func (f Format) Div(x, y uint64) uint64 { return f.result(f.Float(x)/f.Float(y), x, y) }

// Rem returns the remainder of x / y, with the sign of x.
func (f Format) Rem(x, y uint64) uint64 { return f.result(math.Mod(f.Float(x), f.Float(y)), x, y) }

// Sqrt returns the square root of x.
func (f Format) Sqrt(x uint64) uint64 { return f.Apply(math.Sqrt, x) }

// FMA returns x*y + z, rounded once.
func (f Format) FMA(x, y, z uint64) uint64 {
	a, b, c := f.Float(x), f.Float(y), f.Float(z)
	if f == Double {
		return f.result(math.FMA(a, b, c), x, y, z)
	}
	return f.result(SumToOdd(a*b, c), x, y, z)
}

// SumToOdd returns a + b rounded to odd: if it is inexact, its last bit is set. Rounding that to a
// narrower format is the same as rounding the exact sum (Boldo and Melquiond, "Emulation of FMA and
// correctly rounded sums").
func SumToOdd(a, b float64) float64 {
	sum := a + b
	fromB := sum - a
	lost := (a - (sum - fromB)) + (b - fromB)
	x := math.Float64bits(sum)
	switch {
	case x&1 != 0 || lost == 0 || lost != lost:
		return sum
	case (lost > 0) == (sum > 0):
		return math.Float64frombits(x + 1)
	}
	return math.Float64frombits(x - 1)
}

// ScaledFMA returns (x*y + z) * 2**scale, rounded once in any mode. It is slow.
func (f Format) ScaledFMA(x, y, z uint64, scale int, mode Rounding) uint64 {
	if max(f.Abs(x), f.Abs(y), f.Abs(z)) >= f.Inf() {
		return f.FMA(x, y, z)
	}
	const exact = 4400 // bits, from the greatest product of doubles to the least
	sum := new(big.Float).SetPrec(exact)
	if mode == Down {
		sum.SetMode(big.ToNegativeInf) // decides the sign of a zero
	}
	sum.Mul(big.NewFloat(f.Float(x)), big.NewFloat(f.Float(y))).Add(sum, big.NewFloat(f.Float(z)))
	return f.RoundBig(sum.SetMantExp(sum, scale), mode)
}

// RoundBig is Round for a number of any precision.
func (f Format) RoundBig(x *big.Float, mode Rounding) uint64 {
	v, accuracy := x.Float64()
	if accuracy == big.Exact {
		return f.Round(v, mode)
	}
	toward := math.Inf(-int(accuracy))
	switch {
	case f != Double && math.Float64bits(v)&1 == 0,
		f == Double && mode != NearestEven && mode.isOutward(x.Signbit()) == (x.Signbit() == (toward < 0)):
		v = math.Nextafter(v, toward)
	}
	return f.Round(v, mode)
}

// Min returns the lesser of x and y, where -0 is less than +0. A NaN loses to a number.
func (f Format) Min(x, y uint64) uint64 { return f.pick(x, y, f.order(x) < f.order(y)) }

// Max returns the greater of x and y, where -0 is less than +0. A NaN loses to a number.
func (f Format) Max(x, y uint64) uint64 { return f.pick(x, y, f.order(x) > f.order(y)) }

// Minimum is Min, except that a NaN wins.
func (f Format) Minimum(x, y uint64) uint64 { return f.result(min(f.Float(x), f.Float(y)), x, y) }

// Maximum is Max, except that a NaN wins.
func (f Format) Maximum(x, y uint64) uint64 { return f.result(max(f.Float(x), f.Float(y)), x, y) }

func (f Format) pick(x, y uint64, first bool) uint64 {
	if f.IsNaN(y) || first && !f.IsNaN(x) {
		return f.Quiet(x)
	}
	return y
}

// order maps numbers to integers that compare alike.
func (f Format) order(x uint64) int64 {
	if x&f.SignBit() != 0 {
		return ^int64(f.Abs(x))
	}
	return int64(x)
}

// Ldexp returns x * 2**n.
func (f Format) Ldexp(x uint64, n int) uint64 {
	const beyondAnyRange = 1 << 12
	if bias := Double.bias(); -bias < n && n <= bias { // the power is a double, and so one multiplication does
		return f.result(f.Float(x)*math.Float64frombits(uint64(n+bias)<<Double.fractionBits()), x)
	}
	return f.result(math.Ldexp(f.Float(x), min(max(n, -beyondAnyRange), beyondAnyRange)), x)
}

// Frexp splits x into a fraction in [0.5, 1) and a power of two. The power of zero, an infinity or a NaN is 0.
func (f Format) Frexp(x uint64) (fraction uint64, exponent int) {
	v, exponent := math.Frexp(f.Float(x))
	return f.result(v, x), exponent
}

// FromUint returns the number nearest to n.
func (f Format) FromUint(n uint64) uint64 {
	if excess := bits.Len64(n) - 53; f != Double && excess > 0 && n%(1<<excess) != 0 {
		n = (n>>excess | 1) << excess // round to odd
	}
	return f.From(float64(n))
}

// FromInt returns the number nearest to n.
func (f Format) FromInt(n int64) uint64 {
	if n < 0 {
		return f.SignBit() | f.FromUint(-uint64(n))
	}
	return f.FromUint(uint64(n))
}

// ToInt truncates x to a signed integer of up to 64 bits. It saturates, and a NaN gives 0.
func (f Format) ToInt(x uint64, width int) int64 {
	limit := uint64(1) << (width - 1)
	if x&f.SignBit() != 0 {
		return -int64(min(f.ToUint(f.Abs(x), 64), limit))
	}
	return int64(min(f.ToUint(x, 64), limit-1))
}

// ToUint truncates x to an unsigned integer of up to 64 bits. It saturates, and a NaN gives 0.
func (f Format) ToUint(x uint64, width int) uint64 {
	most := ^uint64(0) >> (64 - width)
	switch v := f.Float(x); {
	case v >= 0x1p64:
		return most
	case v > 0:
		return min(uint64(v), most)
	}
	return 0
}
