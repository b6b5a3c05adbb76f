// Package atomics makes one atomic operation of those that the lanes of a wave aim at one address, which the memory
// would otherwise serve one after another.
//
//	old = atomicrmw add p, x      =>    before, total = the sums of x over the lower lanes, and over all
//	                                    in the first active lane: first = atomicrmw add p, total
//	                                    old = readfirstlane(first) + before
//
// Each lane gets the result that it would if the lanes had gone in order. If x is uniform, the sums come from
// counting lanes; otherwise from a scan. The address must be uniform at the atomic, not merely where it is defined.
package atomics

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A Combiner holds the pass's scratch memory.
type Combiner struct {
	// Portable asks for nothing that LLVM's IR lacks, so that a scan is a loop even on a chip with DPP.
	Portable bool

	ir.Builder
	set    *analysis.Set
	found  []candidate
	unused []*ir.Value
}

type candidate struct {
	atomic    *ir.Value
	divergent bool // in its operand
}

// Run combines the atomics of a function.
func (c *Combiner) Run(s *analysis.Set) {
	if s.Vendor() != target.AMD || s.Chip == nil || s.Func.Attrs.Has("optnone") {
		return
	}
	c.set, c.found = s, c.found[:0]
	for _, b := range s.Order() {
		for _, v := range b.Values {
			if v.Op == ir.OpAtomicRMW {
				c.consider(v)
			}
		}
	}
	if len(c.found) == 0 {
		return
	}
	c.unused = s.Func.Unused(c.unused[:0])
	for rest := c.found; len(rest) > 0; {
		for _, v := range c.Begin(rest[0].atomic.Block) {
			if len(rest) > 0 && rest[0].atomic == v {
				c.combine(rest[0])
				rest = rest[1:]
			}
			c.Keep(v)
		}
	}
	s.Func.Sweep(c.unused...)
}

func (c *Combiner) consider(v *ir.Value) {
	if why := c.hindrance(v); why == 0 {
		c.found = append(c.found, candidate{v, c.set.Uniformity().DivergentAt(v.Args[1], v.Block)})
	} else if o := c.set.Observer; o != nil {
		o.Declined(v, why, nil)
	}
}

// hindrance returns what keeps an atomic from being combined, or 0.
func (c *Combiner) hindrance(v *ir.Value) analysis.Hindrance {
	space, t := v.Args[0].Type.Space(), v.Type
	switch op, u := operations[v.Access().RMW], c.set.Uniformity(); {
	case u.DivergentAt(v.Args[0], v.Block):
		return analysis.ManyAddresses
	case c.runsInOneLane(v.Block):
		return analysis.OneLane
	case space != ir.GlobalSpace && space != ir.Shared:
		return analysis.MayBePrivate // and so differ between lanes although the address is equal
	case v.Has(ir.Volatile):
		return analysis.Counted
	case t.IsVector() || t.Bits() != 32 && t.Bits() != 64 || op.apply == ir.OpInvalid ||
		op.combine == ir.OpInvalid && u.DivergentAt(v.Args[1], v.Block):
		return analysis.NoScan
	case c.inIrreducibleCycle(v.Block):
		return analysis.LanesOutOfStep
	case op.combine == ir.OpFAdd && c.set.Func.Attrs.Value("unsafe-fp-math") != "true":
		return analysis.Rounding // a sum of floats that is formed first rounds as no order of the lanes would
	}
	return 0
}

func (c *Combiner) inIrreducibleCycle(b *ir.Block) bool {
	for cycle := c.set.Cycles().Of(b); cycle != nil; cycle = cycle.Parent {
		if cycle.Irreducible {
			return true
		}
	}
	return false
}

// runsInOneLane recognizes a block under a test such as "if (id == 0)", in which there is little to combine.
func (c *Combiner) runsInOneLane(b *ir.Block) bool {
	const maxLevels = 8
	for level := 0; b != nil && level < maxLevels; b, level = c.set.Dominators().Idom(b), level+1 {
		if len(b.Preds) != 1 || b.Preds[0].Block.Terminator().Op != ir.OpCondBr {
			continue
		}
		test := b.Preds[0].Block.Terminator().Args[0]
		if test.Op == ir.OpICmp && test.Predicate() == [...]ir.Predicate{ir.EQ, ir.NE}[b.Preds[0].Index] && isLaneID(test.Args[0]) && test.Args[1].IsConstant() {
			return true
		}
	}
	return c.set.Func.MaxGroupSize() == 1
}

func isLaneID(v *ir.Value) bool {
	if v.Op == ir.OpZExt || v.Op == ir.OpSExt {
		v = v.Args[0]
	}
	return v.Op == ir.OpWorkitemIDX || v.Op == ir.OpMbcntLo || v.Op == ir.OpMbcntHi
}

// combine builds what replaces an atomic, and leaves the builder in the block where the lanes are together again.
func (c *Combiner) combine(found candidate) {
	v := found.atomic
	access, x := v.Access(), v.Args[1]
	op, rest := operations[access.RMW], c.Split()
	c.Pos = v.Pos
	active := c.Emit(ir.OpBallot, ir.Int(c.set.WaveSize()), 0, c.Bool(true))
	rank := c.rank(active)
	var before, total *ir.Value
	if found.divergent {
		before, total = c.scan(op, x, active)
	} else {
		before, total = c.repeated(op, x, rank), c.repeated(op, x, c.Resize(ir.OpZExt, c.Op(ir.OpCtPop, active), ir.I32))
	}
	isFirst, single := c.Compare(ir.EQ, rank, c.Const(ir.I32, 0)), c.NewBlock()
	c.Branch(isFirst, single, rest)
	c.Block = single
	combined := c.Emit(ir.OpAtomicRMW, v.Type, v.Aux, v.Args[0], total)
	combined.Notes = v.Notes
	c.SetName(combined, c.NameOf(v))
	c.Jump(rest)
	c.Block = rest
	if v.Uses == 0 {
		v.Remove()
		return
	}
	first := c.Op(ir.OpReadFirstLane, c.Emit(ir.OpPhi, v.Type, 0, c.Poison(v.Type), combined))
	old := before
	if access.RMW != ir.RMWXchg {
		old = c.Op(op.apply, first, before)
	}
	if op.isIdempotent() && !found.divergent || v.Type.IsFloat() {
		old = c.Select(isFirst, first, old)
	}
	v.ReplaceWith(old)
}

// rank counts the active lanes below each one.
func (c *Combiner) rank(active *ir.Value) *ir.Value {
	rank := c.Op(ir.OpMbcntLo, c.Cast(ir.OpTrunc, active, ir.I32), c.Const(ir.I32, 0))
	if active.Type == ir.I32 {
		return rank
	}
	return c.Op(ir.OpMbcntHi, c.Cast(ir.OpTrunc, c.OpConst(ir.OpLShr, active, 32), ir.I32), rank)
}
