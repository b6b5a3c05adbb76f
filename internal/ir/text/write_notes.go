package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// attribute spells one, or returns nothing if LLVM 14 is to read the module and has no such attribute.
func (w *writer) attribute(a ir.Attr, inGroup bool) string {
	switch form := formOf(a.Key); {
	case a.Quoted && a.Value == "":
		return string(appendQuoted(nil, a.Key))
	case a.Quoted:
		return string(appendQuoted(append(appendQuoted(nil, a.Key), '='), a.Value))
	case w.typed && a == intake.NoCapture:
		return "nocapture"
	case w.typed && a.Key == "memory":
		return intake.OldMemoryWords(a.Value)
	case w.typed && (a.Key == "captures" || form == withRange):
		return ""
	case a.Value != "":
		return a.Key + "(" + a.Value + ")"
	case form == withType:
		return a.Key + "(" + w.typ(a.Type) + ")"
	case form == withRange:
		return fmt.Sprintf("range(%s %d, %d)", w.typ(a.Type), ir.SignExtend(a.Int, a.Type.Bits()), ir.SignExtend(a.End, a.Type.Bits()))
	case form != withNumber:
		return a.Key
	case inGroup && strings.HasPrefix(a.Key, "align"):
		return fmt.Sprintf("%s=%d", a.Key, a.Int)
	case a.Key == "align":
		return fmt.Sprintf("align %d", a.Int)
	}
	return fmt.Sprintf("%s(%d)", a.Key, a.Int)
}

// valueAttrs writes those of a parameter or a result, each with a space after it.
func (w *writer) valueAttrs(attrs ir.Attrs) {
	for _, a := range attrs {
		w.word(w.attribute(a, false))
	}
}

func (w *writer) groupReference(attrs ir.Attrs) {
	group := w.captured(func() {
		for _, a := range attrs {
			w.word(w.attribute(a, true))
		}
	})
	if group != "" {
		w.printf(" #%d", w.groups.of(group))
	}
}

func (w *writer) groupDefinitions() {
	for i, group := range w.groups.list {
		if i == 0 {
			w.str("\n")
		}
		w.printf("attributes #%d = { %s}\n", i, group)
	}
}

func (w *writer) callConv(cc ir.CallConv) {
	if int(cc) >= len(callConvWords) || callConvWords[cc] == "" {
		w.printf("cc%d ", cc)
	} else if cc != ir.CConv {
		w.word(callConvWords[cc])
	}
}

// isInline reports whether metadata is written where it is used, not numbered.
func isInline(m *ir.Meta) bool {
	return m == nil || m.Kind != ir.MetaTuple && (m.Kind != ir.MetaSpecialized || m.Text == "DIExpression" && !slices.ContainsFunc(m.Operands, isNotLiteral))
}

func isNotLiteral(m *ir.Meta) bool { return m == nil || m.Kind != ir.MetaLiteral }

// number returns that of a node. Like LLVM it numbers depth first, so the nodes that it refers to come next.
func (w *writer) number(root *ir.Meta) int {
	for stack := []*ir.Meta{root}; len(stack) > 0; {
		m := pop(&stack, len(stack)-1)[0]
		if count := len(w.nodes.list); !isInline(m) && w.nodes.of(m) == count {
			for _, operand := range slices.Backward(m.Operands) {
				stack = append(stack, operand)
			}
		}
	}
	return w.nodes.numbers[root]
}

func (w *writer) metadata(m *ir.Meta) {
	switch {
	case m == nil:
		w.str("null")
	case !isInline(m):
		w.str("!", strconv.Itoa(w.number(m)))
	case m.Kind == ir.MetaString:
		w.str("!")
		w.quoted(m.Text)
	case m.Kind == ir.MetaValue:
		w.typedConstant(m.Value, "")
	case m.Kind == ir.MetaLiteral:
		w.str(m.Text)
	default:
		w.node(m)
	}
}

func (w *writer) node(m *ir.Meta) {
	w.wordIf(m.Distinct, "distinct")
	opener, closer := "{", "}"
	if m.Kind == ir.MetaSpecialized {
		opener, closer = m.Text+"(", ")"
	}
	w.str("!", opener)
	for i, operand := range m.Operands {
		w.comma(i)
		if m.Kind == ir.MetaSpecialized && m.Keys[i] != "" {
			if w.str(m.Keys[i], ": "); operand != nil && operand.Kind == ir.MetaString && m.Keys[i] != "extraData" {
				w.quoted(operand.Text)
				continue
			}
		}
		w.metadata(operand)
	}
	w.str(closer)
}

func (w *writer) metadataName(name string) {
	w.str("!")
	for i, c := range []byte(name) {
		if c <= '~' && isWordByte(c) && (i > 0 || !isDigit(c)) {
			w.out = append(w.out, c)
		} else {
			w.printf(`\%02X`, c)
		}
	}
}

func (w *writer) attachments(list ir.Attachments, separator string) {
	for _, a := range list {
		w.str(separator)
		w.metadataName(a.Kind)
		w.str(" ")
		w.metadata(a.Node)
	}
}

func (w *writer) metadataDefinitions() {
	for i, named := range w.m.NamedMeta {
		if i == 0 {
			w.str("\n")
		}
		w.metadataName(named.Name)
		w.str(" = !{")
		for j, node := range named.Nodes {
			w.comma(j)
			w.metadata(node)
		}
		w.str("}\n")
	}
	for i, node := range w.nodes.list {
		if i == 0 {
			w.str("\n")
		}
		w.printf("!%d = ", i)
		w.node(node)
		w.str("\n")
	}
}
