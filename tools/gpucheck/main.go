// Command gpucheck runs all of simtc's checks on a real NVIDIA card.
//
//	gpucheck -pack DIR    needs clang-22 and llc-22, and writes IR, LLVM's PTX and this program to DIR
//	DIR/gpucheck DIR      needs only the card and its driver
//
// It holds the results of simtc's PTX and of LLVM's against the interpreter's: for each NVVM intrinsic, and
// for whole kernels at a small size. Then it times the two in turn, at a size that fills the card.
// The OpenMP programs check their own results, and two are timed against LLVM's code with its runtime.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/simtc/simtc/internal/nvvm/nvvmtest"
)

//go:embed kernels.cu
var kernelsCUDA []byte

// kernelsSM is the chip for which both compilers write the kernels. The driver adapts them to later cards.
const kernelsSM = 80

func main() {
	packs := flag.Bool("pack", false, "write the inputs to DIR, and run nothing")
	llvmOnly := flag.Bool("llvm-only", false, "leave simtc's PTX out, to check the interpreter and the driver alone")
	emulates := flag.Bool("emulate", false, "use the emulator in place of a card, and time nothing")
	runtime := flag.String("openmp-runtime", "", "with -pack: LLVM's device runtime for sm_80, as bitcode, to time OpenMP kernels against")
	if flag.Parse(); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: gpucheck [-pack [-openmp-runtime FILE] | [-llvm-only] [-emulate]] DIR")
		os.Exit(2)
	}
	var err error
	if *packs {
		err = pack(context.Background(), flag.Arg(0), *runtime)
	} else {
		c := checker{ctx: context.Background(), out: os.Stdout, directory: flag.Arg(0), llvmOnly: *llvmOnly}
		err = c.run(*emulates)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// intrinsicChips are those that add intrinsics.
var intrinsicChips = []int{75, 80, 86, 90}

func intrinsicsOf(sm int) (module string, cases []nvvmtest.Case) {
	return fmt.Sprint("intrinsics-", sm), slices.DeleteFunc(nvvmtest.Cases(), func(c nvvmtest.Case) bool {
		least, _ := c.Needs()
		return max(least, intrinsicChips[0]) != sm
	})
}

func pack(ctx context.Context, directory, runtime string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	if err := errors.Join(writeInputs(ctx, directory), writeOpenMP(ctx, directory, runtime)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(directory, "gpucheck"), program, 0o777)
}

func writeInputs(ctx context.Context, directory string) error {
	write := func(module string, sm int, ir []byte) error {
		ptx, err := filter(ctx, ir, "llc-22", "-O2", fmt.Sprint("-mcpu=sm_", sm), "-mattr=+ptx80")
		path := filepath.Join(directory, module)
		return errors.Join(err, os.WriteFile(path+".ll", ir, 0o666), os.WriteFile(path+".ptx", ptx, 0o666))
	}
	ir, err := filter(ctx, kernelsCUDA, "clang-22", "-x", "cuda", "--cuda-device-only", "-nocudainc", "-nocudalib",
		fmt.Sprint("--cuda-gpu-arch=sm_", kernelsSM), "--cuda-feature=+ptx80", "-O2", "-S", "-emit-llvm", "-o", "-", "-")
	if err != nil {
		return err
	}
	err = errors.Join(os.MkdirAll(directory, 0o777), write("kernels", kernelsSM, ir))
	for _, sm := range intrinsicChips {
		module, cases := intrinsicsOf(sm)
		err = errors.Join(err, write(module, sm, []byte(nvvmtest.Module(cases))))
	}
	return err
}

func filter(ctx context.Context, input []byte, tool string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, tool, args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", tool, err)
	}
	return output, nil
}
