package analysis

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A joinFinder finds the blocks where lanes meet again after they have parted: those that two disjoint paths
// reach (Rosemann, Moll and Hack, "An abstract interpretation for SPMD divergence on reducible control flow
// graphs", 2021).
//
// Each edge on which lanes part gets a label. Labels flow forwards, and where two meet there is a join, with
// a new label. A label crosses all that its block dominates in one step, to the dominance frontier, and the walk
// ends once one block holds all the lanes, so it seldom takes more than a few steps.
//
// A walk stays in one iteration of one cycle, whose back edges lead to a place after its last block. If a label leaves
// the cycle, the exits are divergent, and a walk in the parent starts from all of them.
type joinFinder struct {
	*Uniformity
	ready     bool
	tree      *DomTree
	frontiers *Frontiers
	reach     []int32 // by block: the last position that it dominates
	joined    []bool  // by block

	origin   *ir.Block
	within   *Cycle  // nil for the whole function
	end      int32   // the position that stands for the next iteration
	labels   []int32 // by position; 0 unless pending
	pending  minHeap // of positions
	newLabel int32
}

func (j *joinFinder) reset(u *Uniformity) { j.Uniformity, j.ready = u, false }

// prepare is put off, because many functions have no divergent branch.
func (j *joinFinder) prepare() {
	j.ready, j.tree, j.frontiers, j.newLabel = true, j.set.Dominators(), j.set.Frontiers(), 0
	j.labels = slab.Zeroed(j.labels, len(j.cycles.Order)+1)
	j.joined = slab.Zeroed(j.joined, j.set.Func.NumBlocks())
	j.reach = slab.Zeroed(j.reach, j.set.Func.NumBlocks())
	for position, b := range slices.Backward(j.cycles.Order) {
		j.reach[b.ID] = max(j.reach[b.ID], int32(position))
		if idom := j.tree.Idom(b); idom != nil {
			j.reach[idom.ID] = max(j.reach[idom.ID], j.reach[b.ID])
		}
	}
}

func (j *joinFinder) afterBranch(b *ir.Block) {
	j.start(b, j.cycles.Of(b))
	for _, e := range b.Succs {
		j.send(j.label(), e.Block)
	}
	j.walk()
}

func (j *joinFinder) afterCycle(c *Cycle) {
	j.start(c.Header, c.Parent)
	for b, i := range c.Exits() {
		j.send(j.label(), b.Succs[i].Block)
	}
	j.walk()
}

func (j *joinFinder) start(origin *ir.Block, within *Cycle) {
	if !j.ready {
		j.prepare()
	}
	j.origin, j.within, j.end = origin, within, int32(len(j.cycles.Order))
	if within != nil {
		j.end = within.start + within.size
	}
}

func (j *joinFinder) label() int32 {
	j.newLabel++
	return j.newLabel
}

func (j *joinFinder) walk() {
	for len(j.pending) > 0 {
		position := j.pending.pop()
		label := j.labels[position]
		j.labels[position] = 0
		if len(j.pending) > 0 {
			j.passOn(label, j.cycles.Order[position])
		}
	}
}

func (j *joinFinder) passOn(label int32, from *ir.Block) {
	child := j.childAt(from)
	if child != nil && child.Irreducible {
		for b, i := range child.Exits() {
			j.send(label, b.Succs[i].Block)
		}
		return
	}
	if j.reach[from.ID] >= j.end {
		j.markExits(j.within)
	}
	for b := range j.frontiers.Of(from) {
		if b != from {
			j.send(label, b)
		}
	}
}

func (j *joinFinder) send(label int32, to *ir.Block) {
	if j.within != nil && !j.within.Contains(to) {
		j.markExits(j.within)
		return
	}
	child := j.childAt(to)
	position := j.cycles.position[to.ID]
	if child != nil {
		position = child.start
	} else if j.within != nil && to == j.within.Header {
		position = j.end
	}
	switch j.labels[position] {
	case 0:
		j.labels[position] = label
		j.pending.push(position)
	case label:
	default:
		j.labels[position] = j.label()
		j.join(to, child)
	}
}

// childAt returns the cycle directly inside the walk's own that holds b, or nil.
func (j *joinFinder) childAt(b *ir.Block) (child *Cycle) {
	for c := j.cycles.Of(b); c != j.within; c = c.Parent {
		child = c
	}
	return child
}

func (j *joinFinder) join(b *ir.Block, child *Cycle) {
	if !j.joined[b.ID] {
		j.joined[b.ID] = true
		j.markJoin(b)
	}
	if child != nil && child.Irreducible {
		j.markOutOfStep(child)
	}
	// Any entry of an irreducible cycle could count as the start of an iteration. Lanes are sure to meet in the
	// same one only if they pass no entry on the way.
	for c := j.within; c != nil && c.Irreducible && !j.strictlyDominates(j.origin, b) && !j.strictlyDominates(c.Header, b); c = c.Parent {
		j.markOutOfStep(c)
	}
}

func (j *joinFinder) strictlyDominates(a, b *ir.Block) bool { return a != b && j.tree.Dominates(a, b) }

// A minHeap is a binary heap. Unlike container/heap it boxes nothing.
type minHeap []int32

func (h *minHeap) push(x int32) {
	*h = append(*h, x)
	heap := *h
	for i := len(heap) - 1; i > 0 && heap[(i-1)/2] > x; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], x
	}
}

func (h *minHeap) pop() int32 {
	heap, last := *h, len(*h)-1
	least := heap[0]
	heap[0], *h = heap[last], heap[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && heap[child+1] < heap[child] {
			child++
		}
		if heap[i] <= heap[child] {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	return least
}
