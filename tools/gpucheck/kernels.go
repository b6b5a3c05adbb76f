package main

import (
	"math/rand/v2"

	"github.com/simtc/simtc/internal/softfloat"
	"github.com/simtc/simtc/run"
)

// A kernel is an entry of kernels.cu, with a size for the interpreter and one that fills a card.
type kernel struct {
	name         string
	small, large int
	tolerance    float64 // for floats, whose multiplications and additions may be fused
	prepare      func(n int) run.Launch
}

const threads = 256

var kernels = []kernel{
	{"saxpy", 1 << 10, 1 << 26, 1e-6, func(n int) run.Launch { return linear(n, floats(n), floats(n), run.Value[float32](1.5), count(n)) }},
	{"stencil", 32, 8192, 1e-5, func(n int) run.Launch { return square(n, 16, floats(n*n), floats(n*n), count(n)) }},
	{"transpose", 64, 8192, 0, func(n int) run.Launch { return square(n, 32, floats(n*n), floats(n*n), count(n)) }},
	{"sgemm", 64, 2048, 1e-4, func(n int) run.Launch { return square(n, 64, floats(n*n), floats(n*n), floats(n*n), count(n)) }},
	{"hgemm", 64, 2048, 0, func(n int) run.Launch { return square(n, 64, floats(n*n), halves(n*n), halves(n*n), count(n)) }},
	{"reduce", 1 << 12, 1 << 26, 0, func(n int) run.Launch { return linear(n/16, words(1, 1), words(n, 1<<30), count(n)) }},
	{"scan", 1 << 10, 1 << 25, 0, func(n int) run.Launch { return linear(n, words(n, 1), words(n, 1000)) }},
	{"histogram", 1 << 13, 1 << 26, 0, func(n int) run.Launch { return linear(n/32, words(256, 1), words(n, 1<<30), count(n)) }},
	{"bitonic", 1 << 9, 1 << 23, 0, func(n int) run.Launch { return linear(n, words(n, 1), words(n, 1<<30)) }},
	{"search", 1 << 9, 1 << 23, 0, func(n int) run.Launch { return linear(n, words(n, 1), words(n, 1<<30), count(n)) }},
	{"spmv", 1 << 9, 1 << 21, 1e-4, func(n int) run.Launch {
		return linear(n, floats(n), words(n, 17), words(16*n, n), floats(16*n), floats(n))
	}},
	{"softmax", 2, 1 << 15, 1e-6, func(n int) run.Launch { return linear(n*threads, floats(n*1024), floats(n*1024), count(1024)) }},
	{"nbody", 1 << 8, 1 << 16, 1e-2, func(n int) run.Launch { return linear(n, floats(4*n), floats(4*n), count(n)) }},
	{"collatz", 1 << 8, 1 << 22, 0, func(n int) run.Launch { return linear(n, words(n, 1)) }},
	{"chacha", 1 << 8, 1 << 22, 0, func(n int) run.Launch { return linear(n, words(16*n, 1), words(16, 1<<30)) }},
	{"simpson", 1 << 8, 1 << 20, 1e-6, func(n int) run.Launch { return linear(n, floats(n), floats(n), count(64)) }},
}

func (k kernel) launch(large bool) run.Launch {
	n := k.small
	if large {
		n = k.large
	}
	launch := k.prepare(n)
	launch.Kernel = k.name
	return launch
}

func linear(n int, args ...run.Arg) run.Launch {
	return run.Launch{Grid: run.Dim{uint32(n / threads)}, Block: run.Dim{threads}, Args: args}
}

// square gives a block of 16 by 16 threads to each tile of a matrix.
func square(n, tile int, args ...run.Arg) run.Launch {
	return run.Launch{Grid: run.Dim{uint32(n / tile), uint32(n / tile)}, Block: run.Dim{16, 16}, Args: args}
}

func count(n int) run.Arg { return run.Value(int32(n)) }

// seeded is used by one goroutine, in a fixed order.
var seeded = rand.New(rand.NewPCG(1, 2))

func generate[T run.Number](n int, next func() T) run.Arg {
	elements := make([]T, n)
	for i := range elements {
		elements[i] = next()
	}
	return run.Buffer(elements)
}

func words(n, limit int) run.Arg {
	return generate(n, func() uint32 { return seeded.Uint32N(uint32(limit)) })
}
func floats(n int) run.Arg { return generate(n, func() float32 { return 2*seeded.Float32() - 1 }) }

// halves are small integers, so that their sums of products are exact.
func halves(n int) run.Arg {
	return generate(n, func() uint16 { return uint16(softfloat.Half.FromInt(seeded.Int64N(9) - 4)) })
}
