package wait

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// A hazard is triggered by a pair of instructions, and mitigated by some wait states between them.
// An instruction is one wait state, and s_nop N is N+1.
type hazard struct {
	from, to target.Generation
	first    func(first *isa.Inst, p *probe) bool
	second   roles
	states   int
}

// hazards is from "Manually Inserted Wait States (NOPs)" in the ISA manuals, unless a row says otherwise.
var hazards = [...]hazard{
	// The vector ALU writes a scalar register, which another unit or an early stage reads.
	{target.GFX6, target.GFX9, valuWritesScalarSource, vectorMemory, 5},
	{target.GFX6, target.GFX6, valuWritesScalarSource, scalarMemory, 4},
	{target.GFX6, target.GFX9, valuWritesLaneSelect, selectsLane, 4},
	{target.GFX6, target.GFX9, valuWritesVCC, divFMAs, 4},
	{target.GFX6, target.GFX9, valuWritesVCC, readsZeroFlag, 5},
	{target.GFX6, target.GFX9, valuWritesExec, readsZeroFlag | dpp, 5},

	// A DPP instruction reads a vector register that was just written, perhaps by a callee.
	{target.GFX8, target.GFX9, writesVectorSource, dpp, 2},

	// A store of more than 64 bits is still reading the registers that the vector ALU overwrites.
	{target.GFX7, target.GFX9, storesWideResult, vectorALU, 1},

	// The scalar ALU writes m0 for GDS, a message or a relative move.
	{target.GFX6, target.GFX9, saluWritesM0, readsM0Early, 1},

	// The scalar ALU writes the resource of s_buffer_load. Not in the manual; LLVM's code keeps this distance.
	{target.GFX6, target.GFX6, saluWritesSource, scalarBuffer, 4},

	// s_setreg writes a hardware register that is then read or written.
	{target.GFX6, target.GFX9, setsSameRegister, hardwareRegister, 2},

	// What follows a call or a return is unknown, so the hazards above end before it; it is itself a state.
	{target.GFX6, target.GFX9, valuWritesLiveScalar, leaves, 4},
	{target.GFX6, target.GFX9, setsAnyRegister, leaves, 1},
}

// roles is a set of the kinds of instruction that can be the second of a hazard.
type roles uint16

const (
	vectorMemory roles = 1 << iota
	scalarMemory
	scalarBuffer
	vectorALU
	selectsLane
	divFMAs
	readsZeroFlag
	dpp
	readsM0Early
	hardwareRegister
	leaves
	numRoles = iota
)

func rolesOf(in *isa.Inst) (r roles) {
	switch info := in.Op.Info(); {
	case info.Format.IsVALU():
		return vectorRoles(in)
	case info.Format.IsVMEM():
		return vectorMemory
	case info.Format == isa.SMEM && info.Src[0].Type == isa.Tuple:
		return scalarMemory | scalarBuffer
	case info.Format == isa.SMEM:
		return scalarMemory
	case info.Traits&isa.ReadsM0 != 0, in.Mods&isa.GDS != 0:
		return readsM0Early
	case in.Op == isa.SGetregB32, setsAnyRegister(in, nil):
		return hardwareRegister
	case info.Traits&isa.Call != 0, in.Op == isa.SSetpcB64:
		return leaves
	}
	return 0
}

func vectorRoles(in *isa.Inst) roles {
	r := vectorALU
	switch {
	case in.Mods&isa.DPP != 0:
		r |= dpp
	case in.Op == isa.VReadlaneB32, in.Op == isa.VWritelaneB32:
		r |= selectsLane
	case in.Op.Is(isa.ReadsVCC):
		r |= divFMAs
	}
	for _, src := range in.Src[:in.Op.Info().NumSrc] {
		if src == isa.VCCZ || src == isa.ExecZ {
			r |= readsZeroFlag
		}
	}
	return r
}

func isVALU(in *isa.Inst) bool { return in.Op.Info().Format.IsVALU() }

func isSALU(in *isa.Inst) bool { return in.Op.Info().Format.IsSALU() }

// valuWritesScalar reports whether the instruction is a vector ALU one with a scalar result.
func valuWritesScalar(in *isa.Inst) bool {
	return isVALU(in) && (in.Op.Info().Dst.Class == isa.SGPR || in.Op.Info().Carry.Type != isa.NoType)
}

func valuWritesScalarSource(first *isa.Inst, p *probe) bool {
	return valuWritesScalar(first) && p.feeds(first, isa.SGPR)
}

func valuWritesLaneSelect(first *isa.Inst, p *probe) bool {
	return isVALU(first) && p.writes(first, isa.Range{First: p.second.Src[1], Count: 1})
}

func valuWritesVCC(first *isa.Inst, p *probe) bool {
	return isVALU(first) && p.writes(first, isa.Range{First: isa.VCC, Count: 2})
}

func valuWritesExec(first *isa.Inst, p *probe) bool {
	return isVALU(first) && p.writes(first, isa.Range{First: isa.Exec, Count: 2})
}

func writesVectorSource(first *isa.Inst, p *probe) bool {
	return first.Op.Is(isa.Call) || isVALU(first) && p.feeds(first, isa.VGPR)
}

func storesWideResult(first *isa.Inst, p *probe) bool {
	format := first.Op.Info().Format
	if !format.IsVMEM() || !first.Op.Is(isa.Store|isa.Atomic) || format == isa.MUBUF && first.Src[2].IsSGPR() {
		return false
	}
	data := storedData(first)
	return data.Count > 2 && p.writes(p.second, data)
}

func saluWritesM0(first *isa.Inst, p *probe) bool {
	return isSALU(first) && p.writes(first, isa.Range{First: isa.M0, Count: 1})
}

func saluWritesSource(first *isa.Inst, p *probe) bool {
	return isSALU(first) && p.feeds(first, isa.SGPR)
}

func setsAnyRegister(first *isa.Inst, _ *probe) bool {
	return first.Op == isa.SSetregB32 || first.Op == isa.SSetregImm32B32
}

func setsSameRegister(first *isa.Inst, p *probe) bool {
	const registerNumber = 0x3f
	return setsAnyRegister(first, p) && (first.Imm^p.second.Imm)&registerNumber == 0
}

// valuWritesLiveScalar leaves out vcc and the address jumped to, which the other side does not read.
func valuWritesLiveScalar(first *isa.Inst, p *probe) bool {
	var buf isa.Ranges
	return valuWritesScalar(first) && slices.ContainsFunc(first.Writes(p.chip, &buf), func(r isa.Range) bool {
		return r.First.IsSGPR() && r.First&^1 != isa.VCC && r.First&^1 != p.second.Src[0]
	})
}

func (p *probe) writes(in *isa.Inst, registers isa.Range) bool {
	var buf isa.Ranges
	return slices.ContainsFunc(in.Writes(p.chip, &buf), registers.Overlaps)
}
