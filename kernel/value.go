package kernel

import (
	"math"
	"reflect"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/recipe"
)

// A Value is a number that each thread has its own of. It never changes, and can be used until the body in
// which it was made ends; see [Var] for one that does change.
//
// Integers wrap around. Floating-point arithmetic is IEEE 754's, rounded to nearest, and never fused or reordered.
type Value[T Number] struct{ ref recipe.Ref }

// Param adds a number to the kernel's parameters, which are in the order of the calls of Param and [Buffer].
func Param[T Number](b *Builder, name string) Value[T] {
	return Value[T]{parameter[T](b, recipe.Scalar, name)}
}

func parameter[T Number](b *Builder, kind recipe.Kind, name string) recipe.Ref {
	return b.kernel().Add(recipe.Step{Kind: kind, Type: typeOf[T](), Aux: uint64(reflect.TypeFor[T]().Kind()), Name: name})
}

// Const returns a constant.
func Const[T Number](b *Builder, value T) Value[T] {
	switch t := typeOf[T](); t {
	case ir.F32:
		return Value[T]{constant(b.kernel(), t, uint64(math.Float32bits(float32(value))))}
	case ir.F64:
		return Value[T]{constant(b.kernel(), t, math.Float64bits(float64(value)))}
	default:
		return Value[T]{constant(b.kernel(), t, uint64(value))}
	}
}

// Int is short for Const(b, int32(n)). The number must fit.
func (b *Builder) Int(n int) Value[int32] {
	if int(int32(n)) != n {
		b.kernel().Failf("%d does not fit in an int32", n)
	}
	return Const(b, int32(n))
}

// Float is short for Const(b, x).
func (b *Builder) Float(x float32) Value[float32] { return Const(b, x) }

func constant(k *recipe.Kernel, t ir.Type, bits uint64) recipe.Ref {
	if k == nil {
		return recipe.Ref{}
	}
	return k.Add(recipe.Step{Kind: recipe.Constant, Type: t, Aux: bits})
}

func compute[T Number](op ir.Op, operands ...recipe.Ref) Value[T] {
	return Value[T]{recipe.Add(recipe.Step{Kind: recipe.Compute, Op: op, Type: typeOf[T]()}, operands...)}
}

// Add returns x + y.
func (x Value[T]) Add(y Value[T]) Value[T] { return x.binary(y, ir.OpAdd, ir.OpAdd, ir.OpFAdd) }

// Sub returns x - y.
func (x Value[T]) Sub(y Value[T]) Value[T] { return x.binary(y, ir.OpSub, ir.OpSub, ir.OpFSub) }

// Mul returns x * y.
func (x Value[T]) Mul(y Value[T]) Value[T] { return x.binary(y, ir.OpMul, ir.OpMul, ir.OpFMul) }

// Div returns x / y. An integer must not be divided by zero, nor the lowest one by -1.
func (x Value[T]) Div(y Value[T]) Value[T] { return x.binary(y, ir.OpSDiv, ir.OpUDiv, ir.OpFDiv) }

// Min returns the lesser of x and y. If one is NaN, it returns the other.
func (x Value[T]) Min(y Value[T]) Value[T] { return x.binary(y, ir.OpSMin, ir.OpUMin, ir.OpMinNum) }

// Max returns the greater of x and y. If one is NaN, it returns the other.
func (x Value[T]) Max(y Value[T]) Value[T] { return x.binary(y, ir.OpSMax, ir.OpUMax, ir.OpMaxNum) }

func (x Value[T]) binary(y Value[T], signed, unsigned, float ir.Op) Value[T] {
	return compute[T](pick[T](signed, unsigned, float), x.ref, y.ref)
}

// Neg returns -x.
func (x Value[T]) Neg() Value[T] {
	if isFloat[T]() {
		return compute[T](ir.OpFNeg, x.ref)
	}
	return x.like(0).Sub(x)
}

// Abs returns x without its sign.
func (x Value[T]) Abs() Value[T] {
	if isFloat[T]() {
		return compute[T](ir.OpFAbs, x.ref)
	}
	return Select(x.Lt(x.like(0)), x.Neg(), x)
}

// like returns a constant of x's type and kernel.
func (x Value[T]) like(bits uint64) Value[T] {
	return Value[T]{constant(x.ref.Kernel(), typeOf[T](), bits)}
}

// Eq returns x == y.
func (x Value[T]) Eq(y Value[T]) Bool { return x.compare(y, ir.EQ, ir.EQ, ir.OEQ) }

// Ne returns x != y. It is the only comparison that holds for a NaN.
func (x Value[T]) Ne(y Value[T]) Bool { return x.compare(y, ir.NE, ir.NE, ir.UNE) }

// Lt returns x < y.
func (x Value[T]) Lt(y Value[T]) Bool { return x.compare(y, ir.SLT, ir.ULT, ir.OLT) }

// Le returns x <= y.
func (x Value[T]) Le(y Value[T]) Bool { return x.compare(y, ir.SLE, ir.ULE, ir.OLE) }

// Gt returns x > y.
func (x Value[T]) Gt(y Value[T]) Bool { return y.Lt(x) }

// Ge returns x >= y.
func (x Value[T]) Ge(y Value[T]) Bool { return y.Le(x) }

func (x Value[T]) compare(y Value[T], signed, unsigned, float ir.Predicate) Bool {
	op, predicate := pick[T](ir.OpICmp, ir.OpICmp, ir.OpFCmp), pick[T](signed, unsigned, float)
	return Bool{recipe.Add(recipe.Step{Kind: recipe.Compute, Op: op, Type: ir.I1, Aux: uint64(predicate)}, x.ref, y.ref)}
}

// A Bool is a condition that holds in some threads. Like a [Value], it never changes.
type Bool struct{ ref recipe.Ref }

// And returns whether both hold. Both have been computed by then: to guard a load, use [Builder.If].
func (p Bool) And(q Bool) Bool { return p.logic(ir.OpAnd, q.ref) }

// Or returns whether either holds.
func (p Bool) Or(q Bool) Bool { return p.logic(ir.OpOr, q.ref) }

// Not returns the opposite.
func (p Bool) Not() Bool { return p.logic(ir.OpXor, constant(p.ref.Kernel(), ir.I1, 1)) }

func (p Bool) logic(op ir.Op, q recipe.Ref) Bool {
	return Bool{recipe.Add(recipe.Step{Kind: recipe.Compute, Op: op, Type: ir.I1}, p.ref, q)}
}

// Select returns yes where the condition holds, and no elsewhere.
func Select[T Number](condition Bool, yes, no Value[T]) Value[T] {
	return compute[T](ir.OpSelect, condition.ref, yes.ref, no.ref)
}
