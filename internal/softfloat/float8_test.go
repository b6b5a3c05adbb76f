package softfloat

import (
	"math"
	"testing"
)

func TestFloat8(t *testing.T) {
	for _, c := range []struct {
		isBF8, isOCP    bool
		least, greatest float64
		beyond          float64
	}{
		{false, false, 0x1p-10, 240, math.NaN()},
		{true, false, 0x1p-17, 57344, math.NaN()},
		{false, true, 0x1p-9, 448, math.NaN()},
		{true, true, 0x1p-16, 57344, math.Inf(1)},
	} {
		f := Float8Of(c.isBF8, c.isOCP)
		value := func(x uint8) float64 { return Single.Float(f.Single(x)) }
		if value(1) != c.least || value(f.greatest) != c.greatest || f.Single(f.Nearest(Single.From(2*c.greatest))) != Single.From(c.beyond) {
			t.Errorf("%+v: the range is %v to %v", c, value(1), value(f.greatest))
		}
		for x := uint8(1); x < f.greatest; x++ {
			middle := Single.From((value(x) + value(x+1)) / 2)
			got := [...]uint8{
				f.Nearest(f.Single(x | sign8)), f.Nearest(middle - 1), f.Nearest(middle), f.Nearest(middle + 1),
				f.Stochastic(middle, 1<<31-1), f.Stochastic(middle, 1<<31),
			}
			if want := [...]uint8{x | sign8, x, x + x&1, x + 1, x, x + 1}; got != want {
				t.Errorf("%+v: around %#x: got %#x, want %#x", c, x, got, want)
			}
		}
	}
}
