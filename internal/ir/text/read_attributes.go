package text

import (
	"math"
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// A form is the kind of argument that an attribute takes.
type form uint8

const (
	noAttribute form = iota
	bare
	withNumber
	withType
	withRange
	withText // which may be missing
)

func formOf(word string) form {
	switch word {
	case "align", "alignstack", "dereferenceable", "dereferenceable_or_null":
		return withNumber
	case "byval", "byref", "sret", "inalloca", "preallocated", "elementtype":
		return withType
	case "range":
		return withRange
	case "memory", "captures", "nofpclass", "initializes", "allocsize", "allockind", "vscale_range", "uwtable", "denormal_fpenv":
		return withText
	case "noundef", "noalias", "nocapture", "nonnull", "readnone", "readonly", "writeonly", "writable", "zeroext", "signext", "noext",
		"inreg", "immarg", "returned", "nest", "nofree", "dead_on_unwind", "dead_on_return", "allocalign", "allocptr",
		"swiftself", "swiftasync", "swifterror", "alwaysinline", "argmemonly", "builtin", "cold", "convergent", "hot",
		"disable_sanitizer_instrumentation", "fn_ret_thunk_extern", "hybrid_patchable", "inaccessiblememonly",
		"inaccessiblemem_or_argmemonly", "inlinehint", "jumptable", "minsize", "mustprogress", "naked", "nobuiltin", "nocallback",
		"nocf_check", "nocreateundeforpoison", "nodivergencesource", "noduplicate", "noimplicitfloat", "noinline", "nomerge",
		"nonlazybind", "noprofile", "norecurse", "noredzone", "noreturn", "nosanitize_bounds", "nosanitize_coverage", "nosync",
		"nounwind", "null_pointer_is_valid", "optdebug", "optforfuzzing", "optnone", "optsize", "presplitcoroutine",
		"returns_twice", "safestack", "sanitize_address", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag",
		"sanitize_thread", "shadowcallstack", "skipprofile", "speculatable", "speculative_load_hardening", "ssp", "sspreq",
		"sspstrong", "strictfp", "willreturn":
		return bare
	}
	return noAttribute
}

// attribute adds the next attribute to p.attrs, and reports whether there is one.
func (p *parser) attribute() bool {
	if p.c == '"' {
		a := ir.Attr{Key: p.quoted(), Quoted: true}
		if p.accept('=') {
			a.Value = p.quoted()
		}
		p.attrs = append(p.attrs, a)
		return true
	}
	if !isLower(p.c) {
		return false
	}
	w := p.word()
	form := formOf(w)
	if form == noAttribute || p.byteAt(p.pos+len(w)) == ':' {
		return false
	}
	p.skip(w)
	p.attrs = append(p.attrs, p.argument(ir.Attr{Key: w}, form))
	return true
}

func (p *parser) argument(a ir.Attr, form form) ir.Attr {
	switch {
	case a.Key == "nocapture":
		return intake.NoCapture
	case form == withNumber:
		enclosed := !p.accept('=') && p.accept('(')
		if a.Key == "align" {
			a.Int = p.alignment()
		} else {
			a.Int = p.number("a number of bytes", math.MaxUint64)
		}
		if enclosed {
			p.expect(')')
		}
	case form == withType:
		if a.Type = p.pointee; p.accept('(') { // until LLVM 11, the type was the pointer's
			a.Type = p.typ()
			p.expect(')')
		}
	case form == withRange:
		start := p.pos
		p.expect('(')
		if t := p.typ(); t.IsInt() && t.Bits() <= 64 {
			a.Type, a.Int = t, p.scalarBits(t)
			p.expect(',')
			a.End = p.scalarBits(t)
			p.expect(')')
		} else {
			p.advance(start)
			a.Value = p.parenthesized()
		}
	case form == withText && p.c == '(':
		a.Value = p.parenthesized()
	}
	return a
}

func (p *parser) alignment() uint64 {
	start, align := p.offset(), p.number("an alignment", 1<<32)
	if align == 0 || align&(align-1) != 0 {
		p.failAt(start, "the alignment %d is not a power of two", align)
	}
	return align
}

// valueAttrs reads the attributes of a parameter or a result. Lists that are spelled alike are shared.
func (p *parser) valueAttrs() ir.Attrs {
	start := p.pos
	for p.attrs = p.attrs[:0]; p.attribute(); {
	}
	if len(p.attrs) == 0 {
		return nil
	}
	shared := p.attrLists.at(p.src[start:p.pos])
	if *shared == nil || p.m.TypedPointers && !slices.Equal(*shared, p.attrs) {
		*shared = slices.Clip(slices.Clone(p.attrs))
	}
	return *shared
}

// A groupUse is a reference such as #3, which is resolved when the whole module has been read.
type groupUse struct {
	user *ir.Attrs
	name string
}

// funcAttrs reads the attributes of a function or a call. If user is nil they are dropped.
func (p *parser) funcAttrs(user *ir.Attrs) {
	for p.attrs = p.attrs[:0]; ; {
		if p.c == '#' && isDigit(p.byteAt(p.pos+1)) {
			if name := p.name(); user != nil {
				p.groupUses = append(p.groupUses, groupUse{user, name})
			}
		} else if p.atQuotedLabel() || !p.attribute() {
			break
		}
	}
	if user != nil && len(p.attrs) > 0 {
		*user = slices.Clip(intake.UpgradeFuncAttrs(slices.Clone(p.attrs)))
	}
}

func (p *parser) groupDefinition() {
	if p.c != '#' {
		p.expected("'#'")
	}
	name := p.name()
	p.expect('=')
	p.expect('{')
	for p.attrs = p.attrs[:0]; !p.accept('}'); {
		if p.attribute() {
			continue
		}
		if !isLower(p.c) {
			p.expected("an attribute or '}'")
		}
		p.attrs = append(p.attrs, p.argument(ir.Attr{Key: p.takeWord()}, withText)) // one from a later LLVM
	}
	g := p.groups.at(name)
	*g = merged(*g, slices.Clip(intake.UpgradeFuncAttrs(slices.Clone(p.attrs))))
}

// applyGroups gives functions and calls their groups. As in LLVM, one that is never defined is empty.
func (p *parser) applyGroups() {
	for _, use := range p.groupUses {
		*use.user = merged(*use.user, *p.groups.at(use.name))
	}
	for _, g := range p.m.Globals {
		if g.Func == nil {
			continue
		}
		if align := g.Func.Attrs.Get("align"); align != nil && !align.Quoted {
			g.Align = align.Int
			g.Func.Attrs = slices.DeleteFunc(slices.Clone(g.Func.Attrs), func(a ir.Attr) bool { return a == *align })
		}
	}
}

// merged returns the attributes of both lists. Those of the second prevail.
func merged(first, second ir.Attrs) ir.Attrs {
	if len(first) == 0 {
		return second
	}
	kept := slices.DeleteFunc(slices.Clone(first), func(a ir.Attr) bool { return second.Has(a.Key) })
	return slices.Clip(append(kept, second...))
}

func (p *parser) callConv() ir.CallConv {
	switch w := p.word(); {
	case len(w) < 2 || w == "void" || w == "float" || w == "ptr" || isDigit(w[1]):
		return ir.CConv
	case w == "cc" || len(w) > 2 && w[:2] == "cc" && isDigit(w[2]):
		p.skip("cc")
		return ir.CallConv(p.number("a calling convention", 1023))
	}
	return ir.CallConv(max(p.acceptOneOf(callConvWords[:]), 0))
}
