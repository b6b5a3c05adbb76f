package flow

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/cfg"
	"github.com/simtc/simtc/internal/ir"
)

// A detour is a block on a threaded edge. Its phis stand for those of the block that it goes around, in order.
type detour struct {
	around, block *ir.Block
	phis          []*ir.Value // of around, before any are added
}

// thread sends lanes past the blocks that only branch on a phi, where their edge decides the branch. Front
// ends write break and continue so. It reports whether it did anything.
func (c *Cleaner) thread(s *analysis.Set) bool {
	c.detours = c.detours[:0]
	for _, b := range c.order {
		if len(b.Preds) < 2 || c.isHeader(b) {
			continue
		}
		if phi, test := branchOnPhi(b); phi != nil && !c.crossesLanes(s) {
			c.threadPast(b, phi, test)
		}
	}
	if len(c.detours) == 0 {
		return false
	}
	c.RemoveUnreachable()
	s.ValuesChanged()
	for rest := c.detours; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].around == rest[0].around {
			n++
		}
		c.mendUses(s, rest[:n])
		rest = rest[n:]
	}
	c.Sweep()
	return true
}

func (c *Cleaner) threadPast(b *ir.Block, phi, test *ir.Value) {
	phis := slices.Clone(b.Phis())
	for i := len(b.Preds) - 1; i >= 0; i-- {
		arg := phi.Args[i]
		if arg.Op != ir.OpConst {
			continue
		}
		bits := arg.Aux
		if test.Op == ir.OpICmp {
			bits, _ = arith.Of(c.Func, test).Eval(bits, test.Args[1].Aux, 0)
		}
		exit := b.Succs[b.Terminator().Taken(bits)]
		if c.isHeader(exit.Block) {
			continue
		}
		middle := b.Preds[i].Block.SplitEdge(b.Preds[i].Index)
		for n, each := range phis {
			middle.Insert(n, c.NewValue(ir.OpPhi, each.Type, 0, each.Args[i]))
		}
		shortcut(b, i, exit)
		c.detours = append(c.detours, detour{b, middle, phis})
	}
}

// mendUses gives the users of the phis of a block the value that reaches them, through it or around it.
func (c *Cleaner) mendUses(s *analysis.Set, detours []detour) {
	around, users := detours[0].around, s.Users()
	for n, phi := range detours[0].phis {
		c.updater.Begin(s, phi.Type)
		c.updater.Define(around, phi)
		for _, d := range detours {
			c.updater.Define(d.block, d.block.Values[n])
		}
		for _, user := range users.Of(phi) {
			for i, arg := range user.Args {
				if arg == phi && cfg.UseBlock(user, i) != around {
					user.SetArg(i, c.updater.AtEnd(cfg.UseBlock(user, i)))
				}
			}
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
	if cond := test.Args[0]; cond.Op == ir.OpICmp && cond.Block == b && cond.Uses == 1 && cond.Args[1].Op == ir.OpConst {
		test = cond
	}
	phi = test.Args[0]
	if !isPhiOf(b, phi) || slices.ContainsFunc(body(b), func(v *ir.Value) bool {
		return v != test && v.Op != ir.OpLifetimeEnd
	}) {
		return nil, nil
	}
	return phi, test
}

// A crossing says whether it matters to a function which lanes run together.
type crossing uint8

const (
	unknown crossing = iota
	crosses
	keepsApart
)

// crossesLanes guards threading, which can take a block out of a loop, and so change which lanes run it
// together. All lanes must reach a barrier, so barriers cannot tell. A loop that waits for a lock can: the lane
// that is to release it would wait after the loop for those that want it.
func (c *Cleaner) crossesLanes(s *analysis.Set) bool {
	if c.crossing != unknown {
		return c.crossing == crosses
	}
	for _, b := range c.Blocks {
		for _, v := range b.Values {
			if !v.Op.Any(ir.Convergent|ir.Reads) || v.Op == ir.OpSBarrier {
				continue
			}
			if v.Op.Any(ir.Convergent) || polls(v) && s.Cycles().Of(b) != nil {
				c.crossing = crosses
				return true
			}
		}
	}
	c.crossing = keepsApart
	return false
}

// polls reports whether v looks for what other threads write meanwhile.
func polls(v *ir.Value) bool {
	return v.Uses > 0 && (v.Op.IsAccess() && !v.IsPlainAccess() || v.Op == ir.OpBufferAccess)
}
