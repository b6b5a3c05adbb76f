package legalize

import (
	"math"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
	"github.com/simtc/simtc/internal/target"
)

// nvidiaTable follows the PTX ISA. ptxas expands division and square roots itself.
func nvidiaTable(chip *target.Chip) table {
	const fadd = 1 << ir.RMWFAdd
	const atomics = integerAtomics&^(1<<ir.RMWSub) | fadd
	writable := memory{exists: true, atomics: [3]rmwSet{fadd, atomics | wrappingAtomics, atomics}}
	t := table{level: chip.SM, ops: nvidiaOps, late: nvidiaLateOps[:], legal: registers, remoteAtomics: ^rmwSet(0)}
	t.spaces[ir.Flat], t.spaces[ir.GlobalSpace], t.spaces[ir.Shared] = writable, writable, writable
	t.spaces[ir.Constant], t.spaces[ir.Private] = memory{exists: true}, memory{exists: true, isOwn: true}
	return t
}

var nvidiaLateOps = [...]lateOp{
	{ir.OpMinNum, f16 | f16x2, 80},
	{ir.OpMaxNum, f16 | f16x2, 80},
	{ir.OpMinimumNum, f16 | f16x2, 80},
	{ir.OpMaximumNum, f16 | f16x2, 80},
	{ir.OpMinimum, f16 | f16x2 | f32, 80},
	{ir.OpMaximum, f16 | f16x2 | f32, 80},
}

var nvidiaOps = [ir.NumOps]rule{
	ir.OpUDiv: {result: ints}, ir.OpSDiv: {result: ints}, ir.OpURem: {result: ints}, ir.OpSRem: {result: ints},

	ir.OpFAdd: {result: f16x2}, ir.OpFSub: {result: f16x2}, ir.OpFMul: {result: f16x2},
	ir.OpFMA: {result: f16x2}, ir.OpFMulAdd: {result: f16x2}, ir.OpFNeg: {result: f16x2}, ir.OpFAbs: {result: f16x2},
	ir.OpMinNum: {result: f16x2}, ir.OpMaxNum: {result: f16x2},
	ir.OpMinimumNum: {result: floats | f16x2}, ir.OpMaximumNum: {result: floats | f16x2},
	ir.OpMinimum: {result: f16 | f16x2 | f32}, ir.OpMaximum: {result: f16 | f16x2 | f32},
	ir.OpFDiv: {result: f32 | f64}, ir.OpSqrt: {result: f32 | f64}, ir.OpCanonicalize: {result: floats},
	ir.OpExp2: {result: f32}, ir.OpNativeExp2: {result: f32}, ir.OpLog2: {result: f32}, ir.OpSin: {result: f32}, ir.OpCos: {result: f32},
	ir.OpFPToUI: {ints, floats}, ir.OpFPToSI: {ints, floats}, ir.OpUIToFP: {floats, ints}, ir.OpSIToFP: {floats, ints},

	ir.OpGroupSizeX: {result: i32}, ir.OpGroupSizeY: {result: i32}, ir.OpGroupSizeZ: {result: i32},
	ir.OpGroupCountX: {result: i32}, ir.OpGroupCountY: {result: i32}, ir.OpGroupCountZ: {result: i32}, ir.OpLaneID: {result: i32},
}

func (l *Legalizer) nvvmIntrinsic(v *ir.Value) *ir.Value {
	if l.chip.Vendor != target.NVIDIA {
		return l.unsupported(v)
	}
	if sm, _ := nvvm.Of(v).Needs(); l.level < sm {
		l.refuseBefore(nvvm.Of(v).String(), sm)
	}
	return l.opaque(v)
}

func (l *Legalizer) callNVVM(name string, t ir.Type, args ...*ir.Value) *ir.Value {
	op, aux := nvvm.Lookup(nvvm.Prefix + name).Op()
	return l.emit(op, t, aux, 0, args...)
}

// hasBFloat reports whether an op on bfloat is a case of the one instruction that the chip has for it.
func (t *table) hasBFloat(op ir.Op) bool {
	return t.chip.SM >= 80 && (op == ir.OpFAdd || op == ir.OpFSub || op == ir.OpFMul || op == ir.OpFMA || op == ir.OpFMulAdd)
}

// bfloatOp makes a fused multiply-add of an op on a bfloat or on a vector of them.
func (l *Legalizer) bfloatOp(v *ir.Value) *ir.Value {
	t, x, y, z := v.Type, v.Args[0], v.Args[1], v.Args[len(v.Args)-1]
	constant := func(c float64) *ir.Value { return l.f.Splat(t, l.real(ir.BF16, c)) }
	switch v.Op {
	case ir.OpFAdd:
		y = constant(1)
	case ir.OpFSub:
		x, y, z = y, constant(-1), x
	case ir.OpFMul:
		z = constant(math.Copysign(0, -1))
	}
	if !t.IsVector() {
		return l.callNVVM("fma.rn.bf16", t, x, y, z)
	}
	pair := ir.Vector(ir.BF16, 2)
	words, ys, zs := l.list(l.words(x)...), l.words(y), l.words(z)
	for i := range words {
		words[i] = l.bitsOf(l.callNVVM("fma.rn.bf16x2", pair, l.bitcast(words[i], pair), l.bitcast(ys[i], pair), l.bitcast(zs[i], pair)))
	}
	return l.fromWords(t, words)
}
