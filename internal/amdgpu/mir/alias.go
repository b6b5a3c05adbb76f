package mir

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// Conflict reports whether two memory instructions must stay in their order.
func (f *Func) Conflict(facts *analysis.Set, a, b *Inst) bool {
	const writes = isa.Store | isa.Atomic
	switch both := a.Mods | b.Mods; {
	case both&Unchanged != 0:
		return false
	case both&Ordered != 0:
		return true
	case !a.Is(writes) && !b.Is(writes), f.spaces(a)&f.spaces(b) == 0:
		return false
	case a.Source == b.Source && a.Source != 0 && both&Merged == 0:
		return false // two pieces of one access
	}
	x, y := f.Accesses[a.Source], f.Accesses[b.Source]
	if x == nil || y == nil {
		return true
	}
	if (a.Mods|b.Mods)&Merged == 0 {
		return facts.MayAlias(x, y)
	}
	p, q := facts.Object(x.Args[0]), facts.Object(y.Args[0])
	return p == nil || q == nil || p == q || p.Op != ir.OpGlobal || q.Op != ir.OpGlobal || facts.MayAlias(x, y)
}

// spaces returns a bit for each kind of memory that an instruction can reach.
func (f *Func) spaces(in *Inst) uint8 {
	const global, shared, private = 1, 2, 4
	switch in.Format() {
	case isa.DS:
		return shared
	case isa.GLOBAL, isa.SMEM:
		return global
	case isa.SCRATCH:
		return private
	case isa.FLAT:
		if in.Mods&isa.OnlyGlobal != 0 {
			return global
		}
	case isa.MUBUF:
		if args := f.Args(in); args[TupleLen(args)].Kind != Fixed { // the stack's resource has a place of its own
			return global
		}
		return private
	}
	return global | shared | private
}
