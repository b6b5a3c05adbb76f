package text

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// A symbol is what a name after @ stands for.
type symbol struct {
	name      string
	global    *ir.Global // made when it is first needed, which a known intrinsic never is
	intrinsic intake.Intrinsic
	seen      bool
	numbered  bool
	defined   bool
}

// symbol reads a global's name. The result holds until the next one is read.
func (p *parser) symbol() *symbol {
	if p.c != '@' {
		p.expected("a name that starts with @")
	}
	numbered := isDigit(p.byteAt(p.pos + 1))
	name := p.name()
	s := p.symbols.at(name)
	if !s.seen {
		s.name, s.seen, s.numbered, s.intrinsic = name, true, numbered, p.Intrinsic(name)
	}
	return s
}

// reference returns the global that a symbol stands for, which need not be defined yet.
func (p *parser) reference(s *symbol, t ir.Type, pos int) *ir.Global {
	switch {
	case s.intrinsic.IsKnown():
		p.failAt(pos, "@%s is an intrinsic, and has no address", s.name)
	case !t.IsPointer() || t.IsVector():
		p.failAt(pos, "@%s is a pointer, not %s", s.name, t)
	case s.global == nil:
		p.newGlobal(s, t, pos)
	case s.global.Type != t:
		p.failAt(pos, "@%s is %s in one place and %s in another", s.name, s.global.Type, t)
	}
	return s.global
}

func (p *parser) newGlobal(s *symbol, t ir.Type, pos int) *ir.Global {
	p.needOrder()
	s.global = p.m.Add(&ir.Global{Type: t, Pos: ir.Pos(pos + 1)})
	if !s.numbered {
		s.global.Name = s.name
	}
	return s.global
}

// define fills in the global that a name stands for. It returns one outside the module if that is not needed.
func (p *parser) define(name string, header *ir.Global, pos int) *ir.Global {
	s := p.symbols.at(name)
	if s.defined {
		p.failAt(pos, "@%s is defined twice", name)
	}
	s.defined = true
	var g *ir.Global
	switch {
	case !s.intrinsic.IsKnown():
		g = p.reference(s, header.Type, pos)
	case p.KeepSpelling && !strings.HasPrefix(name, "llvm.dbg."):
		g = p.newGlobal(s, header.Type, pos)
	default:
		return header
	}
	header.Name, header.Index, header.Pos = g.Name, g.Index, ir.Pos(pos+1)
	*g = *header
	return g
}

// An earlyCall is a call of an intrinsic that has not been declared so far.
type earlyCall struct {
	name string
	call *ir.Value
}

// declareIntrinsics declares those that are only called, in the order in which LLVM does: by the name as it was
// spelled, from the last call back. Then it refuses any other name that is not defined.
func (p *parser) declareIntrinsics() {
	calls := slices.DeleteFunc(p.earlyCalls, func(c earlyCall) bool { return p.symbols.at(c.name).defined })
	slices.Reverse(calls)
	slices.SortStableFunc(calls, func(a, b earlyCall) int { return strings.Compare(a.name, b.name) })
	for i, c := range calls {
		name, typ := c.name, c.call.AuxType()
		if c.call.Op != ir.OpCall {
			var signature []ir.Type
			name, signature = intake.Declaration(p.types, c.call, "")
			typ = p.types.Func(signature, false)
		}
		if s := p.symbols.at(name); !s.defined {
			if s.name, s.defined = name, true; s.global == nil {
				p.newGlobal(s, p.types.Pointer(ir.Flat), 0)
			}
			p.m.Define(s.global, typ).Pos = ir.Pos(len(p.src) + 2 + i) // after all others, and in no line
		} else if c.call.Op == ir.OpCall && s.global.ValueType != typ {
			s.global.Undeclared = true
		}
	}
	for _, e := range p.symbols.entries {
		if s := e.value; !s.defined && s.global != nil {
			p.failAt(int(s.global.Pos-1), "@%s is not defined or declared", s.name)
		}
	}
}

// qualifiers reads the words that start a global, and reports whether they say that it is defined elsewhere.
func (p *parser) qualifiers(g *ir.Global) (isExternal bool) {
	linkage := p.acceptOneOf(linkageWords[:])
	g.Linkage = ir.Linkage(max(linkage, 0))
	g.DSOLocal = !p.acceptWord("dso_preemptable") && p.acceptWord("dso_local")
	g.Visibility = ir.Visibility(max(p.acceptOneOf(visibilityWords[:]), 0))
	g.Storage = p.acceptEither("dllimport", "dllexport")
	if p.acceptWord("thread_local") {
		if g.ThreadLocal = "thread_local"; p.c == '(' {
			g.ThreadLocal += "(" + p.parenthesized() + ")"
		}
	}
	return linkage == int(ir.External) || g.Linkage == ir.ExternWeak
}

func (p *parser) acceptEither(words ...string) string {
	if i := slices.IndexFunc(words, p.acceptWord); i >= 0 {
		return words[i]
	}
	return ""
}

func (p *parser) variable() {
	start, name := p.offset(), p.symbol().name
	p.expect('=')
	var header ir.Global
	isExternal := p.qualifiers(&header)
	header.UnnamedAddr = p.acceptEither("unnamed_addr", "local_unnamed_addr")
	header.Type = p.types.Pointer(p.optionalSpace(ir.Flat))
	header.ExternallyInitialized = p.acceptWord("externally_initialized")
	kind := p.oneOf([]string{"global", "constant", "alias"}, "'global', 'constant' or 'alias'")
	header.IsConstant, header.ValueType = kind == 1, p.typ()
	p.notePointee(&header, header.ValueType)
	if kind == 2 {
		p.expect(',')
		header.Kind, header.Init = ir.Alias, p.aliasee()
		header.Type = header.Init.Type
	} else if !isExternal {
		header.Init = p.constant(header.ValueType)
	}
	g := p.define(name, &header, start)
	for p.accept(',') {
		if p.c == '!' {
			g.Attachments = append(g.Attachments, p.attachment())
		} else if !p.placement(g, ", ") {
			p.expected("a property of the variable")
		}
	}
	p.funcAttrs(&g.VarAttrs)
}

func (p *parser) aliasee() *ir.Value {
	if op := opcode(p.word()); op.IsCast() || op == ir.OpGEP {
		p.takeWord()
		return p.expression(op)
	}
	return p.typedConstant()
}

// placement reads one of the properties at the end of a global, and reports whether there is one.
func (p *parser) placement(g *ir.Global, separator string) bool {
	switch w := p.word(); w {
	case "section":
		p.skip(w)
		g.Section = p.quoted()
	case "align":
		p.skip(w)
		g.Align = p.alignment()
	case "comdat":
		p.skip(w)
		if g.Comdat = g.Name; p.accept('(') {
			g.Comdat = p.name()
			p.expect(')')
		}
	case "partition", "code_model", "gc":
		p.skip(w)
		g.Trailer += string(appendQuoted([]byte(separator+w+" "), p.quoted()))
	case "no_sanitize_address", "no_sanitize_hwaddress", "sanitize_address_dyninit", "sanitize_memtag":
		p.skip(w)
		g.Trailer += separator + w
	case "personality": // of no use without invoke
		p.skip(w)
		p.typedConstant()
	case "prefix", "prologue":
		p.fail("%s data is not supported", w)
	default:
		return false
	}
	return true
}

func (p *parser) comdatDefinition() {
	name := p.name()
	p.expect('=')
	p.expectWord("comdat")
	selections := []string{"any", "exactmatch", "largest", "nodeduplicate", "noduplicates", "samesize"}
	p.m.Comdats = append(p.m.Comdats, ir.Comdat{Name: name, Selection: selections[p.oneOf(selections, "a kind of comdat")]})
}
