package amd

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/softfloat"
)

// A source is an input of an ALU instruction, and the steps that turn a register into its value.
type source struct {
	operand  isa.Operand
	slot     isa.Slot
	constant uint64 // if the operand is one

	part        field            // that SDWA or op_sel picks; zero for all
	halves      *[2]field        // that op_sel picks for a dot product; nil to leave them
	extend      field            // the bits that the instruction reads; zero if it reads all as they are
	clear, flip uint64           // abs and neg
	format      softfloat.Format // zero unless the denormal mode applies
	widen       bool             // from a half to a single
}

var int32Slot = isa.Slot{Type: isa.I32, Dwords: 1}

func newSource(in *inst, operand isa.Operand, slot isa.Slot, signed bool) source {
	s := source{operand: operand, slot: slot}
	switch {
	case operand == isa.Null:
		s.operand = isa.Zero
	case operand.IsInline():
		s.constant = operand.InlineBits(slot.Type)
	case operand == isa.Literal && slot.Type == isa.F64:
		s.constant = uint64(in.Literal) << 32
	case operand == isa.Literal:
		s.constant = field{bits: 32, signed: signed}.of(uint64(in.Literal))
	case isa.SharedBase <= operand && operand <= isa.PrivateLimit:
		const limit = 1<<32 - 1
		s.constant = [...]uint64{exec.SharedAperture, exec.SharedAperture + limit, exec.PrivateAperture, exec.PrivateAperture + limit}[operand-isa.SharedBase]
	}
	if slot.Dwords == 1 {
		s.constant = uint64(uint32(s.constant))
	}
	if bits := bitsOf(slot.Type); bits < 32 || bits == 32 && signed {
		s.extend = field{bits: bits, signed: signed}
	}
	return s
}

func (s *source) isVector() bool { return isa.V0 <= s.operand && s.operand < isa.EndOfAGPRs }

func (s *source) setSign(absolute, negate bool) {
	sign := uint64(1) << (bitsOf(s.slot.Type) - 1)
	s.clear, s.flip = bit(absolute)*sign, bit(negate)*sign
}

// singleOf returns one of the two floats in a source.
func singleOf(s source, high bool) source {
	s.slot.Dwords = 1
	if s.operand.IsRegister() {
		s.operand += isa.Operand(bit(high))
	}
	s.constant = bitField(s.constant, 32*bit(high), 32)
	return s
}

// bitsOf returns the width of a number of that type, or of each in a packed pair.
func bitsOf(t isa.Type) uint8 {
	switch t {
	case isa.I16, isa.F16, isa.PackedI16, isa.PackedF16:
		return 16
	case isa.I32, isa.F32, isa.PackedF32:
		return 32
	}
	return 64
}

func formatOf(bits uint8) softfloat.Format {
	switch bits {
	case 16:
		return softfloat.Half
	case 32:
		return softfloat.Single
	}
	return softfloat.Double
}

// scalar returns the bits of a source that is not a vector register.
func (w *wave) scalar(s *source) uint64 {
	switch o := s.operand; {
	case o.IsSGPR() && s.slot.Dwords == 2:
		return w.pair(o)
	case o.IsSGPR():
		return uint64(w.s[o])
	case o == isa.SCC:
		return bit(w.scc)
	case o == isa.VCCZ:
		return bit(w.mask(isa.VCC) == 0)
	case o == isa.ExecZ:
		return bit(w.active() == 0)
	}
	return s.constant
}

// dword returns the bits of a scalar operand of 32 bits, or zero if it is left out.
func (w *wave) dword(in *inst, o isa.Operand) uint32 {
	s := newSource(in, o, int32Slot, false)
	return uint32(w.scalar(&s))
}

// gather reads the bits of a source into some lanes of out.
func (w *wave) gather(s *source, out *values, first, end int) {
	to := out[first:end]
	switch {
	case s.slot.Type == isa.Mask:
		mask := w.scalar(s) >> first
		for i := range to {
			to[i], mask = mask&1, mask>>1
		}
	case !s.isVector():
		value := w.scalar(s)
		for i := range to {
			to[i] = value
		}
	case s.slot.Dwords == 1:
		for i, value := range w.vgpr(s.operand)[first:end] {
			to[i] = uint64(value)
		}
	default:
		high := w.vgpr(s.operand + 1)[first:end]
		for i, low := range w.vgpr(s.operand)[first:end] {
			to[i] = uint64(low) | uint64(high[i])<<32
		}
	}
}

// modify applies the selections and the modifiers of a source to its bits.
func (s *source) modify(xs []uint64, flush bool) {
	if s.halves != nil {
		for i, x := range xs {
			xs[i] = pack(s.halves[0].of(x), s.halves[1].of(x))
		}
	}
	for _, f := range [...]field{s.part, s.extend} {
		if f.bits != 0 {
			for i, x := range xs {
				xs[i] = f.of(x)
			}
		}
	}
	if s.clear|s.flip != 0 {
		for i, x := range xs {
			xs[i] = x&^s.clear ^ s.flip
		}
	}
	if s.widen {
		for i, x := range xs {
			xs[i] = softfloat.Single.Convert(x, softfloat.Half)
		}
	} else if flush {
		flushAll(s.format, xs)
	}
}

func flushAll(f softfloat.Format, xs []uint64) {
	for i, x := range xs {
		xs[i] = f.Flush(x)
	}
}

// partField returns the bits that an SDWA selection stands for.
func partField(part isa.Part, signed bool) field {
	switch {
	case part >= isa.Word0:
		return field{16 * uint8(part-isa.Word0), 16, signed}
	case part >= isa.Byte0:
		return field{8 * uint8(part-isa.Byte0), 8, signed}
	}
	return field{}
}

// halfField returns the half of a register that an op_sel bit stands for.
func halfField(high bool) field { return field{offset: 16 * uint8(bit(high)), bits: 16} }
