package abi

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A compute unit has four SIMDs. Each holds up to ten waves, which share 256 vector registers a lane in
// granules of four (the "Vega" ISA manual, sections 3.6.4 and 4.3).
const (
	simds        = 4
	MaxWaves     = 10
	maxVGPRs     = 256
	VGPRsGranule = 4
)

// VGPRsFor returns the most vector registers that each of so many waves on a SIMD can have.
func VGPRsFor(waves int) int { return maxVGPRs / waves &^ (VGPRsGranule - 1) }

// WavesWith returns how many waves with so many vector registers fit on a SIMD.
func WavesWith(vgprs int) int {
	return max(1, min(MaxWaves, maxVGPRs/ir.AlignUp(max(vgprs, 1), VGPRsGranule)))
}

// vgprLimit returns the most vector registers with which a whole work-group of the function fits on a compute
// unit, and with which it gets the waves that it asks for.
func vgprLimit(f *ir.Func, chip *target.Chip) int {
	asked, _ := f.Attrs.Pair("amdgpu-waves-per-eu")
	needed := (wavesInGroup(f, chip) + simds - 1) / simds
	return VGPRsFor(min(MaxWaves, max(needed, int(asked))))
}

// wavesAllowed returns how many waves a SIMD can hold of a kernel that uses so much LDS.
func wavesAllowed(f *ir.Func, chip *target.Chip, sharedBytes uint32) int {
	waves := MaxWaves
	if _, most := f.Attrs.Pair("amdgpu-waves-per-eu"); most != 0 {
		waves = min(waves, int(most))
	}
	if sharedBytes == 0 {
		return waves
	}
	const sharedPerUnit = 64 << 10
	groups := max(1, sharedPerUnit/int(sharedBytes))
	return min(waves, (groups*wavesInGroup(f, chip)+simds-1)/simds)
}

func wavesInGroup(f *ir.Func, chip *target.Chip) int {
	return (int(f.MaxGroupSize()) + chip.WaveSize - 1) / chip.WaveSize
}
