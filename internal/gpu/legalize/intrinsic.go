package legalize

import (
	"github.com/simtc/simtc/internal/amdgcn"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// intrinsic legalizes an intrinsic of a vendor that the table does not allow as it is.
func (l *Legalizer) intrinsic(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpReadFirstLane, ir.OpReadLane, ir.OpStrictWWM, ir.OpMoveDPP8, ir.OpPermLane64:
		return l.acrossLanes(v, 0)
	case ir.OpUpdateDPP, ir.OpSetInactive, ir.OpPermLane16, ir.OpPermLaneX16:
		return l.acrossLanes(v, 1)
	case ir.OpWriteLane:
		return l.acrossLanes(v, 2)
	case ir.OpMatrixProduct:
		return l.matrixProduct(v)
	case ir.OpPTXRegister, ir.OpPTXMath, ir.OpPTXSync, ir.OpPTXMemory:
		return l.nvvmIntrinsic(v)
	case ir.OpAMDMath, ir.OpAMDControl:
		if l.hasInstruction(v) {
			return l.b.Keep(v)
		}
	case ir.OpClass:
		if x := v.Args[0]; v.Args[1].Op == ir.OpConst && l.has(ir.OpClass, ir.I1) {
			return l.isClass(x, int(v.Args[1].Aux))
		}
	case ir.OpFrexpExp:
		if l.has(v.Op, ir.I32) {
			_, exponent := l.frexp(v.Args[0])
			return l.resize(ir.OpSExt, exponent, v.Type)
		}
	}
	if l.unpacksFloat8(v) || v.Type.IsAggregate() && len(v.Args) > 0 && l.ops[v.Op].operand&classOf(v.Args[0].Type) != 0 {
		return l.b.Keep(v)
	}
	return l.unsupported(v)
}

// acrossLanes moves a value of any type word by word. The data are the first argument and one other.
func (l *Legalizer) acrossLanes(v *ir.Value, other int) *ir.Value {
	if !l.has(v.Op, ir.I32) {
		return l.unsupported(v)
	}
	args := l.list(v.Args...)
	if v.Type.IsAggregate() {
		return l.build(v.Type, func(i int) *ir.Value {
			args[0], args[other] = l.element(v.Args[0], i), l.element(v.Args[other], i)
			return l.like(v, args[0].Type, args...)
		})
	}
	words := l.list(l.words(v.Args[0])...)
	others := words
	if other != 0 {
		others = l.words(v.Args[other])
	}
	for i := range words {
		args[0], args[other] = words[i], others[i]
		words[i] = l.like(v, ir.I32, args...)
	}
	return l.fromWords(v.Type, words)
}

// hasInstruction reports whether the chip has an intrinsic of package amdgcn.
func (t *table) hasInstruction(v *ir.Value) bool {
	return t.chip.Vendor == target.AMD && amdgcn.Of(v).For(t.chip).Op != isa.Invalid
}
