package legalize

import "github.com/simtc/simtc/internal/ir"

// How a call passes a value: a register for each field and element, or each pair of 16-bit elements, and as
// many words as a wide integer needs.

func (fl *flattener) isPassedInWords(t ir.Type) bool {
	return !t.IsAggregate() && (!t.IsVector() || fl.packsPairs && t.Bits() == 16)
}

// registers appends the types of the registers that pass a type.
func (fl *flattener) registers(list []ir.Type, t ir.Type) []ir.Type {
	switch {
	case t == ir.Void:
	case isRegister(t) || !t.IsAggregate() && t.Bits() == 0: // Run refuses the latter
		list = append(list, t)
	case fl.isPassedInWords(t):
		for range wordCount(t) {
			list = append(list, ir.I32)
		}
	default:
		for i := range fl.types.NumElems(t) {
			list = fl.registers(list, fl.types.ElemAt(t, i))
		}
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
