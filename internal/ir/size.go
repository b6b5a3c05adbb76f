package ir

import (
	"math/bits"
	"slices"
)

// The limits on types, which keep sizes from overflowing and walks over types and constants short.
const (
	MaxNesting   = 200     // levels of a type, a constant or unnumbered metadata
	MaxTypeSize  = 1 << 48 // bytes
	MaxParts     = 1 << 16 // scalars and aggregates in the type of an instruction or a parameter
	MaxValueSize = 1 << 20 // bytes of such a type, or of an argument that is passed in memory
)

// A flaw is why a type has no layout. Those after tooLarge are wrong even in a type that nothing uses.
type flaw uint8

const (
	flawless flaw = iota
	unsized
	tooLarge
	containsItself
	tooDeep
)

func (f flaw) String() string {
	return [...]string{"", "has no size", "is too large", "contains itself", "is nested too deeply"}[f]
}

func (ts *Types) flawOf(t Type) flaw {
	switch t.Kind() {
	case KindStruct, KindArray:
		return ts.laidOut(t).flaw
	case KindVoid, KindFunc, KindLabel, KindMetadata, KindToken:
		return unsized
	}
	return flawless
}

// OffsetOf returns the byte offset of field or element i of an aggregate.
func (ts *Types) OffsetOf(t Type, i int) uint64 {
	if t.Kind() == KindStruct {
		return ts.laidOut(t).offsets[i]
	}
	return uint64(i) * ts.SizeOf(ts.ElemAt(t, i))
}

// ElemContaining is the inverse of OffsetOf. Padding counts as part of the field before it.
func (ts *Types) ElemContaining(t Type, offset uint64) int {
	if t.Kind() == KindStruct {
		after, _ := slices.BinarySearch(ts.laidOut(t).offsets, offset+1)
		return max(after-1, 0)
	}
	return int(offset / max(ts.SizeOf(ts.ElemAt(t, 0)), 1))
}

// StoreSize returns the number of bytes that a load or a store of the type touches.
func (ts *Types) StoreSize(t Type) uint64 {
	if t.IsAggregate() {
		return ts.laidOut(t).size
	}
	return uint64(t.TotalBits()+7) / 8
}

// SizeOf returns the distance between the elements of an array of the type.
func (ts *Types) SizeOf(t Type) uint64 { return AlignUp(ts.StoreSize(t), ts.AlignOf(t)) }

// AlignOf returns the type's alignment in memory.
func (ts *Types) AlignOf(t Type) uint64 {
	if t.IsAggregate() {
		return ts.laidOut(t).align
	}
	natural := uint64(1) << bits.Len64(max(ts.StoreSize(t), 1)-1)
	if t.IsInt() && !t.IsVector() {
		return min(natural, ts.Layout.maxIntAlign())
	}
	return natural
}

// LayOut computes the layout of every aggregate, so that passes running in parallel only read it.
// Whoever adds types calls it afterwards.
func (ts *Types) LayOut() {
	for _, t := range ts.All() {
		if t.IsAggregate() {
			ts.laidOut(t)
		}
	}
}

func (ts *Types) laidOut(t Type) *Composite {
	c := ts.Composite(t)
	if c.align == 0 {
		ts.layOut(c, 0)
	}
	return c
}

// layOut comes to an end on any type. One that has no layout is left with a flaw.
func (ts *Types) layOut(c *Composite, level int) {
	c.align, c.parts, c.flaw, c.offsets = 1, 1, containsItself, make([]uint64, len(c.Elems))
	found := flawless
	if c.Bodiless {
		found = unsized
	}
	for i, elem := range c.Elems {
		if elem.IsAggregate() {
			inner := ts.Composite(elem)
			if inner.align == 0 && level < MaxNesting {
				ts.layOut(inner, level+1)
			}
			if c.depth = max(c.depth, inner.depth+1); inner.align == 0 || c.depth > MaxNesting {
				c.flaw = tooDeep
				return
			}
			found, c.parts = max(found, inner.flaw), c.parts+inner.parts
		} else {
			c.parts += uint64(max(elem.Lanes(), 1))
		}
		if !c.Packed {
			c.size = AlignUp(c.size, ts.AlignOf(elem))
			c.align = max(c.align, ts.AlignOf(elem))
		}
		c.offsets[i] = c.size
		c.size = min(c.size+ts.SizeOf(elem), MaxTypeSize+1)
	}
	if c.Kind == KindArray {
		c.size, c.parts = productUpTo(c.size, c.Len, MaxTypeSize+1), productUpTo(c.parts-1, c.Len, MaxParts)+1
	}
	if c.size > MaxTypeSize {
		found = max(found, tooLarge)
	}
	c.size, c.parts, c.flaw = AlignUp(c.size, c.align), min(c.parts, MaxParts+1), found
}

func productUpTo(x, y, limit uint64) uint64 {
	if high, low := bits.Mul64(x, y); high == 0 {
		return min(low, limit)
	}
	return limit
}

// AlignUp rounds n up to a multiple of align, a power of two.
func AlignUp[T ~int | ~int32 | ~int64 | ~uint32 | ~uint64](n, align T) T {
	return (n + align - 1) &^ (align - 1)
}

// PreferredAlignOf returns the alignment of an alloca that names none.
func (ts *Types) PreferredAlignOf(t Type) uint64 {
	for t.Kind() == KindArray {
		t = ts.ElemAt(t, 0)
	}
	if t.Kind() == KindStruct || t.isScalarInt() && t.Bits() > 32 {
		return max(ts.AlignOf(t), 8)
	}
	return ts.AlignOf(t)
}
