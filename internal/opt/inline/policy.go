package inline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/clone"
	"github.com/simtc/simtc/internal/opt/cost"
	"github.com/simtc/simtc/internal/target"
)

// The most that a copy may cost, after its constant arguments are folded.
const (
	tiny        = 30   // no more than the call, so it is copied however large the caller is
	ordinary    = 500  // for any call
	freesArrays = 3500 // for one that is passed an alloca, which can then be kept in registers
	fewCopies   = 1500 // for all the further copies of a function together
	mostGrowth  = 100_000
)

// mostFree is how many instructions count as one if they cost nothing, so that copies of those cannot double for ever.
const mostFree = 32

func anyMustInline(funcs []*ir.Func) bool {
	return slices.ContainsFunc(funcs, func(f *ir.Func) bool { return !f.IsKernel() && f.Attrs.Has("alwaysinline") })
}

func callHas(call *ir.Value, callee *ir.Func, attribute string) bool {
	return callee.Attrs.Has(attribute) || call.Notes != nil && call.Notes.Call != nil && call.Notes.Call.Attrs.Has(attribute)
}

// canInline also leaves alone the functions that are still being worked on, which ends recursion.
func (in *inliner) canInline(call *ir.Value, callee *ir.Func) bool {
	if callee == nil || len(callee.Blocks) == 0 || callee.Linkage.IsReplaceable() || call.AuxType() != callee.ValueType {
		return false
	}
	if n := in.node(callee); n.stage == active || n.growsStack || in.Module.Types.Composite(callee.ValueType).Variadic || callHas(call, callee, "noinline") {
		return false
	}
	return callHas(call, callee, "alwaysinline") || in.optimizer != nil && in.keepsDenormalMode(callee)
}

// keepsDenormalMode reports whether a callee's arithmetic means the same in the caller. In PTX each function has
// its own mode; on AMD all have the kernel's.
func (in *inliner) keepsDenormalMode(callee *ir.Func) bool {
	if in.Module.Vendor != target.NVIDIA || callee.FlushesDenormals(ir.F32) == in.FlushesDenormals(ir.F32) ||
		strings.HasPrefix(cmp.Or(callee.Attrs.Value("denormal-fp-math-f32"), callee.Attrs.Value("denormal-fp-math")), "dynamic") {
		return true
	}
	isFloat := func(v *ir.Value) bool { return v.Type.IsFloat() }
	computes := func(v *ir.Value) bool { return !v.IsPlainAccess() && slices.ContainsFunc(v.Args, isFloat) }
	return !slices.ContainsFunc(callee.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, computes) })
}

// isWorthCopying expects the callee's parameters to be bound.
func (in *inliner) isWorthCopying(call *ir.Value, callee *ir.Func) bool {
	n := in.node(callee)
	if n.cost <= tiny || callHas(call, callee, "alwaysinline") && in.grown < 10*mostGrowth {
		return true
	}
	limit := max(ordinary, fewCopies/max(n.calls-1, 1))
	if slices.ContainsFunc(call.Args[1:], pointsToAlloca) {
		limit = max(limit, freesArrays)
	}
	if in.grown > mostGrowth {
		limit = tiny
	}
	if n.cost <= limit || !slices.ContainsFunc(call.Args[1:], (*ir.Value).IsConstant) {
		return n.cost <= limit
	}
	folded := in.Measure(n.region, limit)
	return max(folded.Cost, folded.Values/mostFree) <= limit
}

func pointsToAlloca(ptr *ir.Value) bool {
	for steps := 0; steps < 8 && (ptr.Op == ir.OpGEP || ptr.Op == ir.OpAddrSpaceCast); steps++ {
		ptr = ptr.Args[0].Resolved()
	}
	return ptr.Op == ir.OpAlloca || ptr.Op == ir.OpParam && ptr.Type.IsPointer() && ptr.Type.Space() == ir.Private
}

// describe notes the region and the cost of the function in in.facts, for its copies.
func (in *inliner) describe(n *node) {
	n.region = clone.Region{Blocks: slices.Clone(in.facts.Order())}
	values := 0
	for _, b := range n.region.Blocks {
		values += len(b.Values)
	}
	n.cost = max(cost.OfBlocks(n.region.Blocks), values/mostFree)
	if len(n.region.Blocks) > 2 {
		for _, c := range in.facts.Cycles().All {
			n.region.Irreducible = n.region.Irreducible || c.Irreducible
		}
	}
}
