package amd

import (
	"math"

	"github.com/simtc/simtc/internal/softfloat"
)

// floatOps holds the instructions whose last type is a floating-point one ("Vega" ISA, chapter 12).
var floatOps = []row[laneFunc]{
	{"cmp", func(t *alu, a, b, _ uint64) uint64 { return holds(t, t.Float(a), t.Float(b)) }},
	{"class", func(t *alu, a, b, _ uint64) uint64 { return bit(uint64(t.Class(a))&b != 0) }},

	{"add", func(t *alu, a, b, _ uint64) uint64 { return t.add(a, b) }},
	{"sub", func(t *alu, a, b, _ uint64) uint64 { return t.sub(a, b) }},
	{"subrev", func(t *alu, a, b, _ uint64) uint64 { return t.sub(b, a) }},
	{"mul", func(t *alu, a, b, _ uint64) uint64 { return t.mul(a, b) }},
	{"mul_legacy", func(t *alu, a, b, _ uint64) uint64 { return t.MulLegacy(a, b) }},
	{"fma fmac fmaak fmamk fma_mix", (*alu).fma},
	{"fma_legacy fmac_legacy", func(t *alu, a, b, c uint64) uint64 {
		return choose(t.Abs(a) == 0 || t.Abs(b) == 0, t.add(0, c), t.fma(a, b, c))
	}},
	{"mad mac madak madmk mad_mix", func(t *alu, a, b, c uint64) uint64 { return t.add(t.Flush(t.mul(a, b)), c) }},
	{"mad_legacy mac_legacy", func(t *alu, a, b, c uint64) uint64 { return t.add(t.Flush(t.MulLegacy(a, b)), c) }},

	{"min", func(t *alu, a, b, _ uint64) uint64 { return t.fmin(a, b) }},
	{"max", func(t *alu, a, b, _ uint64) uint64 { return t.fmax(a, b) }},
	{"min3", func(t *alu, a, b, c uint64) uint64 { return t.fmin(t.fmin(a, b), c) }},
	{"max3", func(t *alu, a, b, c uint64) uint64 { return t.fmax(t.fmax(a, b), c) }},
	{"minmax", func(t *alu, a, b, c uint64) uint64 { return t.fmax(t.fmin(a, b), c) }},
	{"maxmin", func(t *alu, a, b, c uint64) uint64 { return t.fmin(t.fmax(a, b), c) }},
	{"minimum", func(t *alu, a, b, _ uint64) uint64 { return t.Minimum(a, b) }},
	{"maximum", func(t *alu, a, b, _ uint64) uint64 { return t.Maximum(a, b) }},
	{"minimum3", func(t *alu, a, b, c uint64) uint64 { return t.Minimum(t.Minimum(a, b), c) }},
	{"maximum3", func(t *alu, a, b, c uint64) uint64 { return t.Maximum(t.Maximum(a, b), c) }},
	{"minimummaximum", func(t *alu, a, b, c uint64) uint64 { return t.Maximum(t.Minimum(a, b), c) }},
	{"maximumminimum", func(t *alu, a, b, c uint64) uint64 { return t.Minimum(t.Maximum(a, b), c) }},
	{"med3", func(t *alu, a, b, c uint64) uint64 { return t.Med3(a, b, c) }},
	{"min_legacy", func(t *alu, a, b, _ uint64) uint64 { return choose(t.Float(a) < t.Float(b), a, b) }},
	{"max_legacy", func(t *alu, a, b, _ uint64) uint64 { return choose(t.Float(a) >= t.Float(b), a, b) }},

	{"trunc", func(t *alu, a, _, _ uint64) uint64 { return t.Apply(math.Trunc, a) }},
	{"ceil", func(t *alu, a, _, _ uint64) uint64 { return t.Apply(math.Ceil, a) }},
	{"floor", func(t *alu, a, _, _ uint64) uint64 { return t.Apply(math.Floor, a) }},
	{"rndne", func(t *alu, a, _, _ uint64) uint64 { return t.Apply(math.RoundToEven, a) }},
	{"fract", func(t *alu, a, _, _ uint64) uint64 { return t.Fract(a) }},
	{"ldexp", func(t *alu, a, b, _ uint64) uint64 { return t.Ldexp(a, int(int32(b))) }},
	{"frexp_mant", func(t *alu, a, _, _ uint64) uint64 { fraction, _ := t.Frexp(a); return fraction }},
	{"frexp_exp", func(t *alu, a, _, _ uint64) uint64 { _, exponent := t.Frexp(a); return uint64(exponent) }},

	{"rcp rcp_iflag", func(t *alu, a, _, _ uint64) uint64 { return t.Rcp(a) }},
	{"rsq", func(t *alu, a, _, _ uint64) uint64 { return t.Rsq(a) }},
	{"sqrt", func(t *alu, a, _, _ uint64) uint64 { return t.Sqrt(a) }},
	{"exp exp_legacy", func(t *alu, a, _, _ uint64) uint64 { return t.Exp2(a) }},
	{"log log_legacy", func(t *alu, a, _, _ uint64) uint64 { return t.Log2(a) }},
	{"sin", func(t *alu, a, _, _ uint64) uint64 { return t.SinTurns(a) }},
	{"cos", func(t *alu, a, _, _ uint64) uint64 { return t.CosTurns(a) }},
	{"rcp_clamp", func(t *alu, a, _, _ uint64) uint64 { return t.replaceInf(t.Rcp(a), t.Inf()-1) }},
	{"rsq_clamp", func(t *alu, a, _, _ uint64) uint64 { return t.replaceInf(t.Rsq(a), t.Inf()-1) }},
	{"log_clamp", func(t *alu, a, _, _ uint64) uint64 { return t.replaceInf(t.Log2(a), t.Inf()-1) }},
	{"rcp_legacy", func(t *alu, a, _, _ uint64) uint64 { return t.replaceInf(t.Rcp(a), 0) }},
	{"rsq_legacy", func(t *alu, a, _, _ uint64) uint64 { return t.replaceInf(t.Rsq(a), 0) }},
	{"trig_preop", func(_ *alu, a, b, _ uint64) uint64 { return softfloat.TrigPreop(a, uint32(b)) }},

	{"div_scale", func(t *alu, a, b, c uint64) uint64 { x, rescale := t.DivScale(a, b, c); return t.setCarry(rescale, x) }},
	{"div_fmas", func(t *alu, a, b, c uint64) uint64 { return t.DivFMAs(a, b, c, t.carry) }},
	{"div_fixup", func(t *alu, a, b, c uint64) uint64 { return t.DivFixup(a, b, c) }},

	{"cubeid", func(t *alu, a, b, c uint64) uint64 { return t.cubeFace(a, b, c)[0] }},
	{"cubesc", func(t *alu, a, b, c uint64) uint64 { return t.cubeFace(a, b, c)[1] }},
	{"cubetc", func(t *alu, a, b, c uint64) uint64 { return t.cubeFace(a, b, c)[2] }},
	{"cubema", func(t *alu, a, b, c uint64) uint64 { return t.cubeFace(a, b, c)[3] }},

	{"pack", func(_ *alu, a, b, _ uint64) uint64 { return pack(a, b) }},
	{"cvt cvt_hi", func(t *alu, a, _, _ uint64) uint64 { return t.convert(t.Float(a)) }},
	{"cvt_pair", func(t *alu, a, b, _ uint64) uint64 { return pack(t.convert(t.Float(a)), t.convert(t.Float(b))) }},
	{"cvt_pk_bf16", func(t *alu, a, b, _ uint64) uint64 {
		return pack(softfloat.BFloat.Convert(a, t.Format), softfloat.BFloat.Convert(b, t.Format))
	}},
	{"cvt_flr", func(t *alu, a, _, _ uint64) uint64 { return t.convert(math.Floor(t.Float(a))) }},
	{"cvt_rpi", func(t *alu, a, _, _ uint64) uint64 { return t.convert(math.Floor(t.Float(a) + 0.5)) }},
	{"cvt_norm", func(t *alu, a, _, _ uint64) uint64 { return t.normalize(a) }},
	{"cvt_pknorm", func(t *alu, a, b, _ uint64) uint64 { return pack(t.normalize(a), t.normalize(b)) }},
	{"cvt_pkrtz", func(t *alu, a, b, _ uint64) uint64 { return pack(t.truncatedHalf(a), t.truncatedHalf(b)) }},
	{"cvt_pk", func(t *alu, a, b, c uint64) uint64 {
		return c&^(0xff<<(b%4*8)) | t.convert(math.RoundToEven(t.Float(a)))<<(b%4*8)
	}},
	{"cvt_ubyte0", func(t *alu, a, _, _ uint64) uint64 { return t.FromUint(bitField(a, 0, 8)) }},
	{"cvt_ubyte1", func(t *alu, a, _, _ uint64) uint64 { return t.FromUint(bitField(a, 8, 8)) }},
	{"cvt_ubyte2", func(t *alu, a, _, _ uint64) uint64 { return t.FromUint(bitField(a, 16, 8)) }},
	{"cvt_ubyte3", func(t *alu, a, _, _ uint64) uint64 { return t.FromUint(bitField(a, 24, 8)) }},
}

// fromIntegerOps holds the conversions from integers.
var fromIntegerOps = []row[laneFunc]{
	{"cvt", func(t *alu, a, _, _ uint64) uint64 { return t.convert(float64(int64(a))) }},
	{"cvt_off", func(t *alu, a, _, _ uint64) uint64 { return t.convert(float64(int64(t.wrap(a))) / 16) }},
}

func (t *alu) fma(a, b, c uint64) uint64 {
	if t.rounding != softfloat.NearestEven {
		return t.ScaledFMA(a, b, c, 0, t.rounding)
	}
	return t.FMA(a, b, c)
}

func (t *alu) add(a, b uint64) uint64 {
	if t.rounding != softfloat.NearestEven {
		return t.fma(a, t.One(), b)
	}
	return t.Add(a, b)
}

func (t *alu) sub(a, b uint64) uint64 { return t.add(a, choose(t.IsNaN(b), b, b^t.SignBit())) }

func (t *alu) mul(a, b uint64) uint64 {
	if t.rounding != softfloat.NearestEven {
		return t.fma(a, b, (a^b)&t.SignBit())
	}
	return t.Mul(a, b)
}

func (t *alu) fmin(a, b uint64) uint64 { return t.unlessSignaling(a, b, t.Min(a, b)) }
func (t *alu) fmax(a, b uint64) uint64 { return t.unlessSignaling(a, b, t.Max(a, b)) }

// unlessSignaling makes a signaling NaN win over the result of min or max, as it does in IEEE mode.
func (t *alu) unlessSignaling(a, b, result uint64) uint64 {
	switch {
	case t.ieee && t.IsSignaling(a):
		return t.Quiet(a)
	case t.ieee && t.IsSignaling(b):
		return t.Quiet(b)
	}
	return result
}

func (t *alu) replaceInf(x, magnitude uint64) uint64 {
	return choose(t.Abs(x) == t.Inf(), x&t.SignBit()|magnitude, x)
}

// convert returns a value as the first type in the mnemonic. To an integer it truncates and saturates.
func (t *alu) convert(v float64) uint64 {
	switch t.result.kind {
	case 'i':
		return uint64(softfloat.Double.ToInt(math.Float64bits(v), int(t.result.bits)))
	case 'u':
		return softfloat.Double.ToUint(math.Float64bits(v), int(t.result.bits))
	}
	if t.rounding == softfloat.NearestEven {
		return formatOf(t.result.bits).From(v)
	}
	return formatOf(t.result.bits).Round(v, t.rounding)
}

// normalize maps -1 to 1 onto the range of a 16-bit integer.
func (t *alu) normalize(x uint64) uint64 {
	scale := float64(t.result.saturate(math.MaxUint16))
	return t.convert(math.RoundToEven(max(t.Float(x), -1) * scale))
}

func (t *alu) truncatedHalf(x uint64) uint64 {
	return softfloat.Half.Round(t.Float(x), softfloat.TowardZero)
}

// cubeFace returns the face of a cube map that a direction points at, the two coordinates on it, and
// twice the major axis.
func (t *alu) cubeFace(a, b, c uint64) [4]uint64 {
	x, y, z := t.Float(a), t.Float(b), t.Float(c)
	sign := func(v float64) float64 { return 1 - 2*float64(bit(v < 0)) }
	face, s, u, major := 0.0, -z*sign(x), -y, x
	switch {
	case math.Abs(z) >= math.Abs(x) && math.Abs(z) >= math.Abs(y):
		face, s, u, major = 4, x*sign(z), -y, z
	case math.Abs(y) >= math.Abs(x):
		face, s, u, major = 2, x, z*sign(y), y
	}
	return [4]uint64{t.From(face + float64(bit(major < 0))), t.From(s), t.From(u), t.From(2 * major)}
}
