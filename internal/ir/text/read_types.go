package text

import (
	"math"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

type namedType struct {
	typ      ir.Type
	defined  bool
	firstUse int
}

func (p *parser) typ() ir.Type {
	start := p.pos
	t := p.baseType()
	if p.c == '*' || p.c == '(' || p.c == 'a' {
		return p.derivedType(t, start)
	}
	return t
}

// derivedType reads what makes a type into a typed pointer or a function type.
func (p *parser) derivedType(t ir.Type, start int) ir.Type {
	for {
		end, space := p.pos, ir.Flat
		if p.c == '(' {
			t = p.functionType(t)
			continue
		}
		if p.acceptWord("addrspace") {
			if space = p.space(); p.c != '*' { // it belongs to the variable or the function
				p.advance(end)
				return t
			}
		}
		if !p.accept('*') {
			return t
		}
		if p.pointee, p.pointeeText = t, p.src[start:end]; !p.m.TypedPointers {
			p.needOrder()
			p.m.TypedPointers = true
		}
		t = p.types.Pointer(space)
	}
}

func (p *parser) baseType() ir.Type {
	switch p.c {
	case 'i':
		if bits, end := p.digitsAt(p.pos + 1); end > p.pos+1 {
			if bits-1 >= ir.MaxIntBits {
				p.fail("an integer type must have from 1 to %d bits", ir.MaxIntBits)
			}
			p.advance(end)
			return ir.Int(int(bits))
		}
	case 'p':
		const usual = "ptr addrspace(" // in a quarter of all instructions
		if rest := p.src[p.pos:]; len(rest) > len(usual)+2 && rest[:len(usual)] == usual && isDigit(rest[len(usual)]) && rest[len(usual)+1] == ')' {
			p.advance(p.pos + len(usual) + 2)
			return p.types.Pointer(ir.Space(rest[len(usual)] - '0'))
		}
	case '%':
		return p.typeReference()
	case '<', '[', '{':
		p.nest()
		t := p.bracketedType()
		p.depth--
		return t
	}
	w := p.word()
	var t ir.Type
	switch w {
	case "ptr":
		p.skip(w)
		return p.types.Pointer(p.optionalSpace(ir.Flat))
	case "void":
	case "float":
		t = ir.F32
	case "double":
		t = ir.F64
	case "half":
		t = ir.F16
	case "bfloat":
		t = ir.BF16
	case "label":
		t = ir.Label
	case "metadata":
		t = ir.Metadata
	case "token":
		t = ir.Token
	case "fp128", "ppc_fp128":
		t = p.types.Opaque(w, 128)
	case "x86_fp80":
		t = p.types.Opaque(w, 80)
	case "target":
		p.skip(w)
		return p.types.Opaque("target("+p.parenthesized()+")", 0)
	default:
		p.expected("a type")
	}
	p.skip(w)
	return t
}

func (p *parser) optionalSpace(otherwise ir.Space) ir.Space {
	if p.acceptWord("addrspace") {
		return p.space()
	}
	return otherwise
}

func (p *parser) space() (space ir.Space) {
	if p.expect('('); p.c != '"' {
		space = ir.Space(p.number("an address space", ir.MaxSpace))
	} else if name := p.quoted(); name == "A" {
		space = p.types.Layout.AllocaSpace
	} else if name == "G" && p.types.Layout.AllocaSpace == ir.Private {
		space = ir.GlobalSpace
	}
	p.expect(')')
	return space
}

func (p *parser) bracketedType() ir.Type {
	if p.accept('[') {
		n := p.number("the length of an array", math.MaxInt64)
		p.expectWord("x")
		elem := p.elementType()
		p.expect(']')
		return p.types.Array(elem, n)
	}
	if packed := p.accept('<'); p.c == '{' {
		fields, pointees := p.fields(packed)
		t := p.types.Struct(fields, packed)
		if c := p.types.Composite(t); c.Pointees == nil && pointees != nil {
			c.Pointees = pointees
		}
		return t
	}
	if p.acceptWord("vscale") {
		p.fail("scalable vectors are not supported")
	}
	start, lanes := p.offset(), p.number("the length of a vector", ir.MaxLanes)
	p.expectWord("x")
	elem := p.typ()
	if lanes == 0 || elem.Bits() == 0 || elem.IsVector() {
		p.failAt(start, "there is no vector of %d x %s", lanes, elem)
	}
	p.expect('>')
	return ir.Vector(elem, int(lanes))
}

// fields reads those of a struct into scratch memory.
func (p *parser) fields(packed bool) (types []ir.Type, pointees []string) {
	base := len(p.typeStack)
	for p.expect('{'); p.more(len(p.typeStack) == base, '}'); {
		field := p.elementType()
		if p.KeepSpelling {
			pointees = append(pointees, p.takePointee(field))
		}
		p.typeStack = append(p.typeStack, field)
	}
	if packed {
		p.expect('>')
	}
	return pop(&p.typeStack, base), pointees
}

// pop takes what is above base off a stack. The result holds until the next push.
func pop[T any](stack *[]T, base int) []T {
	top := (*stack)[base:]
	*stack = (*stack)[:base]
	return top
}

func (p *parser) elementType() ir.Type {
	start, t := p.offset(), p.typ()
	if !intake.CanBeMember(t) {
		p.failAt(start, "an aggregate cannot contain %s", t)
	}
	return t
}

func (p *parser) functionType(result ir.Type) ir.Type {
	p.nest()
	base, variadic := len(p.typeStack), false
	p.typeStack = append(p.typeStack, result)
	for p.expect('('); p.more(len(p.typeStack) == base+1, ')'); {
		if variadic = p.acceptWord("..."); variadic {
			p.expect(')')
			break
		}
		param := p.parameterType()
		p.typeStack = append(p.typeStack, param)
	}
	p.depth--
	return p.types.Func(pop(&p.typeStack, base), variadic)
}

func (p *parser) parameterType() ir.Type {
	start, t := p.offset(), p.typ()
	if t == ir.Void || t.Kind() == ir.KindFunc {
		p.failAt(start, "a parameter cannot have type %s", t)
	}
	return t
}

func (p *parser) typeReference() ir.Type {
	start, name := p.offset(), p.name()
	return p.namedStruct(name, start).typ
}

func (p *parser) namedStruct(name string, pos int) *namedType {
	named := p.namedTypes.at(name)
	if named.typ == ir.Void {
		if name == "" {
			p.failAt(pos, "the name of a type cannot be empty")
		}
		p.needOrder()
		named.typ, named.firstUse = p.types.Named(name), pos
	}
	return named
}

func (p *parser) typeDefinition() {
	start, name := p.offset(), p.name()
	p.expect('=')
	p.expectWord("type")
	if p.namedTypes.at(name).defined {
		p.failAt(start, "type %%%s is defined twice", name)
	}
	body := p.pos
	if packed := p.accept('<'); p.c == '{' {
		t := p.namedStruct(name, start).typ
		fields, pointees := p.fields(packed)
		c := p.types.Composite(t)
		c.Elems, c.Packed, c.Bodiless, c.Pointees = append([]ir.Type(nil), fields...), packed, false, pointees
	} else if p.advance(body); p.acceptWord("opaque") {
		p.namedStruct(name, start)
	} else {
		t := p.elementType()
		if p.namedTypes.at(name).typ != ir.Void {
			p.failAt(start, "type %%%s is used before it is defined, which only a struct can be", name)
		}
		p.namedTypes.at(name).typ, p.hasAliases = t, true
	}
	p.namedTypes.at(name).defined = true
}
