package openmp_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/openmp/omptest"
	"github.com/simtc/simtc/run"
)

var (
	chips      = flag.String("chips", "sm_80,gfx900", "the chips that the programs run on")
	isThorough = flag.Bool("thorough", false, "run all programs, in more ways and at more sizes")
)

func writeSource(t testing.TB, source []byte) string {
	t.Helper()
	omptest.NeedClang(t)
	path := filepath.Join(t.TempDir(), "program.c")
	must(t, os.WriteFile(path, source, 0o666))
	return path
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func clang(t testing.TB, path, chip string, flags ...string) []byte {
	t.Helper()
	ir, err := omptest.Clang(t.Context(), path, chip, flags...)
	must(t, err)
	return ir
}

func compile(t testing.TB, ir []byte, o simtc.Options) []byte {
	t.Helper()
	o.Verify = true
	program, err := simtc.Compile(t.Context(), ir, o)
	must(t, err)
	return program.Code
}

func emulate(t testing.TB, ir []byte, o simtc.Options) run.Module {
	t.Helper()
	m, err := run.Emulate("program", compile(t, ir, o))
	must(t, err)
	return m
}

func interpret(t testing.TB, ir []byte, chip string) run.Module {
	t.Helper()
	m, err := run.Interpret(ir, simtc.Options{Chip: chip})
	must(t, err)
	return m
}

func runCases(t *testing.T, where string, m run.Module, cases []omptest.Case, shapes ...[2]uint32) {
	t.Helper()
	for _, c := range cases {
		for _, shape := range shapes {
			launch, check := c.Launch(shape[0], shape[1])
			launch.MaxSteps, launch.Debugger = 20e6, &run.Debugger{Check: shape[0] < 4 && (!c.Repeats || shape[0] == 1)}
			_, err := m.Launch(t.Context(), launch)
			if err == nil {
				err = check()
			}
			for _, p := range launch.Debugger.Problems() {
				err = errors.Join(err, errors.New(p.String()))
			}
			if err != nil {
				t.Errorf("%s, %s, %d teams of %d: %v", where, c.Name, launch.Grid[0], shape[1], err)
				break
			}
		}
	}
}

func TestPrograms(t *testing.T) {
	shapes, styles := [][2]uint32{{2, 1}, {3, 33}, {1, 128}}, [][]string{omptest.Unoptimized}
	if *isThorough {
		shapes, styles = append(shapes, [2]uint32{1, 1}, [2]uint32{33, 33}, [2]uint32{128, 128}, [2]uint32{5, 101}), append(styles, []string{"-O0", "-gline-tables-only"}, []string{"-O2"})
	}
	for _, name := range omptest.Names {
		for chip := range strings.SplitSeq(*chips, ",") {
			t.Run(name+"/"+chip, func(t *testing.T) {
				t.Parallel()
				path := writeSource(t, omptest.Source(name))
				for _, flags := range styles {
					ir := clang(t, path, chip, flags...)
					cases := omptest.Cases(name, ir, 0)
					if len(cases) == 0 {
						t.Fatal("no kernels")
					}
					runCases(t, fmt.Sprint(flags, " interpreted"), interpret(t, ir, chip), cases, shapes...)
					runCases(t, fmt.Sprint(flags, " at -O2"), emulate(t, ir, simtc.Options{Chip: chip}), cases, shapes...)
					if *isThorough {
						runCases(t, fmt.Sprint(flags, " at -O0"), emulate(t, ir, simtc.Options{Chip: chip, Level: simtc.O0}), cases, shapes[:3]...)
					}
				}
			})
		}
	}
}

// With two slots, the teams of a reduction go in rounds.
func TestMoreTeamsThanSlots(t *testing.T) {
	ir := clang(t, writeSource(t, omptest.Source("reduce")), "sm_80", append(omptest.Unoptimized, "-fopenmp-cuda-teams-reduction-recs-num=2")...)
	if !bytes.Contains(ir, []byte("i32 16, i32 2 }")) {
		t.Fatal("clang did not set the number of slots")
	}
	runCases(t, "sm_80", emulate(t, ir, simtc.Options{Chip: "sm_80"}), omptest.Cases("reduce", ir, 0), [2]uint32{7, 40})
}
