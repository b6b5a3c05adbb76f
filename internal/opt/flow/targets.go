package flow

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// pruneTargets drops the edges that b cannot take or does not need, and makes a switch that is left with
// one or two targets a branch.
func (c *Cleaner) pruneTargets(b *ir.Block) {
	end := b.Terminator()
	if end.Op != ir.OpCondBr && end.Op != ir.OpSwitch {
		return
	}
	for i := len(b.Succs) - 1; i >= 0 && len(b.Succs) > 1; i-- {
		if target := b.Succs[i].Block; isUnreachable(target) || i > 0 && target == b.Succs[0].Block {
			b.RemoveTarget(end, i)
		}
	}
	switch {
	case len(b.Succs) == 1:
		end.Reset(ir.OpBr)
		c.changed = true
	case len(b.Succs) == 2 && end.Op == ir.OpSwitch:
		test := c.NewValue(ir.OpICmp, ir.I1, uint64(ir.NE), end.Args[0].Resolved(), end.Args[1])
		b.Insert(len(b.Values)-1, test)
		end.Reset(ir.OpCondBr, test)
		c.changed = true
	}
}

func isUnreachable(b *ir.Block) bool {
	return b.Terminator().Op == ir.OpUnreachable && !slices.ContainsFunc(body(b), func(v *ir.Value) bool {
		return isLive(v) && !v.Op.Any(ir.Hint)
	})
}
