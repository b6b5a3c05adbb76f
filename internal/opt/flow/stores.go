package flow

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// mostTrailing bounds the instructions between a store and the end of its block.
const mostTrailing = 8

// joinStores makes one store of those to the same address with which all the predecessors of join end. What
// is left of them can often become selects.
func (c *Cleaner) joinStores(join *ir.Block) bool {
	c.chosen = c.chosen[:0]
	for _, e := range join.Preds {
		store := lastStore(e.Block)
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

// lastStore returns the plain store after which a block only computes and jumps, or nil.
func lastStore(b *ir.Block) *ir.Value {
	if len(b.Succs) != 1 {
		return nil
	}
	for _, v := range slices.Backward(b.Values[max(len(b.Values)-1-mostTrailing, 0) : len(b.Values)-1]) {
		if !v.IsPure() {
			if v.ResolveArgs(); v.Op == ir.OpStore && v.IsPlainAccess() {
				return v
			}
			break
		}
	}
	return nil
}
