// Package run launches GPU kernels from Go, without a GPU.
//
// [Emulate] loads compiled code and [Interpret] loads LLVM IR. Both give a [Module], whose kernels work
// in place on Go slices. A kernel that goes out of bounds or never ends gets a [Fault]; it cannot harm
// the process.
package run

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/amd"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/exec/ptx"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/pipeline"
	"github.com/simtc/simtc/internal/target"
)

// A Module is a loaded program. It is safe for concurrent use, by launches that write to no common buffer.
type Module interface {
	// Launch runs a kernel and waits until it ends or the context is done. The program's variables start
	// each launch with their initial values.
	Launch(ctx context.Context, launch Launch) (Stats, error)

	// Chip returns the name of the chip that the program is compiled for, or "" if it is interpreted.
	Chip() string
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
	Output      io.Writer // for what the kernel prints; may be nil

	// MaxSteps is the number of wave instructions after which the launch fails with ErrStepLimit.
	// Zero means DefaultMaxSteps.
	MaxSteps uint64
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

// Emulate loads PTX or an AMD code object, linked or relocatable, from any compiler. The name is for messages.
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

// Interpret loads LLVM IR for either vendor, to run it as it is. The name is for messages.
func Interpret(name string, source []byte, libraries ...*simtc.Library) (Module, error) {
	return InterpretFor("", name, source, libraries...)
}

// InterpretFor is Interpret with the wave size and the number formats of a chip, such as "gfx1100:wave64".
func InterpretFor(chipName, name string, source []byte, libraries ...*simtc.Library) (_ Module, err error) {
	var chip *target.Chip
	if chipName != "" {
		if chip, err = target.Configure(chipName, nil); err != nil {
			return nil, err
		}
	}
	m, err := pipeline.Read(name, bytes.Clone(source), input.Options{})
	if err != nil {
		return nil, err
	}
	if err := (&pipeline.Job{Module: m}).Link(libraries, false); err != nil {
		return nil, err
	}
	return &module{run: func(ctx context.Context, l exec.Launch) (Stats, error) { return interp.RunAs(ctx, m, l, chip) }}, nil
}

// A module is a program on an emulator or the interpreter.
type module struct {
	chip string
	run  func(context.Context, exec.Launch) (Stats, error)
}

func (m *module) Chip() string { return m.chip }

func (m *module) Launch(ctx context.Context, launch Launch) (Stats, error) {
	args := make([]exec.Arg, len(launch.Args))
	for i, a := range launch.Args {
		args[i] = a.arg
	}
	return m.run(ctx, exec.Launch{
		Kernel: launch.Kernel, Grid: launch.Grid.filled(), Block: launch.Block.filled(),
		SharedBytes: launch.SharedBytes, Args: args, MaxSteps: launch.MaxSteps, Output: launch.Output,
	})
}

func (d Dim) filled() exec.Dim { return exec.Dim{d[0], max(d[1], 1), max(d[2], 1)} }
