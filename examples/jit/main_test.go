package main

import (
	"math"
	"testing"

	"github.com/simtc/simtc/run"
)

func TestExpressions(t *testing.T) {
	for expression, want := range map[string]func(x float64) float64{
		"sqrt(x*x + 16) / 2":      func(x float64) float64 { return math.Sqrt(x*x+16) / 2 },
		"1 / (1 + exp(-x))":       func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
		"sin(x) - cos(x) * 0.5":   func(x float64) float64 { return math.Sin(x) - math.Cos(x)/2 },
		"log(abs(x - 100) + 1e2)": func(x float64) float64 { return math.Log(200 - x) },
	} {
		for _, chip := range []run.Emulator{"gfx900", "sm_80"} {
			data := make([]float32, 300)
			for i := range data {
				data[i] = float32(i) / 32
			}
			if err := apply(t.Context(), chip, expression, data); err != nil {
				t.Fatal(err)
			}
			for i, got := range data {
				if x := float64(i) / 32; !(math.Abs(float64(got)-want(x)) < 1e-5) {
					t.Fatalf("%s on %s at %v: got %v, want %v", expression, chip, x, got, want(x))
				}
			}
		}
	}
	if _, err := translate("x + tan(x)"); err == nil || err.Error() != "column 5: cannot compute tan(x)" {
		t.Errorf("got %v", err)
	}
}
