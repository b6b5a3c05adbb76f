package ptx

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/exec"
)

const maxNesting = 64 // of blocks and of initializers

// A scope holds the names of a module, a function or a block.
type scope struct {
	outer  *scope
	depth  int
	names  map[string]*symbol
	ranges map[string]registerRange // by prefix
	labels map[string]*label
}

// A registerRange is a declaration such as %r<100>. Its registers are made when they are first named.
type registerRange struct{ count, size uint64 }

func put[T any](m *map[string]T, key string, value T) {
	if *m == nil {
		*m = map[string]T{}
	}
	(*m)[key] = value
}

func (p *parser) openScope() {
	if p.scope = (&scope{outer: p.scope, depth: p.scope.depth + 1}); p.scope.depth > maxNesting {
		p.fail("blocks nest more than %d deep", maxNesting)
	}
}

func (p *parser) lookup(name string) *symbol {
	for sc := p.scope; sc != nil; sc = sc.outer {
		if s := sc.names[name]; s != nil {
			return s
		}
		prefix := strings.TrimRight(name, "0123456789")
		if r, ok := sc.ranges[prefix]; ok {
			if n, err := strconv.ParseUint(name[len(prefix):], 10, 64); err == nil && n < r.count {
				put(&sc.names, name, &symbol{name: name, space: inRegister, size: r.size, offset: uint64(p.newRegister())})
				return sc.names[name]
			}
		}
	}
	return nil
}

// A declaration is what the variables of one statement have in common.
type declaration struct {
	space  space
	elem   typ
	lanes  uint64
	align  uint64
	points exec.ArgKind // of a parameter that is marked .ptr
}

func (p *parser) declarationHead() declaration {
	d := declaration{space: inLocal, lanes: 1}
	if s, ok := spaceNamed(p.next()[1:]); ok && s != inParam {
		d.space = s
	}
	for isPointer := false; strings.HasPrefix(p.token, "."); {
		pos, word := p.pos(), p.next()[1:]
		switch t, isType := typeNamed(word); {
		case isType:
			d.elem = t
		case word == "align":
			if align := p.count(1 << 20); bits.OnesCount64(align) != 1 {
				p.failAt(pos, "an alignment must be a power of two")
			} else if !isPointer {
				d.align = align
			}
		case (word == "v2" || word == "v4") && d.space != inRegister:
			d.lanes = uint64(word[1] - '0')
		case word == "attribute":
			p.skipThrough(")")
		case word == "ptr":
			isPointer, d.points = true, exec.Buffer
		case isPointer && word == "shared":
			d.points = exec.Local
		case isPointer && (word == "global" || word == "const" || word == "local"):
		default:
			p.failAt(pos, ".%.40s is not supported in a declaration", word)
		}
	}
	if d.elem.kind == 0 || d.elem.kind == predicate && d.space != inRegister {
		p.unexpected("the type of a variable")
	}
	return d
}

func (p *parser) variables(external bool) {
	d := p.declarationHead()
	p.list(";", func() { p.declarator(d, external) })
}

// declarator reads one name, its dimensions and its initializer. It returns nil for a range of registers.
func (p *parser) declarator(d declaration, external bool) *symbol {
	pos := p.pos()
	s := &symbol{name: p.name(), space: d.space, size: d.elem.bytes() * d.lanes, defined: !external}
	s.align = max(d.align, s.size)
	if d.space == inRegister && p.accept("<") {
		put(&p.scope.ranges, s.name, registerRange{p.count(1 << 32), s.size})
		p.expect(">")
		return nil
	}
	if old := p.scope.names[s.name]; old != nil {
		if old.space != s.space || old.defined && !external {
			p.failAt(pos, "%s is defined twice", s.name)
		} else if !external { // earlier uses point to the declaration
			*old, s = *s, old
		}
	} else {
		put(&p.scope.names, s.name, s)
	}
	var lengths []uint64
	for d.space != inRegister && p.accept("[") {
		if lengths = append(lengths, 0); p.token != "]" {
			lengths[len(lengths)-1] = p.count(exec.MaxMemory - 1)
		}
		p.expect("]")
	}
	if d.lanes > 1 {
		lengths = append(lengths, d.lanes)
	}
	s.size = p.arraySize(d.elem, lengths)
	if (d.space == inGlobal || d.space == inConst) && p.accept("=") {
		if end := p.initializer(s, d.elem, lengths, 0); s.size == 0 {
			s.size = end
		}
	}
	switch d.space {
	case inRegister:
		s.offset = uint64(p.newRegister())
	case inLocal:
		s.offset = exec.AlignUp(p.frameEnd, s.align)
		p.frameEnd = s.offset + s.size
		p.f.frameBytes, p.f.frameAlign = max(p.f.frameBytes, p.frameEnd), max(p.f.frameAlign, s.align)
	}
	return s
}

func (p *parser) arraySize(elem typ, lengths []uint64) uint64 {
	size := elem.bytes()
	for _, n := range lengths {
		if size *= n; size >= exec.MaxMemory || len(lengths) > maxNesting {
			p.fail("the array is too large")
		}
	}
	return size
}

// initializer reads the value of the part of a variable at an offset, and returns where it ends.
func (p *parser) initializer(s *symbol, elem typ, lengths []uint64, offset uint64) uint64 {
	if len(lengths) == 0 {
		d := p.datum(elem)
		d.offset, d.size = offset, int(elem.bytes())
		s.initializer = append(s.initializer, d)
		return offset + elem.bytes()
	}
	p.expect("{")
	stride, n := p.arraySize(elem, lengths[1:]), uint64(0)
	p.list("}", func() {
		if n++; lengths[0] != 0 && n > lengths[0] || stride == 0 {
			p.fail("the initializer of %s has too many elements", s.name)
		}
		p.initializer(s, elem, lengths[1:], offset+(n-1)*stride)
	})
	return offset + n*stride
}

// datum reads a number, an address, or one byte of an address: 0xFF00(generic(x)+4).
func (p *parser) datum(t typ) (d datum) {
	if !p.atName() {
		if d.bits = p.number().as(t); !p.accept("(") {
			return d
		}
		d = p.addressDatum(bits.TrailingZeros64(d.bits))
		p.expect(")")
		return d
	}
	return p.addressDatum(0)
}

func (p *parser) addressDatum(shift int) datum {
	d := datum{shift: shift, generic: p.accept("generic")}
	if d.generic {
		p.expect("(")
	}
	if d.symbol = p.lookup(p.token); d.symbol == nil || d.symbol.space > inShared && d.symbol.space != inCode {
		p.unexpected("a function or a variable of the module")
	}
	if p.next(); d.generic {
		p.expect(")")
	}
	d.bits = p.displacement()
	return d
}

// displacement reads what may be added to an address.
func (p *parser) displacement() uint64 {
	if p.accept("+") || p.token == "-" {
		return p.number().bits
	}
	return 0
}
