// Package simtc compiles LLVM IR for GPUs: to AMD code objects and to NVIDIA PTX.
//
// It never panics, exits, prints or changes global state, and any number of goroutines may call it at once.
package simtc

import (
	"context"
	"io"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/link"
	"github.com/simtc/simtc/internal/pipeline"
	"github.com/simtc/simtc/internal/target"
)

// Options say what to compile for, and how. Only Chip must be set.
type Options struct {
	Chip     string   // one of Chips, such as "gfx900"
	Features []string // modes of the chip, such as "wave64"
	Level    Level
	Format   Format
	Name     string // the input's name in error messages
	Jobs     int    // the most goroutines to use; 0 means one for each processor. The code does not depend on it

	Libraries []*Library // where to find what the module uses and does not define, in order
	Triple    string     // if set, it replaces the module's own

	// For work on the compiler.
	Verify bool      // check the result of every stage
	Dump   io.Writer // if set, it receives the result of every stage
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
type Format = pipeline.Format

// The formats.
const (
	Loadable    = pipeline.Loadable    // a linked code object
	Relocatable = pipeline.Relocatable // a code object for a linker
	Assembly    = pipeline.Assembly
)

// A Program is compiled code.
type Program struct {
	Chip string
	Code []byte
}

// A Library is IR to link from, such as NVIDIA's libdevice or ROCm's ocml. It keeps what it has parsed, so
// one is best shared by all compilations, in any number of goroutines.
type Library = link.Library

// OpenLibrary makes a library of text or bitcode, which must not change afterwards. The name is for messages.
func OpenLibrary(name string, source []byte) (*Library, error) {
	return pipeline.OpenLibrary(name, source)
}

// An Error reports input that is wrong or unsupported, with its position.
type Error = ir.Error

// A Bug reports a failure of the compiler itself.
type Bug = pipeline.Bug

// An OptionError reports a chip, a feature or another option that simtc does not know.
type OptionError = target.OptionError

// Chips returns the names of the chips that simtc compiles for.
func Chips() []string { return target.Names() }

// Compile compiles a module of LLVM IR, in text or bitcode. Its error is an *Error, an *OptionError, a *Bug or that of the context.
func Compile(ctx context.Context, source []byte, o Options) (*Program, error) {
	chip, err := target.Configure(o.Chip, o.Features)
	if err != nil {
		return nil, err
	}
	if o.Level > O0 || o.Format > Assembly {
		return nil, &OptionError{Message: "the level or the format is none of those defined"}
	}
	module, err := pipeline.Read(o.Name, source, input.Options{Vendor: chip.Vendor, Triple: o.Triple})
	if err != nil {
		return nil, err
	}
	job := pipeline.Job{
		Context: ctx, Module: module, Chip: chip, Workers: o.Jobs, Verify: o.Verify, Dump: o.Dump,
		Level: [...]pipeline.Level{O2: pipeline.Full, PreOptimized: pipeline.Backend, O0: pipeline.None}[o.Level],
	}
	if err := job.Link(o.Libraries, o.Format == Relocatable); err != nil {
		return nil, err
	}
	code, err := job.Compile(o.Format)
	if err != nil {
		return nil, err
	}
	return &Program{Chip: chip.Name, Code: code}, nil
}
