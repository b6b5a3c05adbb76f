package analysis

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// maxMerges bounds the phis and selects that are searched for one object.
const maxMerges = 16

// An objectTable remembers where pointers come from.
type objectTable struct {
	origins []*ir.Value // by value: what it is an offset from; for a phi or a select, its object
	merges  []*ir.Value
}

// Object returns the value that a pointer was derived from, through offsets, casts, and the phis and selects whose
// arguments agree on it. It is a parameter, a global or an alloca, unless the trail ends at another instruction.
func (s *Set) Object(ptr *ir.Value) *ir.Value {
	t := &s.objects
	if s.valid&haveObjects == 0 {
		s.valid |= haveObjects
		t.origins = t.origins[:0]
	}
	t.origins = slab.Extended(t.origins, s.Func.NumValues())
	origin := t.origin(ptr)
	if !isMerge(origin) {
		return origin
	}
	if t.origins[origin.ID] == nil {
		t.origins[origin.ID] = t.agreedObject(origin)
	}
	return t.origins[origin.ID].Resolved()
}

func isMerge(v *ir.Value) bool { return v.Op == ir.OpPhi || v.Op == ir.OpSelect }

func isOffset(v *ir.Value) bool {
	switch v.Op {
	case ir.OpGEP, ir.OpAddrSpaceCast, ir.OpPtrMask, ir.OpForward:
		return true
	}
	return v.Op == ir.OpBitcast && v.Args[0].Type.IsPointer()
}

func (t *objectTable) origin(ptr *ir.Value) *ir.Value {
	origin := ptr
	// The count ends the walk in unreachable code, where an offset can be taken from itself.
	for steps := 0; isOffset(origin) && steps < len(t.origins); steps++ {
		if known := t.origins[origin.ID]; known != nil && origin.Op != ir.OpForward {
			origin = known
		} else {
			origin = origin.Args[0]
		}
	}
	for ; isOffset(ptr) && t.origins[ptr.ID] == nil; ptr = ptr.Args[0] {
		t.origins[ptr.ID] = origin
	}
	return origin
}

// agreedObject returns the one object that comes into a web of phis and selects, or else root itself.
func (t *objectTable) agreedObject(root *ir.Value) *ir.Value {
	object := root
	t.merges = append(t.merges[:0], root)
	for i := 0; i < len(t.merges); i++ {
		choices := t.merges[i].Args
		if t.merges[i].Op == ir.OpSelect {
			choices = choices[1:]
		}
		for _, choice := range choices {
			origin := t.origin(choice)
			if isMerge(origin) && t.origins[origin.ID] != nil {
				origin = t.origins[origin.ID]
			}
			switch {
			case origin == object || origin.IsUndef() || slices.Contains(t.merges, origin):
			case isMerge(origin) && len(t.merges) < maxMerges:
				t.merges = append(t.merges, origin)
			case object == root && !isMerge(origin):
				object = origin
			default:
				return root
			}
		}
	}
	return object
}

// distinctObjects reports whether two different results of Object are sure not to overlap.
func (s *Set) distinctObjects(a, b *ir.Value) bool {
	return s.excludes(a, b) || s.excludes(b, a)
}

func (s *Set) excludes(a, b *ir.Value) bool {
	f := s.Func
	switch a.Op {
	case ir.OpAlloca:
		return b.Op == ir.OpAlloca || b.Op == ir.OpParam || b.Op == ir.OpGlobal
	case ir.OpParam:
		return (b.Op == ir.OpParam || b.Op == ir.OpGlobal) && (f.Param(int(a.Aux)).Has("noalias") || f.Param(int(a.Aux)).Has("byval"))
	case ir.OpGlobal:
		// All the arrays of shared memory that have no size start at one address, after the others.
		g := f.GlobalOf(a)
		if g.Kind != ir.Variable || a.Type.Space() == ir.Shared && f.Module.Types.SizeOf(g.ValueType) == 0 {
			return false
		}
		if b.Op == ir.OpGlobal {
			return f.GlobalOf(b).Kind != ir.Alias
		}
		return b.Op == ir.OpParam && f.IsKernel() && a.Type.Space() == ir.Shared
	}
	return false
}
