package promote

import "github.com/simtc/simtc/internal/ir"

// read returns the value of type t that an object holds at an offset.
func (p *Promoter) read(o *object, offset int64, t ir.Type) *ir.Value {
	if !o.mixed {
		return p.get(o.firstSlot)
	}
	if t.IsAggregate() || t.IsVector() {
		mark := len(p.elems)
		for i := range p.types.NumElems(t) {
			x := p.read(o, offset+p.elemOffset(t, i), p.types.ElemAt(t, i))
			p.elems = append(p.elems, x)
		}
		whole := p.Emit(ir.OpBuild, t, 0, p.elems[mark:]...)
		p.elems = p.elems[:mark]
		return whole
	}
	size := int64(p.types.StoreSize(t))
	first, end := p.slotsIn(o, offset, size)
	if s := p.slots[first]; s.offset == offset && s.size == size {
		return p.convert(p.get(first), t)
	}
	var bits *ir.Value
	for i := first; i < end; i++ {
		bits = p.merged(bits, p.moved(p.get(i), p.slots[i].offset-offset, size))
	}
	return p.convert(bits, t)
}

// write puts x into an object at an offset.
func (p *Promoter) write(o *object, offset int64, x *ir.Value) {
	t := x.Type
	if !o.mixed {
		p.define(o.firstSlot, definition{value: x})
		return
	}
	if t.IsAggregate() || t.IsVector() {
		for i := range p.types.NumElems(t) {
			p.write(o, offset+p.elemOffset(t, i), p.Extract(x, i))
		}
		return
	}
	size := int64(p.types.StoreSize(t))
	for i, end := p.slotsIn(o, offset, size); i < end; i++ {
		s, bits := p.slots[i], x
		if s.offset != offset || s.size != size {
			bits = p.moved(x, offset-s.offset, s.size)
		}
		if s.offset < offset || s.offset+s.size > offset+size {
			covered := p.moved(p.repeat(p.Const(ir.I8, 0xff), ir.Int(int(8*size))), offset-s.offset, s.size)
			kept := p.Op(ir.OpXor, covered, p.repeat(p.Const(ir.I8, 0xff), bits.Type))
			bits = p.merged(bits, p.Op(ir.OpAnd, p.convert(p.get(i), bits.Type), kept))
		}
		p.define(i, definition{value: p.convert(bits, s.typ)})
	}
}

// moved returns an integer of size bytes that holds the bytes of x from a position on, and zeros elsewhere.
// The position may be negative.
func (p *Promoter) moved(x *ir.Value, position, size int64) *ir.Value {
	x = p.convert(x, ir.Int(8*int(p.types.StoreSize(x.Type))))
	if position < 0 {
		x = p.Op(ir.OpLShr, x, p.number(x.Type, -8*position))
	}
	x = p.Resize(ir.OpZExt, x, ir.Int(int(8*size)))
	if position > 0 {
		x = p.Op(ir.OpShl, x, p.number(x.Type, 8*position))
	}
	return x
}

func (p *Promoter) merged(x, y *ir.Value) *ir.Value {
	if x == nil {
		return y
	}
	return p.Op(ir.OpOr, x, y)
}

// number returns a small constant of an integer type of any width.
func (p *Promoter) number(t ir.Type, n int64) *ir.Value {
	if t.Bits() > 64 {
		return p.Cast(ir.OpZExt, p.Const(ir.I64, uint64(n)), t)
	}
	return p.Const(t, uint64(n))
}

// repeat returns the scalar of type t that has b in every byte.
func (p *Promoter) repeat(b *ir.Value, t ir.Type) *ir.Value {
	const everyByte = 0x0101010101010101
	if b.Op == ir.OpConst && t.Bits() <= 64 {
		return p.Const(t, b.Aux*everyByte)
	}
	x := p.Resize(ir.OpZExt, b, ir.Int(t.Bits()))
	for filled := 8; filled < t.Bits(); filled *= 2 {
		x = p.Op(ir.OpOr, x, p.Op(ir.OpShl, x, p.number(x.Type, int64(filled))))
	}
	return p.convert(x, t)
}

// convert reinterprets a scalar as another that fills as many bytes.
func (p *Promoter) convert(x *ir.Value, t ir.Type) *ir.Value {
	switch {
	case x.Type == t:
		return x
	case x.IsUndef():
		return p.Undef(t)
	case x.Type.IsPointer():
		x = p.Cast(ir.OpPtrToInt, x, ir.Int(x.Type.Bits()))
	default:
		x = p.Cast(ir.OpBitcast, x, ir.Int(x.Type.Bits()))
	}
	x = p.Resize(ir.OpZExt, x, ir.Int(t.Bits()))
	if t.IsPointer() {
		return p.Cast(ir.OpIntToPtr, x, t)
	}
	return p.Cast(ir.OpBitcast, x, t)
}
