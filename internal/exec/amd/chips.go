package amd

import (
	"github.com/simtc/simtc/internal/target"
)

// behaviour holds the ways in which the instruction sets differ, apart from their instructions (package
// isa), their features (package target) and their hazards (hazard_rules.go).
type behaviour struct {
	sgprFile, sgprGranule int // of a SIMD, and of a wave's share of it; zero if every wave has all of its own
	flatScratchSGPRs      int // at the top of that share, if flat_scratch is used; this counts vcc too
	sharedGranule         int
	rates

	apertureRegisters    bool
	absoluteFlatScratch  bool // flat_scratch holds an address, and not an offset and a size
	m0LimitsShared       bool
	sharedBaseChecked    bool // an LDS address must be in bounds before the offset is added
	privateBaseChecked   bool // the register of a private buffer access must not be negative
	signedScratchBase    bool // those of a scratch instruction may be
	scratchCarryLost     bool // the two registers of a scratch instruction must not carry out of their two low bits
	unalignedGlobal      bool // global accesses need no alignment
	unalignedSegments    bool // nor do shared and private ones
	storesHoldData       bool // a store reads its data registers late, under expcnt
	loadsWidenTriples    bool // there is no load of three dwords, so compilers load four
	loadsCorruptVCCZ     bool // a scalar load that returns may overwrite vccz
	loadsWriteUnordered  bool // vector loads count down in order, but may write their registers in any
	flatCountsInOrder    bool // a flat access keeps its place in both counters
	barrierAllowsWrites  bool // compilers leave it to a fence to wait before a barrier
	atomicAddsFlush      bool // global memory takes denormal singles for zero
	minMaxKeepDenormals  bool // whatever the mode says
	madKeepsHighHalf     bool // v_mac_f16, v_madak_f16 and v_madmk_f16 do not clear it
	keepsOtherHalf       bool // no 16-bit result does
	wideMadForwardsEarly bool // see checkErrata
	wideShiftReadsPair   bool // likewise
	hasNoIEEEMode        bool // clamping turns a NaN into zero, and min and max pass over a signaling one
}

func behaviourOf(chip *target.Chip) *behaviour {
	set := chip.Set
	b := &behaviour{
		sgprFile: 800, sgprGranule: 16, flatScratchSGPRs: 6, sharedGranule: 512, rates: ratesOf(chip),

		apertureRegisters:    set >= target.Vega,
		absoluteFlatScratch:  set >= target.Vega,
		m0LimitsShared:       set < target.Vega,
		sharedBaseChecked:    set == target.GCN1,
		privateBaseChecked:   set < target.Vega,
		signedScratchBase:    set >= target.RDNA4,
		scratchCarryLost:     set == target.RDNA3,
		unalignedGlobal:      set > target.GCN1,
		unalignedSegments:    set >= target.Vega,
		storesHoldData:       set == target.GCN1,
		loadsWidenTriples:    set == target.GCN1,
		loadsCorruptVCCZ:     set <= target.GCN2,
		loadsWriteUnordered:  set >= target.RDNA4,
		flatCountsInOrder:    set >= target.RDNA2,
		barrierAllowsWrites:  set > target.Vega,
		atomicAddsFlush:      set == target.CDNA2,
		minMaxKeepDenormals:  set < target.Vega,
		madKeepsHighHalf:     set >= target.Vega,
		keepsOtherHalf:       set >= target.RDNA2,
		wideMadForwardsEarly: chip.Has(target.TransUseHazard), // the same chips
		wideShiftReadsPair:   set == target.CDNA2,
		hasNoIEEEMode:        set >= target.RDNA4,
	}
	switch {
	case set == target.GCN1:
		b.sgprFile, b.sgprGranule, b.flatScratchSGPRs, b.sharedGranule = 512, 8, 0, 256
	case set == target.GCN2:
		b.sgprFile, b.sgprGranule, b.flatScratchSGPRs = 512, 8, 4
	case set == target.CDNA4:
		b.sharedGranule = 1280
	case set >= target.RDNA2:
		b.sgprFile, b.sgprGranule, b.flatScratchSGPRs, b.sharedGranule = 0, 0, 0, 1024
	}
	return b
}

// chipOf returns the chip with an EF_AMDGPU_MACH number, or nil.
func chipOf(machine uint8) *target.Chip {
	for _, chip := range target.Chips {
		if chip.Vendor == target.AMD && chip.Machine == machine {
			return &chip
		}
	}
	return nil
}
