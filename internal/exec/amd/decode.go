package amd

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// An inst is an instruction that is ready to run.
type inst struct {
	isa.Inst
	offset, size uint64
	next, target *inst // the target is the last that it jumped to

	run        func(*wave, *inst) error // nil until it is decoded
	operations []operation              // of an ALU instruction: one, or one for each half if it is packed
	transfer   *transfer                // of a memory instruction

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
	decoded, size, err := m.decoder.Decode(m.image.Data[in.offset:][:len(part.data)])
	if err != nil {
		return err
	}
	in.Inst, in.size, in.isIndexed = decoded, uint64(size), decoded.Op.Is(isa.Indexed)
	in.next = m.fetch(in.offset + in.size)
	return m.compile(in)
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
	m.price(in)
	m.findHazards(in)
	return m.findSemantics(in)
}

func (m *machine) findSemantics(in *inst) error {
	switch format := in.Op.Info().Format; {
	case int(in.Op) < len(specials) && specials[in.Op] != nil:
		in.run = specials[in.Op]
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

// A mnemonic is the name of an instruction, taken apart. Semantics are found by the stem, so that
// v_min_i16, v_pk_min_u16 and s_min_i32 share theirs.
type mnemonic struct {
	stem   string // what is left without the unit, "pk" and the types
	packed bool
	result numberType // the first type in the name
	source numberType // the last
}

// A numberType is a word such as i16 in a mnemonic.
type numberType struct {
	kind byte // b, u, i or f
	bits uint8
}

func parseMnemonic(op isa.Op) (name mnemonic) {
	words := strings.Split(op.String(), "_")[1:]
	stem := words[:0]
	for i, word := range words {
		switch {
		case i == 0 && word == "pk":
			name.packed = true
		case !strings.Contains("buif", word[:1]) || len(word) == 1 || word[1] > '9':
			stem = append(stem, word)
		default:
			bits, _ := strconv.Atoi(word[1:])
			if name.source = (numberType{word[0], uint8(bits)}); name.result.kind == 0 {
				name.result = name.source
			}
		}
	}
	name.stem = strings.Join(stem, "_")
	return name
}

// A row gives the semantics of the instructions that have one of its stems.
type row[F any] struct {
	stems string // separated by spaces
	fn    F
}

func lookUp[F any](table []row[F], stem string) (fn F, found bool) {
	for _, r := range table {
		for s := range strings.SplitSeq(r.stems, " ") {
			if s == stem {
				return r.fn, true
			}
		}
	}
	return fn, false
}
