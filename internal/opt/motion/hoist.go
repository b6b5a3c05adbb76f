// Package motion moves instructions to where they run less often: out of loops, and into branches.
package motion

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/cost"
	"github.com/simtc/simtc/internal/opt/memory"
	"github.com/simtc/simtc/internal/slab"
)

// What is hoisted stays in a register for the whole loop, and registers decide how many waves can run.
const (
	vectorBudget = 24
	scalarBudget = 32
	trifle       = 8  // so few registers that it is not worth asking which kind they are
	mostWrites   = 64 // in a loop from which loads are hoisted
)

// A Mover holds the memory that the passes reuse.
type Mover struct {
	facts *analysis.Set
	tree  *analysis.DomTree

	loop           *analysis.Cycle
	marks          []mark // by value
	invariants     []*ir.Value
	writes         []*ir.Value
	exiting        []*ir.Block // and the latch
	scanned        bool        // writes and exiting are those of the loop
	vector, scalar int         // registers taken

	build  ir.Builder
	leaves []*ir.Value
	depth  int

	usedIn []*ir.Block // by value: the nearest block that dominates its uses
	sunk   [][]*ir.Value
}

type mark uint8

const (
	varies mark = iota
	invariant
	needed // by an instruction that is hoisted
)

// Hoist moves what does not change in a loop to its preheader. Inner loops come first, so an instruction
// rises through the nest one loop at a time. Each loop needs a preheader and one latch.
//
// A sweep forwards finds the invariants. One backwards takes those that are worth a register, with all that
// they need, until the loop's budget is spent.
func (m *Mover) Hoist(s *analysis.Set) {
	cycles := s.Cycles()
	if len(cycles.All) == 0 {
		return
	}
	m.facts, m.tree = s, s.Dominators()
	m.marks = slab.Zeroed(m.marks, s.Func.NumValues())
	for _, c := range slices.Backward(cycles.All) {
		if preheader, latch := c.Ends(); preheader != nil {
			m.loop, m.scanned, m.vector, m.scalar = c, false, 0, 0
			m.findInvariants(cycles, latch)
			m.choose(latch)
			m.moveTo(preheader)
		}
	}
}

func (m *Mover) findInvariants(cycles *analysis.Cycles, latch *ir.Block) {
	m.invariants = m.invariants[:0]
	for _, b := range m.loop.Blocks {
		if cycles.Of(b) != m.loop {
			continue
		}
		for _, v := range b.Values {
			if !slices.ContainsFunc(v.Args, m.isVarying) && (cost.CanSpeculate(v) || m.canRunEarly(v, latch)) {
				m.marks[v.ID], m.invariants = invariant, append(m.invariants, v)
			}
		}
	}
}

func (m *Mover) isVarying(v *ir.Value) bool {
	return v.Block != nil && m.marks[v.ID] == varies && m.loop.Contains(v.Block)
}

// canRunEarly reports whether a load or a division is sure to run in the first iteration, with the same result in all.
func (m *Mover) canRunEarly(v *ir.Value, latch *ir.Block) bool {
	if !v.IsPure() && (v.Op != ir.OpLoad || !v.IsPlainAccess()) {
		return false
	}
	if !m.scanned {
		m.scan(latch)
	}
	if len(m.writes) > mostWrites || slices.ContainsFunc(m.exiting, func(b *ir.Block) bool { return !m.tree.Dominates(v.Block, b) }) {
		return false
	}
	return !slices.ContainsFunc(m.writes, func(write *ir.Value) bool {
		return memory.MayStop(m.facts, write) || v.Op == ir.OpLoad && memory.Clobbers(m.facts, write, v)
	})
}

func (m *Mover) scan(latch *ir.Block) {
	m.scanned, m.writes, m.exiting = true, m.writes[:0], append(m.exiting[:0], latch)
	for b := range m.loop.Exits() {
		m.exiting = append(m.exiting, b)
	}
	for _, b := range m.loop.Blocks {
		for _, v := range b.Values {
			if len(m.writes) > mostWrites {
				return
			}
			if memory.Changes(m.facts, v) || memory.MayStop(m.facts, v) {
				m.writes = append(m.writes, v)
			}
		}
	}
}

func (m *Mover) choose(latch *ir.Block) {
	for _, v := range slices.Backward(m.invariants) {
		if m.marks[v.ID] != needed && (isFolded(v) || !m.afford(v, m.tree.Dominates(v.Block, latch))) {
			m.marks[v.ID] = varies
			continue
		}
		m.marks[v.ID] = needed
		for _, arg := range v.Args {
			if m.marks[arg.ID] == invariant {
				m.marks[arg.ID] = needed
			}
		}
	}
}

// isFolded reports whether v costs nothing where it is, as an operand's modifier, offset or half.
func isFolded(v *ir.Value) bool { return cost.Of(v) == 0 || v.Op == ir.OpZExt && v.Type == ir.I64 }

// afford takes the registers for v, less those that it frees. What runs only in some iterations gets half
// the budget, and what is expensive gets twice as much.
func (m *Mover) afford(v *ir.Value, always bool) bool {
	price := cost.Registers(v.Type)
	for _, arg := range v.Args {
		if arg.Uses == 1 && !arg.IsConstant() && m.marks[arg.ID] == varies {
			price -= cost.Registers(arg.Type)
		}
	}
	taken, budget := &m.vector, vectorBudget
	if v.Type == ir.I1 {
		taken, budget, price = &m.scalar, scalarBudget, 2
	} else if m.vector+price > trifle && !m.facts.Uniformity().Divergent(v) && !v.Type.IsFloat() {
		taken, budget = &m.scalar, scalarBudget
	}
	if !always {
		budget /= 2
	} else if cost.Of(v) >= 8 || v.Op == ir.OpLoad {
		budget *= 2
	}
	if price > 0 && *taken+price > budget {
		return false
	}
	*taken += max(price, 0)
	return true
}

func (m *Mover) moveTo(preheader *ir.Block) {
	hoisted := slices.DeleteFunc(m.invariants, func(v *ir.Value) bool { return m.marks[v.ID] != needed })
	var from *ir.Block
	for _, v := range hoisted {
		if v.Block != from {
			from = v.Block
			from.Values = slices.DeleteFunc(from.Values, func(v *ir.Value) bool { return m.marks[v.ID] == needed })
		}
		m.marks[v.ID] = varies
	}
	preheader.Insert(len(preheader.Values)-1, hoisted...)
}
