package text

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A node is numbered metadata. It is made when it is first named, and filled in where it is defined.
type node struct {
	meta     *ir.Meta
	firstUse uint32
	defined  bool
}

func (p *parser) numberedNode() *node {
	start := p.pos
	n, end := p.digitsAt(start + 1)
	if n > uint64(len(p.src))+1<<20 {
		p.fail("the number of the metadata is too large")
	}
	p.advance(end)
	if int(n) >= len(p.nodes) || p.nodes[n].meta == nil {
		p.needOrder()
		p.nodes = slab.Extended(p.nodes, int(n)+1)
		p.nodes[n] = node{meta: p.metas.New(), firstUse: uint32(start)}
	}
	return &p.nodes[n]
}

func (p *parser) metadataDefinition() {
	start := p.pos
	if !isDigit(p.byteAt(start + 1)) {
		p.namedMetadata()
		return
	}
	n := p.numberedNode()
	if n.defined {
		p.failAt(start, "the metadata is defined twice")
	}
	meta := n.meta
	n.defined = true
	p.expect('=')
	p.nodeBody(meta)
}

func (p *parser) namedMetadata() {
	name := p.metadataName()
	p.expect('=')
	p.expect('!')
	var nodes []*ir.Meta
	for p.expect('{'); p.more(nodes == nil, '}'); {
		nodes = append(nodes, p.node())
	}
	p.m.NamedMeta = append(p.m.NamedMeta, ir.NamedMeta{Name: name, Nodes: nodes})
}

func (p *parser) metadataName() string {
	start, end := p.pos+1, p.wordEnd(p.pos+1)
	for p.byteAt(end) == '\\' {
		end = p.wordEnd(end + 1)
	}
	if p.c != '!' || end == start {
		p.expected("the name of metadata")
	}
	p.advance(end)
	return unescape(p.src[start:end])
}

// node reads the number of a node, or one that is spelled out.
func (p *parser) node() *ir.Meta {
	if p.c == '!' && isDigit(p.byteAt(p.pos+1)) {
		return p.numberedNode().meta
	}
	meta := p.metas.New()
	p.nodeBody(meta)
	return meta
}

func (p *parser) nodeBody(meta *ir.Meta) {
	p.nest()
	base := len(p.metaStack)
	meta.Distinct = p.acceptWord("distinct")
	if p.expect('!'); p.accept('{') {
		for p.more(len(p.metaStack) == base, '}') {
			operand := p.metadata()
			p.metaStack = append(p.metaStack, operand)
		}
	} else {
		if meta.Kind, meta.Text = ir.MetaSpecialized, p.word(); meta.Text == "" {
			p.expected("metadata")
		}
		p.skip(meta.Text)
		for p.expect('('); p.more(len(p.metaStack) == base, ')'); {
			key, operand := p.field()
			meta.Keys, p.metaStack = append(meta.Keys, key), append(p.metaStack, operand)
		}
	}
	meta.Operands = p.metaLists.Clone(pop(&p.metaStack, base))
	p.depth--
}

// field reads one of a specialized node, such as line: 7. Those of an expression have no key.
func (p *parser) field() (key string, operand *ir.Meta) {
	if w := p.word(); w != "" && p.byteAt(p.pos+len(w)) == ':' {
		key = w
		p.advance(p.pos + len(w) + 1)
	}
	start, w := p.offset(), p.word()
	if p.c == '"' {
		return key, p.newMeta(ir.Meta{Kind: ir.MetaString, Text: p.quoted()})
	}
	if p.c == '{' { // the operands of a GenericDINode
		p.fail("generic debug nodes are not supported")
	}
	for p.skip(w); p.accept('|'); {
		p.takeWord()
	}
	if w == "" || w == "null" || p.c != ',' && p.c != ')' {
		p.advance(start)
		return key, p.metadata()
	}
	return key, p.newMeta(ir.Meta{Kind: ir.MetaLiteral, Text: strings.TrimSpace(p.src[start:p.pos])})
}

func (p *parser) newMeta(meta ir.Meta) *ir.Meta {
	m := p.metas.New()
	*m = meta
	return m
}

// metadata reads an operand of a node.
func (p *parser) metadata() *ir.Meta {
	switch {
	case p.c == '!' && p.byteAt(p.pos+1) == '"':
		return p.newMeta(ir.Meta{Kind: ir.MetaString, Text: p.name()})
	case p.c == '!' || p.word() == "distinct":
		return p.node()
	case p.acceptWord("null"):
		return nil
	}
	return p.metaConstant(p.typ())
}

func (p *parser) metaConstant(t ir.Type) *ir.Meta {
	p.needOrder()
	owner := p.Func
	p.Func = p.m.Constants
	c := p.constant(t)
	p.Func = owner
	return p.newMeta(p.MetaValue(c))
}

// metadataArgument reads one of a call. Only debug intrinsics wrap local values, and their calls are dropped.
func (p *parser) metadataArgument() *ir.Value {
	var meta *ir.Meta
	if strings.HasPrefix(p.src[p.pos:], "!DIArgList") {
		p.name()
		p.parenthesized()
	} else if p.c == '!' {
		meta = p.metadata()
	} else if t := p.typ(); p.c == '%' {
		p.localName()
	} else {
		meta = p.metaConstant(t)
	}
	return p.MetaArgument(meta)
}

func (p *parser) attachment() ir.Attachment {
	return ir.Attachment{Kind: p.metadataName(), Node: p.node()}
}

// attachments reads those of an instruction. Many lines end alike, so it looks the rest of the line up first.
func (p *parser) attachments() *ir.Notes {
	const longest = 256
	start := p.pos
	line, _, _ := strings.Cut(p.src[start:min(start+longest, len(p.src))], "\n")
	if notes := *p.attached.at(line); notes != nil {
		if p.advance(start + len(line)); p.c != ',' && len(line) < longest {
			return notes
		}
		p.advance(start)
	}
	list, end := make(ir.Attachments, 0, 8), 0
	for p.accept(',') {
		kind := p.metadataName()
		_, end = p.digitsAt(p.pos + 1)
		list = append(list, ir.Attachment{Kind: kind, Node: p.node()})
	}
	notes := p.NewNotes(ir.Notes{Attachments: slices.Clone(list)})
	if end == start+len(line) {
		*p.attached.at(line) = notes
	}
	return notes
}

func (p *parser) attach(v *ir.Value, notes *ir.Notes) {
	if v.Notes == nil {
		v.Notes = notes
	} else if v.Notes.Attachments == nil {
		v.Notes.Attachments = notes.Attachments
	}
}
