package inline_test

import (
	"fmt"
	"testing"

	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/pipeline"
)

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
		m, err := text.Read("test.ll", fmt.Appendf(nil, source, test.attributes, test.body), text.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if err := (&pipeline.Job{Context: t.Context(), Module: m}).RunNamed([]string{"inline"}); err != nil {
			t.Fatal(err)
		}
		if inlined := m.Lookup("callee") == nil; inlined != test.inlined {
			t.Errorf("inlined is %v, want %v, in\n%s", inlined, test.inlined, text.Write(m))
		}
	}
}
