package isa

import (
	"math"

	"github.com/simtc/simtc/internal/target"
)

// More operands.
const (
	XNACKMask    Operand = 104
	Zero         Operand = 128 // the inline integers 0 to 64 follow it, then -1 to -16
	MinusOne     Operand = 193
	SharedLimit  Operand = 236
	PrivateLimit Operand = 238
	VCCZ         Operand = 251
	ExecZ        Operand = 252
	SCC          Operand = 253

	TTMP0 Operand = 108 // the trap handler's registers, from gfx9

	NumOperands = 512 // all but the accumulation registers and Off are below it
	EndOfAGPRs  = 768

	lastInteger  Operand = 208
	firstFloat   Operand = 240
	inverseTwoPi Operand = 248
)

// IsVGPR reports whether the operand is a vector register.
func (o Operand) IsVGPR() bool { return V0 <= o && o < NumOperands }

// IsAGPR reports whether the operand is an accumulation register.
func (o Operand) IsAGPR() bool { return A0 <= o && o < EndOfAGPRs }

// IsSGPR reports whether the operand is a scalar register that can be written: vcc, m0 and exec are.
func (o Operand) IsSGPR() bool { return o <= ExecHi }

// IsRegister reports whether the operand is a register of any kind that holds a value, as Null does not.
func (o Operand) IsRegister() bool { return o.IsSGPR() && o != Null || V0 <= o && o < EndOfAGPRs }

// IsInline reports whether the operand is an inline constant.
func (o Operand) IsInline() bool {
	return Zero <= o && o <= lastInteger || firstFloat <= o && o <= inverseTwoPi
}

// Class returns the class that the operand is in, or zero for Off and for numbers that mean nothing.
func (o Operand) Class() Class {
	switch {
	case o.IsVGPR():
		return VGPR
	case o.IsSGPR():
		return SGPR
	case o.IsAGPR():
		return AGPR
	case o == Literal:
		return LiteralOnly
	case o.IsInline(), SharedBase <= o && o <= PrivateLimit, VCCZ <= o && o <= SCC:
		return Inline
	}
	return 0
}

// inlineFloats holds the constants from firstFloat on.
var inlineFloats = [...]struct {
	text   string
	half   uint16
	single uint32
	double uint64
}{
	{"0.5", 0x3800, 0x3f000000, 0x3fe0 << 48},
	{"-0.5", 0xb800, 0xbf000000, 0xbfe0 << 48},
	{"1.0", 0x3c00, 0x3f800000, 0x3ff0 << 48},
	{"-1.0", 0xbc00, 0xbf800000, 0xbff0 << 48},
	{"2.0", 0x4000, 0x40000000, 0x4000 << 48},
	{"-2.0", 0xc000, 0xc0000000, 0xc000 << 48},
	{"4.0", 0x4400, 0x40800000, 0x4010 << 48},
	{"-4.0", 0xc400, 0xc0800000, 0xc010 << 48},
	{"0.15915494", 0x3118, 0x3e22f983, 0x3fc45f306dc9c882},
}

// InlineInt returns the inline constant for an integer from -16 to 64.
func InlineInt(n int) Operand {
	if n < 0 {
		return MinusOne + Operand(-1-n)
	}
	return Zero + Operand(n)
}

// Constant returns the inline constant that has those bits as an operand of that type, or else Literal.
// Bits beyond the type's width are ignored. A packed type counts as 32 bits wide: for a pair of equal
// halves, ask for the half and leave OpSelHi clear.
func Constant(chip *target.Chip, bits uint64, typ Type) (o Operand, inline bool) {
	n := int64(bits)
	switch typ {
	case I16, F16:
		n, bits = int64(int16(bits)), uint64(uint16(bits))
	case I32, F32, PackedI16, PackedF16, PackedF32:
		n, bits = int64(int32(bits)), uint64(uint32(bits))
	}
	if -16 <= n && n <= 64 {
		return InlineInt(int(n)), true
	}
	if typ == I16 || typ == PackedI16 {
		return Literal, false
	}
	last := inverseTwoPi
	if chip.Generation < target.GFX8 {
		last--
	}
	for o := firstFloat; o <= last; o++ {
		if o.InlineBits(typ) == bits {
			return o, true
		}
	}
	return Literal, false
}

// InlineBits returns the value of an inline constant as an operand of that type. Integers are
// sign-extended to 64 bits.
func (o Operand) InlineBits(typ Type) uint64 {
	switch {
	case o < MinusOne:
		return uint64(o - Zero)
	case o <= lastInteger:
		return ^uint64(o - MinusOne)
	}
	switch f := &inlineFloats[o-firstFloat]; typ {
	case F16, PackedF16:
		return uint64(f.half)
	case I64, F64, Mask:
		return f.double
	default:
		return uint64(f.single)
	}
}

// LiteralFor returns the Inst.Literal that gives those bits to an operand of that type, if there is one.
// A double takes a literal as its high half. A 64-bit integer extends it with zeros or with its sign,
// depending on the instruction, so only values on which both agree fit.
func LiteralFor(bits uint64, typ Type) (literal uint32, ok bool) {
	switch typ {
	case I16, F16:
		return uint32(uint16(bits)), true
	case F64:
		return uint32(bits >> 32), uint32(bits) == 0
	case I64, Mask:
		return uint32(bits), bits <= math.MaxInt32
	}
	return uint32(bits), true
}
