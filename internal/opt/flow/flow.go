// Package flow simplifies control flow.
//
// Front ends, inlining and folded branches leave chains of blocks, empty blocks and small diamonds. On a
// GPU a divergent branch costs several scalar instructions and both sides run anyway, so cheap sides
// are better computed always:
//
//	head: br c, then, join            head: y = x + 1
//	then: y = x + 1; br join     =>         z = select c, y, x
//	join: z = phi y, x
//
// Jumps are threaded (thread.go), and one sweep in reverse postorder does the rest. A join comes after the
// joins nested inside it, so inner diamonds are gone when the outer one is looked at, and blocks are only
// ever appended to earlier ones. Loop headers keep their edges, because they decide where lanes reconverge.
package flow

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A Cleaner holds the memory that the pass reuses.
type Cleaner struct {
	ir.Builder
	order         []*ir.Block
	blocks        []blockState
	preds         []ir.Edge
	ways          []way
	tests, chosen []*ir.Value
	changed       bool // in ways that leave the edges alone
	detours       []detour
	updater       cfg.Updater
	crossing      crossing
}

type blockState struct{ seen, isHeader bool }

// Run simplifies the control flow of a function, and reports whether it changed.
func (c *Cleaner) Run(s *analysis.Set) bool {
	if len(s.Func.Blocks) == 1 {
		return false
	}
	c.Func, c.crossing = s.Func, unknown
	c.start(s)
	threaded := c.thread(s)
	if !c.sweep(s, threaded) {
		return threaded
	}
	// Merged blocks can bring a phi and its branch together.
	if c.start(s); c.thread(s) {
		c.sweep(s, true)
	}
	return true
}

func (c *Cleaner) sweep(s *analysis.Set, restart bool) bool {
	if restart {
		c.start(s)
	}
	before := c.CFGVersion
	c.changed = false
	for _, b := range c.order {
		c.visit(b)
	}
	if c.CFGVersion == before && !c.changed {
		return false
	}
	c.RemoveUnreachable()
	c.Sweep()
	return true
}

func (c *Cleaner) start(s *analysis.Set) {
	c.order = append(c.order[:0], s.Order()...)
	if len(c.order) < len(c.Blocks) {
		c.RemoveUnreachable()
	}
	c.blocks = slab.Zeroed(c.blocks, c.NumBlocks())
	for _, b := range c.order {
		c.blocks[b.ID].seen = true
		for _, e := range b.Succs {
			state := &c.blocks[e.Block.ID]
			state.isHeader = state.isHeader || state.seen
		}
	}
}

func (c *Cleaner) isHeader(b *ir.Block) bool { return c.blocks[b.ID].isHeader }

func (c *Cleaner) visit(b *ir.Block) {
	if len(b.Preds) > 1 && !c.isHeader(b) {
		for c.joinStores(b) || c.joinLoads(b) {
		}
		c.convertBranchesTo(b)
	}
	if len(b.Preds) == 0 && b != c.Entry() {
		b.RemoveSuccs()
		return
	}
	c.pruneTargets(b)
	if len(b.Preds) == 1 && b.Preds[0].Block != b {
		pred := b.Preds[0].Block
		c.removePhis(b)
		if len(pred.Succs) == 1 || c.combineConditions(pred, b) {
			merge(pred, b)
			b = pred
		}
	}
	c.bypass(b)
}

// removePhis replaces the phis of a block that has one predecessor.
func (c *Cleaner) removePhis(b *ir.Block) {
	for _, phi := range b.Phis() {
		if phi.Op == ir.OpPhi {
			phi.ReplaceWith(phi.Args[0].Resolved())
			c.changed = true
		}
	}
}

// merge appends b to its only predecessor.
func merge(pred, b *ir.Block) {
	dropTerminator(pred)
	pred.RemoveSucc(0)
	for _, v := range b.Values {
		v.Block = pred
	}
	pred.Values, b.Values = append(pred.Values, b.Values...), nil
	b.MoveSuccs(pred)
}

func dropTerminator(b *ir.Block) {
	b.Terminator().Remove()
	b.Values = b.Values[:len(b.Values)-1]
}

// body returns what is between a block's phis and its terminator.
func body(b *ir.Block) []*ir.Value { return b.Values[len(b.Phis()) : len(b.Values)-1] }

func isLive(v *ir.Value) bool { return v.Op != ir.OpForward && v.Op != ir.OpRemoved }
