package inline_test

import (
	"fmt"
	"testing"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/pipeline"
)

func inlined(t *testing.T, source string) *ir.Module {
	t.Helper()
	m, err := text.Read("test.ll", []byte(source), text.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := (&pipeline.Job{Context: t.Context(), Module: m}).RunNamed([]string{"inline"}); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestDenormalModesInPTX(t *testing.T) {
	const source = `target triple = "nvptx64-nvidia-cuda"
define internal i32 @callee(i32 %%bits) %s {
  %s
  ret i32 %%r
}
define i32 @caller(i32 %%bits) "denormal-fp-math-f32"="preserve-sign" {
  %%r = call i32 @callee(i32 %%bits)
  ret i32 %%r
}`
	const floats = "%x = bitcast i32 %bits to float\n%y = fmul float %x, 0.5\n%r = bitcast float %y to i32"
	for _, test := range []struct {
		attributes, body string
		inlined          bool
	}{
		{"", floats, false},
		{"", "%r = add i32 %bits, 1", true},
		{"alwaysinline", floats, true},
		{`"denormal-fp-math"="dynamic"`, floats, true},
		{`"denormal-fp-math"="preserve-sign"`, floats, true},
	} {
		m := inlined(t, fmt.Sprintf(source, test.attributes, test.body))
		if gone := m.Lookup("callee") == nil; gone != test.inlined {
			t.Errorf("inlined is %v, want %v, in\n%s", gone, test.inlined, text.Write(m))
		}
	}
}

func TestFreeInstructionsDoNotDoubleForEver(t *testing.T) {
	const levels = 20
	source := "define internal void @f0(i32 %k) {\ncall void @llvm.sideeffect()\nret void\n}\n"
	for i := range levels {
		source += fmt.Sprintf("define internal void @f%d(i32 %%k) {\ncall void @f%d(i32 1)\ncall void @f%[2]d(i32 2)\nret void\n}\n", i+1, i)
	}
	source += fmt.Sprintf("define void @top() {\ncall void @f%d(i32 0)\nret void\n}", levels)
	if n := len(inlined(t, source).Lookup("top").Func.Entry().Values); n > 1<<(levels-3) {
		t.Errorf("%d instructions", n)
	}
}
