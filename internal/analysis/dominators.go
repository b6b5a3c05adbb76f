package analysis

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A DomTree is the tree of dominators of the reachable blocks. It is found by the Semi-NCA algorithm
// (Georgiadis, Tarjan and Werneck, "Finding dominators in practice", 2006).
type DomTree struct {
	nodes    []domNode // by block
	preorder []*ir.Block

	links []domLink // by the search's number
	path  []int32
}

type domNode struct {
	idom        *ir.Block
	first, size int32 // its subtree in preorder; the size of an unreachable block's is 0
	next        int32 // while laying out: where the subtree of its next child starts
	depth       int32
}

// A domLink is a node of the forest over which semidominators are minimized.
type domLink struct {
	ancestor, least, semi, idom int32
}

// Dominators returns the tree of dominators.
func (s *Set) Dominators() *DomTree {
	t := &s.dominators
	if s.stale(haveDominators) {
		t.nodes = slab.Zeroed(t.nodes, s.Func.NumBlocks())
		t.findParents(s.searched())
		t.layOut(s.Order())
	}
	return t
}

// Idom returns the immediate dominator of b: nil for the entry and for an unreachable block.
func (t *DomTree) Idom(b *ir.Block) *ir.Block { return t.nodes[b.ID].idom }

// Depth returns the number of blocks that strictly dominate b.
func (t *DomTree) Depth(b *ir.Block) int { return int(t.nodes[b.ID].depth) }

// Dominates reports whether every path to b goes through a, which may be b. It is false if either is unreachable.
func (t *DomTree) Dominates(a, b *ir.Block) bool {
	x, y := &t.nodes[a.ID], &t.nodes[b.ID]
	return uint32(y.first-x.first) < uint32(x.size) && y.size != 0
}

// Common returns the nearest block that dominates two reachable ones.
func (t *DomTree) Common(a, b *ir.Block) *ir.Block {
	for !t.Dominates(a, b) {
		a = t.Idom(a)
	}
	return a
}

// Preorder returns the reachable blocks, each followed at once by all that it dominates.
func (t *DomTree) Preorder() []*ir.Block { return t.preorder }

// Span returns the part of Preorder that b dominates.
func (t *DomTree) Span(b *ir.Block) (first, end int) {
	n := &t.nodes[b.ID]
	return int(n.first), int(n.first + n.size)
}

func (t *DomTree) findParents(d *search) {
	t.links = slab.Zeroed(t.links, len(d.nodes))
	for n := int32(len(d.nodes)) - 1; n > 0; n-- {
		semi := d.nodes[n].parent
		for _, e := range d.nodes[n].block.Preds {
			if pred := d.number[e.Block.ID]; pred > n {
				semi = min(semi, t.leastSemi(pred, n))
			} else if pred != unreached {
				semi = min(semi, pred)
			}
		}
		t.links[n] = domLink{ancestor: d.nodes[n].parent, least: semi, semi: semi}
	}
	for n := 1; n < len(d.nodes); n++ {
		idom := d.nodes[n].parent
		for idom > t.links[n].semi {
			idom = t.links[idom].idom
		}
		t.links[n].idom = idom
		t.nodes[d.nodes[n].block.ID].idom = d.nodes[idom].block
	}
}

// leastSemi returns the least semidominator of n and its ancestors numbered above limit, and compresses the path.
func (t *DomTree) leastSemi(n, limit int32) int32 {
	t.path = t.path[:0]
	for at := n; t.links[at].ancestor > limit; at = t.links[at].ancestor {
		t.path = append(t.path, at)
	}
	for _, at := range slices.Backward(t.path) {
		link := &t.links[at]
		above := t.links[link.ancestor]
		link.ancestor, link.least = above.ancestor, min(link.least, above.least)
	}
	return t.links[n].least
}

func (t *DomTree) layOut(order []*ir.Block) {
	for _, b := range slices.Backward(order) {
		n := &t.nodes[b.ID]
		n.size++
		if n.idom != nil {
			t.nodes[n.idom.ID].size += n.size
		}
	}
	t.preorder = slab.Zeroed(t.preorder, len(order))
	for _, b := range order {
		n := &t.nodes[b.ID]
		if n.idom != nil {
			parent := &t.nodes[n.idom.ID]
			n.first, n.depth = parent.next, parent.depth+1
			parent.next += n.size
		}
		n.next, t.preorder[n.first] = n.first+1, b
	}
}
