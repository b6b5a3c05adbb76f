package memory

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// mostPending bounds the later stores that an earlier one is compared with.
const mostPending = 16

// A Packer holds the memory that RemoveDeadStores and ShareAllocas reuse.
type Packer struct {
	pending []*ir.Value
	sharing
}

// RemoveDeadStores removes the stores that are overwritten later in their block, or whose alloca dies there,
// before anything can read them. It is one sweep backwards, and reports whether it found any.
func (p *Packer) RemoveDeadStores(s *analysis.Set) (changed bool) {
	for _, b := range s.Func.Blocks {
		p.pending = p.pending[:0]
		for _, v := range slices.Backward(b.Values) {
			switch {
			case v.Op == ir.OpLifetimeEnd:
				p.remember(v)
			case v.Op == ir.OpStore && v.IsPlainAccess():
				if slices.ContainsFunc(p.pending, func(later *ir.Value) bool { return covers(s, later, v) }) {
					v.Remove()
					changed = true
				} else {
					p.remember(v)
				}
			case len(p.pending) > 0 && v.Op.Any(ir.Reads|ir.Writes):
				p.pending = slices.DeleteFunc(p.pending, func(later *ir.Value) bool { return Clobbers(s, v, later) })
			}
		}
	}
	if changed {
		s.Func.Sweep()
	}
	return changed
}

func (p *Packer) remember(v *ir.Value) {
	if len(p.pending) == mostPending {
		p.pending = slices.Delete(p.pending, 0, 1)
	}
	p.pending = append(p.pending, v)
}

func covers(s *analysis.Set, later, store *ir.Value) bool {
	if later.Op == ir.OpLifetimeEnd {
		return later.Args[0].Op == ir.OpAlloca && s.Object(store.Args[0]) == later.Args[0]
	}
	types := &s.Func.Module.Types
	return later.Args[0] == store.Args[0] && !later.AccessType().IsAggregate() &&
		types.StoreSize(later.AccessType()) >= types.StoreSize(store.AccessType())
}
