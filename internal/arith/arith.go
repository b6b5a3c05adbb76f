// Package arith says what each op computes on scalars. The interpreter and the constant folder both ask
// it, so they cannot disagree. A scalar is its bits, zero-extended to a uint64 or held in a big.Int.
package arith

import (
	"math"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/softfloat"
)

// An Operation is an instruction without its arguments. It fits in registers.
type Operation struct {
	Op      ir.Op
	Flush   Flush
	Aux     uint64  // as in ir.Value, except for the ops that Of and Eval name
	Result  ir.Type // a scalar; the first field if the result is a pair
	Operand ir.Type // of the first argument, a scalar
}

// Flush says where denormals count as zero.
type Flush uint8

// The places.
const (
	FlushOperands Flush = 1 << iota
	FlushResult
)

// Of returns what an instruction of f, or a constant expression, does to each element. For ldexp and powi,
// Aux becomes the width of the exponent.
func Of(f *ir.Func, v *ir.Value) Operation {
	o := Operation{Op: v.Op, Aux: v.Aux, Result: v.Type.Elem()}
	if len(v.Args) > 0 {
		o.Operand = v.Args[0].Type.Elem()
	}
	if o.Result.Kind() == ir.KindStruct {
		o.Result = o.Operand
	}
	if v.Op == ir.OpLdexp || v.Op == ir.OpPowI {
		o.Aux = uint64(v.Args[1].Type.Bits())
	}
	if o.Operand.IsFloat() && f.FlushesDenormals(o.Operand) {
		o.Flush |= FlushOperands
	}
	if o.Result.IsFloat() && f.FlushesDenormals(o.Result) {
		o.Flush |= FlushResult
	}
	return o
}

// A Func computes an operation on up to three scalars. It may set bits above the width of the result.
// Where the result is not Defined it returns some value.
type Func func(o Operation, x, y, z uint64) uint64

// Func returns the function for the operation, or nil if it is no arithmetic on scalars of up to 64 bits.
// For a result that is a pair, it computes the first field.
func (o Operation) Func() Func {
	switch {
	case o.IsWide():
		return nil
	case integerOps[o.Op] != nil:
		return integerOps[o.Op]
	case floatOps[o.Op] != nil:
		return floatOps[o.Op]
	}
	return amdOps[o.Op]
}

// IsWide reports whether the operation is one for EvalWide.
func (o Operation) IsWide() bool { return o.Result.Bits() > 64 || o.Operand.Bits() > 64 }

// Eval computes the operation. It fails if there is no Func, or if the result is not Defined. The fourth
// argument of llvm.amdgcn.div.fmas goes in Aux.
func (o Operation) Eval(x, y, z uint64) (bits uint64, ok bool) {
	fn := o.Func()
	if fn == nil {
		return 0, false
	}
	return fn(o, x, y, z) & o.Result.Mask(), o.Defined(x, y)
}

// Defined reports whether the arguments give neither poison nor undefined behaviour. It does not look at
// the promises of flags, such as nsw: the result without them is always a correct one.
func (o Operation) Defined(x, y uint64) bool {
	switch o.Op {
	case ir.OpUDiv, ir.OpURem:
		return y != 0
	case ir.OpSDiv, ir.OpSRem:
		return y != 0 && (x != o.signBit() || y != o.Operand.Mask())
	case ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpSShlSat, ir.OpUShlSat:
		return y < o.width()
	case ir.OpFPToUI:
		v := math.Trunc(o.float(x))
		return v >= 0 && v < math.Ldexp(1, o.Result.Bits())
	case ir.OpFPToSI:
		v, limit := math.Trunc(o.float(x)), math.Ldexp(1, o.Result.Bits()-1)
		return v >= -limit && v < limit
	}
	return true
}

// Second returns the second field of a result that is a pair. Frexp's exponent is sign-extended to 64 bits.
func (o Operation) Second(x, y, z uint64) uint64 {
	switch o.Op {
	case ir.OpFrexp:
		return frexpExponent(o, x, y, z)
	case ir.OpDivScale:
		_, rescale := divScale(o, x, y, z)
		return Bit(rescale)
	}
	return Bit(o.overflows(x, y))
}

// IsApproximate reports whether hardware and libraries may round the op's result otherwise than this package.
func IsApproximate(op ir.Op) bool {
	return ir.OpExp <= op && op <= ir.OpPowI || ir.OpRcp <= op && op <= ir.OpNativeCos
}

// Format returns the format of a floating-point type.
func Format(t ir.Type) softfloat.Format {
	switch t.Elem() {
	case ir.F32:
		return softfloat.Single
	case ir.F64:
		return softfloat.Double
	case ir.F16:
		return softfloat.Half
	}
	return softfloat.BFloat
}

// Bit returns 1 for true and 0 for false.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
