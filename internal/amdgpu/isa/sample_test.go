package isa

import (
	"math/rand/v2"

	"github.com/simtc/simtc/internal/target"
)

// samples returns, for each instruction of the chip, up to count random forms that Verify accepts.
func samples(chip *target.Chip, count int) [][]Inst {
	s := sampler{rand.New(rand.NewPCG(1, uint64(chip.Generation))), chip}
	var all [][]Inst
	for op := range NumOps {
		if !op.On(chip) || op.Info().Format == Pseudo {
			continue
		}
		var forms []Inst
		for try := 0; try < 200*count && len(forms) < count; try++ {
			if in := s.inst(op); Verify(chip, &in) == nil {
				forms = append(forms, in)
			}
		}
		all = append(all, forms)
	}
	return all
}

type sampler struct {
	*rand.Rand
	chip *target.Chip
}

func pick[T any](s sampler, choices ...T) T { return choices[s.IntN(len(choices))] }

// inst returns an instruction as Decode would spell it, though not always a valid one.
func (s sampler) inst(op Op) Inst {
	info := op.Info()
	in := Inst{Op: op, Dst: s.register(info.Dst), Carry: s.register(info.Carry)}
	for i, slot := range info.Src {
		in.Src[i] = s.source(slot)
		if isOptional(info.Format, i) && s.IntN(2) == 0 {
			in.Src[i] = Off
		}
	}
	if in.HasLiteral() {
		in.Literal = pick[uint32](s, 0x1234, 0x3c01, 0x7fff, 3)
		if info.Src[0].Type == I32 || info.Src[0].Type == F32 {
			in.Literal = pick(s, in.Literal, 0xdeadbeef, 0x3f800000)
		}
	}
	if info.Format.IsVALU() {
		s.vectorControls(&in)
	} else {
		in.Mods = Mods(s.Uint32()&s.Uint32()) & (GLC | SLC | GDS | OffEn | IdxEn | Addr64) & pick(s, 0, GLC, GLC|OffEn, ^Mods(0))
		in.Imm = s.imm(op)
	}
	if info.Format.IsVMEM() && op.Is(Atomic) {
		in.Dst = pick(s, in.Dst, in.Src[3], Off)
	}
	return in
}

func (s sampler) register(slot Slot) Operand {
	switch {
	case slot.Type == NoType:
		return Off
	case slot.Class&VGPR != 0:
		return V0 + Operand(s.IntN(256))
	case slot.Type == Mask && s.IntN(3) > 0:
		return VCC
	}
	return pick(s, Operand(s.IntN(102)), Operand(4*s.IntN(25)), pick(s, VCC, VCCHi, M0, Exec))
}

func (s sampler) source(slot Slot) Operand {
	if slot.Class&(Inline|LiteralOnly) == 0 || slot.Class == Any && s.IntN(3) > 0 {
		return s.register(slot)
	}
	constant := InlineInt(s.IntN(81) - 16)
	if slot.Type != I16 && slot.Type != PackedI16 && s.IntN(2) == 0 {
		constant = firstFloat + Operand(s.IntN(len(inlineFloats)))
	}
	return pick(s, s.register(Slot{Type: I32, Class: SGPR}), constant, Literal)
}

func (s sampler) vectorControls(in *Inst) {
	in.Mods = Mods(s.Uint32()) & in.Op.Info().meaningfulMods(s.chip) &^ (DPP | SDWA) & pick(s, 0, negs|abses, ^Mods(0))
	switch s.IntN(5) {
	case 0:
		in.Mods |= DPP
		in.Imm = DPPControl{DPPPattern(pick(s, 0, 0xc0) + s.IntN(0x84)), uint8(s.IntN(16)), uint8(s.IntN(16)), s.IntN(2) == 0, false}.Imm()
	case 1:
		var c SDWAControl
		if in.Op.Info().Format != VOPC {
			c.Dst, c.Unused = Part(s.IntN(numParts)), Unused(s.IntN(3))
		}
		for i := range min(in.Op.Info().NumSrc, 2) {
			c.Src[i], c.Signed[i] = Part(s.IntN(numParts)), s.IntN(3) == 0
		}
		in.Mods |= SDWA
		in.Imm = c.Imm()
	}
}

func (s sampler) imm(op Op) int32 {
	switch info := op.Info(); {
	case !info.usesImm():
		return 0
	case op == SWaitcnt:
		return int32(int16(Waits{uint8(s.IntN(70)), uint8(s.IntN(9)), uint8(s.IntN(20))}.Imm(s.chip)))
	case info.Format == SOPK, op.Is(Branch):
		return int32(int16(s.Uint32()))
	case info.Format.IsSALU():
		return s.Int32N(16)
	}
	return pick(s, 0, s.Int32N(256)*4, s.Int32N(1<<13)-1<<12, s.Int32N(1<<16), s.Int32N(1<<19)*4-1<<20)
}
