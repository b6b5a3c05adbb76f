package promote

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// A piece is a value on its way from one place to another, at an offset from both.
type piece struct {
	value  *ir.Value
	offset int64
}

func (p *Promoter) rewrite() {
	tree := p.facts.Dominators()
	for _, b := range tree.Preorder() {
		p.enter(b, tree.Idom(b))
		for _, v := range p.Begin(b) {
			v.ResolveArgs()
			if p.Pos = v.Pos; !p.rewriteValue(v) {
				p.Keep(v)
			}
		}
		p.leave(b)
	}
	for _, phi := range p.joins {
		if at := p.promoted(phi); at != nil {
			for _, arg := range phi.Args {
				at.offset.AddArg(p.offsetOf(p.place(arg)))
			}
		}
	}
	p.completePhis()
}

// rewriteValue replaces v if it computes or uses the address of a promoted object.
func (p *Promoter) rewriteValue(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAlloca, ir.OpGEP, ir.OpAddrSpaceCast, ir.OpBitcast, ir.OpSelect, ir.OpPhi:
		at := p.promoted(v)
		if at != nil && at.step != 0 && at.offset == nil {
			at.offset = p.computeOffset(v)
		}
		return at != nil
	case ir.OpMemCpy, ir.OpMemMove:
		return p.rewriteCopy(v)
	case ir.OpLoad, ir.OpStore, ir.OpMemSet, ir.OpLifetimeStart, ir.OpLifetimeEnd, ir.OpICmp:
		at := p.promoted(v.Args[0])
		if at != nil {
			p.rewriteUse(v, at)
		}
		return at != nil
	}
	return false
}

func (p *Promoter) rewriteUse(v *ir.Value, at *place) {
	o := at.object
	switch {
	case v.Op == ir.OpLoad && at.step == 0:
		v.ReplaceWith(p.read(o, at.low, v.Type))
	case v.Op == ir.OpLoad:
		v.ReplaceWith(p.readIndexed(at, v.Type))
	case v.Op == ir.OpStore && at.step == 0:
		p.write(o, at.low, v.Args[1])
	case v.Op == ir.OpStore:
		p.writeIndexed(at, v.Args[1])
	case v.Op == ir.OpMemSet:
		p.eachPiece(at, int64(v.Args[2].Aux), func(offset int64, t ir.Type) {
			p.write(o, at.low+offset, p.repeat(v.Args[1], t))
		})
	case v.Op == ir.OpICmp:
		v.ReplaceWith(p.Compare(v.Predicate(), p.offsetOf(at), p.offsetOf(p.place(v.Args[1]))))
	case v.Op == ir.OpLifetimeStart && at.low == 0 && at.step == 0:
		for i, end := p.slotsIn(o, 0, o.size); i < end; i++ {
			p.define(i, definition{})
		}
	}
}

// eachPiece calls visit for the part of each slot that lies in the size bytes at a place.
func (p *Promoter) eachPiece(at *place, size int64, visit func(offset int64, t ir.Type)) {
	for i, end := p.slotsIn(at.object, at.low, size); i < end; i++ {
		s := p.slots[i]
		from, to := max(s.offset, at.low), min(s.offset+s.size, at.low+size)
		if int64(s.typ.Bits()) != 8*(to-from) {
			s.typ = ir.Int(int(8 * (to - from)))
		}
		visit(from-at.low, s.typ)
	}
}

// rewriteCopy reads all the pieces before it writes any, as memmove needs.
func (p *Promoter) rewriteCopy(v *ir.Value) bool {
	to, from := p.promoted(v.Args[0]), p.promoted(v.Args[1])
	shape := to
	if shape == nil {
		shape = from
	}
	if shape == nil {
		return false
	}
	p.pieces = p.pieces[:0]
	p.eachPiece(shape, int64(v.Args[2].Aux), func(offset int64, t ir.Type) {
		var x *ir.Value
		if from != nil {
			x = p.read(from.object, from.low+offset, t)
		} else {
			x = p.Load(t, p.PtrAddConst(v.Args[1], offset, ir.InBounds|ir.NSW), ir.AlignAt(v.SourceAlign(), offset))
		}
		p.pieces = append(p.pieces, piece{x, offset})
	})
	for _, c := range p.pieces {
		if to != nil {
			p.write(to.object, to.low+c.offset, c.value)
		} else {
			p.Store(p.PtrAddConst(v.Args[0], c.offset, ir.InBounds|ir.NSW), c.value, ir.AlignAt(v.Align(), c.offset))
		}
	}
	return true
}

func (p *Promoter) offsetOf(at *place) *ir.Value {
	if at.step == 0 {
		return p.Const(ir.I32, uint64(at.low))
	}
	return at.offset
}

// computeOffset does to offsets what v does to pointers. A phi gets its arguments in the end.
func (p *Promoter) computeOffset(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpPhi:
		return p.Emit(ir.OpPhi, ir.I32, 0)
	case ir.OpSelect:
		return p.Select(v.Args[0], p.offsetOf(p.place(v.Args[1])), p.offsetOf(p.place(v.Args[2])))
	}
	sum := p.offsetOf(p.place(v.Args[0]))
	for step := range analysis.Steps(p.types, v) {
		term := p.Const(ir.I32, uint64(step.Offset))
		if step.Index != nil {
			term = p.OpConst(ir.OpMul, p.Resize(ir.OpSExt, step.Index, ir.I32), uint64(step.Scale))
			term.Flags = v.Flags & ir.NSW
		}
		sum = p.Op(ir.OpAdd, sum, term)
	}
	return sum
}
