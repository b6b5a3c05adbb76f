package isa

func (p *printer) scalar() {
	op, imm := p.in.Op, int(uint16(p.in.Imm))
	p.results()
	if op == SSetregB32 || op == SSetregImm32B32 {
		p.hardwareField(imm)
		p.sources(0)
		return
	}
	p.sources(0, 1, 2)
	switch {
	case !op.Is(HasImm):
	case op == SGetregB32:
		p.hardwareField(imm)
	case op == SWaitcnt:
		p.waits()
	case op == SWaitcntVscnt:
		p.hex(" null, ", int64(imm))
	case op == SBarrierWait:
		p.decimal(p.separator, int(int16(imm)))
	case op == SSetGprIdxOn || op == SSetGprIdxMode:
		p.indexMode(imm)
	case op.Is(Branch|Call) || op == LoadAddress:
		p.decimal(p.separator, int(p.in.Imm))
	case p.info.Format == SOPK, op == SDelayAlu, op == SWaitcntDepctr, op.Is(Awaits):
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
