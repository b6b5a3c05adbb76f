package amd

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/matrix/matrixtest"
	"github.com/simtc/simtc/internal/target"
)

// These serve a test that must be outside the package, since the interpreter imports it.
var CompileWithLLVM, MustLoad, RandomLaunch = compileWithLLVM, mustLoad, randomLaunch

func compileWithLLVM(t *testing.T, chip *target.Chip, source []byte, flags ...string) []byte {
	return amdtest.Run(t, source, "llc-22", append(flags,
		"-mtriple="+target.AMD.Triple(), "-mcpu="+chip.Name, fmt.Sprintf("-mattr=+wavefrontsize%d", chip.WaveSize))...)
}

func TestMatrixProducts(t *testing.T) {
	for _, chip := range amdtest.Chips() {
		if source := matrixtest.Module(chip); source != nil {
			t.Run(amdtest.Name(chip), func(t *testing.T) {
				t.Parallel()
				matrixtest.Check(t, chip, mustLoad(t, compileWithLLVM(t, chip, source, "-filetype=obj")).Run)
			})
		}
	}
}

// TestMatrixWaitsAreTight takes one wait state from what LLVM leaves before the result of an mfma is used.
func TestMatrixWaitsAreTight(t *testing.T) {
	for _, name := range []string{"gfx90a", "gfx942", "gfx950"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			chip := amdtest.Chip(name)
			shortened := regexp.MustCompile(`s_nop ([1-9]\d*)`).ReplaceAll(compileWithLLVM(t, chip, matrixtest.Module(chip)), []byte("s_nop $1-1"))
			object := mustLoad(t, amdtest.Assemble(t, chip, shortened, "-filetype=obj"))
			for _, k := range object.kernels {
				launch := exec.Launch{Kernel: k.Name, Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{64, 1, 1}, Args: randomLaunch().Args}
				launch.Args = append(slices.Repeat(launch.Args, 3), exec.Arg{Data: []byte{2, 0, 0, 0}})
				if _, err := object.Run(t.Context(), launch); err == nil || !strings.Contains(err.Error(), "after a matrix product") {
					t.Errorf("%s: got %v", k.Name, err)
				}
			}
		})
	}
}

// randomLaunch gives each of 128 threads 16 words.
func randomLaunch() exec.Launch {
	buffer := make([]byte, 128*64)
	_, _ = rand.NewChaCha8([32]byte{}).Read(buffer)
	return exec.Launch{Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{128, 1, 1}, Args: []exec.Arg{{Kind: exec.Buffer, Data: buffer}}}
}
