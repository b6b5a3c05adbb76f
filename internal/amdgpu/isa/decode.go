package isa

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/simtc/simtc/internal/target"
)

// A Decoder reads the instructions of one chip. It can be shared.
type Decoder struct {
	chip *target.Chip
	ops  [numFormats][]Op // by opcode; see opcodeSpace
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
	switch {
	case f.IsShort():
		return VOP3
	case f == WMMA, f == MFMA:
		return VOP3P
	}
	return f
}

// Some prefixes begin with others, and the longer must be tried first.
var decodingOrder = [...]Format{SOP1, SOPC, SOPP, SOPK, SOP2, VOP1, VOPC, VOP2, VOP3P, VOP3, SMEM, DS, FLAT, GLOBAL, SCRATCH, MUBUF}

var errTruncated = errors.New("the code ends inside an instruction")

// Decode reads the instruction at the start of code and returns it with its size in bytes. Operands that
// it does not have are Off. The Imm of a branch is its distance in words from the next instruction. Of a pair
// it returns the first, with the Dual modifier and the size of both.
func (d *Decoder) Decode(code []byte) (in Inst, size int, err error) {
	if len(code) < 4 {
		return in, 0, errTruncated
	}
	w := wordAt(code)
	l, op := d.identify(&w)
	if op == Invalid {
		return in, 0, fmt.Errorf("%#08x is not a known instruction of %s", uint32(w[0]), d.chip.Name)
	}

	var hasTrailer bool
	if l == &dualX {
		second := w.getDual(d.chip, &dualY)
		in = w.getDual(d.chip, l)
		in.Mods, hasTrailer, err = Dual, in.HasLiteral() || second.HasLiteral(), verifyOperands(d.chip, &second, l)
	} else {
		in = w.getOperands(d.chip, l, op)
		hasTrailer = w.getControls(d.chip, l, &in)
	}
	if size = int(l.bytes) + 4*int(bit(hasTrailer)); size > len(code) {
		return in, 0, errTruncated
	}
	if err = cmp.Or(err, verifyOperands(d.chip, &in, l)); err != nil {
		return in, 0, fmt.Errorf("%#08x: %s: %w", uint32(w[0]), op, err)
	}
	return in, size, nil
}

// DecodeSecond returns the second instruction of a pair that Decode has accepted.
func (d *Decoder) DecodeSecond(code []byte) Inst {
	w := wordAt(code)
	return w.getDual(d.chip, &dualY)
}

func wordAt(code []byte) word {
	var padded [16]byte
	copy(padded[:MaxBytes], code)
	return word{binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:])}
}

func (l *layout) matches(w *word) bool { return l != nil && uint32(w[0])&l.mask == l.prefix }

func (d *Decoder) identify(w *word) (*layout, Op) {
	if d.chip.Has(target.DualIssue) && d.chip.WaveSize == 32 && dualX.matches(w) && w.getDual(d.chip, &dualY).Op.On(d.chip) {
		return &dualX, w.getDual(d.chip, &dualX).Op
	}
	g := layoutsOf(d.chip)
	for _, format := range decodingOrder {
		l := g.of[format]
		if !l.matches(w) {
			continue
		}
		ops, opcode := d.ops[opcodeSpace(format)], w.get(l.opcode)+l.firstOpcode
		if int(opcode) >= len(ops) || format.IsShort() && opcode-l.firstOpcode >= l.numOpcodes {
			break
		}
		switch info := ops[opcode].Info(); {
		case format == VOP3 && info.Carry.Type != NoType:
			l = g.withCarry
		case info.Format == MFMA:
			l = g.of[MFMA]
		}
		return l, ops[opcode]
	}
	return nil, Invalid
}

func (w *word) getOperands(chip *target.Chip, l *layout, op Op) Inst {
	info := op.Info()
	in := Inst{Op: op, Dst: w.operand(chip, l.dst, info.Dst), Carry: w.operand(chip, l.carry, info.Carry), Mods: w.getFlags(l.flags)}
	for i, slot := range info.Src {
		in.Src[i] = w.operand(chip, l.srcField(chip, info, i), slot)
	}
	if info.writesOnlyExec(chip) {
		in.Dst = Exec
	}
	if info.usesImm() {
		in.Imm = int32(w.get(l.imm))
	}
	return in
}

func (w *word) operand(chip *target.Chip, f field, slot Slot) Operand {
	switch {
	case slot.Type == NoType:
		return Off
	case slot.Class == LiteralOnly:
		return Literal
	case f.width == 0:
		return VCC
	case slot.Class == AGPR:
		return A0 + Operand(w.get(f)&0xff)
	case f.width == 8 && slot.Class&VGPR != 0:
		return V0 + Operand(w.get(f))
	}
	return Operand(w.get(f)).renumbered(chip)
}

// getControls reads all but the plain fields, and reports whether another word follows them.
func (w *word) getControls(chip *target.Chip, l *layout, in *Inst) (hasTrailer bool) {
	switch info := in.Op.Info(); {
	case l.format == SMEM || l.format >= DS:
		return w.getAddress(chip, l, in)
	case l.format == VOP3P:
		in.Mods &^= info.fixedOpSelHi()
	case l.format == MFMA:
		w.getMatrixControls(in)
	case l.format == VOP3 && info.Traits&HasImm != 0:
		in.Imm = int32(in.Mods&(negs|abses) | in.Mods&Div2/Mul2<<6)
		in.Mods &^= negs | abses | Div2
	}
	hasTrailer = w.getExtension(chip, l, in)
	if l.format.IsShort() && chip.Generation >= target.GFX11 {
		in.splitHalves()
	}
	if in.HasLiteral() {
		in.Literal, hasTrailer = w.get(l.trailer()), true
	}
	return hasTrailer
}

func (w *word) getMatrixControls(in *Inst) {
	in.Imm |= MFMAControl{LanePattern: uint8(w.get(mfmaLanePattern))}.Imm()
	for i := range mfmaAccumulates {
		if w.get(mfmaAccumulates[i]) != 0 {
			in.Src[i].makeAGPR()
		}
	}
	if w.get(mfmaAccumulates[2]) != 0 {
		in.Dst.makeAGPR()
	}
}
