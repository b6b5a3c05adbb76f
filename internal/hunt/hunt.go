// Package hunt looks for wrong code. It runs a kernel in the interpreter and, compiled, in an emulator, and
// compares the memory that they leave. docs/testing.md says what that proves.
package hunt

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/amd"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/exec/ptx"
	"github.com/simtc/simtc/internal/hunt/randkernel"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/pipeline"
	"github.com/simtc/simtc/internal/target"
)

// A Stage is a part of the comparison.
type Stage string

// The stages. A failure in the first is one of the kernel, and not of the compiler.
const (
	Interpreting Stage = "interpreting"
	Compiling    Stage = "compiling"
	Emulating    Stage = "emulating"
	Comparing    Stage = "comparing"
)

// A Failure is what a comparison has found.
type Failure struct {
	Stage Stage
	Err   error
}

func (f *Failure) Error() string { return fmt.Sprintf("%s: %v", f.Stage, f.Err) }

// Kind is the same for failures that are likely to have the same cause.
func (f *Failure) Kind() string {
	message := f.Err.Error()
	if bug := (*simtc.Bug)(nil); errors.As(f.Err, &bug) {
		message = fmt.Sprintf("%s: %v", bug.Pass, bug.Cause)
	} else if f.Stage == Comparing {
		message = ""
	}
	message = regexp.MustCompile(`(?s)\n.*|[%@][\w.]+|-?\d\w*`).ReplaceAllString(message, "")
	return fmt.Sprintf("%s: %.70s", f.Stage, message)
}

// An Executor runs the kernels of one module.
type Executor func(context.Context, exec.Launch) (exec.Stats, error)

func read(source []byte, chip *target.Chip) (*ir.Module, error) {
	m, err := pipeline.Read("kernel", source, input.Options{Vendor: chip.Vendor})
	if err != nil {
		return nil, err
	}
	return m, (&pipeline.Job{Module: m, Chip: chip}).Link(nil, false)
}

// interpreter runs IR with the wave size and the number formats of a chip. The watcher may be nil.
func interpreter(m *ir.Module, chip *target.Chip, watcher func(interp.Touch)) Executor {
	return func(ctx context.Context, l exec.Launch) (exec.Stats, error) {
		return interp.Watch(ctx, m, l, chip, watcher)
	}
}

// Emulator loads a code object or PTX.
func Emulator(code []byte) (Executor, error) {
	if amd.IsObject(code) {
		object, err := amd.Load(code)
		if err != nil {
			return nil, err
		}
		return object.Run, nil
	}
	module, err := ptx.Load("kernel", code)
	if err != nil {
		return nil, err
	}
	return module.Run, nil
}

// Run launches a kernel on a copy of the arguments, and returns that copy.
func (e Executor) Run(ctx context.Context, launch exec.Launch) ([]exec.Arg, exec.Stats, error) {
	launch.Args = slices.Clone(launch.Args)
	for i := range launch.Args {
		launch.Args[i].Data = bytes.Clone(launch.Args[i].Data)
	}
	stats, err := e(ctx, launch)
	return launch.Args, stats, err
}

// A Compiler makes code for a chip.
type Compiler func(ctx context.Context, source []byte, chip *target.Chip) ([]byte, error)

// Simtc is this compiler at a level, with every check on.
func Simtc(level simtc.Level) Compiler {
	return func(ctx context.Context, source []byte, chip *target.Chip) ([]byte, error) {
		program, err := simtc.Compile(ctx, source, simtc.Options{Chip: chip.Name, Features: features(chip), Level: level, Name: "kernel", Jobs: 1, Verify: true})
		if err != nil {
			return nil, err
		}
		return program.Code, nil
	}
}

// features returns the modes in which a chip differs from the plain one of its name.
func features(chip *target.Chip) (list []string) {
	plain := target.Lookup(chip.Name)
	if chip.WaveSize != plain.WaveSize {
		list = append(list, "wavefrontsize64")
	}
	if chip.Has(target.CUMode) != plain.Has(target.CUMode) {
		list = append(list, "cumode")
	}
	return list
}

// slowdown is how many instructions of a chip one of the IR may take.
const slowdown = 500

func readRandom(source []byte, chip *target.Chip) (*ir.Module, exec.Launch, error) {
	module, err := read(source, chip)
	if err != nil {
		return nil, exec.Launch{}, err
	}
	kernel, err := interp.FindKernel(module, &exec.Launch{})
	if err != nil {
		return nil, exec.Launch{}, err
	}
	return module, randkernel.Launch(interp.Describe(kernel)), nil
}

// Check compares each compiler's code with the interpreter, on a kernel that suits randkernel.Launch.
// It returns the first failure and the index of the compiler that has it, or nil.
func Check(ctx context.Context, source []byte, chip *target.Chip, compilers ...Compiler) (*Failure, int) {
	module, launch, err := readRandom(source, chip)
	if err != nil {
		return &Failure{Interpreting, err}, 0
	}
	want, stats, err := interpreter(module, chip, nil).Run(ctx, launch)
	if err != nil {
		return &Failure{Interpreting, err}, 0
	}
	launch.MaxSteps = slowdown * (stats.Instructions + 100)
	for i, compile := range compilers {
		code, err := compile(ctx, source, chip)
		if err != nil {
			return &Failure{Compiling, err}, i
		}
		emulator, err := Emulator(code)
		if err != nil {
			return &Failure{Emulating, err}, i
		}
		got, _, err := emulator.Run(ctx, launch)
		if err != nil {
			return &Failure{Emulating, err}, i
		}
		if !sameData(got, want) {
			return &Failure{Comparing, firstFarDifference(got, want, nil)}, i
		}
	}
	return nil, 0
}

func wordDifference(arg, at int, got, want []byte) error {
	return fmt.Errorf("the word at byte %d of argument %d is %#x, want %#x", at, arg, binary.LittleEndian.Uint32(got[at:]), binary.LittleEndian.Uint32(want[at:]))
}

// Shrink reduces a program for as long as it fails in the same way, or until the context is done. Each
// version of it goes through prepare first.
func Shrink(ctx context.Context, p *randkernel.Program, prepare func([]byte) []byte, chip *target.Chip, compiler Compiler, failure *Failure) *Failure {
	kind := failure.Kind()
	_, launch, _ := readRandom(p.Text(), chip)
	p.Shrink(ctx, func(source []byte) bool {
		f, _ := Check(ctx, prepare(source), chip, compiler)
		if f == nil || f.Kind() != kind || showsUndef(ctx, source, chip, launch) {
			return false
		}
		failure = f
		return true
	})
	return failure
}

// showsUndef reports whether a launch leaves something else if undefined values, and those of shifts that go too far, are changed.
func showsUndef(ctx context.Context, source []byte, chip *target.Chip, launch exec.Launch) bool {
	changed := regexp.MustCompile(`\b(undef|poison)\b`).ReplaceAll(source, []byte("zeroinitializer"))
	changed = regexp.MustCompile(`%([\w.]+) = ((?:shl|lshr|ashr) [a-z ]*i(\d+) \S+ (%[\w.]+)).*`).ReplaceAll(changed,
		[]byte("%shifted.$1 = $2\n%far.$1 = icmp uge i$3 $4, $3\n%$1 = select i1 %far.$1, i$3 -1, i$3 %shifted.$1"))
	var results [2][]exec.Arg
	for i, text := range [][]byte{source, changed} {
		module, err := read(text, chip)
		if err != nil {
			return false
		}
		results[i], _, _ = interpreter(module, chip, nil).Run(ctx, launch)
	}
	return !sameData(results[0], results[1])
}
