// Package exectest runs kernels whose expected results stand in comments beside them.
package exectest

import (
	"context"
	"encoding/binary"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/exec"
)

// A Runner launches the kernels of one file.
type Runner func(context.Context, exec.Launch) (exec.Stats, error)

// Files runs the kernels of the files that match a pattern. Each kernel takes one zeroed buffer of 32-bit
// words, runs as one work-group, and has a comment of one of these forms:
//
//	KERNEL on 64 gives 2*i + 1     word i, for each of the 64 threads, as a Go expression
//	KERNEL on 1 gives 7, 0x10, -1  the first words
//	KERNEL on 1 prints TEXT
//	KERNEL on 64 faults TEXT       part of the error, whose line breaks count as spaces
func Files(t *testing.T, pattern string, load func(name string, source []byte) (Runner, error)) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		run, err := load(filepath.Base(path), source)
		if err != nil {
			t.Error(err)
			continue
		}
		for _, m := range regexp.MustCompile(`(?m)^(?:;|//) (\w+) on (\d+) (gives|prints|faults) (.*)`).FindAllStringSubmatch(string(source), -1) {
			threads, _ := strconv.Atoi(m[2])
			t.Run(m[1], func(t *testing.T) { check(t, run, m[1], threads, m[3], m[4]) })
		}
	}
}

func check(t *testing.T, run Runner, kernel string, threads int, verb, want string) {
	var output strings.Builder
	buffer := make([]byte, 4096)
	_, err := run(t.Context(), exec.Launch{
		Kernel: kernel, Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{uint32(threads), 1, 1}, SharedBytes: 512,
		Args: []exec.Arg{{Kind: exec.Buffer, Data: buffer}}, MaxSteps: 1 << 20, Output: &output,
	})
	switch {
	case verb == "faults":
		if err == nil || !strings.Contains(strings.ReplaceAll(err.Error(), "\n\t", " "), want) {
			t.Fatalf("the error is %v; want %q", err, want)
		}
	case err != nil:
		t.Fatal(err)
	case verb == "prints":
		if output.String() != want {
			t.Fatalf("it prints %q, want %q", &output, want)
		}
	default:
		expressions := []string{want}
		if threads == 1 {
			expressions = strings.Split(want, ",")
		}
		for i := range max(threads, len(expressions)) {
			if got, want := binary.LittleEndian.Uint32(buffer[4*i:]), evaluate(t, expressions[i%len(expressions)], i); got != want {
				t.Fatalf("word %d is %#x, want %#x", i, got, want)
			}
		}
	}
}

func evaluate(t *testing.T, expression string, i int) uint32 {
	scope := types.NewPackage("", "")
	scope.Scope().Insert(types.NewConst(token.NoPos, scope, "i", types.Typ[types.UntypedInt], constant.MakeInt64(int64(i))))
	result, err := types.Eval(token.NewFileSet(), scope, token.NoPos, "("+expression+") & 0xffffffff")
	if err != nil {
		t.Fatal(err)
	}
	x, _ := constant.Uint64Val(result.Value)
	return uint32(x)
}
