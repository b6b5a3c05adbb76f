package kernel_test

import (
	"math"
	"testing"
	"unsafe"

	"github.com/simtc/simtc/kernel"
	"github.com/simtc/simtc/run"
)

// A sheet is a kernel that computes things of two parameters, beside what Go makes of the same numbers.
type sheet[T kernel.Number] struct {
	b    *kernel.Builder
	out  kernel.Array[T]
	x, y kernel.Value[T]
	want []T
}

func (s *sheet[T]) add(v kernel.Value[T], want T) {
	s.out.Store(s.b.Int(len(s.want)), v)
	s.want = append(s.want, want)
}

func (s *sheet[T]) addBool(p kernel.Bool, want bool) {
	s.add(kernel.Select(p, kernel.Const[T](s.b, 1), kernel.Const[T](s.b, 0)), map[bool]T{true: 1}[want])
}

func (s *sheet[T]) check(t *testing.T, x, y T) {
	t.Helper()
	expect(t, s.b, threads(1, run.Value(x), run.Value(y)), s.want)
}

func newSheet[T kernel.Number](x, y T) *sheet[T] {
	b := kernel.New("k")
	s := &sheet[T]{b: b, out: kernel.Buffer[T](b, "out"), x: kernel.Param[T](b, "x"), y: kernel.Param[T](b, "y")}
	s.add(kernel.Const(b, x), x)
	s.add(s.x.Add(s.y), x+y)
	s.add(s.x.Sub(s.y), x-y)
	s.add(s.x.Mul(s.y), x*y)
	s.add(s.x.Div(s.y), x/y)
	s.add(s.x.Min(s.y), min(x, y))
	s.add(s.x.Max(s.y), max(x, y))
	s.add(s.x.Neg(), -x)
	s.add(s.x.Abs(), map[bool]T{true: -x, false: x}[x < 0])
	s.add(kernel.Convert[T](kernel.Convert[int8](s.y)), T(int8(y)))
	s.addBool(kernel.Convert[int64](s.x).Eq(kernel.Const(b, int64(x))), true)
	s.addBool(kernel.Convert[float64](s.x).Eq(kernel.Const(b, float64(x))), true)
	s.addBool(s.x.Eq(s.y), x == y)
	s.addBool(s.x.Ne(s.y), x != y)
	s.addBool(s.x.Lt(s.y), x < y)
	s.addBool(s.x.Le(s.x).And(s.x.Lt(s.x).Not()), true)
	s.addBool(s.x.Gt(s.y), x > y)
	s.addBool(s.x.Ge(s.y), x >= y)
	return s
}

func testInteger[T kernel.Integer](t *testing.T) {
	var zero T
	x, y := zero-100, T(11)
	s, shift := newSheet(x, y), uintptr(y)%(8*unsafe.Sizeof(x))
	s.add(kernel.Rem(s.x, s.y), x%y)
	s.add(kernel.And(s.x, s.y), x&y)
	s.add(kernel.Or(s.x, s.y), x|y)
	s.add(kernel.Xor(s.x, s.y), x^y)
	s.add(kernel.Shl(s.x, s.y), x<<shift)
	s.add(kernel.Shr(s.x, s.y), x>>shift)
	s.out.AtomicMin(s.b.Int(0), s.y)
	s.out.AtomicAdd(s.b.Int(0), s.y)
	s.want[0] = min(x, y) + y
	s.check(t, x, y)
}

func testFloat[T kernel.Float](t *testing.T) {
	x, y := T(-300.75), T(2.5)
	s := newSheet(x, y)
	s.add(kernel.FMA(s.x, s.y, s.y), x*y+y)
	s.add(kernel.Sqrt(s.y), T(math.Sqrt(float64(y))))
	s.add(kernel.Floor(s.x), -301)
	s.add(kernel.Ceil(s.x), -300)
	s.add(kernel.Convert[T](kernel.Convert[int8](s.x)), -128)
	s.add(kernel.Convert[T](kernel.Convert[uint32](s.x)), 0)
	nan := kernel.Sqrt(s.x)
	s.add(nan.Min(s.y), y)
	s.addBool(nan.Ne(nan), true)
	s.addBool(nan.Ge(s.y), false)
	s.addBool(kernel.Reinterpret[uint32](kernel.Convert[float32](s.y)).Eq(kernel.Const(s.b, math.Float32bits(2.5))), true)
	s.check(t, x, y)
}

func TestArithmeticIsGos(t *testing.T) {
	t.Run("int8", testInteger[int8])
	t.Run("uint8", testInteger[uint8])
	t.Run("int16", testInteger[int16])
	t.Run("uint16", testInteger[uint16])
	t.Run("int32", testInteger[int32])
	t.Run("uint32", testInteger[uint32])
	t.Run("int64", testInteger[int64])
	t.Run("uint64", testInteger[uint64])
	t.Run("float32", testFloat[float32])
	t.Run("float64", testFloat[float64])
}
