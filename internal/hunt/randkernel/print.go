package randkernel

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Text returns the program as a module of LLVM IR. It leaves out what the kernel cannot reach.
func (p *Program) Text() []byte {
	text := ""
	for _, f := range slices.Backward(p.functions) {
		if text == "" || strings.Contains(text, f.name) {
			text += "\n" + p.printable(f).text()
		}
	}
	for _, line := range variables() {
		if name, _, _ := strings.Cut(line, " "); strings.Contains(text, name) {
			text = "\n" + line + text
		}
	}
	if strings.Contains(text, "!llvm.loop") {
		text += loopHints
	}
	return fmt.Appendf(nil, "target triple = %q\n%s", p.vendor.Triple(), text)
}

const loopHints = `
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 3}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.enable"}
`

// A value is the result of a statement, a constant or a phi.
type value struct {
	name     string
	typ      typ
	incoming []*value
	same     *value // for a phi that turned out to have one value
	printed  bool
}

func (v *value) resolved() *value {
	for v.same != nil {
		v = v.same
	}
	return v
}

type place struct {
	*block
	*variable
}

// A printer puts a function into SSA form, as Braun and others do ("Simple and efficient construction of
// static single assignment form", CC 2013).
type printer struct {
	order          []*block
	preds          map[*block][]*block
	atStart, atEnd map[place]*value
	phis           map[*block][]*value
	count          int
}

func (f *function) text() string {
	p := printer{preds: map[*block][]*block{}, atStart: map[place]*value{}, atEnd: map[place]*value{}, phis: map[*block][]*value{}}
	p.visit(f.blocks[0])
	p.order = slices.DeleteFunc(slices.Clone(f.blocks), func(b *block) bool { return b != f.blocks[0] && p.preds[b] == nil })
	results, operands := map[*statement]*value{}, map[*statement][]*value{}
	for _, b := range p.order {
		for _, s := range b.statements {
			results[s] = p.newValue("%v")
			p.atEnd[place{b, s.result}] = results[s]
		}
	}
	for _, b := range p.order {
		local := map[*variable]*value{}
		for _, s := range b.all() {
			for _, v := range s.operands {
				if local[v] == nil {
					local[v] = p.readAtStart(b, v)
				}
				operands[s] = append(operands[s], local[v])
			}
			if local[s.result] = results[s]; s.text == "" {
				results[s].same = operands[s][0]
			}
		}
	}
	p.dropTrivialPhis()
	bodies := make([]string, len(p.order))
	for i, b := range p.order {
		for _, s := range b.all() {
			bodies[i] += p.expand(b, s, results[s], operands[s])
		}
	}
	text := bodies[0]
	for i, b := range p.order[1:] {
		text += "\n" + p.label(b)[1:] + ":\n" + p.phiLines(b) + bodies[i+1]
	}
	return f.header + " {\nb0:\n" + withPrologue(f.prologue, text) + "}\n"
}

func (b *block) all() []*statement { return append(slices.Clip(b.statements), &b.end) }

var firstName = regexp.MustCompile(`%[\w.]+`)

// withPrologue puts before the text those entries whose first name is mentioned after them.
func withPrologue(prologue []string, text string) string {
	for _, entry := range slices.Backward(prologue) {
		if strings.Contains(text, firstName.FindString(entry)) {
			text = indent(entry) + text
		}
	}
	return text
}

func indent(instructions string) string {
	return "  " + strings.ReplaceAll(instructions, "; ", "\n  ") + "\n"
}

func (p *printer) visit(b *block) {
	for _, succ := range b.succs {
		if p.preds[succ] = append(p.preds[succ], b); len(p.preds[succ]) == 1 {
			p.visit(succ)
		}
	}
}

func (p *printer) newValue(prefix string) *value {
	p.count++
	return &value{name: prefix + itoa(p.count)}
}

func (p *printer) label(b *block) string { return "%b" + itoa(slices.Index(p.order, b)) }

func (p *printer) readAtEnd(b *block, v *variable) *value {
	if x := p.atEnd[place{b, v}]; x != nil {
		return x
	}
	return p.readAtStart(b, v)
}

func (p *printer) readAtStart(b *block, v *variable) *value {
	x := p.atStart[place{b, v}]
	switch preds := p.preds[b]; {
	case x != nil:
	case len(preds) == 0:
		x = &value{name: v.initial}
	case len(preds) == 1:
		x = p.readAtEnd(preds[0], v)
	default:
		x = p.newValue("%p")
		x.typ, p.atStart[place{b, v}], p.phis[b] = v.typ, x, append(p.phis[b], x)
		for _, pred := range preds {
			x.incoming = append(x.incoming, p.readAtEnd(pred, v))
		}
	}
	p.atStart[place{b, v}] = x
	return x
}

func (p *printer) dropTrivialPhis() {
	for changed := true; changed; {
		changed = false
		for _, b := range p.order {
			for _, phi := range p.phis[b] {
				if phi.same == nil {
					phi.same = onlyValue(phi)
					changed = changed || phi.same != nil
				}
			}
		}
	}
}

func onlyValue(phi *value) (only *value) {
	for _, x := range phi.incoming {
		if x = x.resolved(); x != phi && x != only {
			if only != nil {
				return nil
			}
			only = x
		}
	}
	return only
}

func use(x *value) string {
	if x = x.resolved(); !x.printed {
		x.printed = true
		for _, in := range x.incoming {
			use(in)
		}
	}
	return x.name
}

func (p *printer) expand(b *block, s *statement, result *value, operands []*value) string {
	if s.text == "" {
		return ""
	}
	return indent(os.Expand(s.text, func(key string) string {
		if n, err := strconv.Atoi(key); err == nil {
			return use(operands[n])
		}
		if key == "r" {
			return result.name
		}
		return p.label(b.succs[key[0]-'A'])
	}))
}

func (p *printer) phiLines(b *block) (text string) {
	for _, phi := range p.phis[b] {
		if phi.printed {
			var incoming []string
			for i, x := range phi.incoming {
				incoming = append(incoming, fmt.Sprintf("[ %s, %s ]", use(x), p.label(p.preds[b][i])))
			}
			text += fmt.Sprintf("  %s = phi %v %s\n", phi.name, phi.typ, strings.Join(incoming, ", "))
		}
	}
	return text
}
