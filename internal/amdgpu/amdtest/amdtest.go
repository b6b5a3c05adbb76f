// Package amdtest holds what the tests of the AMD packages share.
package amdtest

import (
	"bytes"
	"os/exec"
	"testing"

	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/internal/testenv"
)

// Chips returns a chip for each instruction set, with the features that bear on its machine code.
func Chips() []*target.Chip {
	chip := func(name, processor string, machine uint8, generation target.Generation, features target.Features) *target.Chip {
		return &target.Chip{Name: name, Processor: processor, Machine: machine, Vendor: target.AMD,
			Generation: generation, WaveSize: 64, SharedBytes: 32 << 10, Features: features}
	}
	return []*target.Chip{
		chip("tahiti", "gfx600", 0x20, target.GFX6, 0),
		chip("bonaire", "gfx704", 0x26, target.GFX7, target.FlatAddresses),
		chip("tonga", "gfx802", 0x29, target.GFX8, target.FlatAddresses|target.FixedSGPRs),
		chip("gfx803", "", 0x2a, target.GFX8, target.FlatAddresses),
		target.Lookup("gfx900"),
		chip("gfx906", "", 0x2f, target.GFX9, target.FlatAddresses|target.XNACK|target.SRAMECC|target.FMAMix|target.DotProducts),
	}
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
