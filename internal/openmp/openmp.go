// Package openmp completes the device code that clang emits for OpenMP offload. It chooses where globalized
// variables live (globalize.go), tells each function what its thread is doing (lower.go), makes parallel regions
// direct calls (regions.go), and links the device runtime, whose source is in the directory runtime.
package openmp

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/inline"
	"github.com/simtc/simtc/internal/target"
)

// Needed reports whether a module has a kernel, and declares an entry point that nothing has defined.
func Needed(m *ir.Module) bool {
	return m.Vendor != target.NoVendor && slices.ContainsFunc(m.Globals, isUndefinedEntry) && slices.ContainsFunc(m.Definitions(), (*ir.Func).IsKernel)
}

// Link gives a module the runtime, for warps of that many lanes. The runtime's variables are the module's own, so
// the functions that use it are no longer exported. It panics with an *ir.Error if it refuses the module.
func Link(m *ir.Module, warp int) {
	r := newRuntime(m, warp)
	r.wrapEntriesUsedAsValues()
	internalize(newProgram(m, warp))
	Globalize(m, warp, Records)
	lower(newProgram(m, warp), r)
	inline.RemoveDeadGlobals(m) // the wrappers through which other runtimes call regions
	r.link()
}

// Flatten inlines the runtime, which turns its calls of a reduction's functions into direct ones.
func Flatten(m *ir.Module, chip *target.Chip) {
	inline.Run(m, &analysis.Set{Chip: chip}, nil)
	inline.RemoveDeadGlobals(m)
}

// KeepInStep adapts the linked runtime to the interpreter. Its lanes run in step for both vendors, so the idle ones
// of a warp cannot go through a barrier with the busy ones, and the barrier has to count warps, as AMD's does.
func KeepInStep(m *ir.Module) {
	if sync := m.Lookup("omp.sync"); sync != nil && m.Vendor == target.NVIDIA {
		sync.Func.Entry().Values[0].Reset(ir.OpSBarrier)
	}
}

func internalize(p *program) {
	for _, f := range p.withCallers(func(f *function) bool { return len(f.entryCalls) > 0 }) {
		if f != p.unknown && !f.IsKernel() {
			f.Linkage, f.Visibility, f.Comdat = ir.Internal, ir.DefaultVisibility, ""
		}
	}
	inline.RemoveDeadGlobals(p.Module)
}
