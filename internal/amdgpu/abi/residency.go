package abi

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A Demand is what one work-group of a kernel needs.
type Demand struct {
	Threads      int
	VGPRs, SGPRs int // of each wave, with the accumulation registers and the special scalar ones
	SharedBytes  int
}

// Occupancy returns how many waves the fullest SIMD holds, when a unit has as many whole work-groups as fit.
//
// The granules are those of a kernel's descriptor (AMDGPUUsage, "compute_pgm_rsrc1" and "compute_pgm_rsrc2"). From
// gfx10 every wave has all of its scalar registers, and LDS comes in larger blocks ("RDNA3.5" ISA, 3.3.4).
func (d Demand) Occupancy(chip *target.Chip) int {
	unit, sgprs, sharedGranule := chip.Unit(), max(d.SGPRs, 1), 512
	waves := unit.WavesWith(d.VGPRs)
	switch chip.Generation {
	case target.GFX6:
		waves, sharedGranule = min(waves, 512/ir.AlignUp(sgprs, 8)), 256
	case target.GFX7:
		waves = min(waves, 512/ir.AlignUp(sgprs, 8))
	case target.GFX8, target.GFX9:
		waves = min(waves, 800/ir.AlignUp(sgprs, 16))
	default:
		sharedGranule = 1024
	}
	if chip.Set == target.CDNA4 {
		sharedGranule = 1280
	}
	perGroup := (d.Threads + chip.WaveSize - 1) / chip.WaveSize
	groups := unit.SIMDs * waves / perGroup
	if granules := (d.SharedBytes + sharedGranule - 1) / sharedGranule; granules > 0 {
		groups = min(groups, unit.SharedBytes/sharedGranule/granules)
	}
	return (groups*perGroup + unit.SIMDs - 1) / unit.SIMDs
}
