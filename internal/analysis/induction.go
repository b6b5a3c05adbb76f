package analysis

import "github.com/simtc/simtc/internal/ir"

// phiBits knows what all the arguments share, and what stays true of a counter however often it steps.
func (s *Set) phiBits(phi *ir.Value) Bits {
	if len(phi.Args) == 2 {
		for back := range 2 {
			if step := stepOf(phi, phi.Args[back].Resolved()); step != nil {
				return s.counterBits(phi, back, step)
			}
		}
	}
	known := Bits{^uint64(0), ^uint64(0)}
	for _, arg := range phi.Args {
		if arg.Resolved() != phi {
			known = known.either(s.KnownBits(arg))
		}
		if known.truncate(phi.Type.Bits()) == (Bits{}).truncate(phi.Type.Bits()) {
			break
		}
	}
	return known
}

// stepOf returns the other argument of next, if that is a simple step from phi.
func stepOf(phi, next *ir.Value) *ir.Value {
	switch next.Op {
	case ir.OpAdd, ir.OpSub, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpGEP:
		if len(next.Args) != 2 {
			return nil
		}
		if next.Args[0].Resolved() == phi {
			return next.Args[1].Resolved()
		}
		if next.Op == ir.OpAdd && next.Args[1].Resolved() == phi {
			return next.Args[0].Resolved()
		}
	}
	return nil
}

func (s *Set) counterBits(phi *ir.Value, back int, step *ir.Value) Bits {
	next, width := phi.Args[back].Resolved(), phi.Type.Bits()
	start, stride := s.KnownBits(phi.Args[1-back]), s.KnownBits(step)
	switch next.Op {
	case ir.OpShl:
		if next.Has(ir.NSW) && start.NonNegative(width) {
			return multipleOf(start.Align()).truncate(width - 1)
		}
		return multipleOf(start.Align())
	case ir.OpLShr, ir.OpAShr:
		if next.Op == ir.OpLShr || start.NonNegative(width) {
			return atMost(start.Max())
		}
		return Bits{}
	case ir.OpGEP:
		stride = multipleOf(stride.Align()).mul(exactly(s.Func.Module.Types.SizeOf(next.AuxType())))
	}
	steady := stride.Align() - 1
	known := Bits{start.Zero & steady, start.One & steady}
	if next.Op != ir.OpAdd {
		return known
	}
	if next.Has(ir.NSW) && start.NonNegative(width) && stride.NonNegative(width) {
		known = known.truncate(width - 1)
	}
	return known.both(s.boundBits(phi, back, step, known.NonNegative(width)))
}

// boundBits bounds a counter by the test that its latch makes of the next value.
func (s *Set) boundBits(phi *ir.Value, back int, step *ir.Value, natural bool) Bits {
	if len(phi.Block.Preds) != 2 {
		return Bits{}
	}
	edge := phi.Block.Preds[back]
	latch := edge.Block.Values
	if len(latch) == 0 || latch[len(latch)-1].Op != ir.OpCondBr {
		return Bits{}
	}
	test := latch[len(latch)-1].Args[0].Resolved()
	if test.Op != ir.OpICmp || test.Args[0].Resolved() != phi.Args[back].Resolved() {
		return Bits{}
	}
	holds := test.Predicate()
	if edge.Index == 1 {
		holds = holds.Inverse(ir.OpICmp)
	}
	start, limit := s.KnownBits(phi.Args[1-back]), s.KnownBits(test.Args[1])
	switch {
	case holds == ir.ULT, holds == ir.SLT && natural:
	case holds == ir.NE && start.IsConstant() && step.Op == ir.OpConst && step.Aux != 0 && limit.IsConstant() &&
		start.One < limit.One && (limit.One-start.One)%step.Aux == 0:
	default:
		return Bits{}
	}
	return atMost(max(start.Max(), limit.Max()-1))
}
