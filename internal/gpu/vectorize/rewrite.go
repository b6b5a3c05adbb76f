package vectorize

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

func (z *Vectorizer) rewrite(b *ir.Block) {
	z.placed = slab.Extended(z.placed, b.Func.NumValues())
	slices.SortFunc(z.merges, func(a, b merge) int { return int(a.at - b.at) })
	merges := z.merges
	for i, v := range z.build.Begin(b) {
		if len(merges) > 0 && int(merges[0].at) == i {
			z.build.Pos = v.Pos
			z.emit(&merges[0], v)
			merges = merges[1:]
		}
		z.build.Keep(v)
		z.placed[v.ID] = true
	}
}

// emit puts the merged access before anchor, which is one of its members.
func (z *Vectorizer) emit(m *merge, anchor *ir.Value) {
	elem := elementType(m.members)
	t := ir.Vector(elem, int(m.bytes)*8/elem.Bits())
	ptr, notes := z.pointer(m, anchor), commonNotes(m.members)
	if anchor.Op == ir.OpStore {
		z.build.Store(ptr, z.pack(m.members, t), m.align).Notes = notes
		for _, part := range m.members {
			part.Remove()
		}
		return
	}
	whole := z.build.Load(t, ptr, m.align)
	whole.Notes = notes
	for _, part := range m.members {
		value := z.unpack(whole, part)
		z.build.SetName(value, z.build.NameOf(part.Value))
		part.ReplaceWith(value)
	}
}

// pointer returns the lowest address, which a load that moves up may have to compute anew.
func (z *Vectorizer) pointer(m *merge, anchor *ir.Value) *ir.Value {
	if ptr := m.members[0].Args[0]; ptr.Block != anchor.Block || z.placed[ptr.ID] {
		return ptr.Resolved()
	}
	i := slices.IndexFunc(m.members, func(part member) bool { return part.Value == anchor })
	return z.build.PtrAddConst(anchor.Args[0].Resolved(), -m.members[i].offset, 0)
}

// elementType is that of the members if they agree, and otherwise an integer. Elements of different sizes come in whole words.
func elementType(members []member) ir.Type {
	elem := members[0].AccessType().Elem()
	if slices.ContainsFunc(members, func(part member) bool { return part.AccessType().Bits() != elem.Bits() }) {
		return ir.I32
	}
	if elem.IsPointer() || slices.ContainsFunc(members, func(part member) bool { return part.AccessType().Elem() != elem }) {
		return ir.Int(elem.Bits())
	}
	return elem
}

// within returns a member's type in elements of the size that the whole has.
func within(whole, t ir.Type) ir.Type {
	switch n := t.TotalBits() / whole.Bits(); {
	case t.Bits() == whole.Bits():
		return t
	case n > 1:
		return ir.Vector(whole.Elem(), n)
	}
	return whole.Elem()
}

func (z *Vectorizer) unpack(whole *ir.Value, part member) *ir.Value {
	b, t := &z.build, within(whole.Type, part.Type)
	first := int(part.offset) * 8 / t.Bits()
	if !t.IsVector() {
		return z.convert(b.Extract(whole, first), part.Type)
	}
	z.elems = z.elems[:0]
	for i := range t.Lanes() {
		z.elems = append(z.elems, b.Const(ir.I32, uint64(first+i)))
	}
	mask := b.NewValue(ir.OpAggregate, t.WithElem(ir.I32), 0, z.elems...)
	return z.convert(b.Emit(ir.OpShuffle, t.WithElem(whole.Type.Elem()), 0, whole, b.Poison(whole.Type), mask), part.Type)
}

func (z *Vectorizer) pack(members []member, t ir.Type) *ir.Value {
	b := &z.build
	z.elems = z.elems[:0]
	for _, part := range members {
		value := part.Args[1].Resolved()
		if words := within(t, value.Type); words != value.Type {
			value = z.convert(value, words)
		}
		for i := range max(value.Type.Lanes(), 1) {
			elem := z.element(value, i)
			if elem.Op == ir.OpConst {
				elem = b.Const(t.Elem(), elem.Aux)
			}
			z.elems = append(z.elems, elem)
		}
	}
	all := func(test func(*ir.Value) bool) bool {
		return !slices.ContainsFunc(z.elems, func(v *ir.Value) bool { return !test(v) })
	}
	switch {
	case all(func(v *ir.Value) bool { return v.Is(0) }):
		return b.Zero(t)
	case all(func(v *ir.Value) bool { return v.Op == ir.OpConst }):
		return b.NewValue(ir.OpAggregate, t, 0, z.elems...)
	case all(func(v *ir.Value) bool { return v.Type == t.Elem() }):
		return b.Emit(ir.OpBuild, t, 0, z.elems...)
	}
	whole := b.Poison(t)
	for i, elem := range z.elems {
		whole = b.Op(ir.OpInsertElement, whole, z.convert(elem, t.Elem()), b.Const(ir.I32, uint64(i)))
	}
	return whole
}

// element returns element i of a vector, or a scalar itself.
func (z *Vectorizer) element(v *ir.Value, i int) *ir.Value {
	if !v.Type.IsVector() {
		return v
	}
	if constant := z.build.Element(v, i); constant != nil {
		return constant
	}
	return z.build.Extract(v, i)
}

// convert changes the type of a value and keeps its bits.
func (z *Vectorizer) convert(v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v.Type.IsPointer():
		return z.build.Cast(ir.OpPtrToInt, v, t)
	case t.IsPointer():
		return z.build.Cast(ir.OpIntToPtr, v, t)
	}
	return z.build.Cast(ir.OpBitcast, v, t)
}

// commonNotes keeps the metadata that all the members have, and that is as true of the whole as of its parts.
func commonNotes(members []member) *ir.Notes {
	notes := members[0].Notes
	if notes == nil {
		return nil
	}
	lost := func(a ir.Attachment) bool {
		switch a.Kind {
		case "dbg":
			return false
		case "tbaa", "alias.scope", "noalias", "invariant.load", "nontemporal", "amdgpu.noclobber", "noundef":
			return slices.ContainsFunc(members, func(part member) bool { return part.Meta(a.Kind) != a.Node })
		}
		return true
	}
	if !slices.ContainsFunc(notes.Attachments, lost) {
		return notes
	}
	return &ir.Notes{Attachments: slices.DeleteFunc(slices.Clone(notes.Attachments), lost)}
}
