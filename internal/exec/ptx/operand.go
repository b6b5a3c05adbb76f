package ptx

import (
	"github.com/simtc/simtc/internal/ir"
)

// A slot is what an instruction takes between two commas.
type slot struct {
	role
	typ
	elems int // of a vector in braces

	splits       bool   // a vector of any length may stand for it, and shares out its bits
	extends      bool   // a result that fills a wider register
	andPredicate bool   // a result that may be followed by |p
	loose        bool   // a source that may have any type
	optional     bool   // a source that may be left out
	otherwise    uint64 // what it is then
}

type role uint8

const (
	source role = iota
	result
	address
)

// A term is a name, a number or their sum.
type term struct {
	symbol  *symbol
	special *special
	number
	negated, sink bool
	pos           ir.Pos
}

// written is an operand as the text has it.
type written struct {
	opener string // a brace, a bracket, or | for a pair
	terms  []term
}

func (p *parser) term() term {
	t := term{pos: p.pos(), negated: p.accept("!")}
	if !p.atName() {
		t.number = p.number()
		return t
	}
	name := p.next()
	if t.symbol, t.sink = p.lookup(name), name == "_"; t.symbol == nil && !t.sink {
		if t.special = specialNamed(name); t.special == nil {
			p.failAt(t.pos, "%.80s is not declared, or is not supported", name)
		}
	}
	t.bits = p.displacement()
	return t
}

func (p *parser) operands(in *instruction) {
	p.written = p.written[:0]
	p.list(";", func() {
		var w written
		switch add := func() { w.terms = append(w.terms, p.term()) }; p.token {
		case "{":
			w.opener = p.next()
			p.list("}", add)
		case "[":
			w.opener = p.next()
			add()
			p.expect("]")
		default:
			if add(); p.token == "|" {
				w.opener = p.next()
				add()
			}
		}
		p.written = append(p.written, w)
	})
	spare := len(p.written) // operands for optional slots
	for _, s := range in.slots {
		if !s.optional {
			spare--
		}
	}
	if spare < 0 || len(p.written) > len(in.slots) {
		p.failAt(in.pos, "%s does not take %d operands", in.name, len(p.written))
	}
	in.space = in.stateSpace
	written := p.written
	for _, s := range in.slots {
		if s.optional {
			if spare--; spare < 0 {
				in.sources = append(in.sources, operand{zeroRegister, s.otherwise, s.mask()})
				continue
			}
		}
		p.fill(in, s, written[0])
		written = written[1:]
	}
}

func (p *parser) fill(in *instruction, s slot, w written) {
	n := len(w.terms)
	switch {
	case s.role == address && w.opener == "[":
		in.sources = append(in.sources, p.address(in, w.terms[0]))
		return
	case s.andPredicate && (w.opener == "" || w.opener == "|"):
		w.terms = append(w.terms, term{sink: true})
		in.results = append(in.results, p.write(w.terms[0], s), p.write(w.terms[1], slot{typ: pred}))
		return
	case s.splits && w.opener == "{" && (n == 2 || n == 4) && s.kind == untyped:
		s.bits /= n
	case s.role == address || n != max(s.elems, 1) || w.opener == "[" || w.opener == "|":
		p.failAt(in.pos, "an operand of %s has the wrong form", in.name)
	}
	for _, t := range w.terms {
		if s.role == result {
			in.results = append(in.results, p.write(t, s))
		} else {
			in.sources = append(in.sources, p.read(in, t, s))
		}
	}
}

// address also settles where .param is: a kernel's own are in constant memory, and all others in the frame.
func (p *parser) address(in *instruction, t term) operand {
	s := slot{typ: u64}
	if t.symbol != nil && t.symbol.space == inRegister && t.symbol.size == 4 {
		s.typ = u32
	}
	switch named := t.symbol != nil && t.symbol.space < inRegister; {
	case named && (in.space == inGeneric || in.space == inParam):
		in.space = t.symbol.space
	case in.space == inParam && p.f.kernel == nil:
		in.space = inLocal
	}
	return p.read(in, t, s)
}

func (p *parser) read(in *instruction, t term, s slot) operand {
	o := operand{zeroRegister, t.bits, s.mask()}
	switch {
	case t.sink || t.negated && s.kind != predicate && !s.loose:
		p.failAt(t.pos, "this cannot be a source")
	case t.special != nil && t.special.value == nil:
		o.register, in.readsClock = clockRegister, true
	case t.special != nil:
		o.register = p.input(input{special: t.special})
	case t.symbol == nil && s.kind == predicate:
		o.add = min(t.bits, 1)
	case t.symbol == nil:
		o.add = t.as(s.typ)
	default:
		at := p.locationOf(t.symbol)
		if o.register, o.add = at.register, o.add+at.add; s.loose {
			o.mask = at.mask
		} else if !at.inMemory {
			p.checkWidth(t, s)
		}
	}
	if t.negated {
		o.add++
	}
	return o
}

func (p *parser) write(t term, s slot) operand {
	if t.sink {
		return operand{register: sinkRegister, mask: s.mask()}
	}
	if t.symbol == nil || t.symbol.space != inRegister || t.negated || t.bits != 0 {
		p.failAt(t.pos, "a result must be a register")
	}
	p.checkWidth(t, s)
	o := p.locationOf(t.symbol).operand
	if !s.extends {
		o.mask = s.mask()
	}
	return o
}

func (p *parser) checkWidth(t term, s slot) {
	if t.symbol.size < s.bytes() || (t.symbol.size == 0) != (s.kind == predicate) {
		p.failAt(t.pos, "the register %s does not fit the instruction's type", t.symbol.name)
	}
}

func (p *parser) locationOf(s *symbol) location {
	switch s.space {
	case inRegister:
		return location{operand: operand{register: int32(s.offset), mask: 1<<max(8*s.size, 1) - 1}}
	case inLocal:
		return location{operand{frameRegister, s.offset, u64.mask()}, s.size, true}
	}
	return location{operand{p.input(input{symbol: s}), 0, u64.mask()}, s.size, true}
}

func (p *parser) input(in input) int32 {
	register, ok := p.inputs[in]
	if !ok {
		register = p.newRegister()
		p.inputs[in] = register
		p.f.inputs = append(p.f.inputs, input{register, in.symbol, in.special})
	}
	return register
}
