package explain_test

import (
	"fmt"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/exec/exectest"
	"github.com/simtc/simtc/internal/explain"
	"github.com/simtc/simtc/run"
)

func emulate(t *testing.T, chip string, source []byte, launch run.Launch) run.Stats {
	t.Helper()
	program, err := simtc.Compile(t.Context(), source, simtc.Options{Chip: chip})
	if err != nil {
		t.Fatal(err)
	}
	module, err := run.Emulate("k", program.Code)
	if err != nil {
		t.Fatal(err)
	}
	stats, err := module.Launch(t.Context(), launch)
	if err != nil {
		t.Fatal(err)
	}
	return stats
}

const storeAtIndex = `
@tile = internal addrspace(3) global [32768 x i8] poison, align 16
define amdgpu_kernel void @k(ptr addrspace(1) %%out, i32 %%n) {
  %%x = call i32 @llvm.amdgcn.workitem.id.x()
  %%y = call i32 @llvm.amdgcn.workitem.id.y()
  %[2]s
  %%p = getelementptr %[1]s, ptr addrspace(1) %%out, i32 %%i
  %%q = getelementptr %[1]s, ptr addrspace(3) @tile, i32 %%i
  store volatile %[1]s zeroinitializer, ptr addrspace(1) %%p
  store volatile %[1]s zeroinitializer, ptr addrspace(3) %%q
  br label %%end
end:
  ret void
}`

func TestAccessesCostWhatTheEmulatorCounts(t *testing.T) {
	for _, c := range []struct {
		index, pattern string
		width          uint32 // of the work-group, if it has several rows
	}{
		{"%i = add i32 %x, 0", explain.FixedStride, 0},
		{"%i = add i32 %x, 1", explain.FixedStride, 0},
		{"%i = add i32 %x, %n", explain.FixedStride, 0},
		{"%i = sub i32 63, %x", explain.FixedStride, 0},
		{"%i = add i32 5, 0", explain.SameAddress, 0},
		{"%i = shl i32 %x, 1", explain.FixedStride, 0},
		{"%i = mul i32 %x, 7", explain.FixedStride, 0},
		{"%i = shl i32 %x, 5", explain.FixedStride, 0},
		{"%i = lshr i32 %x, 2", explain.Irregular, 0},
		{"%i = xor i32 %x, 5", explain.Irregular, 0},
		{"%r = urem i32 %x, 5\n%i = shl i32 %r, 5", explain.Irregular, 0},
		{"%r = mul i32 %x, %x\n%i = and i32 %r, 1023", explain.Irregular, 0},
		{"%r = shl i32 %y, 6\n%i = add i32 %r, %x", explain.Irregular, 8},
		{"%r = shl i32 %x, 5\n%i = add i32 %r, %y", explain.Irregular, 16},
		{"%i = shl i32 %x, 4\n%few = icmp ult i32 %x, 11\nbr i1 %few, label %body, label %end\nbody:", explain.FixedStride, 0},
	} {
		for chip, lanes := range map[string]uint32{"gfx900": 64, "gfx1100": 32, "sm_80": 32} {
			for _, element := range []string{"i8", "i32", "<4 x i32>"} {
				block := run.Dim{lanes}
				if c.width != 0 {
					block = run.Dim{c.width, lanes / c.width}
				}
				source := exectest.For(chip, fmt.Sprintf(storeAtIndex, element, c.index))
				accesses := report(t, chip, source, explain.Options{Block: block}).Functions[0].Accesses
				stats := emulate(t, chip, source, run.Launch{Grid: run.Dim{1}, Block: block, Args: []run.Arg{run.Buffer(make([]byte, 32768)), run.Value(int32(128))}})
				if global, shared := accesses[0], accesses[1]; global.Pattern != c.pattern || shared.Pattern != c.pattern ||
					uint64(global.Cost) != stats.Sectors || uint64(shared.Cost-shared.Ideal) != stats.BankConflicts {
					t.Errorf("%s of %s on %s: predicted %+v, but there are %d sectors and %d conflicts", c.index, element, chip, accesses, stats.Sectors, stats.BankConflicts)
				}
			}
		}
	}
}

const copyWords = `
define amdgpu_kernel void @k(ptr addrspace(1) %%data) "amdgpu-flat-work-group-size"="1,512" {
  %%x = call i32 @llvm.amdgcn.workitem.id.x()
  %%p = getelementptr i32, ptr addrspace(1) %%data, i32 %%x
  %%v = load volatile <%[1]d x i32>, ptr addrspace(1) %%p, align 4
  store volatile <%[1]d x i32> %%v, ptr addrspace(1) %%p, align 4
  ret void
}`

func TestOccupancyIsTheEmulators(t *testing.T) {
	limits := map[string]int{}
	for _, chip := range []string{"tahiti", "tonga", "gfx900", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201"} {
		for _, words := range []int{4, 32, 60, 100} {
			source := exectest.For(chip, fmt.Sprintf(copyWords, words))
			emulated := func(threads, shared int) int {
				launch := run.Launch{Grid: run.Dim{1}, Block: run.Dim{uint32(threads)}, SharedBytes: uint32(shared), Args: []run.Arg{run.Buffer(make([]byte, 4096))}}
				return emulate(t, chip, source, launch).Occupancy
			}
			for _, c := range [][2]int{{64, 0}, {64, 5000}, {256, 0}, {256, 9000}, {448, 0}, {512, 30000}} {
				o := report(t, chip, source, explain.Options{Block: [3]uint32{uint32(c[0])}, SharedBytes: uint32(c[1])}).Functions[0].Occupancy
				if got := emulated(c[0], c[1]); got != o.Waves {
					t.Errorf("%s, %d words, %v: predicted %+v, emulated %d", chip, words, c, o, got)
				}
				for _, l := range o.Limits {
					limits[l.Resource]++
					if l.Resource == explain.Shared && len(o.Limits) == 1 && (emulated(c[0], l.Target) != o.Next || emulated(c[0], l.Target+1) != o.Waves) {
						t.Errorf("%s, %d words, %v: %+v is not where a wave is gained", chip, words, c, o)
					}
				}
			}
		}
	}
	if len(limits) != 4 {
		t.Errorf("not every resource has been the limit: %v", limits)
	}
}

func TestSpillsAreTheEmulatorsExtraAccesses(t *testing.T) {
	const words = 200
	source := exectest.For("gfx900", fmt.Sprintf(copyWords, words))
	p := report(t, "gfx900", source, explain.Options{}).Functions[0].Vector
	stats := emulate(t, "gfx900", source, run.Launch{Grid: run.Dim{1}, Block: run.Dim{64}, Args: []run.Arg{run.Buffer(make([]byte, 4096))}})
	if extra := int(stats.VectorMemory) - 2*words/4; extra == 0 || extra != p.Spills.Stores+p.Spills.Reloads || p.Live[0].Registers != words {
		t.Errorf("there are %d extra accesses, but the report has %+v and %+v", extra, p.Spills, p.Live)
	}
}
