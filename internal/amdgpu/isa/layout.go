package isa

import "github.com/simtc/simtc/internal/target"

// A layout says where an encoding keeps the parts of an instruction. The encoder and the decoder both
// read it. The source is the "Microcode Formats" chapter of each generation's ISA manual.
type layout struct {
	format       Format
	bytes        uint8
	prefix, mask uint32 // the bits of the first word that tell the encoding from others
	opcode       field
	firstOpcode  uint32 // what the table's opcode exceeds the field by
	numOpcodes   uint32 // of a short vector encoding: how many of the VOP3 opcodes it stands for
	dst, carry   field
	src          [4]field
	imm          field
	flags        []flag
}

// A field is a run of bits in an instruction. The zero field holds nothing.
type field struct {
	shift, width uint8
	scale        uint8 // the number of low bits that are left out, being zero
	signed       bool
}

func (f field) put(n uint32) uint64 {
	return uint64(n>>(f.scale&31)) & (1<<(f.width&63) - 1) << (f.shift & 63)
}

func (f field) get(word uint64) uint32 {
	top := word << (64 - f.shift - f.width)
	if f.signed {
		return uint32(int64(top)>>(64-f.width)) << f.scale
	}
	return uint32(top>>(64-f.width)) << f.scale
}

func (f field) holds(n int32) bool { return f.get(f.put(uint32(n))) == uint32(n) }

// A flag places some neighbouring modifiers.
type flag struct {
	mods  Mods
	shift uint8
}

const (
	negs     = Neg0 | Neg1 | Neg2
	abses    = Abs0 | Abs1 | Abs2
	opSels   = OpSel0 | OpSel1 | OpSel2
	opSelHis = OpSelHi0 | OpSelHi1 | OpSelHi2
)

// layouts holds the encodings of a generation.
type layouts struct {
	of        [numFormats]*layout
	withCarry *layout // VOP3 with a second result
}

var generations = [...]layouts{
	{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem6,
		VOP1: &vop1of6, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of6, DS: &ds6, MUBUF: &mubuf6,
	}, &carry6},
	{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem6,
		VOP1: &vop1of6, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of6, DS: &ds6, MUBUF: &mubuf6, FLAT: &flat7,
	}, &carry6},
	{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem8,
		VOP1: &vop1of8, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of8, DS: &ds8, MUBUF: &mubuf8, FLAT: &flat7,
	}, &carry8},
	{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem9,
		VOP1: &vop1of8, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of8, VOP3P: &vop3p, DS: &ds8, MUBUF: &mubuf8,
		FLAT: &flat9, GLOBAL: &global9, SCRATCH: &scratch9,
	}, &carry8},
}

func layoutsOf(chip *target.Chip) *layouts { return &generations[chip.Generation-target.GFX6] }

// short returns the four-byte encoding that a vector ALU opcode has, or nil.
func (g *layouts) short(opcode uint32) *layout {
	for _, l := range g.of[VOP1 : VOPC+1] {
		if opcode-l.firstOpcode < l.numOpcodes {
			return l
		}
	}
	return nil
}
