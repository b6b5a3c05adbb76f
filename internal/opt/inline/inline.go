// Package inline replaces calls by the bodies of their functions, and removes the globals that nothing uses.
//
// A call is dear on a GPU: arguments go through fixed registers, arrays that are passed stay in memory, and
// the caller cannot tell what is uniform. So all but large functions with several callers are inlined.
//
// The call graph is walked depth first from what the module exports. On the way down, a function takes over
// the blocks of those that only it calls, and is tidied, so that functions which only dead code calls are
// never looked at. On the way up its other callees, which are optimized by then, are copied into it.
package inline

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/clone"
)

// An Optimizer is what the inliner needs done to functions.
type Optimizer interface {
	Tidy(*analysis.Set)   // enough to show which calls are live, and their constant arguments
	TidyAll([]*ir.Func)   // the same, perhaps at once
	Refine(*analysis.Set) // all that is better done once than in every copy
}

// A node is what is known of a function.
type node struct {
	stage   stage
	calls   int        // not less than there are
	pinned  bool       // it is exported, or its address is taken
	callees []*ir.Func // one for each call that counts towards their calls
	next    int        // the callee to visit next

	growsStack bool // it has an alloca that only its return frees

	region clone.Region // its body, once it is done
	cost   int
}

type stage uint8

const (
	unseen stage = iota
	active
	done
)

type inliner struct {
	clone.Copier
	optimizer Optimizer // nil to inline only what must be
	facts     *analysis.Set
	nodes     []node // by global
	allocas   []*ir.Value
	work      []*ir.Block
	rest      ir.Block
	copying   bool // and not only taking over
	changed   bool
	grown     int // the cost that was copied into the current function
}

// Run inlines calls throughout a module. Without an optimizer it inlines only functions that are alwaysinline.
// It works in the memory of facts, which must have the chip.
func Run(m *ir.Module, facts *analysis.Set, optimizer Optimizer) {
	funcs := m.Definitions()
	if optimizer == nil && !anyMustInline(funcs) {
		return
	}
	in := &inliner{facts: facts, optimizer: optimizer, nodes: make([]node, len(m.Globals))}
	in.countCalls(m, funcs)
	in.descendIntoKernels(funcs)
	var stack []*ir.Func
	for _, root := range funcs {
		switch n := in.node(root); {
		case n.stage == active:
			stack = append(stack, root)
		case n.stage == unseen && n.pinned:
			stack = append(stack, in.descend(root))
		}
		for len(stack) > 0 {
			f := stack[len(stack)-1]
			n := in.node(f)
			if n.next == len(n.callees) {
				in.ascend(f)
				stack = stack[:len(stack)-1]
				continue
			}
			if n.next++; in.node(n.callees[n.next-1]).stage == unseen {
				stack = append(stack, in.descend(n.callees[n.next-1]))
			}
		}
	}
}

func (in *inliner) node(f *ir.Func) *node { return &in.nodes[f.Index] }

func (in *inliner) countCalls(m *ir.Module, funcs []*ir.Func) {
	pin := func(g *ir.Global) { in.nodes[g.Index].pinned = true }
	for _, g := range m.Globals {
		if !isDiscardable(g) {
			pin(g)
		}
		if g.Init != nil && g.Kind != ir.Deleted {
			eachGlobalIn(m, g.Init, pin)
		}
	}
	for _, f := range funcs {
		eachGlobalOf(f, false, pin)
		in.recount(f)
	}
}

// recount replaces the calls that f is known to make by those that it makes now, and looks at its allocas again.
func (in *inliner) recount(f *ir.Func) {
	n := in.node(f)
	for _, callee := range n.callees {
		in.node(callee).calls--
	}
	n.callees, n.growsStack = n.callees[:0], false
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op != ir.OpCall {
				n.growsStack = n.growsStack || v.Op == ir.OpAlloca && !v.IsStaticAlloca()
				continue
			}
			skipAlias(f, v)
			if callee := f.Callee(v); callee != nil && len(callee.Blocks) > 0 {
				in.node(callee).calls++
				n.callees = append(n.callees, callee)
			}
		}
	}
}

// skipAlias makes a call of an alias one of the function that it stands for.
func skipAlias(f *ir.Func, call *ir.Value) {
	alias := f.GlobalOf(call.Args[0])
	if alias == nil || alias.Kind != ir.Alias || alias.Linkage.IsReplaceable() || alias.Init.Op != ir.OpGlobal {
		return
	}
	if g := f.GlobalOf(alias.Init); g.Type == alias.Type && !g.Linkage.IsReplaceable() {
		call.SetArg(0, f.Address(g))
	}
}

func (in *inliner) activate(f *ir.Func) {
	n := in.node(f)
	if n.stage = active; len(n.callees) > 0 {
		in.inlineCalls(f, false)
	}
}

// descendIntoKernels takes the first step for all of them together, since nothing waits for a kernel.
func (in *inliner) descendIntoKernels(funcs []*ir.Func) {
	kernels := slices.DeleteFunc(slices.Clone(funcs), func(f *ir.Func) bool { return !f.IsKernel() || in.node(f).calls > 0 })
	for _, f := range kernels {
		in.activate(f)
	}
	if in.optimizer != nil {
		in.optimizer.TidyAll(kernels)
	}
	for _, f := range kernels {
		in.recount(f)
	}
}

func (in *inliner) descend(f *ir.Func) *ir.Func {
	in.activate(f)
	if in.optimizer != nil {
		in.facts.Reset(f, in.facts.Chip)
		in.optimizer.Tidy(in.facts)
	}
	in.recount(f)
	return f
}

func (in *inliner) ascend(f *ir.Func) {
	n := in.node(f)
	if len(n.callees) > 0 {
		in.inlineCalls(f, true)
	}
	in.facts.Reset(f, in.facts.Chip)
	if n.calls > 0 && in.optimizer != nil {
		in.optimizer.Refine(in.facts)
		inferEffects(in.facts)
	}
	in.describe(n) // even without callers, since an indirect call can yet turn out to be one
	in.recount(f)
	n.stage = done
}
