package wait

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// A hazard is triggered by a pair of instructions, and mitigated by some wait states between them.
// An instruction is one wait state, and s_nop N is N+1. RDNA has none of this kind.
type hazard struct {
	from, to      target.InstructionSet
	first, second roles
	meet          func(first *isa.Inst, p *probe) bool // nil if any such pair is a hazard
	states        int                                  // after an mfma: the most that matrixStates gives
}

// hazards is from "Manually Inserted Wait States (NOPs)" in the ISA manuals, unless a row says otherwise.
var hazards = [...]hazard{
	// The vector ALU writes a scalar register, which another unit or an early stage reads.
	{target.GCN1, target.CDNA4, valuWritesScalar, vectorMemory, feedsScalar, 5},
	{target.GCN1, target.GCN1, valuWritesScalar, scalarMemory, feedsScalar, 4},
	{target.GCN1, target.CDNA4, valuWritesScalar, selectsLane, writesLaneSelect, 4},
	{target.GCN1, target.CDNA4, valuWritesScalar, divFMAs, writesVCC, 4},
	{target.GCN1, target.CDNA4, valuWritesScalar, readsZeroFlag, writesVCC, 5},
	{target.GCN1, target.CDNA4, valuWritesScalar, readsZeroFlag | dpp, writesExec, 5},
	{target.CDNA3, target.CDNA4, valuWritesScalar, selectsLane | readsLane | permutes, writesExec, 4},
	// The manual exempts a carry. LLVM's code does not.
	{target.CDNA3, target.CDNA4, valuWritesScalar, vectorALU, feedsScalarSource, 2},

	// A vector register that was just written, perhaps by a callee, is not forwarded to all.
	{target.GCN3, target.CDNA4, vectorALU | leaves, dpp, feedsVectorOrCalls, 2},
	{target.CDNA4, target.CDNA4, vectorALU | leaves, permutes, feedsVectorOrCalls, 2},
	{target.CDNA3, target.CDNA4, vectorALU, readsLane, feedsVector, 1},
	{target.CDNA3, target.CDNA4, shiftsResult, vectorALU, touchesResult, 1},
	{target.CDNA3, target.CDNA4, transcendental, vectorALU, feedsOtherUnit, 1},

	// A store of more than 64 bits is still reading the registers that the vector ALU overwrites.
	{target.GCN2, target.CDNA2, wideStore, vectorALU | matrix, overwritesData, 1},
	{target.CDNA3, target.CDNA4, wideStore, vectorALU | matrix, overwritesData, 2},

	// The scalar ALU writes m0 for GDS, a message or a relative move.
	{target.GCN1, target.CDNA4, scalarALU, readsM0Early, writesM0, 1},

	// The scalar ALU writes the resource of s_buffer_load. Not in a manual; LLVM's code keeps this distance.
	{target.GCN1, target.GCN1, scalarALU, scalarBuffer, feedsScalar, 4},

	// s_setreg writes a hardware register that is then read or written.
	{target.GCN1, target.CDNA4, setsRegister, setsRegister | getsRegister, sameHardwareRegister, 2},

	// "Dependency Resolution" in the matrix chapter of each CDNA manual.
	{target.CDNA2, target.CDNA4, vectorALU | leaves, matrix, feedsVectorOrCalls, 2},
	{target.CDNA2, target.CDNA4, valuWritesScalar, matrix, writesExec, 4},
	{target.CDNA2, target.CDNA4, dot, vectorALU | matrix | vectorMemory | sharedMemory, disturbsDot, 3},
	{target.CDNA2, target.CDNA4, matrix, vectorALU | matrix | vectorMemory | sharedMemory | leaves, nil, mostMatrixStates},

	// What follows a call or a return is unknown, so the hazards above end before it; it is itself a state.
	{target.GCN1, target.CDNA4, valuWritesScalar, leaves, writesLiveScalar, 4},
	{target.GCN1, target.CDNA4, setsRegister, leaves, nil, 1},
	{target.CDNA2, target.CDNA4, dot, leaves, nil, 2},
}

// roles is a set of the kinds of instruction that can be a part of a hazard.
type roles uint32

const (
	vectorMemory roles = 1 << iota
	wideStore
	sharedMemory
	scalarMemory
	scalarBuffer
	scalarALU
	vectorALU // but not an mfma
	valuWritesScalar
	selectsLane
	readsLane
	permutes
	divFMAs
	readsZeroFlag
	dpp
	shiftsResult // it writes other than the low bits of a register
	transcendental
	dot
	matrix
	readsM0Early
	setsRegister
	getsRegister
	leaves
	numRoles = iota
)

func when(condition bool, r roles) roles {
	if condition {
		return r
	}
	return 0
}

func rolesOf(in *isa.Inst) roles {
	switch info := in.Op.Info(); {
	case info.Format == isa.MFMA:
		return matrix
	case info.Format.IsVALU():
		return vectorRoles(in)
	case info.Format.IsVMEM():
		isWide := in.Op.Is(isa.Store|isa.Atomic) && storedData(in).Count > 2
		return vectorMemory | when(isWide && (info.Format != isa.MUBUF || !in.Src[2].IsSGPR()), wideStore)
	case info.Format == isa.SMEM:
		return scalarMemory | when(info.Src[0].Type == isa.Tuple, scalarBuffer)
	case info.Format == isa.DS:
		return sharedMemory | when(in.Op.Is(isa.ReadsM0) || in.Mods&isa.GDS != 0, readsM0Early)
	case info.Traits&isa.Call != 0, in.Op == isa.SSetpcB64:
		return scalarALU | leaves
	}
	return scalarALU | when(in.Op.Is(isa.ReadsM0), readsM0Early) | when(in.Op == isa.SGetregB32, getsRegister) |
		when(in.Op == isa.SSetregB32 || in.Op == isa.SSetregImm32B32, setsRegister)
}

func vectorRoles(in *isa.Inst) roles {
	info := in.Op.Info()
	r := vectorALU | when(info.Dst.Class == isa.SGPR || info.Carry.Type != isa.NoType, valuWritesScalar)
	if in.Mods&(isa.DPP|isa.SDWA|isa.OpSelDst) != 0 || info.Traits&(isa.Permutes|isa.ReadsVCC|isa.Transcendental|isa.Dot|isa.PicksByte|isa.Mixes) != 0 {
		shifts := in.Mods&isa.OpSelDst != 0 || in.Mods&isa.SDWA != 0 && in.SDWAControl().Dst != isa.Dword ||
			in.Op == isa.VFmaMixhiF16 || in.Op.Is(isa.PicksByte) && in.Op.Is(isa.Accumulates) && in.Byte() != 0
		r |= when(in.Mods&isa.DPP != 0, dpp) | when(shifts, shiftsResult) | when(in.Op.Is(isa.Permutes), permutes) |
			when(in.Op.Is(isa.ReadsVCC), divFMAs) | when(in.Op.Is(isa.Transcendental), transcendental) | when(in.Op.Is(isa.Dot), dot)
	}
	switch in.Op {
	case isa.VReadlaneB32:
		r |= selectsLane | readsLane
	case isa.VWritelaneB32:
		r |= selectsLane
	case isa.VReadfirstlaneB32:
		r |= readsLane
	}
	for _, src := range in.Src[:info.NumSrc] {
		r |= when(src == isa.VCCZ || src == isa.ExecZ, readsZeroFlag)
	}
	return r
}
