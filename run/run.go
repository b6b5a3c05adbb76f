// Package run launches GPU kernels from Go, on Go slices.
//
// A [Device] loads compiled code and gives a [Module], whose kernels can be launched. [Emulator] is the device
// that needs no GPU, and the package cuda has that of a real card. [Build] compiles and loads in one step, and
// [Interpret] runs LLVM IR without compiling it.
//
// Without a card, a kernel that goes out of bounds or never ends gets a [Fault]; it cannot harm the process.
package run

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/amd"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/exec/ptx"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/pipeline"
	"github.com/simtc/simtc/internal/target"
)

// A Module is a loaded program. It is safe for concurrent use, by launches that write to no common buffer.
type Module interface {
	// Launch runs a kernel and waits until it ends or the context is done. The program's variables start
	// each launch with their initial values, except on a card.
	Launch(ctx context.Context, launch Launch) (Stats, error)

	// Chip returns the name of the chip that the program is compiled for, or "" if it is interpreted.
	Chip() string

	// Close frees what the program holds on a card.
	Close() error
}

// A Dim is a size along x, y and z. A y or z of zero counts as one, so Dim{64} is a row of 64.
type Dim [3]uint32

// A Launch is one run of a kernel.
type Launch struct {
	Kernel      string // may be empty if the program has only one
	Grid        Dim    // in work-groups
	Block       Dim    // in threads
	SharedBytes uint32 // dynamic shared memory
	Args        []Arg
	Output      io.Writer // for what the kernel prints; may be nil. A card prints to standard output

	// MaxSteps is the number of wave instructions after which the launch fails with ErrStepLimit.
	// Zero means DefaultMaxSteps.
	MaxSteps uint64

	// Debugger, if set, watches the launch. A card cannot have one.
	Debugger *Debugger
}

// DefaultMaxSteps is the step limit of a launch that sets none.
const DefaultMaxSteps = exec.DefaultMaxSteps

// ErrStepLimit is the cause of the [Fault] of a kernel that runs for too long.
var ErrStepLimit = exec.ErrStepLimit

// Stats counts what a launch did: Instructions (one for each wave that runs one), Cycles (modelled, never
// measured), the instructions by class, memory Sectors and BankConflicts.
type Stats = exec.Stats

// A Fault is the error of a kernel that did something wrong. It names the Function, the Instruction, the
// work-Group and the Thread, and wraps the cause.
type Fault = exec.Fault

// IsCompiled reports whether a file is for [Emulate], and not for [Interpret] or the compiler.
func IsCompiled(program []byte) bool { return amd.IsObject(program) || ptx.IsPTX(program) }

// Emulate loads PTX or an AMD code object, linked or relocatable, from any compiler and for whichever chip it
// names. The name is for messages.
func Emulate(name string, program []byte) (Module, error) {
	switch {
	case amd.IsObject(program):
		object, err := amd.Load(bytes.Clone(program))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return &module{object.Chip.Name, object.Run}, nil
	case ptx.IsPTX(program):
		loaded, err := ptx.Load(name, bytes.Clone(program))
		if err != nil {
			return nil, err
		}
		return &module{loaded.Target, loaded.Run}, nil
	}
	return nil, fmt.Errorf("%s is neither PTX nor an AMD code object", name)
}

// Interpret loads LLVM IR for either vendor, to run it as it is. Of the options it reads those for LLVM IR, and
// the Chip and Features, which may be left out: they give the wave size and the number formats.
func Interpret(source []byte, o simtc.Options) (_ Module, err error) {
	var chip *target.Chip
	if o.Chip != "" {
		if chip, err = target.Configure(o.Chip, o.Features); err != nil {
			return nil, err
		}
	}
	m, err := read(bytes.Clone(source), &o, chip)
	if err != nil {
		return nil, err
	}
	if err := (&pipeline.Job{Context: context.Background(), Module: m, Chip: chip, Interpreted: true}).Link(o.Libraries, false); err != nil {
		return nil, err
	}
	return &module{run: func(ctx context.Context, l exec.Launch) (Stats, error) { return interp.RunAs(ctx, m, l, chip) }}, nil
}

// read gives a module that has no triple the layout with which it would be compiled: that of the chip, which may be nil,
// or else of the vendor that its kernels are for.
func read(source []byte, o *simtc.Options, chip *target.Chip) (*ir.Module, error) {
	m, err := pipeline.Read(o.Name, source, input.Options{Triple: o.Triple})
	vendor := target.AMD
	switch {
	case err == nil && m.Triple != "":
		return m, nil
	case chip != nil:
		vendor = chip.Vendor
	case err == nil && slices.ContainsFunc(m.Definitions(), func(f *ir.Func) bool { return f.CallConv == ir.PTXKernel }):
		vendor = target.NVIDIA
	}
	if placed, err := pipeline.Read(o.Name, source, input.Options{Triple: o.Triple, Vendor: vendor}); err == nil {
		return placed, nil
	}
	return m, err
}

// A module is a program on an emulator or the interpreter.
type module struct {
	chip string
	run  func(context.Context, exec.Launch) (Stats, error)
}

func (m *module) Chip() string { return m.chip }
func (m *module) Close() error { return nil }

func (m *module) Launch(ctx context.Context, launch Launch) (Stats, error) {
	args := make([]exec.Arg, len(launch.Args))
	for i, a := range launch.Args {
		args[i] = a.arg
	}
	return m.run(ctx, exec.Launch{
		Kernel: launch.Kernel, Grid: exec.Dim(launch.Grid).Filled(), Block: exec.Dim(launch.Block).Filled(),
		SharedBytes: launch.SharedBytes, Args: args, MaxSteps: launch.MaxSteps, Output: launch.Output, Debugger: launch.Debugger,
	})
}
