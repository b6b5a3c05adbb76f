package intake

import (
	"math"

	"github.com/simtc/simtc/internal/amdgcn"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// oneInstruction expands an intrinsic of package amdgcn.
func oneInstruction(b *Body, in Intrinsic, c *Call) *ir.Value {
	row, sources := amdgcn.Intrinsic(in.aux).ForCall(&b.Module.Types, c.Result, c.Args)
	b.require(row != 0)
	// Constrained arithmetic is read as plain arithmetic, which holds for as long as nothing changes the mode.
	if row.String() == amdgcn.Prefix+"s.setreg" && c.Args[0].Aux%64 == isa.ModeRegister && b.Attrs.Has("strictfp") {
		panic(b.Errorf(b.Pos, "changing the floating-point mode is not supported in a strictfp function"))
	}
	unpacked := func(t ir.Type) ir.Type {
		if t.IsVector() {
			return ir.I32
		}
		return t
	}
	for i, x := range sources {
		sources[i] = b.Cast(ir.OpBitcast, x, unpacked(x.Type))
	}
	return b.Cast(ir.OpBitcast, b.Emit(row.Op(), unpacked(c.Result), uint64(row), sources...), c.Result)
}

// steadyCounter returns the vendor's intrinsic for the clock whose rate is fixed.
func (o Options) steadyCounter() Intrinsic {
	if o.Vendor == target.NVIDIA {
		return o.Intrinsic("llvm.nvvm.read.ptx.sreg.globaltimer")
	}
	return o.Intrinsic(amdgcn.Prefix + "s.memrealtime")
}

// schedulingHint keeps accesses on their side of it, which is the most that any of the hints asks of them.
func schedulingHint(b *Body, _ Intrinsic, _ *Call) *ir.Value {
	return b.Emit(ir.OpWaveBarrier, ir.Void, 0)
}

// clampedRsq gives the greatest finite number in place of an infinity.
func clampedRsq(b *Body, _ Intrinsic, c *Call) *ir.Value {
	b.require(c.Args[0].Type == ir.F32 || c.Args[0].Type == ir.F64)
	greatest := b.Float32(math.MaxFloat32)
	if c.Args[0].Type == ir.F64 {
		greatest = b.Float64(math.MaxFloat64)
	}
	return b.Op(ir.OpMaxNum, b.Op(ir.OpMinNum, b.Op(ir.OpRsq, c.Args[0]), greatest), b.Op(ir.OpFNeg, greatest))
}

// inverseBallot gives each lane its bit of a mask.
func inverseBallot(b *Body, _ Intrinsic, c *Call) *ir.Value {
	mask, all := c.Args[0], b.Const(ir.I32, math.MaxUint32)
	b.require(mask.Type == ir.I32 || mask.Type == ir.I64)
	lane := b.Op(ir.OpMbcntHi, all, b.Op(ir.OpMbcntLo, all, b.Zero(ir.I32)))
	return b.Cast(ir.OpTrunc, b.Op(ir.OpLShr, mask, b.Cast(ir.OpZExt, lane, mask.Type)), ir.I1)
}

// waveReduction combines a value over the active lanes. The second argument only suggests how.
func waveReduction(b *Body, in Intrinsic, c *Call) *ir.Value {
	x, operation := c.Args[0], ir.RMW(in.aux)
	b.require(x.Type == ir.I32 || x.Type == ir.I64)
	if operation == ir.RMWSub {
		x, operation = b.Op(ir.OpSub, b.Zero(x.Type), x), ir.RMWAdd
	}
	return b.Extract(b.Emit(ir.OpWaveScan, b.Module.Types.Struct([]ir.Type{x.Type, x.Type}, false), uint64(operation), x), 1)
}

func quotient(b *Body, _ Intrinsic, c *Call) *ir.Value { return b.Op(ir.OpFDiv, c.Args...) }
