package isa

import (
	"math/rand/v2"

	"github.com/simtc/simtc/internal/target"
)

// samples returns, for each instruction of the chip, up to count random forms that Verify accepts.
func samples(chip *target.Chip, count int) [][]Inst {
	s := sampler{rand.New(rand.NewPCG(1, uint64(chip.Set)<<8|uint64(chip.WaveSize))), chip}
	var all [][]Inst
	for op := range NumOps {
		if !op.On(chip) || op.Info().Format == Pseudo {
			continue
		}
		var forms []Inst
		for try := 0; try < 200*count && len(forms) < count; try++ {
			if in := s.inst(op); firstFault(chip, &in) == nil {
				forms = append(forms, in)
			}
		}
		all = append(all, forms)
	}
	return all
}

// samplePairs returns a few forms of every pair of instructions that can issue together.
func samplePairs(chip *target.Chip) (pairs [][2]Inst) {
	s := sampler{rand.New(rand.NewPCG(2, uint64(chip.Set))), chip}
	part := func(op Op) Inst {
		for {
			in := s.inst(op)
			if can, _ := CanBeDual(chip, &in); can && firstFault(chip, &in) == nil {
				return in
			}
		}
	}
	for _, first := range dualOps[:numFirstOps] {
		for _, second := range dualOps {
			for found := 0; found < 4 && first.On(chip) && second.On(chip); {
				if x, y := part(first), part(second); VerifyDual(chip, &x, &y) == nil {
					x.Mods = Dual
					pairs, found = append(pairs, [2]Inst{x, y}), found+1
				}
			}
		}
	}
	return pairs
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
		in.Mods = Mods(s.Uint32()&s.Uint32()) & (GLC | SLC | DLC | ScopeSystem | GDS | OffEn | IdxEn | Addr64) &
			pick(s, 0, GLC, GLC|OffEn, GLC|SLC|DLC, GLC|SLC|ScopeSystem, ^Mods(0))
	}
	if in.Mods&extensions == 0 || !info.Format.IsVALU() {
		in.Imm = s.imm(op)
	}
	if info.writesOnlyExec(s.chip) {
		in.Dst = Exec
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
	case slot.Class == AGPR, slot.Class&VGPR != 0 && slot.Class != Any && s.chip.Has(target.AccRegisters) && s.IntN(3) == 0:
		return A0 + Operand(s.IntN(256))
	case slot.Class&VGPR != 0:
		return V0 + Operand(s.IntN(pick(s, 128, 256)))
	case slot.Type == Mask && s.IntN(3) > 0:
		return VCC
	}
	return pick(s, Operand(s.IntN(NumSGPRs(s.chip))), Operand(4*s.IntN(25)), pick(s, VCC, VCCHi, M0, Null, Exec))
}

func (s sampler) source(slot Slot) Operand {
	if slot.Class&(Inline|LiteralOnly) == 0 || slot.Class&VGPR != 0 && s.IntN(3) > 0 {
		return s.register(slot)
	}
	constant := InlineInt(s.IntN(81) - 16)
	if slot.Type != I16 && slot.Type != PackedI16 && s.IntN(2) == 0 {
		constant = firstFloat + Operand(s.IntN(len(inlineFloats)))
	}
	return pick(s, s.register(Slot{Type: I32, Class: SGPR}), constant, Literal)
}

func (s sampler) vectorControls(in *Inst) {
	in.Mods = Mods(s.Uint32()) & (in.Op.Info().vectorMods(s.chip) | in.halfMods(s.chip)) &^ (extensions | Dual) &
		pick(s, 0, negs|abses, opSels|OpSelDst, ^Mods(0))
	if info := in.Op.Info(); info.Format == VOP3P && in.Op.Is(Dot) && s.chip.Set != target.Vega {
		in.Mods |= opSelHis &^ info.fixedOpSelHi()
	}
	switch s.IntN(6) {
	case 2:
		in.Mods |= DPP8
		in.Imm = s.Int32N(2 * DPP8FetchInactive)
	case 0:
		in.Mods |= DPP
		in.Imm = DPPControl{DPPPattern(pick(s, 0, 0x100) + s.IntN(0x70)), uint8(s.IntN(16)), uint8(s.IntN(16)), s.IntN(2) == 0, s.IntN(4) == 0}.Imm()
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
	case info.Format == MFMA:
		return pick(s, 0, s.Int32N(1<<10))
	case info.Format == VOP3:
		return s.Int32N(256)
	case info.Format == SOPK, op.Is(Branch):
		return int32(int16(s.Uint32()))
	case info.Format.IsSALU():
		return s.Int32N(16)
	}
	return pick(s, 0, s.Int32N(256)*4, s.Int32N(1<<13)-1<<12, s.Int32N(1<<16), s.Int32N(1<<19)*4-1<<20, s.Int32N(1<<24)-1<<23)
}
