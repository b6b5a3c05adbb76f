// Jit compiles an expression in x, in Go's syntax, to a kernel, and applies it to numbers.
//
//	go run ./examples/jit 'sqrt(x*x + 16) / 2' 0 3 7.5
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/simtc/simtc/run"
	"github.com/simtc/simtc/run/cuda"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: jit EXPRESSION NUMBER...")
	}
	var data []float32
	for _, text := range os.Args[2:] {
		x, err := strconv.ParseFloat(text, 32)
		if err != nil {
			log.Fatal(err)
		}
		data = append(data, float32(x))
	}
	device, err := cuda.OpenOr(run.Emulator("gfx900"))
	if err == nil {
		err = apply(context.Background(), device, os.Args[1], data)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data)
}

// apply replaces each number with the expression's value for it.
func apply(ctx context.Context, device run.Device, expression string, data []float32) error {
	b, err := translate(expression)
	if err != nil {
		return err
	}
	module, err := run.Build(ctx, device, b)
	if err != nil {
		return err
	}
	const block = 256
	_, err = module.Launch(ctx, run.Launch{
		Grid: run.Dim{uint32(len(data)+block-1) / block}, Block: run.Dim{block},
		Args: []run.Arg{run.Buffer(data), run.Value(int32(len(data)))},
	})
	return errors.Join(err, module.Close())
}
