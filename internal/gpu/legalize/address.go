package legalize

import (
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// An address is a base, plus variable offsets, plus a constant that comes last. Then p[i], p[i+1] and p[i+2]
// share all their arithmetic, and the constants fold into the accesses.

// maxIndexDepth bounds the search for the constant in an index.
const maxIndexDepth = 6

func (l *Legalizer) address(v *ir.Value) *ir.Value {
	if v.Type.IsVector() {
		return l.build(v.Type, func(i int) *ir.Value { return l.like(v, v.Type.Elem(), l.lane(v.Args, i)...) })
	}
	if v.Type.IsFatPointer() {
		return l.fatAddress(v)
	}
	if !l.isLegal(v.Type) {
		return l.unsupported(v)
	}
	base, constant, flags := splitAddress(v.Args[0], v.Flags)
	offsetType, t := ir.Int(v.Type.Bits()), v.AuxType()
	for i, index := range v.Args[1:] {
		if i > 0 && t.Kind() == ir.KindStruct {
			constant += int64(l.types.OffsetOf(t, int(index.Aux)))
			t = l.types.ElemAt(t, int(index.Aux))
			continue
		}
		if i > 0 {
			t = l.types.ElemAt(t, 0)
		}
		size := int64(l.types.SizeOf(t))
		if index.Op == ir.OpConst {
			constant += index.Signed() * size
			continue
		}
		if index.Type != ir.I32 || offsetType != ir.I64 {
			index = l.resize(ir.OpSExt, index, offsetType)
		}
		term := indexTerm{l: l, t: offsetType}
		variable, pulled := term.split(index, term.extensionOf(index, ir.OpSExt), 0)
		if constant != 0 || pulled != 0 {
			flags = 0 // the sums are now taken in another order
		}
		constant += pulled * size
		if variable == nil {
			continue
		}
		offset := l.scale(variable, size, flags)
		if v.IsPtrAdd() && base == v.Args[0] && offset == v.Args[1] && constant == 0 {
			return l.b.Keep(v)
		}
		base = l.b.PtrAdd(base, offset, flags)
	}
	if v.IsPtrAdd() && base == v.Args[0] && v.Args[1].Type == offsetType && v.Args[1].Op == ir.OpConst && constant != 0 {
		return l.b.Keep(v)
	}
	return l.b.PtrAddConst(base, constant, flags)
}

// splitAddress takes the constant off a legal address, and returns the flags that hold for adding it to another.
func splitAddress(p *ir.Value, flags ir.Flags) (base *ir.Value, constant int64, both ir.Flags) {
	if p.IsPtrAdd() && p.Args[1].Op == ir.OpConst {
		if both = flags & p.Flags; both&ir.InBounds == 0 {
			both &^= ir.NSW
		}
		return p.Args[0], p.Args[1].Signed(), both
	}
	return p, 0, flags
}

// offsetBy returns the address of a part of an object that is accessed whole.
func (l *Legalizer) offsetBy(p *ir.Value, offset uint64) *ir.Value {
	if offset == 0 {
		return p
	}
	base, constant, flags := splitAddress(p, ir.InBounds|ir.NSW|ir.NUW)
	return l.b.PtrAddConst(base, constant+int64(offset), flags)
}

// scale multiplies an index by a size; in 32 bits if the product fits, which serves as the offset of an access.
func (l *Legalizer) scale(index *ir.Value, size int64, flags ir.Flags) *ir.Value {
	if size == 1 {
		return index
	}
	if (index.Op == ir.OpZExt || index.Op == ir.OpSExt) && index.Type == ir.I64 && size > 0 && l.chip.Vendor == target.AMD {
		short := index.Args[0]
		if used := l.usedBits(short); used < 32 && used+bits.Len64(uint64(size-1)) <= 32 {
			return l.cast(ir.OpZExt, l.scale(short, size, ir.NUW), ir.I64)
		}
	}
	flags &= ir.NUW | ir.NSW
	if size > 0 && size&(size-1) == 0 && bits.Len64(uint64(size)) < index.Type.Bits() {
		return l.emit(ir.OpShl, index.Type, 0, flags, index, l.number(index.Type, int64(bits.TrailingZeros64(uint64(size)))))
	}
	return l.emit(ir.OpMul, index.Type, 0, flags, index, l.number(index.Type, size))
}

// An indexTerm separates the constant from an index.
type indexTerm struct {
	l *Legalizer
	t ir.Type // of the offset
}

// extensionOf returns extend if x is narrower than the offset, and anyExtend if not.
func (it indexTerm) extensionOf(x *ir.Value, extend ir.Op) ir.Op {
	if x.Type == it.t {
		return anyExtend
	}
	return extend
}

// split returns the extension of x as a variable of the offset's type, which may be nil, plus a constant.
func (it indexTerm) split(x *ir.Value, extend ir.Op, depth int) (variable *ir.Value, constant int64) {
	l := it.l
	switch {
	case x.Op == ir.OpConst && extend == ir.OpZExt:
		return nil, int64(x.Aux)
	case x.Op == ir.OpConst:
		return nil, x.Signed()
	case !it.hasConstant(x, extend, depth):
		return l.cast(extend, x, it.t), 0
	case x.Op == ir.OpZExt || x.Op == ir.OpSExt:
		return it.split(x.Args[0], it.through(x, depth), depth+1)
	}
	variable, constant = it.split(x.Args[0], extend, depth+1)
	other, otherConstant := it.split(x.Args[1], extend, depth+1)
	switch x.Op {
	case ir.OpShl:
		otherConstant = 1 << otherConstant
		fallthrough
	case ir.OpMul:
		if variable != nil {
			variable = l.scale(variable, otherConstant, 0)
		}
		return variable, constant * otherConstant
	case ir.OpSub:
		if otherConstant = -otherConstant; other != nil && variable != nil {
			return l.sub(variable, other), constant + otherConstant
		} else if other != nil {
			other = l.neg(other)
		}
	}
	return it.sum(x, variable, other, extend), constant + otherConstant
}

// sum adds the variables of the two sides of x; before their extension, if that cannot wrap.
func (it indexTerm) sum(x, a, b *ir.Value, extend ir.Op) *ir.Value {
	l := it.l
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case extend != anyExtend && a.Op == extend && b.Op == extend:
		shortA, shortB := a.Args[0], b.Args[0]
		isBelowSum := extend == ir.OpZExt && isAtMost(shortA, x.Args[0]) && isAtMost(shortB, x.Args[1])
		if isBelowSum || l.usedBits(shortA) <= 30 && l.usedBits(shortB) <= 30 {
			return l.cast(ir.OpZExt, l.emit(ir.OpAdd, ir.I32, 0, ir.NUW, shortA, shortB), it.t)
		}
	}
	return l.add(a, b)
}

// isAtMost reports whether part is whole, or what a constant was added to without unsigned wrap to make it.
func isAtMost(part, whole *ir.Value) bool {
	return part == whole || (whole.Op == ir.OpAdd || whole.Op == ir.OpOr) && whole.Args[0] == part
}

// through returns how to read a zext or a sext. If the sign is clear, either will do.
func (it indexTerm) through(x *ir.Value, depth int) ir.Op {
	if x.Op == ir.OpZExt && x.Has(ir.NonNeg) && !it.hasConstant(x.Args[0], ir.OpZExt, depth+1) {
		return ir.OpSExt
	}
	return x.Op
}

// hasConstant reports whether split finds a constant in x.
func (it indexTerm) hasConstant(x *ir.Value, extend ir.Op, depth int) bool {
	if x.Op == ir.OpConst {
		return true
	}
	if depth >= maxIndexDepth {
		return false
	}
	found := false
	switch x.Op {
	case ir.OpZExt, ir.OpSExt:
		return x.Type == ir.I64 && it.hasConstant(x.Args[0], it.through(x, depth), depth+1)
	case ir.OpOr:
		return x.Has(ir.Disjoint) && (it.hasConstant(x.Args[1], extend, depth+1) || it.hasConstant(x.Args[0], extend, depth+1))
	case ir.OpAdd, ir.OpSub:
		found = it.hasConstant(x.Args[1], extend, depth+1) || it.hasConstant(x.Args[0], extend, depth+1)
	case ir.OpShl:
		found = x.Args[1].Op == ir.OpConst && x.Args[1].Aux < uint64(x.Type.Bits()-1) && it.hasConstant(x.Args[0], extend, depth+1)
	case ir.OpMul:
		found = x.Args[1].Op == ir.OpConst && it.hasConstant(x.Args[0], extend, depth+1)
	}
	return found && it.commutes(x, extend)
}

// commutes reports whether extending the result of x is like extending its arguments.
func (it indexTerm) commutes(x *ir.Value, extend ir.Op) bool {
	if extend == anyExtend || extend == ir.OpSExt && x.Has(ir.NSW) || extend == ir.OpZExt && x.Has(ir.NUW) {
		return true
	}
	if x.Op != ir.OpAdd {
		return false
	}
	a, b := x.Args[0], x.Args[1]
	if b.Op == ir.OpConst && b.Aux&^it.l.set.KnownBits(a).Zero == 0 {
		return true // nothing carries
	}
	return it.l.usedBits(b) <= 30 && it.l.usedBits(a) <= 30
}
