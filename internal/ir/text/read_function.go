package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A local is what a name after % stands for: a value, a placeholder for one, or a block.
type local struct {
	value *ir.Value
	block *ir.Block
}

// A localName is a name or a number. With neither, the local takes the next number.
type localName struct {
	text     string
	number   int
	numbered bool
}

func (n localName) String() string {
	if n.numbered {
		return "%" + strconv.Itoa(n.number)
	}
	return "%" + n.text
}

func (p *parser) function(start int, hasBody bool) {
	var header ir.Global
	for p.c == '!' {
		header.Attachments = append(header.Attachments, p.attachment())
	}
	p.qualifiers(&header)
	face := ir.Interface{CallConv: p.callConv(), Result: p.valueAttrs()}
	result := p.typ()
	p.notePointee(&header, result)
	name := p.symbol().name
	typ, names := p.parameters(&header, &face, result)
	header.UnnamedAddr = p.acceptEither("unnamed_addr", "local_unnamed_addr")
	header.Type = p.types.Pointer(p.optionalSpace(ir.Flat))
	if hasBody && strings.HasPrefix(name, "llvm.") {
		p.failAt(start, "@%s cannot have a body: names that start with llvm. are for intrinsics", name)
	}
	f := p.m.Define(p.define(name, &header, start), typ)
	f.Interface = face
	for p.funcAttrs(&f.Attrs); p.placement(f.Global, " "); {
	}
	if !hasBody {
		return
	}
	for p.c == '!' {
		f.Attachments = append(f.Attachments, p.attachment())
	}
	if p.skipsBodies {
		p.skipBody(f, slices.Clone(names))
	} else {
		p.body(f, names)
	}
}

func (p *parser) parameters(header *ir.Global, face *ir.Interface, result ir.Type) (typ ir.Type, names []localName) {
	if result.Kind() == ir.KindFunc || result == ir.Label || result == ir.Metadata {
		p.fail("a function cannot return %s", result)
	}
	signature, variadic := append(make([]ir.Type, 0, 16), result), false
	p.paramAttrs, names = p.paramAttrs[:0], p.paramNames[:0]
	for p.expect('('); p.more(len(names) == 0, ')'); {
		if variadic = p.acceptWord("..."); variadic {
			p.expect(')')
			break
		}
		t := p.parameterType()
		p.notePointee(header, t)
		signature, p.paramAttrs = append(signature, t), append(p.paramAttrs, p.valueAttrs())
		var name localName
		if p.c == '%' {
			name = p.localName()
		}
		names = append(names, name)
	}
	p.paramNames, face.Params = names, p.attrsLists.Clone(p.paramAttrs)
	return p.types.Func(signature, variadic), names
}

func (p *parser) notePointee(g *ir.Global, t ir.Type) {
	if p.KeepSpelling {
		g.Pointees = append(g.Pointees, p.takePointee(t))
	}
}

func (p *parser) keepPointee(v *ir.Value, pointee string) {
	if pointee != "" {
		p.OwnNotes(v).Spelling = &ir.Spelling{Pointee: pointee}
	}
}

// takePointee returns what the type just read points to, if it was spelled so.
func (p *parser) takePointee(t ir.Type) (pointee string) {
	if p.KeepSpelling && t.IsPointer() && !p.hasAliases {
		pointee = strings.TrimSpace(p.pointeeText)
	}
	p.pointeeText = ""
	return pointee
}

func (p *parser) body(f *ir.Func, params []localName) {
	start := p.pos
	p.Start(f)
	p.reserve()
	p.locals.reset()
	p.numbered, p.nextNumber = p.numbered[:0], 0
	for i, name := range params {
		p.defineValue(name, f.Params[i], start)
	}
	if p.expect('{'); p.c == '}' {
		p.fail("a function needs at least one block")
	}
	blocks := 0
	for ; !p.accept('}'); blocks++ {
		if p.word() == "uselistorder" {
			p.advance(p.lineEnd())
			blocks--
			continue
		}
		for p.label(); !p.instruction(); {
		}
	}
	if p.Waiting() || blocks < f.NumBlocks() {
		p.failUndefined()
	}
	p.Finish()
}

// reserve makes room for a body by its number of lines, if a brace at the start of a line seems to end it.
func (p *parser) reserve() {
	p.maxNumber = 1 << 10
	if p.bodyEnd > p.pos {
		return
	}
	p.bodyEnd = p.likelyBodyEnd()
	lines := min(strings.Count(p.src[p.pos:p.bodyEnd], "\n"), (p.bodyEnd-p.pos)/16)
	p.Reserve(lines+lines/16, 3*lines)
	p.maxNumber += 2 * lines
	if lines > cap(p.numbered) {
		p.numbered = make([]local, 0, lines+lines/8+32)
	}
}

func (p *parser) localName() localName {
	n, end := p.digitsAt(p.pos + 1)
	if end == p.pos+1 {
		return localName{text: p.name()}
	}
	if n >= 1<<32 {
		p.fail("the number of a value is too large")
	}
	p.advance(end)
	return localName{number: int(n), numbered: true}
}

// local returns what a name stands for. The result holds until the next call.
func (p *parser) local(name localName) *local {
	switch {
	case !name.numbered:
		return p.locals.at(name.text)
	case name.number >= p.maxNumber:
		return p.locals.at("\x00" + strconv.Itoa(name.number))
	case name.number >= len(p.numbered):
		p.numbered = slab.Extended(p.numbered, name.number+16)
	}
	return &p.numbered[name.number]
}

// numberOf gives a definition that has no name its number.
func (p *parser) numberOf(name localName, pos int) localName {
	if name.text != "" {
		return name
	}
	if !name.numbered {
		name = localName{number: p.nextNumber, numbered: true}
	} else if name.number < p.nextNumber {
		p.failAt(pos, "%s is out of order: the next number is %d", name, p.nextNumber)
	}
	p.nextNumber = name.number + 1
	return name
}

func (p *parser) defineValue(name localName, v *ir.Value, pos int) {
	name = p.numberOf(name, pos)
	l := p.local(name)
	if l.block != nil || l.value != nil {
		if l.block != nil || l.value.Op != ir.OpInvalid {
			p.failAt(pos, "%s is defined twice", name)
		}
		p.Define(l.value, v)
	}
	if l.value = v; p.KeepSpelling {
		p.SetName(v, name.text)
	}
}

func (p *parser) typedValue() *ir.Value { return p.value(p.typ()) }

func (p *parser) value(t ir.Type) *ir.Value {
	if p.c != '%' {
		return p.constant(t)
	}
	start, name := p.offset(), p.localName()
	l := p.local(name)
	switch {
	case l.value != nil && l.value.Type == t:
	case l.value != nil:
		p.failAt(start, "%s has type %s, not %s", name, l.value.Type, t)
	case l.block != nil || t == ir.Void || t == ir.Label:
		p.failAt(start, "%s is no value of type %s", name, t)
	default:
		l.value = p.Placeholder(t)
		l.value.Pos = ir.Pos(start + 1)
	}
	return l.value
}

func (p *parser) blockReference() *ir.Block {
	if p.c != '%' {
		p.expected("the name of a block")
	}
	start := p.pos
	return p.blockNamed(p.localName(), start)
}

func (p *parser) blockNamed(name localName, pos int) *ir.Block {
	l := p.local(name)
	if l.value != nil {
		p.failAt(pos, "%s is a value, not a block", name)
	}
	if l.block == nil {
		l.block = p.NewBlock()
		p.firstUses = append(p.firstUses[:l.block.ID], pos)
	}
	return l.block
}

func (p *parser) atQuotedLabel() bool {
	return p.c == '"' && p.byteAt(p.pos+2+strings.IndexByte(p.src[p.pos+1:], '"')) == ':'
}

// label starts a block, whose label may be missing.
func (p *parser) label() {
	start, w := p.offset(), p.word()
	var name localName
	if p.atQuotedLabel() {
		name.text = p.quoted()
		p.expect(':')
	} else if w != "" && p.byteAt(start+len(w)) == ':' {
		if n, end := p.digitsAt(start); end == start+len(w) && n < 1<<32 {
			name = localName{number: int(n), numbered: true}
		} else {
			name.text = w
		}
		p.advance(start + len(w) + 1)
	}
	name = p.numberOf(name, start)
	block := p.blockNamed(name, start)
	if len(block.Values) > 0 {
		p.failAt(start, "block %s is defined twice", name)
	}
	if p.Enter(block); p.KeepSpelling {
		block.Name = name.text
	}
}

// failUndefined reports the first use of a value or a block that the function does not define.
func (p *parser) failUndefined() {
	first := len(p.src)
	all := slices.Clone(p.numbered)
	for _, e := range p.locals.entries {
		all = append(all, e.value)
	}
	for _, l := range all {
		if l.value != nil && l.value.Op == ir.OpInvalid {
			first = min(first, int(l.value.Pos-1))
		} else if l.block != nil && len(l.block.Values) == 0 {
			first = min(first, p.firstUses[l.block.ID])
		}
	}
	p.advance(first)
	p.failAt(first, "%s is not defined", p.localName())
}
