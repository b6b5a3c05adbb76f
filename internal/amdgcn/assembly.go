package amdgcn

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// An Output is a result of inline assembly.
type Output struct {
	Type  ir.Type
	Input *ir.Value // that is tied to it; without one it is undefined
}

// Assembly returns the outputs of a call of inline assembly. It takes only that with no instruction in it, which
// programs use to hold the optimizer back.
func Assembly(types *ir.Types, call *ir.Value) (outputs []Output, err error) {
	asm := call.Args[0].Notes.Asm
	for line := range strings.Lines(asm.Text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != ';' && !strings.HasPrefix(line, "//") {
			return nil, fmt.Errorf("inline assembly is not supported for AMD chips: %q", line)
		}
	}
	if call.Type.Kind() == ir.KindStruct {
		for _, t := range types.Composite(call.Type).Elems {
			outputs = append(outputs, Output{Type: t})
		}
	} else if call.Type != ir.Void {
		outputs = append(outputs, Output{Type: call.Type})
	}
	args := call.CallArgs()
	for constraint := range strings.SplitSeq(asm.Constraints, ",") {
		isResult := strings.HasPrefix(constraint, "=") && !strings.Contains(constraint, "*")
		if isResult || strings.HasPrefix(constraint, "~") || len(args) == 0 {
			continue
		}
		if tie, err := strconv.ParseUint(constraint, 10, 16); err == nil {
			if int(tie) >= len(outputs) || outputs[tie].Type.TotalBits() != args[0].Type.TotalBits() || args[0].Type.IsAggregate() {
				return nil, fmt.Errorf("inline assembly ties an input to output %d, which is missing or of another size", tie)
			}
			outputs[tie].Input = args[0]
		}
		args = args[1:]
	}
	return outputs, nil
}
