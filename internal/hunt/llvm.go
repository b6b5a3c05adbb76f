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
		cmd := osexec.CommandContext(ctx, llc, "-O2", "-mcpu="+chip.Name, "-o", "-")
		if chip.Vendor == target.AMD {
			cmd.Args = append(cmd.Args, "-filetype=obj")
		}
		for _, feature := range features(chip) {
			cmd.Args = append(cmd.Args, "-mattr=+"+feature)
		}
		var messages bytes.Buffer
		cmd.Stdin, cmd.Stderr = bytes.NewReader(source), &messages
		code, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("%s: %w: %s", llc, err, &messages)
		}
		return code, nil
	}
}
