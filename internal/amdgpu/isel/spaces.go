package isel

import (
	"strconv"

	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// castSpace selects an addrspacecast. A flat address of LDS or private memory is the 32-bit one under the
// high half of an aperture, and the null of those spaces is all ones (AMDGPUUsage, "Address Spaces").
func (s *Selector) castSpace(v *ir.Value) pair {
	from, to := v.Args[0].Type, v.Type
	x, segmentNull := s.get(v.Args[0]), mir.Const32(allOnes)
	isSegment := func(t ir.Type) bool { return t.Space() == ir.Shared || t.Space() == ir.Private }
	switch {
	case from.Bits() == 64 && to.Bits() == 64:
		return x
	case to.Space() == ir.Constant32 && x.IsWide():
		return x.Lo()
	case from.Space() == ir.Constant32 && to.Bits() == 64:
		return mir.Join(x, s.constant32Base())
	case from.Space() == ir.Flat && isSegment(to):
		return s.chooseIf(ir.NE, x, mir.Const64(0), x.Lo(), segmentNull)
	case isSegment(from) && to.Space() == ir.Flat:
		flat := mir.Join(x, s.aperture(v, from.Space()))
		if object := s.facts.Object(v.Args[0]); object != nil && (object.Op == ir.OpAlloca || object.Op == ir.OpGlobal) {
			return flat
		}
		return s.chooseIf(ir.NE, x, segmentNull, flat, mir.Const64(0))
	}
	return s.get(s.fn.Poison(to)) // the spaces have no address in common
}

// aperture returns the high half of the flat addresses of LDS or of private memory.
func (s *Selector) aperture(v *ir.Value, space ir.Space) pair {
	private := bit(space == ir.Private)
	switch {
	case !s.Chip.Has(target.FlatAddresses):
		s.fn.Refuse(v, "%s has no flat addresses", s.Chip.Name)
	case s.since(target.GFX9):
		return s.Op(isa.SMovB64, mir.One(mir.Physical([2]isa.Operand{isa.SharedBase, isa.PrivateBase}[private]))).Hi()
	}
	return s.hiddenArg([2]int64{asm.HiddenSharedBase, asm.HiddenPrivateBase}[private], 1)
}

func (s *Selector) hiddenArg(offset int64, dwords int) pair {
	a := address{format: isa.SMEM, scalar: s.inputs[abi.ImplicitArgPtr], vector: off, offset: offset, mods: mir.Unchanged}
	return s.Result(s.access(scalarLoads[dwords-1], a, dwords))
}

func (s *Selector) constant32Base() pair {
	high, _ := strconv.ParseUint(s.fn.Attrs.Value("amdgpu-32bit-address-high-bits"), 0, 32)
	return mir.Const32(uint32(high))
}
