package nvptx

import (
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
)

// inline writes inline assembly, or an intrinsic, which is the same with a name.
func (e *Emitter) inline(v *ir.Value) {
	if in := nvvm.Of(v); in != 0 {
		_, version := in.Needs()
		e.needVersion(version)
	}
	template, operands, err := nvvm.Inline(&e.module.Types, v)
	if err != nil {
		e.f.Refuse(v, "%v", err)
	}
	result := func(n int) register {
		if v.Type.IsAggregate() {
			return e.part(v, n)
		}
		return e.result(v)
	}
	takesNumbers := v.Op != ir.OpCall && !strings.Contains(template, "{$")
	registers := make([]register, len(operands)) // the zero register stands for a number
	for n, o := range operands {
		if o.Type.IsAggregate() || isTuple(o.Type) || o.Type.TotalBits() > 64 {
			e.refuse(v, "an operand of type "+e.module.Types.String(o.Type))
		}
		switch {
		case o.Immediate || takesNumbers && o.Type == ir.I32 && o.Arg != nil && o.Arg.Op == ir.OpConst:
		case o.Tied >= 0:
			registers[n] = registers[o.Tied]
			e.resize(registers[n], e.use(o.Arg), o.Type)
		case classOf(o.Register) != classOf(o.Type):
			if registers[n] = e.temporary(o.Register); o.Arg != nil {
				e.resize(registers[n], e.use(o.Arg), o.Type)
			}
		case o.Arg != nil:
			registers[n] = e.use(o.Arg)
		default:
			registers[n] = result(n)
		}
	}
	e.labels++
	e.text, err = nvvm.Substitute(append(e.text, '\t'), template, len(operands), e.labels, func(text []byte, n int) []byte {
		if e.text = text; registers[n] == (register{}) {
			e.immediate(operands[n].Arg)
		} else {
			e.name(registers[n])
		}
		return e.text
	})
	if err != nil {
		e.f.Refuse(v, "%v", err)
	}
	e.write("\n")
	for n, o := range operands {
		if o.Arg == nil && registers[n] != result(n) {
			e.resize(result(n), registers[n], o.Register)
		}
	}
}

// resize copies a value of type t to a register of any class. It truncates, extends with zeros, or tests for zero.
func (e *Emitter) resize(to, from register, t ir.Type) {
	unsigned := func(r register) string { return [...]string{".u16", ".u32", ".u64"}[strings.IndexByte("hrd", r.class)] }
	var opcode, before, after string
	switch {
	case to.class == from.class:
		e.move(t, to, from)
		return
	case to.class == 'p':
		opcode, after = "setp.ne"+unsigned(from), ", 0"
	case from.class == 'p':
		opcode, before = "selp"+unsigned(to), "1, 0, "
	default:
		opcode = "cvt" + unsigned(to) + "." + typeName(ir.Int(t.TotalBits()), 'u')
	}
	e.write("\t" + opcode + " ")
	e.name(to)
	e.write(", " + before)
	e.name(from)
	e.write(after + ";\n")
}
