package legalize

import "github.com/simtc/simtc/internal/ir"

// A value of an illegal type is a constant or one of these stand-ins, which are in no block's list:
//
//	OpTrunc    an integer in the low bits of its carrier; NUW or NSW says that the bits above extend it
//	OpBuild    the elements of a vector or an aggregate, or the two halves of a wide integer
//	OpBitcast  the words that hold a vector of small elements, or a scalar that the chip does not compute with
//
// A vector or a struct may also be the real result of a legal instruction.

func (l *Legalizer) standIn(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	v := l.f.NewValue(op, t, 0, args...)
	v.Block = l.b.Block
	return v
}

// build returns the vector or aggregate with the elements that a function gives.
func (l *Legalizer) build(t ir.Type, element func(i int) *ir.Value) *ir.Value {
	elements := l.f.NewList(l.types.NumElems(t))
	for i := range elements {
		elements[i] = element(i)
	}
	return l.adoptList(ir.OpBuild, t, elements)
}

// adoptList is standIn for arguments that are in a list of their own already.
func (l *Legalizer) adoptList(op ir.Op, t ir.Type, args []*ir.Value) *ir.Value {
	v := l.standIn(op, t)
	v.Args = args
	return v
}

func isInWords(x *ir.Value) bool {
	return x.Op == ir.OpBitcast && (x.Type.Bits() < 32 || isOnlyMoved(x.Type))
}

// isOnlyMoved reports whether a scalar is too wide to compute with, as fp128 and the pointers to buffers are.
func isOnlyMoved(t ir.Type) bool { return t.Bits() > 64 && !t.IsInt() && !t.IsVector() }

// element returns element i of a vector or an aggregate.
func (l *Legalizer) element(x *ir.Value, i int) *ir.Value {
	switch {
	case x.IsConstant():
		return l.operand(l.f.Element(x, i))
	case x.Op == ir.OpBuild:
		return x.Args[i]
	case isInWords(x):
		return l.field(x.Type.Elem(), x.Args, i*x.Type.Bits())
	}
	return l.b.Extract(x, i)
}

// staysPacked reports whether a vector crosses phis and selects in words, rather than as elements.
func (t *table) staysPacked(typ ir.Type) bool {
	if typ.Elem() == ir.F16 && t.isLegal(ir.F16) {
		return typ.IsVector() && t.hasPairs(ir.OpFAdd)
	}
	return isOnlyMoved(typ) || typ.Bits() > 1 && typ.Bits() < 32 && (typ.IsVector() || typ.IsFloat())
}

// leaves appends the legal values that make up x. Their types depend on that of x alone.
func (l *Legalizer) leaves(list []*ir.Value, x *ir.Value) []*ir.Value {
	switch t := x.Type; {
	case l.isLegal(t):
		return append(list, x)
	case l.staysPacked(t):
		return append(list, l.words(x)...)
	case t.IsVector() || t.IsAggregate():
		for i := range l.types.NumElems(t) {
			list = l.leaves(list, l.element(x, i))
		}
		return list
	case !t.IsInt():
		l.refuse("values of type %s are not supported on %s", l.types.String(t), l.chip.Name)
	case carrier(t) != t:
		return l.leaves(list, l.widen(anyExtend, x))
	}
	lo, hi := l.halves(x)
	return l.leaves(l.leaves(list, lo), hi)
}

// assemble is the inverse of leaves. It calls next for each leaf in turn.
func (l *Legalizer) assemble(t ir.Type, next func(ir.Type) *ir.Value) *ir.Value {
	switch {
	case l.isLegal(t):
		return next(t)
	case l.staysPacked(t):
		words := l.f.NewList(wordCount(t))
		for i := range words {
			words[i] = next(ir.I32)
		}
		return l.adoptList(ir.OpBitcast, t, words)
	case t.IsVector() || t.IsAggregate():
		return l.build(t, func(i int) *ir.Value { return l.assemble(l.types.ElemAt(t, i), next) })
	case !t.IsInt():
		l.refuse("values of type %s are not supported on %s", l.types.String(t), l.chip.Name)
	case carrier(t) != t:
		return l.narrow(t, l.assemble(carrier(t), next), 0)
	}
	lo := l.assemble(halfOf(t), next)
	return l.join(lo, l.assemble(halfOf(t), next))
}

// fromLeaves assembles a value from a list.
func (l *Legalizer) fromLeaves(t ir.Type, leaves []*ir.Value) *ir.Value {
	return l.assemble(t, func(ir.Type) *ir.Value {
		leaf := leaves[0]
		leaves = leaves[1:]
		return leaf
	})
}

func (l *Legalizer) selectParts(v *ir.Value) *ir.Value {
	cond, x, y := v.Args[0], v.Args[1], v.Args[2]
	if t := v.Type; t.IsInt() && !t.IsVector() && carrier(t) != t {
		return l.narrow(t, l.sel(cond, l.widen(anyExtend, x), l.widen(anyExtend, y)), extension(x)&extension(y))
	}
	yes, no := l.leaves(nil, x), l.leaves(nil, y)
	for i := range yes {
		yes[i] = l.sel(cond, yes[i], no[i])
	}
	return l.fromLeaves(v.Type, yes)
}

// opaque keeps an instruction whose types are not ours to change, and converts around it.
func (l *Legalizer) opaque(v *ir.Value) *ir.Value {
	for i, arg := range v.Args {
		if !l.isLegal(arg.Type) {
			v.SetArg(i, l.concrete(arg))
		}
	}
	if v.Type == ir.Void || l.isLegal(v.Type) {
		return l.b.Keep(v)
	}
	return l.adopt(l.b.Keep(l.clone(v, v.Type, v.Args...)))
}

// concrete returns a real instruction, or a constant, for a value of any type.
func (l *Legalizer) concrete(x *ir.Value) *ir.Value {
	t := x.Type
	switch {
	case l.isLegal(t) || x.Op == ir.OpConst || x.Op == ir.OpAsm || x.Op == ir.OpMeta:
		return x
	case t.IsAggregate() || t.IsVector() && l.isLegal(t.Elem()) && t.Bits() >= 32:
		if x.Op != ir.OpBuild && !x.IsConstant() {
			return x
		}
		return l.b.Keep(l.build(t, func(i int) *ir.Value { return l.concrete(l.element(x, i)) }))
	case t.TotalBits() == 8 || t.TotalBits() == 16:
		return l.b.Cast(ir.OpBitcast, l.shortFrom(l.words(x)[0], ir.Int(t.TotalBits())), t)
	case t.TotalBits()%32 != 0 || t.TotalBits() == 0 || t.IsPointer():
		l.refuse("an operand of type %s is not supported on %s", l.types.String(t), l.chip.Name)
	}
	return l.b.Emit(ir.OpBitcast, t, 0, l.gather(l.words(x)))
}

// adopt is the inverse of concrete.
func (l *Legalizer) adopt(x *ir.Value) *ir.Value {
	t := x.Type
	switch {
	case l.isLegal(t) || t.IsVector() && l.isLegal(t.Elem()) && t.Bits() >= 32:
		return x
	case t.IsAggregate():
		return l.build(t, func(i int) *ir.Value { return l.adopt(l.b.Extract(x, i)) })
	case t.TotalBits() == 8 || t.TotalBits() == 16:
		short := l.b.Cast(ir.OpBitcast, x, ir.Int(t.TotalBits()))
		return l.bitcast(l.narrow(short.Type, l.b.Emit(ir.OpZExt, ir.I32, 0, short), ir.NUW), t)
	case t.TotalBits()%32 != 0 || t.TotalBits() == 0 || t.IsPointer():
		l.refuse("a result of type %s is not supported on %s", l.types.String(t), l.chip.Name)
	}
	return l.fromWords(t, l.words(l.b.Emit(ir.OpBitcast, wordsType(wordCount(t)), 0, x)))
}
