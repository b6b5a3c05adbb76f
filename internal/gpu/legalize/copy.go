package legalize

import "github.com/simtc/simtc/internal/ir"

const (
	maxUnrolledPieces = 64 // of a copy or a fill without a loop
	batchBytes        = 64 // loaded before any is stored, so that the loads overlap
	maxMovedAtOnce    = 256
)

// A transfer is a memcpy, a memmove or a memset.
type transfer struct {
	to, from access
	fill     *ir.Value // of a memset: the byte, four times
}

func (l *Legalizer) blockOp(v *ir.Value) {
	tr := transfer{to: l.plainAccess(ir.OpStore, v.Args[0], v.Align(), v.Flags)}
	if v.Op == ir.OpMemSet {
		tr.fill = l.imm(ir.OpMul, l.widen(ir.OpZExt, v.Args[1]), 0x01010101)
	} else {
		tr.from = l.plainAccess(ir.OpLoad, v.Args[1], v.SourceAlign(), v.Flags)
	}
	length := l.resize(ir.OpZExt, v.Args[2], ir.Int(min(v.Args[0].Type.Bits(), carrier(v.Args[2].Type).Bits())))
	piece := l.next(tr.to, 0, batchBytes)
	if tr.fill == nil {
		piece = min(piece, l.next(tr.from, 0, batchBytes))
	}
	switch {
	case length.Op == ir.OpConst && v.Op == ir.OpMemMove && length.Aux <= maxMovedAtOnce:
		l.transferBytes(tr, 0, length.Aux)
	case v.Op == ir.OpMemMove && l.mayOverlap(v.Args[0], v.Args[1]):
		l.branch(l.isAbove(v.Args[0], v.Args[1]),
			func() *ir.Value { l.transferDown(tr, length); return nil },
			func() *ir.Value { l.transferUp(tr, length, min(4*piece, 16)); return nil })
	case length.Op == ir.OpConst && length.Aux <= maxUnrolledPieces*piece:
		for offset := uint64(0); offset < length.Aux; offset += batchBytes {
			l.transferBytes(tr, offset, min(batchBytes, length.Aux-offset))
		}
	case length.Op == ir.OpConst:
		l.transferUp(tr, length, min(16*piece, batchBytes))
	default:
		l.transferUp(tr, length, min(4*piece, 16))
	}
}

func (l *Legalizer) plainAccess(op ir.Op, p *ir.Value, align uint64, flags ir.Flags) access {
	like := l.f.NewValue(op, ir.Void, 0)
	like.Flags = flags & ir.Volatile
	return access{memory: l.memoryAt(p), like: like, ptr: p, align: max(align, l.provenAlign(p))}
}

func (l *Legalizer) mayOverlap(p, q *ir.Value) bool {
	a, b := p.Type.Space(), q.Type.Space()
	return !isConstantSpace(q) && (a == b || a == ir.Flat || b == ir.Flat)
}

func (l *Legalizer) isAbove(p, q *ir.Value) *ir.Value {
	if q.Type.Space() == ir.Flat {
		p = l.cast(ir.OpAddrSpaceCast, p, q.Type)
	}
	return l.cmp(ir.UGT, p, l.cast(ir.OpAddrSpaceCast, q, p.Type))
}

// transferBytes loads all of some bytes and then stores them.
func (l *Legalizer) transferBytes(tr transfer, offset, size uint64) {
	if size == 0 {
		return
	}
	to := l.at(tr.to, offset)
	if tr.fill != nil {
		words := l.f.NewList(int(size+3) / 4)
		for i := range words {
			words[i] = tr.fill
		}
		l.storeWords(to, words, size)
		return
	}
	// Bytes and shorts that go one by one on both sides are not packed in between.
	from, t := l.at(tr.from, offset), ir.Vector(ir.I8, int(size))
	if size%2 == 0 && min(from.align, to.align) == 2 {
		t = ir.Vector(ir.I16, int(size/2))
	}
	l.storeAs(to, l.loadAs(from, t))
}

// advanced returns a transfer that starts later by an offset, which is a multiple of step.
func (l *Legalizer) advanced(tr transfer, offset *ir.Value, step uint64) transfer {
	for _, a := range [...]*access{&tr.to, &tr.from} {
		if a.ptr != nil {
			a.ptr = l.emit(ir.OpGEP, a.ptr.Type, uint64(ir.I8), 0, a.ptr, l.resize(ir.OpZExt, offset, ir.Int(a.ptr.Type.Bits())))
			a.align = min(a.align, step)
		}
	}
	return tr
}

// transferUp goes by steps, a power of two, and then by bytes.
func (l *Legalizer) transferUp(tr transfer, length *ir.Value, step uint64) {
	span := func(offset, end *ir.Value, step uint64) {
		l.when(l.cmp(ir.NE, offset, end), func() {
			lp := l.beginLoop(&offset)
			l.transferBytes(l.advanced(tr, offset, step), 0, step)
			offset = l.imm(ir.OpAdd, offset, int64(step))
			l.endLoop(lp, l.cmp(ir.NE, offset, end), offset)
		})
	}
	whole := l.imm(ir.OpAnd, length, -int64(step))
	span(l.f.Zero(length.Type), whole, step)
	if length.Op == ir.OpConst {
		l.transferBytes(tr, whole.Aux, length.Aux-whole.Aux)
	} else {
		span(whole, length, 1)
	}
}

// transferDown starts at the end: by bytes, and then by steps.
func (l *Legalizer) transferDown(tr transfer, length *ir.Value) {
	const step = 16
	span := func(offset, end *ir.Value, step uint64) {
		l.when(l.cmp(ir.NE, offset, end), func() {
			lp := l.beginLoop(&offset)
			offset = l.imm(ir.OpAdd, offset, -int64(step))
			l.transferBytes(l.advanced(tr, offset, step), 0, step)
			l.endLoop(lp, l.cmp(ir.NE, offset, end), offset)
		})
	}
	whole := l.imm(ir.OpAnd, length, -step)
	span(length, whole, 1)
	span(whole, l.f.Zero(length.Type), step)
}
