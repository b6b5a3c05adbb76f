package softfloat

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var formats = []Format{Half, BFloat, Single, Double}

// sample returns a finite number, often with few bits set or at an end of the range.
func sample(r *rand.Rand, f Format) uint64 {
	x := r.Uint64() >> (64 - f.Bits())
	switch r.IntN(6) {
	case 0:
		x &= r.Uint64() & r.Uint64() & r.Uint64()
	case 1:
		x |= f.Inf() &^ (uint64(r.IntN(32)) << f.fractionBits())
	case 2:
		x = x&^f.Inf() | f.One()
	}
	if f.Abs(x) >= f.Inf() {
		return sample(r, f)
	}
	return x
}

// isRounded reports whether x is what a mode makes of an exact value, judging by its neighbours alone.
func isRounded(f Format, x uint64, exact *big.Rat, mode Rounding) bool {
	value := func(magnitude uint64) *big.Rat {
		if magnitude >= f.Inf() {
			return new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(f.bias()+1)))
		}
		return new(big.Rat).SetFloat64(f.Float(magnitude))
	}
	isNegative, n, size := exact.Sign() < 0, f.Abs(x), new(big.Rat).Abs(exact)
	halfway := func(n uint64) int {
		sum := new(big.Rat).Add(value(n), value(n+1))
		return size.Cmp(sum.Quo(sum, big.NewRat(2, 1)))
	}
	switch odd := int(n & 1); {
	case exact.Sign() == 0:
		return n == 0
	case n > f.Inf() || isNegative != (x != n):
		return false
	case mode == NearestEven:
		return (n == 0 || halfway(n-1) >= odd) && (n == f.Inf() || halfway(n) <= -odd)
	case mode.isOutward(isNegative):
		return n > 0 && size.Cmp(value(n-1)) > 0 && (n == f.Inf() || size.Cmp(value(n)) <= 0)
	}
	return n < f.Inf() && size.Cmp(value(n)) >= 0 && (n == f.Inf()-1 || size.Cmp(value(n+1)) < 0)
}

func TestRounding(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, f := range formats {
		rat := func(x uint64) *big.Rat { return new(big.Rat).SetFloat64(f.Float(x)) }
		for range 2000 {
			x, y, z, n, mode := sample(r, f), sample(r, f), sample(r, f), r.Int64()>>r.IntN(64)-9, Rounding(r.IntN(4))
			product := new(big.Rat).Mul(rat(x), rat(y))
			fused := new(big.Rat).Add(product, rat(z))
			for name, ok := range map[string]bool{
				"Add":       isRounded(f, f.Add(x, y), new(big.Rat).Add(rat(x), rat(y)), NearestEven),
				"Mul":       isRounded(f, f.Mul(x, y), product, NearestEven),
				"FMA":       isRounded(f, f.FMA(x, y, z), fused, NearestEven),
				"ScaledFMA": isRounded(f, f.ScaledFMA(x, y, z, -3, mode), new(big.Rat).Quo(fused, big.NewRat(8, 1)), mode),
				"Ldexp":     isRounded(f, f.Ldexp(x, -9), new(big.Rat).Quo(rat(x), big.NewRat(512, 1)), NearestEven),
				"Round":     isRounded(Half, Half.Round(f.Float(x), mode), rat(x), mode),
				"FromInt":   isRounded(f, f.FromInt(n), big.NewRat(n, 1), NearestEven),
			} {
				if !ok {
					t.Fatalf("%s in format %#x is wrong for %#x, %#x, %#x, %d in mode %d", name, f, x, y, z, n, mode)
				}
			}
		}
	}
}

func TestEveryHalfSurvivesWidening(t *testing.T) {
	for _, f := range []Format{Half, BFloat} {
		for x := range uint64(1 << 16) {
			if got := f.Convert(Single.Convert(x, f), Single); got != f.Quiet(x) {
				t.Fatalf("%#x comes back as %#x", x, got)
			}
		}
	}
}

// TestDivision runs the sequence that the division helpers are made for.
func TestDivision(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, f := range []Format{Single, Double} {
		for range 100_000 {
			numerator, denominator := sample(r, f), sample(r, f)
			d, _ := f.DivScale(denominator, denominator, numerator)
			n, rescale := f.DivScale(numerator, denominator, numerator)
			minusD, reciprocal := d^f.SignBit(), f.Rcp(d)
			reciprocal = f.FMA(f.FMA(minusD, reciprocal, f.One()), reciprocal, reciprocal)
			q := f.Mul(n, reciprocal)
			q = f.FMA(f.FMA(minusD, q, n), reciprocal, q)
			q = f.DivFixup(f.DivFMAs(f.FMA(minusD, q, n), reciprocal, q, rescale), denominator, numerator)
			if want := f.Div(numerator, denominator); q != want {
				t.Fatalf("%#x / %#x = %#x, want %#x", numerator, denominator, q, want)
			}
		}
	}
}

func TestSpecialCases(t *testing.T) {
	f, h := Single, Half
	negativeZero, signaling := f.SignBit(), f.Inf()|1
	for i, c := range []struct{ got, want uint64 }{
		{f.FMA(f.From(1+0x1p-12), f.From(1+0x1p-12), f.From(0x1p-100)), f.From(1 + 0x1p-11 + 0x1p-23)}, // a double would hold a tie
		{f.FromUint(1<<63 | 1<<39 | 1), f.From(0x1p63 + 0x1p40)},
		{f.Sub(f.Inf(), f.Inf()), f.NaN()},
		{f.Mul(f.One(), signaling), f.NaN() | 1},
		{f.Min(0, negativeZero), negativeZero},
		{f.Max(f.NaN(), f.One()), f.One()},
		{f.Maximum(f.NaN(), f.One()), f.NaN()},
		{f.Med3(f.From(3), f.One(), f.From(2)), f.From(2)},
		{f.Flush(negativeZero | 1), negativeZero},
		{f.Fract(f.From(-1e-20)), f.One() - 1},
		{f.SinTurns(f.From(1000.5)), 0},
		{f.Log2(f.From(8)), f.From(3)},
		{uint64(h.Class(0x8001)), 1 << 4},
		{uint64(h.Class(h.Inf())), 1 << 9},
		{uint64(f.ToInt(f.From(-1e30), 64)), 1 << 63},
		{uint64(f.ToInt(f.NaN()|negativeZero, 32)), 0},
		{f.ToUint(f.From(300), 8), 255},
		{TrigPreop(Double.One(), 0), math.Float64bits(2/math.Pi) - 1}, // truncated, where the constant is rounded up
	} {
		if c.got != c.want {
			t.Errorf("case %d: got %#x, want %#x", i, c.got, c.want)
		}
	}
}
