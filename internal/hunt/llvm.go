package hunt

import (
	"bytes"
	"context"
	"fmt"
	osexec "os/exec"

	"github.com/simtc/simtc/internal/target"
)

// LLVM is the compiler whose llc is at that path.
func LLVM(llc string) Compiler {
	return func(ctx context.Context, source []byte, chip *target.Chip) ([]byte, error) {
		if chip.Vendor == target.AMD {
			return runLLVM(ctx, llc, source, chip, "-filetype=obj")
		}
		return runLLVM(ctx, llc, source, chip)
	}
}

// Optimized returns what the opt at that path makes of a kernel: the shapes that real input has.
func Optimized(ctx context.Context, opt string, source []byte, chip *target.Chip) ([]byte, error) {
	return runLLVM(ctx, opt, source, chip, "-S")
}

func runLLVM(ctx context.Context, tool string, source []byte, chip *target.Chip, flags ...string) ([]byte, error) {
	cmd := osexec.CommandContext(ctx, tool, append(flags, "-O2", "-mcpu="+chip.Name, "-o", "-")...)
	for _, feature := range features(chip) {
		cmd.Args = append(cmd.Args, "-mattr=+"+feature)
	}
	var messages bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(source), &messages
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", tool, err, &messages)
	}
	return output, nil
}
