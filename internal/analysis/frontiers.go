package analysis

import (
	"iter"

	"github.com/simtc/simtc/internal/ir"
)

// Frontiers holds the dominance frontier of each block: the blocks that it does not strictly dominate, although
// it dominates one of their predecessors.
type Frontiers struct{ blocks lists[*ir.Block] }

// Frontiers returns the dominance frontiers, in time proportional to their size.
func (s *Set) Frontiers() *Frontiers {
	f := &s.frontiers
	if !s.stale(haveFrontiers) {
		return f
	}
	f.blocks.reset(s.Func.NumBlocks())
	tree := s.Dominators()
	for _, join := range s.Order() {
		idom := tree.Idom(join)
		for _, e := range join.Preds {
			for b := e.Block; b != nil && b != idom && f.blocks.newest(b.ID) != join; b = tree.Idom(b) {
				f.blocks.push(b.ID, join)
			}
		}
	}
	return f
}

// Of returns the frontier of a reachable block.
func (f *Frontiers) Of(b *ir.Block) iter.Seq[*ir.Block] { return f.blocks.all(b.ID) }
