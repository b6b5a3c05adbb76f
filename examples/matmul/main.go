// Matmul multiplies two matrices in tiles that pass through shared memory, and compares the product with Go's.
//
//	go run ./examples/matmul [-n SIZE] [-emulate CHIP]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/simtc/simtc/kernel"
	"github.com/simtc/simtc/run"
	"github.com/simtc/simtc/run/cuda"
)

// A block computes tile by tile elements of the product, one in each thread.
const tile = 16

type index = kernel.Value[int32]

// build returns the kernel for product = left * right. All are n by n, and stored by rows.
func build() *kernel.Builder {
	b := kernel.New("matmul")
	b.RequireBlock(tile, tile, 1)
	left, right := kernel.Buffer[float32](b, "left"), kernel.Buffer[float32](b, "right")
	product, n := kernel.Buffer[float32](b, "product"), kernel.Param[int32](b, "n")
	leftTile, rightTile := kernel.Shared[float32](b, tile*tile), kernel.Shared[float32](b, tile*tile)

	x, y := b.ThreadID(kernel.X), b.ThreadID(kernel.Y)
	row, column := b.GlobalID(kernel.Y), b.GlobalID(kernel.X)
	inTile := func(row, column index) index { return row.Mul(b.Int(tile)).Add(column) }
	// A Go function is a macro: it records its steps where it is called.
	elementOrZero := func(matrix kernel.Array[float32], row, column index) kernel.Value[float32] {
		element := kernel.NewVar(b, b.Float(0))
		b.If(row.Lt(n).And(column.Lt(n)), func() { element.Set(matrix.Load(row.Mul(n).Add(column))) })
		return element.Get()
	}

	sum := kernel.NewVar(b, b.Float(0))
	b.For(b.Int(0), n, b.Int(tile), func(start index) {
		leftTile.Store(inTile(y, x), elementOrZero(left, row, start.Add(x)))
		rightTile.Store(inTile(y, x), elementOrZero(right, start.Add(y), column))
		b.Barrier()
		for k := range tile { // Go's loop, so the kernel has it unrolled
			sum.Set(kernel.FMA(leftTile.Load(inTile(y, b.Int(k))), rightTile.Load(inTile(b.Int(k), x)), sum.Get()))
		}
		b.Barrier()
	})
	b.If(row.Lt(n).And(column.Lt(n)), func() { product.Store(row.Mul(n).Add(column), sum.Get()) })
	return b
}

// multiply runs the kernel on matrices of small whole numbers, whose product is exact, and checks it.
func multiply(ctx context.Context, device run.Device, n int) error {
	module, err := run.Build(ctx, device, build())
	if err != nil {
		return err
	}
	left, right, product := make([]float32, n*n), make([]float32, n*n), make([]float32, n*n)
	for i := range left {
		left[i], right[i] = float32(i%7-3), float32(i%11-5)
	}
	tiles := uint32((n + tile - 1) / tile)
	args := []run.Arg{run.Buffer(left), run.Buffer(right), run.Buffer(product), run.Value(int32(n))}
	if _, err := module.Launch(ctx, run.Launch{Grid: run.Dim{tiles, tiles}, Block: run.Dim{tile, tile}, Args: args}); err != nil {
		return err
	}
	for i, got := range product {
		var want float32
		for k := range n {
			want += left[i/n*n+k] * right[k*n+i%n]
		}
		if got != want {
			return fmt.Errorf("element (%d, %d) is %v, not %v", i/n, i%n, got, want)
		}
	}
	return module.Close()
}

func main() {
	n := flag.Uint("n", 100, "the number of rows and of columns")
	chip := flag.String("emulate", "", "the `CHIP` to emulate, even if there is a card")
	flag.Parse()
	var device run.Device = run.Emulator(*chip)
	var err error
	if *chip == "" {
		device, err = cuda.OpenOr(run.Emulator("gfx900"))
	}
	if err == nil {
		err = multiply(context.Background(), device, int(*n))
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the %d by %d product is right on %s\n", *n, *n, device.Chip())
}
