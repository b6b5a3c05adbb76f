package analysis

import (
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// maxDepth bounds the recursion of the analyses that walk up from a value. They remember every answer, so it
// costs precision only when a long chain is first asked about from its end.
const maxDepth = 64

// A bitTable remembers known bits and sign bits. Few values are ever asked about, so it is indirect.
type bitTable struct {
	index []int32 // by value; 0 until it is asked about
	facts []bitFacts
	depth int
}

type bitFacts struct {
	Bits
	signBits int // 0 until it is asked for
}

// KnownBits returns what is known of the bits of an integer or a pointer of at most 64 bits. Of any other
// value nothing is.
func (s *Set) KnownBits(v *ir.Value) Bits {
	v = v.Resolved()
	if v.Op == ir.OpConst {
		return exactly(v.Aux)
	}
	if t := &s.bits; s.valid&haveBits != 0 && int(v.ID) < len(t.index) && t.index[v.ID] != 0 {
		return t.facts[t.index[v.ID]].Bits
	}
	if !hasBits(v.Type) {
		return Bits{}
	}
	return s.bitFacts(v).Bits
}

// Forget drops what is known of one integer or pointer, so that it is derived again from its arguments. What is
// known holds unless the value is poison, so a pass calls this on a value that comes to stand for another.
func (s *Set) Forget(v *ir.Value) {
	if t := &s.bits; s.valid&haveBits != 0 && int(v.ID) < len(t.index) {
		t.index[v.ID] = 0
	}
	if t, key := &s.addresses, int(v.ID)*int(numExtensions); s.valid&haveAddresses != 0 && key < len(t.index) {
		clear(t.index[key:min(key+int(numExtensions), len(t.index))])
	}
}

func hasBits(t ir.Type) bool { return (t.IsInt() || t.IsPointer()) && !t.IsVector() && t.Bits() <= 64 }

// bitFacts returns a pointer that is valid until the next query.
func (s *Set) bitFacts(v *ir.Value) *bitFacts {
	t := &s.bits
	if s.valid&haveBits == 0 {
		s.valid |= haveBits
		t.index, t.facts = slab.Zeroed(t.index, s.Func.NumValues()), append(t.facts[:0], bitFacts{})
	}
	t.index = slab.Extended(t.index, int(v.ID)+1)
	i := t.index[v.ID]
	if i != 0 {
		return &t.facts[i]
	}
	// A cycle of phis finds this entry, which knows nothing.
	unknown := bitFacts{Bits: Bits{}.truncate(v.Type.Bits())}
	if t.depth >= maxDepth {
		t.facts[0] = unknown
		return &t.facts[0]
	}
	i = int32(len(t.facts))
	t.index[v.ID], t.facts = i, append(slab.Grown(t.facts, 1), unknown)
	t.depth++
	known := s.deriveBits(v).both(s.promisedBits(v))
	t.depth--
	t.facts[i] = bitFacts{Bits: known.truncate(v.Type.Bits())}
	return &t.facts[i]
}

// deriveBits may say anything of the bits beyond v's width.
func (s *Set) deriveBits(v *ir.Value) Bits {
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return arithmeticBits(v, s.KnownBits(v.Args[0]), s.KnownBits(v.Args[1]))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return shiftBits(v, s.KnownBits(v.Args[0]), s.KnownBits(v.Args[1]))
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpPtrMask, ir.OpUMin, ir.OpUMax, ir.OpSMin, ir.OpSMax:
		return choiceBits(v, s.KnownBits(v.Args[0]), s.KnownBits(v.Args[1]))
	case ir.OpSelect:
		return s.KnownBits(v.Args[1]).either(s.KnownBits(v.Args[2]))
	case ir.OpTrunc, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpBitcast, ir.OpExpect, ir.OpReadFirstLane:
		return s.KnownBits(v.Args[0])
	case ir.OpZExt:
		if v.Has(ir.NonNeg) {
			return s.KnownBits(v.Args[0]).truncate(v.Args[0].Type.Bits() - 1)
		}
		return s.KnownBits(v.Args[0])
	case ir.OpSExt:
		return s.KnownBits(v.Args[0]).signExtend(v.Args[0].Type.Bits())
	case ir.OpPhi:
		return s.phiBits(v)
	case ir.OpGEP:
		return s.gepBits(v)
	}
	return s.intrinsicBits(v)
}

func arithmeticBits(v *ir.Value, x, y Bits) Bits {
	width := v.Type.Bits()
	natural := x.NonNegative(width) && y.NonNegative(width)
	var known Bits
	switch {
	case v.Op == ir.OpAdd:
		known = x.add(y, 0)
	case v.Op == ir.OpMul:
		known = x.mul(y)
	case v.Op == ir.OpSub:
		known = x.add(y.not(), 1)
		if v.Has(ir.NUW) {
			return known.both(atMost(x.Max()))
		}
		return known
	case v.Op == ir.OpUDiv || v.Op == ir.OpSDiv && natural:
		return atMost(x.Max() / max(y.Min(), 1))
	case v.Op == ir.OpURem || v.Op == ir.OpSRem && natural:
		low := y.Align() - 1
		return atMost(min(x.Max(), y.Max()-1)).both(Bits{x.Zero & low, x.One & low})
	case v.Op == ir.OpSRem && x.NonNegative(width):
		return atMost(x.Max())
	default:
		return Bits{}
	}
	if natural && v.Has(ir.NSW) {
		return known.truncate(width - 1)
	}
	return known
}

func shiftBits(v *ir.Value, x, count Bits) Bits {
	width := v.Type.Bits()
	least, most := count.Min(), min(count.Max(), uint64(width-1))
	switch {
	case v.Op == ir.OpShl:
		known := x.shiftLeft(least)
		if !count.IsConstant() {
			known = Bits{Zero: lowMask(known.TrailingZeros()) | ^lowMask(bits.Len64(x.Max())+int(most))}
		}
		if v.Has(ir.NSW) && x.NonNegative(width) {
			return known.truncate(width - 1)
		}
		return known
	case v.Op == ir.OpLShr || x.NonNegative(width):
		if count.IsConstant() {
			return x.shiftRight(least)
		}
		return atMost(x.Max() >> least)
	case count.IsConstant():
		x = x.signExtend(width)
		return Bits{uint64(int64(x.Zero) >> least), uint64(int64(x.One) >> least)}
	}
	return Bits{}
}

// choiceBits serves the ops whose every bit comes from one argument or the other.
func choiceBits(v *ir.Value, x, y Bits) Bits {
	width := v.Type.Bits()
	switch v.Op {
	case ir.OpAnd, ir.OpPtrMask:
		return Bits{x.Zero | y.Zero, x.One & y.One}
	case ir.OpOr:
		return Bits{x.Zero & y.Zero, x.One | y.One}
	case ir.OpXor:
		return Bits{x.Zero&y.Zero | x.One&y.One, x.Zero&y.One | x.One&y.Zero}
	case ir.OpSMax:
		_, highX := x.SignedRange(width)
		_, highY := y.SignedRange(width)
		if x.NonNegative(width) || y.NonNegative(width) {
			return x.either(y).both(atMost(uint64(max(highX, highY))))
		}
	case ir.OpSMin, ir.OpUMin:
		if v.Op == ir.OpUMin || x.NonNegative(width) && y.NonNegative(width) {
			return x.either(y).both(atMost(min(x.Max(), y.Max())))
		}
	}
	return x.either(y)
}

func (s *Set) gepBits(v *ir.Value) Bits {
	base := s.KnownBits(v.Args[0])
	known := base
	for step := range Steps(&s.Func.Module.Types, v) {
		known = known.add(exactly(uint64(step.Offset)), 0)
		if step.Index != nil {
			index := s.KnownBits(step.Index).signExtend(min(step.Index.Type.Bits(), 64))
			known = known.add(index.mul(exactly(uint64(step.Scale))), 0)
		}
	}
	if space := s.spaceBits(v.Type); v.Has(ir.InBounds) && base.Zero&space.Zero == space.Zero {
		return known.both(space)
	}
	return known
}
