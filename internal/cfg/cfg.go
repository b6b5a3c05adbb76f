// Package cfg brings control flow into the normal forms that the optimizer and the back ends rely on.
package cfg

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// A Normalizer holds the scratch memory of the transformations. Each takes a swept function and leaves it
// swept, and costs one look at the blocks when there is nothing to do.
type Normalizer struct {
	build   ir.Builder
	edges   []ir.Edge // each as its source, and an index into the successors of that
	blocks  []*ir.Block
	ranges  []caseRange
	escapes []escape
	updater Updater
}

// Normalize gives a function the control flow that a back end takes: no switch, no unreachable block, at most one
// ret, no branch with equal targets, and only natural loops, each with a preheader, one latch and an exit.
func (n *Normalizer) Normalize(s *analysis.Set) {
	removeUnreachable(s)
	n.LowerSwitches(s)
	n.MakeReducible(s)
	n.SimplifyLoops(s)
	n.endLoops(s)
	n.UnifyReturns(s)
	n.SeparateTargets(s)
}

func removeUnreachable(s *analysis.Set) {
	if len(s.Order()) < len(s.Func.Blocks) {
		s.Func.RemoveUnreachable()
		sweep(s)
	}
}

func sweep(s *analysis.Set) {
	s.Func.Sweep()
	s.ValuesChanged()
}

// UnifyReturns leaves at most one ret.
func (n *Normalizer) UnifyReturns(s *analysis.Set) {
	n.blocks = n.blocks[:0]
	for _, b := range s.Func.Blocks {
		if len(b.Succs) == 0 && b.Terminator().Op == ir.OpRet {
			n.blocks = append(n.blocks, b)
		}
	}
	if len(n.blocks) < 2 {
		return
	}
	exit := s.Func.NewBlock()
	n.build.Begin(exit)
	n.build.Pos = n.blocks[0].Terminator().Pos
	var result []*ir.Value
	if t := s.Func.ResultType(); t != ir.Void {
		result = append(result, exit.NewPhi(t))
	}
	n.build.Emit(ir.OpRet, ir.Void, 0, result...)
	for _, b := range n.blocks {
		ret := b.Terminator()
		for _, returned := range ret.Args {
			result[0].AddArg(returned)
		}
		ret.Reset(ir.OpBr)
		b.AddSucc(exit)
	}
	s.ValuesChanged()
}

// SeparateTargets leaves no conditional branch with equal targets. One that a phi depends on gets a block on an edge.
func (n *Normalizer) SeparateTargets(s *analysis.Set) {
	folded := false
	for _, b := range s.Func.Blocks {
		if len(b.Succs) != 2 || b.Succs[0].Block != b.Succs[1].Block || b.Terminator().Op != ir.OpCondBr {
			continue
		}
		yes, no := b.Succs[0], b.Succs[1]
		if slices.ContainsFunc(yes.Block.Phis(), func(phi *ir.Value) bool { return phi.Args[yes.Index] != phi.Args[no.Index] }) {
			b.SplitEdge(1)
			continue
		}
		b.RemoveSucc(1)
		b.Terminator().Reset(ir.OpBr)
		folded = true
	}
	if folded {
		sweep(s)
	}
}

// Funnel leads edges that have one target through a new block, which it returns. Each edge is given as its source,
// and an index into the successors of that: as it is listed in the target's Preds, of which edges must be a copy.
func Funnel(edges []ir.Edge) *ir.Block {
	target := targetOf(edges[0]).Block
	f := target.Func
	funnel := f.NewBlock()
	funnel.AddSucc(target)
	for _, phi := range target.Phis() {
		if phi.Op != ir.OpPhi {
			continue
		}
		merged := phi.Args[targetOf(edges[0]).Index]
		if slices.ContainsFunc(edges, func(e ir.Edge) bool { return phi.Args[targetOf(e).Index] != merged }) {
			merged = appendPhi(funnel, phi.Type, len(edges))
			for _, e := range edges {
				merged.AddArg(phi.Args[targetOf(e).Index])
			}
		}
		phi.AddArg(merged)
	}
	funnel.Insert(len(funnel.Values), f.NewValue(ir.OpBr, ir.Void, 0))
	for _, e := range edges {
		e.Block.Redirect(e.Index, funnel)
	}
	return funnel
}

func targetOf(e ir.Edge) ir.Edge { return e.Block.Succs[e.Index] }

// appendPhi adds a phi with room for its arguments to a block that holds nothing else yet.
func appendPhi(b *ir.Block, t ir.Type, numArgs int) *ir.Value {
	phi := b.Func.NewValue(ir.OpPhi, t, 0)
	phi.Args = b.Func.NewList(numArgs)[:0]
	b.Insert(len(b.Values), phi)
	return phi
}
