package cfg

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// SimplifyLoops gives each natural loop one back edge, and a preheader: a block that has no other successor, and
// from which the only edge from outside comes.
func (n *Normalizer) SimplifyLoops(s *analysis.Set) {
	for _, c := range s.Cycles().All {
		if c.Irreducible {
			continue
		}
		if entering := n.edgesTo(c, false); len(entering) > 1 || len(entering[0].Block.Succs) > 1 {
			Funnel(entering)
		}
		if back := n.edgesTo(c, true); len(back) > 1 {
			Funnel(back)
		}
	}
}

// endLoops gives each endless loop an exit that is never taken, so that all blocks lead to the function's end.
func (n *Normalizer) endLoops(s *analysis.Set) {
	for _, c := range s.Cycles().All {
		leaves := func(e ir.Edge) bool { return !c.Contains(e.Block) }
		if c.Parent != nil || slices.ContainsFunc(c.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Succs, leaves) }) {
			continue // an inner loop leads back to the outer one
		}
		latch, exit := Funnel(n.edgesTo(c, true)), s.Func.NewBlock()
		exit.Insert(0, s.Func.NewValue(ir.OpUnreachable, ir.Void, 0))
		latch.Terminator().Reset(ir.OpCondBr, s.Func.Bool(true))
		latch.AddSucc(exit)
	}
}

func (n *Normalizer) edgesTo(c *analysis.Cycle, fromInside bool) []ir.Edge {
	n.edges = n.edges[:0]
	for _, e := range c.Header.Preds {
		if c.Contains(e.Block) == fromInside {
			n.edges = append(n.edges, e)
		}
	}
	return n.edges
}

// DedicateExits makes every block that a cycle exits to have all its predecessors in the cycle. SimplifyLoops keeps that so.
func (n *Normalizer) DedicateExits(s *analysis.Set) {
	cycles := s.Cycles()
	if len(cycles.All) == 0 {
		return
	}
	byCycle := func(a, b ir.Edge) int { return cycles.Of(a.Block).Index - cycles.Of(b.Block).Index }
	for _, b := range cycles.Order {
		n.edges = n.edges[:0]
		for _, e := range b.Preds {
			if c := cycles.Of(e.Block); c != nil && !c.Contains(b) {
				n.edges = append(n.edges, e)
			}
		}
		slices.SortStableFunc(n.edges, byCycle)
		for rest := n.edges; len(rest) > 0; {
			size := 1
			for size < len(rest) && byCycle(rest[0], rest[size]) == 0 {
				size++
			}
			if size < len(b.Preds) {
				Funnel(rest[:size])
			}
			rest = rest[size:]
		}
	}
}

// An escape is a use of a value outside the innermost cycle that defines it.
type escape struct {
	cycle       *analysis.Cycle
	value, user *ir.Value
	arg         int
}

// CloseLoops is DedicateExits and SimplifyLoops, and then makes the phis in a cycle's exits the only users of its
// values outside it (loop-closed SSA), so that a pass can copy a loop and mend only those.
func (n *Normalizer) CloseLoops(s *analysis.Set) {
	if len(s.Cycles().All) == 0 {
		return
	}
	removeUnreachable(s)
	n.DedicateExits(s)
	n.SimplifyLoops(s)
	// The new phis may be in an outer cycle, and escape from that in turn.
	for n.findEscapes(s.Cycles()) {
		for i, e := range n.escapes {
			if i == 0 || e.cycle != n.escapes[i-1].cycle {
				n.findExits(e.cycle)
			}
			if i == 0 || e.value != n.escapes[i-1].value {
				n.defineAtExits(s, e.value)
			}
			e.user.SetArg(e.arg, n.updater.AtEnd(UseBlock(e.user, e.arg)))
		}
		sweep(s)
	}
}

func (n *Normalizer) findEscapes(cycles *analysis.Cycles) bool {
	n.escapes = n.escapes[:0]
	for _, b := range cycles.Order {
		for _, v := range b.Values {
			for i, arg := range v.Args {
				if arg.Block == nil || arg.Block == b && v.Op != ir.OpPhi {
					continue
				}
				if c := cycles.Of(arg.Block); c != nil && !c.Contains(UseBlock(v, i)) {
					n.escapes = append(n.escapes, escape{c, arg, v, i})
				}
			}
		}
	}
	slices.SortStableFunc(n.escapes, func(a, b escape) int { return cmp.Or(a.cycle.Index-b.cycle.Index, int(a.value.ID-b.value.ID)) })
	return len(n.escapes) > 0
}

func (n *Normalizer) findExits(c *analysis.Cycle) {
	n.blocks = n.blocks[:0]
	for b, i := range c.Exits() {
		if exit := b.Succs[i]; exit.Index == 0 {
			n.blocks = append(n.blocks, exit.Block)
		}
	}
}

func (n *Normalizer) defineAtExits(s *analysis.Set, v *ir.Value) {
	n.updater.Begin(s, v.Type)
	for _, exit := range n.blocks {
		if s.Dominators().Dominates(v.Block, exit) {
			n.updater.Define(exit, exit.NewPhi(v.Type, slices.Repeat([]*ir.Value{v}, len(exit.Preds))...))
		}
	}
}
