package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/run"
	"github.com/simtc/simtc/run/cuda"
)

type checker struct {
	ctx       context.Context
	out       io.Writer
	directory string
	llvmOnly  bool

	card           *cuda.Device // nil for the emulator
	passed, failed int
}

// A subject is the PTX of one compiler, loaded.
type subject struct {
	compiler string
	run.Module
}

func (c *checker) run(emulates bool) (err error) {
	sm := math.MaxInt
	if !emulates {
		if c.card, err = cuda.Open(0); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, c.card.Close()) }()
		if c.printf("%s (%s)\n", c.card.Name(), c.card.Chip()); target.Lookup(c.card.Chip()) == nil {
			return errors.New("simtc does not support this card")
		}
		sm = target.Lookup(c.card.Chip()).SM
	}
	for _, chip := range intrinsicChips {
		if chip <= sm {
			c.checkIntrinsics(chip)
		}
	}
	if sm >= kernelsSM {
		c.checkKernels()
		c.checkOpenMP()
	}
	if c.printf("%d passed, %d failed\n", c.passed, c.failed); c.failed > 0 {
		return errors.New("some checks failed")
	}
	return nil
}

func (c *checker) printf(format string, args ...any) { _, _ = fmt.Fprintf(c.out, format, args...) }

// ok reports a failure, if there is one.
func (c *checker) ok(what string, err error) bool {
	if err != nil {
		c.failed++
		c.printf("FAIL %s: %v\n", what, err)
	}
	return err == nil
}

// load returns the interpreter, and what loads of LLVM's PTX and then simtc's.
func (c *checker) load(module string, sm int) (reference run.Module, subjects []subject) {
	path := filepath.Join(c.directory, module)
	source, err := os.ReadFile(path + ".ll")
	if err == nil {
		reference, err = run.Interpret(source, simtc.Options{Name: path + ".ll"})
	}
	if !c.ok(module, err) {
		return nil, nil
	}
	return reference, append(c.llvmSubject(module), c.simtcSubject(module, source, sm)...)
}

func (c *checker) llvmSubject(module string) []subject {
	ptx, err := os.ReadFile(filepath.Join(c.directory, module+".ptx"))
	return c.subject("LLVM", module, ptx, err)
}

func (c *checker) simtcSubject(module string, source []byte, sm int) []subject {
	if c.llvmOnly {
		return nil
	}
	program, err := simtc.Compile(c.ctx, source, simtc.Options{Chip: fmt.Sprint("sm_", sm), Name: module + ".ll"})
	if err != nil {
		return c.subject("simtc", module, nil, err)
	}
	return c.subject("simtc", module, program.Code, nil)
}

// subject loads PTX, or reports why there is none.
func (c *checker) subject(compiler, module string, ptx []byte, err error) []subject {
	s := subject{compiler: compiler}
	if err == nil && c.card != nil {
		s.Module, err = c.card.Load(ptx)
	} else if err == nil {
		s.Module, err = run.Emulate(module, ptx)
	}
	if !c.ok(compiler+"'s "+module, err) {
		return nil
	}
	return []subject{s}
}

func (c *checker) checkIntrinsics(sm int) {
	module, cases := intrinsicsOf(sm)
	reference, subjects := c.load(module, sm)
	for _, k := range cases {
		l := k.Launch()
		launch := run.Launch{Kernel: l.Kernel, Grid: run.Dim(l.Grid), Block: run.Dim(l.Block), Args: []run.Arg{run.Buffer(l.Args[0].Data)}}
		if k.IsExact() {
			c.compare(reference, subjects, launch, 0)
		}
	}
}

func (c *checker) checkKernels() {
	reference, subjects := c.load("kernels", kernelsSM)
	for _, k := range kernels {
		c.compare(reference, subjects, k.launch(false), k.tolerance)
	}
	if c.card == nil || len(subjects) == 0 {
		return
	}
	var logSum, worst float64
	for _, k := range kernels {
		launch := k.launch(true)
		c.compare(subjects[0], subjects[1:], launch, k.tolerance)
		times, err := c.time(subjects, launch)
		if !c.ok("timing "+k.name, err) {
			return
		}
		c.printf("%-12s", k.name)
		for i, s := range subjects {
			c.printf("  %s %9.1f µs", s.compiler, times[i].Seconds()*1e6)
		}
		if len(times) == 2 {
			ratio := times[1].Seconds() / times[0].Seconds()
			logSum, worst = logSum+math.Log(ratio), max(worst, ratio)
			c.printf("  ratio %.3f", ratio)
		}
		c.printf("\n")
	}
	if len(subjects) == 2 {
		c.printf("simtc's time over LLVM's: geometric mean %.3f, worst %.3f\n", math.Exp(logSum/float64(len(kernels))), worst)
	}
}

// results runs a launch on copies of its buffers, and returns them.
func (c *checker) results(m run.Module, launch run.Launch) (buffers [][]byte, err error) {
	launch.Args = slices.Clone(launch.Args)
	buffers = make([][]byte, len(launch.Args))
	for i, arg := range launch.Args {
		if data, isBuffer := arg.Data(); isBuffer {
			buffers[i] = bytes.Clone(data)
			launch.Args[i] = run.Buffer(buffers[i])
		}
	}
	_, err = m.Launch(c.ctx, launch)
	return buffers, err
}

func (c *checker) compare(reference run.Module, subjects []subject, launch run.Launch, tolerance float64) {
	if len(subjects) == 0 {
		return
	}
	want, err := c.results(reference, launch)
	if !c.ok(launch.Kernel, err) {
		return
	}
	for _, s := range subjects {
		got, err := c.results(s, launch)
		for i := 0; i < len(got) && err == nil; i++ {
			err = difference(i, got[i], want[i], tolerance)
		}
		if c.ok(s.compiler+"'s "+launch.Kernel, err) {
			c.passed++
		}
	}
}

// difference compares words. With a tolerance they are floats, and it is both relative and absolute.
func difference(arg int, got, want []byte, tolerance float64) error {
	for at := 0; at < len(want); at += 4 {
		x, y := binary.LittleEndian.Uint32(got[at:]), binary.LittleEndian.Uint32(want[at:])
		a, b := float64(math.Float32frombits(x)), float64(math.Float32frombits(y))
		if isNear := math.Abs(a-b) < tolerance*(1+math.Abs(b)); x != y && !isNear {
			return fmt.Errorf("word %d of argument %d is %#x (%g), want %#x (%g)", at/4, arg, x, a, y, b)
		}
	}
	return nil
}

// time returns the median time of each subject. They take turns on the same memory.
func (c *checker) time(subjects []subject, launch run.Launch) ([]time.Duration, error) {
	const warmUp, rounds = 3, 21
	for i, arg := range launch.Args {
		if _, isBuffer := arg.Data(); isBuffer {
			memory, err := c.card.Upload(arg)
			if err != nil {
				return nil, err
			}
			defer func() { c.ok("freeing memory", memory.Close()) }()
			launch.Args[i] = memory.Arg()
		}
	}
	samples, medians := make([][]time.Duration, len(subjects)), make([]time.Duration, len(subjects))
	for range warmUp + rounds {
		for i, s := range subjects {
			stats, err := s.Launch(c.ctx, launch)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], time.Duration(stats.Nanoseconds))
		}
	}
	for i := range samples {
		medians[i] = slices.Sorted(slices.Values(samples[i][warmUp:]))[rounds/2]
	}
	return medians, nil
}
