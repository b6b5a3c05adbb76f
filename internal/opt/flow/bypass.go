package flow

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// mostBypassed keeps a chain of empty blocks from handing ever more edges along.
const mostBypassed = 64

// bypass sends the predecessors of a block that only jumps to where it jumps.
func (c *Cleaner) bypass(b *ir.Block) {
	if len(b.Succs) != 1 || b.Terminator().Op != ir.OpBr || b == c.Entry() || slices.ContainsFunc(body(b), isLive) {
		return
	}
	exit := b.Succs[0]
	if len(b.Preds) > mostBypassed || c.isHeader(b) || c.isHeader(exit.Block) || usedBeyondSuccessors(b) {
		return
	}
	for i := len(b.Preds) - 1; i >= 0; i-- {
		shortcut(b, i, exit)
	}
	if len(b.Preds) == 0 {
		b.RemoveSucc(0)
	}
}

// usedBeyondSuccessors reports whether a phi of b has a user other than the phis of b's successors.
func usedBeyondSuccessors(b *ir.Block) bool {
	uses := int32(0)
	for _, phi := range b.Phis() {
		if phi.Op == ir.OpPhi {
			uses += phi.Uses
		}
	}
	for _, e := range b.Succs {
		if uses == 0 {
			break
		}
		for _, phi := range e.Block.Phis() {
			if phi.Op == ir.OpPhi && isPhiOf(b, phi.Args[e.Index].Resolved()) {
				uses--
			}
		}
	}
	return uses != 0
}

func isPhiOf(b *ir.Block, v *ir.Value) bool { return v.Op == ir.OpPhi && v.Block == b }

// through returns what v is for lanes that enter b by edge i.
func through(b *ir.Block, i int, v *ir.Value) *ir.Value {
	if v = v.Resolved(); isPhiOf(b, v) {
		return v.Args[i].Resolved()
	}
	return v
}

// shortcut moves the edge i into b to the target of b's edge exit. It does not if the source has an edge
// there already that gives a phi another value.
func shortcut(b *ir.Block, i int, exit ir.Edge) {
	from, phis := b.Preds[i], exit.Block.Phis()
	if len(phis) > 0 {
		if twin, ok := edgeBetween(from.Block, exit.Block); ok && slices.ContainsFunc(phis, func(phi *ir.Value) bool {
			return phi.Op == ir.OpPhi && phi.Args[twin].Resolved() != through(b, i, phi.Args[exit.Index])
		}) {
			return
		}
	}
	for _, phi := range phis {
		if phi.Op == ir.OpPhi {
			phi.AddArg(through(b, i, phi.Args[exit.Index]))
		}
	}
	from.Block.Redirect(from.Index, exit.Block)
}

// edgeBetween returns the position of from among the predecessors of to. It searches the shorter list.
func edgeBetween(from, to *ir.Block) (index int, ok bool) {
	if len(to.Preds) < len(from.Succs) {
		index = slices.IndexFunc(to.Preds, func(e ir.Edge) bool { return e.Block == from })
		return index, index >= 0
	}
	for _, e := range from.Succs {
		if e.Block == to {
			return e.Index, true
		}
	}
	return 0, false
}
