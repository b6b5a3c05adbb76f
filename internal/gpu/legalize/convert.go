package legalize

import (
	"math"

	"github.com/simtc/simtc/internal/ir"
)

// changePrecision handles fpext and fptrunc, by way of float.
func (l *Legalizer) changePrecision(x *ir.Value, t ir.Type) *ir.Value {
	switch {
	case x.Type == ir.F64:
		rounded := l.convert(x, ir.F32)
		if !l.current.Has(ir.Approximate) {
			rounded = l.roundToOdd(rounded, l.fsub(x, l.convert(rounded, ir.F64)))
		}
		return l.convert(rounded, t)
	case t == ir.F64:
		return l.convert(l.convert(x, ir.F32), t)
	case x.Type == ir.BF16:
		return l.bitcast(l.shl(l.words(x)[0], 16), t)
	case t == ir.BF16 && l.hasBFloat(ir.OpFMA):
		return l.callNVVM("f2bf16.rn", t, x)
	case t == ir.BF16:
		bits := l.bitsOf(x)
		nearestEven := l.imm(ir.OpAdd, l.add(bits, l.imm(ir.OpAnd, l.lshr(bits, 16), 1)), 0x7fff)
		quieted := l.imm(ir.OpOr, bits, 1<<22)
		return l.fromWords(t, l.list(l.lshr(l.sel(l.cmp(ir.UNO, x, x), quieted, nearestEven), 16)))
	case t == ir.F16: // a chip without arithmetic on halves still converts them
		return l.adopt(l.b.Emit(ir.OpFPTrunc, t, 0, x))
	}
	return l.b.Emit(ir.OpFPExt, t, 0, l.concrete(x))
}

// roundToOdd turns a result rounded to nearest into the neighbour of the exact result that is odd, given the
// sign of what is missing. Rounding that to two bits fewer, or more, is like rounding the exact result
// (Boldo and Melquiond, "When double rounding is odd", 2005).
func (l *Legalizer) roundToOdd(rounded, missing *ir.Value) *ir.Value {
	bits := l.bitsOf(rounded)
	isTooLarge := l.xor(l.cmpImm(ir.SLT, bits, 0), l.cmpReal(ir.OLT, missing, 0))
	odd := l.imm(ir.OpOr, l.sub(bits, l.cast(ir.OpZExt, isTooLarge, bits.Type)), 1)
	return l.bitcast(l.sel(l.cmpReal(ir.ONE, missing, 0), odd, bits), rounded.Type)
}

func (l *Legalizer) intToFloat(op ir.Op, x *ir.Value, t ir.Type) *ir.Value {
	extend, size := ir.OpZExt, x.Type.Bits()
	if op == ir.OpSIToFP {
		extend = ir.OpSExt
	}
	switch {
	case x.Type == ir.I1:
		return l.sel(x, l.real(t, float64(l.widen(extend, l.f.Bool(true)).Signed())), l.real(t, 0))
	case t == ir.F16, t == ir.BF16 && size <= 24: // what a float does not hold exactly is too large for a half
		return l.convert(l.cast(op, x, ir.F32), t)
	case carrier(x.Type) != x.Type:
		return l.cast(op, l.widen(extend, x), t)
	case size == 64 && l.fitsWord(false, x):
		return l.cast(ir.OpUIToFP, l.cast(ir.OpTrunc, x, ir.I32), t)
	case size == 64 && l.set.SignBits(x) > 32 && op == ir.OpSIToFP:
		return l.cast(op, l.cast(ir.OpTrunc, x, ir.I32), t)
	case size == 64 && t == ir.F64:
		lo, hi := l.halves(x)
		return l.fma(l.cast(op, hi, t), l.f.Float64(1<<32), l.cast(ir.OpUIToFP, lo, t))
	case op == ir.OpSIToFP:
		magnitude := l.cast(ir.OpUIToFP, l.abs(x), t)
		return l.sel(l.cmpImm(ir.SLT, x, 0), l.fneg(magnitude), magnitude)
	}
	return l.unsignedToFloat(x, t)
}

// unsignedToFloat converts the leading bits, with the last one set if any below it is.
func (l *Legalizer) unsignedToFloat(x *ir.Value, t ir.Type) *ir.Value {
	if x.Type == ir.I64 && t == ir.F32 {
		_, hi := l.halves(x)
		zeros := l.op(ir.OpCtlz, hi, l.f.Bool(false))
		rest, top := l.halves(l.op(ir.OpShl, x, l.cast(ir.OpZExt, zeros, ir.I64)))
		return l.op(ir.OpLdexp, l.cast(ir.OpUIToFP, l.or(top, l.imm(ir.OpUMin, rest, 1)), t), l.sub(l.word(32), zeros))
	}
	via, kept := t, t.Bits()
	if t == ir.BF16 {
		via, kept = ir.F32, 24
	}
	zeros := l.resize(ir.OpZExt, l.op(ir.OpCtlz, x, l.f.Bool(false)), ir.I32)
	dropped := l.imm(ir.OpSMax, l.sub(l.word(x.Type.Bits()-kept), zeros), 0)
	amount := l.cast(ir.OpZExt, dropped, x.Type)
	top := l.op(ir.OpLShr, x, amount)
	word := ir.Int(via.Bits())
	sticky := l.cast(ir.OpZExt, l.cmp(ir.NE, l.op(ir.OpShl, top, amount), x), word)
	return l.convert(l.op(ir.OpLdexp, l.cast(ir.OpUIToFP, l.or(l.cast(ir.OpTrunc, top, word), sticky), via), dropped), t)
}

func (l *Legalizer) floatToInt(op ir.Op, x *ir.Value, t ir.Type) *ir.Value {
	extend := ir.OpZExt
	if op == ir.OpFPToSI {
		extend = ir.OpSExt
	}
	switch {
	case x.Type == ir.F16 && t.Bits() > 32:
		return l.cast(extend, l.cast(op, x, ir.I32), t)
	case x.Type.Bits() == 16:
		return l.cast(op, l.convert(x, ir.F32), t)
	case carrier(t) != t:
		return l.narrow(t, l.cast(op, x, carrier(t)), 0)
	case op == ir.OpFPToSI && (x.Type == ir.F32 || t != ir.I64):
		signs := l.resize(ir.OpSExt, l.signs(l.bitsOf(x)), t)
		return l.negateBy(signs, l.cast(ir.OpFPToUI, l.fabs(x), t))
	case t == ir.I64: // both halves are exact
		whole := l.op(ir.OpFTrunc, x)
		hi := l.op(ir.OpFloor, l.fmul(whole, l.real(x.Type, 0x1p-32)))
		return l.join(l.cast(ir.OpFPToUI, l.fma(hi, l.real(x.Type, -0x1p32), whole), ir.I32), l.cast(op, hi, ir.I32))
	}
	_, exponent := l.frexp(x)
	dropped := l.imm(ir.OpSMax, l.imm(ir.OpAdd, exponent, -64), 0)
	top := l.cast(op, l.op(ir.OpLdexp, x, l.neg(dropped)), ir.I64)
	return l.op(ir.OpShl, l.cast(ir.OpZExt, top, t), l.cast(ir.OpZExt, dropped, t))
}

func (l *Legalizer) saturate(isSigned bool, x *ir.Value, t ir.Type) *ir.Value {
	if x.Type.Bits() == 16 {
		x = l.convert(x, ir.F32)
	}
	if !isSigned {
		inRange := l.sel(l.cmpReal(ir.OGT, x, 0), l.cast(ir.OpFPToUI, x, t), l.f.Zero(t))
		return l.sel(l.cmpReal(ir.OGE, x, math.Ldexp(1, t.Bits())), l.number(t, -1), inRange)
	}
	limit, least := math.Ldexp(1, t.Bits()-1), l.shl(l.number(t, 1), t.Bits()-1)
	result := l.sel(l.cmpReal(ir.OLE, x, -limit), least, l.cast(ir.OpFPToSI, x, t))
	result = l.sel(l.cmpReal(ir.OGE, x, limit), l.not(least), result)
	return l.sel(l.cmp(ir.UNO, x, x), l.f.Zero(t), result)
}
