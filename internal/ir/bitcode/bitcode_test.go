package bitcode

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/internal/testenv"
)

// testdata/NAME.bc is what llvm-as made of ../text/testdata/NAME.ll: release 14 for typed, and 22 for the others.
var samples = []string{"instructions", "globals", "typed"}

// essence leaves out what llvm-as adds or reorders: the header, and attributes of functions.
func essence(m *ir.Module) string {
	return regexp.MustCompile(`(?m)^(source_filename|target datalayout|attributes|declare .*@llvm).*\n|^\n| #\d+`).ReplaceAllString(string(text.Write(m)), "")
}

func TestGivesWhatTextGives(t *testing.T) {
	for _, name := range samples {
		for _, o := range []intake.Options{{}, {KeepSpelling: true}} {
			want, err := text.Read(name, testenv.Read(t, "../text/testdata/"+name+".ll"), o)
			if err != nil {
				t.Fatal(err)
			}
			got, err := Read(name, testenv.Read(t, "testdata/"+name+".bc"), o)
			if err != nil {
				t.Fatal(err)
			}
			if essence(got) != essence(want) {
				t.Errorf("%s with %+v:\n%s\nwant\n%s", name, o, essence(got), essence(want))
			}
		}
	}
}

func bitcodeOf(t *testing.T, tool, src string) []byte {
	cmd := exec.Command(testenv.Tool(t, tool))
	cmd.Stdin, cmd.Stderr = strings.NewReader(src), t.Output()
	code, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func assemble(t *testing.T, tool, src string) *ir.Module {
	m, err := Read("k.bc", bitcodeOf(t, tool, src), intake.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAttributesAreThoseOfText(t *testing.T) {
	const src = `declare noundef nofpclass(nan ninf pzero) float @f(ptr captures(address, ret: address, provenance) initializes((0, 4), (8, 12)),
		ptr captures(ret: read_provenance) dereferenceable(9), ptr byval([2 x i8]) align 2, i8 signext range(i8 -3, 5))
		convergent mustprogress nocallback nofree noinline norecurse nosync nounwind willreturn memory(read, argmem: none, errnomem: write) "a"="b"`
	want, err := text.Read("k.ll", []byte(src), intake.Options{})
	if err != nil {
		t.Fatal(err)
	}
	words := func(m *ir.Module) []string {
		m.SourceName = ""
		return slices.Sorted(slices.Values(strings.Fields(strings.NewReplacer(",", " ", "(", " ", ")", " ").Replace(string(text.Write(m))))))
	}
	if got := assemble(t, "llvm-as-22", src); !slices.Equal(words(got), words(want)) {
		t.Errorf("got %s", text.Write(got))
	}
}

func TestExpressionsOnVectorsAreThoseOfText(t *testing.T) {
	src := strings.ReplaceAll(`@g = global i8 0
		@a = global i32 extractelement (PAIR, i64 1)
		@b = global <2 x i32> insertelement (PAIR, i32 7, i8 ptrtoint (ptr @g to i8))`,
		"PAIR", "<2 x i32> bitcast (i64 ptrtoint (ptr @g to i64) to <2 x i32>)")
	want, err := text.Read("k.ll", []byte(src), intake.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := assemble(t, "llvm-as-22", src); essence(got) != essence(want) {
		t.Errorf("got %s", essence(got))
	}
}

func TestKeepsLocations(t *testing.T) {
	const src = `define void @f() !dbg !3 { ret void, !dbg !DILocation(line: 7, column: 2, scope: !3) }
		!llvm.module.flags = !{!0}
		!llvm.dbg.cu = !{!1}
		!0 = !{i32 2, !"Debug Info Version", i32 3}
		!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
		!2 = !DIFile(filename: "k.c", directory: "/")
		!3 = distinct !DISubprogram(name: "f", file: !2, line: 5, unit: !1, spFlags: DISPFlagDefinition, retainedNodes: !{!4})
		!4 = !DILocalVariable(name: "x", arg: 1, scope: !3)`
	for _, tool := range []string{"llvm-as-14", "llvm-as-22"} {
		got := string(text.Write(assemble(t, tool, src)))
		for _, want := range []string{"ret void, !dbg", "(line: 7, column: 2, scope: !", `(name: "f", file: !`, `filename: "k.c"`, "DICompileUnit(file: !", `(name: "x", arg: 1)`} {
			if !strings.Contains(got, want) {
				t.Errorf("%s is not in\n%s", want, got)
			}
		}
	}
}

func TestReadsBodiesOnDemand(t *testing.T) {
	code := testenv.Read(t, "testdata/instructions.bc")
	wrapped := binary.LittleEndian.AppendUint32([]byte(wrapperMagic+"\x00\x00\x00\x00\x14\x00\x00\x00"), uint32(len(code)))
	f, err := Open("k.bc", slices.Concat(wrapped, make([]byte, 4), code), intake.Options{})
	if err != nil {
		t.Fatal(err)
	}
	g, err := f.Lookup("flow")
	if err != nil || len(g.Func.Blocks) != 0 {
		t.Fatalf("before loading: %v", err)
	}
	if err := f.Load(g); err != nil || len(g.Func.Blocks) != 3 || len(f.Module.Globals) != 1 {
		t.Errorf("after loading: %v\n%s", err, text.Write(f.Module))
	}
}

func TestRefusesTruncatedFiles(t *testing.T) {
	code := testenv.Read(t, "testdata/globals.bc")
	for size := range bytes.LastIndex(code, []byte("kernel")) {
		if _, err := Read("k.bc", code[:size], intake.Options{}); err == nil {
			t.Fatalf("read the first %d bytes of %d", size, len(code))
		}
	}
}

func TestNamesANewerProducer(t *testing.T) {
	var err error = &ir.Error{Message: "wrong"}
	if (&File{producer: "LLVM30.1.0"}).explain(&err); !strings.Contains(err.Error(), "LLVM30.1.0") {
		t.Error(err)
	}
}

func TestRefusesAttributesOfANewerRelease(t *testing.T) {
	f := &File{Module: ir.NewModule(target.AMD), producer: "LLVM30.1.0"}
	f.Module.Source, f.build.Func = &ir.Source{}, f.Module.Constants
	err := func() (err error) {
		defer ir.Catch(&err)
		f.attribute(&record{ops: []uint64{numberAttribute, uint64(len(attributeNames)), 5}})
		return nil
	}()
	if err == nil {
		t.Error("an attribute that may change what the code means is dropped")
	}
}

func TestRefusesThreadLocalsOnDemand(t *testing.T) {
	f, err := Open("k.bc", bitcodeOf(t, "llvm-as-22", "@own = thread_local global i32 0"), intake.Options{})
	if err == nil {
		_, err = f.Lookup("own")
	}
	if err == nil || !strings.Contains(err.Error(), "thread-local") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range samples {
		f.Add(testenv.Read(f, "testdata/"+name+".bc"), true)
		f.Add(testenv.Read(f, "testdata/"+name+".bc"), false)
	}
	f.Fuzz(refusedOrValid)
}

func refusedOrValid(t *testing.T, code []byte, keepSpelling bool) {
	m, err := Read("k.bc", code, intake.Options{KeepSpelling: keepSpelling})
	if err != nil {
		return
	}
	if err := ir.Verify(m); err != nil {
		t.Fatal(err)
	}
	text.Write(m)
}

// TestSurvivesFlippedBits reaches deeper than changing bytes does, which mostly derails the stream.
func TestSurvivesFlippedBits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 6000 {
		code := testenv.Read(t, "testdata/"+samples[i%len(samples)]+".bc")
		for range 1 + i%4 {
			code[rng.IntN(len(code))] ^= 1 << rng.IntN(8)
		}
		refusedOrValid(t, code, rng.IntN(2) == 0)
	}
}

// BenchmarkRead reads the files that SIMTC_IR matches, or else a sample.
func BenchmarkRead(b *testing.B) {
	files := testenv.Files(b, "SIMTC_IR")
	if files == nil {
		files = [][]byte{testenv.Read(b, "testdata/instructions.bc")}
	}
	for b.Loop() {
		for _, code := range files {
			if _, err := Read("k.bc", code, intake.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
