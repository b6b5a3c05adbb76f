package openmp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/openmp"
)

// frame surrounds a function @f(ptr %out), with a kernel of each mode that may call it.
const frame = `
%%configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
@generic_environment = constant { %%configuration } { %%configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }
@spmd_environment = constant { %%configuration } { %%configuration { i8 0, i8 1, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 } }
@mailbox = addrspace(3) global ptr undef

define ptx_kernel void @generic(ptr %%launch, ptr %%out) "nvvm.maxntid"="128" {
  %%role = call i32 @__kmpc_target_init(ptr @generic_environment, ptr %%launch)
  %%is_main = icmp eq i32 %%role, -1
  br i1 %%is_main, label %%main, label %%done
main:
  %s
  call void @__kmpc_target_deinit()
  br label %%done
done:
  ret void
}

define ptx_kernel void @spmd(ptr %%launch, ptr %%out) "nvvm.maxntid"="128" {
  %%role = call i32 @__kmpc_target_init(ptr @spmd_environment, ptr %%launch)
  %s
  call void @__kmpc_target_deinit()
  ret void
}

define internal void @f(ptr %%out) {
entry:
  %%arguments = alloca ptr
  %%spill = alloca ptr
  %s
  ret void
}

define internal void @reader(ptr %%a, ptr %%b, ptr %%x) {
  %%value = load i32, ptr %%x
  ret void
}

define internal void @publisher(ptr %%a, ptr %%b, ptr %%x) {
  store ptr %%x, ptr addrspace(3) @mailbox
  ret void
}

define internal void @caller(ptr %%a, ptr %%b) {
  call void @f(ptr null)
  ret void
}

define internal ptr @identity(ptr %%x) {
  ret ptr %%x
}

declare void @forgets(ptr captures(none))
declare void @minds_its_own(ptr captures(none)) nosync
declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare i32 @__kmpc_omp_taskwait(ptr, i32)
declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)
`

// module returns the frame around a body. Its callers are among main, worker and spmd.
func module(callers, body string) []byte {
	fork := func(region, arguments string, count int) string {
		return fmt.Sprintf("call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @%s, ptr null, ptr %s, i64 %d, i32 0)\n", region, arguments, count)
	}
	from := func(caller, call string) string {
		if strings.Contains(callers, caller) {
			return call
		}
		return ""
	}
	const call, capture = "call void @f(ptr %out)\n", "store ptr %x, ptr %arguments\n"
	body = strings.NewReplacer(
		"NEW", "%x = call align 16 ptr @__kmpc_alloc_shared(i64 4)", "FREE", "call void @__kmpc_free_shared(ptr %x, i64 4)",
		"LEND", capture+fork("reader", "%arguments", 1), "LEAK", capture+fork("publisher", "%arguments", 1),
		"SHOW", "store ptr %x, ptr addrspace(3) @mailbox", "RECURSE", "call void @f(ptr null)", ";", "\n",
	).Replace(body)
	return fmt.Appendf([]byte(`target triple = "nvptx64-nvidia-cuda"`), frame,
		from("main", call)+from("worker", fork("caller", "null", 0)), from("spmd", call), body)
}

func TestHomes(t *testing.T) {
	// Each kind of home shows in the code by one of these.
	marks := [][2]string{
		{"alloca", "alloca i32"}, {"slot", "@f.slot"}, {"fixed", "@f.records"}, {"pushed", "push_stack"}, {"popped", "pop_stack"},
		{"allocated", "@__kmpc_alloc_shared"}, {"freed", "@__kmpc_free_shared"},
	}
	const loop = "br label %loop; loop:; %again = icmp eq ptr %out, null; "
	for _, c := range []struct{ name, callers, body, want, detail string }{
		{"unseen", "main", "NEW; store i32 1, ptr %x; FREE", "alloca", "align 16"},
		{"through a local", "main", "NEW; store ptr %x, ptr %spill; %y = load ptr, ptr %spill; store i32 1, ptr %y; FREE", "alloca", ""},
		{"out through a local", "main", "NEW; store ptr %x, ptr %spill; %y = load ptr, ptr %spill; store ptr %y, ptr %out; FREE", "slot", ""},
		{"as a number", "main", "NEW; store ptr %x, ptr %spill; %y = load i64, ptr %spill; store i64 %y, ptr %out; FREE", "slot", ""},
		{"in an exposed local", "main", "NEW; store ptr %x, ptr %spill; call void @minds_its_own(ptr %spill); FREE", "slot", ""},
		{"returned", "main", "NEW; %y = call ptr @identity(ptr %x); store i32 1, ptr %y; FREE", "alloca", ""},
		{"returned and shown", "main", "NEW; %y = call ptr @identity(ptr %x); store ptr %y, ptr %out; FREE", "slot", ""},
		{"not captured", "main", "NEW; call void @minds_its_own(ptr %x); FREE", "alloca", ""},
		{"not captured, but maybe lent", "main", "NEW; call void @forgets(ptr %x); FREE", "slot", ""},
		{"lent by a main thread", "main", "NEW; LEND; FREE", "slot", ""},
		{"lent by others", "worker spmd", "NEW; LEND; FREE", "alloca", ""},
		{"lent by both", "main worker", "NEW; LEND; FREE", "fixed", "[32 x i32]"},
		{"lent in both modes", "main spmd", "NEW; LEND; FREE", "alloca fixed", "is_spmd_exec_mode"},
		{"leaked by the region", "main spmd", "NEW; LEAK; FREE", "fixed", ""},
		{"shown", "spmd", "NEW; SHOW; FREE", "fixed", ""},
		{"recursive", "spmd", "NEW; SHOW; RECURSE; FREE", "pushed popped", "(i64 128, i16 0)"},
		{"recursive on a main thread", "main", "NEW; SHOW; RECURSE; FREE", "allocated freed", ""},
		{"aligned by its accesses", "spmd", "NEW; store i32 1, ptr %x, align 16; SHOW; FREE", "fixed", "[32 x [16 x i8]]"},
		{"aligned by the call", "spmd", "%x = call align 256 ptr @__kmpc_alloc_shared(i64 4); store i8 0, ptr %x; SHOW; FREE", "pushed popped", "(i64 8320, i16 0)"},
		{"too large", "spmd", "%x = call ptr @__kmpc_alloc_shared(i64 200); SHOW; FREE", "pushed popped", "(i64 6400, i16 0)"},
		{"of unknown size", "spmd", "%n = load i64, ptr %out; %x = call ptr @__kmpc_alloc_shared(i64 %n); SHOW; FREE", "allocated freed", ""},
		{"never freed", "spmd", "NEW; SHOW", "allocated", ""},
		{"freed on one path", "spmd", "NEW; SHOW; %c = icmp eq ptr %out, null; br i1 %c, label %a, label %b; a:; FREE; br label %b; b:", "allocated freed", ""},
		{"freed on both paths", "spmd", "NEW; SHOW; %c = icmp eq ptr %out, null; br i1 %c, label %a, label %b; a:; FREE; ret void; b:; FREE", "fixed", ""},
		{"freed in each iteration", "spmd", loop + "NEW; SHOW; FREE; br i1 %again, label %loop, label %end; end:", "fixed", ""},
		{"piling up", "spmd", loop + "NEW; store i32 1, ptr %x; br i1 %again, label %loop, label %end; end:; FREE", "allocated freed", ""},
	} {
		m, err := input.Read(c.name, module(c.callers, strings.Replace(c.body, "FREE", "store volatile i8 0, ptr %x; FREE", 1)), input.Options{})
		must(t, err)
		openmp.Globalize(m, 32, openmp.Records)
		must(t, ir.Verify(m))
		code := string(text.WriteFunc(m.Lookup("f").Func))
		var got []string
		for _, mark := range marks {
			if strings.Contains(code, mark[1]) {
				got = append(got, mark[0])
			}
		}
		if strings.Join(got, " ") != c.want || !strings.Contains(code, c.detail) {
			t.Errorf("%s: got %v, want %s with %q:\n%s", c.name, got, c.want, c.detail, code)
		}
	}
}
