package flow

import (
	"slices"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// thread sends lanes past a block that only branches on a phi, when their edge decides the branch.
func (c *Cleaner) thread(b *ir.Block) {
	phi, test := branchOnPhi(b)
	if phi == nil || usedBeyondSuccessors(b, test) || c.crossesLanes() {
		return
	}
	for i := len(b.Preds) - 1; i >= 0; i-- {
		arg := phi.Args[i].Resolved()
		if arg.Op != ir.OpConst {
			continue
		}
		bits := arg.Aux
		if test.Op == ir.OpICmp {
			bits, _ = arith.Of(c.Func, test).Eval(bits, test.Args[1].Aux, 0)
		}
		if exit := b.Succs[b.Terminator().Taken(bits)]; !c.isHeader(exit.Block) {
			shortcut(b, i, exit)
		}
	}
}

// branchOnPhi returns the phi that decides where b goes, and its user: the terminator or a comparison with
// a constant. It returns nil if b does anything else.
func branchOnPhi(b *ir.Block) (phi, test *ir.Value) {
	test = b.Terminator()
	if len(b.Succs) < 2 {
		return nil, nil
	}
	test.ResolveArgs()
	if cond := test.Args[0]; cond.Op == ir.OpICmp && cond.Block == b && cond.Uses == 1 && cond.Args[1].Op == ir.OpConst {
		test = cond
	}
	phi = test.Args[0].Resolved()
	if !isPhiOf(b, phi) || slices.ContainsFunc(body(b), func(v *ir.Value) bool {
		return v != test && isLive(v) && v.Op != ir.OpLifetimeEnd
	}) {
		return nil, nil
	}
	return phi, test
}

// A crossing says whether a function has instructions whose results depend on which lanes are active.
type crossing uint8

const (
	unknown crossing = iota
	crosses
	keepsApart
)

// crossesLanes guards threading, which can take a block out of a loop, and so change which lanes run it
// together. All lanes must reach a barrier, so barriers cannot tell.
func (c *Cleaner) crossesLanes() bool {
	if c.crossing == unknown {
		c.crossing = keepsApart
		for _, b := range c.Blocks {
			if slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op != ir.OpSBarrier && v.Op.Any(ir.Convergent) }) {
				c.crossing = crosses
				break
			}
		}
	}
	return c.crossing == crosses
}
