package isel

import (
	"cmp"
	"math"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// divide returns the correctly rounded quotient of floats or doubles, by the steps that the ISA manual gives
// for v_div_scale, v_div_fmas and v_div_fixup: scale both operands out of the ranges where a step could
// overflow or go denormal, refine the reciprocal and then the quotient by Newton's method, undo the scaling
// in the last rounding, and patch in the special cases.
func (s *Selector) divide(x, y pair) pair {
	wide := x.IsWide()
	pick := func(single, double isa.Op) isa.Op { return [2]isa.Op{single, double}[bit(wide)] }
	one := [2]pair{mir.Const32(math.Float32bits(1)), mir.Const64(math.Float64bits(1))}[bit(wide)]
	fma := func(a, b, c pair) pair { return s.Op(pick(isa.VFmaF32, isa.VFmaF64), a, b, c) }

	d, _ := s.scale(y, y, x)
	n, scaled := s.scale(x, y, x)
	if wide && !s.since(target.GFX7) {
		// The mask of gfx6's v_div_scale_f64 is unreliable; it is set if just one operand was changed.
		changed := func(a, b pair) pair { return s.Op(isa.VCmpNeU32, a.Hi(), b.Hi()) }
		scaled = s.Op(s.Mask.Xor, changed(n, x), changed(d, y))
	}
	residual := func(estimate, wanted pair) pair {
		in := s.Emit(pick(isa.VFmaF32, isa.VFmaF64), d, estimate, wanted)
		in.Mods = isa.Neg0
		return s.Result(in)
	}
	r := s.Op(pick(isa.VRcpF32, isa.VRcpF64), d)
	field := isa.HardwareField(isa.ModeRegister, 4+2*int32(bit(wide)), 2) // FP_DENORM, of floats or of doubles
	mode := s.denormalMode([2]ir.Type{ir.F32, ir.F64}[bit(wide)], field)
	if mode != keepDenormals {
		s.setField(field, keepDenormals)
	}
	r = fma(residual(r, one), r, r)
	if wide {
		r = fma(residual(r, one), r, r)
	}
	q := s.Op(pick(isa.VMulF32, isa.VMulF64), n, r)
	if !wide {
		q = fma(residual(q, n), r, q)
	}
	rest := residual(q, n)
	if mode != keepDenormals {
		s.setField(field, mode)
	}
	return s.Op(pick(isa.VDivFixupF32, isa.VDivFixupF64), s.scaledFMA(rest, r, q, scaled), y, x)
}

// scale returns x, which is the numerator or the denominator, scaled for a division, and whether the quotient is.
func (s *Selector) scale(x, denominator, numerator pair) (value, mask pair) {
	in := s.Emit([2]isa.Op{isa.VDivScaleF32, isa.VDivScaleF64}[bit(x.IsWide())], x, denominator, numerator)
	return s.Result(in), s.Carry(in)
}

func (s *Selector) scaledFMA(a, b, c, scaled pair) pair {
	return s.Op([2]isa.Op{isa.VDivFmasF32, isa.VDivFmasF64}[bit(a.IsWide())], a, b, c, pinned(scaled, isa.VCC))
}

var flushDenormals, keepDenormals = mir.Const32(0), mir.Const32(3)

// denormalMode returns what the field of the MODE register for a type holds. A function may leave that to its kernel.
func (s *Selector) denormalMode(t ir.Type, field int32) pair {
	mode := s.fn.Attrs.Value("denormal-fp-math")
	if t == ir.F32 {
		mode = cmp.Or(s.fn.Attrs.Value("denormal-fp-math-f32"), mode)
	}
	switch {
	case strings.Contains(mode, "dynamic") && !s.fn.IsKernel():
		return s.readField(field)
	case s.fn.FlushesDenormals(t):
		return flushDenormals
	}
	return keepDenormals
}

// readField returns a field of a hardware register.
func (s *Selector) readField(field int32) pair {
	in := s.Emit(isa.SGetregB32)
	in.Mods, in.Imm = mir.Ordered, field
	return s.Result(in)
}

func (s *Selector) setField(field int32, value pair) {
	s.Emit([2]isa.Op{isa.SSetregB32, isa.SSetregImm32B32}[bit(value[0].Kind == mir.Const)], value).Imm = field
}
