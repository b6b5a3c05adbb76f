package run

import (
	"bytes"
	"reflect"
	"unsafe"

	"github.com/simtc/simtc/internal/exec"
)

// An Arg is an argument of a kernel. A launch checks its kind and its size against the parameter.
type Arg struct {
	arg    exec.Arg
	number reflect.Kind // of the value or the elements, if it is known
}

// Number is the types that have the same size in Go and in a kernel. Their bytes are passed as they
// lie in memory, so the host must be little-endian.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64 | ~complex64 | ~complex128
}

// Value passes a number.
func Value[T Number](value T) Arg {
	return Arg{exec.Arg{Kind: exec.Value, Data: bytesOf([]T{value})}, reflect.TypeFor[T]().Kind()}
}

// Bytes passes a struct or a vector by value.
func Bytes(data []byte) Arg { return Arg{arg: exec.Arg{Kind: exec.Value, Data: bytes.Clone(data)}} }

// Buffer passes a pointer to global memory that holds the elements. When the launch returns, the slice
// has what the kernel wrote.
func Buffer[T Number](elements []T) Arg {
	return Arg{exec.Arg{Kind: exec.Buffer, Data: bytesOf(elements)}, reflect.TypeFor[T]().Kind()}
}

// Local passes a pointer to that many bytes of each work-group's shared memory.
func Local(size uint32) Arg { return Arg{arg: exec.Arg{Kind: exec.Local, Size: size}} }

// Data returns the bytes of a value, or the memory of a buffer.
func (a Arg) Data() (data []byte, isBuffer bool) { return a.arg.Data, a.arg.Kind == exec.Buffer }

func bytesOf[T Number](elements []T) []byte {
	first := unsafe.SliceData(elements)
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), len(elements)*int(unsafe.Sizeof(*first)))
}
