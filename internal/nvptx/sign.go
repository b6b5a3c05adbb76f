package nvptx

import "github.com/simtc/simtc/internal/ir"

// fneg and fabs change nothing but the sign bit (LangRef, "Behavior of Floating-Point NaN values"), whereas neg and
// abs may give any NaN for a NaN (PTX ISA), and ptxas makes additions of them. But those fold into the arithmetic
// that reads them. So they are written only if nothing can tell one NaN from another, which the backward walk knows
// by the time it gets to them.

// isFloatArithmetic reports whether v takes all NaNs alike, and is free to give any.
func isFloatArithmetic(v *ir.Value) bool {
	switch op := v.Op; {
	case ir.OpFAdd <= op && op <= ir.OpFRem, ir.OpFMA <= op && op <= ir.OpRoundEven, ir.OpExp <= op && op <= ir.OpCos:
		return true
	case op == ir.OpPTXMath:
		return v.Type.IsFloat()
	default:
		return op == ir.OpFCmp || ir.OpFPTrunc <= op && op <= ir.OpFPToSI || op == ir.OpNativeExp2
	}
}

// takesNaNsAlike reports whether it makes no difference which NaN an operand of v is.
func (e *Emitter) takesNaNsAlike(v *ir.Value) bool {
	if v.Op == ir.OpSelect || v.Op == ir.OpFNeg || v.Op == ir.OpFAbs {
		return !e.values[v.ID].showsBits
	}
	return isFloatArithmetic(v)
}

// changeSign writes an fneg or an fabs as logic on bits, if it has to be.
func (e *Emitter) changeSign(v *ir.Value) bool {
	x := v.Args[0]
	if !e.values[v.ID].showsBits || v.Has(ir.NoNaNs) || x.Uses == 1 && isFloatArithmetic(x) {
		if v.Op == ir.OpFAbs && v.Type.Bits() == 16 {
			e.needVersion(65)
		}
		return false
	}
	signs := uint64(1) << (v.Type.Bits() - 1)
	if v.Type.IsVector() {
		signs |= signs << 16
	}
	template := "xor.$b $d, $0, $1"
	if v.Op == ir.OpFAbs {
		template, signs = "and.$b $d, $0, $1", ^signs
	}
	e.put(template, v, x, e.f.Const(ir.Int(v.Type.TotalBits()), signs))
	return true
}
