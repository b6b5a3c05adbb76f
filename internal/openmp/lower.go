package openmp

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// What an entry point does depends on the thread's state: the kind of kernel, how deep in regions the thread is, and
// the size of its team (runtime/state.ll). Kept in memory, that would hide everything from the optimizer. So each
// function that needs the state gets it as a last parameter, from a constant in the kernel:
//
//	define i32 @f() {                          define i32 @f(i32 %state) {
//	  %n = call i32 @omp_get_thread_num()        %n = call i32 @in.omp_get_thread_num(i32 %state)
//
// After inlining, the runtime's tests fold away, and a combined construct is a plain loop. A function whose
// signature cannot change finds the state in shared memory, where its callers leave it.

// The states in which kernels start.
const (
	genericState = 1
	spmdState    = 2
)

// loopBytes is the size of %omp.loop in runtime/dynamic.ll.
const loopBytes = 40

type lowerer struct {
	*program
	builder
	runtime *runtime
	numbers map[*function]uint64 // of the regions that workers run
	starts  map[*function]*kernel

	// Of the current function.
	state, loop, zero *ir.Value
}

func lower(p *program, r *runtime) {
	l := &lowerer{program: p, runtime: r, numbers: map[*function]uint64{}, starts: map[*function]*kernel{}}
	l.checkEntries()
	for _, f := range p.withCallers(l.usesState) {
		if f.needsState = true; f.takesState() {
			f.ValueType = l.withState(f.ValueType)
			f.Params = append(slices.Clip(f.Params), f.NewValue(ir.OpParam, ir.I32, uint64(len(f.Params))))
		}
	}
	usesRuntime := p.withCallers(func(f *function) bool { return len(f.entryCalls) > 0 })
	for _, k := range p.kernels {
		if slices.Contains(usesRuntime, k.function) {
			l.planKernel(k)
		}
	}
	for _, f := range usesRuntime {
		if f != p.unknown {
			l.lowerFunction(f)
		}
	}
}

func (l *lowerer) usesState(f *function) bool {
	return f.isCallback || slices.ContainsFunc(f.entryCalls, func(v *ir.Value) bool {
		entry := entryOf(f.Func, v)
		return isFork(entry) || l.runtime.takesState(entry)
	})
}

// takesState reports whether the function has the state as a parameter.
func (f *function) takesState() bool {
	return f.needsState && f.Func != nil && !f.IsKernel() && !f.addressTaken && !f.Module.Types.Composite(f.ValueType).Variadic
}

func (l *lowerer) withState(t ir.Type) ir.Type {
	return l.Types.Func(append(slices.Clip(l.Types.Composite(t).Elems), ir.I32), false)
}

func (l *lowerer) checkEntries() {
	for _, f := range l.functions {
		if f.isCallback && f.addressTaken {
			panic(f.Errorf(0, "a reduction's function is also used as a value"))
		}
		for _, v := range f.entryCalls {
			switch entry := entryOf(f.Func, v); {
			case isFork(entry):
				l.checkFork(f, v)
			case entry == targetInit:
				if _, ok := l.configuration(f, v); !ok {
					f.Refuse(v, "@%s does not get a kernel environment like that of clang 22", entry)
				}
			case !l.runtime.serves(entry):
				f.Refuse(v, "the OpenMP device runtime has no @%s", entry)
			case entry == allocShared && promisedAlign(v) > granuleBytes:
				f.Refuse(v, "@%s cannot align this variable to more than %d bytes", entry, granuleBytes)
			case beginsLoop(entry) && (len(v.Args) < 3 || !v.Args[len(v.Args)-2].Is(1)):
				f.Refuse(v, "the step that @%s gets must be 1", entry)
			}
		}
	}
}

func (l *lowerer) planKernel(k *kernel) {
	k.raiseBound()
	l.runtime.threads = max(l.runtime.threads, min(k.threads, ir.MaxThreads))
	l.runtime.reductionBytes = max(l.runtime.reductionBytes, k.reductionBytes)
	if l.starts[k.function] = k; k.start != nil {
		l.starts[k.start] = k
	}
}

func (l *lowerer) lowerFunction(f *function) {
	l.enter(f.Func)
	l.state, l.loop, l.zero = nil, nil, nil
	isFirst, guards := true, guardsOf(f)
	l.rewrite(func(v *ir.Value) {
		if isFirst {
			isFirst = false
			l.findState(f)
		}
		if guards[v] {
			l.call(guardBarrier, ir.Void, l.Zero(l.pointer()), l.Const(ir.I32, 0))
		}
		if v.Op == ir.OpCall {
			l.lowerCall(f, v)
		}
		l.Keep(v)
	})
	l.leave()
	f.Sweep()
}

// guardsOf returns where the pieces of code begin that LLVM's optimizer left to one thread when it made a generic
// kernel SPMD. It ends each with a barrier, but has none in front, so others may still be reading what it writes.
func guardsOf(f *function) map[*ir.Value]bool {
	guards := map[*ir.Value]bool{}
	for _, v := range f.entryCalls {
		if thread := v.Args[len(v.Args)-1]; entryOf(f.Func, v) == guardBarrier && entryOf(f.Func, thread) == hardwareThread {
			guards[thread] = true
		}
	}
	return guards
}

func (l *lowerer) findState(f *function) {
	switch k := l.starts[f]; {
	case f.IsKernel() && k.isGeneric:
		l.state = l.Const(ir.I32, genericState)
	case f.IsKernel():
		if l.state = l.Const(ir.I32, spmdState); k.start == nil {
			l.call("omp.begin_bare", ir.Void)
		}
	case f.takesState():
		l.state = f.Params[len(f.Params)-1]
	case f.needsState:
		l.state = l.call("omp.find_state", ir.I32)
	}
}

// lowerCall changes a call in place, or emits what replaces it.
func (l *lowerer) lowerCall(f *function, call *ir.Value) {
	entry, callee := entryOf(f.Func, call), l.functionAt(f, call.Args[0])
	switch {
	case isFork(entry):
		l.lowerFork(call, l.regionOf(f, call))
	case entry == targetInit:
		l.lowerInit(call, l.starts[f])
	case l.runtime.takesState(entry):
		args := slices.Concat([]*ir.Value{l.state}, call.CallArgs())
		if usesLoopState(entry) && len(args) > 1 {
			if l.loop == nil { // loops that share work do not nest within a function
				l.loop = l.newLocal(l.Types.Array(ir.I64, loopBytes/8), 8)
			}
			args[1] = l.loop
		}
		call.ReplaceWith(l.call(statePrefix+entry, call.Type, args...))
	case callee != nil && callee.takesState():
		call.AddArg(l.state)
		call.Aux = uint64(l.withState(call.AuxType()))
	case callee != nil && callee.needsState, callee == nil && entry == "" && l.unknown.needsState && call.Args[0].Op != ir.OpAsm:
		l.call("omp.leave_state", ir.Void, l.state)
	}
}
