package amdgpu

import (
	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/amdgpu/regalloc"
	"github.com/simtc/simtc/internal/amdgpu/sched"
	"github.com/simtc/simtc/internal/target"
)

// farJump is the pair of scalar registers that is kept for long branches. No convention preserves it.
const farJump = isa.S0 + 78

// fewestVGPRs is enough for the operands of any instruction.
const fewestVGPRs = 16

const (
	manyWaves         = 5 // on a SIMD: with more, one can be given up
	gapsBetweenTuples = 6
)

func vectorFile(chip *target.Chip, count int) regalloc.File {
	unit := chip.Unit()
	file := regalloc.File{Bank: mir.VGPR, Plenty: 24, Enough: func(n int) int { return unit.VGPRsFor(unit.WavesWith(n)) }}
	file.Roomy = func(n int) int { return min(file.Enough(n+gapsBetweenTuples), unit.VGPRsFor(manyWaves)) }
	if chip.Set == target.CDNA2 {
		count-- // see the rule for wide shifts in package emit
	}
	file.Registers.AddRange(isa.V0, count)
	return file
}

func scalarFile(chip *target.Chip, plan *abi.Func) regalloc.File {
	file := regalloc.File{Bank: mir.SGPR, Plenty: 72, Enough: func(int) int { return isa.NumSGPRs(chip) }}
	file.Roomy = file.Enough
	file.Registers.AddRange(isa.S0, allocatableSGPRs(chip))
	file.Registers.AddRange(isa.VCC, chip.MaskDwords())
	var reserved mir.RegSet
	if !chip.Has(target.ArchitectedScratch) {
		reserved.AddRange(abi.ScratchResource, 4)
	}
	reserved.AddRange(farJump, 2)
	if !plan.IR.IsKernel() || plan.HasCalls || plan.DynamicStack {
		reserved.AddRange(abi.StackPointer, 2)
	}
	file.Registers = file.Registers.Minus(reserved)
	return file
}

// allocatableSGPRs returns how many scalar registers a wave can have besides vcc, flat_scratch and xnack_mask.
func allocatableSGPRs(chip *target.Chip) int {
	if chip.Has(target.FixedSGPRs) {
		return 96 - 6
	}
	if chip.Generation == target.GFX7 {
		return 104 - 4
	}
	return 102
}

// budget returns how many vector registers the scheduler may fill in a function that needs some number anyway:
// those that cost no wave, up to half as many again or a share of the file, less a few for the allocator to fit tuples in.
// Where that lets two loads wait together, it may give up a wave of many.
func budget(unit target.Unit, plan *abi.Func, needed, limit int) sched.Budget {
	const slack, fewRegisters = 2, 8
	free := unit.VGPRsFor(min(plan.MaxWaves, unit.WavesWith(needed+slack)))
	fewest := min(max(free/2, 24), 40)
	usual := min(free, limit, max(fewest, needed+needed/2))
	most := min(usual+fewRegisters, limit, max(free, unit.VGPRsFor(manyWaves)))
	return sched.Budget{Usual: int32(usual - slack), Most: int32(most - slack)}
}
