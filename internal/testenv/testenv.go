// Package testenv finds the outside programs that some tests compare simtc with, and keeps slow tests for CI.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Tool returns the path of a program. If it is not installed the test is skipped, or fails in CI.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	need(t, name, err)
	return path
}

// File is Tool for a header or a library, by its path.
func File(t testing.TB, path string) {
	t.Helper()
	_, err := os.Stat(path)
	need(t, path, err)
}

func need(t testing.TB, name string, err error) {
	t.Helper()
	if err == nil {
		return
	}
	if inCI() {
		t.Fatalf("CI needs %s: %v", name, err)
	}
	t.Skipf("%s is not installed", name)
}

// Files returns the contents of the files that the pattern in an environment variable matches, if it is set.
func Files(t testing.TB, variable string) (contents [][]byte) {
	t.Helper()
	if os.Getenv(variable) == "" {
		return nil
	}
	paths, _ := filepath.Glob(os.Getenv(variable))
	if paths == nil {
		t.Fatalf("%s matches no file", variable)
	}
	for _, path := range paths {
		contents = append(contents, Read(t, path))
	}
	return contents
}

// Read returns the contents of a file that must be there.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func inCI() bool { return os.Getenv("CI") != "" }

// Slow skips a test that takes long for that reason, except in CI.
func Slow(t testing.TB, reason string) {
	t.Helper()
	if !inCI() {
		t.Skipf("it %s: set CI=true to run it", reason)
	}
}
