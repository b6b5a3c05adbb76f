package wait

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	shapes "github.com/simtc/simtc/internal/matrix"
	"github.com/simtc/simtc/internal/target"
)

// A matrixLatency holds the wait states between an mfma and the uses of its result. The source is
// "Dependency Resolution" in the matrix chapter of each CDNA manual. Where they tell apart more kinds of second
// instruction, this has the greatest figure. CDNA4's for narrow products of more than two passes are the
// distances that LLVM's code keeps.
type matrixLatency struct {
	chained int // the same instruction adds to exactly that result
	addend  int // any other mfma adds to a part of it
	alu     int // an mfma multiplies it, or the vector ALU reads or writes it
	memory  int
}

const mostMatrixStates = 20

func latencyOf(chip *target.Chip, product shapes.Product) matrixLatency {
	m, passes, chained := product.Shape(), product.Passes(chip), 0
	if passes == 2 && chip.Set >= target.CDNA3 {
		chained = 2
	}
	switch {
	case m.A == shapes.F64 && passes == 4:
		return matrixLatency{4, 4, 6, 9}
	case m.A == shapes.F64:
		return matrixLatency{0, passes + 1, passes + 3, 18}
	case m.A == shapes.F32 && chip.Set >= target.CDNA3:
		return matrixLatency{chained, passes, passes + 2, passes + 2}
	case chip.Set == target.CDNA4 && passes > 2:
		return matrixLatency{chained, passes + 2, passes + 4, passes + 4}
	case chip.Set == target.CDNA4:
		return matrixLatency{chained, passes + 2, passes + 3, passes + 3}
	}
	return matrixLatency{chained, passes + 1, passes + 3, passes + 3}
}

// matrixStates returns the wait states that the second instruction of a probe must keep from an mfma.
func (p *probe) matrixStates(first *isa.Inst) int {
	second, m, result := p.second, first.Op.Product(p.chip), first.Result(p.chip)
	latency := latencyOf(p.chip, m)
	switch format := second.Op.Info().Format; {
	case format.IsSALU(): // a call or a return
		return max(latency.alu, latency.memory) - 1
	case format == isa.MFMA:
		return p.statesBetweenProducts(first, latency)
	case reads(p.chip, second, result), writes(p.chip, second, result):
		if format.IsVALU() {
			return latency.alu
		}
		return latency.memory
	case first.Src[2].IsRegister() && writes(p.chip, second, first.Source(p.chip, 2)):
		return statesUntilAddendIsRead(p.chip, m)
	}
	return 0
}

// statesUntilAddendIsRead returns how long an mfma's addend must not be overwritten. Table 26 of the CDNA2 manual
// asks for 1, 11 and 19 states after 2, 8 and 16 passes, which is more than LLVM's code keeps.
func statesUntilAddendIsRead(chip *target.Chip, product shapes.Product) int {
	passes := product.Passes(chip)
	if chip.Set == target.CDNA2 && passes > 2 && product.Shape().A != shapes.F64 {
		return passes + 3
	}
	return passes - 1
}

func (p *probe) statesBetweenProducts(first *isa.Inst, latency matrixLatency) int {
	second, result := p.second, first.Result(p.chip)
	switch isSame := second.Op == first.Op; {
	case result.Overlaps(second.Source(p.chip, 0)), result.Overlaps(second.Source(p.chip, 1)):
		return latency.alu
	case isSame && second.Src[2] == first.Dst:
		return latency.chained
	case result.Overlaps(second.Source(p.chip, 2)), !isSame && result.Overlaps(second.Result(p.chip)):
		return latency.addend
	}
	return 0
}
