package isa

// A DPPPattern says from which lane each lane takes source 0. It is the dpp_ctrl field.
type DPPPattern uint16

// The patterns. Add a distance of 1 to 15 to the first three. gfx10 drops those that cross rows.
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
	RowShare        DPPPattern = 0x150 // plus the lane of the row that all read; from gfx90a
	RowXor          DPPPattern = 0x160 // plus the bits in which the lanes differ; from gfx10
)

// QuadPermute returns the pattern in which the lanes of each four read lanes a, b, c and d of it.
func QuadPermute(a, b, c, d uint8) DPPPattern { return DPPPattern(a | b<<2 | c<<4 | d<<6) }

// A DPPControl is the Imm of an instruction with the DPP modifier.
type DPPControl struct {
	Pattern           DPPPattern
	RowMask, BankMask uint8 // the rows and banks that are written: 0xf for all
	ZeroInvalid       bool  // a lane with no source reads zero; otherwise it is not written (bound_ctrl)
	FetchInactive     bool  // an inactive lane is a source all the same; from gfx10
}

// Imm packs the control, as it lies in the upper 24 bits of the DPP word.
func (c DPPControl) Imm() int32 {
	return int32(c.Pattern) | int32(bit(c.FetchInactive))<<10 | int32(bit(c.ZeroInvalid))<<11 | int32(c.BankMask)<<16 | int32(c.RowMask)<<20
}

// DPPControl unpacks Imm.
func (in *Inst) DPPControl() DPPControl {
	return DPPControl{DPPPattern(in.Imm & 0x1ff), uint8(in.Imm >> 20 & 15), uint8(in.Imm >> 16 & 15), in.Imm>>11&1 != 0, in.Imm>>10&1 != 0}
}

// DPP8FetchInactive, in the Imm of a DPP8 instruction, reads inactive lanes, which otherwise give zero.
const DPP8FetchInactive = 1 << 24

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

// The hardware registers of s_getreg and s_setreg.
const (
	ModeRegister          = 1
	TrapStatusRegister    = 3
	MemoryBasesRegister   = 15
	FlatScratchLoRegister = 20 // gfx10
	FlatScratchHiRegister = 21
)

// HardwareField returns the Imm with which s_getreg and s_setreg reach some bits of a hardware register.
func HardwareField(register, offset, width int32) int32 { return register | offset<<6 | (width-1)<<11 }

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// Opposite returns the branch that is taken when a conditional one is not, or Invalid.
func (op Op) Opposite() Op {
	for _, pair := range [...][2]Op{{SCbranchScc0, SCbranchScc1}, {SCbranchVccz, SCbranchVccnz}, {SCbranchExecz, SCbranchExecnz}} {
		if op == pair[0] || op == pair[1] {
			return pair[0] + pair[1] - op
		}
	}
	return Invalid
}
