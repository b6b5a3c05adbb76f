package analysis

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A search is the depth-first search on which dominators and cycles are built. It numbers the reachable
// blocks in preorder.
type search struct {
	number   []int32 // by block; unreached if the entry does not lead there
	nodes    []searchNode
	reversed []*ir.Block // postorder
}

type searchNode struct {
	block  *ir.Block
	parent int32
	end    int32 // the number after those of its descendants
	todo   int32 // how many successors are still to be visited
}

const unreached = -1

// Order returns the reachable blocks in reverse postorder. Where the graph leaves a choice, a branch's first
// target comes first.
func (s *Set) Order() []*ir.Block { return s.searched().reversed }

// Reachable reports whether the entry leads to b.
func (s *Set) Reachable(b *ir.Block) bool { return s.searched().number[b.ID] != unreached }

func (s *Set) searched() *search {
	if s.stale(haveSearch) {
		s.search.run(s.Func)
	}
	return &s.search
}

func (d *search) run(f *ir.Func) {
	d.number = slab.Filled(d.number, f.NumBlocks(), unreached)
	d.nodes = slices.Grow(d.nodes[:0], len(f.Blocks))
	d.reversed = slices.Grow(d.reversed[:0], len(f.Blocks))
	for at := d.enter(f.Entry(), unreached); at != unreached; {
		node := &d.nodes[at]
		if node.todo == 0 {
			node.end = int32(len(d.nodes))
			d.reversed = append(d.reversed, node.block)
			at = node.parent
			continue
		}
		node.todo--
		if succ := node.block.Succs[node.todo].Block; d.number[succ.ID] == unreached {
			at = d.enter(succ, at)
		}
	}
	slices.Reverse(d.reversed)
}

func (d *search) enter(b *ir.Block, parent int32) int32 {
	d.number[b.ID] = int32(len(d.nodes))
	d.nodes = append(d.nodes, searchNode{block: b, parent: parent, todo: int32(len(b.Succs))})
	return d.number[b.ID]
}

// descends reports whether the node numbered n is root, or was reached through it.
func (d *search) descends(n, root int32) bool { return root <= n && n < d.nodes[root].end }
