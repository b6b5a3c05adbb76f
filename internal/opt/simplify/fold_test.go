package simplify

import (
	"fmt"
	"testing"

	"github.com/simtc/simtc/internal/ir/text"
)

// TestDenormalsOfAnUnknownMode has no case in testdata, because the interpreter takes that mode for IEEE's.
func TestDenormalsOfAnUnknownMode(t *testing.T) {
	const denormal = "0x36A0000000000000"
	for _, test := range []struct {
		mode, x string
		folds   bool
	}{{"ieee", denormal, true}, {"preserve-sign", denormal, true}, {"dynamic", denormal, false}, {"dynamic", "1.0", true}} {
		m, err := text.Read("case", fmt.Appendf(nil, `define float @f() "denormal-fp-math"=%q {
  %%r = call float @llvm.canonicalize.f32(float %s)
  ret float %%r
}`, test.mode, test.x), text.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if f := m.Lookup("f").Func; (Fold(f, resultOf(f)) != nil) != test.folds {
			t.Errorf("%s in mode %s: want folding %v", test.x, test.mode, test.folds)
		}
	}
}
