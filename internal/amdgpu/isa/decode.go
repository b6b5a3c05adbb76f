package isa

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/simtc/simtc/internal/target"
)

// A Decoder reads the instructions of one chip. It can be shared.
type Decoder struct {
	chip *target.Chip
	ops  [numFormats][]Op // by opcode; all vector ALU instructions are under VOP3
}

// NewDecoder returns a decoder for an AMD chip.
func NewDecoder(chip *target.Chip) *Decoder {
	d := &Decoder{chip: chip}
	for op := range NumOps {
		if info := op.Info(); op.On(chip) {
			ops, opcode := &d.ops[opcodeSpace(info.Format)], int(info.opcode(chip))
			*ops = append(*ops, make([]Op, max(0, opcode+1-len(*ops)))...)
			(*ops)[opcode] = op
		}
	}
	return d
}

func opcodeSpace(f Format) Format {
	if f.IsShort() {
		return VOP3
	}
	return f
}

// Some prefixes begin with others, and the longer must be tried first.
var decodingOrder = [...]Format{SOP1, SOPC, SOPP, SOPK, SOP2, VOP1, VOPC, VOP2, VOP3P, VOP3, SMEM, DS, FLAT, GLOBAL, SCRATCH, MUBUF}

var errTruncated = errors.New("the code ends inside an instruction")

// Decode reads the instruction at the start of code and returns it with its size in bytes. Operands that
// it does not have are Off. The Imm of a branch is its distance in words from the next instruction.
func (d *Decoder) Decode(code []byte) (in Inst, size int, err error) {
	if len(code) < 4 {
		return in, 0, errTruncated
	}
	var padded [8]byte
	copy(padded[:], code)
	word := binary.LittleEndian.Uint64(padded[:])
	l, op := d.identify(word)
	if op == Invalid {
		return in, 0, fmt.Errorf("%#08x is not a known instruction of %s", uint32(word), d.chip.Name)
	}

	in = l.getOperands(word, op)
	size = int(l.bytes)
	switch extensible := l.format.IsShort() && d.chip.Generation >= target.GFX8; {
	case extensible && in.Src[0] == dppMarker:
		getDPP(word, &in)
		size = 8
	case extensible && in.Src[0] == sdwaMarker:
		getSDWA(d.chip, word, &in)
		size = 8
	case l.format == SMEM && op.Is(Load):
		size = l.getScalarOffset(word, &in)
	case in.HasLiteral():
		in.Literal, size = uint32(word>>32), 8
	}
	if size > len(code) {
		return in, 0, errTruncated
	}
	if err := verifyOperands(d.chip, &in, l); err != nil {
		return in, 0, fmt.Errorf("%#08x: %s: %w", uint32(word), op, err)
	}
	return in, size, nil
}

func (d *Decoder) identify(word uint64) (*layout, Op) {
	g := layoutsOf(d.chip)
	for _, format := range decodingOrder {
		l := g.of[format]
		if l == nil || uint32(word)&l.mask != l.prefix {
			continue
		}
		ops, opcode := d.ops[opcodeSpace(format)], l.opcode.get(word)+l.firstOpcode
		if int(opcode) >= len(ops) || format.IsShort() && opcode-l.firstOpcode >= l.numOpcodes {
			break
		}
		if format == VOP3 && ops[opcode].Info().Carry.Type != NoType {
			l = g.withCarry
		}
		return l, ops[opcode]
	}
	return nil, Invalid
}

func (l *layout) getOperands(word uint64, op Op) Inst {
	info := op.Info()
	in := Inst{Op: op, Dst: l.dst.operand(word, info.Dst), Carry: l.carry.operand(word, info.Carry), Mods: getFlags(l.flags, word)}
	for i, slot := range info.Src {
		in.Src[i] = l.srcField(info, i).operand(word, slot)
	}
	if info.usesImm() {
		in.Imm = int32(l.imm.get(word))
	}

	const noScalarBase = 0x7f
	switch l.format {
	case VOP3P:
		in.Mods &^= info.fixedOpSelHi()
	case GLOBAL, SCRATCH:
		if in.Src[1] == noScalarBase {
			in.Src[1] = Off
		} else if l.format == SCRATCH {
			in.Src[0] = Off
		}
	case MUBUF:
		if in.Mods&(OffEn|IdxEn|Addr64) == 0 {
			in.Src[0] = Off
		}
	}
	if l.format.IsVMEM() && op.Is(Atomic) && in.Mods&GLC == 0 {
		in.Dst = Off
	}
	return in
}

func (f field) operand(word uint64, slot Slot) Operand {
	switch {
	case slot.Type == NoType:
		return Off
	case slot.Class == LiteralOnly:
		return Literal
	case f.width == 0:
		return VCC
	case f.width == 8 && slot.Class&VGPR != 0:
		return V0 + Operand(f.get(word))
	}
	return Operand(f.get(word))
}

func (l *layout) getScalarOffset(word uint64, in *Inst) (size int) {
	switch {
	case word&l.constantOffsetBit() != 0:
		in.Src[1] = Off
	case in.Src[1] == Literal:
		in.Src[1], in.Imm = Off, int32(word>>32)*4
		return 8
	default:
		in.Imm = 0
	}
	if l == &smem9 && word&scalarOffsetEnable != 0 {
		in.Src[1] = Operand(secondScalarOffset.get(word))
	}
	return int(l.bytes)
}
