// Package amdtest holds what the tests of the AMD packages share.
package amdtest

import (
	"bytes"
	"os/exec"
	"testing"

	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/internal/testenv"
)

// Chips returns a chip for each instruction set and wave size, and those whose machine code differs otherwise.
func Chips() []*target.Chip {
	var chips []*target.Chip
	for _, name := range []string{"tahiti", "bonaire", "tonga", "gfx803", "gfx900", "gfx906"} {
		chips = append(chips, target.Lookup(name))
	}
	return chips
}

// Run runs an outside program on some input and returns what it prints. It must not complain.
func Run(t testing.TB, input []byte, tool string, args ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	command := exec.CommandContext(t.Context(), testenv.Tool(t, tool), args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaints
	output, err := command.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s: %v\n%s", tool, err, &complaints)
	}
	return output
}

// Assemble runs llvm-mc.
func Assemble(t testing.TB, chip *target.Chip, text []byte, flags ...string) []byte {
	t.Helper()
	return Run(t, text, "llvm-mc-22", append(flags, "-triple="+target.AMD.Triple(), "-mcpu="+chip.Name)...)
}
