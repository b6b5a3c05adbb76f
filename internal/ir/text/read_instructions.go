package text

import (
	"math"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// instruction reads one, and reports whether it ends the block.
func (p *parser) instruction() bool {
	for p.c == '#' && strings.HasPrefix(p.src[p.pos:], "#dbg_") {
		p.name()
		p.parenthesized()
	}
	start := p.pos
	var name localName
	isNamed := p.c == '%'
	if isNamed {
		name = p.localName()
		p.expect('=')
	}
	p.Pos = p.here()
	w := p.word()
	op := opcode(w)
	if op == ir.OpInvalid || p.byteAt(p.pos+len(w)) == ':' {
		p.failInstruction(w)
	}
	p.skip(w)
	before := len(p.Block.Values)
	v := p.operation(op, w)
	if p.c == ',' {
		if notes := p.attachments(); len(p.Block.Values) > before {
			p.attach(p.Block.Values[before], notes)
		}
	}
	if v != nil && v.Type != ir.Void {
		p.defineValue(name, v, start)
	} else if isNamed {
		p.failAt(start, "%s is given a name, but has no result", op)
	}
	return op <= ir.OpUnreachable
}

func (p *parser) failInstruction(w string) {
	if p.c == '}' || p.byteAt(p.pos+len(w)) == ':' {
		p.fail("the block before this has no terminator, such as br or ret")
	}
	switch w {
	case "invoke", "landingpad", "resume", "catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret":
		p.fail("%s is not supported: a GPU has no exceptions", w)
	case "indirectbr", "callbr":
		p.fail("%s is not supported", w)
	}
	p.expected("an instruction")
}

// operation reads what follows the first word of an instruction, up to its attachments, and returns the result.
func (p *parser) operation(op ir.Op, word string) *ir.Value {
	switch {
	case op <= ir.OpUnreachable:
		return p.terminator(op)
	case op == ir.OpCall:
		return p.callInstruction(word)
	case op >= ir.OpAlloca:
		return p.memoryInstruction(op)
	}
	flags := p.flags(op)
	var v *ir.Value
	switch {
	case op <= ir.OpFRem && op != ir.OpFNeg:
		x := p.typedValue()
		p.expect(',')
		v = p.Emit(op, x.Type, 0, x, p.value(x.Type))
	case op.IsCast():
		from := p.typ()
		pointee, x := p.takePointee(from), p.value(from)
		p.expectWord("to")
		if v = p.Convert(op, x, p.typ()); v == x {
			return x
		}
		if own := p.takePointee(v.Type); own != pointee {
			p.keepPointee(v, own)
		}
	case op == ir.OpICmp || op == ir.OpFCmp:
		predicate, x := p.predicate(op), p.typedValue()
		p.expect(',')
		v = p.Emit(op, x.Type.WithElem(ir.I1), predicate, x, p.value(x.Type))
	case op == ir.OpPhi:
		v = p.phi()
	case op == ir.OpExtractValue || op == ir.OpInsertValue:
		v = p.onMember(op)
	default:
		args := p.operandList()
		v = p.Emit(op, intake.ResultType(op, args), 0, args...)
	}
	v.Flags = flags
	return v
}

// flags reads those that an op can have, in any order.
func (p *parser) flags(op ir.Op) (flags ir.Flags) {
	if isDigit(p.byteAt(p.pos + 1)) { // it is the type already
		return 0
	}
	known := flagWordsOf(op)
	for i := 0; i < len(known); i++ {
		if p.acceptWord(known[i].word) {
			flags, i = flags|known[i].flags, -1
		}
	}
	return flags
}

func (p *parser) predicate(op ir.Op) uint64 {
	if op == ir.OpICmp {
		return uint64(p.oneOf(icmpWords[:], "a comparison of integers"))
	}
	return uint64(p.oneOf(fcmpWords[:], "a floating-point comparison"))
}

// acceptComma moves past a comma, unless attachments follow it.
func (p *parser) acceptComma() bool {
	start := p.pos
	if !p.accept(',') {
		return false
	}
	if p.c == '!' {
		p.pos, p.c = start, ','
		return false
	}
	return true
}

// operandList reads one or more typed values into scratch memory.
func (p *parser) operandList() []*ir.Value {
	base := len(p.stack)
	for first := true; first || p.acceptComma(); first = false {
		arg := p.typedValue()
		p.stack = append(p.stack, arg)
	}
	return pop(&p.stack, base)
}

func (p *parser) phi() *ir.Value {
	t, base := p.typ(), len(p.stack)
	p.from = p.from[:0]
	for more := p.c == '['; more; more = p.acceptComma() {
		p.expect('[')
		arg := p.value(t)
		p.expect(',')
		p.stack, p.from = append(p.stack, arg), append(p.from, p.blockReference())
		p.expect(']')
	}
	return p.Phi(t, pop(&p.stack, base), p.from)
}

// onMember reads an extractvalue or an insertvalue.
func (p *parser) onMember(op ir.Op) *ir.Value {
	values, indices := append(make([]*ir.Value, 0, 2), p.typedValue()), make([]uint64, 0, 8)
	if op == ir.OpInsertValue {
		values = append(values, p.nextValue())
	}
	for p.acceptComma() {
		indices = append(indices, p.number("an index", math.MaxUint32))
	}
	return p.OnMember(op, values, indices)
}

func (p *parser) terminator(op ir.Op) *ir.Value {
	base := len(p.stack)
	switch op {
	case ir.OpRet:
		if t := p.typ(); t != ir.Void {
			return p.Emit(op, ir.Void, 0, p.value(t))
		}
	case ir.OpBr:
		if p.c == 'l' {
			p.successor()
			break
		}
		condition := p.typedValue()
		for range 2 {
			p.expect(',')
			p.successor()
		}
		return p.Emit(ir.OpCondBr, ir.Void, 0, condition)
	case ir.OpSwitch:
		for first := true; first || !p.accept(']'); first = false {
			arg := p.typedValue()
			p.stack = append(p.stack, arg)
			p.expect(',')
			if p.successor(); first {
				p.expect('[')
			}
		}
	}
	return p.Emit(op, ir.Void, 0, pop(&p.stack, base)...)
}

func (p *parser) successor() {
	p.expectWord("label")
	p.Block.AddSucc(p.blockReference())
}
