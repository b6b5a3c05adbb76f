// Package memory removes loads of what is known and stores of what is never read, and packs allocas.
package memory

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

const (
	mostWrites   = 64 // and blocks, that are looked at between two accesses
	mostAccesses = 4  // through one pointer, that are looked at for one in a dominating block
)

// A Tracker knows what memory holds, during a walk down the dominator tree. It remembers the last accesses
// through each pointer, and a history of writes. Nothing is compared until a pointer is used again, and then
// only the writes in between.
type Tracker struct {
	facts *analysis.Set
	tree  *analysis.DomTree
	block *ir.Block

	events []event // 0 is the start of the function
	now    int32
	blocks []blockWrites
	writes []*ir.Value

	accesses []access // 0 is none
	latest   []int32  // by pointer

	search int32
	work   []*ir.Block
}

// An event is a write, or a join: whatever is written on the ways from a block's parent to it.
type event struct {
	write        *ir.Value
	join, parent *ir.Block
	previous     int32
}

type blockWrites struct {
	first, end int32 // in writes
	last       int32 // the event at its end
	search     int32 // the last that reached it
}

type access struct {
	v              *ir.Value
	time, previous int32
}

// Reset starts on a function.
func (t *Tracker) Reset(facts *analysis.Set) {
	f := facts.Func
	t.facts, t.tree, t.now, t.search = facts, facts.Dominators(), 0, 0
	t.events, t.accesses, t.writes = append(t.events[:0], event{}), append(t.accesses[:0], access{}), t.writes[:0]
	t.blocks, t.latest = slab.Zeroed(t.blocks, f.NumBlocks()), slab.Zeroed(t.latest, f.NumValues())
	for _, b := range f.Blocks {
		t.blocks[b.ID].first = int32(len(t.writes))
		for _, v := range b.Values {
			if Changes(facts, v) {
				t.writes = append(t.writes, v)
			}
		}
		t.blocks[b.ID].end = int32(len(t.writes))
	}
}

// Enter starts a block. Its parent dominates it and has been left.
func (t *Tracker) Enter(b, parent *ir.Block) {
	if t.block = b; parent == nil {
		return
	}
	t.now = t.blocks[parent.ID].last
	if len(b.Preds) != 1 || b.Preds[0].Block != parent {
		t.record(event{join: b, parent: parent})
	}
}

// Leave ends a block.
func (t *Tracker) Leave(b *ir.Block) { t.blocks[b.ID].last = t.now }

func (t *Tracker) record(e event) {
	e.previous, t.now = t.now, int32(len(t.events))
	t.events = append(t.events, e)
}

// Note is told of each instruction that stays and has to do with memory.
func (t *Tracker) Note(v *ir.Value) {
	if Changes(t.facts, v) {
		t.record(event{write: v})
	}
	if v.IsPlainAccess() {
		id := v.Args[0].ID
		t.latest = slab.Extended(t.latest, int(id)+1)
		t.accesses = append(t.accesses, access{v, t.now, t.latest[id]})
		t.latest[id] = int32(len(t.accesses) - 1)
	}
}

// Held returns the value that is at the address of a plain access before it, or nil. Its type can differ.
func (t *Tracker) Held(v *ir.Value) *ir.Value {
	id := v.Args[0].ID
	if int(id) >= len(t.latest) {
		return nil
	}
	for i, left := t.latest[id], mostAccesses; i != 0 && left > 0; i, left = t.accesses[i].previous, left-1 {
		switch earlier := t.accesses[i]; {
		case !t.tree.Dominates(earlier.v.Block, t.block):
		case !t.unchangedSince(earlier):
			return nil
		case earlier.v.Op == ir.OpStore:
			return earlier.v.Args[1]
		default:
			return earlier.v
		}
	}
	return nil
}

func (t *Tracker) unchangedSince(earlier access) bool {
	left := mostWrites
	for i := t.now; i != earlier.time; i = t.events[i].previous {
		e := &t.events[i]
		if left--; left < 0 || i == 0 {
			return false
		}
		if e.write != nil && Clobbers(t.facts, e.write, earlier.v) || e.write == nil && t.clobberedOnTheWay(e, earlier.v, &left) {
			return false
		}
	}
	return true
}

// clobberedOnTheWay searches backwards from a join to its parent.
func (t *Tracker) clobberedOnTheWay(e *event, v *ir.Value, left *int) bool {
	t.search++
	t.blocks[e.parent.ID].search = t.search
	t.work = append(t.work[:0], e.join)
	for n := 0; n < len(t.work); n++ {
		for _, pred := range t.work[n].Preds {
			b := &t.blocks[pred.Block.ID]
			if *left--; *left < 0 {
				return true
			}
			if b.search == t.search {
				continue
			}
			b.search, t.work = t.search, append(t.work, pred.Block)
			for _, write := range t.writes[b.first:b.end] {
				if *left--; *left < 0 || write.Op != ir.OpRemoved && Clobbers(t.facts, write, v) {
					return true
				}
			}
		}
	}
	return false
}
