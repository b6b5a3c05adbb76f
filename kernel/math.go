package kernel

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/recipe"
)

// Convert is Go's To(x). A floating-point number that is out of an integer's range gives the nearest that is
// in it, and a NaN gives 0.
func Convert[To, From Number](x Value[From]) Value[To] {
	from, to := typeOf[From](), typeOf[To]()
	var op ir.Op
	switch {
	case from == to:
		return Value[To](x)
	case to.IsFloat() && !from.IsFloat():
		op = pick[From](ir.OpSIToFP, ir.OpUIToFP, 0)
	case from.IsFloat() && !to.IsFloat():
		op = pick[To](ir.OpFPToSISat, ir.OpFPToUISat, 0)
	case to.Bits() < from.Bits():
		op = pick[From](ir.OpTrunc, ir.OpTrunc, ir.OpFPTrunc)
	default:
		op = pick[From](ir.OpSExt, ir.OpZExt, ir.OpFPExt)
	}
	return compute[To](op, x.ref)
}

// Reinterpret returns the number that has the bits of x. The types must have one size.
func Reinterpret[To, From Number](x Value[From]) Value[To] {
	from, to := typeOf[From](), typeOf[To]()
	if from == to {
		return Value[To](x)
	}
	if k := x.ref.Kernel(); k != nil && from.Bits() != to.Bits() {
		k.Failf("%T and %T differ in size: use Convert", From(0), To(0))
	}
	return compute[To](ir.OpBitcast, x.ref)
}

// Rem returns x % y, for the operands that [Value.Div] allows.
func Rem[T Integer](x, y Value[T]) Value[T] { return x.binary(y, ir.OpSRem, ir.OpURem, 0) }

// And returns x & y.
func And[T Integer](x, y Value[T]) Value[T] { return compute[T](ir.OpAnd, x.ref, y.ref) }

// Or returns x | y.
func Or[T Integer](x, y Value[T]) Value[T] { return compute[T](ir.OpOr, x.ref, y.ref) }

// Xor returns x ^ y.
func Xor[T Integer](x, y Value[T]) Value[T] { return compute[T](ir.OpXor, x.ref, y.ref) }

// Shl returns x << n, where n is taken modulo the width of T.
func Shl[T Integer](x, n Value[T]) Value[T] { return x.binary(shiftCount(n), ir.OpShl, ir.OpShl, 0) }

// Shr returns x >> n, where n is taken modulo the width of T.
func Shr[T Integer](x, n Value[T]) Value[T] { return x.binary(shiftCount(n), ir.OpAShr, ir.OpLShr, 0) }

func shiftCount[T Integer](n Value[T]) Value[T] { return And(n, n.like(uint64(typeOf[T]().Bits()-1))) }

// FMA returns x*y + z, rounded once.
func FMA[T Float](x, y, z Value[T]) Value[T] { return compute[T](ir.OpFMA, x.ref, y.ref, z.ref) }

// Sqrt returns the square root of x, correctly rounded.
func Sqrt[T Float](x Value[T]) Value[T] { return compute[T](ir.OpSqrt, x.ref) }

// Floor returns the greatest whole number that is not above x.
func Floor[T Float](x Value[T]) Value[T] { return compute[T](ir.OpFloor, x.ref) }

// Ceil returns the least whole number that is not below x.
func Ceil[T Float](x Value[T]) Value[T] { return compute[T](ir.OpCeil, x.ref) }

// Exp returns e to the power x. Like [Log], [Sin] and [Cos] it is the chip's fast approximation, so the last
// digits differ between chips.
func Exp(x Value[float32]) Value[float32] { return approximate(ir.OpExp, x) }

// Log returns the natural logarithm of x.
func Log(x Value[float32]) Value[float32] { return approximate(ir.OpLog, x) }

// Sin returns the sine of x, in radians. Its error grows with x.
func Sin(x Value[float32]) Value[float32] { return approximate(ir.OpSin, x) }

// Cos returns the cosine of x, in radians. Its error grows with x.
func Cos(x Value[float32]) Value[float32] { return approximate(ir.OpCos, x) }

func approximate(op ir.Op, x Value[float32]) Value[float32] {
	return Value[float32]{recipe.Add(recipe.Step{Kind: recipe.Compute, Op: op, Type: ir.F32, Flags: ir.Approximate}, x.ref)}
}
