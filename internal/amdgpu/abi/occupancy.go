package abi

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// maxVGPRs is how many vector registers an instruction can name.
const maxVGPRs = 256

// vgprLimit returns the most vector registers with which a whole work-group of the function fits on a compute
// unit, and with which it gets the waves that it asks for.
func vgprLimit(f *ir.Func, chip *target.Chip) int {
	asked, _ := f.Attrs.Pair("amdgpu-waves-per-eu")
	unit := chip.Unit()
	needed := (wavesInGroup(f, chip) + unit.SIMDs - 1) / unit.SIMDs
	return unit.VGPRsFor(min(unit.MaxWaves, max(needed, int(asked))))
}

// wavesAllowed returns how many waves a SIMD can hold of a kernel that uses so much LDS.
func wavesAllowed(f *ir.Func, chip *target.Chip, sharedBytes uint32) int {
	unit := chip.Unit()
	waves := unit.MaxWaves
	if _, most := f.Attrs.Pair("amdgpu-waves-per-eu"); most != 0 {
		waves = min(waves, int(most))
	}
	if sharedBytes == 0 {
		return waves
	}
	groups := max(1, unit.SharedBytes/int(sharedBytes))
	return min(waves, (groups*wavesInGroup(f, chip)+unit.SIMDs-1)/unit.SIMDs)
}

func wavesInGroup(f *ir.Func, chip *target.Chip) int {
	return (int(f.MaxGroupSize()) + chip.WaveSize - 1) / chip.WaveSize
}
