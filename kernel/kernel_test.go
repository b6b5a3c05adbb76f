package kernel_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/kernel"
	"github.com/simtc/simtc/run"
)

func Example() {
	b := kernel.New("collatz")
	data := kernel.Buffer[int32](b, "data")
	i, one := b.GlobalID(kernel.X), b.Int(1)
	n, steps := kernel.NewVar(b, data.Load(i)), kernel.NewVar(b, b.Int(0))
	b.While(func() kernel.Bool { return n.Get().Ne(one) }, func() {
		b.IfElse(kernel.And(n.Get(), one).Eq(one),
			func() { n.Set(n.Get().Mul(b.Int(3)).Add(one)) },
			func() { n.Set(kernel.Shr(n.Get(), one)) })
		steps.Set(steps.Get().Add(one))
	})
	data.Store(i, steps.Get())

	module, err := run.Build(context.Background(), run.Emulator("gfx900"), b)
	if err != nil {
		log.Fatal(err)
	}
	numbers := []int32{1, 6, 7, 27}
	if _, err := module.Launch(context.Background(), run.Launch{Grid: run.Dim{1}, Block: run.Dim{4}, Args: []run.Arg{run.Buffer(numbers)}}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(numbers)
	// Output: [0 8 16 111]
}

// expect launches a kernel on chips of both vendors, optimized and not. Its first parameter is a buffer that starts as
// zeros and must end as want.
func expect[T kernel.Number](t *testing.T, b *kernel.Builder, launch run.Launch, want []T) {
	t.Helper()
	for _, device := range []run.Emulator{"tahiti", "gfx900", "gfx942", "gfx1100:wave64", "gfx1201", "sm_80"} {
		for _, level := range []simtc.Level{simtc.O2, simtc.O0} {
			program, err := simtc.CompileKernel(t.Context(), b, simtc.Options{Chip: device.Chip(), Level: level, Verify: true})
			if err != nil {
				t.Fatal(device, err)
			}
			module, err := device.Load(program.Code)
			if err != nil {
				t.Fatal(device, err)
			}
			got, l := make([]T, len(want)), launch
			l.Args = append([]run.Arg{run.Buffer(got)}, l.Args...)
			if _, err := module.Launch(t.Context(), l); err != nil {
				t.Fatal(device, err)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s at level %d:\ngot  %v\nwant %v", device, level, got, want)
			}
		}
	}
}

func threads(n int, args ...run.Arg) run.Launch {
	return run.Launch{Grid: run.Dim{1}, Block: run.Dim{uint32(n)}, Args: args}
}

func TestPlaceInTheLaunch(t *testing.T) {
	launch := run.Launch{Grid: run.Dim{2, 3, 4}, Block: run.Dim{7, 6, 5}}
	for _, isFixed := range []bool{false, true} {
		b := kernel.New("k")
		if isFixed {
			b.RequireBlock(7, 6, 5)
		}
		out := kernel.Buffer[int32](b, "out")
		var want []int32
		for axis := range kernel.Z + 1 {
			for _, v := range []kernel.Value[int32]{b.ThreadID(axis), b.BlockID(axis), b.BlockSize(axis), b.GridSize(axis), b.GlobalID(axis)} {
				out.AtomicMax(b.Int(len(want)), v)
				want = append(want, 0)
			}
			block, grid := int32(launch.Block[axis]), int32(launch.Grid[axis])
			copy(want[len(want)-5:], []int32{block - 1, grid - 1, block, grid, block*grid - 1})
		}
		expect(t, b, launch, want)
	}
}

func TestNestedControlFlow(t *testing.T) {
	b := kernel.New("k")
	out, id := kernel.Buffer[int32](b, "out"), b.ThreadID(kernel.X)
	history, sum := kernel.Private[int32](b, 8), kernel.NewVar(b, b.Int(0))
	b.For(b.Int(0), b.Int(8), b.Int(1), func(i kernel.Value[int32]) {
		b.For(i, id, b.Int(3), func(j kernel.Value[int32]) {
			b.If(j.Gt(b.Int(9)).Or(i.Eq(b.Int(2))), func() { b.BreakIf(sum.Get().Ge(b.Int(200))) })
			b.ReturnIf(j.Eq(b.Int(66)))
			sum.Set(sum.Get().Add(j))
		})
		history.Store(i, sum.Get())
	})
	out.Store(id, history.Load(kernel.Rem(id, b.Int(8))))

	model := func(id int32) (history [8]int32) {
		var sum int32
		for i := range int32(8) {
			for j := i; j < id && (j <= 9 && i != 2 || sum < 200); j += 3 {
				if j == 66 {
					return [8]int32{}
				}
				sum += j
			}
			history[i] = sum
		}
		return history
	}
	want := make([]int32, 80)
	for id := range want {
		want[id] = model(int32(id))[id%8]
	}
	expect(t, b, threads(len(want)), want)
}

func TestSharedMemoryAndAtomics(t *testing.T) {
	const size = 200
	b := kernel.New("k")
	out, id := kernel.Buffer[float32](b, "out"), b.ThreadID(kernel.X)
	shared := kernel.Shared[float32](b, size)
	shared.Store(id, kernel.Convert[float32](id))
	b.Barrier()
	mirrored := shared.Load(b.Int(size - 1).Sub(id))
	b.ReturnIf(id.Ge(b.Int(10)))
	out.AtomicAdd(b.Int(0), mirrored)
	out.AtomicMin(b.Int(1), mirrored.Neg())
	out.AtomicMax(b.Int(2), mirrored)
	expect(t, b, threads(size), []float32{1945, -199, 199})
}
