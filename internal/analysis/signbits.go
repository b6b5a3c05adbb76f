package analysis

import (
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
)

// SignBits returns how many of the high bits of an integer are known to equal its sign, that bit included.
func (s *Set) SignBits(v *ir.Value) int {
	v = v.Resolved()
	if !hasBits(v.Type) {
		return 1
	}
	known, width := s.KnownBits(v), v.Type.Bits()
	n := max(known.LeadingZeros(width), known.LeadingOnes(width), 1)
	if v.Block == nil || s.bits.depth >= maxDepth {
		return n
	}
	if facts := s.bitFacts(v); facts.signBits == 0 {
		facts.signBits = n
		s.bits.depth++
		n = min(max(n, s.deriveSignBits(v)), width)
		s.bits.depth--
		s.bitFacts(v).signBits = n
	}
	return s.bitFacts(v).signBits
}

func (s *Set) deriveSignBits(v *ir.Value) int {
	width := v.Type.Bits()
	switch v.Op {
	case ir.OpSExt, ir.OpTrunc:
		return s.SignBits(v.Args[0]) + width - v.Args[0].Type.Bits()
	case ir.OpAShr:
		return s.SignBits(v.Args[0]) + int(min(s.KnownBits(v.Args[1]).Min(), 64))
	case ir.OpShl:
		return s.SignBits(v.Args[0]) - int(min(s.KnownBits(v.Args[1]).Max(), 64))
	case ir.OpAdd, ir.OpSub:
		return s.fewestSignBits(v.Args) - 1
	case ir.OpMul:
		return s.SignBits(v.Args[0]) + s.SignBits(v.Args[1]) - width - 1
	case ir.OpSDiv:
		if divisor := s.KnownBits(v.Args[1]); divisor.NonNegative(width) {
			return s.SignBits(v.Args[0]) + bits.Len64(divisor.Min()|1) - 1
		}
		return s.SignBits(v.Args[0]) - 1
	case ir.OpSRem:
		return max(s.SignBits(v.Args[0]), s.SignBits(v.Args[1]))
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpPhi:
		return s.fewestSignBits(v.Args)
	case ir.OpSelect:
		return s.fewestSignBits(v.Args[1:])
	}
	return 1
}

func (s *Set) fewestSignBits(values []*ir.Value) int {
	fewest := 64
	for _, v := range values {
		if fewest = min(fewest, s.SignBits(v)); fewest == 1 {
			break
		}
	}
	return fewest
}

// NoWrap reports whether an add, sub, mul, shl or or gives the exact result, with its arguments read as signed
// (ir.NSW) or unsigned (ir.NUW), by its flags or by its known bits. An or counts as an addition.
func (s *Set) NoWrap(v *ir.Value, flag ir.Flags) bool {
	if v.Has(flag) || v.Op == ir.OpOr && v.Has(ir.Disjoint) {
		return true
	}
	if !hasBits(v.Type) {
		return false
	}
	x, y, width := s.KnownBits(v.Args[0]), s.KnownBits(v.Args[1]), v.Type.Bits()
	if v.Op == ir.OpOr || v.Op == ir.OpAdd && x.Disjoint(y) {
		return x.Disjoint(y)
	}
	if flag == ir.NSW {
		return v.Op == ir.OpSub && x.NonNegative(width) && y.NonNegative(width) || s.deriveSignBits(v) >= 1
	}
	switch v.Op {
	case ir.OpSub:
		return x.Min() >= y.Max()
	case ir.OpAdd:
		return x.Max() <= v.Type.Mask()-y.Max() || v.Has(ir.NSW) && x.NonNegative(width) && y.NonNegative(width)
	case ir.OpShl:
		return y.Max() <= uint64(x.LeadingZeros(width)) || v.Has(ir.NSW) && x.NonNegative(width)
	}
	overflow, product := bits.Mul64(x.Max(), y.Max())
	return overflow == 0 && product <= v.Type.Mask() || v.Has(ir.NSW) && x.NonNegative(width) && y.NonNegative(width)
}
