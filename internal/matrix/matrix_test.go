package matrix

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simtc/simtc/internal/target"
)

func named(t *testing.T, chip, name string) Product {
	c, err := target.Configure(chip, nil)
	if err != nil {
		t.Fatal(err)
	}
	return For(Lookup(prefix+name).Index(), c)
}

// TestPlaces holds the formulas against the worked examples in the manuals.
func TestPlaces(t *testing.T) {
	for _, c := range []struct {
		chip, name  string
		isOutput    bool
		block, i, j int
		want        Place
	}{
		{"gfx942", "mfma.f32.32x32x1f32", false, 1, 31, 0, Place{63, 0}},
		{"gfx942", "mfma.f32.32x32x1f32", true, 0, 12, 31, Place{63, 4}},
		{"gfx942", "mfma.f32.32x32x1f32", true, 1, 27, 1, Place{1, 31}},
		{"gfx942", "mfma.f32.32x32x2f32", false, 0, 0, 1, Place{32, 0}},
		{"gfx942", "mfma.f32.4x4x4f16", false, 15, 3, 2, Place{63, 2}},
		{"gfx942", "mfma.f32.4x4x4f16", true, 1, 3, 0, Place{4, 3}},
		{"gfx942", "mfma.f64.16x16x4f64", false, 0, 0, 1, Place{16, 0}},
		{"gfx942", "mfma.f64.16x16x4f64", true, 0, 13, 0, Place{16, 3}},
		{"gfx1100", "wmma.f32.16x16x16.f16", true, 0, 3, 5, Place{21, 1}},
		{"gfx1100:wave64", "wmma.f32.16x16x16.f16", true, 0, 7, 5, Place{53, 1}},
		{"gfx1201", "wmma.f32.16x16x16.f16", false, 0, 2, 13, Place{18, 5}},
		{"gfx1201", "wmma.f32.16x16x16.f16", true, 0, 9, 15, Place{31, 1}},
		{"gfx1201:wave64", "wmma.f32.16x16x16.f16", true, 0, 5, 0, Place{32, 1}},
		{"gfx1201:wave64", "wmma.i32.16x16x16.iu8", false, 0, 1, 6, Place{33, 2}},
	} {
		place := named(t, c.chip, c.name).Input
		if c.isOutput {
			place = named(t, c.chip, c.name).Output
		}
		if got := place(c.block, c.i, c.j); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestBroadcastsMoveLanes(t *testing.T) {
	p, random := named(t, "gfx942", "mfma.i32.16x16x4i8"), rand.New(rand.NewPCG(1, 2))
	a, b, zero := make(Registers, 1), make(Registers, 1), make(Registers, 16)
	for lane := range a[0] {
		a[0][lane], b[0][lane] = random.Uint32(), random.Uint32()
	}
	movedA, movedB := make(Registers, 1), make(Registers, 1)
	for lane := range a[0] {
		movedA[0][lane], movedB[0][lane] = a[0][48+lane%16], b[0][(lane+16)%64]
	}
	got, want := make(Registers, 16), make(Registers, 16)
	p.Multiply(Controls{CBSZ: 2, ABID: 3, BLGP: 3}, got, a, b, zero)
	p.Multiply(Controls{}, want, movedA, movedB, zero)
	if !slices.Equal(got, want) || slices.Equal(got, zero) {
		t.Errorf("got %v, want %v", got[0], want[0])
	}
}
