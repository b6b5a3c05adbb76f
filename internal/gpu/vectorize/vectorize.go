// Package vectorize merges loads, and stores, of neighbouring addresses into wider ones. A wave pays for a memory
// instruction much the same whether each lane moves 4 bytes or 16.
//
//	a = load float, p[i]            v = load <2 x float>, p[i]
//	b = load float, p[i|1]    =>    a = extractelement v, 0
//	                                b = extractelement v, 1
//
// It works on stretches of a block that no barrier, ordered atomic or unknown call interrupts. Their accesses are
// sorted by place, and from the lowest offset up each starts the longest chain that the chip can move at once. A
// merged load goes where the first of its chain was and a merged store where the last was, so none may cross an
// access that it can conflict with. Loads move first; stores are then checked against their new positions.
//
// The cost is a sort, and for an access that has a neighbour at most a window of alias queries.
package vectorize

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A Vectorizer holds the pass's scratch memory.
type Vectorizer struct {
	set  *analysis.Set
	chip *target.Chip

	accesses  []access  // of a stretch, in order
	sorted    []*access // those that might be merged
	obstacles []*access // what they must not cross, in order
	selects   []*access
	chain     []*access

	merges  []merge // of a block
	members []member
	build   ir.Builder
	elems   []*ir.Value
	placed  []bool // by value: it is in the part of its block that has been rebuilt
	unused  []*ir.Value
}

// An access is an instruction that touches memory.
type access struct {
	*ir.Value
	analysis.Place       // if it is mergeable
	size, elemBits int32 // zero unless it is mergeable
	at, movedTo    int32 // its position in the block, and that of the access that it is merged into
	next           int32 // the first obstacle that it is not known to be free to cross
	writes, merged bool
}

func (a *access) end() int64 { return a.Offset + int64(a.size) }

// AlignSharedVariables gives the variables in shared memory as much alignment as wide accesses need, as far as that
// costs no padding.
func AlignSharedVariables(m *ir.Module) {
	for _, g := range m.Globals {
		if g.Kind == ir.Variable && g.Type.Space() == ir.Shared && g.Init != nil {
			g.Align = max(m.AlignOf(g), ir.AlignAt(target.MaxAccessBytes, int64(m.Types.SizeOf(g.ValueType))))
		}
	}
}

// Run merges the accesses of a function.
func (z *Vectorizer) Run(s *analysis.Set) {
	if s.Chip == nil || s.Func.Attrs.Has("optnone") {
		return
	}
	z.set, z.chip, z.placed = s, s.Chip, z.placed[:0]
	changed := false
	for _, b := range s.Order() {
		z.merges, z.members = z.merges[:0], z.members[:0]
		for i, v := range b.Values {
			if v.Op.Any(ir.Reads | ir.Writes) {
				z.scan(v, int32(i))
			}
		}
		z.endStretch()
		if len(z.merges) == 0 {
			continue
		}
		if !changed {
			z.unused, changed = s.Func.Unused(z.unused[:0]), true
		}
		z.rewrite(b)
	}
	if changed {
		s.Func.Sweep(z.unused...)
	}
}

func (z *Vectorizer) scan(v *ir.Value, at int32) {
	s := z.set
	switch {
	case v.Op <= ir.OpCmpXchg && v.Ordering() <= ir.Monotonic && v.Access().Failure <= ir.Monotonic,
		v.Op == ir.OpMemCpy, v.Op == ir.OpMemMove, v.Op == ir.OpMemSet:
		z.accesses = append(z.accesses, access{Value: v, at: at, writes: v.Op != ir.OpLoad})
	case !s.WillReturn(v) || s.MayWrite(v):
		z.endStretch()
	case s.MayRead(v):
		z.accesses = append(z.accesses, access{Value: v, at: at})
	}
}

func (z *Vectorizer) endStretch() {
	if len(z.accesses) >= 2 {
		z.locate()
		z.mergeAll(ir.OpLoad)
		z.mergeAll(ir.OpStore)
	}
	z.accesses = z.accesses[:0]
}

// locate finds the place of each access that could be merged.
func (z *Vectorizer) locate() {
	z.selects = z.selects[:0]
	for i := range z.accesses {
		a := &z.accesses[i]
		if !a.IsPlainAccess() || !isMergeable(a.AccessType()) || a.Args[0].Type.Space() > ir.Constant32 {
			continue
		}
		t := a.AccessType()
		if int64(t.TotalBits()/8) >= z.widest(a.Value) {
			continue
		}
		a.Place, a.size, a.elemBits = z.set.Place(a.Args[0]), int32(t.TotalBits()/8), int32(t.Bits())
		if a.size%4 == 0 { // a word of small elements goes with other words
			a.elemBits = max(a.elemBits, 32)
		}
		if z.set.Address(a.Args[0]).Base.Op == ir.OpSelect {
			z.relateSelect(a)
		}
		// Offsets are compared as numbers, although they wrap with the pointer.
		if far := int64(a.Args[0].Type.Mask() >> 2); a.Offset < -far || a.Offset > far {
			a.Place, a.size, a.elemBits = analysis.Place{}, 0, 0
		}
	}
}

func isMergeable(t ir.Type) bool {
	bits := t.Bits()
	return (t.IsInt() || t.IsFloat() || t.IsPointer() && !t.IsVector()) && bits&(bits-1) == 0 && bits <= 64 && t.TotalBits()%8 == 0
}

// relateSelect moves an access through a select of pointers into the class of a recent one, if they are a constant apart.
func (z *Vectorizer) relateSelect(a *access) {
	const recent = 8
	for _, other := range z.selects[max(len(z.selects)-recent, 0):] {
		if distance, ok := z.set.Distance(other.Args[0], a.Args[0]); ok {
			a.Place = analysis.Place{Class: other.Class, Offset: other.Offset + distance}
			return
		}
	}
	z.selects = append(z.selects, a)
}

func (z *Vectorizer) mergeAll(op ir.Op) {
	z.sorted, z.obstacles = z.sorted[:0], z.obstacles[:0]
	for i := range z.accesses {
		if a := &z.accesses[i]; a.Op == op && a.size != 0 {
			z.sorted = append(z.sorted, a)
		}
	}
	slices.SortFunc(z.sorted, func(a, b *access) int {
		if kind := compareKinds(a, b); kind != 0 {
			return kind
		}
		return compareOffsets(a, b.Offset, b.at)
	})
	listed := false
	for rest := z.sorted; len(rest) >= 2; {
		n := 1
		for n < len(rest) && compareKinds(rest[0], rest[n]) == 0 {
			n++
		}
		if n >= 2 {
			if !listed {
				z.listObstacles(op)
				listed = true
			}
			if z.mergeGroup(rest[:n]); z.set.Observer != nil {
				z.remark(rest[:n])
			}
		}
		rest = rest[n:]
	}
}

func compareKinds(a, b *access) int {
	if a.Class != b.Class {
		return int(a.Class - b.Class)
	}
	return int(a.elemBits - b.elemBits)
}

func compareOffsets(a *access, offset int64, at int32) int {
	if a.Offset != offset {
		return cmp.Compare(a.Offset, offset)
	}
	return int(a.at - at)
}
