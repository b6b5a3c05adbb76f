package mir

import (
	"fmt"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// String lists the function. Virtual registers are %s1 and %v2, and a star marks their death.
func (f *Func) String() string {
	var s strings.Builder
	fmt.Fprintf(&s, "%s:\n", f.Name)
	for i := range f.Blocks {
		b := &f.Blocks[i]
		fmt.Fprintf(&s, "b%d: ; from %v to %v", i, b.Preds, b.Succs())
		if loop := f.HeadedLoop(int32(i)); loop != nil {
			fmt.Fprintf(&s, ", loop to b%d, divergent %t", loop.Latch, loop.Divergent)
		}
		s.WriteByte('\n')
		for _, phi := range b.Phis {
			fmt.Fprintf(&s, "  %v = phi %s\n", phi.Def, list(f.Operands[phi.Args:][:len(b.Preds)]))
		}
		for j := range b.Insts {
			if in := &b.Insts[j]; in.Op != isa.Invalid {
				fmt.Fprintf(&s, "  %s\n", f.Text(in))
			}
		}
	}
	return s.String()
}

// Text spells one instruction.
func (f *Func) Text(in *Inst) string {
	text := strings.TrimSpace(Info(in.Op).Name + " " + list(f.Args(in)))
	if in.NumDefs > 0 {
		text = list(f.Defs(in)) + " = " + text
	}
	if in.Imm != 0 {
		text += fmt.Sprintf(" imm:%d", in.Imm)
	}
	if in.Mods != 0 {
		text += fmt.Sprintf(" mods:%#x", uint32(in.Mods))
	}
	return text
}

func list(operands []Operand) string {
	var s strings.Builder
	for i, o := range operands {
		if o.Has(Follows) {
			s.WriteByte(':')
		} else if i > 0 {
			s.WriteString(", ")
		}
		s.WriteString(o.String())
	}
	return s.String()
}

func (o Operand) String() string {
	switch o.Kind {
	case None, Undef:
		return "undef"
	case Const:
		return fmt.Sprintf("%#x", o.Value)
	case Fixed:
		return physical(o.Phys, o.Value)
	}
	text := fmt.Sprintf("%%%c%d", "sv"[o.Kind-SGPR], o.Value)
	if o.Has(Pinned) {
		text += "@" + physical(o.Phys, 0)
	}
	if o.Has(Dies) {
		text += "*"
	}
	return text
}

func physical(r isa.Operand, literal uint32) string {
	switch {
	case r == isa.Off:
		return "off"
	case r == isa.Literal:
		return fmt.Sprintf("%#x", literal)
	case r == isa.Exec || r == isa.ExecHi:
		return "exec"
	case r.IsVGPR():
		return fmt.Sprintf("v%d", r-isa.V0)
	case r.IsInline():
		return fmt.Sprintf("%#x", uint32(r.InlineBits(isa.I32)))
	}
	return fmt.Sprintf("s%d", r)
}
