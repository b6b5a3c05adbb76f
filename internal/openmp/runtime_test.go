package openmp_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/run"
)

// bareKernel returns a module with a kernel that calls the allocator itself, and a pool of 64 KiB.
func bareKernel(chip, body string) []byte {
	triple, convention := "amdgcn-amd-amdhsa", "amdgpu_kernel"
	if strings.HasPrefix(chip, "sm_") {
		triple, convention = "nvptx64-nvidia-cuda", "ptx_kernel"
	}
	return []byte(`target triple = "` + triple + `"
@simtc_omp_pool_bytes = addrspace(1) constant i64 65536
declare i32 @__kmpc_get_hardware_thread_id_in_block()
declare ptr @__kmpc_data_sharing_push_stack(i64, i16)
declare void @__kmpc_data_sharing_pop_stack(ptr)
declare void @__kmpc_syncwarp(i64)
declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
define ` + convention + ` void @k(ptr %out, i64 %bytes) {
entry:
  %id = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %own = getelementptr i64, ptr %out, i32 %id
` + body + "\nret void\n}")
}

// onEachExecutor launches such a kernel with 32 threads.
func onEachExecutor(t *testing.T, body string, size int64, check func(where string, out []int64, err error)) {
	t.Helper()
	for _, chip := range []string{"sm_80", "gfx900", "gfx1100"} {
		ir := bareKernel(chip, body)
		for where, m := range map[string]run.Module{chip: emulate(t, ir, simtc.Options{Chip: chip}), chip + " interpreted": interpret(t, ir, chip)} {
			out := make([]int64, 32)
			_, err := m.Launch(t.Context(), run.Launch{Grid: run.Dim{1}, Block: run.Dim{32}, Args: []run.Arg{run.Buffer(out), run.Value(size)}})
			check(where, out, err)
		}
	}
}

// Odd and even lanes push apart and pop together, far more often than memory would last without the pops.
func TestLanesThatDivergeGetRecordsOfTheirOwn(t *testing.T) {
	const body = `  %odd = trunc i32 %id to i1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  br i1 %odd, label %left, label %right
left:
  %a = call ptr @__kmpc_data_sharing_push_stack(i64 %bytes, i16 0)
  br label %join
right:
  store volatile i64 0, ptr %own
  %b = call ptr @__kmpc_data_sharing_push_stack(i64 %bytes, i16 0)
  br label %join
join:
  %record = phi ptr [ %a, %left ], [ %b, %right ]
  store volatile ptr %record, ptr %own
  call void @__kmpc_syncwarp(i64 u0xffffffff)
  call void @__kmpc_data_sharing_pop_stack(ptr %record)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 40
  br i1 %more, label %loop, label %done
done:`
	for _, size := range []int64{4096, 8192, 20000} { // both in the arena; one in the pool; several words each
		onEachExecutor(t, body, size, func(where string, out []int64, err error) {
			apart := max(out[0]-out[1], out[1]-out[0])
			if err != nil || apart < size || out[0]%128 != 0 || !slices.Equal(out[2:], out[:30]) {
				t.Errorf("%s, %d bytes: %v, records %x", where, size, err, out)
			}
		})
	}
}

func TestPoolIsUsedUpAndThenTraps(t *testing.T) {
	const body = "%x = call ptr @__kmpc_alloc_shared(i64 %bytes)\nstore ptr %x, ptr %own"
	onEachExecutor(t, body, 2048, func(where string, out []int64, err error) {
		slices.Sort(out)
		for i := range out[1:] {
			if err != nil || out[i+1]-out[i] < 2048 {
				t.Fatalf("%s: %v, addresses %x", where, err, out)
			}
		}
	})
	for _, size := range []int64{4096, 1 << 20, -1} {
		onEachExecutor(t, body, size, func(where string, _ []int64, err error) {
			if err == nil || !strings.Contains(strings.ReplaceAll(err.Error(), "_", " "), "the pool for globalized variables is exhausted") {
				t.Errorf("%s, %d bytes: got %v", where, size, err)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	const fork = "call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr "
	for _, c := range []struct {
		source []byte
		want   string
	}{
		{module("spmd", "%r = call i32 @__kmpc_omp_taskwait(ptr null, i32 0)"), "in @f: the OpenMP device runtime has no @__kmpc_omp_taskwait"},
		{module("spmd", fork+"%out, ptr null, ptr null, i64 0, i32 0)"), "must be a function that the module defines"},
		{module("spmd", fork+"@reader, ptr null, ptr null, i64 0, i32 0)"), "the parameters of @reader do not fit"},
		{module("spmd", "call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 34, ptr %out, ptr %out, ptr %out, ptr %out, i32 2, i32 1)"), "must be 1"},
		{module("spmd", "%x = call align 256 ptr @__kmpc_alloc_shared(i64 4); SHOW"), "more than 128 bytes"},
		{bytes.Replace(module("", ""), []byte("ptr @spmd_environment, ptr"), []byte("ptr null, ptr"), 1), "does not get a kernel environment"},
		{append(module("", ""), "@simtc_omp_pool_bytes = external global i64"...), "must be defined as an integer"},
		{append(module("", ""), "@__openmp_nvptx_data_transfer_temporary_storage = weak addrspace(3) global [64 x i32] undef"...), "waves of 64 lanes, not 32"},
	} {
		_, err := simtc.Compile(t.Context(), c.source, simtc.Options{Chip: "sm_80"})
		if refusal := new(simtc.Error); !errors.As(err, &refusal) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestLibrariesMayUseTheRuntime(t *testing.T) {
	library, err := simtc.OpenLibrary("library", []byte("declare i32 @omp_get_num_teams()\ndefine i32 @teams() {\n%n = call i32 @omp_get_num_teams()\nret i32 %n\n}"))
	must(t, err)
	source := append(bareKernel("gfx900", "%n = call i32 @teams()\nstore i32 %n, ptr %own"), "\ndeclare i32 @teams()"...)
	out := []int64{0}
	_, err = emulate(t, source, simtc.Options{Chip: "gfx900", Libraries: []*simtc.Library{library}}).
		Launch(t.Context(), run.Launch{Grid: run.Dim{3}, Block: run.Dim{1}, Args: []run.Arg{run.Buffer(out), run.Value[int64](0)}})
	if err != nil || out[0] != 3 {
		t.Errorf("got %v, %v", out, err)
	}
}
