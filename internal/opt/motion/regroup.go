package motion

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// mostLeaves bounds the operands of an expression that is regrouped.
const mostLeaves = 12

// Regroup reassociates sums, products and logic in loops so that their invariant operands meet, and can be
// hoisted as one. It expects the other invariants to have been hoisted, and reports whether it did anything.
//
//	(x + a) + (y + b)     =>     (x + y) + (a + b)
func (m *Mover) Regroup(s *analysis.Set) (changed bool) {
	cycles := s.Cycles()
	for _, b := range cycles.Order {
		if m.loop = cycles.Of(b); m.loop == nil {
			continue
		}
		for _, v := range m.build.Begin(b) {
			v.ResolveArgs()
			m.leaves = m.leaves[:0]
			if associates(v) && m.collect(v) > 1 {
				m.regroup(v)
				changed = true
			} else {
				m.build.Keep(v)
			}
		}
	}
	if changed {
		s.Func.Sweep()
	}
	return changed
}

func associates(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return true
	}
	return (v.Op == ir.OpFAdd || v.Op == ir.OpFMul) && v.Has(ir.Reassoc|ir.NoSignedZeros)
}

func (m *Mover) isOutside(v *ir.Value) bool { return v.Block == nil || !m.loop.Contains(v.Block) }

// collect lists the operands of the expression that ends in v, and counts the places where invariant ones join it.
func (m *Mover) collect(v *ir.Value) (joins int) {
	first := len(m.leaves)
	for _, arg := range v.Args {
		if arg.Op == v.Op && arg.Uses == 1 && arg.Block == v.Block && associates(arg) && m.depth+len(m.leaves) < mostLeaves {
			m.depth++
			joins += m.collect(arg)
			m.depth--
			continue
		}
		if m.leaves = append(m.leaves, arg); m.isOutside(arg) {
			joins++
		}
	}
	if !slices.ContainsFunc(m.leaves[first:], func(leaf *ir.Value) bool { return !m.isOutside(leaf) }) {
		return 1
	}
	return joins
}

func (m *Mover) regroup(v *ir.Value) {
	m.build.Pos = v.Pos
	join := func(x, y *ir.Value) *ir.Value {
		if x == nil {
			return y
		}
		both := m.build.Op(v.Op, x, y)
		both.Flags = v.Flags & (ir.Reassoc | ir.NoSignedZeros | ir.Contract)
		return both
	}
	var varying, fixed *ir.Value
	for _, leaf := range m.leaves {
		if m.isOutside(leaf) {
			fixed = join(fixed, leaf)
		} else {
			varying = join(varying, leaf)
		}
	}
	v.ReplaceWith(join(varying, fixed))
}
