package amd

import (
	"github.com/simtc/simtc/internal/target"
)

// A generation holds the ways in which the generations behave differently, apart from their instructions
// (package isa) and their hazards (hazards.go).
type generation struct {
	sgprFile, sgprGranule int // of a SIMD, and of a wave's share of it
	flatScratchSGPRs      int // at the top of that share, if flat_scratch is used; this counts vcc too
	sharedGranule         int

	apertureRegisters   bool
	absoluteFlatScratch bool // flat_scratch holds an address, and not an offset and a size
	m0LimitsShared      bool
	sharedBaseChecked   bool // an LDS address must be in bounds before the offset is added
	privateBaseChecked  bool // a private address must not be negative before the offset is added
	unalignedGlobal     bool // global accesses need no alignment
	unalignedSegments   bool // nor do shared and private ones
	storesHoldData      bool // a store reads its data registers late, under expcnt
	loadsWidenTriples   bool // there is no load of three dwords, so compilers load four
	loadsCorruptVCCZ    bool // a scalar load that returns may overwrite vccz
	minMaxKeepDenormals bool // whatever the mode says
	madKeepsHighHalf    bool // v_mac_f16, v_madak_f16 and v_madmk_f16 do not clear it
}

var generations = [...]generation{
	target.GFX6: {
		sgprFile: 512, sgprGranule: 8, sharedGranule: 256,
		m0LimitsShared: true, sharedBaseChecked: true, privateBaseChecked: true,
		storesHoldData: true, loadsWidenTriples: true, loadsCorruptVCCZ: true, minMaxKeepDenormals: true,
	},
	target.GFX7: {
		sgprFile: 512, sgprGranule: 8, flatScratchSGPRs: 4, sharedGranule: 512,
		m0LimitsShared: true, privateBaseChecked: true, unalignedGlobal: true, loadsCorruptVCCZ: true, minMaxKeepDenormals: true,
	},
	target.GFX8: {
		sgprFile: 800, sgprGranule: 16, flatScratchSGPRs: 6, sharedGranule: 512,
		m0LimitsShared: true, privateBaseChecked: true, unalignedGlobal: true, minMaxKeepDenormals: true,
	},
	target.GFX9: {
		sgprFile: 800, sgprGranule: 16, flatScratchSGPRs: 6, sharedGranule: 512,
		apertureRegisters: true, absoluteFlatScratch: true, unalignedGlobal: true, unalignedSegments: true, madKeepsHighHalf: true,
	},
}

// chipOf returns the chip with an EF_AMDGPU_MACH number, or nil.
func chipOf(machine uint8) *target.Chip {
	for _, chip := range target.Chips {
		if chip.Vendor == target.AMD && chip.Machine == machine && int(chip.Generation) < len(generations) {
			return &chip
		}
	}
	return nil
}
