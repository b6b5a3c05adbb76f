package legalize

import "github.com/simtc/simtc/internal/ir"

// byElement does to each element what v does to a vector; or to each word, where that comes to the same.
func (l *Legalizer) byElement(v *ir.Value) *ir.Value {
	t := v.Type
	isBitwise := v.Op == ir.OpAnd || v.Op == ir.OpOr || v.Op == ir.OpXor
	switch {
	case isBitwise && l.staysPacked(t) && v.Args[0].Op != ir.OpBuild && v.Args[1].Op != ir.OpBuild:
		return l.byWord(v, ir.I32)
	case t.Elem() == ir.F16 && t.Lanes() > 1 && l.hasPairs(v.Op):
		return l.byWord(v, halfPair)
	}
	return l.build(t, func(i int) *ir.Value { return l.like(v, t.Elem(), l.lane(v.Args, i)...) })
}

// lane returns element i of each argument that is a vector, and the others as they are.
func (l *Legalizer) lane(args []*ir.Value, i int) []*ir.Value {
	scalars := l.list(args...)
	for j, arg := range args {
		if arg.Type.IsVector() {
			scalars[j] = l.element(arg, i)
		}
	}
	return scalars
}

func (l *Legalizer) byWord(v *ir.Value, as ir.Type) *ir.Value {
	var words [3][]*ir.Value
	for j, arg := range v.Args {
		words[j] = l.words(arg)
	}
	results := l.f.NewList(len(words[0]))
	for i := range results {
		var args [3]*ir.Value
		for j := range v.Args {
			args[j] = l.b.Cast(ir.OpBitcast, words[j][i], as)
		}
		word := l.b.Keep(l.clone(v, as, args[:len(v.Args)]...))
		word.Flags &^= ir.Disjoint // of the garbage in the last word it says nothing
		results[i] = l.b.Cast(ir.OpBitcast, word, ir.I32)
	}
	return l.adoptList(ir.OpBitcast, v.Type, results)
}

// rearrange handles the ops that take vectors and aggregates apart and put them together.
func (l *Legalizer) rearrange(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpExtractElement:
		return l.extractElement(v.Args[0], v.Args[1])
	case ir.OpInsertElement:
		return l.insertElement(v.Args[0], v.Args[1], v.Args[2])
	case ir.OpShuffle:
		return l.shuffle(v)
	case ir.OpExtractValue:
		x := v.Args[0]
		for _, index := range v.Args[1:] {
			x = l.element(x, int(index.Aux))
		}
		return x
	case ir.OpInsertValue:
		return l.insertValue(v.Args[0], v.Args[1], v.Args[2:])
	}
	return l.standIn(ir.OpBuild, v.Type, v.Args...)
}

func (l *Legalizer) extractElement(x, index *ir.Value) *ir.Value {
	t := x.Type
	index = l.resize(ir.OpZExt, index, ir.I32)
	switch {
	case index.IsUndef() || index.Op == ir.OpConst && index.Aux >= uint64(t.Lanes()):
		return l.f.Poison(t.Elem())
	case index.Op == ir.OpConst:
		return l.element(x, int(index.Aux))
	case l.chip.IndexesRegisters(t.Bits(), t.Lanes()):
		return l.b.Emit(ir.OpExtractElement, t.Elem(), 0, l.concrete(x), index)
	case (t.Bits() == 8 || t.Bits() == 16) && t.Lanes() > 2:
		words, at := l.words(x), l.shl(index, 2+t.Bits()/8)
		word := l.pick(l.lshr(at, 5), len(words), func(i int) *ir.Value { return words[i] })
		return l.fromWords(t.Elem(), l.list(l.op(ir.OpLShr, word, l.imm(ir.OpAnd, at, 31))))
	}
	return l.pick(index, t.Lanes(), func(i int) *ir.Value { return l.element(x, i) })
}

// pick selects one of n values by an index.
func (l *Legalizer) pick(index *ir.Value, n int, value func(int) *ir.Value) *ir.Value {
	picked := value(0)
	for i := 1; i < n; i++ {
		picked = l.sel(l.cmpImm(ir.EQ, index, int64(i)), value(i), picked)
	}
	return picked
}

func (l *Legalizer) insertElement(x, e, index *ir.Value) *ir.Value {
	t := x.Type
	index = l.resize(ir.OpZExt, index, ir.I32)
	if x.Op == ir.OpBuild && index.Op == ir.OpConst && index.Aux < uint64(t.Lanes()) {
		elements := l.list(x.Args...)
		elements[index.Aux] = e
		return l.adoptList(ir.OpBuild, t, elements)
	}
	if index.Op != ir.OpConst && (t.Bits() == 8 || t.Bits() == 16) && t.Lanes() > 2 {
		return l.insertInWords(x, e, index)
	}
	if !index.IsConstant() && l.chip.IndexesRegisters(t.Bits(), t.Lanes()) {
		return l.b.Emit(ir.OpInsertElement, t, 0, l.concrete(x), e, index)
	}
	return l.build(t, func(i int) *ir.Value {
		isHere := l.cmpImm(ir.EQ, index, int64(i))
		if isHere.Is(1) {
			return e
		}
		return l.sel(isHere, e, l.element(x, i))
	})
}

func (l *Legalizer) insertInWords(x, e, index *ir.Value) *ir.Value {
	size := x.Type.Bits()
	at := l.shl(index, 2+size/8)
	shift := l.imm(ir.OpAnd, at, 31)
	mask, field := l.op(ir.OpShl, l.word(1<<size-1), shift), l.op(ir.OpShl, l.words(e)[0], shift)
	words := l.list(l.words(x)...)
	for i, word := range words {
		if word.IsUndef() {
			word = l.word(0)
		}
		if words[i] = l.or(l.and(field, mask), l.and(word, l.not(mask))); len(words) > 1 {
			words[i] = l.sel(l.cmpImm(ir.EQ, l.lshr(at, 5), int64(i)), words[i], word)
		}
	}
	return l.fromWords(x.Type, words)
}

func (l *Legalizer) shuffle(v *ir.Value) *ir.Value {
	lanes := v.Args[0].Type.Lanes()
	return l.build(v.Type, func(i int) *ir.Value {
		index := l.f.Element(v.Args[2], i)
		if index.Op != ir.OpConst {
			return l.f.Poison(v.Type.Elem())
		}
		return l.element(v.Args[int(index.Aux)/lanes], int(index.Aux)%lanes)
	})
}

func (l *Legalizer) insertValue(x, e *ir.Value, path []*ir.Value) *ir.Value {
	if len(path) == 0 {
		return e
	}
	return l.build(x.Type, func(i int) *ir.Value {
		if i == int(path[0].Aux) {
			return l.insertValue(l.element(x, i), e, path[1:])
		}
		return l.element(x, i)
	})
}

var reductions = [...]ir.Op{ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax,
	ir.OpFAdd, ir.OpFMul, ir.OpMinNum, ir.OpMaxNum}

// reduce combines the elements from the first to the last, which is the order that floats need.
func (l *Legalizer) reduce(v *ir.Value) *ir.Value {
	op, x := reductions[v.Op-ir.OpReduceAdd], v.Args[len(v.Args)-1]
	total := l.element(x, 0)
	if len(v.Args) == 2 {
		total = l.emit(op, v.Type, 0, v.Flags, v.Args[0], total)
	}
	for i := 1; i < x.Type.Lanes(); i++ {
		total = l.emit(op, v.Type, 0, v.Flags, total, l.element(x, i))
	}
	return total
}

// twoResults handles the intrinsics that return a struct of two scalars or two vectors.
func (l *Legalizer) twoResults(v *ir.Value) *ir.Value {
	secondType := l.types.ElemAt(v.Type, 1)
	compute := func(args []*ir.Value) (first, second *ir.Value) {
		if v.Op == ir.OpFrexp {
			first, second = l.frexp(args[0])
			return first, l.resize(ir.OpSExt, second, secondType.Elem())
		}
		return l.overflow(v.Op, args[0], args[1])
	}
	if !secondType.IsVector() {
		first, second := compute(v.Args)
		return l.standIn(ir.OpBuild, v.Type, first, second)
	}
	seconds := l.f.NewList(secondType.Lanes())
	firsts := l.build(v.Args[0].Type, func(i int) (first *ir.Value) {
		first, seconds[i] = compute(l.lane(v.Args, i))
		return first
	})
	return l.standIn(ir.OpBuild, v.Type, firsts, l.adoptList(ir.OpBuild, secondType, seconds))
}
