package arith

import (
	"cmp"
	"math"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/softfloat"
)

var floatOps = [ir.NumOps]Func{
	// These act on the bits, and so never flush.
	ir.OpFNeg:      func(o Operation, x, _, _ uint64) uint64 { return x ^ o.signBit() },
	ir.OpFAbs:      func(o Operation, x, _, _ uint64) uint64 { return x &^ o.signBit() },
	ir.OpCopySign:  func(o Operation, x, y, _ uint64) uint64 { return x&^o.signBit() | y&o.signBit() },
	ir.OpIsFPClass: isClass,

	ir.OpFAdd:       func(o Operation, x, y, _ uint64) uint64 { return o.binary(softfloat.Format.Add, x, y) },
	ir.OpFSub:       func(o Operation, x, y, _ uint64) uint64 { return o.binary(softfloat.Format.Sub, x, y) },
	ir.OpFMul:       func(o Operation, x, y, _ uint64) uint64 { return o.binary(softfloat.Format.Mul, x, y) },
	ir.OpFDiv:       func(o Operation, x, y, _ uint64) uint64 { return o.binary(softfloat.Format.Div, x, y) },
	ir.OpFRem:       func(o Operation, x, y, _ uint64) uint64 { return o.binary(softfloat.Format.Rem, x, y) },
	ir.OpMinimum:    func(o Operation, x, y, _ uint64) uint64 { return o.binary(softfloat.Format.Minimum, x, y) },
	ir.OpMaximum:    func(o Operation, x, y, _ uint64) uint64 { return o.binary(softfloat.Format.Maximum, x, y) },
	ir.OpMinNum:     minNum,
	ir.OpMaxNum:     maxNum,
	ir.OpMinimumNum: minNum,
	ir.OpMaximumNum: maxNum,
	ir.OpFMA:        fma,
	ir.OpFMulAdd:    fma,
	ir.OpFCmp:       fcmp,

	ir.OpSqrt:      func(o Operation, x, _, _ uint64) uint64 { return o.apply(math.Sqrt, x) },
	ir.OpFloor:     func(o Operation, x, _, _ uint64) uint64 { return o.apply(math.Floor, x) },
	ir.OpCeil:      func(o Operation, x, _, _ uint64) uint64 { return o.apply(math.Ceil, x) },
	ir.OpFTrunc:    func(o Operation, x, _, _ uint64) uint64 { return o.apply(math.Trunc, x) },
	ir.OpRound:     func(o Operation, x, _, _ uint64) uint64 { return o.apply(math.Round, x) },
	ir.OpRint:      roundEven,
	ir.OpNearbyInt: roundEven,
	ir.OpRoundEven: roundEven,
	ir.OpLdexp:     func(o Operation, x, n, _ uint64) uint64 { return o.out(o.format().Ldexp(o.in(x), o.exponent(n))) },
	ir.OpFrexp:     frexpFraction,

	ir.OpFPTrunc:      convert,
	ir.OpFPExt:        convert,
	ir.OpCanonicalize: convert,
	ir.OpFPToUI:       toUnsigned,
	ir.OpFPToUISat:    toUnsigned,
	ir.OpFPToSI:       toSigned,
	ir.OpFPToSISat:    toSigned,
	ir.OpLRint:        lrint,
	ir.OpLLRint:       lrint,
	ir.OpLRound:       lround,
	ir.OpLLRound:      lround,
	ir.OpUIToFP:       func(o Operation, x, _, _ uint64) uint64 { return Format(o.Result).FromUint(x) },
	ir.OpSIToFP:       func(o Operation, x, _, _ uint64) uint64 { return Format(o.Result).FromInt(o.signed(x)) },

	ir.OpExp:   func(o Operation, x, _, _ uint64) uint64 { return o.apply(math.Exp, x) },
	ir.OpExp2:  func(o Operation, x, _, _ uint64) uint64 { return o.unary(softfloat.Format.Exp2, x) },
	ir.OpExp10: func(o Operation, x, _, _ uint64) uint64 { return o.power(10, o.float(x)) },
	ir.OpLog:   func(o Operation, x, _, _ uint64) uint64 { return o.apply(math.Log, x) },
	ir.OpLog2:  func(o Operation, x, _, _ uint64) uint64 { return o.unary(softfloat.Format.Log2, x) },
	ir.OpLog10: func(o Operation, x, _, _ uint64) uint64 { return o.apply(math.Log10, x) },
	ir.OpSin:   func(o Operation, x, _, _ uint64) uint64 { return o.apply(math.Sin, x) },
	ir.OpCos:   func(o Operation, x, _, _ uint64) uint64 { return o.apply(math.Cos, x) },
	ir.OpPow:   func(o Operation, x, y, _ uint64) uint64 { return o.power(o.float(x), o.float(y)) },
	ir.OpPowI:  func(o Operation, x, n, _ uint64) uint64 { return o.power(o.float(x), float64(o.exponent(n))) },
}

func isClass(o Operation, x, mask, _ uint64) uint64 {
	return Bit(uint64(o.format().Class(x))&mask != 0)
}

func minNum(o Operation, x, y, _ uint64) uint64    { return o.binary(softfloat.Format.Min, x, y) }
func maxNum(o Operation, x, y, _ uint64) uint64    { return o.binary(softfloat.Format.Max, x, y) }
func fma(o Operation, x, y, z uint64) uint64       { return o.ternary(softfloat.Format.FMA, x, y, z) }
func roundEven(o Operation, x, _, _ uint64) uint64 { return o.apply(math.RoundToEven, x) }
func convert(o Operation, x, _, _ uint64) uint64   { return o.out(Format(o.Result).From(o.float(x))) }

func fcmp(o Operation, x, y, _ uint64) uint64 {
	if f := o.format(); f.IsNaN(x) || f.IsNaN(y) {
		return Bit(ir.Predicate(o.Aux)&ir.Unordered != 0)
	}
	return o.holds(cmp.Compare(o.float(x), o.float(y)))
}

func toUnsigned(o Operation, x, _, _ uint64) uint64 { return o.format().ToUint(x, o.Result.Bits()) }
func toSigned(o Operation, x, _, _ uint64) uint64 {
	return uint64(o.format().ToInt(x, o.Result.Bits()))
}

func lrint(o Operation, x, _, _ uint64) uint64 {
	return toSigned(o, o.format().Apply(math.RoundToEven, x), 0, 0)
}

func lround(o Operation, x, _, _ uint64) uint64 {
	return toSigned(o, o.format().Apply(math.Round, x), 0, 0)
}

func frexpFraction(o Operation, x, _, _ uint64) uint64 {
	fraction, _ := o.format().Frexp(o.in(x))
	return fraction
}

func frexpExponent(o Operation, x, _, _ uint64) uint64 {
	_, exponent := o.format().Frexp(o.in(x))
	return uint64(exponent)
}

func (o Operation) format() softfloat.Format { return Format(o.Operand) }
func (o Operation) float(x uint64) float64   { return o.format().Float(o.in(x)) }

func (o Operation) exponent(n uint64) int {
	return int(min(max(ir.SignExtend(n, int(min(cmp.Or(o.Aux, 32), 64))), math.MinInt32), math.MaxInt32))
}

func (o Operation) in(x uint64) uint64 {
	if o.Flush&FlushOperands != 0 {
		return o.format().Flush(x)
	}
	return x
}

func (o Operation) out(x uint64) uint64 {
	if o.Flush&FlushResult != 0 {
		return Format(o.Result).Flush(x)
	}
	return x
}

func (o Operation) power(x, y float64) uint64 { return o.out(o.format().From(math.Pow(x, y))) }

func (o Operation) apply(fn func(float64) float64, x uint64) uint64 {
	return o.out(o.format().Apply(fn, o.in(x)))
}

func (o Operation) unary(fn func(softfloat.Format, uint64) uint64, x uint64) uint64 {
	return o.out(fn(o.format(), o.in(x)))
}

func (o Operation) binary(fn func(f softfloat.Format, x, y uint64) uint64, x, y uint64) uint64 {
	return o.out(fn(o.format(), o.in(x), o.in(y)))
}

func (o Operation) ternary(fn func(f softfloat.Format, x, y, z uint64) uint64, x, y, z uint64) uint64 {
	return o.out(fn(o.format(), o.in(x), o.in(y), o.in(z)))
}
