package text

import (
	"encoding/binary"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

func (p *parser) typedConstant() *ir.Value { return p.constant(p.typ()) }

func (p *parser) constant(t ir.Type) *ir.Value {
	if p.atNumber() {
		return p.numberConstant(t)
	}
	start := p.pos
	p.nest()
	c := p.symbolicConstant(t)
	if p.depth--; c.Type != t {
		p.failAt(start, "the constant has type %s, not %s", c.Type, t)
	}
	return c
}

func (p *parser) symbolicConstant(t ir.Type) *ir.Value {
	switch p.c {
	case '@':
		start := p.pos
		return p.Address(p.reference(p.symbol(), t, start))
	case '[', '<', '{':
		return p.aggregate(t)
	}
	start, w := p.offset(), p.takeWord()
	switch w {
	case "true", "false":
		return p.Bool(w == "true")
	case "poison":
		return p.Poison(t)
	case "undef":
		return p.Undef(t)
	case "zeroinitializer":
		return p.Zero(t)
	case "null", "none":
		if t.IsPointer() && !t.IsVector() || t == ir.Token {
			return p.Zero(t)
		}
	case "c":
		data := p.quoted()
		return p.Data(p.types.Array(ir.I8, uint64(len(data))), []byte(data))
	case "splat":
		p.expect('(')
		elem := p.typedConstant()
		if p.expect(')'); t.IsVector() && elem.Type == t.Elem() {
			return p.Splat(t, elem)
		}
	case "dso_local_equivalent", "no_cfi":
		return p.constant(t)
	case "blockaddress", "ptrauth":
		p.failAt(start, "%s is not supported", w)
	default:
		if op := opcode(w); op >= ir.OpAdd && op <= ir.OpGEP && op != ir.OpPhi && op != ir.OpAlloca {
			return p.expression(op)
		}
		if p.advance(start); len(w) > 3 && w[1:3] == "0x" {
			return p.numberConstant(t)
		}
	}
	p.advance(start)
	p.expected("a value of type " + p.types.String(t))
	return nil
}

func (p *parser) aggregate(t ir.Type) *ir.Value {
	start, base := p.pos, len(p.stack)
	closer, packed := byte('}'), false
	switch {
	case t.Kind() == ir.KindArray:
		if data := p.data(t); data != nil {
			return data
		}
		closer = ']'
		p.expect('[')
	case t.IsVector():
		closer = '>'
		p.expect('<')
	case t.Kind() == ir.KindStruct:
		packed = p.accept('<')
		p.expect('{')
	default:
		p.expected("a value of type " + p.types.String(t))
	}
	count := p.types.NumElems(t)
	for i := 0; p.more(i == 0, closer); i++ {
		where, elem := p.offset(), p.typedConstant()
		if i < count && elem.Type != p.types.ElemAt(t, i) {
			p.failAt(where, "the element has type %s, not %s", elem.Type, p.types.ElemAt(t, i))
		}
		p.stack = append(p.stack, elem)
	}
	if packed {
		p.expect('>')
	}
	if len(p.stack)-base != count {
		p.failAt(start, "the constant has %d elements, but %s has %d", len(p.stack)-base, t, count)
	}
	if count == 0 && t.Kind() == ir.KindArray {
		return p.Poison(t) // as LLVM has it
	} else if count == 0 {
		return p.Zero(t)
	}
	return p.NewValue(ir.OpAggregate, t, 0, pop(&p.stack, base)...)
}

// data reads an array of numbers into bytes. If it finds anything else it returns nil, and has not moved.
func (p *parser) data(t ir.Type) *ir.Value {
	start, elem, count := p.pos, p.types.ElemAt(t, 0), p.types.NumElems(t)
	if !intake.IsDataElement(elem) || count == 0 || count > len(p.src)-p.pos {
		return nil
	}
	size := elem.Bits() / 8
	data := make([]byte, 0, count*size+8)
	for separator := byte('['); p.accept(separator) && p.typ() == elem && p.atNumber(); separator = ',' {
		data = binary.LittleEndian.AppendUint64(data, p.scalarBits(elem))[:len(data)+size]
		if len(data) == count*size && p.accept(']') {
			return p.Data(t, data)
		}
	}
	p.advance(start)
	return nil
}

// expression reads a constant expression, after its first word. Those that LLVM has removed are read too.
func (p *parser) expression(op ir.Op) *ir.Value {
	start, flags, aux, base := p.offset(), p.flags(op), uint64(0), len(p.stack)
	if op == ir.OpICmp || op == ir.OpFCmp {
		aux = p.predicate(op)
	}
	if p.acceptWord("inrange") {
		p.parenthesized()
	}
	if p.expect('('); op == ir.OpGEP {
		aux = uint64(p.typ())
		p.expect(',')
	}
	for first := true; first || p.accept(','); first = false {
		p.acceptWord("inrange")
		arg := p.typedConstant()
		p.stack = append(p.stack, arg)
	}
	var t ir.Type
	if op.IsCast() {
		p.expectWord("to")
		t = p.typ()
	}
	p.expect(')')
	args := pop(&p.stack, base)
	if !op.IsCast() {
		t = intake.ResultType(op, args)
	} else if len(args) != 1 {
		p.failAt(start, "a cast has one operand")
	}
	c := p.Expression(op, t, aux, flags, args...)
	if op == ir.OpIntToPtr {
		p.keepPointee(c, p.takePointee(t))
	}
	return c
}
