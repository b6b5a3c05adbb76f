package opt_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/pipeline"
	"github.com/simtc/simtc/internal/target"
)

// frame surrounds the code of a case. Each thread has 128 bytes of its own at %p, and three inputs.
const frame = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias %%out, ptr addrspace(1) noalias %%in, i32 %%n) "uniform-work-group-size"="true" {
entry:
  %%id = call i32 @llvm.amdgcn.workitem.id.x()
  %%p = getelementptr [32 x i32], ptr addrspace(1) %%out, i32 %%id
  %%q = getelementptr [32 x i32], ptr addrspace(1) %%in, i32 %%id
  %%xy = load <2 x i32>, ptr addrspace(1) %%q
  %%x = extractelement <2 x i32> %%xy, i32 0
  %%y = extractelement <2 x i32> %%xy, i32 1
  %%c = icmp slt i32 %%x, %%y
%s
  %%result = getelementptr i32, ptr addrspace(1) %%p, i32 31
  store i32 %%r, ptr addrspace(1) %%result
  ret void
}
%s`

// spelled keeps the cases short.
var spelled = strings.NewReplacer("ptr1", "ptr addrspace(1)", "ptr3", "ptr addrspace(3)", "ptr4", "ptr addrspace(4)", "ptr5", "ptr addrspace(5)")

func transform(t testing.TB, m *ir.Module, passes []string) {
	job := pipeline.Job{Context: t.Context(), Module: m, Chip: target.Lookup("gfx900"), Level: pipeline.Full, Verify: true}
	run := job.Optimize
	if passes[0] != "O2" {
		run = func() error { return job.RunNamed(passes) }
	}
	if err := run(); err != nil {
		t.Fatal(err)
	}
}

// census counts the instructions of the kernel by their op, in all and in loops, and some other things.
func census(m *ir.Module) map[string]int {
	var s analysis.Set
	s.Reset(m.Lookup("k").Func, nil)
	counts := map[string]int{"blocks": len(s.Func.Blocks), "loops": len(s.Cycles().All), "functions": len(m.Definitions())}
	for _, b := range s.Func.Blocks {
		for _, v := range b.Values {
			name := strings.TrimPrefix(v.Op.String(), "llvm.")
			counts[name]++
			counts[b.Name+":"+name]++
			if s.Cycles().Of(b) != nil {
				counts["looped:"+name]++
			}
		}
	}
	return counts
}

// TestCases runs the cases in testdata. Each has a line "== name", a line "passes -> counts" that says what
// must be left, code that computes %r, and after a line "--" any globals. The interpreter must give the
// same results before and after.
func TestCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		all, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range strings.Split(string(all), "== ")[1:] {
			lines := strings.SplitN(c, "\n", 3)
			t.Run(filepath.Base(file)+"/"+lines[0], func(t *testing.T) { runCase(t, lines[1], lines[2]) })
		}
	}
}

func runCase(t *testing.T, plan, code string) {
	passes, wants, _ := strings.Cut(plan, " -> ")
	body, globals, _ := strings.Cut(spelled.Replace(code), "\n--\n")
	m, err := text.Read("case", fmt.Appendf(nil, frame, body, globals), text.Options{KeepSpelling: true})
	if err != nil {
		t.Fatal(err)
	}
	trial := interptest.Trial{Launch: exec.Launch{Grid: exec.Dim{1, 1, 1}}}
	trial.Same(t, m, func(m *ir.Module) { transform(t, m, strings.Fields(passes)) })
	counts := census(m)
	for want := range strings.FieldsSeq(wants) {
		if name, n, _ := strings.Cut(want, "="); strconv.Itoa(counts[name]) != n {
			t.Errorf("%s=%d, want %s, in\n%s", name, counts[name], n, text.WriteFunc(m.Lookup("k").Func))
		}
	}
}

// BenchmarkOptimize takes a chain of diamonds on allocas, as a front end writes them, through the optimizer.
func BenchmarkOptimize(b *testing.B) {
	const diamond = `
  %v# = load i32, ptr5 %a
  %t# = icmp ult i32 %v#, %y
  br i1 %t#, label %then#, label %join#
then#:
  %m# = mul i32 %v#, #
  %s# = xor i32 %m#, %x
  store i32 %s#, ptr5 %a
  br label %join#
join#:`
	const diamonds, each = 2000, 7
	var code strings.Builder
	code.WriteString("%a = alloca i32, addrspace(5)\nstore i32 %x, ptr5 %a")
	for i := range diamonds {
		code.WriteString(strings.ReplaceAll(diamond, "#", strconv.Itoa(i)))
	}
	source := fmt.Appendf(nil, frame, spelled.Replace(code.String()+"\n%r = load i32, ptr5 %a"), "")
	for b.Loop() {
		b.StopTimer()
		m, err := text.Read("chain", source, text.Options{})
		if err != nil {
			b.Fatal(err)
		}
		b.StartTimer()
		if err := (&pipeline.Job{Context: b.Context(), Module: m, Level: pipeline.Full}).Optimize(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*diamonds*each), "ns/instruction")
}
