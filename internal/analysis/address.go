package analysis

import (
	"iter"
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// An Address is a pointer taken apart: Base, plus the sum of the terms, plus Offset, modulo the pointer's width.
// However an index was factored, equal sums get equal terms.
type Address struct {
	Base   *ir.Value
	Terms  []Term // ordered by value; shared, so not to be changed
	Offset int64
}

// A Term is an integer, brought to the pointer's width, times a constant.
type Term struct {
	Value  *ir.Value
	Extend Extension
	Scale  int64
}

// An Extension says how an integer is widened.
type Extension uint8

// The extensions.
const (
	NoExtension Extension = iota // the value is wide enough, and its high bits do not matter
	ZeroExtension
	SignExtension
	numExtensions
)

// A Step is what one index of a getelementptr adds: Index, sign-extended, times Scale; or if Index is nil, Offset.
type Step struct {
	Index         *ir.Value
	Scale, Offset int64
}

// Steps yields the steps of a getelementptr on a scalar pointer.
func Steps(types *ir.Types, gep *ir.Value) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		t := gep.AuxType()
		for i, index := range gep.Args[1:] {
			index = index.Resolved()
			var step Step
			if i > 0 && t.Kind() == ir.KindStruct {
				step.Offset = int64(types.OffsetOf(t, int(index.Aux)))
				t = types.ElemAt(t, int(index.Aux))
			} else {
				if i > 0 {
					t = types.ElemAt(t, 0)
				}
				if size := int64(types.SizeOf(t)); index.Op == ir.OpConst {
					step.Offset = index.Signed() * size
				} else {
					step.Index, step.Scale = index, size
				}
			}
			if !yield(step) {
				return
			}
		}
	}
}

// Address takes a pointer apart.
func (s *Set) Address(ptr *ir.Value) Address { return s.sumOf(ptr, NoExtension) }

// SameVariables reports whether two addresses differ in their offsets alone.
func (a Address) SameVariables(b Address) bool {
	return a.Base == b.Base && slices.Equal(a.Terms, b.Terms)
}

func wrap(offset int64, pointer ir.Type) int64 {
	return ir.SignExtend(uint64(offset), min(pointer.Bits(), 64))
}

func (s *Set) splitPointer(ptr *ir.Value) Address {
	if ptr.Op == ir.OpBitcast && ptr.Args[0].Type == ptr.Type {
		return s.Address(ptr.Args[0])
	}
	if ptr.Op != ir.OpGEP || ptr.Type.IsVector() {
		return Address{Base: ptr}
	}
	// Buffer pointers are wider than 64 bits, and have offsets of 32.
	width := ptr.Type.Bits()
	if width > 64 {
		width = 32
	}
	sum := s.Address(ptr.Args[0])
	for step := range Steps(&s.Func.Module.Types, ptr) {
		sum.Offset += step.Offset
		if step.Index == nil {
			continue
		}
		extend := NoExtension
		if step.Index.Type.Bits() < width {
			extend = SignExtension
		}
		sum = s.addresses.add(sum, s.sumOf(step.Index, extend), step.Scale, width)
	}
	if len(sum.Terms) > maxTerms {
		return Address{Base: ptr}
	}
	sum.Offset = ir.SignExtend(uint64(sum.Offset), width)
	return sum
}
