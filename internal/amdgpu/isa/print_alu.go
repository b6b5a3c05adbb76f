package isa

func (p *printer) scalar() {
	op, imm := p.in.Op, int(uint16(p.in.Imm))
	p.results()
	if op == SSetregB32 || op == SSetregImm32B32 {
		p.hardwareField(imm)
		p.sources(0)
		return
	}
	p.sources(0, 1)
	switch {
	case !op.Is(HasImm):
	case op == SGetregB32:
		p.hardwareField(imm)
	case op == SWaitcnt:
		p.waits()
	case op == SSetGprIdxOn || op == SSetGprIdxMode:
		p.indexMode(imm)
	case op.Is(Branch|Call) || op == LoadAddress:
		p.decimal(p.separator, int(p.in.Imm))
	case p.info.Format == SOPK:
		p.hex(p.separator, int64(imm))
	default:
		p.decimal(p.separator, imm)
	}
}

func (p *printer) hardwareField(imm int) {
	p.next()
	if register := imm & 63; register == ModeRegister {
		p.write("hwreg(HW_REG_MODE")
	} else {
		p.decimal("hwreg(", register)
	}
	p.decimal(", ", imm>>6&31)
	p.decimal(", ", imm>>11+1)
	p.write(")")
}

func (p *printer) waits() {
	waits := p.in.Waits(p.chip)
	if waits == NoWaits() {
		waits = CounterLimits(p.chip)
	}
	for c, name := range [...]string{" vmcnt(", " expcnt(", " lgkmcnt("} {
		if waits[c] != NoWait {
			p.decimal(name, int(waits[c]))
			p.write(")")
		}
	}
}

func (p *printer) indexMode(imm int) {
	p.next()
	p.write("gpr_idx(")
	comma := ""
	for i, name := range [...]string{"SRC0", "SRC1", "SRC2", "DST"} {
		if imm>>i&1 != 0 {
			p.write(comma)
			p.write(name)
			comma = ","
		}
	}
	p.write(")")
}

func (p *printer) vector() {
	mods := p.in.Mods
	p.write(p.encodingSuffix())
	p.results()
	for i := range int(p.info.NumSrc) {
		p.modifiedSource(i)
	}
	if p.info.Format == VOP3P {
		p.packedControls()
	} else if mods&(opSels|OpSelDst) != 0 {
		p.bitList(" op_sel:[", mods/OpSel0&7|mods/OpSelDst&1<<p.info.NumSrc, p.info.NumSrc+1)
	}
	p.flag(Clamp, " clamp")
	p.write([...]string{"", " mul:2", " mul:4", " div:2"}[mods/Mul2&3])
	if mods&DPP != 0 {
		p.dppControl(p.in.DPPControl())
	} else if mods&SDWA != 0 {
		p.sdwaControl(p.in.SDWAControl())
	}
}

// encodingSuffix names the encoding of an instruction that has several.
func (p *printer) encodingSuffix() string {
	switch {
	case p.in.Mods&DPP != 0:
		return "_dpp"
	case p.in.Mods&SDWA != 0:
		return "_sdwa"
	case !p.in.Op.On(p.chip), layoutsOf(p.chip).short(p.info.opcode(p.chip)) == nil, p.info.onlyShort(), p.in.Op == VNop:
		return ""
	case fitsShort(p.in):
		return "_e32"
	}
	return "_e64"
}

func (p *printer) isPacked() bool { return p.info.Format == VOP3P && !p.in.Op.Is(Mixes) }

func (p *printer) modifiedSource(i int) {
	src, mods := p.in.Src[i], p.in.Mods>>i
	before, after := "", ""
	switch {
	case p.isPacked():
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
	for i := range count {
		p.decimal(prefix, int(bits>>i&1))
		prefix = ","
	}
	p.write("]")
}

func (p *printer) dppControl(c DPPControl) {
	switch name, n := c.Pattern.spelling(); {
	case c.Pattern < RowShiftLeft:
		for lane := range 4 {
			p.decimal(name, int(c.Pattern>>(2*lane)&3))
			name = ","
		}
		p.write("]")
	case n != 0:
		p.decimal(name, n)
	default:
		p.write(name)
	}
	p.hex(" row_mask:", int64(c.RowMask))
	p.hex(" bank_mask:", int64(c.BankMask))
	if c.ZeroInvalid {
		p.write(" bound_ctrl:1")
	}
}

// spelling returns the name of a pattern, empty if there is no such pattern, and the number after it, if any.
func (d DPPPattern) spelling() (name string, n int) {
	switch {
	case d < RowShiftLeft:
		return " quad_perm:[", 0
	case d < WaveShiftLeft && d&15 != 0:
		return [...]string{" row_shl:", " row_shr:", " row_ror:"}[d>>4&3], int(d & 15)
	case WaveShiftLeft <= d && d < RowMirror && d&3 == 0:
		return [...]string{" wave_shl:", " wave_rol:", " wave_shr:", " wave_ror:"}[d>>2&3], 1
	case RowMirror <= d && d <= RowBroadcast31:
		return [...]string{" row_mirror", " row_half_mirror", " row_bcast:15", " row_bcast:31"}[d&3], 0
	}
	return "", 0
}

func (p *printer) sdwaControl(c SDWAControl) {
	parts := [8]string{"DWORD", "BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1"}
	if p.info.Format != VOPC {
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
