package motion

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/memory"
	"github.com/simtc/simtc/internal/slab"
)

// deepestSink bounds the levels of the dominator tree that are climbed for one instruction.
const deepestSink = 32

// Sink moves instructions into the only side of a branch that uses them, where a wave may skip them and
// their registers are taken for a shorter time. They never enter or leave a loop.
//
// It is one sweep backwards, so the users of an instruction have moved before it is looked at.
func (m *Mover) Sink(s *analysis.Set) {
	f := s.Func
	if len(f.Blocks) == 1 {
		return
	}
	m.facts, m.tree = s, s.Dominators()
	m.usedIn = slab.Zeroed(m.usedIn, f.NumValues())
	m.sunk = slab.Extended(m.sunk, f.NumBlocks())
	order := s.Order()
	for _, b := range order {
		for _, phi := range b.Phis() {
			for i, arg := range phi.Args {
				if from := cfg.UseBlock(phi, i); s.Reachable(from) {
					m.noteUse(arg, from)
				}
			}
		}
	}
	for _, b := range slices.Backward(order) {
		m.sinkFrom(b)
	}
	for _, b := range order {
		if list := m.sunk[b.ID]; len(list) > 0 {
			slices.Reverse(list)
			b.Insert(len(b.Phis()), list...)
			m.sunk[b.ID] = list[:0]
		}
	}
}

func (m *Mover) noteUse(v *ir.Value, b *ir.Block) {
	switch used := &m.usedIn[v.ID]; {
	case v.Block == nil || *used == b || *used == v.Block:
	case *used == nil || b == v.Block:
		*used = b
	default:
		*used = m.tree.Common(*used, b)
	}
}

func (m *Mover) sinkFrom(b *ir.Block) {
	branches, written, moved := len(b.Succs) > 1, false, false
	for _, v := range slices.Backward(b.Values) {
		if v.Op == ir.OpPhi {
			break
		}
		if used := m.usedIn[v.ID]; used != nil && used != b && (branches || isBetterLate(v)) {
			if target := m.targetOf(v, used, written); target != b {
				v.Block, m.sunk[target.ID], moved = target, append(m.sunk[target.ID], v), true
			}
		}
		written = written || memory.Changes(m.facts, v) || v.Op == ir.OpLifetimeEnd
		for _, arg := range v.Args {
			m.noteUse(arg, v.Block)
		}
	}
	if moved {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Block != b })
	}
}

// targetOf returns the deepest block above all uses to which only branches lead from v's block. A load goes
// one block at most, and only if nothing is written after it.
func (m *Mover) targetOf(v *ir.Value, used *ir.Block, written bool) *ir.Block {
	isLoad := v.Op == ir.OpLoad && v.IsPlainAccess() && !written && v.Args[0].Type.Space() != ir.Constant
	if !isLoad && !v.IsPure() || m.tree.Depth(used)-m.tree.Depth(v.Block) > deepestSink {
		return v.Block
	}
	cycles, target, passesJoins := m.facts.Cycles(), used, isBetterLate(v)
	for b := used; b != v.Block; b = m.tree.Idom(b) {
		if len(b.Preds) != 1 && !passesJoins || cycles.Of(b) != cycles.Of(v.Block) || isLoad && m.tree.Idom(b) != v.Block {
			target = m.tree.Idom(b)
		}
	}
	return target
}

// isBetterLate recognizes what is worth moving past a join too, since that takes no more registers: a step of a counter, which
// can then be made in place, and the only use of a load, for which the branches in between then need not wait.
func isBetterLate(v *ir.Value) bool {
	if !v.IsPure() || len(v.Args) == 0 || len(v.Args) > 2 || len(v.Args) == 2 && !v.Args[1].IsConstant() {
		return false
	}
	x := v.Args[0]
	return x.Op == ir.OpPhi && v.Op == ir.OpAdd && slices.Contains(x.Args, v) || x.Op == ir.OpLoad && x.Uses == 1 && x.Block == v.Block
}
