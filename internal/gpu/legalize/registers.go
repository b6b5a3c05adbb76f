package legalize

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A Convention says how a call passes a value: a register for each field and element, and as many words as
// a wide integer, or a vector whose elements are packed, needs.
type Convention struct {
	types *ir.Types
	chip  *target.Chip
}

// ConventionOf returns the convention of a chip.
func ConventionOf(m *ir.Module, chip *target.Chip) Convention { return Convention{&m.Types, chip} }

// A Piece is a register that passes some of a value.
type Piece struct {
	Type         ir.Type
	Offset, Size uint64 // of those bytes in the value's image in memory
}

func (c Convention) isPassedInWords(t ir.Type) bool {
	if !t.IsVector() {
		return !t.IsAggregate()
	}
	if c.chip.Vendor == target.NVIDIA {
		return !isRegister(t.Elem())
	}
	return t.Bits() == 16 && c.chip.Has(target.HalfArithmetic)
}

// Pieces appends the registers that pass a value which lies at an offset.
func (c Convention) Pieces(list []Piece, t ir.Type, offset uint64) []Piece {
	switch {
	case t == ir.Void:
	case isRegister(t) || !t.IsAggregate() && t.Bits() == 0: // Run refuses the latter
		list = append(list, Piece{t, offset, c.types.StoreSize(t)})
	case c.isPassedInWords(t):
		for i := range uint64(wordCount(t)) {
			list = append(list, Piece{ir.I32, offset + 4*i, min(4, c.types.SizeOf(t))})
		}
	default:
		for i := range c.types.NumElems(t) {
			list = c.Pieces(list, c.types.ElemAt(t, i), offset+c.types.OffsetOf(t, i))
		}
	}
	return list
}

// registers appends the types of the pieces.
func (c Convention) registers(list []ir.Type, t ir.Type) []ir.Type {
	for _, piece := range c.Pieces(nil, t, 0) {
		list = append(list, piece.Type)
	}
	return list
}

func (fl *flattener) elements(x *ir.Value) []*ir.Value {
	elements := make([]*ir.Value, fl.types.NumElems(x.Type))
	for i := range elements {
		elements[i] = fl.b.Extract(x, i)
	}
	return elements
}

// pack appends the registers that pass x.
func (fl *flattener) pack(list []*ir.Value, x *ir.Value, attrs ir.Attrs) []*ir.Value {
	b, t := &fl.b, x.Type
	switch {
	case isRegister(t) || !t.IsAggregate() && t.Bits() == 0:
		return append(list, x)
	case !fl.isPassedInWords(t):
		for _, e := range fl.elements(x) {
			list = fl.pack(list, e, attrs)
		}
		return list
	}
	toInt, extend, n := ir.OpBitcast, ir.OpZExt, wordCount(t)
	if t.IsPointer() {
		toInt = ir.OpPtrToInt
	}
	if attrs.Has("signext") {
		extend = ir.OpSExt
	}
	x = b.Cast(extend, b.Cast(toInt, x, ir.Int(t.TotalBits())), ir.Int(32*n))
	if n == 1 {
		return append(list, x)
	}
	return append(list, fl.elements(b.Cast(ir.OpBitcast, x, wordsType(n)))...)
}

// unpack is the inverse of pack. It takes the registers off a list.
func (fl *flattener) unpack(t ir.Type, list *[]*ir.Value) *ir.Value {
	b := &fl.b
	if !fl.isPassedInWords(t) {
		elements := make([]*ir.Value, fl.types.NumElems(t))
		for i := range elements {
			elements[i] = fl.unpack(fl.types.ElemAt(t, i), list)
		}
		return b.Emit(ir.OpBuild, t, 0, elements...)
	}
	x, n := (*list)[0], wordCount(t)
	if x.Type == t {
		*list = (*list)[1:]
		return x
	}
	if n > 1 {
		x = b.Cast(ir.OpBitcast, b.Emit(ir.OpBuild, wordsType(n), 0, (*list)[:n]...), ir.Int(32*n))
	}
	*list = (*list)[n:]
	x = b.Cast(ir.OpTrunc, x, ir.Int(t.TotalBits()))
	if t.IsPointer() {
		return b.Cast(ir.OpIntToPtr, x, t)
	}
	return b.Cast(ir.OpBitcast, x, t)
}
