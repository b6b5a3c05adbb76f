package simplify

import (
	"math"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// As in LangRef, an operation that is dropped need not have quieted a NaN or flushed a denormal.

// floatOf returns the number that a scalar constant stands for.
func floatOf(c *ir.Value) float64 {
	if c.Type == ir.F64 {
		return math.Float64frombits(c.Aux)
	}
	bits, _ := arith.Operation{Op: ir.OpFPExt, Result: ir.F64, Operand: c.Type}.Eval(c.Aux, 0, 0)
	return math.Float64frombits(bits)
}

// isNeutral reports whether adding the constant c changes nothing that v cares about.
func isNeutral(v *ir.Value, c uint64) bool {
	return c == signBit(v.Type) || c == 0 && v.Has(ir.NoSignedZeros)
}

var fnegRules = []rule{
	{"fneg(fneg(x)) = x", ir.OpFNeg, anything, func(_ *Simplifier, _, x, _ *ir.Value) *ir.Value { return x.Args[0] }},
}

var fabsRules = []rule{
	{"fabs(fabs(x)) = fabs(x)", ir.OpFAbs, anything, func(_ *Simplifier, _, x, _ *ir.Value) *ir.Value { return x }},
	{"fabs(fneg(x)) = fabs(x)", ir.OpFNeg, anything, func(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
		return s.op(ir.OpFAbs, v.Flags, x.Args[0])
	}},
}

// regroup joins two constants where the flags allow that.
func regroup(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	flags := v.Flags & x.Flags
	if flags&ir.Reassoc == 0 || flags&ir.NoSignedZeros == 0 || !hasConstant(x) {
		return nil
	}
	joined := s.op(v.Op, 0, x.Args[1], y)
	if size := math.Abs(floatOf(joined)); !(0x1p-14 <= size && size <= 0x1p15) {
		return nil // it is near the limits of some format
	}
	return s.op(v.Op, flags, x.Args[0], joined)
}

var faddRules = []rule{
	{"fadd(x, C) = x, if C is -0", anything, constant, func(_ *Simplifier, v, x, y *ir.Value) *ir.Value { return when(isNeutral(v, y.Aux), x) }},
	{"fadd(fneg(x), y) = y - x", ir.OpFNeg, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		return s.op(ir.OpFSub, v.Flags, y, x.Args[0])
	}},
	{"fadd(fadd(x, C), D) = x + (C+D), if it may reassociate", ir.OpFAdd, constant, regroup},
}

var fsubRules = []rule{
	{"fsub(x, C) = x, if C is 0", anything, constant, func(_ *Simplifier, v, x, y *ir.Value) *ir.Value {
		return when(isNeutral(v, y.Aux^signBit(v.Type)), x)
	}},
	{"fsub(C, x) = -x, if C is -0", constant, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if !isNeutral(v, x.Aux) {
			return nil
		}
		return s.op(ir.OpFNeg, v.Flags, y)
	}},
	{"fsub(x, fneg(y)) = x + y", anything, ir.OpFNeg, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		return s.op(ir.OpFAdd, v.Flags, x, y.Args[0])
	}},
}

func cancelSigns(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	if y.Op != ir.OpFNeg && y.Op != constant || v.Notes != nil {
		return nil
	}
	return s.op(v.Op, v.Flags, x.Args[0], s.op(ir.OpFNeg, 0, y))
}

var fmulRules = []rule{
	{"fmul(x, C) = x, -x or 0", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		switch floatOf(y) {
		case 1:
			return x
		case -1:
			return s.op(ir.OpFNeg, v.Flags, x)
		case 0:
			return when(v.Has(ir.NoNaNs|ir.NoSignedZeros), y)
		}
		return nil
	}},
	{"fmul(fneg(x), fneg(y)) = x * y", ir.OpFNeg, anything, cancelSigns},
	{"fmul(fmul(x, C), D) = x * (C*D), if it may reassociate", ir.OpFMul, constant, regroup},
}

var fdivRules = []rule{
	{"fdiv(x, C) = x * (1/C), if that is exact or allowed", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		fraction, exponent := math.Frexp(math.Abs(floatOf(y)))
		limit := 100
		if v.Type == ir.F16 {
			limit = 13
		}
		if !(0.5 <= fraction && fraction < 1) || exponent < -limit || exponent > limit || fraction != 0.5 && !v.Has(ir.AllowReciprocal) {
			return nil
		}
		one := s.cast(ir.OpSIToFP, s.Const(ir.I32, 1), v.Type)
		return s.op(ir.OpFMul, v.Flags, x, s.op(ir.OpFDiv, 0, one, y))
	}},
}

var fmaRules = []rule{
	{"_(x, C, y) = x + y or y - x, if C is 1 or -1", anything, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		switch floatOf(y) {
		case 1:
			return s.op(ir.OpFAdd, v.Flags, x, v.Args[2])
		case -1:
			return s.op(ir.OpFSub, v.Flags, v.Args[2], x)
		}
		return nil
	}},
	{"_(x, y, C) = x * y, if C is -0", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if addend := v.Args[2]; addend.Op != constant || !isNeutral(v, addend.Aux) {
			return nil
		}
		return s.op(ir.OpFMul, v.Flags, x, y)
	}},
}

var fcmpRules = []rule{
	{"fcmp(x, y) = a constant, if all outcomes or none count", anything, anything, func(s *Simplifier, v, _, _ *ir.Value) *ir.Value {
		possible := ir.Always
		if v.Has(ir.NoNaNs) {
			possible = ir.ORD
		}
		if p := v.Predicate() & possible; p == ir.Never || p == possible {
			return s.Bool(p == possible)
		}
		return nil
	}},
}
