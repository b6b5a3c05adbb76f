// Package simtc compiles GPU kernels to AMD code objects and to NVIDIA PTX.
//
// [Compile] takes LLVM IR, and [CompileKernel] a kernel that was built in Go with the package kernel. The
// package run launches the result.
//
// Nothing here panics, exits, prints or changes what another call sees, and any number of goroutines may call
// it at once. An error is an [*Error], an [*OptionError], a [*Bug] or that of the context.
package simtc

import (
	"context"
	"io"
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/link"
	"github.com/simtc/simtc/internal/pipeline"
	"github.com/simtc/simtc/internal/recipe"
	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/kernel"
)

// Options say what to compile for, and how. Only Chip must be set.
type Options struct {
	Chip     string   // one of Chips, such as "gfx900"
	Features []string // modes of the chip, such as "wave64"
	Level    Level
	Format   Format
	Jobs     int // the most goroutines to use; 0 means one for each processor. The code does not depend on it

	// For LLVM IR.
	Name      string     // the input's name in error messages
	Libraries []*Library // where to find what the module uses and does not define, in order
	Triple    string     // if set, it replaces the module's own

	// For work on the compiler.
	Verify bool      // check the result of every stage
	Dump   io.Writer // if set, it receives the result of every stage, in a form that may change
}

// A Level says how much is optimized.
type Level uint8

// The levels.
const (
	O2           Level = iota // everything, as LLVM's opt -O2 and llc together
	PreOptimized              // the GPU passes and light clean-up, as llc alone
	O0                        // only what code generation needs
)

// A Format is a kind of output. For NVIDIA chips they are all PTX.
type Format uint8

// The formats.
const (
	Loadable    Format = iota // a linked code object
	Relocatable               // a code object for a linker
	Assembly                  // text
)

// A Program is compiled code. It shares no memory with the input.
type Program struct {
	Chip string // without features
	Code []byte
}

// A Library is IR to link from, such as NVIDIA's libdevice or ROCm's ocml. It keeps what it has parsed, so
// one is best shared by all compilations, in any number of goroutines.
type Library = link.Library

// OpenLibrary makes a library of text or bitcode, which must not change afterwards. The name is for messages.
func OpenLibrary(name string, source []byte) (*Library, error) {
	return pipeline.OpenLibrary(name, source)
}

// An Error reports input that is wrong or unsupported. Its fields are:
//
//	File         string // Options.Name, or the Go file that built the kernel
//	Line, Column int    // from 1; 0 if unknown
//	Func         string // the function of the input; may be empty
//	Message      string
type Error = ir.Error

// An OptionError reports a chip, a feature or another option that simtc does not know, in its field Message.
type OptionError = target.OptionError

// A Bug reports a failure of the compiler itself. Its text has all that a report needs but the input.
type Bug = pipeline.Bug

// Chips returns the names of the chips that simtc compiles for.
func Chips() []string { return target.Names() }

// Compile compiles a module of LLVM IR, in text or bitcode. It keeps no hold on the source.
//
// It returns as soon as the context is done, unless Dump is set. The pass that is running then ends in the background.
func Compile(ctx context.Context, source []byte, o Options) (*Program, error) {
	if ctx.Done() == nil || o.Dump != nil {
		return compile(ctx, o, o.reader(source))
	}
	source, o.Features, o.Libraries = slices.Clone(source), slices.Clone(o.Features), slices.Clone(o.Libraries)
	var program *Program
	done := make(chan error, 1)
	go func() {
		var err error
		program, err = compile(ctx, o, o.reader(source))
		done <- err
	}()
	select {
	case err := <-done:
		return program, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// CompileKernel compiles a kernel that was built in Go, or returns the first mistake that was made in building it.
func CompileKernel(ctx context.Context, b *kernel.Builder, o Options) (*Program, error) {
	return compile(ctx, o, func(vendor target.Vendor) (module *ir.Module, err error) {
		if bug := pipeline.Guard("build", func() { module, err = (*recipe.Kernel)(b).Module(vendor) }); bug != nil {
			return nil, bug
		}
		return module, err
	})
}

func compile(ctx context.Context, o Options, read func(target.Vendor) (*ir.Module, error)) (*Program, error) {
	job, err := newJob(ctx, o, read)
	if err != nil {
		return nil, err
	}
	return finish(job, o)
}

func (o *Options) reader(source []byte) func(target.Vendor) (*ir.Module, error) {
	return func(vendor target.Vendor) (*ir.Module, error) {
		return pipeline.Read(o.Name, source, input.Options{Vendor: vendor, Triple: o.Triple, Workers: pipeline.MostWorkers(o.Jobs)})
	}
}

func newJob(ctx context.Context, o Options, read func(target.Vendor) (*ir.Module, error)) (*pipeline.Job, error) {
	chip, err := target.Configure(o.Chip, o.Features)
	if err != nil {
		return nil, err
	}
	if o.Level > O0 || o.Format > Assembly {
		return nil, &OptionError{Message: "the level or the format is none of those defined"}
	}
	module, err := read(chip.Vendor)
	if err != nil {
		return nil, err
	}
	return &pipeline.Job{
		Context: ctx, Module: module, Chip: chip, Workers: o.Jobs, Verify: o.Verify, Dump: o.Dump,
		Level: [...]pipeline.Level{O2: pipeline.Full, PreOptimized: pipeline.Backend, O0: pipeline.None}[o.Level],
	}, nil
}

func finish(job *pipeline.Job, o Options) (*Program, error) {
	if err := job.Link(o.Libraries, o.Format == Relocatable); err != nil {
		return nil, err
	}
	code, err := job.Compile([...]pipeline.Format{Loadable: pipeline.Loadable, Relocatable: pipeline.Relocatable, Assembly: pipeline.Assembly}[o.Format])
	if err != nil {
		return nil, err
	}
	return &Program{Chip: job.Chip.Name, Code: code}, nil
}
