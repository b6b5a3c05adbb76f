package isa

import (
	"encoding/binary"

	"github.com/simtc/simtc/internal/target"
)

// MaxBytes is the size of the longest instruction.
const MaxBytes = 12

// Encode appends the shortest encoding of an instruction, which must be one that Verify accepts, and not a part
// of a Dual pair. The Imm of a branch is here its distance in words from the next instruction.
func Encode(code []byte, chip *target.Chip, in *Inst) []byte {
	info, l := in.Op.Info(), layoutFor(chip, in)
	w := word{uint64(l.prefix)}
	w.put(l.opcode, info.opcode(chip)-l.firstOpcode)
	hasTrailer := w.putOperands(chip, l, in)
	if in.Mods != 0 {
		w.putFlags(l.flags, in.Mods)
	}
	switch {
	case info.Format.IsVALU():
		hasTrailer = w.putVectorControls(chip, l, in) || hasTrailer
	case info.Format.IsSALU():
		w.putScalarControls(chip, l, in)
	default:
		hasTrailer = w.putAddress(chip, l, in)
	}
	return w.append(code, l.bytes+4*uint8(bit(hasTrailer)))
}

func (w *word) append(code []byte, size uint8) []byte {
	if size == 4 {
		return binary.LittleEndian.AppendUint32(code, uint32(w[0]))
	}
	if code = binary.LittleEndian.AppendUint64(code, w[0]); size == 8 {
		return code
	}
	return binary.LittleEndian.AppendUint32(code, uint32(w[1]))
}

// putOperands leaves the fields of absent operands zero.
func (w *word) putOperands(chip *target.Chip, l *layout, in *Inst) (hasLiteral bool) {
	info := in.Op.Info()
	if info.Dst.Type != NoType && in.Dst != Off {
		w.put(l.dst, in.Dst.number(chip))
	}
	if info.Carry.Type != NoType {
		w.put(l.carry, in.Carry.number(chip))
	}
	for i, src := range in.Src[:info.NumSrc] {
		if src != Off {
			w.put(l.srcField(chip, info, i), src.number(chip))
			hasLiteral = hasLiteral || src == Literal && info.Src[i].Type != NoType
		}
	}
	if hasLiteral {
		w.put(l.trailer(), in.Literal)
	}
	return hasLiteral
}

// number returns what a field holds for the operand. An accumulation register is told from a vector
// register by other means.
func (o Operand) number(chip *target.Chip) uint32 {
	if o >= A0 {
		return uint32(o - A0 + V0)
	}
	return uint32(o.renumbered(chip))
}

// renumbered exchanges m0 and null, as gfx11 does.
func (o Operand) renumbered(chip *target.Chip) Operand {
	if o&^1 == M0 && chip.Generation >= target.GFX11 {
		return o ^ 1
	}
	return o
}

func (w *word) putScalarControls(chip *target.Chip, l *layout, in *Inst) {
	if in.Op.Is(HasImm) {
		w.put(l.imm, uint32(in.Imm))
	}
	if in.Op == SWaitcntVscnt { // it could add a register to the count
		w.put(l.dst, Null.number(chip))
	}
}

func (w *word) putVectorControls(chip *target.Chip, l *layout, in *Inst) (hasTrailer bool) {
	switch info := in.Op.Info(); {
	case l.bytes == 4:
		if in.Mods&(opSels|OpSelDst) != 0 {
			w.putHalves(chip, l, in)
		}
	case l.format == VOP3P:
		w.putFlags(l.flags, info.fixedOpSelHi())
	case l.format == MFMA:
		w.put(l.imm, uint32(in.Imm))
		w.put(mfmaLanePattern, uint32(in.MFMAControl().LanePattern))
		for i, o := range [...]Operand{in.Src[0], in.Src[1], in.Dst} {
			w.put(mfmaAccumulates[i], bit(o.IsAGPR()))
		}
	case info.Traits&HasImm != 0: // the truth table of v_bitop3 takes the place of the float modifiers
		w.putFlags(l.flags, Mods(in.Imm)&(negs|abses)|Mods(in.Imm>>6)*Mul2)
	}
	if in.Mods&extensions == 0 {
		return false
	}
	w.putExtension(chip, l, in)
	return true
}

func (info *Info) usesImm() bool {
	return info.Traits&(HasImm|AccessesMemory) != 0 || info.Format == DS && info.NumSrc > 0 || info.Format == MFMA
}

// fixedOpSelHi returns the bits that mean nothing to a VOP3P instruction, and that assemblers set.
func (info *Info) fixedOpSelHi() Mods {
	switch {
	case info.Src[0].Type == I32, info.Format == WMMA:
		return opSelHis
	case info.NumSrc < 3:
		return OpSelHi2
	}
	return 0
}

// layoutFor picks the encoding of an instruction.
func layoutFor(chip *target.Chip, in *Inst) *layout {
	g, info := layoutsOf(chip), in.Op.Info()
	if info.Format < VOP1 || info.Format > VOP3 {
		return g.of[info.Format]
	}
	if l := info.shortLayout(chip); l != nil && (fitsShort(chip, in) || in.mustBeShort(chip)) {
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

func (in *Inst) mustBeShort(chip *target.Chip) bool {
	return in.Op.Info().onlyShort() || in.Mods&extensions != 0 && chip.Generation < target.GFX11
}

// fitsShort reports whether the operands and the modifiers allow VOP1, VOP2 or VOPC.
func fitsShort(chip *target.Chip, in *Inst) bool {
	mods := in.Mods &^ (DPP8 | Dual)
	if mods&DPP != 0 {
		mods &^= DPP | negs | abses
	}
	if chip.Generation >= target.GFX11 {
		halves, reachable := in.shortHalves()
		if !reachable {
			return false
		}
		mods &^= halves
	}
	return mods == 0 && (in.Op.Info().NumSrc < 2 || in.Src[1].IsVGPR()) && masksAreImplied(chip, in)
}

func masksAreImplied(chip *target.Chip, in *Inst) bool {
	info := in.Op.Info()
	return (info.Dst.Type != Mask || in.Dst == VCC || info.writesOnlyExec(chip)) &&
		(info.Carry.Type != Mask || in.Carry == VCC) && (info.Src[2].Type != Mask || in.Src[2] == VCC)
}

func (info *Info) writesOnlyExec(chip *target.Chip) bool {
	return info.Traits&WritesExec != 0 && info.Format == VOPC && chip.Generation >= target.GFX10
}

// srcField returns the field of source i. A source that must be a literal takes up none.
func (l *layout) srcField(chip *target.Chip, info *Info, i int) field {
	switch {
	case info.Src[i].Class == LiteralOnly:
		return field{}
	case i == 2 && info.Src[1].Class == LiteralOnly:
		return l.src[1]
	case i > 0 && i < 3 && info.comparesLast(chip):
		return l.src[3-i]
	}
	return l.src[i]
}

func (info *Info) comparesLast(chip *target.Chip) bool {
	return info.Traits&ComparesFirst != 0 && chip.Generation >= target.GFX11
}
