package nvvm

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// An Operand of inline PTX is a result, or an argument of the call.
type Operand struct {
	Type      ir.Type
	Register  ir.Type   // what the text takes it for, which a constraint may make wider or narrower
	Arg       *ir.Value // nil for a result
	Immediate bool      // Arg is a constant that stands in the text
	Tied      int       // the result whose register Arg starts in, or -1
}

// Inline returns the text and the operands of an intrinsic or of a call of inline assembly (LangRef,
// "Inline Assembler Expressions").
func Inline(types *ir.Types, v *ir.Value) (text string, operands []Operand, err error) {
	for _, t := range Results(types, v.Type) {
		operands = append(operands, Operand{Type: t, Register: t, Tied: -1})
	}
	if v.Op != ir.OpCall {
		_, params := Of(v).signature()
		for i, arg := range v.CallArgs() {
			operands = append(operands, Operand{arg.Type, arg.Type, arg, params[i] == 'n', -1})
		}
		return string(appendPTX(nil, types, v)), operands, nil
	}
	asm, args, results, outputs := v.Args[0].Notes.Asm, v.Args[1:], len(operands), 0
	for constraint := range strings.SplitSeq(asm.Constraints, ",") {
		tied, err := strconv.Atoi(constraint)
		switch {
		case constraint == "" || constraint[0] == '~':
		case strings.ContainsAny(constraint, "*m{") || err == nil && (tied < 0 || tied >= results):
			return "", nil, fmt.Errorf("the constraint %q is not supported", constraint)
		case constraint[0] == '=':
			if 0 <= outputs && outputs < results {
				operands[outputs].Register = registerOf(constraint, operands[outputs].Type)
			}
			outputs++
		case len(args) == 0:
			outputs = -1
		default:
			if err != nil {
				tied = -1
			}
			immediate := strings.ContainsAny(constraint, "ni") && args[0].Op == ir.OpConst
			operands, args = append(operands, Operand{args[0].Type, registerOf(constraint, args[0].Type), args[0], immediate, tied}), args[1:]
		}
	}
	if outputs != results || len(args) > 0 {
		return "", nil, fmt.Errorf("the constraints %q do not match the call", asm.Constraints)
	}
	return asm.Text, operands, nil
}

// registerOf returns the type of the register that a constraint gives a value of type t (LangRef, "Supported
// Constraint Code List").
func registerOf(constraint string, t ir.Type) ir.Type {
	switch strings.TrimLeft(constraint, "=&") {
	case "b":
		return ir.I1
	case "c", "h":
		return ir.I16
	case "r", "f":
		return ir.I32
	case "l", "N", "d":
		return ir.I64
	}
	return t
}

// Substitute appends inline PTX with $N and ${N} replaced by what operand appends, $$ by $, and ${:uid} by uid.
func Substitute(buf []byte, text string, operands, uid int, operand func(buf []byte, n int) []byte) ([]byte, error) {
	for {
		literal, rest, found := strings.Cut(text, "$")
		if buf = append(buf, literal...); !found {
			return buf, nil
		}
		var name string
		if inner, braced := strings.CutPrefix(rest, "{"); braced {
			name, text, _ = strings.Cut(inner, "}")
		} else {
			text = strings.TrimLeft(rest, "0123456789")
			name = rest[:len(rest)-len(text)]
		}
		number, _, _ := strings.Cut(name, ":")
		switch n, err := strconv.Atoi(number); {
		case strings.HasPrefix(rest, "$"):
			buf, text = append(buf, '$'), rest[1:]
		case name == ":uid":
			buf = strconv.AppendInt(buf, int64(uid), 10)
		case err != nil || n < 0 || n >= operands:
			return nil, fmt.Errorf("inline assembly has no operand $%s", name)
		default:
			buf = operand(buf, n)
		}
	}
}
