package isa

import "github.com/simtc/simtc/internal/target"

// A DPPPattern says from which lane each lane takes source 0. It is the dpp_ctrl field.
type DPPPattern uint16

// The patterns. Add a distance of 1 to 15 to the first three.
const (
	RowShiftLeft    DPPPattern = 0x100
	RowShiftRight   DPPPattern = 0x110
	RowRotateRight  DPPPattern = 0x120
	WaveShiftLeft   DPPPattern = 0x130
	WaveRotateLeft  DPPPattern = 0x134
	WaveShiftRight  DPPPattern = 0x138
	WaveRotateRight DPPPattern = 0x13c
	RowMirror       DPPPattern = 0x140
	RowHalfMirror   DPPPattern = 0x141
	RowBroadcast15  DPPPattern = 0x142
	RowBroadcast31  DPPPattern = 0x143
)

// QuadPermute returns the pattern in which the lanes of each four read lanes a, b, c and d of it.
func QuadPermute(a, b, c, d uint8) DPPPattern { return DPPPattern(a | b<<2 | c<<4 | d<<6) }

// A DPPControl is the Imm of an instruction with the DPP modifier.
type DPPControl struct {
	Pattern           DPPPattern
	RowMask, BankMask uint8 // the rows and banks that are written: 0xf for all
	ZeroInvalid       bool  // a lane with no source reads zero; otherwise it is not written (bound_ctrl)
}

// Imm packs the control, as it lies in the upper 24 bits of the DPP word.
func (c DPPControl) Imm() int32 {
	return int32(c.Pattern) | int32(bit(c.ZeroInvalid))<<11 | int32(c.BankMask)<<16 | int32(c.RowMask)<<20
}

// DPPControl unpacks Imm.
func (in *Inst) DPPControl() DPPControl {
	return DPPControl{DPPPattern(in.Imm & 0x1ff), uint8(in.Imm >> 20 & 15), uint8(in.Imm >> 16 & 15), in.Imm>>11&1 != 0}
}

// A Part is the part of a register that an SDWA instruction reads or writes.
type Part uint8

// The parts.
const (
	Dword Part = iota
	Byte0
	Byte1
	Byte2
	Byte3
	Word0
	Word1
)

// Unused says what becomes of the rest of an SDWA instruction's destination.
type Unused uint8

// The choices.
const (
	Pad Unused = iota
	SignExtend
	Preserve
)

// An SDWAControl is the Imm of an instruction with the SDWA modifier. The zero value selects whole registers.
type SDWAControl struct {
	Dst    Part
	Unused Unused
	Src    [2]Part
	Signed [2]bool // the source is sign-extended
}

// Imm packs the control.
func (c SDWAControl) Imm() int32 {
	return int32(c.Dst) | int32(c.Unused)<<4 | int32(c.Src[0])<<8 | int32(c.Src[1])<<12 |
		int32(bit(c.Signed[0]))<<16 | int32(bit(c.Signed[1]))<<17
}

// SDWAControl unpacks Imm.
func (in *Inst) SDWAControl() SDWAControl {
	n := in.Imm
	return SDWAControl{Part(n & 7), Unused(n >> 4 & 3), [2]Part{Part(n >> 8 & 7), Part(n >> 12 & 7)},
		[2]bool{n>>16&1 != 0, n>>17&1 != 0}}
}

// A Counter counts a wave's unfinished operations of some kinds.
type Counter uint8

// The counters.
const (
	VMCount   Counter = iota // vector memory
	ExpCount                 // exports, GDS, and on gfx6 the data of stores
	LGKMCount                // LDS, GDS, scalar memory and messages
	NumCounters
)

// Waits is the operand of s_waitcnt: for each counter, the value that it must fall to.
type Waits [NumCounters]uint8

// NoWait stands in Waits for a counter that is not waited for.
const NoWait = 0xff

// CounterLimits returns the greatest value of each counter. To wait for it is not to wait.
func CounterLimits(chip *target.Chip) Waits {
	if chip.Generation < target.GFX9 {
		return Waits{15, 7, 15}
	}
	return Waits{63, 7, 15}
}

// Imm packs the operand.
func (w Waits) Imm(chip *target.Chip) int32 {
	limits := CounterLimits(chip)
	count := func(c Counter) int32 { return int32(min(w[c], limits[c])) }
	return count(VMCount)&15 | count(VMCount)>>4<<14 | count(ExpCount)<<4 | count(LGKMCount)<<8
}

// Waits unpacks the Imm of an s_waitcnt.
func (in *Inst) Waits(chip *target.Chip) Waits {
	w := Waits{uint8(in.Imm&15 | in.Imm>>14&3<<4), uint8(in.Imm >> 4), uint8(in.Imm >> 8)}
	for c, limit := range CounterLimits(chip) {
		if w[c] &= limit; w[c] == limit {
			w[c] = NoWait
		}
	}
	return w
}

// The hardware registers of s_getreg and s_setreg.
const (
	ModeRegister        = 1
	TrapStatusRegister  = 3
	MemoryBasesRegister = 15
)

// HardwareField returns the Imm with which s_getreg and s_setreg reach some bits of a hardware register.
func HardwareField(register, offset, width int32) int32 { return register | offset<<6 | (width-1)<<11 }

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
