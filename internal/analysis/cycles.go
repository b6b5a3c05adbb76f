package analysis

import (
	"cmp"
	"iter"
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// Cycles is the nest of a function's cycles (Havlak, "Nesting of reducible and irreducible loops", 1997). The
// outermost are the strongly connected regions, and the children of one are the cycles that remain without its header.
type Cycles struct {
	All []*Cycle // parents first, in the order of their headers

	// Order is a reverse postorder in which every cycle is contiguous. Only an edge to the header of a cycle
	// from within goes backwards.
	Order []*ir.Block

	innermost []*Cycle // by block
	position  []int32  // by block, in Order
	storage   []Cycle
	whole     Cycle // stands for the function in layOut
	work      []*ir.Block
	entries   []*ir.Block
}

// A Cycle is a loop, or a region like one that has several entries.
type Cycle struct {
	Index       int // in All
	Header      *ir.Block
	Parent      *Cycle
	Depth       int         // 1 for an outermost cycle
	Irreducible bool        // it has more than one entry
	Innermost   bool        // it has no children
	Blocks      []*ir.Block // its part of Order, which starts with the header and includes its children
	Entries     []*ir.Block // the blocks with an edge from outside, the header first

	nest        *Cycles
	start, size int32
	outer       *Cycle // while cycles are being found, an ancestor or nil
}

// Cycles returns the nest of cycles.
func (s *Set) Cycles() *Cycles {
	if s.stale(haveCycles) {
		s.cycles.find(s.searched())
		s.cycles.layOut(s.Order())
	}
	return &s.cycles
}

// Of returns the innermost cycle that holds b, or nil.
func (cs *Cycles) Of(b *ir.Block) *Cycle {
	if int(b.ID) >= len(cs.innermost) {
		return nil
	}
	return cs.innermost[b.ID]
}

// Depth returns the number of cycles that hold b.
func (cs *Cycles) Depth(b *ir.Block) int {
	if c := cs.Of(b); c != nil {
		return c.Depth
	}
	return 0
}

// Position returns the index of b in Order, or -1.
func (cs *Cycles) Position(b *ir.Block) int {
	if int(b.ID) >= len(cs.position) {
		return unreached
	}
	return int(cs.position[b.ID])
}

// Contains reports whether b is in the cycle, or in one of its children.
func (c *Cycle) Contains(b *ir.Block) bool {
	return uint32(int32(c.nest.Position(b))-c.start) < uint32(c.size)
}

// Ends returns the preheader and the latch of a natural loop that has one of each, and otherwise nil.
func (c *Cycle) Ends() (preheader, latch *ir.Block) {
	if c.Irreducible || len(c.Header.Preds) != 2 {
		return nil, nil
	}
	if preheader, latch = c.Header.Preds[0].Block, c.Header.Preds[1].Block; c.Contains(preheader) {
		preheader, latch = latch, preheader
	}
	if len(preheader.Succs) != 1 {
		return nil, nil
	}
	return preheader, latch
}

// Exits yields the edges that leave the cycle, each as a block and an index into its successors.
func (c *Cycle) Exits() iter.Seq2[*ir.Block, int] {
	return func(yield func(*ir.Block, int) bool) {
		for _, b := range c.Blocks {
			for i, e := range b.Succs {
				if !c.Contains(e.Block) && !yield(b, i) {
					return
				}
			}
		}
	}
}

// find visits the headers from the innermost out, and gathers each one's cycle backwards from its latches.
func (cs *Cycles) find(d *search) {
	cs.innermost = slab.Zeroed(cs.innermost, len(d.number))
	cs.entries = cs.entries[:0]
	cs.work = cs.work[:0]
	for n, node := range slices.Backward(d.nodes) {
		if slices.ContainsFunc(node.block.Preds, func(e ir.Edge) bool { return d.descends(d.number[e.Block.ID], int32(n)) }) {
			cs.work = append(cs.work, node.block)
		}
	}
	cs.storage = slab.Zeroed(cs.storage, len(cs.work))
	for i, header := range cs.work {
		cs.storage[i] = Cycle{Header: header, Innermost: true, nest: cs, size: 1}
	}
	for i := range cs.storage {
		cs.gather(&cs.storage[i], d)
	}
}

func (cs *Cycles) gather(c *Cycle, d *search) {
	firstEntry := len(cs.entries)
	cs.innermost[c.Header.ID] = c
	cs.work = cs.work[:0]
	cs.followPreds(c.Header, c, d)
	for len(cs.work) > 0 {
		b := cs.work[len(cs.work)-1]
		cs.work = cs.work[:len(cs.work)-1]
		if cs.innermost[b.ID] == nil {
			cs.innermost[b.ID] = c
			c.size++
			cs.followPreds(b, c, d)
		} else if child := cs.innermost[b.ID].outermost(); child != c {
			child.Parent, child.outer, c.Innermost = c, c, false
			c.size += child.size
			for _, entry := range child.Entries {
				cs.followPreds(entry, c, d)
			}
		}
	}
	c.Entries = slices.Clip(cs.entries[firstEntry:])
	c.Irreducible = len(c.Entries) > 1
}

// followPreds queues the predecessors of b that are in c. If there are others, b is an entry.
func (cs *Cycles) followPreds(b *ir.Block, c *Cycle, d *search) {
	isEntry := false
	for _, e := range b.Preds {
		if pred := d.number[e.Block.ID]; d.descends(pred, d.number[c.Header.ID]) {
			cs.work = append(cs.work, e.Block)
		} else if pred != unreached {
			isEntry = true
		}
	}
	if isEntry {
		cs.entries = append(cs.entries, b)
	}
}

func (c *Cycle) outermost() *Cycle {
	for c.outer != nil {
		if c.outer.outer != nil {
			c.outer = c.outer.outer
		}
		c = c.outer
	}
	return c
}

// layOut gives each cycle its room in Order when its header comes up, which is before its other blocks do.
func (cs *Cycles) layOut(order []*ir.Block) {
	cs.All = cs.All[:0]
	cs.Order = slab.Zeroed(cs.Order, len(order))
	cs.position = slab.Filled(cs.position, len(cs.innermost), unreached)
	cs.whole = Cycle{Blocks: cs.Order[:0]}
	for _, b := range order {
		c := cmp.Or(cs.innermost[b.ID], &cs.whole)
		if c.Header == b {
			parent := cmp.Or(c.Parent, &cs.whole)
			c.Index, c.Depth, c.start = len(cs.All), parent.Depth+1, parent.start+int32(len(parent.Blocks))
			c.Blocks = cs.Order[c.start : c.start : c.start+c.size]
			parent.Blocks = parent.Blocks[:len(parent.Blocks)+int(c.size)]
			cs.All = append(cs.All, c)
		}
		cs.position[b.ID] = c.start + int32(len(c.Blocks))
		c.Blocks = append(c.Blocks, b)
	}
}
