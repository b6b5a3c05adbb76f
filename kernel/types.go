package kernel

import (
	"reflect"

	"github.com/simtc/simtc/internal/ir"
)

// Integer is the types of whole numbers in a kernel. Go's int is not one, since its size varies.
type Integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// Float is the floating-point types in a kernel.
type Float interface{ float32 | float64 }

// Number is the types that a kernel computes with.
type Number interface{ Integer | Float }

func typeOf[T Number]() ir.Type {
	bits := reflect.TypeFor[T]().Bits()
	switch {
	case !isFloat[T]():
		return ir.Int(bits)
	case bits == 32:
		return ir.F32
	}
	return ir.F64
}

func isFloat[T Number]() bool { return T(1)/2 != 0 }

// pick returns the choice that suits T.
func pick[T Number, Choice any](signed, unsigned, float Choice) Choice {
	var zero T
	switch {
	case isFloat[T]():
		return float
	case zero-1 < 0:
		return signed
	}
	return unsigned
}
