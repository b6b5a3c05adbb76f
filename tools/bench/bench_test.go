package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/simtc/simtc/internal/testenv"
)

func TestSummary(t *testing.T) {
	timed := func(ms time.Duration, instructions int) result {
		return result{cost{cpu: ms * time.Millisecond}, counts{instructions: instructions}}
	}
	var out strings.Builder
	if err := report(&out, []row{{"a.ll", timed(40, 100), timed(10, 200)}, {"b.ll", timed(160, 80), timed(10, 40)}}); err != nil {
		t.Fatal(err)
	}
	const want = "total 200.0 20.0 10.00 0 0 - 180 240 1.33 0 0 - 0 0 - geometric mean 8.00 - 1.00 - - worst 4.00 - 2.00 - -"
	if got := strings.Join(strings.Fields(out.String()), " "); !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s", &out)
	}
}

func TestBesideLLVM(t *testing.T) {
	testenv.Tool(t, "llc-22")
	simtc := filepath.Join(t.TempDir(), "simtc.exe")
	if output, err := exec.Command(testenv.Tool(t, "go"), "build", "-o", simtc, "../../cmd/simtc").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// Each compiler makes 10 to 99 instructions of saxpy, in fewer than 100 registers.
	plausible := regexp.MustCompile(`saxpy\S*\.ll( +\S+){6}( +[1-9]\d){2} +\S+( +[1-9]\d?){2} `)
	for flags, file := range map[string]string{"-chip gfx900": "saxpy.ll", "-chip gfx1100 -raw": "saxpy.ll", "-chip sm_80": "saxpy-nvidia.ll"} {
		t.Run(flags, func(t *testing.T) {
			if strings.Contains(flags, "sm_") {
				testenv.Tool(t, "cuobjdump")
			}
			folder := t.TempDir()
			source, err := os.ReadFile(filepath.Join("../../examples", file))
			if err := errors.Join(err, os.WriteFile(filepath.Join(folder, file), source, 0o600)); err != nil {
				t.Fatal(err)
			}
			var out strings.Builder
			err = run(append(strings.Fields(flags), "-runs", "1", "-simtc", simtc, folder), &out)
			if err != nil || !plausible.MatchString(out.String()) {
				t.Errorf("%v\n%s", err, &out)
			}
		})
	}
}
