package pipeline

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/simtc/simtc/internal/hunt/randkernel"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/internal/testenv"
)

// stages are the parts of a compilation, in order.
var stages = []string{"read", "optimize", "legalize", "select", "schedule", "allocate", "linearize", "emit", "encode"}

// stageOf returns the stage to which a pass, or a step of a back end, belongs.
func stageOf(step string, vendor target.Vendor) string {
	switch first, _, _ := strings.Cut(step, " "); {
	case slices.Contains(stages, first):
		return first
	case step == "flatten-signatures" || step == "normalize-cfg" || step == "lower-switch":
		return "legalize"
	case step == "combine":
		return "select"
	case step == "wait", step == "the back end" && vendor == target.NVIDIA:
		return "emit"
	case step == "the back end": // what AMD's has left: the plan of the module, machine code and the code object
		return "encode"
	}
	return "optimize"
}

// timeStages compiles a module on one thread, adds the time of each step to spent, and returns the number of
// instructions that the input has.
func timeStages(tb testing.TB, source []byte, chip *target.Chip, spent map[string]time.Duration) (instructions int) {
	last := time.Now()
	lap := func(step string) {
		now := time.Now()
		spent[step], last = spent[step]+now.Sub(last), now
	}
	m, err := Read("input", source, input.Options{Vendor: chip.Vendor})
	job := Job{Context: tb.Context(), Module: m, Chip: chip, Level: Full, Workers: 1, lap: lap}
	if err == nil {
		err = job.Link(nil, false)
	}
	if err != nil {
		tb.Fatal(err)
	}
	for _, f := range m.Definitions() {
		for _, b := range f.Blocks {
			instructions += len(b.Values)
		}
	}
	lap("read")
	if _, err := job.Compile(Loadable); err != nil {
		tb.Fatal(err)
	}
	return instructions
}

func TestEveryStageIsTimed(t *testing.T) {
	chip, spent := target.Lookup("gfx900"), map[string]time.Duration{}
	timeStages(t, randkernel.New(1, chip).Text(), chip, spent)
	missing := slices.Clone(stages)
	for step := range spent {
		missing = slices.DeleteFunc(missing, func(stage string) bool { return stage == stageOf(step, chip.Vendor) })
	}
	if len(missing) > 0 {
		t.Errorf("no step belongs to %v", missing)
	}
}

// BenchmarkStages reports each stage's nanoseconds for an instruction of the input. The input is the files that
// SIMTC_IR matches, or else random kernels; the chip is SIMTC_CHIP, or else gfx900.
func BenchmarkStages(b *testing.B) { benchmarkSteps(b, stageOf) }

// BenchmarkPasses is BenchmarkStages for each pass.
func BenchmarkPasses(b *testing.B) {
	benchmarkSteps(b, func(step string, _ target.Vendor) string { return strings.ReplaceAll(step, " ", "-") })
}

func benchmarkSteps(b *testing.B, groupOf func(string, target.Vendor) string) {
	chip, err := target.Configure(cmp.Or(os.Getenv("SIMTC_CHIP"), "gfx900"), nil)
	if err != nil {
		b.Fatal(err)
	}
	sources := testenv.Files(b, "SIMTC_IR")
	if sources == nil {
		for seed := range uint64(20) {
			sources = append(sources, randkernel.New(seed, chip).Text())
		}
	}
	spent, instructions := map[string]time.Duration{}, 0
	b.ReportAllocs()
	for b.Loop() {
		for _, source := range sources {
			instructions += timeStages(b, source, chip, spent)
		}
	}
	groups := map[string]time.Duration{"all": b.Elapsed()}
	for step, duration := range spent {
		groups[groupOf(step, chip.Vendor)] += duration
	}
	for group, duration := range groups {
		b.ReportMetric(float64(duration)/float64(instructions), group+"-ns/inst")
	}
}
