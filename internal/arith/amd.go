package arith

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/softfloat"
)

// amdOps follows AMDGPUUsage, "LLVM IR Intrinsics", and chapter 12 of the "Vega" Instruction Set Architecture.
var amdOps = [ir.NumOps]Func{
	ir.OpRcp:        func(o Operation, x, _, _ uint64) uint64 { return o.native(softfloat.Format.Rcp, x) },
	ir.OpRsq:        func(o Operation, x, _, _ uint64) uint64 { return o.native(softfloat.Format.Rsq, x) },
	ir.OpNativeSqrt: func(o Operation, x, _, _ uint64) uint64 { return o.native(softfloat.Format.Sqrt, x) },
	ir.OpNativeExp2: func(o Operation, x, _, _ uint64) uint64 { return o.native(softfloat.Format.Exp2, x) },
	ir.OpNativeLog2: func(o Operation, x, _, _ uint64) uint64 { return o.native(softfloat.Format.Log2, x) },
	ir.OpNativeSin:  func(o Operation, x, _, _ uint64) uint64 { return o.unary(softfloat.Format.SinTurns, x) },
	ir.OpNativeCos:  func(o Operation, x, _, _ uint64) uint64 { return o.unary(softfloat.Format.CosTurns, x) },
	ir.OpFract:      func(o Operation, x, _, _ uint64) uint64 { return o.unary(softfloat.Format.Fract, x) },
	ir.OpFMed3:      func(o Operation, x, y, z uint64) uint64 { return o.ternary(softfloat.Format.Med3, x, y, z) },
	ir.OpDivFixup:   func(o Operation, x, y, z uint64) uint64 { return o.ternary(softfloat.Format.DivFixup, x, y, z) },
	ir.OpDivFmas:    func(o Operation, x, y, z uint64) uint64 { return o.out(o.format().DivFMAs(x, y, z, o.Aux != 0)) },
	ir.OpDivScale:   func(o Operation, x, y, z uint64) uint64 { scaled, _ := divScale(o, x, y, z); return scaled },
	ir.OpTrigPreop:  func(_ Operation, x, n, _ uint64) uint64 { return softfloat.TrigPreop(x, uint32(n)) },
	ir.OpFrexpMant:  frexpFraction,
	ir.OpFrexpExp:   frexpExponent,
	ir.OpClass:      isClass,

	ir.OpMulU24:    func(_ Operation, x, y, _ uint64) uint64 { return mulU24(x, y) },
	ir.OpMulI24:    func(_ Operation, x, y, _ uint64) uint64 { return mulI24(x, y) },
	ir.OpMulHiU24:  func(_ Operation, x, y, _ uint64) uint64 { return mulU24(x, y) >> 32 },
	ir.OpMulHiI24:  func(_ Operation, x, y, _ uint64) uint64 { return mulI24(x, y) >> 32 },
	ir.OpUBfe:      func(o Operation, x, at, n uint64) uint64 { return x >> (at % o.width()) & (1<<(n%o.width()) - 1) },
	ir.OpSBfe:      signedField,
	ir.OpAlignByte: func(_ Operation, x, y, n uint64) uint64 { return (x<<32 | y) >> (n % 4 * 8) },
	ir.OpPerm:      permuteBytes,
}

// native is for the instructions that treat the denormals of a float as zero in every mode.
func (o Operation) native(fn func(softfloat.Format, uint64) uint64, x uint64) uint64 {
	if o.Operand == ir.F32 {
		o.Flush = FlushOperands | FlushResult
	}
	return o.unary(fn, x)
}

func divScale(o Operation, numerator, denominator, scalesNumerator uint64) (scaled uint64, rescale bool) {
	return o.format().DivScale(choose(scalesNumerator != 0, numerator, denominator), denominator, numerator)
}

func mulU24(x, y uint64) uint64 { return (x & 0xffffff) * (y & 0xffffff) }
func mulI24(x, y uint64) uint64 { return uint64(ir.SignExtend(x, 24) * ir.SignExtend(y, 24)) }

func signedField(o Operation, x, at, n uint64) uint64 {
	return uint64(ir.SignExtend(uint64(o.signed(x)>>(at%o.width())), int(n%o.width())))
}

func permuteBytes(_ Operation, high, low, selectors uint64) (result uint64) {
	bytes := high<<32 | low
	for at := 0; at < 32; at += 8 {
		var b uint64
		switch s := selectors >> at & 0xff; {
		case s < 8:
			b = bytes >> (8 * s)
		case s < 12: // the sign of a 16-bit half
			b = -(bytes >> (16*(s-8) + 15) & 1)
		case s > 12:
			b = 0xff
		}
		result |= b & 0xff << at
	}
	return result
}
