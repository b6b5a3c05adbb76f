package spaces_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg/cfgtest"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/gpu/spaces"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
)

// Each body can use %tile, %global, %null (a cast of the shared null) and %any, whose space shows only when it runs. It
// leaves %r, which is stored. The test lists the spaces of the loads, comparisons and differences of pointers in the module.
const prologue = `
@lds = addrspace(3) global [16 x i32] poison, align 64
declare void @llvm.assume(i1)
declare i1 @llvm.amdgcn.is.shared(ptr)
declare i1 @llvm.amdgcn.is.private(ptr)
declare i1 @llvm.nvvm.isspacep.shared(ptr)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
%s
define %s void @k(ptr %%param, ptr addrspace(1) %%out, i32 %%n) {
start:
  %%tile = addrspacecast ptr addrspace(3) @lds to ptr
  %%global = addrspacecast ptr addrspace(1) %%out to ptr
  %%minus.one = inttoptr i32 -1 to ptr addrspace(3)
  %%null = addrspacecast ptr addrspace(3) %%minus.one to ptr
  %%yes = icmp ne i32 %%n, 0
  %%any = select i1 %%yes, ptr %%tile, ptr %%global
  call void @llvm.memset.p0.i64(ptr %%tile, i8 7, i64 64, i1 false)
%s
  store i32 %%r, ptr addrspace(1) %%out
  ret void
}`

const reader = "define internal i32 @read(ptr %p) {\n%x = load i32, ptr %p\nret i32 %x\n}\n"

var tests = []struct{ name, chip, functions, body, want string }{
	{"a cast", "gfx900", "", "%r = load i32, ptr %tile", "3"},
	{"a constant expression", "gfx900", "", "%r = load i32, ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(3) @lds to ptr), i64 2)", "3"},
	{"two spaces", "gfx900", "", "%r = load i32, ptr %any", "0"},
	{"null or one space", "gfx900", "", "%p = select i1 %yes, ptr %tile, ptr null\n%r = load i32, ptr %p", "3"},
	{"a kernel's argument", "gfx900", "", "%r = load i32, ptr %param", "1"},
	{"a kernel's argument in PTX", "sm_80", "", "%r = load i32, ptr %param", "1"},
	{"volatile", "gfx900", "", "%r = load volatile i32, ptr %tile", "0"},
	{"volatile in PTX", "sm_80", "", "%r = load volatile i32, ptr %tile", "3"},
	{"a loop", "gfx900", "", `%end = getelementptr inbounds i32, ptr %tile, i64 8
  br label %loop
loop:
  %p = phi ptr [%tile, %start], [%next, %loop]
  %x = load i32, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  %address = ptrtoint ptr %p to i32
  %r = add i32 %x, %address`, "3 3"},
	{"a loop that changes space", "gfx900", "", `br label %loop
loop:
  %p = phi ptr [%tile, %start], [%global, %loop]
  %more = phi i1 [true, %start], [false, %loop]
  %q = getelementptr i32, ptr %p, i64 1
  %r = load i32, ptr %q
  br i1 %more, label %loop, label %done
done:`, "0"},
	{"an assumption holds only after it", "gfx900", "", `%x = load i32, ptr %any
  %test = call i1 @llvm.amdgcn.is.shared(ptr %any)
  call void @llvm.assume(i1 %test)
  %p = getelementptr i32, ptr %any, i64 1
  %r = load i32, ptr %p`, "0 3"},
	{"branches", "gfx900", "", `%shared = call i1 @llvm.amdgcn.is.shared(ptr %any)
  br i1 %shared, label %a, label %b
a: %x = load i32, ptr %any
  br label %join
b: %y = load i32, ptr %any
  %private = call i1 @llvm.amdgcn.is.private(ptr %any)
  br i1 %private, label %join, label %c
c: %z = load i32, ptr %any
  br label %join
join:
  %r = phi i32 [%x, %a], [%y, %b], [%z, %c]
  %w = load i32, ptr %any`, "3 0 1 0"},
	{"a branch in PTX", "sm_80", "", `%shared = call i1 @llvm.nvvm.isspacep.shared(ptr %any)
  br i1 %shared, label %a, label %join
a: %x = load i32, ptr %any
  br label %join
join:
  %r = phi i32 [%x, %a], [0, %start]`, "3"},
	{"a difference", "gfx900", "", `%p = getelementptr inbounds i32, ptr %tile, i32 %n
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %tile to i64
  %bytes = sub i64 %to, %from
  %high = lshr i64 %bytes, 20
  %r = trunc i64 %high to i32`, "3 3"},
	{"a test for null", "gfx900", "", "%c = icmp eq ptr %null, null\n%r = zext i1 %c to i32", "3"},
	{"an order with null", "gfx900", "", "%c = icmp ugt ptr %tile, null\n%r = zext i1 %c to i32", "0"},
	{"an order with what may be null", "gfx900", "", "%p = select i1 %yes, ptr null, ptr %tile\n%c = icmp ult ptr %p, %tile\n%r = zext i1 %c to i32", "0"},
	{"a sentinel", "gfx900", "", "%p = getelementptr inbounds i8, ptr %tile, i64 1\n%c = icmp eq ptr %p, inttoptr (i64 1 to ptr)\n%r = zext i1 %c to i32", "0"},
	{"null is not shared", "gfx900", "", "%c = call i1 @llvm.amdgcn.is.shared(ptr %null)\n%r = zext i1 %c to i32", ""},
	{"an offset from null", "gfx900", "", "%p = getelementptr i8, ptr %null, i64 1\n%c = icmp eq ptr %p, %tile\n%r = zext i1 %c to i32", "0"},
	{"a step back from a variable", "gfx900", "", `%p = getelementptr i32, ptr %tile, i64 -1
  %q = getelementptr i32, ptr %p, i64 1
  %x = load i32, ptr %q
  %either = select i1 %yes, ptr %q, ptr %global
  %r = load i32, ptr %either`, "3 0"},
	{"a step back in PTX", "sm_80", "", "%p = getelementptr i32, ptr %tile, i64 -1000\n%c = icmp ult ptr %p, %tile\n%r = zext i1 %c to i32", "0"},
	{"a masked null", "gfx900", "", "%p = call ptr @llvm.ptrmask.p0.i64(ptr %null, i64 -64)\n%c = icmp eq ptr %p, null\n%r = zext i1 %c to i32", "0"},
	{"a masked access", "gfx900", "", "%p = call ptr @llvm.ptrmask.p0.i64(ptr %tile, i64 -64)\n%r = load i32, ptr %p", "3"},
	{"a local function", "gfx900", reader, "%r = call i32 @read(ptr %tile)", "3"},
	{"through two functions", "gfx900", reader + "define internal i32 @pass(ptr %p) {\n%x = call i32 @read(ptr %p)\nret i32 %x\n}", "%r = call i32 @pass(ptr %param)", "1"},
	{"callers that disagree", "gfx900", reader, "%x = call i32 @read(ptr %global)\n%r = call i32 @read(ptr %tile)", "0"},
	{"a function whose address is taken", "gfx900", reader + "@table = global ptr @read", "%r = call i32 @read(ptr %tile)", "0"},
	{"an external function", "gfx900", strings.Replace(reader, "internal", "", 1), "%r = call i32 @read(ptr %tile)", "0"},
}

func TestInference(t *testing.T) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			convention := map[string]string{"gfx900": "amdgpu_kernel", "sm_80": "ptx_kernel"}[test.chip]
			s := cfgtest.Read(t, test.chip, fmt.Sprintf(prologue, test.functions, convention, test.body))
			var got []string
			trial := interptest.Trial{Launch: exec.Launch{Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{1, 1, 1}}}
			trial.Same(t, s.Func.Module, func(m *ir.Module) {
				spaces.Prepare(m, s.Chip)
				var n spaces.Inferrer
				for _, f := range m.Definitions() {
					s.Reset(f, s.Chip)
					n.Run(s)
					cfgtest.Verify(t, s)
					for _, v := range cfgtest.Values(f) {
						if (v.Op == ir.OpLoad || v.Op == ir.OpICmp || v.Op == ir.OpPtrToInt && v.Type == ir.I64) && v.Args[0].Type.IsPointer() {
							got = append(got, fmt.Sprint(v.Args[0].Type.Space()))
						}
					}
				}
			})
			if strings.Join(got, " ") != test.want {
				t.Errorf("got spaces %v, want %s", got, test.want)
			}
		})
	}
}

// transformed returns the text of a kernel after the pass.
func transformed(t *testing.T, body string) string {
	t.Helper()
	source := `target triple = "amdgcn-amd-amdhsa"` + fmt.Sprintf(prologue, "", "amdgpu_kernel", body)
	m, err := text.Read("test.ll", []byte(source), text.Options{KeepSpelling: true})
	if err != nil {
		t.Fatal(err)
	}
	var s analysis.Set
	s.Reset(m.Lookup("k").Func, nil)
	new(spaces.Inferrer).Run(&s)
	cfgtest.Verify(t, &s)
	return string(text.Write(m))
}

func TestFlagsOfFlatAddressesAreDropped(t *testing.T) {
	got := transformed(t, `%p = getelementptr nusw i32, ptr %tile, i64 -1
  %q = getelementptr nuw i32, ptr %p, i64 2
  %c = icmp samesign eq ptr %tile, null
  %x = load i32, ptr %q
  %r = select i1 %c, i32 0, i32 %x`)
	for _, flag := range []string{"nusw", "nuw", "samesign"} {
		if strings.Contains(got, flag) {
			t.Errorf("%s is left in\n%s", flag, got)
		}
	}
}

func TestUnreachableArgumentOfPhi(t *testing.T) {
	transformed(t, `br label %loop
dead:
  %stray = getelementptr i32, ptr %p, i64 2
  br label %loop
loop:
  %p = phi ptr [%tile, %start], [%stray, %dead], [%next, %loop]
  %next = getelementptr i32, ptr %p, i32 %n
  %r = load i32, ptr %p
  br i1 %yes, label %done, label %loop
done:`)
}
