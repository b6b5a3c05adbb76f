package isel

import (
	"math"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// floatOps holds the operations that are one instruction, by the type of their first argument: half, float, double.
var floatOps = [...][3]isa.Op{
	ir.OpFAdd:       {isa.VAddF16, isa.VAddF32, isa.VAddF64},
	ir.OpFSub:       {isa.VSubF16, isa.VSubF32, isa.VAddF64},
	ir.OpFMul:       {isa.VMulF16, isa.VMulF32, isa.VMulF64},
	ir.OpFMA:        {isa.VFmaF16, isa.VFmaF32, isa.VFmaF64},
	ir.OpFMulAdd:    {isa.VFmaF16, isa.VFmaF32, isa.VFmaF64},
	ir.OpMinNum:     {isa.VMinF16, isa.VMinF32, isa.VMinF64},
	ir.OpMaxNum:     {isa.VMaxF16, isa.VMaxF32, isa.VMaxF64},
	ir.OpFloor:      {isa.VFloorF16, isa.VFloorF32, isa.VFloorF64},
	ir.OpCeil:       {isa.VCeilF16, isa.VCeilF32, isa.VCeilF64},
	ir.OpFTrunc:     {isa.VTruncF16, isa.VTruncF32, isa.VTruncF64},
	ir.OpRint:       {isa.VRndneF16, isa.VRndneF32, isa.VRndneF64},
	ir.OpLdexp:      {isa.VLdexpF16, isa.VLdexpF32, isa.VLdexpF64},
	ir.OpRcp:        {isa.VRcpF16, isa.VRcpF32, isa.VRcpF64},
	ir.OpRsq:        {isa.VRsqF16, isa.VRsqF32, isa.VRsqF64},
	ir.OpNativeSqrt: {isa.VSqrtF16, isa.VSqrtF32, isa.VSqrtF64},
	ir.OpNativeExp2: {isa.VExpF16, isa.VExpF32},
	ir.OpNativeLog2: {isa.VLogF16, isa.VLogF32},
	ir.OpNativeSin:  {isa.VSinF16, isa.VSinF32},
	ir.OpNativeCos:  {isa.VCosF16, isa.VCosF32},
	ir.OpFract:      {isa.VFractF16, isa.VFractF32, isa.VFractF64},
	ir.OpFrexpMant:  {isa.VFrexpMantF16, isa.VFrexpMantF32, isa.VFrexpMantF64},
	ir.OpFrexpExp:   {isa.VFrexpExpI16F16, isa.VFrexpExpI32F32, isa.VFrexpExpI32F64},
	ir.OpFMed3:      {isa.VMed3F16, isa.VMed3F32},
	ir.OpClass:      {isa.VCmpClassF16, isa.VCmpClassF32, isa.VCmpClassF64},
	ir.OpIsFPClass:  {isa.VCmpClassF16, isa.VCmpClassF32, isa.VCmpClassF64},
	ir.OpTrigPreop:  {2: isa.VTrigPreopF64},
	ir.OpDivFixup:   {isa.VDivFixupF16, isa.VDivFixupF32, isa.VDivFixupF64},
	ir.OpFPTrunc:    {1: isa.VCvtF16F32, 2: isa.VCvtF32F64},
	ir.OpFPExt:      {isa.VCvtF32F16, isa.VCvtF64F32},
	ir.OpFPToUI:     {1: isa.VCvtU32F32, 2: isa.VCvtU32F64},
	ir.OpFPToSI:     {1: isa.VCvtI32F32, 2: isa.VCvtI32F64},
}

func floatIndex(t ir.Type) int { return t.Bits() / 32 }

func (s *Selector) float(v *ir.Value) pair {
	t := v.Args[0].Type
	if t.IsVector() {
		return s.packedHalves(v)
	}
	op := floatOps[v.Op][floatIndex(t)]
	switch v.Op {
	case ir.OpFAdd, ir.OpFSub:
		if p, ok := s.contract(v); ok {
			return p
		}
		if op == isa.VAddF64 && v.Op == ir.OpFSub {
			in := s.floatInst(op, v.Args...)
			in.Mods ^= isa.Neg1
			return s.Result(in)
		}
	case ir.OpFMA:
		op = s.fusedMultiplyAdd(t)
	case ir.OpFMulAdd:
		if op = s.fastMultiplyAdd(t); op == isa.Invalid {
			product := s.floatOp(isa.VMulF32, v.Args[:2]...)
			return s.Op(isa.VAddF32, product, s.get(v.Args[2]))
		}
	case ir.OpLdexp:
		if t == ir.F16 { // the instruction reads only 16 bits of the exponent
			exponent := s.withConstant(ir.OpSMin, s.withConstant(ir.OpSMax, s.get(v.Args[1]), 0xffff8000), 0x7fff)
			return s.Op(op, s.get(v.Args[0]), exponent)
		}
	case ir.OpFPToUI, ir.OpFPToSI:
		if !s.uniformity.Divergent(v) {
			return s.scalar(s.floatOp(op, v.Args...))
		}
	case ir.OpClass, ir.OpIsFPClass:
		s.values[v.ID].mask = onlyActive
	case ir.OpDivFixup:
		if !op.On(s.Chip) {
			op = isa.VDivFixupLegacyF16
		}
	}
	return s.floatOp(s.need(v, op), v.Args...)
}

func (s *Selector) fusedMultiplyAdd(t ir.Type) isa.Op {
	if t == ir.F16 && !isa.VFmaF16.On(s.Chip) {
		return isa.VFmaLegacyF16
	}
	return floatOps[ir.OpFMA][floatIndex(t)]
}

// fastMultiplyAdd returns the instruction that is faster than a multiplication and an addition, if there is one.
func (s *Selector) fastMultiplyAdd(t ir.Type) isa.Op {
	switch {
	case t != ir.F32 || s.Chip.Has(target.FastFMA32):
		return s.fusedMultiplyAdd(t)
	case s.fn.FlushesDenormals(t):
		return isa.VMadF32
	}
	return isa.Invalid
}

// contract fuses an addition or a subtraction with a multiplication, where both allow it.
func (s *Selector) contract(v *ir.Value) (pair, bool) {
	if !v.Has(ir.Contract) {
		return pair{}, false
	}
	for i, product := range v.Args {
		if !s.absorbs(product, ir.OpFMul) || !product.Has(ir.Contract) {
			continue
		}
		op := s.fastMultiplyAdd(v.Type)
		if op == isa.Invalid {
			break
		}
		in := s.floatInst(op, product.Args[0], product.Args[1], v.Args[1-i])
		if v.Op == ir.OpFSub {
			in.Mods ^= [2]isa.Mods{isa.Neg2, isa.Neg0}[i]
		}
		return s.Result(in), true
	}
	return pair{}, false
}

func (s *Selector) floatOp(op isa.Op, args ...*ir.Value) pair {
	return s.Result(s.floatInst(op, args...))
}

// floatInst adds an instruction, with the negations and absolute values of its arguments as modifiers.
func (s *Selector) floatInst(op isa.Op, args ...*ir.Value) *mir.Inst {
	var sources [3]pair
	var mods isa.Mods
	for i, arg := range args {
		for neg, abs := isa.Neg0<<i, isa.Abs0<<i; op.Is(isa.FloatMods); arg = arg.Args[0] {
			if s.is(arg, ir.OpFAbs) {
				mods |= abs
			} else if !s.is(arg, ir.OpFNeg) {
				break
			} else if mods&abs == 0 {
				mods ^= neg
			}
		}
		sources[i] = s.get(arg)
	}
	in := s.Emit(op, sources[:len(args)]...)
	in.Mods = mods
	return in
}

// otherFloat selects the floating-point operations that the table does not cover.
func (s *Selector) otherFloat(v *ir.Value) (pair, bool) {
	switch v.Op {
	case ir.OpFNeg, ir.OpFAbs, ir.OpCopySign:
		return s.changeSign(v), true
	case ir.OpCanonicalize:
		if !s.since(target.GFX9) { // where v_max leaves denormals alone
			one := s.fn.Const(v.Type, [3]uint64{0x3c00, 0x3f800000, math.Float64bits(1)}[floatIndex(v.Type)])
			return s.floatOp(floatOps[ir.OpFMul][floatIndex(v.Type)], one, v.Args[0]), true
		}
		return s.floatOp(floatOps[ir.OpMaxNum][floatIndex(v.Type)], v.Args[0], v.Args[0]), true
	case ir.OpUIToFP, ir.OpSIToFP:
		ops := [2][3]isa.Op{{1: isa.VCvtF32U32, isa.VCvtF64U32}, {1: isa.VCvtF32I32, isa.VCvtF64I32}}
		return s.Op(s.need(v, ops[v.Op-ir.OpUIToFP][floatIndex(v.Type)]), s.get(v.Args[0])), true
	case ir.OpFDiv:
		return s.divide(s.get(v.Args[0]), s.get(v.Args[1])), true
	case ir.OpDivFmas:
		return s.scaledFMA(s.get(v.Args[0]), s.get(v.Args[1]), s.get(v.Args[2]), s.get(v.Args[3])), true
	}
	return pair{}, false
}

func (s *Selector) changeSign(v *ir.Value) pair {
	top := bit(v.Type == ir.F64)
	x, sign := s.get(v.Args[0]), uint32(1)<<((v.Type.Bits()-1)%32)
	word := mir.One(x[top])
	switch v.Op {
	case ir.OpFNeg:
		word = s.withConstant(ir.OpXor, word, sign)
	case ir.OpFAbs:
		word = s.withConstant(ir.OpAnd, word, sign-1)
	default:
		word = s.Op(isa.VBfiB32, mir.Const32(sign-1), word, mir.One(s.get(v.Args[1])[top]))
	}
	x[top] = word[0]
	return x
}
