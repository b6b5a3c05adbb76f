package amd_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/exec/amd"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/target"
)

// TestAgainstInterpreter runs LLVM's code for the IR in testdata, on the chips that the first line of each file names.
func TestAgainstInterpreter(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ll")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		header, _, _ := strings.Cut(string(source), "\n")
		for _, name := range strings.Fields(header)[1:] {
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				t.Parallel()
				chip, got, want := amdtest.Chip(name), amd.RandomLaunch(), amd.RandomLaunch()
				m, err := text.Read(path, source, text.Options{Vendor: target.AMD})
				if err == nil {
					_, err = interp.RunAs(t.Context(), m, want, chip)
				}
				if err == nil {
					_, err = amd.MustLoad(t, amd.CompileWithLLVM(t, chip, source, "-filetype=obj")).Run(t.Context(), got)
				}
				if err != nil || bytes.Equal(want.Args[0].Data, amd.RandomLaunch().Args[0].Data) {
					t.Fatalf("%v, or nothing is written", err)
				}
				for at := 0; at < len(got.Args[0].Data); at += 4 {
					if x, y := got.Args[0].Data[at:at+4], want.Args[0].Data[at:at+4]; !slices.Equal(x, y) {
						t.Fatalf("word %d of thread %d is %#x, want %#x", at/4%16, at/64, binary.LittleEndian.Uint32(x), binary.LittleEndian.Uint32(y))
					}
				}
			})
		}
	}
}
