package clone

import (
	"cmp"

	"github.com/simtc/simtc/internal/ir"
)

// Copy appends a copy of a region to the Builder's block, and lists the ways out in Departures.
func (c *Copier) Copy(r Region) {
	c.open(r)
	c.Departures = c.Departures[:0]
	c.blocks[c.first.ID].copy = c.Block
	for _, b := range r.Blocks {
		if c.Block = c.blocks[b.ID].copy; c.Block == nil {
			continue
		}
		c.dropLonePhis(b)
		for _, v := range b.Values[len(b.Phis()) : len(b.Values)-1] {
			if v.Op == ir.OpForward || v.Op == ir.OpRemoved {
				continue
			}
			stand := c.fold(v)
			if stand == nil {
				stand = c.emitProbe(v)
			}
			c.Bind(v, stand)
		}
		c.copyEnd(b, c.taken(b, r))
	}
}

// dropLonePhis lets constants through a join to which only one edge was copied, as Measure does.
func (c *Copier) dropLonePhis(b *ir.Block) {
	if state := &c.blocks[b.ID]; !state.isOwn || state.isHeader || len(c.Block.Preds) > 1 {
		return
	}
	for _, phi := range b.Phis() {
		if phi.Op == ir.OpPhi {
			c.Bind(phi, c.values[phi.ID].Args[0])
		}
	}
}

func (c *Copier) emitProbe(v *ir.Value) *ir.Value {
	c.Pos = cmp.Or(v.Pos, c.Pos) // code from a library has none, and takes the call's
	dup := c.Emit(v.Op, v.Type, v.Aux, c.probe.Args...)
	dup.Flags, dup.Notes = v.Flags, Notes(v, c.source != c.Func)
	return dup
}

func (c *Copier) copyEnd(b *ir.Block, taken int) {
	end := b.Terminator()
	switch {
	case end.Op == ir.OpRet:
		c.Departures = append(c.Departures, Departure{From: c.Block, Edge: -1, Ret: end})
	case taken < 0:
		c.fold(end)
		c.emitProbe(end)
		for i, e := range b.Succs {
			if c.isInside(e.Block) {
				c.connect(e)
				continue
			}
			c.Block.AddSucc(&c.outside)
			c.Departures = append(c.Departures, Departure{From: c.Block, Edge: i, To: e})
		}
	case !c.isInside(b.Succs[taken].Block):
		c.Departures = append(c.Departures, Departure{From: c.Block, Edge: -1, To: b.Succs[taken]})
	case c.isOnlyWayIn(b.Succs[taken]):
		c.Arrive(b.Succs[taken])
		c.blocks[b.Succs[taken].Block.ID].copy = c.Block
	default:
		if jump := c.Emit(ir.OpBr, ir.Void, 0); end.Op == ir.OpBr {
			jump.Notes = Notes(end, c.source != c.Func)
		}
		c.connect(b.Succs[taken])
	}
	c.blocks[b.ID].passed = true
}

// isOnlyWayIn reports whether no other edge to its target has been copied, or still can be.
func (c *Copier) isOnlyWayIn(e ir.Edge) bool {
	const mostPreds = 16
	target := e.Block
	if c.blocks[target.ID].copy != nil || c.blocks[target.ID].isHeader || len(target.Preds) > mostPreds {
		return false
	}
	for i, pred := range target.Preds {
		if i != e.Index && !c.isBehind(pred.Block) {
			return false
		}
	}
	return true
}

// isBehind reports whether a block is done with, or is plainly dead: nothing that is left leads to it.
func (c *Copier) isBehind(b *ir.Block) bool {
	state := &c.blocks[b.ID]
	return state.passed || state.copy == nil && len(b.Preds) == 1 && c.blocks[b.Preds[0].Block.ID].passed
}

// Arrive binds the phis at the end of an edge to what they get on it, all at once.
func (c *Copier) Arrive(e ir.Edge) {
	c.phis = c.phis[:0]
	for _, phi := range e.Block.Phis() {
		if phi.Op == ir.OpPhi {
			c.phis = append(c.phis, phi, c.Of(phi.Args[e.Index]))
		}
	}
	for i := 0; i < len(c.phis); i += 2 {
		c.Bind(c.phis[i], c.phis[i+1])
	}
}

// connect adds the copy of an edge within the region. The first one makes the target and its phis.
func (c *Copier) connect(e ir.Edge) {
	target, phis := &c.blocks[e.Block.ID], e.Block.Phis()
	if target.copy == nil {
		target.copy, target.isOwn = c.NewBlock(), true
		target.copy.Values = c.NewList(len(e.Block.Values))[:0]
		for _, phi := range phis {
			if phi.Op == ir.OpPhi {
				dup := c.NewValue(ir.OpPhi, phi.Type, 0)
				dup.Flags, dup.Pos, dup.Args = phi.Flags, phi.Pos, c.NewList(len(phi.Args))[:0]
				target.copy.Insert(len(target.copy.Values), dup)
				c.Bind(phi, dup)
			}
		}
	}
	c.Block.AddSucc(target.copy)
	for _, phi := range phis {
		if phi.Op == ir.OpPhi {
			c.values[phi.ID].AddArg(c.Of(phi.Args[e.Index]))
		}
	}
}

// Lead makes a departure go to a block. The caller gives the phis there their new argument.
func (c *Copier) Lead(d Departure, to *ir.Block) {
	if c.Block = d.From; d.Edge < 0 {
		c.Jump(to)
	} else {
		d.From.Redirect(d.Edge, to)
	}
}

// Land makes a departure go where it does in the original.
func (c *Copier) Land(d Departure) {
	c.Lead(d, d.To.Block)
	for _, phi := range d.To.Block.Phis() {
		if phi.Op == ir.OpPhi {
			phi.AddArg(c.Of(phi.Args[d.To.Index]))
		}
	}
}

// Continue sets the Builder to go on where a departure leaves.
func (c *Copier) Continue(d Departure) {
	if c.Block = d.From; d.Edge >= 0 {
		next := c.NewBlock()
		c.Lead(d, next)
		c.Block = next
	}
}
