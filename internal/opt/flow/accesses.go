package flow

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// mostTrailing bounds the instructions between an access and the end of its block.
const mostTrailing = 8

// joinStores makes one store of those to the same address with which all the predecessors of join end. What
// is left of them can often become selects.
func (c *Cleaner) joinStores(join *ir.Block) bool {
	c.chosen = c.chosen[:0]
	for _, e := range join.Preds {
		store := lastAccess(e.Block, ir.OpStore)
		if store == nil || len(c.chosen) > 0 && !storeAlike(store, c.chosen[0]) {
			return false
		}
		c.chosen = append(c.chosen, store)
	}
	first := c.chosen[0]
	phi := join.NewPhi(first.AccessType())
	joined := c.NewValue(ir.OpStore, ir.Void, first.Aux, first.Args[0], phi)
	joined.Pos, joined.Notes = first.Pos, first.Notes
	join.Insert(len(join.Phis()), joined)
	for _, store := range c.chosen {
		if phi.AddArg(store.Args[1]); store.Notes != joined.Notes {
			joined.Notes = nil
		}
		store.Remove()
	}
	c.changed = true
	return true
}

func storeAlike(a, b *ir.Value) bool {
	return a.Args[0] == b.Args[0] && a.Aux == b.Aux && a.AccessType() == b.AccessType()
}

// joinLoads makes one load, from a chosen address, of the two with which the sides of a diamond end.
func (c *Cleaner) joinLoads(join *ir.Block) bool {
	if len(join.Preds) != 2 {
		return false
	}
	a, b := lastAccess(join.Preds[0].Block, ir.OpLoad), lastAccess(join.Preds[1].Block, ir.OpLoad)
	if a == nil || b == nil || a.Uses != 1 || b.Uses != 1 || a.Type != b.Type || a.Aux != b.Aux || a.Args[0].Type != b.Args[0].Type ||
		!isArm(a.Block) || !isArm(b.Block) || a.Block.Preds[0].Block != b.Block.Preds[0].Block {
		return false
	}
	// A choice of addresses would keep allocas in memory, and hide the space of a flat pointer.
	if space := a.Args[0].Type.Space(); space == ir.Private || space == ir.Flat {
		return false
	}
	for _, phi := range join.Phis() {
		if phi.Op == ir.OpPhi && phi.Args[0].Resolved() == a && phi.Args[1].Resolved() == b {
			load := c.NewValue(ir.OpLoad, a.Type, a.Aux, join.NewPhi(a.Args[0].Type, a.Args[0], b.Args[0]))
			if load.Pos = a.Pos; a.Notes == b.Notes {
				load.Notes = a.Notes
			}
			join.Insert(len(join.Phis()), load)
			phi.ReplaceWith(load)
			a.Remove()
			b.Remove()
			c.changed = true
			return true
		}
	}
	return false
}

// lastAccess returns the plain load or store after which a block only computes and jumps, or nil.
func lastAccess(b *ir.Block, op ir.Op) *ir.Value {
	if len(b.Succs) != 1 {
		return nil
	}
	for _, v := range slices.Backward(b.Values[max(len(b.Values)-1-mostTrailing, 0) : len(b.Values)-1]) {
		if !v.IsPure() {
			if v.ResolveArgs(); v.Op == op && v.IsPlainAccess() {
				return v
			}
			break
		}
	}
	return nil
}
