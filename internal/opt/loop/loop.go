// Package loop rotates, unrolls and deletes loops, keeps what they store in registers, and reduces the arithmetic on
// their counters.
package loop

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/clone"
)

// A Transformer holds the memory that the passes reuse. Each reports whether it changed anything, and then
// leaves constants to fold and blocks to merge.
type Transformer struct {
	clone.Copier
	facts      *analysis.Set
	cycles     *analysis.Cycles
	normalizer cfg.Normalizer

	changed  []bool      // by cycle: it, or one within it
	replaced []*ir.Value // by value
	values   []*ir.Value
	accesses []*ir.Value
	reduction
}

// A loop is a natural loop in normal form.
type loop struct {
	*analysis.Cycle
	preheader, latch *ir.Block
}

func loopOf(c *analysis.Cycle) (l loop, ok bool) {
	preheader, latch := c.Ends()
	return loop{c, preheader, latch}, preheader != nil
}

// entry returns the edge from the preheader.
func (l loop) entry() ir.Edge { return l.preheader.Succs[0] }

// back returns the edge from the latch.
func (l loop) back() ir.Edge { return ir.Edge{Block: l.Header, Index: 1 - l.entry().Index} }

func (l loop) isInvariant(v *ir.Value) bool { return v.Block == nil || !l.Contains(v.Block) }

func (l loop) any(test func(*ir.Value) bool) bool {
	return slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, test) })
}

// exitsOnlyFrom reports whether one edge leaves the loop, and from that block.
func (l loop) exitsOnlyFrom(b *ir.Block) bool {
	count := 0
	for from := range l.Exits() {
		if count++; from != b {
			return false
		}
	}
	return count == 1
}

// hint returns the loop's metadata of that name, such as llvm.loop.unroll.count, or nil.
func (l loop) hint(name string) *ir.Meta {
	hints := l.latch.Terminator().Meta("llvm.loop")
	if hints == nil {
		return nil
	}
	for _, hint := range hints.Operands {
		if hint != nil && len(hint.Operands) > 0 && hint.Operands[0] != nil && hint.Operands[0].Text == name {
			return hint
		}
	}
	return nil
}

// transform closes the loops of a function and applies a change to each, inner ones first. A loop around one
// that changed is left for another time, unless nests is set.
func (t *Transformer) transform(s *analysis.Set, nests bool, change func(loop) bool) bool {
	if !hasTractableLoops(s) {
		return false
	}
	t.normalizer.CloseLoops(s)
	t.facts, t.cycles = s, s.Cycles()
	t.Start(s.Func, s.Func)
	cycles := t.cycles.All
	t.changed = append(t.changed[:0], make([]bool, len(cycles))...)
	for _, c := range slices.Backward(cycles) {
		if l, ok := loopOf(c); ok && (nests || !t.changed[c.Index]) && change(l) {
			t.changed[c.Index] = true
		}
		if c.Parent != nil && t.changed[c.Index] {
			t.changed[c.Parent.Index] = true
		}
	}
	if !slices.Contains(t.changed, true) {
		return false
	}
	t.RemoveUnreachable()
	t.Sweep()
	return true
}

// deepestNest bounds the work of closing loops, which grows with the square of their depth.
const deepestNest = 64

func hasTractableLoops(s *analysis.Set) bool {
	return len(s.Func.Blocks) > 1 && len(s.Cycles().All) > 0 && !slices.ContainsFunc(s.Func.Blocks, startsWithToken) &&
		!slices.ContainsFunc(s.Cycles().All, func(c *analysis.Cycle) bool { return c.Depth > deepestNest })
}

// startsWithToken finds the tokens of controlled convergence, which tie down a function's loops. No phi can merge them.
func startsWithToken(b *ir.Block) bool { return b.Values[len(b.Phis())].Type == ir.Token }

// detach binds the header's phis to what the preheader gives them, and sets the Builder to go on there in
// place of the loop.
func (t *Transformer) detach(l loop) {
	t.Arrive(l.entry())
	t.Block = l.preheader
	t.Block.Terminator().Remove()
	t.Block.Values = t.Block.Values[:len(t.Block.Values)-1]
	t.Block.RemoveSucc(0)
}
