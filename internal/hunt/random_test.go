package hunt

import (
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/hunt/randkernel"
	"github.com/simtc/simtc/internal/target"
)

func BenchmarkRandomKernel(b *testing.B) {
	chip := target.Lookup("gfx900")
	for seed := uint64(0); b.Loop(); seed++ {
		Check(b.Context(), randkernel.New(seed, chip).Text(), chip, Simtc(simtc.O2))
	}
}
