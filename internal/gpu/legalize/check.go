package legalize

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// Check returns an error for the first instruction of a valid function that is not legal for a chip.
func Check(f *ir.Func, chip *target.Chip) error {
	t := tableOf(chip)
	for _, block := range f.Blocks {
		for _, v := range block.Values {
			for _, arg := range v.Args {
				if isExpression(arg) {
					return f.Errorf(v.Pos, "%s has a constant expression", v.Op)
				}
			}
			if !t.allows(v) && !t.isLegalForm(v) {
				return f.Errorf(v.Pos, "%s giving %s is not legal on %s", v.Op, f.Module.Types.String(v.Type), chip.Name)
			}
		}
	}
	return nil
}

func isShort(t ir.Type) bool { return t == ir.I8 || t == ir.I16 }

// isLegalForm covers the instructions that the table alone does not.
func (t *table) isLegalForm(v *ir.Value) bool {
	switch v.Op {
	case ir.OpPhi:
		return t.isLegal(v.Type)
	case ir.OpCall, ir.OpRet, ir.OpAlloca, ir.OpBuild, ir.OpExtractValue:
		return true
	case ir.OpPTXRegister, ir.OpPTXMath, ir.OpPTXSync, ir.OpPTXMemory:
		return t.chip.Vendor == target.NVIDIA
	case ir.OpAMDMath, ir.OpAMDControl:
		return t.hasInstruction(v)
	case ir.OpBufferLoad, ir.OpBufferAccess:
		return v.Args[ir.BufferOffset].Type == offsetPointer && t.isLegalForm(v.WithoutBuffer(v.Args[ir.BufferOffset]))
	case ir.OpExtractElement, ir.OpInsertElement:
		vector := v.Args[0].Type
		return t.chip.IndexesRegisters(vector.Bits(), vector.Lanes()) ||
			v.Op == ir.OpExtractElement && v.Args[1].Op == ir.OpConst && t.isLegal(v.Type) && v.Type.Bits() >= 32
	case ir.OpTrunc:
		return isShort(v.Type) && v.Args[0].Type == ir.I32
	case ir.OpZExt, ir.OpSExt:
		return v.Type == ir.I32 && isShort(v.Args[0].Type)
	case ir.OpBitcast:
		return v.Type.TotalBits()%32 == 0 || v.Type.TotalBits() <= 16
	case ir.OpFPExt, ir.OpFPTrunc:
		return classOf(v.Type)|classOf(v.Args[0].Type) == f16|f32
	case ir.OpMatrixProduct:
		return t.isLegalProduct(v)
	case ir.OpFromFP8Pair, ir.OpFromBF8Pair:
		return t.unpacksFloat8(v)
	case ir.OpFDiv:
		return v.Type == ir.F32 || v.Type == ir.F64
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem: // the divisor may have become a constant since
		return t.has(v.Op, v.Type)
	case ir.OpGEP:
		return v.IsPtrAdd() && t.isLegal(v.Type) && v.Args[1].Type == ir.Int(v.Type.Bits())
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		m := t.space(v.Args[0].Type.Space())
		return m != nil && t.isLegalAccess(m, v)
	}
	return v.Type == halfPair && t.hasPairs(v.Op) || v.Type.IsAggregate() && len(v.Args) > 0 && t.ops[v.Op].operand&classOf(v.Args[0].Type) != 0
}

func (t *table) isLegalAccess(m *memory, v *ir.Value) bool {
	typ, p := v.AccessType(), v.Args[0]
	switch v.Op {
	case ir.OpAtomicRMW:
		return t.hasAtomic(m, v)
	case ir.OpCmpXchg:
		return !m.isOwn && classOf(typ)&ints != 0
	}
	mayBeScalar := v.Op == ir.OpLoad && (isConstantSpace(p) || p.Type.Space() == ir.GlobalSpace)
	size := uint64(typ.TotalBits() / 8)
	return (isShort(typ) || typ == ir.F16 || t.isLegal(typ.Elem()) && typ.Bits() >= 32) && t.piece(p.Type.Space(), size, v.Align(), mayBeScalar) == size
}
