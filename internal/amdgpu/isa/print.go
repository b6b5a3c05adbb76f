package isa

import (
	"strconv"

	"github.com/simtc/simtc/internal/target"
)

// Text returns the instruction in assembly.
func (in *Inst) Text(chip *target.Chip) string { return string(AppendText(nil, chip, in)) }

// AppendText appends the instruction in LLVM's assembly syntax, so that it assembles to what Encode gives.
func AppendText(text []byte, chip *target.Chip, in *Inst) []byte {
	p := newPrinter(text, chip, in)
	p.write(in.Op.Mnemonic(chip))
	switch format := p.info.Format; {
	case format.IsSALU():
		p.scalar()
	case format.IsVALU():
		p.vector()
	case format == SMEM:
		p.scalarMemory()
	default:
		p.vectorMemory()
	}
	return p.text
}

type printer struct {
	text      []byte
	chip      *target.Chip
	in        *Inst
	info      *Info
	separator string // goes before the next operand
}

func newPrinter(text []byte, chip *target.Chip, in *Inst) printer {
	return printer{text: text, chip: chip, in: in, info: in.Op.Info(), separator: " "}
}

func (p *printer) write(s string) { p.text = append(p.text, s...) }

func (p *printer) decimal(prefix string, n int) {
	p.text = strconv.AppendInt(append(p.text, prefix...), int64(n), 10)
}

func (p *printer) hex(prefix string, n int64) {
	p.write(prefix)
	if n < 0 {
		p.write("-")
	}
	p.text = strconv.AppendInt(append(p.text, "0x"...), max(n, -n), 16)
}

// next starts an operand.
func (p *printer) next() {
	p.write(p.separator)
	p.separator = ", "
}

// flag writes text if the instruction has one of the modifiers.
func (p *printer) flag(mods Mods, text string) {
	if p.in.Mods&mods != 0 {
		p.write(text)
	}
}

func (p *printer) results() {
	if p.info.Dst.Type != NoType && p.in.Dst != Off && !p.info.writesOnlyExec(p.chip) {
		p.next()
		p.operand(p.in.Dst, p.info.Dst)
		p.half(p.in.Dst, p.info.Dst, OpSelDst)
	}
	if p.info.Carry.Type != NoType {
		p.next()
		p.operand(p.in.Carry, p.info.Carry)
	}
}

// sources writes those of the sources that the instruction has, in that order.
func (p *printer) sources(order ...int) {
	for _, i := range order {
		if slot := p.info.Src[i]; slot.Type != NoType {
			slot.Dwords = p.in.SrcDwords(i)
			p.next()
			p.operand(p.in.Src[i], slot)
		}
	}
}

func (p *printer) operand(o Operand, slot Slot) {
	switch slot.Dwords = slot.Width(p.chip); {
	case o.IsVGPR():
		p.registers("v", int(o-V0), slot.Dwords)
	case o.IsAGPR():
		p.registers("a", int(o-A0), slot.Dwords)
	case int(o) < NumSGPRs(p.chip):
		p.registers("s", int(o), slot.Dwords)
	case TTMP0 <= o && o < M0:
		p.registers("ttmp", int(o-TTMP0), slot.Dwords)
	case o == Literal:
		p.literal(slot)
	case o == inverseTwoPi && slot.Dwords == 2 && slot.Type != PackedF32 && slot.Type != HalfSums:
		p.write("0.15915494309189532")
	case o.IsInline() && o >= firstFloat:
		p.write(inlineFloats[o-firstFloat].text)
	case o.IsInline():
		p.decimal("", int(int64(o.InlineBits(I64))))
	case o.IsSGPR() && o&^1 != M0:
		p.write(p.specialName(o &^ 1))
		if slot.Dwords == 1 {
			p.write([...]string{"_lo", "_hi"}[o&1])
		}
	default:
		p.write(p.specialName(o))
	}
}

func (p *printer) registers(file string, first int, count uint8) {
	p.write(file)
	if count <= 1 {
		p.decimal("", first)
		return
	}
	p.decimal("[", first)
	p.decimal(":", first+int(count)-1)
	p.write("]")
}

func (p *printer) specialName(o Operand) string {
	switch o {
	case VCC:
		return "vcc"
	case FlatScratch(p.chip):
		return "flat_scratch"
	case XNACKMask:
		return "xnack_mask"
	case Null:
		return "null"
	case M0:
		return "m0"
	case Exec:
		return "exec"
	case SharedBase, SharedLimit, PrivateBase, PrivateLimit:
		return [...]string{"src_shared_base", "src_shared_limit", "src_private_base", "src_private_limit"}[o-SharedBase]
	case VCCZ, ExecZ, SCC:
		return [...]string{"src_vccz", "src_execz", "src_scc"}[o-VCCZ]
	case Off:
		return "off"
	}
	return "?" + strconv.Itoa(int(o))
}

func (p *printer) literal(slot Slot) {
	// An assembler would shorten a literal that has an inline form, unless told not to.
	if _, inline := Constant(p.chip, uint64(p.in.Literal), slot.Type); inline && slot.Class != LiteralOnly {
		p.hex("lit(", int64(p.in.Literal))
		p.write(")")
		return
	}
	p.hex("", int64(p.in.Literal))
}
