package arith

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
)

// EvalWide is Eval for integers of any width and for conversions between them and floats. Arguments
// that the op does not have may be nil. The result is nil if the op is no such arithmetic, and otherwise
// some value even if it is not defined.
func (o Operation) EvalWide(x, y, z *big.Int) (result *big.Int, defined bool) {
	r, defined := o.unbounded(x, y, z)
	if r == nil {
		return nil, false
	}
	return wrap(r, o.Result.Bits()), defined
}

// OverflowsWide returns the second field of arithmetic "with overflow", for integers of any width.
func (o Operation) OverflowsWide(x, y *big.Int) bool {
	r, _ := o.unbounded(x, y, nil)
	return o.saturate(r).Cmp(r) != 0
}

func (o Operation) isSigned() bool {
	switch o.Op {
	case ir.OpSDiv, ir.OpSRem, ir.OpAShr, ir.OpSExt, ir.OpSIToFP, ir.OpFPToSI, ir.OpFPToSISat, ir.OpAbs, ir.OpSMin, ir.OpSMax, ir.OpSCmp,
		ir.OpSAddSat, ir.OpSSubSat, ir.OpSShlSat, ir.OpSAddOverflow, ir.OpSSubOverflow, ir.OpSMulOverflow:
		return true
	}
	return o.Op == ir.OpICmp && ir.Predicate(o.Aux).IsSigned()
}

// unbounded returns the result before it is cut to its width.
func (o Operation) unbounded(x, y, z *big.Int) (r *big.Int, defined bool) {
	if o.Operand.IsFloat() {
		return o.wideFromFloat(x.Uint64())
	}
	if o.isSigned() {
		x, y = o.wideSigned(x), o.wideSigned(y)
	}
	r = new(big.Int)
	switch o.Op {
	case ir.OpAdd, ir.OpSAddOverflow, ir.OpUAddOverflow:
		r.Add(x, y)
	case ir.OpSub, ir.OpSSubOverflow, ir.OpUSubOverflow:
		r.Sub(x, y)
	case ir.OpMul, ir.OpSMulOverflow, ir.OpUMulOverflow:
		r.Mul(x, y)
	case ir.OpSAddSat, ir.OpUAddSat:
		r = o.saturate(r.Add(x, y))
	case ir.OpSSubSat, ir.OpUSubSat:
		r = o.saturate(r.Sub(x, y))
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return o.wideDivision(x, y)
	case ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpSShlSat, ir.OpUShlSat:
		return o.wideShift(x, y)
	case ir.OpAnd, ir.OpPtrMask:
		r.And(x, y)
	case ir.OpOr:
		r.Or(x, y)
	case ir.OpXor:
		r.Xor(x, y)
	case ir.OpICmp:
		r.SetUint64(o.holds(x.Cmp(y)))
	case ir.OpSCmp, ir.OpUCmp:
		r.SetInt64(int64(x.Cmp(y)))
	case ir.OpSelect:
		r = choose(x.Sign() != 0, y, z)
	case ir.OpSMin, ir.OpUMin:
		r = choose(x.Cmp(y) < 0, x, y)
	case ir.OpSMax, ir.OpUMax:
		r = choose(x.Cmp(y) > 0, x, y)
	case ir.OpAbs:
		r.Abs(x)
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpFreeze, ir.OpExpect:
		r = x
	case ir.OpUIToFP, ir.OpSIToFP:
		r.SetUint64(o.wideToFloat(x))
	default:
		r = o.wideBits(x, y, z)
	}
	return r, true
}

func (o Operation) wideDivision(x, y *big.Int) (r *big.Int, defined bool) {
	if y.Sign() == 0 {
		return x, false
	}
	quotient, remainder := new(big.Int).QuoRem(x, y, new(big.Int))
	return choose(o.Op == ir.OpUDiv || o.Op == ir.OpSDiv, quotient, remainder), o.saturate(quotient).Cmp(quotient) == 0
}

func (o Operation) wideShift(x, y *big.Int) (r *big.Int, defined bool) {
	y = wrap(y, o.Operand.Bits())
	defined = y.IsUint64() && y.Uint64() < o.width()
	n := uint(choose(defined, y.Uint64(), o.width()))
	switch o.Op {
	case ir.OpLShr, ir.OpAShr:
		return new(big.Int).Rsh(x, n), defined
	case ir.OpShl:
		return new(big.Int).Lsh(x, n), defined
	}
	return o.saturate(new(big.Int).Lsh(x, n)), defined
}

// wideBits does the ops that count or move bits.
func (o Operation) wideBits(x, y, z *big.Int) *big.Int {
	r, width := new(big.Int), o.Operand.Bits()
	switch o.Op {
	case ir.OpFShl, ir.OpFShr:
		n := int(r.Mod(z, big.NewInt(int64(width))).Int64())
		return r.Lsh(x, uint(width)).Or(r, y).Rsh(r, uint(choose(o.Op == ir.OpFShl, width-n, n)))
	case ir.OpBSwap, ir.OpBitReverse:
		within := choose(o.Op == ir.OpBSwap, 7, 0)
		for i := range width {
			r.SetBit(r, (width-1-i)^within, x.Bit(i))
		}
		return r
	case ir.OpCtPop:
		ones := 0
		for _, word := range x.Bits() {
			ones += bits.OnesCount(uint(word))
		}
		return r.SetInt64(int64(ones))
	case ir.OpCtlz:
		return r.SetInt64(int64(width - x.BitLen()))
	case ir.OpCttz:
		return r.SetUint64(uint64(r.SetBit(x, width, 1).TrailingZeroBits()))
	}
	return nil
}

func (o Operation) wideFromFloat(x uint64) (r *big.Int, defined bool) {
	saturates := o.Op == ir.OpFPToSISat || o.Op == ir.OpFPToUISat
	v := o.float(x)
	switch {
	case !saturates && o.Op != ir.OpFPToSI && o.Op != ir.OpFPToUI:
		return nil, false
	case math.IsNaN(v):
		return new(big.Int), saturates
	case math.IsInf(v, 0):
		r = new(big.Int).Lsh(big.NewInt(int64(math.Copysign(1, v))), uint(o.Result.Bits()))
	default:
		r, _ = big.NewFloat(v).Int(nil)
	}
	return o.saturate(r), saturates || o.saturate(r).Cmp(r) == 0
}

// wideToFloat keeps the top 64 bits, rounded to odd, so that it rounds only once.
func (o Operation) wideToFloat(x *big.Int) uint64 {
	f, excess := Format(o.Result), max(x.BitLen()-64, 0)
	top := new(big.Int).Abs(x)
	odd := top.Rsh(top, uint(excess)).Uint64() | Bit(int(x.TrailingZeroBits()) < excess)
	return f.Ldexp(f.FromUint(odd), excess) | Bit(x.Sign() < 0)*f.SignBit()
}

// saturate returns the nearest number that the result's type has.
func (o Operation) saturate(x *big.Int) *big.Int {
	least, most := new(big.Int), powerOfTwo(o.Result.Bits())
	if o.isSigned() {
		least.Neg(most.Rsh(most, 1))
	}
	if x.Cmp(most) >= 0 {
		return most.Sub(most, big.NewInt(1))
	}
	return choose(x.Cmp(least) < 0, least, x)
}

func (o Operation) wideSigned(x *big.Int) *big.Int {
	if x == nil || x.Bit(o.Operand.Bits()-1) == 0 {
		return x
	}
	return new(big.Int).Sub(x, powerOfTwo(o.Operand.Bits()))
}

func wrap(x *big.Int, width int) *big.Int {
	mask := powerOfTwo(width)
	return mask.And(x, mask.Sub(mask, big.NewInt(1)))
}

func powerOfTwo(n int) *big.Int { return new(big.Int).SetBit(new(big.Int), n, 1) }

// Big returns the value of a scalar constant of any width, or nil for any other value.
func Big(c *ir.Value) *big.Int {
	switch {
	case c.Op == ir.OpConst:
		return new(big.Int).SetUint64(c.Aux)
	case c.Op == ir.OpZero && c.Type.IsInt() && !c.Type.IsVector():
		return new(big.Int)
	case c.Op == ir.OpWideConst:
		return FromWords(len(c.Args), func(i int) uint64 { return c.Args[i].Aux })
	}
	return nil
}

// Constant is the inverse of Big, for a result of EvalWide.
func Constant(f *ir.Func, t ir.Type, x *big.Int) *ir.Value {
	switch {
	case x.Sign() == 0:
		return f.Zero(t)
	case t.Bits() <= 64:
		return f.Const(t, x.Uint64())
	}
	words := make([]*ir.Value, (t.Bits()+63)/64)
	for i := range words {
		words[i] = f.Const(ir.I64, Word(x, i))
	}
	return f.NewValue(ir.OpWideConst, t, 0, words...)
}

// FromWords joins n words of 64 bits, the lowest first.
func FromWords(n int, word func(i int) uint64) *big.Int {
	digits := make([]big.Word, n*digitsInWord)
	for i := range digits {
		digits[i] = big.Word(word(i/digitsInWord) >> (i % digitsInWord * bits.UintSize))
	}
	return new(big.Int).SetBits(digits)
}

// Word returns bits 64i to 64i+63 of a number that is not negative.
func Word(x *big.Int, i int) (word uint64) {
	digits := x.Bits()
	for k := i * digitsInWord; k < min((i+1)*digitsInWord, len(digits)); k++ {
		word |= uint64(digits[k]) << (k % digitsInWord * bits.UintSize)
	}
	return word
}

const digitsInWord = 64 / bits.UintSize
