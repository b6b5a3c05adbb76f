package amd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/matrix"
	"github.com/simtc/simtc/internal/target"
)

// An inst is an instruction that is ready to run.
type inst struct {
	isa.Inst
	offset, size uint64
	next, target *inst // the target is where it last jumped

	run        func(*wave, *inst) error // nil until it is decoded
	operations []operation              // of an ALU instruction: one, or one for each half if it is packed
	transfer   *transfer                // of a memory instruction
	product    matrix.Product
	shortcut   shortcut
	pair       *[2]inst // of a VOPD instruction

	sources       [4]isa.Range // empty unless they are registers
	reads, writes []isa.Range
	hazardFacts

	unit    unit
	cycles  uint64
	counter *uint64 // in the statistics

	isIndexed bool
	variants  map[uint32]*inst // with its registers shifted, by m0
}

var errNoSemantics = errors.New("the emulator does not implement this instruction")

// fetch returns the instruction at an offset in the image, which may not be decoded yet.
func (m *machine) fetch(offset uint64) *inst {
	if m.code[offset] == nil {
		m.code[offset] = &inst{offset: offset}
	}
	return m.code[offset]
}

// decode fills an instruction in, when it is first reached.
func (m *machine) decode(in *inst) error {
	part := m.object.partAt(in.offset)
	if !part.isCode || in.offset%4 != 0 {
		return fmt.Errorf("control reaches %#x, where there is no code", m.image.Base+in.offset)
	}
	code := m.image.Data[in.offset:][:len(part.data)]
	decoded, size, err := m.decoder.Decode(code)
	if err != nil {
		return err
	}
	if decoded.Op == isa.BufferWbl2 && m.chip.Set == target.CDNA2 {
		decoded.Mods &^= isa.GLC // LLVM sets it, although it means nothing there
	}
	in.Inst, in.size, in.isIndexed = decoded, uint64(size), decoded.Op.Is(isa.Indexed)
	in.next = m.fetch(in.offset + in.size)
	if in.Mods&isa.Dual != 0 {
		return m.compilePair(in, m.decoder.DecodeSecond(code))
	}
	return m.compile(in)
}

// compilePair prepares a VOPD instruction, which to the checks is one that reads and writes what both halves do.
func (m *machine) compilePair(in *inst, second isa.Inst) error {
	in.pair = &[2]inst{{Inst: in.Inst}, {Inst: second}}
	for i := range in.pair {
		half := &in.pair[i]
		half.Mods &^= isa.Dual
		if err := m.compile(half); err != nil {
			return err
		}
		in.reads, in.writes = append(in.reads, half.reads...), append(in.writes, half.writes...)
	}
	if err := isa.VerifyDual(m.chip, &in.pair[0].Inst, &in.pair[1].Inst); err != nil {
		return err
	}
	m.price(in)
	m.findHazards(in)
	in.run = (*wave).runPair
	return nil
}

// compile derives from in.Inst all that is needed to check it and to run it.
func (m *machine) compile(in *inst) error {
	if err := isa.Verify(m.chip, &in.Inst); err != nil {
		return err
	}
	var reads, writes isa.Ranges
	in.reads, in.writes = slices.Clone(in.Reads(m.chip, &reads)), slices.Clone(in.Writes(m.chip, &writes))
	if err := m.checkRegisters(slices.Concat(in.reads, in.writes)); err != nil {
		return err
	}
	for i, o := range in.Src[:in.Op.Info().NumSrc] {
		if o.IsRegister() {
			in.sources[i] = in.Source(m.chip, i)
		}
	}
	if err := m.checkErrata(in); err != nil {
		return err
	}
	if in.Op.Is(isa.Multiplies) {
		in.product = in.Op.Product(m.chip)
	}
	m.price(in)
	m.findHazards(in)
	return m.findSemantics(in)
}

func (m *machine) findSemantics(in *inst) error {
	switch format := in.Op.Info().Format; {
	case int(in.Op) < len(specials) && specials[in.Op] != nil:
		in.run = specials[in.Op]
		return nil
	case in.Op.Is(isa.Multiplies):
		in.run = (*wave).multiplyMatrices
		return nil
	case in.Op.Is(isa.Awaits):
		in.run = (*wave).waitForCounters
		return nil
	case in.Op.Is(isa.Dot | isa.PicksByte):
		m.compileNarrow(in)
		return nil
	case format.IsSALU():
		return m.compileScalar(in)
	case format.IsVALU():
		return m.compileVector(in)
	}
	return m.compileMemory(in)
}

func (m *machine) text(in *inst) string {
	if in.size == 0 {
		return "(no instruction)"
	}
	if in.pair != nil {
		return string(isa.AppendDualText(nil, m.chip, &in.pair[0].Inst, &in.pair[1].Inst))
	}
	return in.Text(m.chip)
}

// indexed returns an instruction with m0 added to the numbers of some of its registers: a movrel, or any
// vector instruction after s_set_gpr_idx_on ("Vega" ISA, 6.6).
func (w *wave) indexed(in *inst) (*inst, error) {
	const source0, result = 1, 8
	m0, info := w.s[isa.M0], in.Op.Info()
	index, shifted := bitField(m0, 0, 8), bitField(m0, 12, 4)
	switch name := info.Name; {
	case in.isIndexed:
		index, shifted = m0, uint32(bit(!strings.Contains(name, "reld"))*source0|bit(strings.Contains(name, "d_"))*result)
	case !info.Format.IsVALU():
		return in, nil
	}
	if variant := in.variants[m0]; variant != nil {
		return variant, nil
	}
	variant := &inst{Inst: in.Inst, offset: in.offset, size: in.size}
	for i, o := range [...]*isa.Operand{&variant.Src[0], &variant.Src[1], &variant.Src[2], &variant.Dst} {
		limit := uint64(isa.NumOperands)
		switch {
		case shifted>>i&1 == 0, info.Format.IsVALU() && !o.IsVGPR():
			continue
		case o.IsSGPR():
			limit = uint64(isa.NumSGPRs(w.chip))
		}
		if uint64(*o)+uint64(index) >= limit {
			return nil, fmt.Errorf("the index %d leads beyond the last register", index)
		}
		*o += isa.Operand(index)
	}
	if in.variants == nil {
		in.variants = map[uint32]*inst{}
	}
	in.variants[m0] = variant
	return variant, w.compile(variant)
}
