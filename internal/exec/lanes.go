package exec

import (
	"math/bits"

	"github.com/simtc/simtc/internal/target"
)

// DPPSource returns the lane from which a lane reads under a DPP control, and whether there is one
// ("Vega" Instruction Set Architecture, 13.3.9; the last two rows are from "RDNA 1.0", 13.3.9).
func DPPSource(control uint16, lane int) (source int, exists bool) {
	row, column, n := lane&^15, lane&15, int(control&15)
	switch control & 0xff0 {
	case 0x100: // row_shl
		return row + (column+n)&15, column+n < 16
	case 0x110: // row_shr
		return row + (column-n)&15, column >= n
	case 0x120: // row_ror
		return row + (column-n)&15, true
	case 0x130: // wave_shl, wave_rol, wave_shr, wave_ror
		source = lane + 1 - n&8/4
		return source & 63, n&4 != 0 || source&63 == source
	case 0x140: // row_mirror, row_half_mirror, row_bcast:15, row_bcast:31
		source = [...]int{lane ^ 15, lane ^ 7, row - 1, lane&32 - 1}[n&3]
		return source & 63, source >= 0
	case 0x150: // row_share
		return row + n, true
	case 0x160: // row_xmask
		return lane ^ n, true
	}
	return quadSource(control, lane), control < 0x100
}

// SwizzleSource returns the lane from which a lane reads in a ds_swizzle_b32 ("Vega", 12.13.1).
func SwizzleSource(offset uint16, lane int) int {
	half, mask, second := lane&32, int(offset&31), int(offset>>5&31)
	switch {
	case offset >= 0xe000: // FFT
		return half | int(bits.Reverse8(uint8(lane&31)))>>3>>bits.OnesCount(uint(mask)) | lane&mask
	case offset >= 0xc400: // rotate right
		return half | lane&mask | (lane-second)&31&^mask
	case offset >= 0xc000: // rotate left
		return half | lane&mask | (lane+second)&31&^mask
	case offset >= 0x8000:
		return quadSource(offset, lane)
	}
	return half | (lane&mask | second) ^ int(offset>>10&31)
}

func quadSource(selectors uint16, lane int) int { return lane&^3 | int(selectors>>(lane&3*2)&3) }

// DPP8Source returns the lane from which a lane reads under DPP8: three bits for each of every eight.
func DPP8Source(selectors uint32, lane int) int { return lane&^7 | int(selectors>>(lane&7*3)&7) }

// PermLaneSource returns the lane from which a lane reads in a v_permlane16_b32, or across the two rows of
// each 32 lanes in a v_permlanex16_b32. The selectors have four bits for each lane of a row.
func PermLaneSource(selectors uint64, across bool, lane int) int {
	if across {
		lane ^= 16
	}
	return lane&^15 | int(selectors>>(lane&15*4)&15)
}

// PermuteLane returns the lane that a lane's address names in a ds_permute_b32 or a ds_bpermute_b32. On RDNA2
// and RDNA3 each half of a wave of 64 keeps to itself.
func PermuteLane(chip *target.Chip, address uint32, lane int) int {
	reach := chip.WaveSize
	if chip.Set == target.RDNA2 || chip.Set == target.RDNA3 {
		reach = 32
	}
	return lane/reach*reach + int(address/4)%reach
}
