package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/openmp/omptest"
	"github.com/simtc/simtc/internal/testenv"
)

func TestChecksPassOnTheEmulator(t *testing.T) {
	testenv.Tool(t, "llc-22")
	var report strings.Builder
	c := checker{ctx: t.Context(), out: &report, directory: t.TempDir()}
	omptest.NeedClang(t)
	if err := errors.Join(writeInputs(t.Context(), c.directory), writeOpenMP(t.Context(), c.directory, "")); err != nil {
		t.Fatal(err)
	}
	if err := c.run(true); err != nil || c.passed <= len(kernels) {
		t.Errorf("%v\n%s", err, &report)
	}
}

func TestDifference(t *testing.T) {
	one, next, nan := []byte{0, 0, 0x80, 0x3f}, []byte{1, 0, 0x80, 0x3f}, []byte{0, 0, 0xc0, 0x7f}
	if difference(0, next, one, 0) == nil || difference(0, nan, one, 1) == nil || difference(0, next, one, 1e-6) != nil {
		t.Error("the tolerance is not kept")
	}
}
