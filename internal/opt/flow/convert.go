package flow

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/cost"
)

const (
	branchCost   = 7 // of each way: its mask of lanes, the skip when it is idle, and that loads cannot move past it
	mostWays     = 8 // of a switch that becomes selects
	combineLimit = 3 // what a second condition may cost to be computed along with the first
)

// A way leads from a branch to a join: directly, or through an arm that has no other edges.
type way struct {
	arm  *ir.Block
	edge int // among the join's predecessors
}

func isArm(b *ir.Block) bool { return len(b.Preds) == 1 && len(b.Succs) == 1 }

// convertBranchesTo turns the cheap branches that end at join into selects, from the inside out.
func (c *Cleaner) convertBranchesTo(join *ir.Block) {
	c.preds = append(c.preds[:0], join.Preds...)
	for _, from := range c.preds {
		if isArm(from.Block) {
			from = from.Block.Preds[0]
		}
		if from.Index != 0 {
			continue // each branch is tried once, for its first way
		}
		for head := from.Block; c.convert(head, join) && isArm(head); {
			head = head.Preds[0].Block
		}
	}
}

func (c *Cleaner) convert(head, join *ir.Block) bool {
	if !c.findWays(head, join) || !c.isCheap(head, join) {
		return false
	}
	end := head.Terminator()
	end.ResolveArgs()
	head.Values = head.Values[:len(head.Values)-1]
	c.Block, c.Pos = head, end.Pos
	for _, w := range c.ways {
		if w.arm != nil {
			for _, v := range body(w.arm) {
				c.Keep(v)
			}
			w.arm.Values = nil
		}
	}
	c.selectArguments(end, join)
	end.Reset(ir.OpBr)
	c.Keep(end)

	head.RemoveSuccs()
	for _, w := range c.ways {
		if w.arm != nil {
			w.arm.RemoveSucc(0)
		}
	}
	head.AddSucc(join)
	for i, phi := range join.Phis() {
		if phi.Op == ir.OpPhi {
			phi.AddArg(c.chosen[i])
		}
	}
	return true
}

func (c *Cleaner) findWays(head, join *ir.Block) bool {
	if len(head.Succs) < 2 || len(head.Succs) > mostWays {
		return false
	}
	c.ways = c.ways[:0]
	for _, e := range head.Succs {
		switch {
		case e.Block == join:
			c.ways = append(c.ways, way{nil, e.Index})
		case isArm(e.Block) && e.Block.Succs[0].Block == join:
			c.ways = append(c.ways, way{e.Block, e.Block.Succs[0].Index})
		default:
			return false
		}
	}
	return true
}

// isCheap reports whether running all the ways and selecting costs no more than branching.
func (c *Cleaner) isCheap(head, join *ir.Block) bool {
	budget := branchCost * len(head.Succs)
	for _, w := range c.ways {
		if w.arm != nil {
			c.removePhis(w.arm)
			if budget = spend(budget, body(w.arm)); budget < 0 {
				return false
			}
		}
	}
	for _, w := range c.ways[1:] {
		budget -= selectsCost(join, c.ways[0].edge, w.edge)
	}
	return budget >= 0
}

// spend takes the cost of values from a budget. The result is negative if they cannot be speculated.
func spend(budget int, values []*ir.Value) int {
	for _, v := range values {
		if budget -= cost.Of(v); budget < 0 || isLive(v) && !cost.CanSpeculate(v) {
			return -1
		}
	}
	return budget
}

// selectsCost prices the choice between what the phis of join get on two edges.
func selectsCost(join *ir.Block, i, j int) int {
	total := 0
	for _, phi := range join.Phis() {
		if phi.Op == ir.OpPhi && phi.Args[i].Resolved() != phi.Args[j].Resolved() {
			total += cost.Registers(phi.Type)
		}
	}
	return total
}

// selectArguments computes, in c.chosen, what each phi of join gets from the branch or switch end.
func (c *Cleaner) selectArguments(end *ir.Value, join *ir.Block) {
	c.tests, c.chosen = c.tests[:0], c.chosen[:0]
	for _, label := range end.Args[1:] {
		c.tests = append(c.tests, c.Compare(ir.EQ, end.Args[0], label))
	}
	if end.Op == ir.OpCondBr {
		c.tests = append(c.tests, end.Args[0])
		slices.Reverse(c.ways)
	}
	for _, phi := range join.Phis() {
		var chosen *ir.Value
		if phi.Op == ir.OpPhi {
			otherwise := phi.Args[c.ways[0].edge].Resolved()
			chosen = otherwise
			for i, w := range c.ways[1:] {
				if arg := phi.Args[w.edge].Resolved(); arg != otherwise {
					chosen = c.Select(c.tests[i], arg, chosen)
				}
			}
		}
		c.chosen = append(c.chosen, chosen)
	}
}

// combineConditions makes one branch of "if a { if b {...} }" and its relatives: first branches to second
// or to a block to which second can branch as well. Afterwards first only jumps to second.
func (c *Cleaner) combineConditions(first, second *ir.Block) bool {
	outer, inner := first.Terminator(), second.Terminator()
	if outer.Op != ir.OpCondBr || inner.Op != ir.OpCondBr {
		return false
	}
	onward := second.Preds[0].Index
	early := first.Succs[1-onward]
	side := slices.IndexFunc(second.Succs, func(e ir.Edge) bool { return e.Block == early.Block })
	if side < 0 || spend(combineLimit, body(second)) < selectsCost(early.Block, early.Index, second.Succs[side].Index) {
		return false
	}

	second.Values = second.Values[:len(second.Values)-1]
	c.Block, c.Pos = second, inner.Pos
	choose := func(ifOnward, ifEarly *ir.Value) *ir.Value {
		arms := [2]*ir.Value{ifOnward.Resolved(), ifEarly.Resolved()}
		if arms[0] == arms[1] {
			return arms[0]
		}
		return c.Select(outer.Args[0].Resolved(), arms[onward], arms[1-onward])
	}
	late := second.Succs[side].Index
	for _, phi := range early.Block.Phis() {
		if phi.Op == ir.OpPhi {
			phi.ResolveArgs()
			phi.SetArg(late, choose(phi.Args[late], phi.Args[early.Index]))
		}
	}
	inner.ResolveArgs()
	inner.SetArg(0, choose(inner.Args[0], c.Bool(side == 0)))
	c.Keep(inner)
	first.RemoveSucc(1 - onward)
	return true
}
