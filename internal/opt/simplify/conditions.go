package simplify

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

const (
	conditionDepth = 3 // of the ands and ors that are taken apart
	mostConditions = 6 // that are looked at for one value
)

// conditions holds what the branches that lead to the current block have found.
type conditions struct {
	list       []condition
	latest     []int32 // by value: its newest condition's index plus one
	equalities int     // how many say that a value is a constant
}

// A condition says that x compares so with y.
type condition struct {
	x, y     *ir.Value
	holds    ir.Predicate
	previous int32
}

func (c *condition) isEquality() bool {
	return c.holds == ir.EQ && c.y.Op == ir.OpConst && c.x.Type.IsInt()
}

func (cs *conditions) truncate(n int) {
	for _, c := range slices.Backward(cs.list[n:]) {
		cs.latest[c.x.ID] = c.previous
		if c.isEquality() {
			cs.equalities--
		}
	}
	cs.list = cs.list[:n]
}

func (cs *conditions) add(x *ir.Value, holds ir.Predicate, y *ir.Value) {
	if x.IsConstant() || y.IsUndef() {
		return
	}
	cs.latest = slab.Extended(cs.latest, int(x.ID)+1)
	c := condition{x, y, holds, cs.latest[x.ID]}
	cs.list = append(cs.list, c)
	cs.latest[x.ID] = int32(len(cs.list))
	if c.isEquality() {
		cs.equalities++
	}
}

func (cs *conditions) newest(x *ir.Value) int32 {
	if int(x.ID) >= len(cs.latest) {
		return 0
	}
	return cs.latest[x.ID]
}

// learnFromEdge notes what is known in a block that has only this edge into it.
func (s *Simplifier) learnFromEdge(e ir.Edge) {
	if s.state[e.Block.ID] != open || len(e.Block.Succs) < 2 {
		return
	}
	switch end := e.Block.Terminator(); {
	case end.Op == ir.OpCondBr:
		s.learn(end.Args[0], e.Index == 0, conditionDepth)
	case e.Index > 0:
		s.conditions.add(end.Args[0], ir.EQ, end.Args[e.Index])
	}
}

func (s *Simplifier) learn(cond *ir.Value, truth bool, depth int) {
	s.conditions.add(cond, ir.EQ, s.Bool(truth))
	if cond.Op == ir.OpICmp && isWord(cond.Args[0].Type) {
		holds := cond.Predicate()
		if !truth {
			holds = holds.Inverse(ir.OpICmp)
		}
		s.conditions.add(cond.Args[0], holds, cond.Args[1])
		s.conditions.add(cond.Args[1], holds.Swapped(), cond.Args[0])
		return
	}
	if depth == 0 {
		return
	}
	var other *ir.Value
	switch {
	case cond.Op == ir.OpAnd && truth, cond.Op == ir.OpOr && !truth, cond.Op == ir.OpSelect && truth && cond.Args[2].Is(0):
		other = cond.Args[1]
	case cond.Op == ir.OpSelect && !truth && cond.Args[1].Is(1):
		other = cond.Args[2]
	default:
		return
	}
	s.learn(cond.Args[0], truth, depth-1)
	s.learn(other, truth, depth-1)
}

func (s *Simplifier) substituteConstants(v *ir.Value) {
	for i, arg := range v.Args {
		if n := s.conditions.newest(arg); n != 0 && s.conditions.list[n-1].isEquality() {
			v.SetArg(i, s.conditions.list[n-1].y)
		}
	}
}

// decide returns the result of a comparison that known bits or the branches before it settle, or nil.
func (s *Simplifier) decide(p ir.Predicate, x, y *ir.Value) *ir.Value {
	for n, left := s.conditions.newest(x), mostConditions; n != 0 && left > 0; left-- {
		c := &s.conditions.list[n-1]
		for _, truth := range [...]bool{true, false} {
			if implies(c, p, y) {
				return s.Bool(truth)
			}
			p = p.Inverse(ir.OpICmp)
		}
		n = c.previous
	}
	if p == ir.ULT && y.Op == ir.OpLoad && s.isInWholeGroup(x, y) {
		return s.Bool(true)
	}
	a, b := s.bits(x), s.bits(y)
	if p.IsEquality() && a.Zero&b.One|a.One&b.Zero != 0 {
		return s.Bool(p == ir.NE)
	}
	possible := outcomes(a.Min(), a.Max(), b.Min(), b.Max())
	if p.IsSigned() {
		lowA, highA := a.SignedRange(x.Type.Bits())
		lowB, highB := b.SignedRange(x.Type.Bits())
		possible = outcomes(lowA, highA, lowB, highB)
	}
	if possible&p == 0 || possible&^p == 0 {
		return s.Bool(possible&p != 0)
	}
	return nil
}

// outcomes returns how a number of one interval can compare with a number of another.
func outcomes[T int64 | uint64](lowA, highA, lowB, highB T) (possible ir.Predicate) {
	if lowA < highB {
		possible |= ir.Less
	}
	if highA > lowB {
		possible |= ir.Greater
	}
	if lowA <= highB && lowB <= highA {
		possible |= ir.Equal
	}
	return possible
}

// implies reports whether c.x is sure to compare as p says with y.
func implies(c *condition, p ir.Predicate, y *ir.Value) bool {
	if c.y == y && (c.holds.IsSigned() == p.IsSigned() || c.holds.IsEquality() || p.IsEquality()) {
		return c.holds&^p&ir.ORD == 0
	}
	if c.y.Op != ir.OpConst || y.Op != ir.OpConst {
		return false
	}
	known, ok := regionOf(c.holds, c.y)
	wanted, alsoOK := regionOf(p, y)
	gap := (known.first - wanted.first) & y.Type.Mask()
	return ok && alsoOK && gap <= wanted.more && known.more <= wanted.more-gap
}

// A region is the numbers from first to first+more, which may wrap around.
type region struct{ first, more uint64 }

// regionOf returns the numbers that compare so with a constant. It fails if there are none.
func regionOf(p ir.Predicate, c *ir.Value) (r region, ok bool) {
	mask, least := c.Type.Mask(), uint64(0)
	if p.IsSigned() {
		least = signBit(c.Type)
	}
	below := (c.Aux - least) & mask
	switch p & ir.ORD {
	case ir.EQ:
		return region{c.Aux, 0}, true
	case ir.NE:
		return region{c.Aux + 1, mask - 1}, true
	case ir.ULE:
		return region{least, below}, true
	case ir.ULT:
		return region{least, below - 1}, below != 0
	case ir.UGE:
		return region{c.Aux, mask - below}, true
	}
	return region{c.Aux + 1, mask - below - 1}, below != mask
}
