// Package omptest has OpenMP programs, and launches and judges their kernels as the host would.
package omptest

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/testenv"
	"github.com/simtc/simtc/run"
)

//go:embed programs
var programs embed.FS

// Names lists the programs. Those in Whole have a main function too, and the others follow check.h.
var (
	Whole = []string{"escape", "lanes", "tile", "saxpy", "reduce", "sync"}
	Names = append([]string{"regions", "schedules", "reductions", "variables"}, Whole...)
)

// Source returns the C of a program, in one piece.
func Source(name string) []byte {
	source, _ := programs.ReadFile("programs/" + name + ".c")
	header, _ := programs.ReadFile("programs/check.h")
	return bytes.Replace(source, []byte(`#include "check.h"`), append(header, "#line 2"...), 1)
}

// Unoptimized are clang's flags for IR that no pass has run on.
var Unoptimized = []string{"-O1", "-Xclang", "-disable-llvm-passes"}

// NeedClang skips a test unless clang and omp.h are installed.
func NeedClang(t testing.TB) {
	t.Helper()
	resources, err := exec.CommandContext(t.Context(), testenv.Tool(t, "clang-22"), "-print-resource-dir").Output()
	if err != nil {
		t.Fatal(err)
	}
	testenv.File(t, filepath.Join(string(bytes.TrimSpace(resources)), "include", "omp.h"))
}

// Clang returns the IR of a C file for a chip, such as sm_80 or gfx1100:wave64.
func Clang(ctx context.Context, path, chip string, flags ...string) ([]byte, error) {
	processor, isWave64 := strings.CutSuffix(chip, ":wave64")
	args := []string{"-fopenmp", "--offload-device-only", "--offload-arch=" + processor, "-nogpulib", "-nogpuinc", "-S", "-emit-llvm", "-o", "-", path}
	if strings.HasPrefix(chip, "sm_") {
		args = append(args, "--cuda-feature=+ptx80")
	} else if isWave64 {
		args = append(args, "-Xarch_device", "-mwavefrontsize64")
	}
	command := exec.CommandContext(ctx, "clang-22", append(args, flags...)...)
	command.Stderr = os.Stderr
	ir, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("clang-22 on %s: %w", path, err)
	}
	return ir, nil
}

// A Case is one kernel of a program.
type Case struct {
	Name, Kernel string
	HasTeams     bool // more than one team may run it
	Repeats      bool // every team does all of the work, so they race to write the same results

	prepare func() (args []run.Arg, check func() error)
}

// Launch returns a launch with fresh buffers, and what checks them afterwards. Its launch environment is zeros.
func (c Case) Launch(teams, threads uint32) (launch run.Launch, check func() error) {
	args, check := c.prepare()
	if !c.HasTeams {
		teams = 1
	}
	args = append([]run.Arg{run.Buffer(make([]uint64, 2))}, args...)
	return run.Launch{Kernel: c.Kernel, Grid: run.Dim{teams}, Block: run.Dim{threads}, Args: args}, check
}

// Cases returns the kernels of a program, given its IR as text. If n is not 0, that was compiled with -DN=n.
func Cases(name string, ir []byte, n int) (cases []Case) {
	kernels := regexp.MustCompile(`(?m)^define .*_kernel void @(__omp_offloading_[0-9a-f]+_[0-9a-f]+_(\w+)_l\d+)\(`).FindAllSubmatch(ir, -1)
	whole := wholeCases(name, n)
	for i, kernel := range kernels {
		if whole != nil {
			cases = append(cases, whole[i])
		} else {
			cases = append(cases, testCase(Source(name), string(kernel[2])))
		}
		cases[i].Kernel = string(kernel[1])
	}
	return cases
}

// testCase is for a function that follows check.h.
func testCase(source []byte, name string) Case {
	const scratch = 4096
	heading := regexp.MustCompile(`TEST\(` + name + `, (\d+)\).*\n(.*)`).FindSubmatch(source)
	want, _ := strconv.ParseInt(string(heading[1]), 10, 64)
	return Case{Name: name, HasTeams: bytes.Contains(heading[2], []byte("teams")), prepare: func() ([]run.Arg, func() error) {
		out := make([]int64, scratch)
		return []run.Arg{run.Buffer(out)}, func() error {
			if out[0] != 0 {
				return fmt.Errorf("the check in line %d failed", out[0])
			}
			return expect(out[1:2], func(int) int64 { return want })
		}
	}}
}

func expect[T run.Number](got []T, want func(i int) T) error {
	for i, x := range got {
		if x != want(i) {
			return fmt.Errorf("result %d is %v, want %v", i, x, want(i))
		}
	}
	return nil
}
