package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
)

// counts describe the machine code of a module. Registers and scratch are summed over its kernels.
type counts struct {
	instructions int
	registers    int // vector registers
	scratch      int // bytes for each thread
}

// A syntax finds the counts in a listing.
type syntax struct{ instruction, registers, scratch string }

var (
	amdAssembly = syntax{`(?m)^[ \t]+(?:[sv]|ds|buffer|tbuffer|flat|global|scratch)_\w+(?:\s|$)`, `\.vgpr_count:\s*(\d+)`, `\.private_segment_fixed_size:\s*(\d+)`}
	// The NOPs that pad a kernel are not counted.
	nvidiaSASS = syntax{`(?m)^\s+/\*[0-9a-f]{4,}\*/\s+(?:[^N\s]|N[^O])`, `\bREG:(\d+)`, `\bSTACK:(\d+)`}
)

// count runs commands that write assembly, and counts what is in it. PTX is first made into what a card executes.
func (b *bench) count(commands [][]string, c *counts) error {
	cubin := b.output() + ".cubin"
	if b.isNVIDIA() {
		commands = append(commands, []string{"ptxas", "-arch", b.chip, b.output(), "-o", cubin})
	}
	if _, err := execute(commands); err != nil {
		return err
	}
	listing, err := os.ReadFile(b.output())
	s := amdAssembly
	if b.isNVIDIA() {
		s = nvidiaSASS
		listing, err = exec.Command("cuobjdump", "-sass", "-res-usage", cubin).Output()
	}
	if err != nil {
		return fmt.Errorf("cannot list the code: %w", err)
	}
	*c = s.count(listing)
	return nil
}

func (s syntax) count(listing []byte) counts {
	sum := func(pattern string) (total int) {
		for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(listing, -1) {
			n, _ := strconv.Atoi(string(match[1]))
			total += n
		}
		return total
	}
	return counts{len(regexp.MustCompile(s.instruction).FindAllIndex(listing, -1)), sum(s.registers), sum(s.scratch)}
}
