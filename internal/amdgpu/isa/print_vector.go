package isa

import (
	"strings"

	"github.com/simtc/simtc/internal/target"
)

func (p *printer) vector() {
	mods := p.in.Mods
	p.write(p.encodingSuffix())
	p.results()
	for i := range int(p.info.NumSrc) {
		p.modifiedSource(i)
	}
	switch {
	case p.info.Format == MFMA:
		p.matrixControl(p.in.MFMAControl())
	case p.info.Format >= VOP3P:
		p.packedControls()
	case p.in.Op.Is(HasImm):
		p.hex(" bitop3:", int64(p.in.Imm))
		fallthrough
	default:
		p.selections()
	}
	p.flag(Clamp, " clamp")
	p.write([...]string{"", " mul:2", " mul:4", " div:2"}[mods/Mul2&3])
	switch {
	case mods&DPP != 0:
		p.dppControl(p.in.DPPControl())
	case mods&DPP8 != 0:
		p.list(" dpp8:[", uint32(p.in.Imm), 8, 3)
		p.write([...]string{"", " fi:1"}[p.in.Imm/DPP8FetchInactive&1])
	case mods&SDWA != 0:
		p.sdwaControl(p.in.SDWAControl())
	}
}

// encodingSuffix names the encoding of an instruction that has several.
func (p *printer) encodingSuffix() string {
	if !p.in.Op.On(p.chip) {
		return ""
	}
	switch isShort := layoutFor(p.chip, p.in).bytes == 4; {
	case p.in.Mods&SDWA != 0:
		return "_sdwa"
	case p.in.Mods&extensions != 0 && isShort:
		return "_dpp"
	case p.in.Mods&extensions != 0:
		return "_e64_dpp"
	case p.info.shortLayout(p.chip) == nil, p.info.onlyShort(), p.in.Op == VNop:
		return ""
	case isShort:
		return "_e32"
	}
	return "_e64"
}

// half names the half of a register that a 16-bit operand is in, on the chips that do.
func (p *printer) half(o Operand, slot Slot, high Mods) {
	if o.IsVGPR() && slot.isHalf() && p.in.Op.Is(hasHalves) && p.chip.Has(target.HalfRegisters) {
		p.write([...]string{".l", ".h"}[bit(p.in.Mods&high != 0)])
	}
}

// selections writes the OpSel modifiers of a VOP3 instruction, unless its operands have said all.
func (p *printer) selections() {
	mods, count := p.in.Mods, p.info.NumSrc
	switch low, _ := p.info.byteSelectors(); {
	case mods&(opSels|OpSelDst)&^p.in.halfMods(p.chip) == 0:
	case p.in.Op.Is(Permutes):
		p.bitList(" op_sel:[", mods/OpSel0, 2)
	case !p.in.Op.Is(PicksByte) || low == 0:
		p.bitList(" op_sel:[", mods/OpSel0&7|mods/OpSelDst&1<<count, count+1)
	case p.chip.Generation >= target.GFX12:
		p.decimal(" byte_sel:", p.in.Byte())
	default:
		p.bitList(" op_sel:[", mods/OpSel0, 4)
	}
}

func (p *printer) matrixControl(c MFMAControl) {
	p.offset(" cbsz:", int32(c.BroadcastSize))
	p.offset(" abid:", int32(c.BroadcastFrom))
	if c.LanePattern != 0 && strings.HasSuffix(p.in.Op.String(), "f64") && p.chip.Set >= target.CDNA3 {
		p.bitList(" neg:[", Mods(c.LanePattern), 3)
	} else {
		p.offset(" blgp:", int32(c.LanePattern))
	}
}

func (p *printer) isPacked() bool { return p.info.Format >= VOP3P && !p.in.Op.Is(Mixes) }

func (p *printer) modifiedSource(i int) {
	src, mods := p.in.Src[i], p.in.Mods>>i
	before, after := "", ""
	switch {
	case p.isPacked():
	case mods&Abs0 != 0 && src == Literal: // between bars, an assembler would shorten it
		before, after = "-abs("[1-mods&Neg0:], ")"
	case mods&(Neg0|Abs0) == Neg0|Abs0:
		before, after = "-|", "|"
	case mods&Abs0 != 0:
		before, after = "|", "|"
	case mods&Neg0 != 0 && src.IsRegister():
		before = "-"
	case mods&Neg0 != 0:
		before, after = "neg(", ")"
	case p.in.Mods&SDWA != 0 && i < 2 && p.in.SDWAControl().Signed[i]:
		before, after = "sext(", ")"
	}
	p.next()
	p.write(before)
	p.operand(src, p.info.Src[i])
	p.half(src, p.info.Src[i], OpSel0<<i)
	p.write(after)
}

func (p *printer) packedControls() {
	count := p.info.NumSrc
	all := Mods(1)<<count - 1
	unless := func(usual Mods, name string, first Mods) {
		if bits := p.in.Mods / first & all; bits != usual {
			p.bitList(name, bits, count)
		}
	}
	unless(0, " op_sel:[", OpSel0)
	if !p.isPacked() {
		unless(0, " op_sel_hi:[", OpSelHi0)
		return
	}
	unless(all&^(p.info.fixedOpSelHi()/OpSelHi0), " op_sel_hi:[", OpSelHi0)
	unless(0, " neg_lo:[", Neg0)
	unless(0, " neg_hi:[", NegHi0)
}

func (p *printer) bitList(prefix string, bits Mods, count uint8) {
	p.list(prefix, uint32(bits), count, 1)
}

// list writes some numbers that are packed in width bits each.
func (p *printer) list(prefix string, packed uint32, count, width uint8) {
	for i := range count {
		p.decimal(prefix, int(packed>>(i*width)&(1<<width-1)))
		prefix = ","
	}
	p.write("]")
}

func (p *printer) dppControl(c DPPControl) {
	switch name, n := c.Pattern.spelling(p.chip); {
	case c.Pattern < RowShiftLeft:
		p.list(name, uint32(c.Pattern), 4, 2)
	case n >= 0:
		p.decimal(name, n)
	default:
		p.write(name)
	}
	p.hex(" row_mask:", int64(c.RowMask))
	p.hex(" bank_mask:", int64(c.BankMask))
	p.offset(" bound_ctrl:", int32(bit(c.ZeroInvalid)))
	p.offset(" fi:", int32(bit(c.FetchInactive)))
}

// spelling returns the name of a pattern, empty if the chip has no such pattern, and the number after it, or -1.
func (d DPPPattern) spelling(chip *target.Chip) (name string, n int) {
	switch crossesRows := chip.Generation < target.GFX10; {
	case d < RowShiftLeft:
		return " quad_perm:[", -1
	case d < WaveShiftLeft && d&15 != 0:
		return [...]string{" row_shl:", " row_shr:", " row_ror:"}[d>>4&3], int(d & 15)
	case WaveShiftLeft <= d && d < RowMirror && d&3 == 0 && crossesRows:
		return [...]string{" wave_shl:", " wave_rol:", " wave_shr:", " wave_ror:"}[d>>2&3], 1
	case d&^1 == RowMirror, d&^1 == RowBroadcast15 && crossesRows:
		return [...]string{" row_mirror", " row_half_mirror", " row_bcast:15", " row_bcast:31"}[d&3], -1
	case d&^15 == RowShare && chip.Has(target.AccRegisters):
		return " row_newbcast:", int(d & 15)
	case (d&^15 == RowShare || d&^15 == RowXor) && !crossesRows:
		return [...]string{" row_xmask:", " row_share:"}[d>>4&1], int(d & 15)
	}
	return "", -1
}

func (p *printer) sdwaControl(c SDWAControl) {
	parts := [8]string{"DWORD", "BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1"}
	if p.info.Format != VOPC && !p.in.Op.Is(PicksByte) {
		p.write(" dst_sel:")
		p.write(parts[c.Dst])
		p.write(" dst_unused:UNUSED_")
		p.write([4]string{"PAD", "SEXT", "PRESERVE"}[c.Unused])
	}
	for i := range min(p.info.NumSrc, 2) {
		p.decimal(" src", int(i))
		p.write("_sel:")
		p.write(parts[c.Src[i]])
	}
}
