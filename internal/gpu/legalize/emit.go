package legalize

import (
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// The methods here mirror ir.Builder's, but take any types and legalize what they make. They fold constants
// and the plainest identities, so that expansions need no special cases for them.

func (l *Legalizer) emit(op ir.Op, t ir.Type, aux uint64, flags ir.Flags, args ...*ir.Value) *ir.Value {
	if folded := l.fold(op, t, aux, args); folded != nil {
		return folded
	}
	v := l.f.NewValue(op, t, aux, args...)
	v.Flags, v.Pos = flags, l.b.Pos
	return l.lower(v)
}

// like does what v does, with its flags and metadata, to other arguments.
func (l *Legalizer) like(v *ir.Value, t ir.Type, args ...*ir.Value) *ir.Value {
	if folded := l.fold(v.Op, t, v.Aux, args); folded != nil {
		return folded
	}
	return l.lower(l.clone(v, t, args...))
}

func (l *Legalizer) clone(v *ir.Value, t ir.Type, args ...*ir.Value) *ir.Value {
	c := l.f.NewValue(v.Op, t, v.Aux, args...)
	c.Flags, c.Notes, c.Pos = v.Flags, v.Notes, l.b.Pos
	return c
}

func (l *Legalizer) fold(op ir.Op, t ir.Type, aux uint64, args []*ir.Value) *ir.Value {
	if !op.Any(ir.ByElement) || t.IsVector() {
		return nil
	}
	if len(args) == 2 {
		if same := identity(op, args[0], args[1]); same != nil {
			return same
		}
	}
	var bits [3]uint64
	for i, arg := range args {
		if arg.Op != ir.OpConst || i >= len(bits) {
			return nil
		}
		bits[i] = arg.Aux
	}
	if !args[0].Type.IsInt() || op == ir.OpSelect || !t.IsInt() || t.Bits() > 64 {
		return nil
	}
	result, ok := arith.Operation{Op: op, Aux: aux, Result: t, Operand: args[0].Type}.Eval(bits[0], bits[1], bits[2])
	if !ok {
		return nil
	}
	return l.f.Const(t, result)
}

func identity(op ir.Op, x, y *ir.Value) *ir.Value {
	if op.Any(ir.Commutes) && isZero(x) {
		x, y = y, x
	}
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpOr, ir.OpXor:
		if isZero(y) {
			return x
		}
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if isZero(x) || isZero(y) {
			return x
		}
	case ir.OpAnd, ir.OpMul:
		if isZero(y) {
			return y
		}
		if op == ir.OpAnd && y.IsAllOnes() || op == ir.OpMul && y.Is(1) {
			return x
		}
	}
	return nil
}

func isZero(x *ir.Value) bool { return x.Is(0) || x.Op == ir.OpZero }

func (l *Legalizer) op(op ir.Op, args ...*ir.Value) *ir.Value {
	return l.emit(op, args[0].Type, 0, 0, args...)
}

func (l *Legalizer) add(x, y *ir.Value) *ir.Value  { return l.op(ir.OpAdd, x, y) }
func (l *Legalizer) sub(x, y *ir.Value) *ir.Value  { return l.op(ir.OpSub, x, y) }
func (l *Legalizer) mul(x, y *ir.Value) *ir.Value  { return l.op(ir.OpMul, x, y) }
func (l *Legalizer) and(x, y *ir.Value) *ir.Value  { return l.op(ir.OpAnd, x, y) }
func (l *Legalizer) or(x, y *ir.Value) *ir.Value   { return l.op(ir.OpOr, x, y) }
func (l *Legalizer) xor(x, y *ir.Value) *ir.Value  { return l.op(ir.OpXor, x, y) }
func (l *Legalizer) neg(x *ir.Value) *ir.Value     { return l.sub(l.f.Zero(x.Type), x) }
func (l *Legalizer) not(x *ir.Value) *ir.Value     { return l.imm(ir.OpXor, x, -1) }
func (l *Legalizer) fadd(x, y *ir.Value) *ir.Value { return l.op(ir.OpFAdd, x, y) }
func (l *Legalizer) fsub(x, y *ir.Value) *ir.Value { return l.op(ir.OpFSub, x, y) }
func (l *Legalizer) fmul(x, y *ir.Value) *ir.Value { return l.op(ir.OpFMul, x, y) }
func (l *Legalizer) fneg(x *ir.Value) *ir.Value    { return l.op(ir.OpFNeg, x) }
func (l *Legalizer) fabs(x *ir.Value) *ir.Value    { return l.op(ir.OpFAbs, x) }

func (l *Legalizer) fma(x, y, z *ir.Value) *ir.Value { return l.op(ir.OpFMA, x, y, z) }

func (l *Legalizer) shl(x *ir.Value, n int) *ir.Value  { return l.imm(ir.OpShl, x, int64(n)) }
func (l *Legalizer) lshr(x *ir.Value, n int) *ir.Value { return l.imm(ir.OpLShr, x, int64(n)) }

// signs returns all ones if x is negative, and zero if not.
func (l *Legalizer) signs(x *ir.Value) *ir.Value { return l.imm(ir.OpAShr, x, int64(x.Type.Bits()-1)) }

func (l *Legalizer) imm(op ir.Op, x *ir.Value, n int64) *ir.Value {
	return l.op(op, x, l.number(x.Type, n))
}

// number returns an integer constant of any width.
func (l *Legalizer) number(t ir.Type, n int64) *ir.Value {
	if t.Bits() <= 64 {
		return l.f.Const(t, uint64(n))
	}
	return l.resize(ir.OpSExt, l.f.Const(ir.I64, uint64(n)), t)
}

func (l *Legalizer) word(n int) *ir.Value { return l.f.Const(ir.I32, uint64(n)) }

// real returns the floating-point constant nearest to x.
func (l *Legalizer) real(t ir.Type, x float64) *ir.Value {
	return l.f.Const(t, arith.Format(t).From(x))
}

func (l *Legalizer) cmp(p ir.Predicate, x, y *ir.Value) *ir.Value {
	if x.Type.IsFloat() {
		return l.emit(ir.OpFCmp, ir.I1, uint64(p), 0, x, y)
	}
	return l.emit(ir.OpICmp, ir.I1, uint64(p), 0, x, y)
}

func (l *Legalizer) cmpImm(p ir.Predicate, x *ir.Value, n int64) *ir.Value {
	return l.cmp(p, x, l.number(x.Type, n))
}

func (l *Legalizer) cmpReal(p ir.Predicate, x *ir.Value, y float64) *ir.Value {
	return l.cmp(p, x, l.real(x.Type, y))
}

func (l *Legalizer) sel(cond, yes, no *ir.Value) *ir.Value {
	switch {
	case cond.Is(1) || yes == no:
		return yes
	case cond.Is(0):
		return no
	}
	return l.emit(ir.OpSelect, yes.Type, 0, 0, cond, yes, no)
}

func (l *Legalizer) cast(op ir.Op, x *ir.Value, t ir.Type) *ir.Value {
	if x.Type == t {
		return x
	}
	return l.emit(op, t, 0, 0, x)
}

// resize truncates an integer, or widens it by extend.
func (l *Legalizer) resize(extend ir.Op, x *ir.Value, t ir.Type) *ir.Value {
	if t.Bits() < x.Type.Bits() {
		return l.cast(ir.OpTrunc, x, t)
	}
	return l.cast(extend, x, t)
}

// convert changes the precision of a float.
func (l *Legalizer) convert(x *ir.Value, t ir.Type) *ir.Value {
	if t.Bits() < x.Type.Bits() {
		return l.cast(ir.OpFPTrunc, x, t)
	}
	return l.cast(ir.OpFPExt, x, t)
}

// bitsOf returns a value as an integer of its size.
func (l *Legalizer) bitsOf(x *ir.Value) *ir.Value { return l.bitcast(x, ir.Int(x.Type.TotalBits())) }
