// Command bench runs simtc beside LLVM on a folder of IR, and compares their time, their memory and their code.
//
//	go run ./tools/bench [-chip CHIP] [-raw] FOLDER
//
// docs/performance.md has the method, and the folder corpus has a recipe for real kernels.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A bench is what to compare, and how.
type bench struct {
	chip, simtc, llc, opt string
	raw, bitcode, code    bool
	runs                  int
	skip                  string
	work                  string // a temporary folder
}

// A result is what one compiler made of one module.
type result struct {
	cost
	counts
}

// A row is a module, with LLVM's result and simtc's.
type row struct {
	path        string
	llvm, simtc result
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) (err error) {
	var b bench
	flags := flag.NewFlagSet("bench [FLAG]... FOLDER", flag.ExitOnError)
	flags.StringVar(&b.chip, "chip", "gfx900", "the `CHIP` to compile for")
	flags.BoolVar(&b.raw, "raw", false, "the IR is not optimized: compare simtc build with opt -O2 and llc, not simtc llc with llc")
	flags.BoolVar(&b.bitcode, "bitcode", false, "take the folder's .bc files, not its .ll files")
	flags.BoolVar(&b.code, "code", true, "count instructions and registers; for NVIDIA this needs ptxas, cuobjdump and nvdisasm")
	flags.IntVar(&b.runs, "runs", 5, "take the median of `N` runs")
	flags.StringVar(&b.skip, "skip", "", "leave out the files whose names match a `REGEXP`")
	flags.StringVar(&b.simtc, "simtc", "simtc", "the `PATH` of simtc")
	flags.StringVar(&b.llc, "llc", "llc-22", "the `PATH` of llc")
	flags.StringVar(&b.opt, "opt", "opt-22", "the `PATH` of opt")
	if err := flags.Parse(args); err != nil || flags.NArg() != 1 || b.runs < 1 {
		flags.Usage()
		return errors.New("give one folder, and at least one run")
	}
	paths, err := b.inputs(flags.Arg(0))
	if err != nil {
		return err
	}
	if b.work, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()
	rows, err := b.compare(paths)
	return errors.Join(report(out, rows), err)
}

func (b *bench) inputs(folder string) ([]string, error) {
	pattern := filepath.Join(folder, "*.ll")
	if b.bitcode {
		pattern = filepath.Join(folder, "*.bc")
	}
	paths, _ := filepath.Glob(pattern)
	skip, err := regexp.Compile(b.skip)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return b.skip != "" && skip.MatchString(filepath.Base(path)) })
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s", pattern)
	}
	return paths, nil
}

// compare returns the modules that both compilers take, and the errors of the rest. All is timed before any
// code is read, because Linux counts this process's memory in the peak of those that it starts.
func (b *bench) compare(paths []string) (rows []row, failures error) {
	for _, path := range paths {
		r := row{path: path}
		if err := b.measure(&r); err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		rows = append(rows, r)
	}
	for i := 0; b.code && i < len(rows); i++ {
		r := &rows[i]
		llvm, simtc := b.commands(r.path, "asm")
		if err := errors.Join(b.count(llvm, &r.llvm.counts), b.count(simtc, &r.simtc.counts)); err != nil {
			r.llvm.counts, r.simtc.counts, failures = counts{}, counts{}, errors.Join(failures, err)
		}
	}
	return rows, failures
}

func (b *bench) isNVIDIA() bool { return strings.HasPrefix(b.chip, "sm_") }
func (b *bench) output() string { return filepath.Join(b.work, "output") }

// commands returns those with which each compiler takes a file to the output, whose type is "obj" or "asm".
func (b *bench) commands(path, fileType string) (llvm, simtc [][]string) {
	triple := "-mtriple=amdgcn-amd-amdhsa"
	if b.isNVIDIA() {
		triple, fileType = "-mtriple=nvptx64-nvidia-cuda", "asm"
	}
	llcFlags := func(input string) []string {
		return []string{"-O2", triple, "-mcpu=" + b.chip, "-filetype=" + fileType, input, "-o", b.output()}
	}
	if !b.raw {
		return [][]string{append([]string{b.llc}, llcFlags(path)...)}, [][]string{append([]string{b.simtc, "llc"}, llcFlags(path)...)}
	}
	optimized, format := filepath.Join(b.work, "optimized.bc"), map[string]string{"obj": "-c", "asm": "-S"}[fileType]
	return [][]string{{b.opt, "-O2", triple, "-mcpu=" + b.chip, path, "-o", optimized}, append([]string{b.llc}, llcFlags(optimized)...)},
		[][]string{{b.simtc, "build", path, "--chip", b.chip, format, "-o", b.output()}}
}
