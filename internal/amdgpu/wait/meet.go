package wait

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// This file says whether the two instructions of a hazard meet in a register.

func overlapsAny(r isa.Range, ranges []isa.Range) bool {
	for _, s := range ranges {
		if r.Overlaps(s) {
			return true
		}
	}
	return false
}

func reads(chip *target.Chip, in *isa.Inst, registers isa.Range) bool {
	var buf isa.Ranges
	return overlapsAny(registers, in.Reads(chip, &buf))
}

func writes(chip *target.Chip, in *isa.Inst, registers isa.Range) bool {
	var buf isa.Ranges
	return overlapsAny(registers, in.Writes(chip, &buf))
}

// feeds reports whether an instruction writes a register of those classes which the second reads.
func (p *probe) feeds(first *isa.Inst, classes isa.Class) bool {
	var buf isa.Ranges
	for _, r := range first.Writes(p.chip, &buf) {
		if r.First.Class()&classes != 0 && reads(p.chip, p.second, r) {
			return true
		}
	}
	return false
}

func feedsScalar(first *isa.Inst, p *probe) bool { return p.feeds(first, isa.SGPR) }

func feedsVector(first *isa.Inst, p *probe) bool { return p.feeds(first, isa.VGPR|isa.AGPR) }

func feedsVectorOrCalls(first *isa.Inst, p *probe) bool {
	return first.Op.Is(isa.Call) || feedsVector(first, p)
}

// feedsScalarSource leaves out exec as the mask of the lanes that run.
func feedsScalarSource(first *isa.Inst, p *probe) bool {
	for i, src := range p.second.Src[:p.second.Op.Info().NumSrc] {
		if src.IsSGPR() && writes(p.chip, first, p.second.Source(p.chip, i)) {
			return true
		}
	}
	return false
}

func feedsOtherUnit(first *isa.Inst, p *probe) bool {
	return !p.second.Op.Is(isa.Transcendental) && feedsVector(first, p)
}

func touchesResult(first *isa.Inst, p *probe) bool {
	return feedsVector(first, p) || writes(p.chip, p.second, first.Result(p.chip))
}

// disturbsDot exempts a dot product of the same kind that only adds to the result.
func disturbsDot(first *isa.Inst, p *probe) bool {
	if first.Op == p.second.Op {
		return first.Dst == p.second.Src[0] || first.Dst == p.second.Src[1]
	}
	return touchesResult(first, p)
}

func writesLaneSelect(first *isa.Inst, p *probe) bool {
	return writes(p.chip, first, isa.Range{First: p.second.Src[1], Count: 1})
}

func writesVCC(first *isa.Inst, p *probe) bool {
	return writes(p.chip, first, isa.Range{First: isa.VCC, Count: 2})
}

func writesExec(first *isa.Inst, p *probe) bool { return writes(p.chip, first, execMask) }

var execMask = isa.Range{First: isa.Exec, Count: 2}

func writesM0(first *isa.Inst, p *probe) bool {
	return writes(p.chip, first, isa.Range{First: isa.M0, Count: 1})
}

func overwritesData(first *isa.Inst, p *probe) bool {
	return writes(p.chip, p.second, storedData(first))
}

func sameHardwareRegister(first *isa.Inst, p *probe) bool {
	const registerNumber = 0x3f
	return (first.Imm^p.second.Imm)&registerNumber == 0
}

// writesLiveScalar leaves out vcc and the address jumped to, which the other side does not read.
func writesLiveScalar(first *isa.Inst, p *probe) bool {
	var buf isa.Ranges
	return slices.ContainsFunc(first.Writes(p.chip, &buf), func(r isa.Range) bool {
		return r.First.IsSGPR() && r.First&^1 != isa.VCC && r.First&^1 != p.second.Src[0]
	})
}
