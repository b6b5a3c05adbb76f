package text_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/internal/testenv"
)

var keep = text.Options{KeepSpelling: true}

func samples(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob("testdata/*.ll")
	files := map[string][]byte{}
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = src
	}
	return files
}

func read(t testing.TB, src string, o text.Options) *ir.Module {
	t.Helper()
	m, err := text.Read("k.ll", []byte(src), o)
	if err != nil {
		t.Fatalf("%v\n%s", err, src)
	}
	return m
}

func TestWritesWhatItRead(t *testing.T) {
	for name, src := range samples(t) {
		for form, spelled := range map[string]string{
			"as it is": string(src),
			"Windows":  "\ufeff" + strings.ReplaceAll(strings.TrimSpace(string(src)), "\n", "\r\n"),
			"tabs":     strings.ReplaceAll(string(src), "\n  ", " /* comment */\n\t"),
		} {
			if got := text.Write(read(t, spelled, keep)); !bytes.Equal(got, src) {
				t.Errorf("%s, %s, became:\n%s", name, form, got)
			}
		}
	}
}

func TestLLVMAcceptsWhatItWrites(t *testing.T) {
	for name, src := range samples(t) {
		for _, o := range []text.Options{keep, {}} {
			m := read(t, string(src), o)
			assembler := "llvm-as-22"
			if m.TypedPointers {
				assembler, m.DataLayout = "llvm-as-14", ""
			}
			cmd := exec.Command(testenv.Tool(t, assembler), "-disable-output")
			cmd.Stdin = bytes.NewReader(text.Write(m))
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%s with %+v: %s", name, o, out)
			}
		}
	}
}

func TestUpgrades(t *testing.T) {
	const amd, nvidia = target.AMD, target.NVIDIA
	for _, c := range []struct {
		vendor     target.Vendor
		body, want string
	}{
		{amd, "%r = call half @llvm.exp2.half(half 1.0)", "declare half @llvm.exp2.f16(half)"},
		{amd, "%r = call float @llvm.amdgcn.unheard.of.f32(float 1.0)", "declare float @llvm.amdgcn.unheard.of.f32(float)"},
		{amd, "%a = alloca i64\nstore i64 u0x10, ptr %a", "%2 = alloca i64, align 8, addrspace(5)\n  %3 = addrspacecast ptr addrspace(5) %2 to ptr\n  store i64 16, ptr %3"},
		{amd, "%a = alloca i8\ncall void @llvm.lifetime.start.p0(i64 1, ptr %a)", "@llvm.lifetime.start.p5(ptr addrspace(5) %2)"},
		{amd, "call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 9, i32 4, i1 false)", "(ptr align 4 %0, i8 0, i32 9, i1 false)"},
		{amd, "%r = call i32 @llvm.ctlz.i32(i32 1)", "(i32 1, i1 false)"},
		{amd, "%r = call i32 @llvm.amdgcn.atomic.inc.i32.p0(ptr %p, i32 9, i32 2, i32 0, i1 true)", `volatile uinc_wrap ptr %0, i32 9 syncscope("agent") monotonic, align 4`},
		{amd, "%r = call i64 @llvm.amdgcn.icmp.i64.i32(i32 1, i32 2, i32 40)", "icmp slt i32 1, 2\n  %3 = call i64 @llvm.amdgcn.ballot.i64(i1 %2)"},
		{amd, "%r = call i32 @llvm.amdgcn.mov.dpp.i32(i32 7, i32 1, i32 15, i32 15, i1 true)", "update.dpp.i32(i32 poison, i32 7, i32 1,"},
		{amd, "%r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false)\nstore i64 %r, ptr %p", "store i64 -1"},
		{amd, "%q = bitcast ptr %p to ptr\ncall void @llvm.dbg.value(metadata ptr %q, metadata !{}, metadata !DIExpression())\n#dbg_value(ptr %q, !{})", "{\n  ret void"},
		{amd, "%r = load <4 x float>, float* %p", "bitcast i8* %0 to <4 x float>*"},
		{amd, "store i32 select (i1 icmp eq (ptr @f, ptr null), i32 1, i32 zext (i8 2 to i32)), ptr %p", "select (i1 icmp eq (ptr @f, ptr null), i32 1, i32 zext"},
		{nvidia, "%r = call float @llvm.nvvm.ldg.global.f.f32.p0(ptr %p, i32 8)", "load float, ptr addrspace(1) %2, align 8, !invariant.load"},
		{nvidia, "%r = call i64 @llvm.nvvm.rotate.right.b64(i64 1, i32 3)", "@llvm.fshr.i64(i64 1, i64 1, i64 %2)"},
		{nvidia, "%r = call float @llvm.convert.from.fp16.f32(i16 1)", "fpext half %2 to float"},
		{nvidia, "%r = call i32 @llvm.nvvm.max.ui(i32 1, i32 2)", "@llvm.umax.i32"},
	} {
		m := read(t, "define void @f(ptr %p) {\n"+c.body+"\nret void\n}", text.Options{Vendor: c.vendor})
		if got := string(text.Write(m)); !strings.Contains(got, c.want) {
			t.Errorf("%s\nlacks %q:\n%s", c.body, c.want, got)
		}
	}
}

func TestUpgradesAttributesAndAnnotations(t *testing.T) {
	m := read(t, `
		define void @caller() { call void @k(ptr null) ret void }
		@late = global i8 0
		define void @k(ptr nocapture %p) readonly #0 { ret void }
		attributes #0 = { nounwind align=8 }
		!nvvm.annotations = !{!0}
		!0 = !{ptr @k, !"kernel", i32 1, !"maxntidz", i32 4, !"maxntidx", i32 32}`, text.Options{Vendor: target.NVIDIA})
	k := m.Globals[2].Func
	if m.Globals[0].Func.Callee(m.Globals[0].Func.Entry().Values[0]) != k || !k.IsKernel() || k.Align != 8 ||
		k.Attrs.Value("memory") != "read" || k.Attrs.Value("nvvm.maxntid") != "32,1,4" || k.Param(0).Value("captures") != "none" {
		t.Errorf("got\n%s", text.Write(m))
	}
}

func TestWritesBuildsAsInserts(t *testing.T) {
	f := read(t, "define <2 x i32> @f(i32 %x) {\nret <2 x i32> poison\n}", keep).Globals[0].Func
	build := f.NewValue(ir.OpBuild, f.ResultType(), 0, f.Params[0], f.Const(ir.I32, 3))
	f.Entry().Insert(0, build)
	f.Entry().Terminator().SetArg(0, build)
	got := string(text.WriteFunc(f))
	if read(t, got, keep); !strings.Contains(got, "insertelement <2 x i32> %build, i32 3, i32 1") {
		t.Errorf("got\n%s", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, src := range samples(f) {
		f.Add(src, true)
		f.Add(src, false)
	}
	for _, c := range wrongBodies {
		f.Add([]byte(inFunction(c.src)), false)
	}
	f.Fuzz(refusedOrValid)
}

// refusedOrValid checks that whatever is accepted is valid, and can be written and read again.
func refusedOrValid(t *testing.T, src []byte, keepSpelling bool) {
	o := text.Options{KeepSpelling: keepSpelling}
	m, err := text.Read("k.ll", src, o)
	if err != nil {
		return
	}
	if err := ir.Verify(m); err != nil {
		t.Fatal(err)
	}
	read(t, string(text.Write(m))+";", o)
}

// TestSurvivesSwappedTokens reaches deeper than changing bytes does, which mostly misspells a word.
func TestSurvivesSwappedTokens(t *testing.T) {
	files := samples(t)
	var all []string
	var sources [][]string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		tokens := regexp.MustCompile(`\s*([%@!#$]?("[^"]*"|[-+\w.]+)|\S)`).FindAllString(string(files[name]), -1)
		all, sources = append(all, tokens...), append(sources, tokens)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 20000 {
		tokens := slices.Clone(sources[i%len(sources)])
		at, from := rng.IntN(len(tokens)-3), rng.IntN(len(all)-3)
		tokens = slices.Replace(tokens, at, at+rng.IntN(4), all[from:from+rng.IntN(4)]...)
		refusedOrValid(t, []byte(strings.Join(tokens, "")), rng.IntN(2) == 0)
	}
}

// BenchmarkRead reads the files that SIMTC_IR matches, or else a long function.
func BenchmarkRead(b *testing.B) {
	sources := testenv.Files(b, "SIMTC_IR")
	if sources == nil {
		line := "  load i32, ptr addrspace(1) %0, align 4, !tbaa !0\n  add nuw nsw i32 %2, 1234\n"
		sources = [][]byte{[]byte("define void @f(ptr addrspace(1)) {\n" + strings.Repeat(line, 5000) + "  ret void\n}\n!0 = !{}")}
	}
	b.SetBytes(int64(len(bytes.Join(sources, nil))))
	for b.Loop() {
		for _, src := range sources {
			if _, err := text.Read("k.ll", src, text.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
