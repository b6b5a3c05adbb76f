package text

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

func (p *parser) atNumber() bool { return isDigit(p.c) || p.c == '-' || p.c == '+' }

// scalarBits reads a literal of a type with at most 64 bits. As in LLVM, an integer is cut to its type.
func (p *parser) scalarBits(t ir.Type) uint64 {
	if t.IsFloat() {
		return p.floatBits(t)
	}
	start := p.pos
	if p.c == '-' {
		start++
	}
	n, end := p.digitsAt(start)
	if end == start || end-start > 19 || isWordByte(p.byteAt(end)) {
		return p.bigInteger(t).Uint64()
	}
	if p.c == '-' {
		n = -n
	}
	p.advance(end)
	return n & t.Mask()
}

// bigInteger reads an integer of any size, in decimal or in hexadecimal after u0x or s0x, and returns its bits.
func (p *parser) bigInteger(t ir.Type) *big.Int {
	w := p.word()
	digits, base := w, 10
	if len(w) > 3 && (w[:3] == "u0x" || w[:3] == "s0x") {
		digits, base = w[3:], 16
	}
	n := new(big.Int)
	if len(w) > ir.MaxIntBits {
		p.fail("the number has too many digits")
	} else if _, ok := n.SetString(digits, base); !ok {
		p.expected("a value of type " + p.types.String(t))
	}
	power := func(bits int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(bits)) }
	if w[0] == 's' && n.Sign() != 0 { // its highest set bit is the sign
		n.Sub(n, power(n.BitLen()))
	}
	p.skip(w)
	return n.Mod(n, power(t.Bits()))
}

func (p *parser) numberConstant(t ir.Type) *ir.Value {
	switch {
	case t.IsVector() || !t.IsInt() && !t.IsFloat() && (t.Kind() != ir.KindOpaque || t.Bits() == 0):
		p.fail("a number cannot have type %s", t)
	case t.Bits() <= 64:
		return p.Const(t, p.scalarBits(t))
	case t.IsInt():
		n := p.bigInteger(t)
		words := make([]uint64, (t.Bits()+63)/64)
		for i := range words {
			words[i] = n.Uint64()
			n.Rsh(n, 64)
		}
		return p.Wide(t, words)
	}
	return p.longFloat(t)
}

// longFloat reads an fp128, whose low word comes first, or an x86_fp80, whose high 16 bits do.
func (p *parser) longFloat(t ir.Type) *ir.Value {
	w := p.word()
	if len(w) == 3+t.Bits()/4 {
		first, err1 := strconv.ParseUint(w[3:len(w)-16], 16, 64)
		second, err2 := strconv.ParseUint(w[len(w)-16:], 16, 64)
		if t.Bits() == 80 {
			first, second = second, first
		}
		if err1 == nil && err2 == nil {
			p.skip(w)
			return p.Wide(t, []uint64{first, second})
		}
	}
	p.expected("the bits of an " + p.types.String(t) + " in hexadecimal")
	return nil
}

// floatBits reads a number that is spelled as a double, or as the bits of a half (0xH) or a bfloat (0xR).
func (p *parser) floatBits(t ir.Type) uint64 {
	end := p.wordEnd(p.pos + 1)
	if p.byteAt(end) == '+' {
		end = p.wordEnd(end + 1)
	}
	w := p.src[p.pos:end]
	var bits uint64
	var err error
	isOwn := t == ir.F16 && strings.HasPrefix(w, "0xH") || t == ir.BF16 && strings.HasPrefix(w, "0xR")
	switch {
	case isOwn:
		bits, err = strconv.ParseUint(w[3:], 16, 16)
	case strings.HasPrefix(w, "0x"):
		bits, err = strconv.ParseUint(w[2:], 16, 64)
	case !strings.Contains(w, "."):
		p.expected("a floating-point number, which has a decimal point")
	default:
		var x float64
		x, err = strconv.ParseFloat(w, 64)
		bits = math.Float64bits(x)
	}
	if err != nil {
		p.expected("a value of type " + p.types.String(t))
	}
	if !isOwn && t != ir.F64 {
		double := bits
		if bits = narrow(double, t); widen(bits, t) != double {
			p.fail("%s cannot hold %s exactly", t, w)
		}
	}
	p.advance(end)
	return bits
}

const (
	doubleFraction = 52
	doubleInfinity = 0x7ff << doubleFraction
)

// floatFormat returns the width of a narrow float's fraction, its bias, and the bits of its infinity.
func floatFormat(t ir.Type) (fraction, bias int, infinity uint64) {
	switch t {
	case ir.F16:
		return 10, 15, 0x7c00
	case ir.BF16:
		return 7, 127, 0x7f80
	}
	return 23, 127, 0x7f800000
}

// narrow returns the bits of a double in a narrower type, if it fits. Unlike a conversion it keeps a NaN signalling.
func narrow(double uint64, t ir.Type) uint64 {
	fraction, bias, infinity := floatFormat(t)
	sign, magnitude := double>>63<<(t.Bits()-1), double&math.MaxInt64
	top := magnitude & (1<<doubleFraction - 1) >> (doubleFraction - fraction)
	switch exponent := int(magnitude>>doubleFraction) - 1023 + bias; {
	case exponent > 2*bias:
		return sign | infinity | top
	case exponent > 0:
		return sign | uint64(exponent)<<fraction | top
	default:
		return sign | (1<<fraction|top)>>(1-exponent)
	}
}

// widen is the inverse of narrow.
func widen(bits uint64, t ir.Type) uint64 {
	fraction, bias, infinity := floatFormat(t)
	sign, low := bits>>(t.Bits()-1)<<63, bits&(1<<fraction-1)
	switch exponent := bits & infinity; exponent {
	case infinity:
		return sign | doubleInfinity | low<<(doubleFraction-fraction)
	case 0:
		return sign | math.Float64bits(math.Ldexp(float64(low), 1-bias-fraction))
	default:
		return sign | (exponent>>fraction+uint64(1023-bias))<<doubleFraction | low<<(doubleFraction-fraction)
	}
}
