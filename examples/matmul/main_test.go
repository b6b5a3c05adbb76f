package main

import (
	"testing"

	"github.com/simtc/simtc/run"
)

func TestProduct(t *testing.T) {
	for _, chip := range []run.Emulator{"gfx900", "gfx1201", "sm_80"} {
		for _, n := range []int{1, tile, 2*tile + 5} {
			if err := multiply(t.Context(), chip, n); err != nil {
				t.Errorf("%s, size %d: %v", chip, n, err)
			}
		}
	}
}
