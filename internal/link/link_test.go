package link_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/link"
	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/internal/testenv"
)

const maths = `
%pair = type { float, float }
@question = private constant [12 x i8] c"__CUDA_ARCH\00"
@table = internal constant [2 x ptr] [ptr @helper, ptr null]
@fast = external constant i8
@other.name = alias i32 (i32), ptr @by.chip
declare i32 @__nvvm_reflect(ptr)
declare i32 @missing()

define i32 @by.chip(i32 %x) {
  %arch = call i32 @__nvvm_reflect(ptr @question)
  %new = icmp uge i32 %arch, 800
  br i1 %new, label %yes, label %no
yes:
  %f = load ptr, ptr @table, !range.of !0
  br label %join
no:
  %y = call i32 @missing()
  br label %join
join:
  %r = phi i32 [ %y, %no ], [ %x, %yes ]
  ret i32 %r
}
define internal void @helper() { ret void }
define i32 @by.mode(%pair %p) {
  %mode = load i8, ptr @fast
  switch i8 %mode, label %exact [ i8 1, label %quick ]
quick:
  ret i32 111
exact:
  ret i32 222
}
define void @unused() { ret void }
!0 = distinct !{!0, ptr @table}
`

func open(t testing.TB, name, src string) *link.Library {
	library, err := link.Open(name, []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	return library
}

// linked returns the text of a linked module, or of the error.
func linked(src, chip string, partial bool, libraries ...*link.Library) string {
	o := link.Options{Chip: target.Lookup(chip), Partial: partial}
	m, err := text.Read("k.ll", []byte(src), text.Options{Vendor: o.Chip.Vendor})
	if err == nil {
		err = link.Link(m, libraries, o)
	}
	if err == nil {
		err = ir.Verify(m)
	}
	if err != nil {
		return err.Error()
	}
	return string(text.Write(m))
}

func calling(result, name, arg string) string {
	typ, _, _ := strings.Cut(arg, " ")
	return "%pair = type { float, float }\ndeclare " + result + " @" + name + "(" + typ + ")\n" +
		"define internal void @helper() { call " + result + " @" + name + "(" + arg + ") ret void }\n"
}

func TestLink(t *testing.T) {
	libraries := []*link.Library{open(t, "maths", maths), open(t, "on", "@fast = constant i8 1"), open(t, "off", "@fast = constant i8 0")}
	for _, c := range []struct {
		src, chip   string
		partial     bool
		want, avoid string
	}{
		{calling("i32", "by.chip", "i32 0"), "sm_80", false, "define internal i32 @by.chip", "@missing"},
		{calling("i32", "by.chip", "i32 0"), "sm_80", false, "[ptr @helper.3, ptr null]", "@unused"},
		{calling("i32", "other.name", "i32 0"), "sm_80", false, "define internal i32 @other.name", "reflect"},
		{calling("i32", "by.chip", "i32 0"), "sm_75", false, "k.ll: @missing, which maths uses, is not defined", "define "},
		{calling("i32", "by.chip", "i32 0"), "sm_75", true, "declare i32 @missing()", "@table"},
		{calling("i32", "by.chip", "i32 0") + "define i32 @missing() { ret i32 0 }", "sm_75", false, "call i32 @missing()", "declare"},
		{calling("i32", "by.mode", "%pair poison"), "gfx900", false, "ret i32 111", "222"},
		{calling("i32", "by.mode", "%pair poison") + "@fast = constant i8 0", "gfx900", false, "ret i32 222", "%pair."},
		{calling("i32", "by.chip", "i64 0"), "sm_80", false, "k.ll:2:1: @by.chip is declared as i32 (i64)", "define "},
		{calling("void", "nowhere", "i8 0"), "sm_80", false, "k.ll:2:1: @nowhere is not defined", "define "},
		{calling("ptr", "malloc", "i64 8") + "declare void @unused()", "sm_80", false, "declare ptr @malloc", "internal void @unused"},
	} {
		if got := linked(c.src, c.chip, c.partial, libraries...); !strings.Contains(got, c.want) || strings.Contains(got, c.avoid) {
			t.Errorf("%s\nfor %s: want %q and no %q in\n%s", c.src, c.chip, c.want, c.avoid, got)
		}
	}
}

func TestRefusesAnotherVendorsLibrary(t *testing.T) {
	got := linked("@g = global i8 0", "gfx900", false, open(t, "libdevice", `target triple = "nvptx64-nvidia-cuda"`))
	if !strings.Contains(got, "libdevice:1:1: the module is for nvptx64") {
		t.Error(got)
	}
}

func TestReflectsWithoutLibraries(t *testing.T) {
	got := linked(`
		@ftz = constant [11 x i8] c"__CUDA_FTZ\00"
		define i32 @f() { %r = call i32 @llvm.nvvm.reflect(ptr @ftz) ret i32 %r }
		!llvm.module.flags = !{!{i32 4, !"nvvm-reflect-ftz", i32 1}}`, "sm_80", false)
	if !strings.Contains(got, "ret i32 1") {
		t.Error(got)
	}
}

func TestSharesLibrariesBetweenGoroutines(t *testing.T) {
	a, b := open(t, "maths", maths), open(t, "bitcode", string(testenv.Read(t, "../ir/bitcode/testdata/instructions.bc")))
	src := calling("i32", "flow", "i32 0") + "declare i32 @by.mode(%pair)\n@fast = constant i8 1\n@use = global ptr @by.mode"
	results := make([]string, 8)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = linked(src, "gfx900", false, []*link.Library{a, b, a}[i%2:][:2]...) })
	}
	group.Wait()
	for _, got := range results {
		if got != results[0] || !strings.Contains(got, "define internal i32 @flow") {
			t.Errorf("got\n%s\nand\n%s", got, results[0])
		}
	}
}

func TestKeepsWhatNamesStandFor(t *testing.T) {
	library := open(t, "library", `
		@counter = addrspace(1) global [2 x i32] zeroinitializer
		@first = alias i32, ptr addrspace(1) @counter
		@second = alias i32, getelementptr (i32, ptr addrspace(1) @counter, i32 1)
		@dynamic = external addrspace(3) global [0 x i8], align 16
		@mode = external constant i32
		declare void @outside(ptr byval([4 x i32]) align 16, i8 signext)
		@0 = global i32 5
		declare ptr @malloc(i64)
		define ptr @unnamed(i32) { ret ptr @0 }
		define void @count(i32) { store i32 %0, ptr addrspace(1) @counter store i32 %0, ptr addrspace(1) @second ret void }
		define void @stage(i32) { store i32 %0, ptr addrspace(3) @dynamic ret void }
		define void @leave(i32) { call void @outside(ptr byval([4 x i32]) align 16 null, i8 signext 1) ret void }
		define void @allocate(i32) { call ptr @malloc(i64 4) ret void }
		define i32 @choose(i32) { %mode = load i32, ptr @mode ret i32 %mode }`)
	for _, c := range []struct {
		src     string
		partial bool
		want    string
	}{
		{calling("void", "count", "i32 0"), false, "@second = internal alias i32, getelementptr"},
		{"@first = external addrspace(1) global i32\n@use = global ptr addrspace(1) @first", false, "@first = internal alias i32, ptr addrspace(1) @counter"},
		{calling("ptr", "unnamed", "i32 0") + "@0 = global i32 1", false, "internal global i32 5"},
		{calling("void", "stage", "i32 0"), false, "@dynamic = external addrspace(3) global [0 x i8], align 16"},
		{calling("void", "stage", "i32 0") + "@dynamic = external addrspace(3) global [0 x i32]", false, "[0 x i32], align 16"},
		{calling("void", "leave", "i32 0"), true, "declare void @outside(ptr byval([4 x i32]) align 16, i8 signext)"},
		{calling("void", "allocate", "i32 0") + "@malloc = internal global i8 0", false, "declare ptr @malloc(i64)"},
		{calling("i32", "choose", "i32 0") + "@mode = weak constant i32 7", false, "ret i32 7"},
		{calling("i32", "choose", "i32 0") + "@mode = weak constant i32 7", true, "load i32, ptr @mode"},
	} {
		if got := linked(c.src, "sm_80", c.partial, library); !strings.Contains(got, c.want) {
			t.Errorf("%s\nwant %q in\n%s", c.src, c.want, got)
		}
	}
}
