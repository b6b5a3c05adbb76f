package legalize

import "github.com/simtc/simtc/internal/ir"

// pointerOp legalizes a cast, a comparison or a mask of a scalar pointer.
func (l *Legalizer) pointerOp(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch {
	case v.Op == ir.OpPtrToInt:
		return l.resize(ir.OpZExt, l.bitsOf(x), v.Type)
	case v.Op == ir.OpIntToPtr && l.isLegal(v.Type):
		return l.cast(ir.OpIntToPtr, l.resize(ir.OpZExt, x, ir.Int(v.Type.Bits())), v.Type)
	case v.Op == ir.OpIntToPtr:
		return l.bitcast(l.resize(ir.OpZExt, x, ir.Int(v.Type.Bits())), v.Type)
	case v.Op == ir.OpICmp && v.Predicate().IsEquality():
		return l.cmp(v.Predicate(), l.bitsOf(x), l.bitsOf(v.Args[1]))
	case v.Op == ir.OpAddrSpaceCast && v.Type.IsFatPointer() && x.Type.Bits() == ir.ResourceBits:
		return l.startOfBuffer(x, v.Type)
	case v.Op == ir.OpAddrSpaceCast && isZero(x) && v.Type.Bits() > 64:
		return l.f.Zero(v.Type)
	case v.Op == ir.OpPtrMask && l.isLegal(x.Type):
		return l.bitcast(l.and(l.bitsOf(x), l.resize(ir.OpZExt, v.Args[1], ir.Int(x.Type.Bits()))), x.Type)
	}
	return l.unsupported(v)
}
