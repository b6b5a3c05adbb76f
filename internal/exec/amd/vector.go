package amd

import (
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/softfloat"
)

// A denormalRule says when an instruction takes denormals for zero.
type denormalRule uint8

const (
	flushByMode denormalRule = iota
	flushAlways
	flushNever
	flushResultByMode
)

// A vectorResult is the steps that turn what a laneFunc returns into a register.
type vectorResult struct {
	denormals    denormalRule
	resultFormat softfloat.Format // zero for an integer
	narrow       bool             // from a single to a half, first
	place        field            // in the register; zero for all of it
	register     isa.Operand      // after Dst
	keep         uint32           // the bits of the register that stay
}

func (m *machine) compileVector(in *inst) error {
	name := parseMnemonic(in.Op)
	if dst := in.Op.Info().Dst; dst.Dwords > 2 || dst.Type == isa.I64 && in.Mods&isa.Clamp != 0 {
		return errNoSemantics
	}
	in.run, in.operations = (*wave).runVector, make([]operation, 1+bit(name.packed))
	for half := range in.operations {
		op := &in.operations[half]
		if !op.findVector(in, name) {
			return errNoSemantics
		}
		op.denormals = m.denormalRule(in, name)
		for i := range int(in.Op.Info().NumSrc) {
			op.sources = append(op.sources, op.vectorSource(in, i, half == 1))
		}
		if in.Op == isa.VPkMovB32 { // each half comes from its own source
			op.sources = []source{singleOf(newSource(in, in.Src[half], in.Op.Info().Src[half], false), in.Mods&(isa.OpSel0<<half) != 0)}
		}
		if in.Op.Is(isa.Accumulates) && !in.Op.Is(isa.Mixes) {
			s := newSource(in, in.Dst, in.Op.Info().Dst, false)
			if s.format = op.Format; half == 1 || in.Mods&isa.OpSelDst != 0 {
				s.part = halfField(true)
			}
			op.sources = append(op.sources, s)
		}
		m.placeResult(in, op, name, half == 1)
	}
	if info := in.Op.Info(); info.Format.IsSALU() || info.Dst.Class == isa.SGPR && info.Dst.Type != isa.Mask {
		in.run = (*wave).runOnce
	} else if in.shortcut = shortcutFor(in); in.shortcut != nil {
		in.run = (*wave).runShortcut
	}
	return nil
}

func (op *operation) findVector(in *inst, name mnemonic) bool {
	info, stem := in.Op.Info(), name.stem
	op.alu = alu{bits: name.source.bits, signed: name.source.kind == 'i', result: name.result}
	op.truthTable = uint8(in.Imm)
	if info.Dst.Type.IsFloat() && (info.Dst.Type != isa.PackedF16 || name.packed) && in.Op != isa.VPkMovB32 {
		op.resultFormat = formatOf(bitsOf(info.Dst.Type))
	}
	switch {
	case in.Op.Is(isa.Mixes):
		op.Format, op.narrow = softfloat.Single, info.Dst.Type == isa.F16
		return op.find(stem[:len("mad_mix")], floatOps)
	case in.Op == isa.VCvtF32Bf16:
		op.Format = softfloat.BFloat
		return op.find("cvt", floatOps)
	case name.source.kind == 'f':
		if stem == "cvt_pk" && name.result.bits == 16 {
			stem = "cvt_pair"
		}
		if op.Format = formatOf(op.bits); op.Format == softfloat.Half {
			stem = strings.TrimSuffix(stem, "_legacy") // these differ only in how they write the result
		}
		return op.find(stem, floatOps)
	case name.result.kind == 'f':
		return op.find(stem, fromIntegerOps)
	case in.Op == isa.VCvtI32I16 || in.Op == isa.VCvtU32U16:
		stem = "mov"
	}
	return op.find(stem, integerOps)
}

func (m *machine) denormalRule(in *inst, name mnemonic) denormalRule {
	switch stem := name.stem; {
	case strings.HasPrefix(stem, "mad"), strings.HasPrefix(stem, "mac"),
		in.Op.Is(isa.Transcendental) && name.source.bits == 32 && stem != "sin" && stem != "cos":
		return flushAlways
	case strings.HasSuffix(stem, "class"), in.Op == isa.VCvtF32Bf16,
		m.rules.minMaxKeepDenormals && (strings.HasPrefix(stem, "min") || strings.HasPrefix(stem, "max") || stem == "med3"):
		return flushNever
	case stem == "div_fmas":
		return flushResultByMode
	}
	return flushByMode
}

func (op *operation) vectorSource(in *inst, i int, isHigh bool) source {
	info := in.Op.Info()
	has := func(first isa.Mods) bool { return in.Mods&(first<<i) != 0 }
	slot, negate, absolute := info.Src[i], has(isa.Neg0), has(isa.Abs0)
	mixesHalf := in.Op.Is(isa.Mixes) && has(isa.OpSelHi0)
	if in.Op.Is(isa.Mixes) && !mixesHalf {
		slot.Type = isa.F32
	}
	s := newSource(in, in.Src[i], slot, op.signed || in.Op == isa.VLdexpF16 && i == 1)
	switch {
	case in.Mods&isa.SDWA != 0 && i < 2:
		control := in.SDWAControl()
		s.part = partField(control.Src[i], control.Signed[i])
		s.extend.bits = min(bitsOf(slot.Type), 32)
	case in.Op.Is(isa.Mixes):
		if s.widen = mixesHalf; mixesHalf {
			s.part = halfField(has(isa.OpSel0))
		}
	case slot.Type == isa.PackedF32:
		selector := choose(isHigh, uint64(isa.OpSelHi0), uint64(isa.OpSel0))
		s, negate, absolute = singleOf(s, has(isa.Mods(selector))), isHigh && absolute || !isHigh && negate, false
	case in.Op == isa.VPkFmacF16, in.Op == isa.SCvtHiF32F16:
		s.part = halfField(isHigh || in.Op == isa.SCvtHiF32F16)
	case isHigh:
		s.part, negate, absolute = halfField(has(isa.OpSelHi0)), has(isa.NegHi0), false
	case info.Format == isa.VOP3P && bitsOf(slot.Type) == 16:
		s.part, absolute = halfField(has(isa.OpSel0)), false
	case has(isa.OpSel0) && bitsOf(slot.Type) == 16:
		s.part = halfField(true)
	}
	if op.bits == 24 && i < 2 {
		s.extend.bits = op.bits
	}
	if in.Op == isa.VLshlAddU64 && i == 1 {
		s.extend.bits = 3
	}
	if slot.Type.IsFloat() {
		s.format = formatOf(bitsOf(slot.Type))
	}
	s.setSign(absolute, negate)
	return s
}

// placeResult decides which bits of its register an operation writes. Before gfx10 a 16-bit result
// clears the high half, except in the instructions that came with gfx9.
func (m *machine) placeResult(in *inst, op *operation, name mnemonic, isHigh bool) {
	info := in.Op.Info()
	keeps := false
	switch {
	case name.packed && info.Dst.Type == isa.PackedF32:
		op.register = isa.Operand(bit(isHigh))
	case name.packed:
		op.place, keeps = halfField(isHigh), isHigh
	case isHalf(info.Dst.Type):
		op.place = halfField(in.Mods&isa.OpSelDst != 0 || strings.HasSuffix(name.stem, "mixhi"))
		keeps = in.Op.Is(isa.SelectsHalves|isa.Mixes) || m.rules.keepsOtherHalf && in.Mods&isa.SDWA == 0 ||
			m.rules.madKeepsHighHalf && info.Format == isa.VOP2 && op.denormals == flushAlways
	}
	if control := in.SDWAControl(); in.Mods&isa.SDWA != 0 && control.Dst != isa.Dword {
		op.place, keeps = partField(control.Dst, control.Unused == isa.SignExtend), control.Unused == isa.Preserve
	}
	if keeps {
		op.keep = ^uint32(lowBits(uint64(op.place.bits)) << op.place.offset)
	}
}
