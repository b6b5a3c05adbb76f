// Saxpy computes y = a*x + y on the first NVIDIA card or, if there is none, on an emulated AMD chip.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/simtc/simtc/kernel"
	"github.com/simtc/simtc/run"
	"github.com/simtc/simtc/run/cuda"
)

func main() {
	b := kernel.New("saxpy")
	a, n := kernel.Param[float32](b, "a"), kernel.Param[int32](b, "n")
	x, y := kernel.Buffer[float32](b, "x"), kernel.Buffer[float32](b, "y")
	i := b.GlobalID(kernel.X)
	b.If(i.Lt(n), func() {
		y.Store(i, a.Mul(x.Load(i)).Add(y.Load(i)))
	})

	ctx := context.Background()
	device := must(cuda.OpenOr(run.Emulator("gfx900")))
	module := must(run.Build(ctx, device, b))

	xs, ys := []float32{1, 2, 3, 4}, []float32{10, 20, 30, 40}
	args := []run.Arg{run.Value[float32](2), run.Value(int32(len(xs))), run.Buffer(xs), run.Buffer(ys)}
	must(module.Launch(ctx, run.Launch{Grid: run.Dim{1}, Block: run.Dim{64}, Args: args}))
	fmt.Println(ys)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
