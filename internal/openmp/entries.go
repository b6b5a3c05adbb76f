package openmp

import (
	"iter"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// The entry points that the compiler itself knows.
const (
	targetInit  = "__kmpc_target_init"
	allocShared = "__kmpc_alloc_shared"
	freeShared  = "__kmpc_free_shared"
	pushStack   = "__kmpc_data_sharing_push_stack"
	popStack    = "__kmpc_data_sharing_pop_stack"
	isSPMDMode  = "__kmpc_is_spmd_exec_mode"

	guardBarrier   = "__kmpc_barrier_simple_spmd"
	hardwareThread = "__kmpc_get_hardware_thread_id_in_block"
)

// The operands of a fork, a call of __kmpc_parallel_60. The region takes two pointers to thread numbers, and then
// the elements of the array of arguments.
const (
	forkCondition = 3
	forkThreads   = 4
	forkRegion    = 6
	forkArguments = 8
	forkCount     = 9

	regionNumbers = 2
	argumentBytes = 8
)

// IsEntryPoint reports whether a function's name is one that belongs to the device runtime.
func IsEntryPoint(name string) bool {
	return strings.HasPrefix(name, "__kmpc_") || strings.HasPrefix(name, "omp_")
}

func isUndefinedEntry(g *ir.Global) bool {
	return g.Kind == ir.Function && len(g.Func.Blocks) == 0 && IsEntryPoint(g.Name)
}

// entryOf returns the name of the entry point that v calls, or "".
func entryOf(f *ir.Func, v *ir.Value) string {
	if v.Op == ir.OpCall {
		if g := f.GlobalOf(v.Args[0]); g != nil && isUndefinedEntry(g) {
			return g.Name
		}
	}
	return ""
}

func isFork(entry string) bool { return entry == "__kmpc_parallel_60" || entry == "__kmpc_parallel_51" }

func isReduction(entry string) bool {
	return entry == "__kmpc_nvptx_parallel_reduce_nowait_v2" || entry == "__kmpc_nvptx_teams_reduce_nowait_v2"
}

func takesFunctions(entry string) bool { return isFork(entry) || isReduction(entry) }

func beginsLoop(entry string) bool {
	return strings.Contains(entry, "_static_init_") || strings.HasPrefix(entry, "__kmpc_dispatch_init_")
}

func usesLoopState(entry string) bool {
	return strings.HasPrefix(entry, "__kmpc_dispatch_init_") || strings.HasPrefix(entry, "__kmpc_dispatch_next_")
}

// keepsPointersInThread reports whether an entry point neither shows another thread a pointer that it is given, or
// finds through one, nor keeps it.
func keepsPointersInThread(entry string) bool {
	return beginsLoop(entry) || usesLoopState(entry) || isReduction(entry)
}

func callsIn(f *ir.Func) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for _, b := range f.Blocks {
			for _, v := range b.Values {
				if v.Op == ir.OpCall && !yield(v) {
					return
				}
			}
		}
	}
}
