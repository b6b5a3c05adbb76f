package openmp

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// A program is a module's call graph, with what that says of the threads that run each function.
type program struct {
	*ir.Module
	warp      uint32
	functions []*function // those with a body
	byGlobal  []*function
	kernels   []*kernel

	// unknown stands for the target of an indirect or external call. It calls all whose address is taken.
	unknown *function
}

type function struct {
	*ir.Func
	callees, callers []edge
	entryCalls       []*ir.Value // of the runtime's entry points
	addressTaken     bool        // otherwise than for the runtime
	isCallback       bool        // of a reduction

	places     places
	threads    uint32 // the most in any block that runs it, or unbounded
	mayRecurse bool

	needsState bool
}

type edge struct {
	*function
	forks bool // the callee is a parallel region
}

// places is a set of the kinds of thread that can run a function.
type places uint8

const (
	onMain    places = 1 << iota // a generic kernel's main thread, outside regions: only it hands regions to other threads
	inGeneric                    // a thread in a region of a generic kernel
	inSPMD                       // any thread of an SPMD kernel
	anywhere  = onMain | inGeneric | inSPMD
)

const unbounded = ir.MaxThreads + 1

func newProgram(m *ir.Module, warp int) *program {
	p := &program{Module: m, warp: uint32(warp), byGlobal: make([]*function, len(m.Globals)), unknown: &function{}}
	taken := m.AddressTakenExcept(func(f *ir.Func, call *ir.Value) bool { return takesFunctions(entryOf(f, call)) })
	for _, f := range m.Definitions() {
		own := &function{Func: f, addressTaken: taken[f.Index] && !f.IsKernel()}
		p.functions, p.byGlobal[f.Index] = append(p.functions, own), own
		if own.addressTaken {
			p.unknown.calls(own, false)
		}
	}
	for _, f := range p.functions {
		for call := range callsIn(f.Func) {
			p.noteCall(f, call)
		}
	}
	for _, f := range p.functions {
		if f.IsKernel() {
			p.kernels = append(p.kernels, p.newKernel(f))
		}
	}
	return p
}

// functionAt returns the function with a body whose address v is, or nil.
func (p *program) functionAt(f *function, v *ir.Value) *function {
	if g := f.GlobalOf(intake.WithoutCasts(v)); g != nil && g.Index < len(p.byGlobal) {
		return p.byGlobal[g.Index]
	}
	return nil
}

func (f *function) calls(callee *function, forks bool) {
	f.callees, callee.callers = append(f.callees, edge{callee, forks}), append(callee.callers, edge{f, forks})
}

func (p *program) noteCall(f *function, call *ir.Value) {
	name := entryOf(f.Func, call)
	if name != "" {
		f.entryCalls = append(f.entryCalls, call)
	}
	switch callee := p.functionAt(f, call.Args[0]); {
	case callee != nil:
		f.calls(callee, false)
	case isFork(name):
		f.calls(p.regionOf(f, call), true)
	case isReduction(name):
		for _, arg := range call.Args[1:] {
			if callback := p.functionAt(f, arg); callback != nil {
				callback.isCallback = true
				f.calls(callback, false)
			}
		}
	case name == "" && call.Args[0].Op != ir.OpAsm:
		f.calls(p.unknown, false)
	}
}

// regionOf returns the outlined body that a fork runs, or p.unknown.
func (p *program) regionOf(f *function, fork *ir.Value) *function {
	if len(fork.Args) > forkCount {
		if region := p.functionAt(f, fork.Args[forkRegion]); region != nil {
			return region
		}
	}
	return p.unknown
}

// findPlaces hands each kernel's kind of thread and size of block down the call graph.
func (p *program) findPlaces() {
	var work []*function
	reach := func(f *function, at places, threads uint32) {
		if at&^f.places != 0 || threads > f.threads {
			f.places, f.threads, work = f.places|at, max(f.threads, threads), append(work, f)
		}
	}
	for _, k := range p.kernels {
		switch {
		case k.isGeneric:
			reach(k.function, onMain, k.threads)
		case k.start != nil && k.threads == unbounded: // its environment cannot be read
			reach(k.function, anywhere, k.threads)
		default:
			reach(k.function, inSPMD, k.threads)
		}
	}
	for _, f := range p.functions {
		if !f.IsKernel() && (!f.Linkage.IsLocal() || f.addressTaken) {
			reach(f, anywhere, unbounded)
		}
	}
	for n := 0; n < len(work); n++ {
		f := work[n]
		for _, callee := range f.callees {
			at := f.places
			if callee.forks && at&onMain != 0 {
				at = at&^onMain | inGeneric
			}
			reach(callee.function, at, f.threads)
		}
	}
}

// findRecursion peels off the functions that call none or that none calls. What stays is on a cycle, or between two.
func (p *program) findRecursion() {
	all := append(slices.Clip(p.functions), p.unknown)
	type degree struct{ callers, callees int }
	left := make(map[*function]*degree, len(all))
	var peeled []*function
	peel := func(f *function) {
		if d := left[f]; f.mayRecurse && (d.callers == 0 || d.callees == 0) {
			f.mayRecurse, peeled = false, append(peeled, f)
		}
	}
	for _, f := range all {
		f.mayRecurse, left[f] = true, &degree{len(f.callers), len(f.callees)}
		peel(f)
	}
	for n := 0; n < len(peeled); n++ {
		for _, e := range peeled[n].callees {
			left[e.function].callers--
			peel(e.function)
		}
		for _, e := range peeled[n].callers {
			left[e.function].callees--
			peel(e.function)
		}
	}
}

// withCallers returns the functions that pass a test, and all that lead to one.
func (p *program) withCallers(test func(*function) bool) []*function {
	return closure(slices.DeleteFunc(slices.Clone(p.functions), func(f *function) bool { return !test(f) }),
		func(f *function) []edge { return f.callers })
}

// closure adds to a list of distinct functions all that edges lead to.
func closure(list []*function, edges func(*function) []edge) []*function {
	seen := make(map[*function]bool, len(list))
	for _, f := range list {
		seen[f] = true
	}
	for n := 0; n < len(list); n++ {
		for _, e := range edges(list[n]) {
			if !seen[e.function] {
				seen[e.function], list = true, append(list, e.function)
			}
		}
	}
	return list
}
