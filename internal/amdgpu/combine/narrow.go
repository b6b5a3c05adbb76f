package combine

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// narrow gives an instruction of which only one dword is used a form that computes no more.
func (c *Combiner) narrow(in *mir.Inst) {
	defs, args, kept := c.Defs(in), c.Args(in), -1
	for i, def := range defs {
		if c.isUsed(def) {
			if kept >= 0 {
				return
			}
			kept = i
		}
	}
	only := func(op isa.Op, sources ...mir.Operand) {
		for i := range sources {
			sources[i] = sources[i].Plain()
		}
		if op.On(c.Chip) {
			defs[0], in.NumDefs = defs[kept].Plain(), 1
			copy(c.Args(in), args)
			c.become(in, op, sources...)
		}
	}
	if kept < 0 || kept > 1 || defs[kept].Kind != mir.VGPR {
		return
	}
	short := len(args) == 3 && args[0].Kind == mir.Const && args[0].Value-1 < 31
	switch low := kept == 0; {
	case in.Op == isa.VAddCoU32:
		only(isa.VAddU32, args[0], args[1])
	case in.Op == isa.VSubCoU32:
		only(isa.VSubU32, args[0], args[1])
	case in.Op == isa.VLshlAddU64 && low && args[2].Is(0):
		only(isa.VAddU32, args[0], args[3])
	case in.Op == isa.VLshlAddU64 && low:
		only(isa.VLshlAddU32, args[0], args[2], args[3])
	case in.Op == isa.VLshlrevB64 && short && low:
		only(isa.VLshlrevB32, args[0], args[1])
	case in.Op == isa.VLshlrevB64 && short:
		only(isa.VAlignbitB32, args[2], args[1], mir.Constant(32-args[0].Value))
	case (in.Op == isa.VLshrrevB64 || in.Op == isa.VAshrrevI64) && short && low:
		only(isa.VAlignbitB32, args[2], args[1], args[0])
	case in.Op != isa.VMadU64U32 && in.Op != isa.VMadI64I32 || !args[2].Is(0) || !args[3].Is(0):
	case low:
		only(isa.VMulLoU32, args[0], args[1])
	case in.Op == isa.VMadU64U32:
		only(isa.VMulHiU32, args[0], args[1])
	default:
		only(isa.VMulHiI32, args[0], args[1])
	}
}

// narrowLoad leaves out the unused dwords at the ends of a load. They would take registers, which nothing else could
// write without waiting for it.
func (c *Combiner) narrowLoad(in *mir.Inst) {
	defs, args := c.Defs(in), c.Args(in)
	first, end := slices.IndexFunc(defs, c.isUsed), len(defs)
	if first < 0 {
		return
	}
	for !c.isUsed(defs[end-1]) {
		end--
	}
	if !isa.OffsetFits(c.Chip, in.Op, int64(in.Imm)+4*int64(first)) {
		first = 0
	}
	if end-first < len(defs) {
		in.Op, in.NumDefs, in.First = isa.GlobalLoadDword+isa.Op(end-first-1), uint8(end-first), uint32(len(c.Operands))
		in.Imm += 4 * int32(first)
		c.appendTuple(defs[first:end])
		c.Operands = append(c.Operands, args...)
	}
}
