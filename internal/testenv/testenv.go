// Package testenv finds the outside programs that some tests compare simtc with.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Tool returns the path of a program. If it is not installed the test is skipped, or fails in CI.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("CI needs %s: %v", name, err)
		}
		t.Skipf("%s is not installed", name)
	}
	return path
}
