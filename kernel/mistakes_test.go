package kernel_test

import (
	"errors"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/kernel"
	"github.com/simtc/simtc/run"
)

func TestMistakesNameTheirLine(t *testing.T) {
	type builder = *kernel.Builder
	var never kernel.Value[int32]
	other := kernel.New("other").Int(1)
	always := func(b builder) kernel.Bool { return b.Int(1).Eq(b.Int(1)) }
	escape := func(b builder) (v kernel.Value[int32]) {
		b.If(always(b), func() { v = b.ThreadID(kernel.X) })
		return v
	}
	// Each function has one line.
	for want, build := range map[string]func(b builder){
		"zero value":             func(b builder) { kernel.NewVar(b, never.Add(never).Abs()) },
		"never made":             func(b builder) { b.For(never, b.Int(1), b.Int(1), func(kernel.Value[int32]) {}) },
		"another kernel, @other": func(b builder) { b.Int(1).Add(other) },
		"carry it out in a Var":  func(b builder) { kernel.Shl(b.Int(1), escape(b)) },
		"outside any loop":       func(b builder) { b.If(always(b), func() { b.BreakIf(always(b)) }) },
		"use Convert":            func(b builder) { kernel.Reinterpret[float64](b.Int(1)) },
		"none of X, Y and Z":     func(b builder) { b.GlobalID(3) },
		"not 64 by 64 by 1":      func(b builder) { b.RequireBlock(64, 64, 1) },
		"cannot have 0 elements": func(b builder) { kernel.Shared[int8](b, 0) },
	} {
		b := kernel.New("k")
		build(b)
		function := runtime.FuncForPC(reflect.ValueOf(build).Pointer())
		file, line := function.FileLine(function.Entry())
		_, err := simtc.CompileKernel(t.Context(), b, simtc.Options{Chip: "gfx900"})
		if e, ok := errors.AsType[*simtc.Error](err); !ok || e.File != file || e.Line != line || e.Func != "k" || !strings.Contains(e.Message, want) {
			t.Errorf("got %v, want %q at line %d", err, want, line)
		}
	}
}

func TestKernelsThatCannotBeCompiled(t *testing.T) {
	large := kernel.New("large")
	shared, id := kernel.Shared[int32](large, 1<<20), large.ThreadID(kernel.X)
	shared.Store(id, id)
	large.Barrier()
	kernel.Buffer[int32](large, "out").Store(id, shared.Load(id.Add(id)))
	for want, b := range map[string]*kernel.Builder{
		"kernel.New": nil, "not made by": new(kernel.Builder), `"a b" is not a letter`: kernel.New("a b"), "mistakes_test.go:": large,
	} {
		_, err := simtc.CompileKernel(t.Context(), b, simtc.Options{Chip: "gfx900"})
		if _, ok := errors.AsType[*simtc.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLaunchesAreChecked(t *testing.T) {
	b := kernel.New("k")
	b.RequireBlock(2, 1, 1)
	kernel.Buffer[float32](b, "out").Store(b.Int(0), kernel.Param[float32](b, "x"))
	out, x := run.Buffer(make([]float32, 1)), run.Value[float32](1)
	for _, device := range []run.Emulator{"gfx900", "sm_80"} {
		module, err := run.Build(t.Context(), device, b)
		if err != nil {
			t.Fatal(err)
		}
		for want, launch := range map[string]run.Launch{
			"argument 0 (out) must be []float32, not []int32": threads(2, run.Buffer([]int32{0}), x),
			"argument 1 (x) must be float32, not []float32":   threads(2, out, out),
			"takes 2 arguments, not 3":                        threads(2, out, x, x),
			"requires the block (2,1,1)":                      threads(3, out, x),
		} {
			if _, err := module.Launch(t.Context(), launch); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", device, err, want)
			}
		}
	}
}
