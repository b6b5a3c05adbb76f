package hunt

import (
	"bytes"
	"context"
	"os"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// The compiler is given the kernels with each "A ; becomes B" made B. A kernel's name starts with its verdict.
func TestVerdicts(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("testdata/verdicts.ll")
	if err != nil {
		t.Fatal(err)
	}
	subject, err := NewSubject(t.Context(), source, target.Lookup("gfx900"), func(ctx context.Context, source []byte, chip *target.Chip) ([]byte, error) {
		var changed []byte
		for line := range bytes.Lines(source) {
			if _, other, found := bytes.Cut(line, []byte("; becomes")); found {
				line = other
			}
			changed = append(changed, line...)
		}
		return Simtc(simtc.O0)(ctx, changed, chip)
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range subject.Module.Definitions() {
		want, _, _ := strings.Cut(f.Name, ".")
		elements := make([]ir.Type, len(f.Params))
		if got, why := subject.try(t.Context(), subject.invent(t.Context(), f, 0, elements)); !strings.EqualFold(got.String(), want) {
			t.Errorf("@%s is %v: %s", f.Name, got, why)
		}
	}
}
