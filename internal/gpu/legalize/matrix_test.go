package legalize_test

import (
	"context"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/matrix/matrixtest"
)

func TestMatrixProducts(t *testing.T) {
	for _, chip := range amdtest.Chips() {
		source := matrixtest.Module(chip)
		if source == nil {
			continue
		}
		m := read(t, chip, string(source))
		run := func(ctx context.Context, l exec.Launch) (exec.Stats, error) { return interp.RunAs(ctx, m, l, chip) }
		matrixtest.Check(t, chip, run)
		mustLegalize(t, m, chip)
		matrixtest.Check(t, chip, run)
	}
}

func TestMatrixProductsOfOtherChips(t *testing.T) {
	for _, c := range []struct{ from, on, want string }{
		{"gfx942", "gfx900", "llvm.amdgcn.mfma.f32.32x32x1f32 is not supported on gfx900"},
		{"gfx942", "gfx950", "llvm.amdgcn.mfma.f32.32x32x4.xf32 is not supported on gfx950"},
		{"gfx1100", "gfx1201", "takes 4 registers of A and B and 8 of C, not <16 x half> and <8 x float>"},
		{"gfx1100", "gfx1100:wave64", "with waves of 64 lanes"},
	} {
		chip := amdtest.Chip(c.on)
		err := legalizeModule(read(t, chip, string(matrixtest.Module(amdtest.Chip(c.from)))), chip)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
