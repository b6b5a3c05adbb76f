package openmp_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/openmp/omptest"
	"github.com/simtc/simtc/run"
)

// perThread stands in for the runtime with an allocator that gives each thread 16 aligned bytes for a variable. It
// takes the address space, and how many such units lie between neighbouring threads and between a thread's variables.
const perThread = `
@heap = internal addrspace(%[1]d) global [1280 x [16 x i8]] undef, align 128
@depths = internal global [128 x i32] zeroinitializer

define internal ptr @allocate(i64 %%bytes) noinline {
  %%id = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %%own = getelementptr i32, ptr @depths, i32 %%id
  %%depth = atomicrmw add ptr %%own, i32 1 monotonic
  %%across = mul i32 %%id, %[2]d
  %%along = mul i32 %%depth, %[3]d
  %%unit = add i32 %%across, %%along
  %%place = getelementptr [16 x i8], ptr addrspacecast (ptr addrspace(%[1]d) @heap to ptr), i32 %%unit
  ret ptr %%place
}

define internal void @release(ptr %%place, i64 %%bytes) {
  %%id = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %%own = getelementptr i32, ptr @depths, i32 %%id
  %%depth = atomicrmw sub ptr %%own, i32 1 monotonic
  ret void
}

declare i32 @__kmpc_get_hardware_thread_id_in_block()
`

// costs has a figure for records, and for two allocations per thread. In one each thread has a stack. The other is the
// best that there can be: neighbours' variables are adjacent.
type costs struct{ records, stacks, adjacent uint64 }

// costOfAcc returns what the accesses to acc in lanes.c cost on the PTX emulator: bank cycles in shared memory, and
// sectors in global memory. With p.lo made a long, which keeps the size of p, they are the only plain
// 32-bit accesses of walk through generic pointers.
func costOfAcc(t testing.TB, isGlobal bool) (c costs) {
	t.Helper()
	source := bytes.Replace(omptest.Source("lanes"), []byte("int lo;"), []byte("long lo;"), 1)
	ir := clang(t, writeSource(t, source), "sm_80", omptest.Unoptimized...)
	baseline := strings.NewReplacer("@__kmpc_alloc_shared(i64 ", "@allocate(i64 ", "@__kmpc_free_shared(ptr %", "@release(ptr %").Replace(string(ir))
	space := 3
	if isGlobal { // the main thread first takes the whole arena
		const firstCall = "call i32 @walk(i32 noundef 1, "
		space, ir = 1, bytes.Replace(ir, []byte(firstCall), []byte("call i32 @crowd(i32 1, "), 1)
		ir = append(ir, `define internal i32 @crowd(i32 %depth, i32 %seed) {
			%all = call ptr @__kmpc_alloc_shared(i64 8192)
			store ptr %all, ptr %all
			%sum = call i32 @walk(i32 %depth, i32 %seed)
			ret i32 %sum }`...)
	}
	cost := func(ir []byte) (total uint64) {
		launch, check := omptest.Cases("lanes", ir, 0)[0].Launch(1, 128)
		launch.Debugger = &run.Debugger{Profile: true}
		_, err := emulate(t, ir, simtc.Options{Chip: "sm_80"}).Launch(t.Context(), launch)
		must(t, err)
		must(t, check())
		for _, spot := range launch.Debugger.Hottest(1 << 20) {
			switch {
			case spot.Function != "walk" || !strings.HasPrefix(spot.Instruction, "ld.b32") && !strings.HasPrefix(spot.Instruction, "st.b32"):
			case isGlobal != (spot.Sectors > 0):
				t.Fatalf("%s goes to the other memory", spot.Instruction)
			case isGlobal:
				total += spot.Sectors
			default:
				total += spot.Count + spot.BankConflicts
			}
		}
		return total
	}
	return costs{cost(ir), cost(fmt.Appendf([]byte(baseline), perThread, space, 10, 1)), cost(fmt.Appendf([]byte(baseline), perThread, space, 1, 128))}
}

func TestAccessesCoalesce(t *testing.T) {
	t.Parallel()
	if c := costOfAcc(t, false); c.records == 0 || 3*c.records > c.stacks || 2*c.records > c.adjacent {
		t.Errorf("the bank cycles of acc are %+v", c)
	}
}

func BenchmarkCoalescing(b *testing.B) {
	for i, unit := range []string{"bank-cycles", "sectors"} {
		b.Run(unit, func(b *testing.B) {
			var c costs
			for b.Loop() {
				c = costOfAcc(b, i == 1)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(c.records), "records")
			b.ReportMetric(float64(c.stacks), "stacks")
			b.ReportMetric(float64(c.adjacent), "adjacent")
		})
	}
}
