package analysis

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// maxTerms bounds the size of a sum. A value that would have more terms is one itself.
const maxTerms = 8

// An addressTable remembers the sum that each value is, under each extension. The sum of an integer is an
// Address with no base.
type addressTable struct {
	index []int32 // by value and extension; 0 until it is asked for
	sums  []Address
	terms []Term
	depth int
}

func (s *Set) sumOf(v *ir.Value, extend Extension) Address {
	v = v.Resolved()
	switch {
	case v.Type.IsPointer() && len(v.Args) == 0:
		return Address{Base: v}
	case v.Op == ir.OpConst && extend == ZeroExtension:
		return Address{Offset: int64(v.Aux)}
	case v.Op == ir.OpConst:
		return Address{Offset: v.Signed()}
	}
	t := &s.addresses
	if s.valid&haveAddresses == 0 {
		s.valid |= haveAddresses
		t.index = slab.Zeroed(t.index, s.Func.NumValues()*int(numExtensions))
		t.sums, t.terms = append(t.sums[:0], Address{}), t.terms[:0]
	}
	key := int(v.ID)*int(numExtensions) + int(extend)
	t.index = slab.Extended(t.index, key+1)
	if t.index[key] == 0 {
		t.depth++
		sum := s.split(v, extend)
		t.depth--
		t.index[key], t.sums = int32(len(t.sums)), append(slab.Grown(t.sums, 1), sum)
	}
	return t.sums[t.index[key]]
}

func (s *Set) split(v *ir.Value, extend Extension) Address {
	tooDeep := s.addresses.depth > maxDepth
	switch {
	case v.Type.IsPointer() && tooDeep:
		return Address{Base: v}
	case v.Type.IsPointer():
		return s.splitPointer(v)
	case !tooDeep && hasBits(v.Type):
		if sum, ok := s.splitInteger(v, extend); ok && len(sum.Terms) <= maxTerms {
			return sum
		}
	}
	if extend == ZeroExtension && s.KnownBits(v).NonNegative(v.Type.Bits()) {
		extend = SignExtension // one spelling for both
	}
	t := &s.addresses
	t.terms = append(slab.Grown(t.terms, 1), Term{v, extend, 1})
	return Address{Terms: slices.Clip(t.terms[len(t.terms)-1:])}
}

func (s *Set) splitInteger(v *ir.Value, extend Extension) (sum Address, ok bool) {
	switch v.Op {
	case ir.OpZExt:
		if v.Has(ir.NonNeg) && !v.Args[0].Has(ir.NUW) {
			return s.sumOf(v.Args[0], SignExtension), true
		}
		return s.sumOf(v.Args[0], ZeroExtension), true
	case ir.OpSExt:
		if extend != ZeroExtension || s.KnownBits(v).NonNegative(v.Type.Bits()) {
			return s.sumOf(v.Args[0], SignExtension), true
		}
	case ir.OpTrunc:
		if extend == NoExtension || v.Has(extend.flag()) {
			return s.sumOf(v.Args[0], extend), hasBits(v.Args[0].Type)
		}
	case ir.OpMul, ir.OpShl:
		if v.Args[1].Resolved().Op == ir.OpConst {
			return s.splitArithmetic(v, extend)
		}
	case ir.OpOr:
		if s.NoWrap(v, ir.NUW) {
			return s.splitArithmetic(v, extend)
		}
	case ir.OpAdd, ir.OpSub:
		return s.splitArithmetic(v, extend)
	}
	return sum, false
}

// flag returns the promise under which the extension of a result is the result on the extended arguments.
func (e Extension) flag() ir.Flags {
	if e == ZeroExtension {
		return ir.NUW
	}
	return ir.NSW
}

func (s *Set) splitArithmetic(v *ir.Value, extend Extension) (sum Address, ok bool) {
	if extend != NoExtension && !s.NoWrap(v, extend.flag()) {
		// Without a sign the extensions agree, so the other promise serves as well.
		extend = ZeroExtension + SignExtension - extend
		if !s.KnownBits(v).NonNegative(v.Type.Bits()) || !s.NoWrap(v, extend.flag()) {
			return sum, false
		}
	}
	t := &s.addresses
	x, y := s.sumOf(v.Args[0], extend), s.sumOf(v.Args[1], extend)
	switch v.Op {
	case ir.OpSub:
		return t.add(x, y, -1, 64), true
	case ir.OpMul:
		return t.add(sum, x, y.Offset, 64), true
	case ir.OpShl:
		return t.add(sum, x, 1<<(y.Offset&63), 64), true
	}
	return t.add(x, y, 1, 64), true
}

// add returns x + y*scale, modulo a width.
func (t *addressTable) add(x, y Address, scale int64, width int) Address {
	x.Offset += y.Offset * scale
	if len(y.Terms) == 0 {
		return x
	}
	first := len(t.terms)
	t.terms = append(slab.Grown(t.terms, len(x.Terms)+len(y.Terms)), x.Terms...)
	for _, term := range y.Terms {
		if term.Value.Type.Bits() >= width {
			term.Extend = NoExtension
		}
		i, found := slices.BinarySearchFunc(t.terms[first:], term, compareTerms)
		i += first
		if !found {
			t.terms = slices.Insert(t.terms, i, Term{term.Value, term.Extend, 0})
		}
		if t.terms[i].Scale = ir.SignExtend(uint64(t.terms[i].Scale+term.Scale*scale), width); t.terms[i].Scale == 0 {
			t.terms = slices.Delete(t.terms, i, i+1)
		}
	}
	x.Terms = slices.Clip(t.terms[first:])
	return x
}

func compareTerms(a, b Term) int {
	return cmp.Or(int(a.Value.ID-b.Value.ID), int(a.Extend)-int(b.Extend))
}
