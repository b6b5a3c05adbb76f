package kernel

import (
	"math"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/recipe"
)

// An Array is numbers in memory. An index must be within it: an emulator checks the bounds of each buffer and
// of all shared memory, but a card checks nothing.
type Array[T Number] struct{ ref recipe.Ref }

// Buffer adds an array in global memory to the kernel's parameters. Buffers may be the same memory.
func Buffer[T Number](b *Builder, name string) Array[T] {
	return Array[T]{parameter[T](b, recipe.Buffer, name)}
}

// Shared returns an array that the threads of a block have in common. It starts with garbage.
func Shared[T Number](b *Builder, length int) Array[T] { return allocate[T](b, recipe.Shared, length) }

// Private returns an array that each thread has its own of. It starts with garbage.
func Private[T Number](b *Builder, length int) Array[T] {
	return allocate[T](b, recipe.Private, length)
}

func allocate[T Number](b *Builder, kind recipe.Kind, length int) Array[T] {
	if length < 1 || length > math.MaxInt32 {
		b.kernel().Failf("an array cannot have %d elements", length)
	}
	return Array[T]{b.kernel().Add(recipe.Step{Kind: kind, Type: typeOf[T](), Aux: uint64(length)})}
}

// Load returns a[i].
func (a Array[T]) Load(i Value[int32]) Value[T] { return a.access(recipe.Load, 0, a.ref, i.ref) }

// Store is a[i] = x.
func (a Array[T]) Store(i Value[int32], x Value[T]) { a.access(recipe.Store, 0, a.ref, i.ref, x.ref) }

// AtomicAdd is a[i] += x as one step among all the threads of the launch, and returns what a[i] was. It puts no
// other accesses in order.
func (a Array[T]) AtomicAdd(i Value[int32], x Value[T]) Value[T] {
	return a.access(recipe.Atomic, pick[T](ir.RMWAdd, ir.RMWAdd, ir.RMWFAdd), a.ref, i.ref, x.ref)
}

// AtomicMin is like AtomicAdd, for a[i] = a[i].Min(x).
func (a Array[T]) AtomicMin(i Value[int32], x Value[T]) Value[T] {
	return a.access(recipe.Atomic, pick[T](ir.RMWMin, ir.RMWUMin, ir.RMWFMin), a.ref, i.ref, x.ref)
}

// AtomicMax is like AtomicAdd, for a[i] = a[i].Max(x).
func (a Array[T]) AtomicMax(i Value[int32], x Value[T]) Value[T] {
	return a.access(recipe.Atomic, pick[T](ir.RMWMax, ir.RMWUMax, ir.RMWFMax), a.ref, i.ref, x.ref)
}

func (Array[T]) access(kind recipe.Kind, update ir.RMW, operands ...recipe.Ref) Value[T] {
	return Value[T]{recipe.Add(recipe.Step{Kind: kind, Type: typeOf[T](), Aux: uint64(update)}, operands...)}
}

// A Var is a variable of each thread. It carries a value out of an If, or from one round of a loop to the next.
type Var[T Number] struct {
	cell  Array[T]
	first Value[int32]
}

// NewVar returns a variable with an initial value.
func NewVar[T Number](b *Builder, initial Value[T]) Var[T] {
	v := Var[T]{Private[T](b, 1), b.Int(0)}
	v.Set(initial)
	return v
}

// Get returns the value that the variable has at this point.
func (v Var[T]) Get() Value[T] { return v.cell.Load(v.first) }

// Set gives the variable a new value.
func (v Var[T]) Set(x Value[T]) { v.cell.Store(v.first, x) }
