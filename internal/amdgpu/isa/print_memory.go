package isa

import "github.com/simtc/simtc/internal/target"

func (p *printer) scalarMemory() {
	p.results()
	if !p.in.Op.Is(Load) {
		return
	}
	p.sources(0)
	if p.in.Src[1] == Off {
		p.hex(", ", int64(p.in.Imm>>layoutsOf(p.chip).of[SMEM].imm.scale))
	} else if p.sources(1); p.in.Imm != 0 {
		p.hex(" offset:", int64(p.in.Imm))
	}
	p.cachePolicy()
}

func (p *printer) vectorMemory() {
	switch {
	case p.info.comparesLast(p.chip):
		p.results()
		p.sources(0, 2, 1)
	case p.info.Format == DS:
		p.results()
		p.sources(0, 1, 2)
	case p.info.Format != MUBUF:
		p.results()
		p.sources(0, 2, 1)
	default:
		if p.in.Op.Is(Load) {
			p.results()
		}
		if p.sources(3, 0, 1); p.chip.Generation >= target.GFX12 && p.in.Src[2] == Zero {
			p.write(", null")
		} else {
			p.sources(2)
		}
	}
	p.flag(IdxEn, " idxen")
	p.flag(OffEn, " offen")
	p.flag(Addr64, " addr64")
	if p.in.Op.Is(TwoOffsets) {
		p.offset(" offset0:", p.in.Imm&0xff)
		p.offset(" offset1:", p.in.Imm>>8)
	} else if p.info.usesImm() {
		p.offset(" offset:", p.in.Imm)
	}
	p.cachePolicy()
	p.flag(GDS, " gds")
}

func (p *printer) offset(name string, n int32) {
	if n != 0 {
		p.decimal(name, int(n))
	}
}

func (p *printer) cachePolicy() {
	switch {
	case p.chip.Generation >= target.GFX12:
		p.temporalHint()
		p.write([...]string{"", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS"}[p.in.Mods/ScopeEngine&3])
	case p.chip.Set >= target.CDNA3 && p.chip.Set <= target.CDNA4 && p.info.Format != SMEM:
		p.flag(SC0, " sc0")
		p.flag(NT, " nt")
		p.flag(SC1, " sc1")
	default:
		p.flag(GLC, " glc")
		p.flag(SLC, " slc")
		p.flag(DLC, " dlc")
	}
}

func (p *printer) temporalHint() {
	hint := p.in.Mods/GLC&3 | p.in.Mods/DLC&1<<2
	kind, names := " th:TH_LOAD_", [8]string{1: "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT"}
	switch {
	case hint == 0:
		return
	case p.in.Op.Is(Atomic):
		kind, names = " th:TH_ATOMIC_", [8]string{1: "RETURN", "NT", "NT_RETURN"}
	case p.in.Op.Is(Store):
		kind, names[3] = " th:TH_STORE_", "WB"
	}
	if !p.in.Op.Is(Atomic) && p.in.Mods&ScopeSystem == ScopeSystem {
		names[3] = "BYPASS"
	}
	p.write(kind)
	p.write(names[hint])
}
