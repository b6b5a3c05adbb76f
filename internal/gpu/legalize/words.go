package legalize

import "github.com/simtc/simtc/internal/ir"

// Any scalar or vector can be seen as 32-bit words, the lowest first, whose bits beyond its size are garbage.
// That is how bitcasts, memory and cross-lane operations treat all types alike.

func wordCount(t ir.Type) int { return (t.TotalBits() + 31) / 32 }

func wordsType(n int) ir.Type { return vectorOrScalar(ir.I32, n) }

func vectorOrScalar(elem ir.Type, n int) ir.Type {
	if n == 1 {
		return elem
	}
	return ir.Vector(elem, n)
}

func (l *Legalizer) list(values ...*ir.Value) []*ir.Value {
	return append(l.f.NewList(len(values))[:0], values...)
}

// gather returns a real vector of legal scalars, or the only one.
func (l *Legalizer) gather(elements []*ir.Value) *ir.Value {
	if len(elements) == 1 {
		return elements[0]
	}
	t := ir.Vector(elements[0].Type, len(elements))
	if whole := sourceOf(elements); whole != nil && whole.Type == t {
		return whole
	}
	return l.b.Emit(ir.OpBuild, t, 0, elements...)
}

// sourceOf returns the vector whose first elements these are, or nil.
func sourceOf(elements []*ir.Value) *ir.Value {
	for i, e := range elements {
		if e.Op != ir.OpExtractElement || e.Args[0] != elements[0].Args[0] || !e.Args[1].Is(uint64(i)) {
			return nil
		}
	}
	return elements[0].Args[0]
}

// shortFrom returns the low bits of a word as a real i8 or i16.
func (l *Legalizer) shortFrom(word *ir.Value, t ir.Type) *ir.Value {
	switch {
	case word.Op == ir.OpConst:
		return l.f.Const(t, word.Aux)
	case (word.Op == ir.OpZExt || word.Op == ir.OpSExt) && word.Args[0].Type == t:
		return word.Args[0]
	}
	return l.b.Emit(ir.OpTrunc, t, 0, word)
}

func (l *Legalizer) bitcast(x *ir.Value, t ir.Type) *ir.Value {
	switch from := x.Type; {
	case from == t:
		return x
	case x.IsUndef():
		return l.f.Undef(t)
	case x.Op == ir.OpConst && !t.IsVector() && t.Bits() <= 64 && (!t.IsPointer() || x.Aux == 0):
		return l.f.Const(t, x.Aux)
	case l.isLegal(from) && l.isLegal(t):
		return l.reinterpret(x, t)
	case from.IsVector() && max(t.Lanes(), 1) == from.Lanes() && t.Bits() >= 32:
		if !t.IsVector() {
			return l.bitcast(l.element(x, 0), t)
		}
		return l.build(t, func(i int) *ir.Value { return l.bitcast(l.element(x, i), t.Elem()) })
	}
	return l.fromWords(t, l.words(x))
}

// reinterpret converts between legal scalars of one size, pointers included.
func (l *Legalizer) reinterpret(x *ir.Value, t ir.Type) *ir.Value {
	integer := ir.Int(t.Bits())
	switch {
	case x.Op == ir.OpBitcast && x.Args[0].Type == t:
		return x.Args[0]
	case x.Type.IsPointer():
		return l.bitcast(l.b.Emit(ir.OpPtrToInt, integer, 0, x), t)
	case t.IsPointer():
		return l.b.Emit(ir.OpIntToPtr, t, 0, l.bitcast(x, integer))
	}
	return l.b.Emit(ir.OpBitcast, t, 0, x)
}

// words returns the words of a scalar or a vector. The caller must not change them.
func (l *Legalizer) words(x *ir.Value) []*ir.Value {
	switch t := x.Type; {
	case x.IsUndef() || x.Op == ir.OpZero:
		words := l.f.NewList(wordCount(t))
		for i := range words {
			if words[i] = l.word(0); x.IsUndef() {
				words[i] = l.f.Undef(ir.I32)
			}
		}
		return words
	case x.Op == ir.OpConst:
		return l.list(l.f.Const(ir.I32, x.Aux), l.f.Const(ir.I32, x.Aux>>32))[:wordCount(t)]
	case t.IsVector() && !isInWords(x):
		return l.pack(x)
	case t == ir.F16 && l.isLegal(t):
		return l.list(l.wordOfHalf(x))
	case isInWords(x):
		return x.Args
	case t.IsInt() && carrier(t) != t:
		return l.words(l.widen(anyExtend, x))[:wordCount(t)]
	case t.Bits() == 32:
		return l.list(l.bitcast(x, ir.I32))
	case t.Bits() == 64:
		lo, hi := l.halves(x)
		return l.list(lo, hi)
	case !t.IsInt():
		l.refuse("constants of type %s are not supported on %s", l.types.String(t), l.chip.Name)
	}
	lo, hi := l.halves(x)
	return append(append(l.f.NewList(wordCount(x.Type))[:0], l.words(lo)...), l.words(hi)...)
}

func (l *Legalizer) wordOfHalf(x *ir.Value) *ir.Value {
	if x.Op == ir.OpBitcast && x.Args[0].Op == ir.OpTrunc {
		return x.Args[0].Args[0]
	}
	if x.Op == ir.OpBitcast {
		return l.b.Emit(ir.OpZExt, ir.I32, 0, x.Args[0])
	}
	return l.b.Emit(ir.OpZExt, ir.I32, 0, l.b.Emit(ir.OpBitcast, ir.I16, 0, x))
}

// fromWords is the inverse of words. There may be more words than the type needs.
func (l *Legalizer) fromWords(t ir.Type, words []*ir.Value) *ir.Value {
	words = words[:min(wordCount(t), len(words))]
	switch {
	case t.IsVector() && t.Bits() >= 32:
		return l.build(t, func(i int) *ir.Value { return l.field(t.Elem(), words, i*t.Bits()) })
	case len(words) == 0:
		return l.f.Undef(t)
	case t.IsVector() || isOnlyMoved(t):
		return l.standIn(ir.OpBitcast, t, words...)
	case t.IsInt() && carrier(t) != t:
		return l.narrow(t, l.fromWords(carrier(t), words), extensionOfWord(words[0], t))
	case t.Bits() == 32:
		return l.bitcast(words[0], t)
	case t.Bits() == 16 && words[0].Op == ir.OpConst:
		return l.f.Const(t, words[0].Aux)
	case t.Bits() == 16 && l.isLegal(t):
		return l.reinterpret(l.shortFrom(words[0], ir.I16), t)
	case t.Bits() == 16:
		return l.standIn(ir.OpBitcast, t, words...)
	case !t.IsInt() && !l.isLegal(t):
		l.unsupported(l.current)
	}
	half := halfOf(t)
	split := min(wordCount(half), len(words))
	lo := l.fromWords(half, words[:split])
	return l.bitcast(l.join(lo, l.fromWords(half, words[split:])), t)
}

// extensionOfWord says whether a word is plainly the zero extension of its low bits, of type t.
func extensionOfWord(word *ir.Value, t ir.Type) ir.Flags {
	if t.Bits() < 32 && (word.Op == ir.OpZExt && word.Args[0].Type.Bits() <= t.Bits() ||
		word.Op == ir.OpLShr && word.Args[1].Op == ir.OpConst && int(word.Args[1].Aux) >= 32-t.Bits()) {
		return ir.NUW
	}
	return 0
}

// field returns the scalar that starts at a bit of some words.
func (l *Legalizer) field(t ir.Type, words []*ir.Value, at int) *ir.Value {
	words, shift := words[at/32:], at%32
	switch {
	case shift == 0:
		return l.fromWords(t, words)
	case t == ir.I1:
		return l.cmpImm(ir.NE, l.imm(ir.OpAnd, words[0], 1<<shift), 0)
	}
	shifted := l.f.NewList(wordCount(t))
	for i := range shifted {
		if shift+t.Bits() <= 32*(i+1) {
			shifted[i] = l.lshr(words[i], shift)
		} else {
			shifted[i] = l.op(ir.OpFShr, words[i+1], words[i], l.word(shift))
		}
	}
	return l.fromWords(t, shifted)
}

// pack returns the words of a vector that is held as elements.
func (l *Legalizer) pack(x *ir.Value) []*ir.Value {
	size, lanes := x.Type.Bits(), x.Type.Lanes()
	words := l.f.NewList(wordCount(x.Type))
	for i := 0; i < lanes; i++ {
		at := i * size
		if whole := l.unpackedFrom(x, i); whole != nil {
			words[at/32] = whole
			i += 32/size - 1
			continue
		}
		e := l.element(x, i)
		if e.IsUndef() {
			continue
		}
		for j, word := range l.words(e) {
			bits := min(size-32*j, 32)
			isLast := i == lanes-1 || (at+bits)%32 == 0 && bits <= 32-at%32
			if bits < 32 && !isLast && e.Type != ir.I1 && extension(e)&ir.NUW == 0 && extensionOfWord(word, ir.Int(bits)) == 0 {
				word = l.imm(ir.OpAnd, word, 1<<bits-1)
			}
			l.deposit(words, word, at+32*j, bits)
		}
	}
	for i, word := range words {
		if word == nil {
			words[i] = l.f.Undef(ir.I32)
		}
	}
	return words
}

// deposit ors a field into words, where nil stands for zero.
func (l *Legalizer) deposit(words []*ir.Value, field *ir.Value, at, bits int) {
	merge := func(i int, part *ir.Value) {
		if words[i] != nil {
			part = l.emit(ir.OpOr, ir.I32, 0, ir.Disjoint, words[i], part)
		}
		words[i] = part
	}
	merge(at/32, l.shl(field, at%32))
	if at%32+bits > 32 {
		merge(at/32+1, l.lshr(field, 32-at%32))
	}
}

// unpackedFrom returns the word that the elements of x from first on came from, in their order, or nil.
func (l *Legalizer) unpackedFrom(x *ir.Value, first int) *ir.Value {
	size := x.Type.Bits()
	if x.Op != ir.OpBuild || size != 8 && size != 16 || first*size%32 != 0 {
		return nil
	}
	var whole *ir.Value
	for i, e := range x.Args[first:min(first+32/size, len(x.Args))] {
		if e.IsUndef() && i > 0 {
			continue
		}
		for e.Op == ir.OpBitcast && e.Type != ir.I32 || e.Op == ir.OpTrunc && e.Type != ir.I32 {
			e = e.Args[0]
		}
		if i == 0 && e.Type == ir.I32 {
			whole = e
		} else if e.Op != ir.OpLShr || e.Args[0] != whole || !e.Args[1].Is(uint64(i*size)) {
			return nil
		}
	}
	return whole
}
