package isa

import (
	"encoding/binary"
	"math/bits"

	"github.com/simtc/simtc/internal/target"
)

// Encode appends the shortest encoding of an instruction, which must be one that Verify accepts.
// The Imm of a branch is here its distance in words from the next instruction.
func Encode(code []byte, chip *target.Chip, in *Inst) []byte {
	info := in.Op.Info()
	l := layoutFor(chip, in)
	word := uint64(l.prefix) | l.opcode.put(info.opcode(chip)-l.firstOpcode)
	if info.Dst.Type != NoType && in.Dst != Off {
		word |= l.dst.put(uint32(in.Dst))
	}
	if info.Carry.Type != NoType {
		word |= l.carry.put(uint32(in.Carry))
	}
	hasLiteral, literal := false, in.Literal
	for i, src := range in.Src[:info.NumSrc] {
		hasLiteral = hasLiteral || src == Literal && info.Src[i].Type != NoType
		// An absent scalar base is all ones, as Off is; any other absent operand is zero.
		if src != Off || i == 1 && l.format != SMEM {
			word |= l.srcField(info, i).put(uint32(src))
		}
	}
	if in.Mods != 0 {
		word |= putFlags(l.flags, in.Mods)
	}

	size := l.bytes
	switch {
	case l.format == SMEM:
		word, hasLiteral = l.putScalarOffset(word, in)
		literal = uint32(in.Imm) / 4
	case l.format == VOP3P:
		word |= putFlags(l.flags, info.fixedOpSelHi())
	case in.Mods&DPP != 0:
		word, size = putDPP(word, in), 8
	case in.Mods&SDWA != 0:
		word, size = putSDWA(chip, word, in), 8
	case info.usesImm():
		word |= l.imm.put(uint32(in.Imm))
	}
	if hasLiteral {
		word, size = word|uint64(literal)<<32, 8
	}
	if size == 4 {
		return binary.LittleEndian.AppendUint32(code, uint32(word))
	}
	return binary.LittleEndian.AppendUint64(code, word)
}

func (info *Info) usesImm() bool {
	return info.Traits&(HasImm|AccessesMemory) != 0 || info.Format == DS && info.NumSrc > 0
}

// fixedOpSelHi returns the bits that mean nothing to a VOP3P instruction, and that assemblers set.
func (info *Info) fixedOpSelHi() Mods {
	switch {
	case info.Src[0].Type == I32:
		return opSelHis
	case info.NumSrc < 3:
		return OpSelHi2
	}
	return 0
}

// layoutFor picks the encoding of an instruction.
func layoutFor(chip *target.Chip, in *Inst) *layout {
	g, info := layoutsOf(chip), in.Op.Info()
	if !info.Format.IsVALU() || info.Format == VOP3P {
		return g.of[info.Format]
	}
	if l := g.short(info.opcode(chip)); l != nil && (in.Mods&(DPP|SDWA) != 0 || info.onlyShort() || fitsShort(in)) {
		return l
	}
	if info.Carry.Type != NoType {
		return g.withCarry
	}
	return g.of[VOP3]
}

// onlyShort reports whether an instruction that has a short encoding has no other. Such are v_readlane
// and v_writelane before gfx8.
func (info *Info) onlyShort() bool { return info.Traits&(ShortOnly|ReadsExec) != ReadsExec }

// fitsShort reports whether the operands and the modifiers allow VOP1, VOP2 or VOPC.
func fitsShort(in *Inst) bool {
	return in.Mods == 0 && (in.Op.Info().NumSrc < 2 || in.Src[1].IsVGPR()) && masksAreVCC(in)
}

func masksAreVCC(in *Inst) bool {
	info := in.Op.Info()
	return (info.Dst.Type != Mask || in.Dst == VCC) && (info.Carry.Type != Mask || in.Carry == VCC) &&
		(info.Src[2].Type != Mask || in.Src[2] == VCC)
}

// srcField returns the field of source i. A source that must be a literal takes up none.
func (l *layout) srcField(info *Info, i int) field {
	switch {
	case info.Src[i].Class == LiteralOnly:
		return field{}
	case i == 2 && info.Src[1].Class == LiteralOnly:
		return l.src[1]
	}
	return l.src[i]
}

func putFlags(flags []flag, mods Mods) (word uint64) {
	for _, f := range flags {
		word |= uint64(mods&f.mods) >> bits.TrailingZeros32(uint32(f.mods)) << f.shift
	}
	return word
}

func getFlags(flags []flag, word uint64) (mods Mods) {
	for _, f := range flags {
		mods |= Mods(word>>f.shift<<bits.TrailingZeros32(uint32(f.mods))) & f.mods
	}
	return mods
}

// A scalar load keeps a register or a constant in one offset field, and a bit says which. gfx7 can
// have a literal there, and gfx9 has room for a register beside the constant.
const scalarOffsetEnable = 1 << 14

var secondScalarOffset = field{shift: 57, width: 7}

func (l *layout) constantOffsetBit() uint64 {
	if l.bytes == 4 {
		return 1 << 8
	}
	return 1 << 17
}

func (l *layout) putScalarOffset(word uint64, in *Inst) (_ uint64, hasLiteral bool) {
	switch {
	case !in.Op.Is(Load) || in.Src[1] != Off && in.Imm == 0:
		return word, false
	case in.Src[1] != Off:
		word = word&^l.src[1].put(uint32(Off)) | scalarOffsetEnable | secondScalarOffset.put(uint32(in.Src[1]))
	case !l.imm.holds(in.Imm):
		return word | l.src[1].put(uint32(Literal)), true
	}
	return word | l.constantOffsetBit() | l.imm.put(uint32(in.Imm)), false
}
