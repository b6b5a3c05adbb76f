package legalize

import (
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
)

// Division by a constant, after Granlund and Montgomery, "Division by Invariant Integers using
// Multiplication" (PLDI 1994). Widths are 32 or 64.

// multiplier finds the least shift from first up for which x/d = x·m >> shift for all x of that many bits,
// where m is 2^shift/d rounded up (theorem 4.2). It fails if m needs more than size bits. d is no power of two.
func multiplier(d uint64, used, size, first int) (m uint64, shift int, ok bool) {
	for shift = first; shift < size+bits.Len64(d); shift++ {
		hi, lo := uint64(0), uint64(1)<<shift
		if shift >= 64 {
			hi = 1 << (shift - 64)
		}
		q, r := bits.Div64(hi, lo, d)
		if slack := shift - used; slack >= 64 || slack >= 0 && d-r <= 1<<slack {
			return q + 1, shift, true
		}
	}
	return 0, 0, false
}

func (l *Legalizer) unsignedByConstant(x *ir.Value, d uint64) *ir.Value {
	t, size, used := x.Type, x.Type.Bits(), l.usedBits(x)
	zeros := bits.TrailingZeros64(d)
	switch {
	case d == 1<<zeros:
		return l.lshr(x, zeros)
	case bits.Len64(d) >= used:
		return l.cast(ir.OpZExt, l.cmp(ir.UGE, x, l.f.Const(t, d)), t)
	}
	if m, shift, ok := multiplier(d, used, size, 0); ok && bits.Len64(m)+used <= size {
		return l.lshr(l.mul(x, l.f.Const(t, m)), shift)
	}
	if m, shift, ok := multiplier(d, used, size, size); ok {
		return l.lshr(l.mulHigh(ir.OpZExt, x, l.f.Const(t, m)), shift-size)
	}
	if zeros > 0 {
		return l.unsignedByConstant(l.lshr(x, zeros), d>>zeros)
	}
	// The multiplier has one bit too many, which stands for adding x (figure 4.1).
	length := bits.Len64(d)
	m, _ := bits.Div64((1<<length-d)>>(64-size), (1<<length-d)<<size, d)
	high := l.mulHigh(ir.OpZExt, x, l.f.Const(t, m+1))
	return l.lshr(l.add(l.lshr(l.sub(x, high), 1), high), length-1)
}

// signedByConstant follows figure 5.2.
func (l *Legalizer) signedByConstant(x *ir.Value, divisor int64) *ir.Value {
	size, d := x.Type.Bits(), uint64(max(divisor, -divisor))
	quotient := x
	if zeros := bits.TrailingZeros64(d); d != 1<<zeros {
		m, shift, _ := multiplier(d, size-1, size, size)
		factor := l.f.Const(x.Type, m)
		high := l.mulHigh(ir.OpSExt, x, factor)
		if factor.Signed() < 0 {
			high = l.add(high, x)
		}
		quotient = l.add(l.imm(ir.OpAShr, high, int64(shift-size)), l.lshr(high, size-1))
	} else if zeros == 1 {
		quotient = l.imm(ir.OpAShr, l.add(x, l.lshr(x, size-1)), 1)
	} else if zeros > 1 {
		quotient = l.imm(ir.OpAShr, l.add(x, l.lshr(l.signs(x), size-zeros)), int64(zeros))
	}
	if divisor < 0 {
		return l.neg(quotient)
	}
	return quotient
}

// divideExactly multiplies by the inverse of the divisor's odd part (section 9).
func (l *Legalizer) divideExactly(isSigned bool, x, y *ir.Value) *ir.Value {
	zeros := bits.TrailingZeros64(y.Aux)
	odd, shift := y.Aux>>zeros, ir.OpLShr
	if isSigned {
		odd, shift = uint64(y.Signed()>>zeros), ir.OpAShr
	}
	inverse := odd
	for inverse*odd != 1 {
		inverse *= 2 - inverse*odd
	}
	return l.mul(l.emit(shift, x.Type, 0, ir.Exact, x, l.number(x.Type, int64(zeros))), l.f.Const(x.Type, inverse))
}
