// Package amdtest holds what the tests of the AMD packages share.
package amdtest

import (
	"bytes"
	"os/exec"
	"strconv"
	"testing"

	"github.com/simtc/simtc/internal/target"
	"github.com/simtc/simtc/internal/testenv"
)

// Chips returns a chip for each instruction set and wave size, and those whose machine code differs otherwise.
func Chips() []*target.Chip {
	var chips []*target.Chip
	for _, name := range []string{
		"tahiti", "bonaire", "tonga", "gfx803", "gfx900", "gfx906", "gfx90a", "gfx942", "gfx950",
		"gfx1030", "gfx1030:wave64", "gfx1100", "gfx1100:wave64", "gfx1151", "gfx1201", "gfx1201:wave64",
	} {
		chips = append(chips, Chip(name))
	}
	return chips
}

// Chip returns the chip of a name that may have features after colons, or nil.
func Chip(name string) *target.Chip {
	chip, _ := target.Configure(name, nil)
	return chip
}

// Name tells the chips of Chips apart.
func Name(chip *target.Chip) string { return chip.Name + "-wave" + strconv.Itoa(chip.WaveSize) }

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
	features := "-mattr=+wavefrontsize" + strconv.Itoa(chip.WaveSize)
	for mode, name := range map[target.Features]string{target.XNACK: "xnack", target.SRAMECC: "sramecc"} {
		if chip.Fixed&mode != 0 {
			features += map[bool]string{true: ",+", false: ",-"}[chip.Has(mode)] + name
		}
	}
	return Run(t, text, "llvm-mc-22", append(flags, "-triple="+target.AMD.Triple(), "-mcpu="+chip.Name, features)...)
}
