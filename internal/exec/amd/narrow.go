package amd

import (
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/matrix"
	"github.com/simtc/simtc/internal/softfloat"
)

// These instructions take several narrow numbers from each register, or put them there. Their sources
// reach the laneFunc as whole dwords.

// A numberReader returns the value of the number in the low bits.
type numberReader func(x uint64) float64

// readerOf returns the reader and the width of a type in a mnemonic.
func (m *machine) readerOf(word string, signed bool) (numberReader, uint64) {
	switch word {
	case "fp8", "bf8":
		f := m.float8(word)
		return func(x uint64) float64 { return softfloat.Single.Float(f.Single(uint8(x))) }, 8
	case "f16", "bf16", "f32":
		f := formatNamed(word)
		return func(x uint64) float64 { return f.Float(x & lowBits(uint64(f.Bits()))) }, uint64(f.Bits())
	}
	f := field{bits: typeNamed(strings.Replace(word, "iu", "u", 1)).bits, signed: signed || typeNamed(word).kind == 'i'}
	return func(x uint64) float64 { return float64(int64(f.of(x))) }, uint64(f.bits)
}

func formatNamed(word string) softfloat.Format {
	if word == "bf16" {
		return softfloat.BFloat
	}
	return formatOf(typeNamed(word).bits)
}

func (m *machine) float8(word string) softfloat.Float8 {
	return softfloat.Float8Of(word == "bf8", matrix.FamilyOf(m.chip).IsOCP())
}

// dotProduct reads a name such as v_dot4_i32_i8 or v_dot4_f32_fp8_bf8. The sum is rounded once.
func (m *machine) dotProduct(in *inst) laneFunc {
	words := strings.Split(in.Op.String(), "_")[2:]
	has := func(mods isa.Mods) bool { return in.Mods&mods != 0 }
	readSum, _ := m.readerOf(words[0], false)
	readA, width := m.readerOf(words[1], has(isa.Neg0))
	readB, _ := m.readerOf(words[len(words)-1], has(isa.Neg1))
	isInteger := words[0] == "i32" || words[0] == "u32"
	return func(_ *alu, a, b, c uint64) uint64 {
		sum := readSum(c)
		for at := uint64(0); at < 32; at += width {
			sum += readA(a>>at) * readB(b>>at)
		}
		if isInteger {
			return uint64(int64(sum))
		}
		return formatNamed(words[0]).From(sum)
	}
}

// dotSource leaves the packed sources of a dot product whole.
func dotSource(in *inst, i int) source {
	slot, has := in.Op.Info().Src[i], func(first isa.Mods) uint64 { return bit(in.Mods&(first<<i) != 0) }
	s := newSource(in, in.Src[i], slot, false)
	s.extend = field{}
	switch sign := uint64(1) << (bitsOf(slot.Type) - 1); {
	case in.Op.Is(isa.ChoosesSigns):
	case in.Op.Info().Format != isa.VOP3P:
		s.clear, s.flip = has(isa.Abs0)*sign, has(isa.Neg0)*sign
		s.part.offset, s.part.bits = uint8(16*has(isa.OpSel0)), uint8(16*has(isa.OpSel0))
	case i < 2 && sign == 1<<15:
		s.flip = has(isa.Neg0)<<15 | has(isa.NegHi0)<<31
		s.halves = &[2]field{halfField(has(isa.OpSel0) != 0), halfField(has(isa.OpSelHi0) != 0)}
	default:
		s.flip = has(isa.Neg0) * sign
	}
	return s
}

// float8Conversion reads a name such as v_cvt_pk_f32_fp8 or v_cvt_sr_bf8_f32. Where there is a third source,
// it is the old result.
func (m *machine) float8Conversion(in *inst) laneFunc {
	name := in.Op.String()
	f, at := m.float8("fp8"), 8*uint32(in.Byte())
	if strings.Contains(name, "bf8") {
		f = m.float8("bf8")
	}
	insert := func(old uint64, width uint32, value uint32) uint64 {
		result := uint32(old)
		setBits(&result, at, width, value)
		return uint64(result)
	}
	switch {
	case strings.HasSuffix(name, "8"):
		return func(_ *alu, a, _, _ uint64) uint64 { return f.Single(uint8(a>>at)) | f.Single(uint8(a>>at>>8))<<32 }
	case strings.Contains(name, "_sr_"):
		return func(_ *alu, a, b, old uint64) uint64 { return insert(old, 8, uint32(f.Stochastic(a, uint32(b)))) }
	}
	return func(_ *alu, a, b, old uint64) uint64 {
		return insert(old, 16, uint32(f.Nearest(a))|uint32(f.Nearest(b))<<8)
	}
}

// compileNarrow prepares a dot product or a conversion of 8-bit floats. Neither heeds the denormal mode.
func (m *machine) compileNarrow(in *inst) {
	info := in.Op.Info()
	op := operation{alu: alu{result: parseMnemonic(in.Op).result}}
	op.denormals = flushNever
	for i := range int(info.NumSrc) {
		if in.Op.Is(isa.Dot) {
			op.sources = append(op.sources, dotSource(in, i))
		} else {
			s := newSource(in, in.Src[i], info.Src[i], false)
			s.setSign(in.Mods&(isa.Abs0<<i) != 0, in.Mods&(isa.Neg0<<i) != 0)
			op.sources = append(op.sources, s)
		}
	}
	if in.Op.Is(isa.Accumulates) {
		op.sources = append(op.sources, newSource(in, in.Dst, int32Slot, false))
	}
	if in.Op.Is(isa.PicksByte) {
		op.fn = m.float8Conversion(in)
	} else {
		if op.fn = m.dotProduct(in); info.Dst.Type.IsFloat() {
			op.resultFormat = formatOf(bitsOf(info.Dst.Type))
		}
		m.placeResult(in, &op, mnemonic{}, false)
	}
	in.run, in.operations = (*wave).runVector, []operation{op}
}
