package nvptx

import (
	"github.com/simtc/simtc/internal/gpu/legalize"
	"github.com/simtc/simtc/internal/ir"
)

// A slot is the part of a .param variable that one register passes.
type slot struct {
	legalize.Piece
	name   string
	number int
	align  uint64
}

// slots calls visit with each slot of a list of variables, and its position among them all.
func (e *Emitter) slots(name string, types []ir.Type, visit func(s slot, i int)) {
	i := 0
	for number, t := range types {
		e.pieces = e.module.convention.Pieces(e.pieces[:0], t, 0)
		for _, piece := range e.pieces {
			s := slot{piece, name, number, ir.AlignAt(e.module.Types.AlignOf(t), int64(piece.Offset))}
			if isSmallInt(t) {
				s.Size, s.align = 4, 4
			}
			visit(s, i)
			i++
		}
	}
}

func (e *Emitter) slotAddress(s slot, offset uint64) {
	e.write("[")
	e.write(s.name)
	if e.integer(int64(s.number)); s.Offset+offset != 0 {
		e.write("+")
		e.integer(int64(s.Offset + offset))
	}
	e.write("]")
}

// loadSlot reads a field of a packed struct, which may be misaligned, in bytes.
func (e *Emitter) loadSlot(s slot, to register) {
	if s.align >= s.Size {
		e.write("\tld.param")
		e.accessType(ir.Int(int(8*s.Size)), 'b')
		e.name(to)
		e.write(", ")
		e.slotAddress(s, 0)
		e.write(";\n")
		return
	}
	for i := range s.Size {
		part := e.temporary(s.Type)
		e.loadSlot(slot{legalize.Piece{Offset: s.Offset + i, Size: 1}, s.name, s.number, 1}, part)
		if i == 0 {
			e.move(s.Type, to, part)
			continue
		}
		e.write("\tbfi")
		e.accessType(s.Type, 'b')
		for _, r := range [...]register{to, part, to} {
			e.name(r)
			e.write(", ")
		}
		e.integer(int64(8 * i))
		e.write(", 8;\n")
	}
}

func (e *Emitter) storeSlot(s slot, from register) {
	size := min(s.Size, s.align)
	for offset := uint64(0); offset < s.Size; offset += size {
		if offset > 0 {
			shifted := e.temporary(s.Type)
			e.write("\tshr")
			e.accessType(s.Type, 'b')
			e.name(shifted)
			e.write(", ")
			e.name(from)
			e.write(", ")
			e.integer(int64(8 * size))
			e.write(";\n")
			from = shifted
		}
		e.write("\tst.param")
		e.accessType(ir.Int(int(8*size)), 'b')
		e.slotAddress(s, offset)
		e.write(", ")
		e.name(from)
		e.write(";\n")
	}
}

func (e *Emitter) parameters() {
	f := e.f
	e.slots(paramName, e.module.signatureOf(f.ValueType, &f.Interface)[1:], func(s slot, i int) {
		switch p := f.Params[i]; {
		case !e.values[p.ID].isUsed:
		case isInPlace(f, p):
			e.addressOf(p, e.locate(p))
		default:
			e.loadSlot(s, e.result(p))
		}
	})
}

func (e *Emitter) ret(v *ir.Value) {
	if len(v.Args) > 0 {
		e.slots(resultName, e.module.signatureOf(e.f.ValueType, &e.f.Interface)[:1], func(s slot, i int) {
			if x := v.Args[0]; x.Type.IsAggregate() {
				e.storeSlot(s, e.useElement(x, i))
			} else {
				e.storeSlot(s, e.use(x))
			}
		})
	}
	e.write("\tret;\n")
}

func (e *Emitter) call(v *ir.Value) {
	callee, m := v.Args[0], e.module
	if callee.Op == ir.OpAsm {
		e.inline(v)
		return
	}
	signature := m.signatureOf(v.AuxType(), v.Interface())
	e.write("\t{\n")
	for i, t := range signature {
		if i > 0 {
			e.text = append(m.appendVariable(append(e.text, '\t'), t, argumentName, i-1), ";\n"...)
		} else if t != ir.Void {
			e.text = append(m.appendVariable(append(e.text, '\t'), t, returnedName, 0), ";\n"...)
		}
	}
	e.slots(argumentName, signature[1:], func(s slot, i int) { e.storeSlot(s, e.use(v.Args[1+i])) })
	e.transfer(v, signature)
	e.slots(returnedName, signature[:1], func(s slot, i int) {
		if v.Type.IsAggregate() {
			e.loadSlot(s, e.part(v, i))
		} else {
			e.loadSlot(s, e.result(v))
		}
	})
	e.write("\t}\n")
}

// transfer writes the call instruction. A function that is called by another type than its own is called by address.
func (e *Emitter) transfer(v *ir.Value, signature []ir.Type) {
	callee, m := v.Args[0], e.module
	isDirect := false
	if callee.Op == ir.OpGlobal {
		f := m.resolve(e.f.GlobalOf(callee)).Func
		if f != nil && f.IsKernel() {
			e.refuse(v, "a call of a kernel")
		}
		isDirect = f != nil && &m.signatureOf(f.ValueType, &f.Interface)[0] == &signature[0]
	}
	if isDirect {
		e.write("\tcall.uni ")
	} else {
		e.labels++
		e.write("\t" + prototypeLabel)
		e.integer(int64(e.labels))
		e.text = append(m.appendPrototype(append(e.text, ": .callprototype "...), signature, "_"), ";\n\tcall "...)
	}
	if signature[0] != ir.Void {
		e.write("(" + returnedName + "0), ")
	}
	if isDirect {
		e.symbol(callee)
	} else {
		e.name(e.use(callee))
	}
	e.write(", (")
	for i := range signature[1:] {
		if i > 0 {
			e.write(", ")
		}
		e.write(argumentName)
		e.integer(int64(i))
	}
	if e.write(")"); !isDirect {
		e.write(", " + prototypeLabel)
		e.integer(int64(e.labels))
	}
	e.write(";\n")
}
