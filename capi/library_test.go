//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/simtc/simtc" // so that a change to the compiler makes the cached result stale
	"github.com/simtc/simtc/internal/testenv"
)

// TestLibrary builds the library with cgo, whether or not the test itself is, and runs its clients.
func TestLibrary(t *testing.T) {
	testenv.Slow(t, "builds the project again, with cgo")
	cc, folder := testenv.Tool(t, "cc"), t.TempDir()
	library, client := filepath.Join(folder, "libsimtc.so"), filepath.Join(folder, "client")
	run := func(t *testing.T, want, program string, args ...string) {
		t.Helper()
		command := exec.Command(testenv.Tool(t, program), args...)
		command.Env = append(os.Environ(), "CGO_ENABLED=1", "PYTHONDONTWRITEBYTECODE=1")
		if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
	}
	run(t, "", "go", "build", "-buildmode=c-shared", "-o", library, ".")

	t.Run("C", func(t *testing.T) {
		run(t, "", cc, "-std=c99", "-Wall", "-Wextra", "-Werror", "-pthread", "-I.", "-o", client, "testdata/client.c", library)
		run(t, "", client)
	})
	t.Run("Python", func(t *testing.T) {
		run(t, "s_endpgm", "python3", "simtc.py", library, "../examples/saxpy.ll", "gfx900")
	})
	t.Run("beside LLVM", func(t *testing.T) {
		testenv.Tool(t, "llc-22") // which comes with libLLVM
		run(t, "median", "python3", "versus_llvm.py", "--seconds=0", library, "gfx900", "../examples/saxpy.ll")
	})
}
