package analysis

import (
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
)

// Bits holds the bits of a scalar that are known to be zero and one. Those beyond its width count as zeros.
// As with LLVM's flags, what is known of a value holds unless it is poison.
type Bits struct{ Zero, One uint64 }

func exactly(x uint64) Bits { return Bits{^x, x} }

func atMost(x uint64) Bits { return Bits{Zero: ^lowMask(bits.Len64(x))} }

func multipleOf(power uint64) Bits { return Bits{Zero: max(power, 1) - 1} }

// between returns the leading bits that all the numbers from low to high share.
func between(low, high uint64) Bits {
	shared := ^lowMask(bits.Len64(low ^ high))
	return Bits{^low & shared, low & shared}
}

func lowMask(n int) uint64 { return 1<<uint(n) - 1 }

// Min returns the least value that is possible, read as unsigned.
func (b Bits) Min() uint64 { return b.One }

// Max returns the greatest value that is possible, read as unsigned.
func (b Bits) Max() uint64 { return ^b.Zero }

// SignedRange returns the least and the greatest value that are possible, read as signed.
func (b Bits) SignedRange(width int) (low, high int64) {
	sign := uint64(1) << (width - 1)
	return ir.SignExtend(b.One|sign&^b.Zero, width), ir.SignExtend(b.Max()&^(sign&^b.One), width)
}

// IsConstant reports whether every bit is known. One is then the value.
func (b Bits) IsConstant() bool { return b.Zero|b.One == ^uint64(0) }

// LeadingZeros returns how many of the high bits of a value of that width are zero.
func (b Bits) LeadingZeros(width int) int { return max(width-bits.Len64(b.Max()), 0) }

// LeadingOnes returns how many of the high bits of a value of that width are one.
func (b Bits) LeadingOnes(width int) int { return bits.LeadingZeros64(^(b.One << max(64-width, 0))) }

// TrailingZeros returns how many of the low bits are zero: 64 for the value zero.
func (b Bits) TrailingZeros() int { return bits.TrailingZeros64(b.Max()) }

// Align returns the greatest power of two, up to 2^32, that is known to divide the value.
func (b Bits) Align() uint64 { return 1 << min(b.TrailingZeros(), 32) }

// NonNegative reports whether the sign bit of a value of that width is zero.
func (b Bits) NonNegative(width int) bool { return b.Zero>>(width-1)&1 != 0 }

// Disjoint reports whether no bit can be set in both values, so that adding them never carries.
func (b Bits) Disjoint(other Bits) bool { return b.Max()&other.Max() == 0 }

// either returns what is known of a value that is one of two.
func (b Bits) either(other Bits) Bits { return Bits{b.Zero & other.Zero, b.One & other.One} }

// both combines two facts about one value.
func (b Bits) both(other Bits) Bits { return Bits{b.Zero | other.Zero, b.One | other.One} }

func (b Bits) not() Bits { return Bits{b.One, b.Zero} }

// truncate also settles contradictions, which only poison has, in favour of zero.
func (b Bits) truncate(width int) Bits {
	zero := b.Zero | ^lowMask(width)
	return Bits{zero, b.One &^ zero}
}

func (b Bits) signExtend(width int) Bits {
	return Bits{uint64(ir.SignExtend(b.Zero, width)), uint64(ir.SignExtend(b.One, width))}
}

func (b Bits) shiftLeft(n uint64) Bits { return Bits{^(b.Max() << n), b.One << n} }

func (b Bits) shiftRight(n uint64) Bits { return Bits{^(b.Max() >> n), b.One >> n} }

// add compares the least and the greatest sum: where they had the same carry, so has every other.
func (b Bits) add(other Bits, carry uint64) Bits {
	low, high := b.One+other.One+carry, b.Max()+other.Max()+carry
	carryVaries := (low ^ b.One ^ other.One) ^ (high ^ b.Max() ^ other.Max())
	known := (b.Zero | b.One) & (other.Zero | other.One) &^ carryVaries
	return Bits{^low & known, low & known}
}

func (b Bits) mul(other Bits) Bits {
	// The product of the known low parts is right up to the first place that an unknown bit can reach.
	exact := min(bits.TrailingZeros64(^(b.Zero|b.One))+other.TrailingZeros(), bits.TrailingZeros64(^(other.Zero|other.One))+b.TrailingZeros())
	low, mask := b.One*other.One, lowMask(exact)
	product := Bits{^low & mask, low & mask}
	if overflow, high := bits.Mul64(b.Max(), other.Max()); overflow == 0 {
		return product.both(atMost(high))
	}
	return product
}
