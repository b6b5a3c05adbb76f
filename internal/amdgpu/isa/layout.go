package isa

import (
	"math/bits"

	"github.com/simtc/simtc/internal/target"
)

// A layout says where an encoding keeps the parts of an instruction. The encoder and the decoder both
// read it. The source is the "Microcode Formats" chapter of each ISA manual.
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

	// Of memory instructions:
	ones        uint64 // bits that every access has set
	hasAddress  field  // of a scratch instruction: set if there is a vector address
	accumulates field  // set if the data and the result are accumulation registers
}

// A word holds the bits of an instruction, of which there are up to 96.
type word [2]uint64

// A field is a run of bits in one half of a word. The zero field holds nothing.
type field struct {
	shift, width uint8
	scale        uint8 // the number of low bits that are left out, being zero
	signed       bool
}

func (w *word) put(f field, n uint32) {
	w[f.shift>>6&1] |= uint64(n>>(f.scale&31)) & (1<<(f.width&63) - 1) << (f.shift & 63)
}

func (w *word) clear(f field) { w[f.shift>>6&1] &^= (1<<(f.width&63) - 1) << (f.shift & 63) }

func (w *word) get(f field) uint32 {
	top := w[f.shift>>6&1] << (64 - f.shift&63 - f.width)
	if f.signed {
		return uint32(int64(top)>>(64-f.width)) << f.scale
	}
	return uint32(top>>(64-f.width)) << f.scale
}

func (f field) holds(n int32) bool {
	var w word
	w.put(f, uint32(n))
	return w.get(f) == uint32(n)
}

// trailer returns the field of the word that follows an instruction: a literal, or the controls of DPP or SDWA.
func (l *layout) trailer() field { return field{shift: 8 * l.bytes, width: 32} }

// A flag places some neighbouring modifiers.
type flag struct {
	mods  Mods
	shift uint8
}

func (w *word) putFlags(flags []flag, mods Mods) {
	for _, f := range flags {
		w[0] |= uint64(mods&f.mods) >> bits.TrailingZeros32(uint32(f.mods)) << f.shift
	}
}

func (w *word) getFlags(flags []flag) (mods Mods) {
	for _, f := range flags {
		mods |= Mods(w[0]>>f.shift<<bits.TrailingZeros32(uint32(f.mods))) & f.mods
	}
	return mods
}

const (
	negs       = Neg0 | Neg1 | Neg2
	abses      = Abs0 | Abs1 | Abs2
	opSels     = OpSel0 | OpSel1 | OpSel2
	opSelHis   = OpSelHi0 | OpSelHi1 | OpSelHi2
	extensions = DPP | DPP8 | SDWA
)

// layouts holds the encodings of an instruction set.
type layouts struct {
	of        [numFormats]*layout
	withCarry *layout // VOP3 with a second result
}

var instructionSets = [target.NumInstructionSets]*layouts{&gcn1, &gcn2, &gcn3, &vega, &cdna2, &cdna3, &cdna3, &rdna2, &rdna3, &rdna4}

var (
	gcn1 = layouts{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem6,
		VOP1: &vop1of6, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of6, DS: &ds6, MUBUF: &mubuf6,
	}, &carry6}
	gcn2 = layouts{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem6,
		VOP1: &vop1of6, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of6, DS: &ds6, MUBUF: &mubuf6, FLAT: &flat7,
	}, &carry6}
	gcn3 = layouts{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem8,
		VOP1: &vop1of8, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of8, DS: &ds8, MUBUF: &mubuf8, FLAT: &flat7,
	}, &carry8}
	vega = layouts{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem9,
		VOP1: &vop1of8, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of8, VOP3P: &vop3p9,
		DS: &ds8, MUBUF: &mubuf8, FLAT: &flat9, GLOBAL: &global9, SCRATCH: &scratch9,
	}, &carry8}
	cdna2 = layouts{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem9,
		VOP1: &vop1of8, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of8, VOP3P: &vop3p9, MFMA: &mfma,
		DS: &ds90a, MUBUF: &mubuf8, FLAT: &flat9, GLOBAL: &global9, SCRATCH: &scratch9,
	}, &carry8}
	cdna3 = layouts{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem9,
		VOP1: &vop1of8, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of8, VOP3P: &vop3p9, MFMA: &mfma,
		DS: &ds90a, MUBUF: &mubuf942, FLAT: &flat942, GLOBAL: &global942, SCRATCH: &scratch942,
	}, &carry8}
	rdna2 = layouts{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem10,
		VOP1: &vop1of6, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of10, VOP3P: &vop3p10,
		DS: &ds6, MUBUF: &mubuf10, FLAT: &flat10, GLOBAL: &global10, SCRATCH: &scratch10,
	}, &carry10}
	rdna3 = layouts{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem11,
		VOP1: &vop1of6, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of10, VOP3P: &vop3p10, WMMA: &vop3p10,
		DS: &ds6, MUBUF: &mubuf11, FLAT: &flat11, GLOBAL: &global11, SCRATCH: &scratch11,
	}, &carry10}
	rdna4 = layouts{[numFormats]*layout{
		SOP1: &sop1, SOP2: &sop2, SOPK: &sopk, SOPC: &sopc, SOPP: &sopp, SMEM: &smem12,
		VOP1: &vop1of6, VOP2: &vop2, VOPC: &vopc, VOP3: &vop3of10, VOP3P: &vop3p10, WMMA: &vop3p10,
		DS: &ds12, MUBUF: &mubuf12, FLAT: &flat12, GLOBAL: &global12, SCRATCH: &scratch12,
	}, &carry10}
)

func layoutsOf(chip *target.Chip) *layouts { return instructionSets[chip.Set] }

// shortLayout returns the four-byte encoding that a vector ALU instruction has on a chip, or nil.
func (info *Info) shortLayout(chip *target.Chip) *layout {
	if info.Format < VOP1 || info.Format > VOP3 {
		return nil
	}
	opcode := info.opcode(chip)
	for _, l := range layoutsOf(chip).of[VOP1 : VOPC+1] {
		if opcode-l.firstOpcode < l.numOpcodes {
			return l
		}
	}
	return nil
}
