package hunt

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/hunt/randkernel"
	"github.com/simtc/simtc/internal/target"
)

var levels = []Compiler{Simtc(simtc.O0), Simtc(simtc.PreOptimized), Simtc(simtc.O2)}

// chips returns one chip for each way in which code is generated.
func chips() (list []*target.Chip) {
	for _, name := range []string{"tahiti", "bonaire", "tonga", "gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1100:wave64", "gfx1201", "sm_80"} {
		chip, _ := target.Configure(name, nil)
		list = append(list, chip)
	}
	return list
}

func TestRandomKernels(t *testing.T) {
	t.Parallel()
	chips := chips()
	for seed := range 44 {
		chip, level := chips[seed%len(chips)], seed/len(chips)%len(levels)
		if failure, _ := Check(t.Context(), randkernel.New(uint64(seed), chip).Text(), chip, levels[level]); failure != nil {
			t.Errorf("seed %d on %s: %v", seed, chip.Name, failure)
		}
	}
}

// TestFound runs the kernels that once went wrong, on every chip of their vendor that has what they use.
func TestFound(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/found/*.ll")
	if len(paths) == 0 {
		t.Fatal("there are no kernels")
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, chip := range chips() {
			if !strings.Contains(string(source), chip.Vendor.Triple()) {
				continue
			}
			failure, _ := Check(t.Context(), source, chip, levels...)
			if failure != nil && !isTooOld(chip, failure) {
				t.Errorf("%s on %s: %v", path, chip.Name, failure)
			}
		}
	}
}

// isTooOld reports whether a chip without flat addresses or DPP has refused a kernel.
func isTooOld(chip *target.Chip, failure *Failure) bool {
	var refusal *simtc.Error
	return chip.Vendor == target.AMD && !chip.Has(target.DPP) && failure.Stage == Compiling && errors.As(failure.Err, &refusal)
}

func BenchmarkRandomKernel(b *testing.B) {
	chip := target.Lookup("gfx900")
	for seed := uint64(0); b.Loop(); seed++ {
		_, _ = Check(b.Context(), randkernel.New(seed, chip).Text(), chip, Simtc(simtc.O2))
	}
}
