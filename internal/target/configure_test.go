package target

import "testing"

func TestConfigure(t *testing.T) {
	for _, c := range []struct {
		name              string
		waveSize          int // 0 if the name is refused
		has, lacks, fixed Features
	}{
		{name: "gfx942", waveSize: 64, has: XNACK | SRAMECC},
		{name: "gfx942:sramecc+:xnack-", waveSize: 64, has: SRAMECC, lacks: XNACK, fixed: XNACK | SRAMECC},
		{name: "gfx1100", waveSize: 32, lacks: CUMode},
		{name: "gfx1100:wave64:cumode:xnack-", waveSize: 64, has: CUMode},
		{name: "gfx1100:xnack+"}, {name: "gfx90a:wave32"}, {name: "sm_80:wave64"}, {name: "gfx9000"},
	} {
		chip, err := Configure(c.name, nil)
		if (err != nil) != (c.waveSize == 0) {
			t.Errorf("%s: %v", c.name, err)
		} else if err == nil && (chip.WaveSize != c.waveSize || !chip.Has(c.has) || chip.Features&c.lacks != 0 || chip.Fixed != c.fixed) {
			t.Errorf("%s is %+v", c.name, chip)
		}
	}
}

// The figures are those that LLVM reports for kernels with so many registers.
func TestOccupancy(t *testing.T) {
	for _, c := range []struct {
		name         string
		vgprs, waves int
	}{
		{"gfx900", 24, 10}, {"gfx900", 84, 3}, {"gfx942", 96, 5}, {"gfx1030", 80, 12}, {"gfx1100", 96, 16},
		{"gfx1100", 120, 12}, {"gfx1102", 112, 9}, {"gfx1201:wave64", 60, 12},
	} {
		chip, _ := Configure(c.name, nil)
		if u := chip.Unit(); u.WavesWith(c.vgprs) != c.waves || u.WavesWith(c.vgprs+1) >= c.waves || u.VGPRsFor(c.waves) != c.vgprs {
			t.Errorf("%s: %+v does not give %d waves at most %d registers each", c.name, u, c.waves, c.vgprs)
		}
	}
}
