package text

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

func spaceWord(s ir.Space) string {
	if s == ir.Flat {
		return ""
	}
	return "addrspace(" + strconv.Itoa(int(s)) + ")"
}

func (w *writer) typ(t ir.Type) string { return w.pointerType(t, anyPointee) }

// pointerType spells a type. If it is a pointer or a vector of them, and pointers are typed, they point to pointee.
func (w *writer) pointerType(t ir.Type, pointee string) string {
	switch {
	case t.IsPointer() && w.typed:
		pointer := strings.TrimSuffix(pointee+" "+spaceWord(t.Space()), " ") + "*"
		if t.IsVector() {
			return "<" + strconv.Itoa(t.Lanes()) + " x " + pointer + ">"
		}
		return pointer
	case t.Kind() == ir.KindArray:
		return "[" + strconv.Itoa(w.types.NumElems(t)) + " x " + w.typ(w.types.ElemAt(t, 0)) + "]"
	case t.Kind() == ir.KindFunc:
		return w.functionType(t, nil)
	case t.Kind() != ir.KindStruct:
		return w.types.String(t)
	}
	c := w.types.Composite(t)
	if c.Name == "" {
		return w.structBody(c)
	}
	if _, err := strconv.ParseUint(c.Name, 10, 32); err == nil {
		return "%" + c.Name
	}
	return "%" + spelled(c.Name)
}

func (w *writer) structBody(c *ir.Composite) string {
	if c.Bodiless {
		return "opaque"
	}
	body := "{}"
	if len(c.Elems) > 0 {
		body = "{ " + strings.Join(w.typeList(c.Elems, c.Pointees), ", ") + " }"
	}
	if c.Packed {
		return "<" + body + ">"
	}
	return body
}

func (w *writer) typeList(types []ir.Type, pointees []string) []string {
	list := make([]string, len(types))
	for i, t := range types {
		list[i] = w.pointerType(t, pointeeAt(pointees, i))
	}
	return list
}

func (w *writer) functionType(t ir.Type, pointees []string) string {
	c := w.types.Composite(t)
	list := w.typeList(c.Elems, pointees)
	if c.Variadic {
		list = append(list, "...")
	}
	return list[0] + " (" + strings.Join(list[1:], ", ") + ")"
}

func (w *writer) typedConstant(c *ir.Value, pointee string) {
	if pointee == "" {
		pointee = w.pointee(c)
	}
	w.word(w.pointerType(c.Type, pointee))
	w.constantAs(c, pointee)
}

// constantAs writes a constant. With typed pointers it casts one that points to something else than pointee.
func (w *writer) constantAs(c *ir.Value, pointee string) {
	if w.typed && c.Type.IsPointer() && !w.fitsAnyPointer(c) && w.pointee(c) != pointee {
		w.str("bitcast (")
		w.typedConstant(c, "")
		w.str(" to ", w.pointerType(c.Type, pointee), ")")
		return
	}
	switch t := c.Type; c.Op {
	case ir.OpConst:
		w.scalar(t, c.Aux)
	case ir.OpWideConst, ir.OpZero:
		w.wide(c)
	case ir.OpGlobal:
		w.str(w.globalName(w.m.Globals[c.Aux]))
	case ir.OpAggregate:
		w.aggregate(c, pointee)
	case ir.OpData:
		w.data(w.types.ElemAt(t, 0), c.Notes.Data)
	case ir.OpMeta:
		w.metadata(c.Notes.Meta)
	case ir.OpAsm:
		w.str("asm ")
		w.wordIf(c.Notes.Asm.SideEffects, "sideeffect")
		w.wordIf(c.Notes.Asm.AlignStack, "alignstack")
		w.quoted(c.Notes.Asm.Text)
		w.str(", ")
		w.quoted(c.Notes.Asm.Constraints)
	default:
		if len(c.Args) == 0 {
			w.str(c.Op.String())
		} else {
			w.expression(c, pointee)
		}
	}
}

func (w *writer) scalar(t ir.Type, bits uint64) {
	switch {
	case t == ir.I1:
		w.out = strconv.AppendBool(w.out, bits != 0)
	case t.IsInt():
		w.out = strconv.AppendInt(w.out, ir.SignExtend(bits, t.Bits()), 10)
	case t.IsPointer() && bits == 0:
		w.str("null")
	case t.IsPointer():
		w.printf("inttoptr (i%d %d to %s)", t.Bits(), ir.SignExtend(bits, t.Bits()), w.typ(t))
	case t == ir.F16:
		w.printf("0xH%04X", bits)
	case t == ir.BF16:
		w.printf("0xR%04X", bits)
	default:
		if t == ir.F32 {
			bits = widen(bits, t)
		}
		decimal := strconv.FormatFloat(math.Float64frombits(bits), 'e', 6, 64)
		if x, _ := strconv.ParseFloat(decimal, 64); bits&doubleInfinity != doubleInfinity && math.Float64bits(x) == bits {
			w.str(decimal)
		} else {
			w.printf("0x%X", bits)
		}
	}
}

// wide writes a scalar of more than 64 bits, or the zero of any type.
func (w *writer) wide(c *ir.Value) {
	t, words := c.Type, make([]uint64, max(len(c.Args), 2))
	for i, word := range c.Args {
		words[i] = word.Aux
	}
	switch {
	case t == ir.Token:
		w.str("none")
	case t.IsVector() || t.Bits() == 0:
		w.str("zeroinitializer")
	case t.IsPointer():
		w.str("null")
	case t.IsInt():
		n := new(big.Int)
		for _, word := range slices.Backward(words) {
			n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(word))
		}
		if n.BitLen() == t.Bits() {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(t.Bits())))
		}
		w.out = n.Append(w.out, 10)
	case t.Bits() == 80:
		w.printf("0xK%04X%016X", words[1], words[0])
	case w.typ(t) == "fp128":
		w.printf("0xL%016X%016X", words[0], words[1])
	default:
		w.printf("0xM%016X%016X", words[0], words[1])
	}
}

func (w *writer) aggregate(c *ir.Value, pointee string) {
	opener, closer := "<", ">"
	switch {
	case c.Type.Kind() == ir.KindArray:
		opener, closer, pointee = "[", "]", anyPointee
	case c.Type.Kind() == ir.KindStruct:
		opener, closer = "{ ", " }"
		if w.types.Composite(c.Type).Packed {
			opener, closer = "<{ ", " }>"
		}
	case c.Args[0].Op != ir.OpConst || slices.ContainsFunc(c.Args, func(e *ir.Value) bool { return e != c.Args[0] }):
	case c.Args[0].Aux == 0:
		w.str("zeroinitializer")
		return
	case !w.typed:
		w.str("splat (")
		w.typedConstant(c.Args[0], "")
		w.str(")")
		return
	}
	w.str(opener)
	for i, elem := range c.Args {
		w.comma(i)
		if c.Type.Kind() == ir.KindStruct {
			pointee = w.fieldPointee(c.Type, i)
		}
		w.typedConstant(elem, pointee)
	}
	w.str(closer)
}

func (w *writer) data(elem ir.Type, data []byte) {
	if elem == ir.I8 {
		w.str("c")
		w.quoted(string(data))
		return
	}
	w.str("[")
	for i, size := 0, elem.Bits()/8; i < len(data); i += size {
		var word [8]byte
		copy(word[:size], data[i:])
		w.comma(i)
		w.word(w.typ(elem))
		w.scalar(elem, binary.LittleEndian.Uint64(word[:]))
	}
	w.str("]")
}

func (w *writer) expression(c *ir.Value, pointee string) {
	w.opcode(c)
	if w.str("("); c.Op == ir.OpGEP {
		w.str(w.typ(c.AuxType()), ", ")
	}
	for i, arg := range c.Args {
		w.comma(i)
		w.typedConstant(arg, w.wanted(c, i))
	}
	if c.Op.IsCast() {
		w.str(" to ", w.pointerType(c.Type, pointee))
	}
	w.str(")")
}
