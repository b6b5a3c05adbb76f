package isel

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A layout orders a function's blocks as machine IR wants them, and adds a block on each critical edge and
// one exit. The order is that of the dominator tree, except that what a loop dominates without containing
// it waits until the loop ends. So the lanes that a divergent branch sends one way finish all that only they
// can do before the wave turns to the others.
type layout struct {
	sources []*ir.Block // by machine block; nil for those that are added
	index   []int32     // by IR block
	targets [][2]int32  // by IR block: the machine blocks that its edges lead to

	items []item
	lists []struct{ first, last int32 } // of each cycle's items, after those outside all cycles
	preds []int32
}

// An item is a block, an edge out of it or the cycle that it heads, in the list of the cycle around it.
type item struct {
	block *ir.Block
	what  int8 // the index of a successor, or one of the constants below
	next  int32
}

const (
	itself = -1 - iota
	itsCycle
)

func (l *layout) arrange(facts *analysis.Set, out *mir.Func) {
	cycles, numBlocks := facts.Cycles(), facts.Func.NumBlocks()
	l.sources, l.items = l.sources[:0], append(l.items[:0], item{})
	l.index, l.targets = slab.Zeroed(l.index, numBlocks), slab.Zeroed(l.targets, numBlocks)
	l.lists = slab.Zeroed(l.lists, len(cycles.All)+1)
	for _, b := range facts.Dominators().Preorder() {
		cycle := cycles.Of(b)
		if cycle != nil && cycle.Header == b {
			l.add(cycle.Parent, b, itsCycle)
		}
		l.add(cycle, b, itself)
		for i, e := range b.Succs {
			if isCritical(b, i) {
				around := cycle
				for around != nil && !around.Contains(e.Block) {
					around = around.Parent
				}
				l.add(around, b, int8(i))
			}
		}
	}
	out.Blocks = slices.Grow(out.Blocks, len(l.items)+1)
	l.sources = slices.Grow(l.sources, len(l.items)+1)
	l.place(facts, out, 0, mir.NoLoop)
	l.sources, out.Blocks = append(l.sources, nil), append(out.Blocks, mir.Block{Loop: mir.NoLoop})
	l.connect(facts, out)
}

func isCritical(b *ir.Block, succ int) bool {
	return len(b.Succs) > 1 && len(b.Succs[succ].Block.Preds) > 1
}

func (l *layout) add(around *analysis.Cycle, b *ir.Block, what int8) {
	list := &l.lists[0]
	if around != nil {
		list = &l.lists[around.Index+1]
	}
	n := int32(len(l.items))
	l.items = append(slab.Grown(l.items, 1), item{block: b, what: what})
	if list.last == 0 {
		list.first = n
	} else {
		l.items[list.last].next = n
	}
	list.last = n
}

func (l *layout) place(facts *analysis.Set, out *mir.Func, list int, loop int32) {
	for i := l.lists[list].first; i != 0; i = l.items[i].next {
		it, here := l.items[i], int32(len(out.Blocks))
		switch it.what {
		case itsCycle:
			cycle, inner := facts.Cycles().Of(it.block), int32(len(out.Loops))
			out.Loops = append(out.Loops, mir.Loop{Header: here, Parent: loop, Divergent: facts.Uniformity().DivergentExits(cycle)})
			l.place(facts, out, cycle.Index+1, inner)
			out.Loops[inner].Latch = int32(len(out.Blocks)) - 1
			continue
		case itself:
			l.index[it.block.ID], l.sources = here, append(l.sources, it.block)
		default:
			l.targets[it.block.ID][it.what], l.sources = here, append(l.sources, nil)
		}
		out.Blocks = append(out.Blocks, mir.Block{Loop: loop})
	}
}

// connect gives the machine blocks their edges. Predecessors are listed in the order of the blocks.
func (l *layout) connect(facts *analysis.Set, out *mir.Func) {
	exit := int32(len(out.Blocks)) - 1
	for _, b := range facts.Dominators().Preorder() {
		targets := l.targets[b.ID][:len(b.Succs)]
		for i, e := range b.Succs {
			if isCritical(b, i) {
				out.Blocks[targets[i]].SetSuccs(l.index[e.Block.ID])
			} else {
				targets[i] = l.index[e.Block.ID]
			}
		}
		if len(targets) == 0 {
			targets = append(targets, exit)
		}
		out.Blocks[l.index[b.ID]].SetSuccs(targets...)
	}
	l.preds = out.LinkPreds(l.preds)
}

// carrier returns the machine block from which edge i of a block enters its target.
func (l *layout) carrier(b *ir.Block, i int) int32 {
	if isCritical(b, i) {
		return l.targets[b.ID][i]
	}
	return l.index[b.ID]
}
