package legalize

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

func isConstantSpace(p *ir.Value) bool {
	return p.Type.Space() == ir.Constant || p.Type.Space() == ir.Constant32
}

// findScalar marks the loads that are split or widened otherwise if the scalar unit does them, and the calls and
// buffer accesses that need no loop. It runs first, because uniformity cannot be computed on a function that is half rewritten.
func (l *Legalizer) findScalar() {
	l.scalar = l.scalar[:0]
	if !l.chip.CanLoadScalar(4, 4) {
		return
	}
	for _, block := range l.order {
		for _, v := range block.Values {
			if v.Op == ir.OpLoad && l.gainsAsScalar(v) || v.Op == ir.OpCall && l.hasUniformCallee(v) || usesBuffer(v) && l.hasUniformBuffer(v) {
				l.scalar = slab.Extended(l.scalar, int(v.ID)+1)
				l.scalar[v.ID] = true
			}
		}
	}
}

func (l *Legalizer) isScalar(v *ir.Value) bool { return int(v.ID) < len(l.scalar) && l.scalar[v.ID] }

func (l *Legalizer) gainsAsScalar(load *ir.Value) bool {
	p, size := load.Args[0], l.types.StoreSize(load.Type)
	straddles := size == 4 && load.Align() < 4 && load.Type.IsVector()
	if size%4 == 0 && size <= 16 && !straddles || !load.IsPlainAccess() {
		return false
	}
	if !isConstantSpace(p) {
		return size > 16 && p.Type.Space() == ir.GlobalSpace && !l.set.Uniformity().DivergentAt(p, load.Block) && l.set.Unwritten(load)
	}
	for p.Op == ir.OpGEP && len(p.Args) == 2 && p.Args[1].Op == ir.OpConst {
		p = p.Args[0]
	}
	return p.Op.Any(ir.Uniform) || p.IsConstant() || !l.set.Uniformity().DivergentAt(p, load.Block)
}

// An access is a load or a store of one or more pieces.
type access struct {
	*memory
	like     *ir.Value // whose flags, ordering and metadata the pieces have
	ptr      *ir.Value
	align    uint64
	isScalar bool
}

func (l *Legalizer) accessOf(v *ir.Value) access {
	a := access{memory: l.memoryAt(v.Args[0]), like: v, ptr: v.Args[0], align: v.Align()}
	a.isScalar = l.isScalar(v)
	t := v.AccessType()
	if t.Kind() == ir.KindOpaque && !isOnlyMoved(t.Elem()) {
		l.unsupported(v)
	}
	size := l.types.StoreSize(t)
	if a.align < min(size, target.MaxAccessBytes) || a.isScalar && a.align < 4 {
		a.align = max(a.align, l.provenAlign(a.ptr))
	}
	if v.Ordering() != ir.NotAtomic && !a.isOwn && (size > 8 || size&(size-1) != 0 || a.align < size) {
		l.refuse("an atomic %s of %d bytes, aligned to %d, is not supported on %s", v.Op, size, a.align, l.chip.Name)
	}
	return a
}

func (l *Legalizer) provenAlign(p *ir.Value) uint64 {
	return min(l.set.KnownBits(p).Align(), target.MaxScalarLoadBytes)
}

// next returns the size of the piece at an offset, of an access of some bytes.
func (l *Legalizer) next(a access, offset, size uint64) uint64 {
	return l.piece(a.ptr.Type.Space(), size-offset, ir.AlignAt(a.align, int64(offset)), a.isScalar)
}

func (l *Legalizer) at(a access, offset uint64) access {
	a.ptr, a.align = l.offsetBy(a.ptr, offset), ir.AlignAt(a.align, int64(offset))
	return a
}

// move emits one piece: a load of type t, or a store of x.
func (l *Legalizer) move(a access, t ir.Type, x ...*ir.Value) *ir.Value {
	piece := l.clone(a.like, t, append([]*ir.Value{a.ptr}, x...)...)
	if piece.Notes != nil && t != a.like.Type {
		piece.Notes = withoutValueFacts(piece.Notes)
	}
	piece.SetAlign(a.align)
	return l.b.Keep(piece)
}

// withoutValueFacts drops the metadata that describes a loaded value rather than the access.
func withoutValueFacts(notes *ir.Notes) *ir.Notes {
	var kept ir.Attachments
	for _, a := range notes.Attachments {
		switch a.Kind {
		case "range", "nonnull", "align", "noundef", "dereferenceable", "dereferenceable_or_null":
		default:
			kept = append(kept, a)
		}
	}
	if len(kept) == len(notes.Attachments) {
		return notes
	}
	return &ir.Notes{Attachments: kept, Call: notes.Call}
}

// isMovedAsIs reports whether one instruction moves a value in its own type.
func (l *Legalizer) isMovedAsIs(a access, t ir.Type) bool {
	size := uint64(t.TotalBits() / 8)
	return l.isLegal(t.Elem()) && (t.Bits() >= 32 && t.Lanes() != 1 || t == ir.F16 && !a.isScalar) && l.next(a, 0, size) == size
}

// splitsByElement reports whether no piece of a vector would straddle elements or pack small ones.
func (l *Legalizer) splitsByElement(a access, t ir.Type) bool {
	size := uint64(t.Bits() / 8)
	if !t.IsVector() || t.Bits() < 8 || t.Bits()&(t.Bits()-1) != 0 {
		return false
	}
	return size >= 4 || !a.isScalar && l.next(a, 0, l.types.StoreSize(t)) == size
}

// elementsIn returns how many elements of a vector go with a piece of some bytes.
func (l *Legalizer) elementsIn(piece uint64, t ir.Type) int {
	if !l.isLegal(t.Elem()) || t.Bits() < 32 {
		return 1
	}
	return max(int(piece)*8/t.Bits(), 1)
}

// isAtomicVector reports whether an access has to be made as one integer: PTX takes that of a vector for one access
// of each element (PTX ISA, "Memory Consistency Model").
func isAtomicVector(v *ir.Value) bool {
	return v.Ordering() != ir.NotAtomic && v.AccessType().IsVector()
}

func (l *Legalizer) load(v *ir.Value) *ir.Value {
	a := l.accessOf(v)
	if isAtomicVector(v) {
		return l.bitcast(l.loadAs(a, ir.Int(v.Type.TotalBits())), v.Type)
	}
	if l.isMovedAsIs(a, v.Type) {
		v.SetAlign(a.align)
		return l.b.Keep(v)
	}
	return l.loadAs(a, v.Type)
}

func (l *Legalizer) loadAs(a access, t ir.Type) *ir.Value {
	size := l.types.StoreSize(t)
	switch {
	case l.isMovedAsIs(a, t):
		return l.move(a, t)
	case t.IsAggregate():
		return l.build(t, func(i int) *ir.Value { return l.loadAs(l.at(a, l.types.OffsetOf(t, i)), l.types.ElemAt(t, i)) })
	case l.splitsByElement(a, t):
		elements := l.f.NewList(t.Lanes())[:0]
		for step := size / uint64(t.Lanes()); len(elements) < t.Lanes(); {
			offset := uint64(len(elements)) * step
			n := l.elementsIn(l.next(a, offset, size), t)
			piece := l.loadAs(l.at(a, offset), vectorOrScalar(t.Elem(), n))
			elements = l.appendElements(elements, piece)
		}
		return l.adoptList(ir.OpBuild, t, elements)
	}
	words := l.loadWords(a, size)
	if t.IsInt() && !t.IsVector() && t.Bits() < 32 && uint64(t.Bits()) == 8*size && !a.isScalar {
		return l.narrow(t, words[0], ir.NUW)
	}
	return l.fromWords(t, words)
}

func (l *Legalizer) appendElements(list []*ir.Value, x *ir.Value) []*ir.Value {
	if !x.Type.IsVector() {
		return append(list, x)
	}
	for i := range x.Type.Lanes() {
		list = append(list, l.element(x, i))
	}
	return list
}

func (l *Legalizer) loadWords(a access, size uint64) []*ir.Value {
	if a.isScalar && isConstantSpace(a.ptr) && (size%4 != 0 || a.align < 4) {
		if words := l.loadSurrounding(a, size); words != nil {
			return words
		}
	}
	words := l.f.NewList(int(size+3) / 4)
	for offset := uint64(0); offset < size; {
		n := l.next(a, offset, size)
		if n >= 4 {
			l.appendElements(words[:offset/4], l.move(l.at(a, offset), wordsType(int(n/4))))
		} else {
			piece := l.move(l.at(a, offset), ir.Int(int(8*n)))
			l.deposit(words, l.b.Emit(ir.OpZExt, ir.I32, 0, piece), int(8*offset), int(8*n))
		}
		offset += n
	}
	return words
}

// loadSurrounding loads the aligned words around some bytes, since the scalar unit loads nothing smaller.
// It returns nil if their place in a word is not known.
func (l *Legalizer) loadSurrounding(a access, size uint64) []*ir.Value {
	skipped := uint64(0)
	if a.align < 4 {
		base, constant, _ := splitAddress(a.ptr, 0)
		skipped = uint64(constant & 3)
		if a.align = l.provenAlign(base); a.align < 4 || size > 4 {
			return nil
		}
		a.ptr, a.align = l.b.PtrAddConst(base, constant&^3, 0), ir.AlignAt(a.align, constant&^3)
	}
	words := l.loadWords(a, ir.AlignUp(skipped+size, 4))
	if words[0] = l.lshr(words[0], int(8*skipped)); size <= 4 && len(words) > 1 {
		return l.list(l.or(words[0], l.shl(words[1], int(32-8*skipped))))
	}
	return words
}

func (l *Legalizer) store(v *ir.Value) *ir.Value {
	a, x := l.accessOf(v), v.Args[1]
	if !x.Type.IsVector() && l.isMovedAsIs(a, x.Type) {
		v.SetAlign(a.align)
		return l.b.Keep(v)
	}
	if isAtomicVector(v) {
		x = l.bitsOf(x)
	}
	l.storeAs(a, x)
	return nil
}

func (l *Legalizer) storeAs(a access, x *ir.Value) {
	t, size := x.Type, l.types.StoreSize(x.Type)
	switch {
	case x.IsUndef() && a.like.IsPlainAccess():
	case l.isMovedAsIs(a, t):
		l.move(a, ir.Void, l.gather(l.appendElements(nil, x)))
	case t.IsAggregate():
		for i := range l.types.NumElems(t) {
			l.storeAs(l.at(a, l.types.OffsetOf(t, i)), l.element(x, i))
		}
	case l.splitsByElement(a, t):
		step := size / uint64(t.Lanes())
		for i := 0; i < t.Lanes(); {
			n := l.elementsIn(l.next(a, uint64(i)*step, size), t)
			piece := l.element(x, i)
			if n > 1 {
				piece = l.build(ir.Vector(t.Elem(), n), func(j int) *ir.Value { return l.element(x, i+j) })
			}
			l.storeAs(l.at(a, uint64(i)*step), piece)
			i += n
		}
	case t.TotalBits()%8 != 0:
		l.storeWords(a, l.words(l.widen(ir.OpZExt, l.bitsOf(x))), size)
	default:
		l.storeWords(a, l.words(x), size)
	}
}

func (l *Legalizer) storeWords(a access, words []*ir.Value, size uint64) {
	for offset := uint64(0); offset < size; {
		n := l.next(a, offset, size)
		if n >= 4 {
			l.move(l.at(a, offset), ir.Void, l.gather(words[offset/4:(offset+n)/4]))
		} else {
			l.move(l.at(a, offset), ir.Void, l.shortFrom(l.lshr(words[offset/4], int(offset%4*8)), ir.Int(int(8*n))))
		}
		offset += n
	}
}
