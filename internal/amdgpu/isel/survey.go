package isel

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/matrix"
)

// survey finds what selection must know ahead: which values are used beyond a divergent loop, and which bank
// each phi is in.
func (s *Selector) survey() {
	hasDivergentLoop, hasUniformPhi, size := false, false, 0
	s.multipliesMatrices = false
	isProduct := func(v *ir.Value) bool { return v.Op == ir.OpMatrixProduct }
	for _, loop := range s.Loops {
		hasDivergentLoop = hasDivergentLoop || loop.Divergent
	}
	for _, b := range s.fn.Blocks {
		size += len(b.Values)
		s.multipliesMatrices = s.multipliesMatrices || matrix.FamilyOf(s.Chip) != 0 && slices.ContainsFunc(b.Values, isProduct)
		for _, phi := range b.Phis() {
			s.values[phi.ID].vector = s.uniformity.Divergent(phi) || s.VectorPhis && phi.Type != ir.I1
			hasUniformPhi = hasUniformPhi || !s.values[phi.ID].vector
		}
	}
	s.Reserve(size + size/4 + 16)
	s.words = slices.Grow(s.words, 2*size)
	if hasDivergentLoop {
		s.markLoopLeavers()
	}
	// A second round tells loop phis of their back edges. Should a third have found more, the phi stays scalar
	// and reads its argument from the first lane, which is as right.
	for round := 0; hasUniformPhi && round < 2; round++ {
		s.predictBanks()
	}
	for i, b := range s.layout.sources {
		if b != nil && len(b.Preds) > 1 {
			s.declarePhis(b, &s.Blocks[i])
		}
	}
}

func (s *Selector) markLoopLeavers() {
	for _, b := range s.fn.Blocks {
		for _, v := range b.Values {
			for i, arg := range v.Args {
				user := b
				if v.Op == ir.OpPhi && v.Type == ir.I1 && len(b.Preds) > 1 {
					user = b.Preds[i].Block // where the mask is merged
				}
				if arg.Block != nil && arg.Block != user && s.uniformity.LeftDivergently(arg, user) != nil {
					s.values[arg.ID].leavesLoop = true
				}
			}
		}
	}
}

func (s *Selector) predictBanks() {
	for _, b := range s.layout.sources {
		if b == nil {
			continue
		}
		for _, v := range b.Values {
			if known := &s.values[v.ID]; !known.vector {
				known.vector = s.uniformity.Divergent(v) || s.computedByVectorUnit(v)
			}
		}
	}
}

// computedByVectorUnit reports whether a uniform value is likely to end up in a vector register.
func (s *Selector) computedByVectorUnit(v *ir.Value) bool {
	switch {
	case v.Type == ir.I1, v.Op.Any(ir.Uniform), v.Op == ir.OpFPToUI, v.Op == ir.OpFPToSI:
		return false
	case v.Op == ir.OpLoad && !s.suitsScalarLoad(v):
		return true
	case v.Op.IsCast() && v.Type.IsFloat() && v.Op != ir.OpBitcast,
		v.Op == ir.OpInsertElement, v.Op == ir.OpExtractElement && v.Args[1].Op != ir.OpConst,
		v.Op == ir.OpBSwap, v.Op == ir.OpBufferLoad, v.Op == ir.OpAMDMath, v.Op == ir.OpFDiv,
		int(v.Op) < len(floatOps) && floatOps[v.Op] != [3]isa.Op{}:
		return true
	}
	for _, arg := range v.Args {
		if arg.Block != nil && s.values[arg.ID].vector {
			return true
		}
	}
	return false
}

// declarePhis makes the registers of a block's phis, or their variables, before any predecessor sets them.
func (s *Selector) declarePhis(b *ir.Block, out *mir.Block) {
	out.Phis = s.phis.Slice(2 * len(b.Phis()))[:0]
	for _, phi := range b.Phis() {
		bank := mir.SGPR
		if s.isVectorPhi(phi) {
			bank = mir.VGPR
		}
		s.set(phi, s.NewPair(bank, s.dwords(phi.Type) == 2))
		s.values[phi.ID].variable = s.values[phi.ID].at
		if bank == mir.SGPR {
			continue
		}
		for _, def := range s.words[s.values[phi.ID].at:] {
			out.Phis = append(out.Phis, mir.Phi{Def: def, Args: uint32(len(s.Operands))})
			s.Operands = append(s.Operands, make([]mir.Operand, len(b.Preds))...)
		}
	}
}

func (s *Selector) isVectorPhi(phi *ir.Value) bool {
	return s.values[phi.ID].vector && phi.Type != ir.I1
}
