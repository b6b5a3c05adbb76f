package promote

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A slot is a part of an object that becomes one variable. Slots end wherever an access does, except within
// a word that another access spans: a register holds the word anyway.
type slot struct {
	typ          ir.Type
	offset, size int64
}

// A byteUse is what accesses do at one byte of a mixed object.
type byteUse struct {
	typ     ir.Type // of the largest scalar that starts here
	slot    int32
	cut     bool // an access starts or ends before this byte
	spanned bool // a scalar covers this byte and the one before
}

// cutSlots divides the objects that can be promoted, and reports whether there are any.
func (p *Promoter) cutSlots() bool {
	total := 0
	for i := range p.objects {
		if o := &p.objects[i]; o.mixed && !o.escapes {
			o.escapes = o.size > largestMixed
			if !o.escapes {
				o.firstByte, total = total, total+int(ir.AlignUp(o.size, 4))+1
			}
		}
	}
	p.bytes = slab.Zeroed(p.bytes, total)
	if total > 0 {
		for _, v := range p.accesses {
			p.markAccess(v)
		}
	}

	found := false
	p.slots = p.slots[:0]
	for i := range p.objects {
		o := &p.objects[i]
		if o.escapes {
			continue
		}
		found, o.firstSlot = true, int32(len(p.slots))
		if o.mixed {
			p.cutMixed(o)
		} else if o.whole != ir.Void {
			p.slots = append(p.slots, slot{typ: o.whole, size: int64(p.types.StoreSize(o.whole))})
		}
		o.endSlot = int32(len(p.slots))
	}
	return found
}

func (p *Promoter) bytesOf(o *object) []byteUse {
	return p.bytes[o.firstByte:][:ir.AlignUp(o.size, 4)+1]
}

func (p *Promoter) markAccess(v *ir.Value) {
	switch v.Op {
	case ir.OpLoad, ir.OpStore:
		at := p.promoted(v.Args[0])
		if at == nil || !at.object.mixed {
			return
		}
		if at.step == 0 {
			p.markScalars(at.object, at.low, v.AccessType(), false)
			return
		}
		cells, cell := p.candidates(*at, v.AccessType())
		for offset := cells.low; offset <= cells.high; offset += cells.step {
			p.markScalars(at.object, offset, cell, false)
		}
	case ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet:
		for _, arg := range v.Args[:2] {
			if at := p.promoted(arg); at != nil {
				bytes := p.bytesOf(at.object)
				bytes[at.low].cut, bytes[at.low+int64(v.Args[2].Aux)].cut = true, true
			}
		}
	}
}

// markScalars marks the scalars that make up a value of type t. If onlyFree is set, it marks only those of
// at least a word that nothing has touched.
func (p *Promoter) markScalars(o *object, offset int64, t ir.Type, onlyFree bool) {
	if t.IsAggregate() || t.IsVector() && t.Bits()%8 == 0 {
		for i := range p.types.NumElems(t) {
			p.markScalars(o, offset+p.elemOffset(t, i), p.types.ElemAt(t, i), onlyFree)
		}
		return
	}
	size := int64(p.types.StoreSize(t))
	if size == 0 || t.IsVector() || t.IsPointer() && t.Bits() > 64 {
		o.escapes = true // it has no plain bits to convert
		return
	}
	bytes := p.bytesOf(o)[offset:][:size+1]
	if onlyFree && (size < 4 || isTouched(bytes[:size])) {
		return
	}
	bytes[0].cut, bytes[size].cut = true, true
	if t.Bits() > bytes[0].typ.Bits() {
		bytes[0].typ = t
	}
	for i := int64(1); i < size; i++ {
		bytes[i].spanned = true
	}
}

func isTouched(bytes []byteUse) bool {
	for _, b := range bytes {
		if b.spanned || b.typ != ir.Void {
			return true
		}
	}
	return false
}

func (p *Promoter) elemOffset(t ir.Type, i int) int64 {
	if t.IsVector() {
		return int64(i * t.Bits() / 8)
	}
	return int64(p.types.OffsetOf(t, i))
}

// cutMixed makes the slots of an object. What is only copied keeps its declared types, so that pointers stay
// pointers, and the rest of it is cut into words.
func (p *Promoter) cutMixed(o *object) {
	if t := o.alloca.AllocatedType(); o.copied && int64(p.types.StoreSize(t)) <= o.size {
		p.markScalars(o, 0, t, true)
	}
	bytes := p.bytesOf(o)
	start := 0
	for i := 1; i < len(bytes); i++ {
		bytes[i-1].slot = int32(len(p.slots))
		if b, aligned := bytes[i], i%4 == 0; b.cut && (aligned || !b.spanned) || aligned && !b.spanned {
			t := bytes[start].typ
			if t.Bits() != 8*(i-start) { // an i1 would lose the other bits of its byte
				t = ir.Int(8 * (i - start))
			}
			p.slots = append(p.slots, slot{typ: t, offset: int64(start), size: int64(i - start)})
			start = i
		}
	}
}

// slotsIn returns the range of the slots that overlap some bytes of an object.
func (p *Promoter) slotsIn(o *object, offset, size int64) (first, end int32) {
	switch {
	case !o.mixed:
		return o.firstSlot, o.endSlot
	case size == 0:
		return 0, 0
	}
	bytes := p.bytesOf(o)
	return bytes[offset].slot, bytes[offset+size-1].slot + 1
}
