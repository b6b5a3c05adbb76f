package loop

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/memory"
)

// mostAccesses bounds the instructions on memory in a loop that is searched for a place to keep in a register.
const mostAccesses = 48

// KeepInRegisters finds places that every iteration stores to and nothing else in the loop touches. It loads
// them before the loop and stores them after it, and leaves allocas in between, to be promoted:
//
//	do { *p += x[i] } while (...)     =>     a = *p; do { a += x[i] } while (...); *p = a
func (t *Transformer) KeepInRegisters(s *analysis.Set) bool {
	return t.transform(s, false, t.keepInRegisters)
}

func (t *Transformer) keepInRegisters(l loop) (changed bool) {
	t.accesses = t.accesses[:0]
	if l.any(func(v *ir.Value) bool {
		if v.Op.Any(ir.Reads|ir.Writes) || v.Op == ir.OpLifetimeStart || v.Op == ir.OpLifetimeEnd {
			t.accesses = append(t.accesses, v)
		}
		return len(t.accesses) > mostAccesses || memory.MayStop(t.facts, v)
	}) {
		return false
	}
	for i := 0; i < len(t.accesses); i++ {
		store := t.accesses[i]
		if store.Op == ir.OpStore && store.IsPlainAccess() && l.isInvariant(store.Args[0]) && t.alwaysRuns(l, store.Block) && t.isAlone(store) {
			t.keepInRegister(l, store)
			changed, i = true, -1
		}
	}
	return changed
}

func (t *Transformer) alwaysRuns(l loop, b *ir.Block) bool {
	tree, exits := t.facts.Dominators(), false
	for from := range l.Exits() {
		if exits = true; !tree.Dominates(b, from) {
			return false
		}
	}
	return exits && tree.Dominates(b, l.latch)
}

// isLike reports whether v accesses just what a store does.
func isLike(store, v *ir.Value) bool {
	return v.IsPlainAccess() && v.Args[0] == store.Args[0] && v.AccessType() == store.AccessType()
}

func (t *Transformer) isAlone(store *ir.Value) bool {
	return !slices.ContainsFunc(t.accesses, func(v *ir.Value) bool { return !isLike(store, v) && memory.Clobbers(t.facts, v, store) })
}

func (t *Transformer) keepInRegister(l loop, store *ir.Value) {
	ptr, typ := store.Args[0], store.AccessType()
	slot := t.NewAlloca(typ, store.Align())
	t.Entry().Insert(0, slot)
	move := func(b *ir.Block, at int, from, to *ir.Value) {
		load := t.NewValue(ir.OpLoad, typ, store.Aux, from)
		b.Insert(at, load, t.NewValue(ir.OpStore, ir.Void, store.Aux, to, load))
	}
	move(l.preheader, len(l.preheader.Values)-1, ptr, slot)
	for b, i := range l.Exits() {
		if exit := b.Succs[i]; exit.Index == 0 {
			move(exit.Block, len(exit.Block.Phis()), slot, ptr)
		}
	}
	t.accesses = slices.DeleteFunc(t.accesses, func(v *ir.Value) bool {
		if !v.IsPlainAccess() || v.Args[0] != ptr {
			return false
		}
		v.SetArg(0, slot)
		return true
	})
}
