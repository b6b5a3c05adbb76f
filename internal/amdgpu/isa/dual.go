package isa

import (
	"errors"
	"slices"

	"github.com/simtc/simtc/internal/target"
)

// A VOPD instruction is two short vector instructions that issue together, and that both read their sources
// before either writes. The source is the RDNA3 manual, "Dual Issue VALU".

// dualOps holds the instructions that can be paired, by their opcodes. Those from numFirstOps can only be second.
var dualOps = [...]Op{
	VFmacF32, VFmaakF32, VFmamkF32, VMulF32, VAddF32, VSubF32, VSubrevF32, VMulLegacyF32, VMovB32, VCndmaskB32,
	VMaxF32, VMinF32, VDot2cF32F16, numFirstOps: VAddU32, VLshlrevB32, VAndB32,
}

const numFirstOps = 16

func dualOpcode(op Op) uint32 { return uint32(slices.Index(dualOps[:], op)) }

// CanBeDual reports whether an instruction can be a part of some pair, and whether it can be the first.
func CanBeDual(chip *target.Chip, in *Inst) (can, first bool) {
	if !in.Op.Is(Pairs) || in.Mods&^Dual != 0 || !chip.Has(target.DualIssue) || chip.WaveSize != 32 {
		return false, false
	}
	if in.Op == VCndmaskB32 && in.Src[2] != VCC || in.Op != VMovB32 && in.Op != VFmamkF32 && !in.Src[1].IsVGPR() {
		return false, false
	}
	return true, !slices.Contains(dualOps[numFirstOps:], in.Op)
}

// FitTogether reports whether the registers of two instructions that CanBeDual allow them to be a pair.
// It does not ask whether one depends on the other.
func FitTogether(chip *target.Chip, x, y *Inst) bool {
	if (x.Dst^y.Dst)&1 == 0 {
		return false
	}
	a, b := x.dualPorts(), y.dualPorts()
	if x.Op == VMovB32 && y.Op == VMovB32 && chip.Generation >= target.GFX12 {
		b = [3]Operand{Off, Off, y.Src[0]}
	}
	for i, banks := range [...]Operand{4, 4, 2} {
		if a[i].IsVGPR() && b[i].IsVGPR() && a[i]%banks == b[i]%banks {
			return false
		}
	}
	if x.Src[0].IsVGPR() && y.Src[0].IsVGPR() && x.Literal == y.Literal {
		return true // at most vcc and a literal
	}
	if x.HasLiteral() && y.HasLiteral() && x.Literal != y.Literal {
		return false
	}
	var values scalarValues
	values.add(x, 1)
	values.add(y, 1)
	return values.count <= 2
}

// dualPorts returns what the instruction reads through each of the three ports of the register file.
func (in *Inst) dualPorts() [3]Operand {
	switch {
	case in.Op == VMovB32:
		return [3]Operand{in.Src[0], Off, Off}
	case in.Op == VFmamkF32:
		return [3]Operand{in.Src[0], Off, in.Src[2]}
	case in.Op.Is(Accumulates):
		return [3]Operand{in.Src[0], in.Src[1], in.Dst}
	}
	return [3]Operand{in.Src[0], in.Src[1], Off}
}

// VerifyDual says why two instructions that Verify accepts cannot be a pair, or returns nil.
func VerifyDual(chip *target.Chip, x, y *Inst) error {
	_, first := CanBeDual(chip, x)
	if second, _ := CanBeDual(chip, y); !first || !second || !FitTogether(chip, x, y) {
		return errors.New(string(AppendDualText(nil, chip, x, y)) + ": they cannot issue together")
	}
	return nil
}

// EncodeDual appends the encoding of a pair.
func EncodeDual(code []byte, chip *target.Chip, x, y *Inst) []byte {
	w := word{uint64(dualX.prefix)}
	w.put(dualX.opcode, dualOpcode(x.Op))
	w.put(dualY.opcode, dualOpcode(y.Op))
	literals := bit(w.putOperands(chip, &dualX, x)) | bit(w.putOperands(chip, &dualY, y))
	return w.append(code, dualX.bytes+4*uint8(literals))
}

// getDual returns one instruction of a pair. Its Op is Invalid if the opcode is not known.
func (w *word) getDual(chip *target.Chip, l *layout) Inst {
	opcode := int(w.get(l.opcode))
	if opcode >= len(dualOps) {
		return Inst{}
	}
	in := w.getOperands(chip, l, dualOps[opcode])
	if l == &dualY {
		in.Dst = V0 + Operand(w.get(l.dst)|^w.get(dualX.dst)&1)
	}
	if in.HasLiteral() {
		in.Literal = w.get(l.trailer())
	}
	return in
}

// AppendDualText appends a pair in LLVM's assembly syntax.
func AppendDualText(text []byte, chip *target.Chip, x, y *Inst) []byte {
	for _, in := range [...]*Inst{x, y} {
		p := newPrinter(text, chip, in)
		p.write("v_dual")
		p.write(in.Op.Mnemonic(chip)[len("v"):])
		p.results()
		if p.sources(0, 1); in.Op != VCndmaskB32 {
			p.sources(2)
		}
		text = append(p.text, " :: "...)
	}
	return text[:len(text)-len(" :: ")]
}
