package arith

import (
	"cmp"
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
)

var integerOps = [ir.NumOps]Func{
	ir.OpAdd:  add,
	ir.OpSub:  sub,
	ir.OpMul:  mul,
	ir.OpUDiv: func(_ Operation, x, y, _ uint64) uint64 { return x / max(y, 1) },
	ir.OpURem: func(_ Operation, x, y, _ uint64) uint64 { return x % max(y, 1) },
	ir.OpSDiv: func(o Operation, x, y, _ uint64) uint64 { return uint64(o.signed(x) / o.signed(max(y, 1))) },
	ir.OpSRem: func(o Operation, x, y, _ uint64) uint64 { return uint64(o.signed(x) % o.signed(max(y, 1))) },
	ir.OpShl:  func(_ Operation, x, y, _ uint64) uint64 { return x << y },
	ir.OpLShr: func(_ Operation, x, y, _ uint64) uint64 { return x >> y },
	ir.OpAShr: func(o Operation, x, y, _ uint64) uint64 { return uint64(o.signed(x) >> y) },
	ir.OpAnd:  and,
	ir.OpOr:   func(_ Operation, x, y, _ uint64) uint64 { return x | y },
	ir.OpXor:  func(_ Operation, x, y, _ uint64) uint64 { return x ^ y },
	ir.OpICmp: icmp,

	ir.OpSelect:   func(_ Operation, c, x, y uint64) uint64 { return choose(c != 0, x, y) },
	ir.OpFreeze:   same,
	ir.OpExpect:   same,
	ir.OpTrunc:    same,
	ir.OpZExt:     same,
	ir.OpSExt:     func(o Operation, x, _, _ uint64) uint64 { return uint64(o.signed(x)) },
	ir.OpPtrToInt: same,
	ir.OpIntToPtr: same,
	ir.OpPtrMask:  and,

	ir.OpAbs:  func(o Operation, x, _, _ uint64) uint64 { return choose(o.signed(x) < 0, -x, x) },
	ir.OpSMin: func(o Operation, x, y, _ uint64) uint64 { return uint64(min(o.signed(x), o.signed(y))) },
	ir.OpSMax: func(o Operation, x, y, _ uint64) uint64 { return uint64(max(o.signed(x), o.signed(y))) },
	ir.OpUMin: func(_ Operation, x, y, _ uint64) uint64 { return min(x, y) },
	ir.OpUMax: func(_ Operation, x, y, _ uint64) uint64 { return max(x, y) },
	ir.OpSCmp: func(o Operation, x, y, _ uint64) uint64 { return uint64(cmp.Compare(o.signed(x), o.signed(y))) },
	ir.OpUCmp: func(_ Operation, x, y, _ uint64) uint64 { return uint64(cmp.Compare(x, y)) },

	ir.OpFShl:       func(o Operation, x, y, n uint64) uint64 { n %= o.width(); return x<<n | y>>(o.width()-n) },
	ir.OpFShr:       func(o Operation, x, y, n uint64) uint64 { n %= o.width(); return x<<(o.width()-n) | y>>n },
	ir.OpBSwap:      func(o Operation, x, _, _ uint64) uint64 { return bits.ReverseBytes64(x) >> (64 - o.width()) },
	ir.OpBitReverse: func(o Operation, x, _, _ uint64) uint64 { return bits.Reverse64(x) >> (64 - o.width()) },
	ir.OpCtPop:      func(_ Operation, x, _, _ uint64) uint64 { return uint64(bits.OnesCount64(x)) },
	ir.OpCtlz:       func(o Operation, x, _, _ uint64) uint64 { return o.width() - uint64(bits.Len64(x)) },
	ir.OpCttz:       func(o Operation, x, _, _ uint64) uint64 { return min(uint64(bits.TrailingZeros64(x)), o.width()) },

	ir.OpSAddSat: func(o Operation, x, y, _ uint64) uint64 { return choose(o.overflows(x, y), o.signedLimit(x), x+y) },
	ir.OpSSubSat: func(o Operation, x, y, _ uint64) uint64 { return choose(o.overflows(x, y), o.signedLimit(x), x-y) },
	ir.OpSShlSat: func(o Operation, x, y, _ uint64) uint64 { return choose(o.overflows(x, y), o.signedLimit(x), x<<y) },
	ir.OpUAddSat: func(o Operation, x, y, _ uint64) uint64 { return choose(o.overflows(x, y), o.Operand.Mask(), x+y) },
	ir.OpUShlSat: func(o Operation, x, y, _ uint64) uint64 { return choose(o.overflows(x, y), o.Operand.Mask(), x<<y) },
	ir.OpUSubSat: func(_ Operation, x, y, _ uint64) uint64 { return x - min(x, y) },

	ir.OpSAddOverflow: add,
	ir.OpUAddOverflow: add,
	ir.OpSSubOverflow: sub,
	ir.OpUSubOverflow: sub,
	ir.OpSMulOverflow: mul,
	ir.OpUMulOverflow: mul,
}

func same(_ Operation, x, _, _ uint64) uint64 { return x }
func add(_ Operation, x, y, _ uint64) uint64  { return x + y }
func sub(_ Operation, x, y, _ uint64) uint64  { return x - y }
func mul(_ Operation, x, y, _ uint64) uint64  { return x * y }
func and(_ Operation, x, y, _ uint64) uint64  { return x & y }

func icmp(o Operation, x, y, _ uint64) uint64 {
	if ir.Predicate(o.Aux).IsSigned() {
		x, y = x^o.signBit(), y^o.signBit()
	}
	return o.holds(cmp.Compare(x, y))
}

// holds says whether the predicate is true of operands in that order: -1, 0 or 1.
func (o Operation) holds(order int) uint64 {
	return Bit(ir.Predicate(o.Aux)&[...]ir.Predicate{ir.Less, ir.Equal, ir.Greater}[order+1] != 0)
}

func choose[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}

func (o Operation) width() uint64         { return uint64(o.Operand.Bits()) }
func (o Operation) signBit() uint64       { return 1 << (o.width() - 1) }
func (o Operation) signed(x uint64) int64 { return ir.SignExtend(x, o.Operand.Bits()) }

// signedLimit returns the number furthest from zero that has the sign of x.
func (o Operation) signedLimit(x uint64) uint64 { return o.signBit() - Bit(o.signed(x) >= 0) }

func (o Operation) overflows(x, y uint64) bool {
	mask := o.Operand.Mask()
	switch o.Op {
	case ir.OpSAddSat, ir.OpSAddOverflow:
		return (x^(x+y))&^(x^y)&o.signBit() != 0
	case ir.OpSSubSat, ir.OpSSubOverflow:
		return (x^(x-y))&(x^y)&o.signBit() != 0
	case ir.OpUAddSat, ir.OpUAddOverflow:
		return y > mask-x
	case ir.OpUSubOverflow:
		return x < y
	case ir.OpSShlSat:
		return o.signed(x<<y)>>y != o.signed(x)
	case ir.OpUShlSat:
		return x<<y&mask>>y != x
	case ir.OpUMulOverflow:
		high, low := bits.Mul64(x, y)
		return high != 0 || low > mask
	case ir.OpSMulOverflow:
		product := o.signed(x) * o.signed(y)
		return MulHighSigned(o.signed(x), o.signed(y)) != product>>63 || o.signed(uint64(product)) != product
	}
	return false
}

// MulHighSigned returns the upper half of a 128-bit product.
func MulHighSigned(x, y int64) int64 {
	high, _ := bits.Mul64(uint64(x), uint64(y))
	return int64(high) - x>>63&y - y>>63&x
}
