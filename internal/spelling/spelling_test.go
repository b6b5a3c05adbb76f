package spelling

import (
	"strings"
	"testing"
)

func TestHint(t *testing.T) {
	names := []string{"gfx900", "gfx90a", "gfx942", "gfx1100", "sm_80", "saxpy", "_Z6matmulPfS_"}
	for typed, want := range map[string]string{
		"gfx924": "gfx942", "GFX90A": "gfx90a", "sm80": "sm_80", "1100": "gfx1100", "saxyp": "saxpy", "matmul": "_Z6matmulPfS_",
		"": "", "x": "", "pentium": "",
	} {
		if got := strings.TrimSuffix(strings.TrimPrefix(Hint(typed, names), " (did you mean "), "?)"); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}
