package main

import (
	"strings"
	"testing"
)

func TestHintsAndCompletion(t *testing.T) {
	t.Chdir("../../examples")
	for _, c := range []struct {
		line, want string
		status     int
	}{
		{"version", "simtc ", 0},
		{"--version", "simtc ", 0},
		{"help llc", "-filetype", 0},
		{"completion zsh", "#compdef simtc", 0},
		{"__complete build --chip gfx90", "gfx900\ngfx906\ngfx90a\n:4\n", 0},
		{"__complete explain --chip gfx900 --features xnack-,w", "xnack-,wave64\n:4\n", 0},
		{"__complete run saxpy.ll --kernel s", "saxpy\n:4\n", 0},
		{"biuld", "Did you mean this?\n\tbuild", exitUsage},
		{"run", "needs one input file", exitUsage},
		{"build", "needs one input file", exitUsage},
		{"build saxpy.ll --chp gfx900", "(did you mean --chip?)\nSee 'simtc build --help'.", exitUsage},
		{"explain saxpy.ll -chip gfx900", "(did you mean --chip?)", exitUsage},
		{"build saxpy.ll --chip gfx924", "(did you mean gfx942?)", exitUsage},
		{"run saxpy.ll --grid 1 --block 1 --kernel saxyp", "(did you mean saxpy?)", exitBadInput},
		{"explain saxpy.ll --chip gfx900 --kernel saxyp", "(did you mean saxpy?)", exitUsage},
	} {
		expectCommand(t, c.line, c.want, c.status)
	}
}

// expectCommand runs a command line, whose output or error must have some text in it.
func expectCommand(t *testing.T, line, want string, wantStatus int) {
	t.Helper()
	var out strings.Builder
	root, status := rootCommand(), 0
	root.SetOut(&out)
	root.SetErr(&out)
	if err := dispatch(root, strings.Fields(line)); err != nil {
		status = exitStatus(err)
		out.WriteString(err.Error())
	}
	if status != wantStatus || !strings.Contains(out.String(), want) {
		t.Errorf("%s: got status %d and %q, want %d and %q", line, status, &out, wantStatus, want)
	}
}
