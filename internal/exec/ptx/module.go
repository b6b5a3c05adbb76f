package ptx

import (
	"strings"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

type parser struct {
	lexer
	body
	program    *Program
	scope      *scope
	operations map[string]*operation // by opcode
	outline    bool                  // skip all but the headings of kernels
}

func newParser(name, text string) *parser {
	source := &ir.Source{Name: name, Text: strings.TrimPrefix(text, byteOrderMark)}
	p := &parser{lexer: lexer{source: source}, program: &Program{source: source}, scope: &scope{}, operations: map[string]*operation{}}
	p.next()
	return p
}

func (p *parser) module() {
	p.expect(".version")
	p.literal()
	p.expect(".target")
	for p.program.Target = p.name(); p.accept(","); {
		p.name()
	}
	if !p.accept(".address_size") || !p.accept("64") {
		p.fail("only .address_size 64 is supported")
	}
	for p.token != "" {
		if p.outline && p.token != ".entry" {
			p.next()
			continue
		}
		external := p.accept(".extern")
		_ = p.accept(".visible") || p.accept(".weak") || p.accept(".common")
		switch p.token {
		case ".entry", ".func":
			p.function()
		case ".global", ".const", ".shared":
			p.variables(external)
		case ".alias":
			p.next()
			alias := p.declaredFunction()
			p.expect(",")
			alias.function = p.declaredFunction().function
			p.expect(";")
		default:
			if !p.skipAnnotation() {
				p.unexpected("a variable or a function")
			}
		}
	}
}

// skipAnnotation passes over what only debuggers and ptxas need.
func (p *parser) skipAnnotation() bool {
	switch p.token {
	case ".file", ".loc":
		p.skipLine()
	case ".section":
		p.skipThrough("}")
	case ".pragma", ".callprototype", ".calltargets":
		p.skipThrough(";")
	default:
		return false
	}
	return true
}

func (p *parser) declaredFunction() *symbol {
	s := p.lookup(p.token)
	if s == nil || s.space != inCode {
		p.unexpected("a function")
	}
	p.next()
	return s
}

func (p *parser) function() {
	f, module := p.beginFunction(), p.scope.outer
	if p.next() == ".entry" {
		f.kernel = &exec.Kernel{}
	} else if p.accept("(") {
		p.list(")", func() { f.results = append(f.results, p.parameter()) })
	}
	pos := p.pos()
	f.name = p.name()
	s := module.names[f.name]
	if s == nil {
		s = &symbol{name: f.name, space: inCode, function: &function{name: f.name}}
		put(&module.names, f.name, s)
	}
	if p.within = f.name; p.accept("(") {
		p.list(")", func() { f.params = append(f.params, p.parameter()) })
	}
	p.directives(f.kernel)
	hasBody := !p.accept(";")
	if s.space != inCode || hasBody && s.function.code != nil {
		p.failAt(pos, "%s is defined twice", f.name)
	}
	if hasBody && !p.outline {
		p.expect("{")
		p.statements("}")
		p.finishFunction()
	}
	if s.function.code == nil {
		*s.function = *f
	}
	if hasBody && f.kernel != nil {
		f.kernel.Name, p.program.kernels = f.name, append(p.program.kernels, s.function)
	}
	p.scope, p.within, p.body = module, "", body{}
}

func (p *parser) parameter() location {
	pos := p.pos()
	if p.token != ".param" && (p.token != ".reg" || p.f.kernel != nil) {
		p.unexpected("a parameter")
	}
	d := p.declarationHead()
	if p.f.kernel != nil {
		d.space = inParam
	}
	s := p.declarator(d, false)
	if s == nil {
		p.failAt(pos, "a parameter cannot be a range of registers")
	}
	if k := p.f.kernel; k != nil {
		const maxParamBytes = 32764
		k.AddParam(exec.Param{Kind: d.points, Size: uint32(s.size)}, uint32(s.align))
		if s.offset = uint64(k.Params[len(k.Params)-1].Offset); s.offset+s.size > maxParamBytes {
			p.failAt(pos, "the parameters take more than %d bytes", maxParamBytes)
		}
	}
	return p.locationOf(s)
}

// directives reads what stands between the parameters and the body.
func (p *parser) directives(k *exec.Kernel) {
	for strings.HasPrefix(p.token, ".") {
		if p.skipAnnotation() {
			continue
		}
		switch directive := p.token; directive {
		case ".noreturn":
			p.next()
		case ".maxntid", ".reqntid", ".minnctapersm", ".maxnctapersm", ".maxnreg", ".maxclusterrank":
			p.next()
			size := exec.Dim{1, 1, 1}
			for i := 0; i == 0 || i < len(size) && p.accept(","); i++ {
				size[i] = uint32(p.count(1 << 20))
			}
			if k != nil && directive == ".reqntid" {
				k.Block = size
			} else if k != nil && directive == ".maxntid" {
				k.MaxBlockSize = uint32(min(size.Count(), exec.MaxBlockSize))
			}
		default:
			if !p.outline {
				p.fail("the directive %.40s is not supported", directive)
			}
			p.next()
		}
	}
}
