package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/simtc/simtc/internal/openmp/omptest"
)

// A scaledProgram is an OpenMP program at a size for timing. Every team of lanes does all of its work. There are
// few enough threads for what LLVM's runtime takes from malloc to fit the driver's default heap.
type scaledProgram struct {
	name     string
	n        int
	teams    uint32
	position int // of the kernel in the program
}

var scaledPrograms = []scaledProgram{{"escape", 1 << 18, 256, 1}, {"lanes", 1 << 12, 32, 0}}

const (
	openMPThreads = 128
	leastSpeedup  = 2
)

func (p scaledProgram) module() string { return "openmp-" + p.name + "-scaled" }

// forwarder lets clang 22's code use the runtime of LLVM 19. It also makes that runtime's weak references to the
// driver's heap strong.
const forwarder = `target triple = "nvptx64-nvidia-cuda"
declare ptr @malloc(i64)
declare void @free(ptr)
@heap = constant [2 x ptr] [ptr @malloc, ptr @free]
declare void @__kmpc_parallel_51(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64)
define void @__kmpc_parallel_60(ptr %a, i32 %b, i32 %c, i32 %d, i32 %e, ptr %f, ptr %g, ptr %h, i64 %i, i32 %strict) alwaysinline convergent {
  call void @__kmpc_parallel_51(ptr %a, i32 %b, i32 %c, i32 %d, i32 %e, ptr %f, ptr %g, ptr %h, i64 %i)
  ret void
}`

// writeOpenMP writes the programs' IR and, if there is a runtime, LLVM's PTX for those that are timed.
func writeOpenMP(ctx context.Context, directory, runtime string) (err error) {
	chip := fmt.Sprint("sm_", kernelsSM)
	source := func(name string) string { return filepath.Join(directory, "openmp-"+name+".c") }
	writeIR := func(name, module string, flags ...string) error {
		ir, err := omptest.Clang(ctx, source(name), chip, append(flags, omptest.Unoptimized...)...)
		return errors.Join(err, os.WriteFile(filepath.Join(directory, module+".ll"), ir, 0o666))
	}
	for _, name := range omptest.Names {
		err = errors.Join(err, os.WriteFile(source(name), omptest.Source(name), 0o666), writeIR(name, "openmp-"+name))
	}
	for _, p := range scaledPrograms {
		size := fmt.Sprint("-DN=", p.n)
		if err = errors.Join(err, writeIR(p.name, p.module(), size)); err == nil && runtime != "" {
			var ir []byte
			if ir, err = omptest.Clang(ctx, source(p.name), chip, size, "-O2"); err == nil {
				err = linkAsLLVM(ctx, ir, runtime, filepath.Join(directory, p.module()))
			}
		}
	}
	return err
}

// linkAsLLVM does what clang's link step does: it adds the runtime, hides all but the kernels, and optimizes again.
func linkAsLLVM(ctx context.Context, code []byte, runtime, path string) (err error) {
	if err := os.WriteFile(path+".forwarder.ll", []byte(forwarder), 0o666); err != nil {
		return err
	}
	for _, command := range [][]string{
		{"llvm-link-22", "--suppress-warnings", "-", path + ".forwarder.ll", runtime},
		{"opt-22", "-passes=internalize,lto<O2>", "-internalize-public-api-list=__omp_offloading_*"},
		{"llc-22", "-O2", fmt.Sprint("-mcpu=sm_", kernelsSM), "-mattr=+ptx80"},
	} {
		if code, err = filter(ctx, code, command[0], command[1:]...); err != nil {
			return err
		}
	}
	return os.WriteFile(path+".ptx", code, 0o666)
}

func (c *checker) checkOpenMP() {
	shapes := [][2]uint32{{3, 33}}
	if c.card != nil {
		shapes = append(shapes, [2]uint32{1, 1}, [2]uint32{33, 128}, [2]uint32{128, 101}, [2]uint32{2000, 128})
	}
	for _, name := range omptest.Names {
		subjects, cases := c.loadOpenMP("openmp-"+name, name, 0)
		for _, k := range cases {
			for _, shape := range shapes {
				c.judge(subjects, k, shape[0], shape[1])
			}
		}
	}
	if c.card != nil {
		for _, p := range scaledPrograms {
			c.timeOpenMP(p)
		}
	}
}

func (c *checker) loadOpenMP(module, name string, n int) ([]subject, []omptest.Case) {
	source, err := os.ReadFile(filepath.Join(c.directory, module+".ll"))
	if !c.ok(module, err) {
		return nil, nil
	}
	return c.simtcSubject(module, source, kernelsSM), omptest.Cases(name, source, n)
}

func (c *checker) judge(subjects []subject, k omptest.Case, teams, threads uint32) {
	for _, s := range subjects {
		launch, check := k.Launch(teams, threads)
		_, err := s.Launch(c.ctx, launch)
		if err == nil {
			err = check()
		}
		if c.ok(fmt.Sprintf("%s's %s, %d teams of %d", s.compiler, k.Kernel, launch.Grid[0], threads), err) {
			c.passed++
		}
	}
}

func (c *checker) timeOpenMP(p scaledProgram) {
	if _, err := os.Stat(filepath.Join(c.directory, p.module()+".ptx")); errors.Is(err, fs.ErrNotExist) {
		c.printf("%s is not timed: the pack was made without -openmp-runtime\n", p.name)
		return
	}
	own, cases := c.loadOpenMP(p.module(), p.name, p.n)
	subjects := slices.Concat(c.llvmSubject(p.module()), own)
	if len(subjects) != 2 {
		return
	}
	c.judge(subjects, cases[p.position], p.teams, openMPThreads)
	launch, _ := cases[p.position].Launch(p.teams, openMPThreads)
	times, err := c.time(subjects, launch)
	if !c.ok("timing "+p.name, err) {
		return
	}
	speedup := times[0].Seconds() / times[1].Seconds()
	c.printf("%-12s  LLVM %9.1f µs  simtc %9.1f µs  %.1f times as fast\n", p.name, times[0].Seconds()*1e6, times[1].Seconds()*1e6, speedup)
	if speedup < leastSpeedup {
		c.ok(p.name, fmt.Errorf("it is not %d times as fast as LLVM's code", leastSpeedup))
	}
}
