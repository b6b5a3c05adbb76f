package text

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// Write returns the text of a module: LLVM 22's, or LLVM 14's if it was read with typed pointers.
func Write(m *ir.Module) []byte {
	w := newWriter(m)
	for _, g := range m.Globals { // as in LLVM, the attributes of functions are numbered before those of calls
		if g.Kind == ir.Function {
			w.captured(func() { w.groupReference(g.Func.Attrs) })
		}
	}
	w.header()
	w.section(ir.Variable, w.variable)
	w.section(ir.Alias, w.variable)
	for _, g := range m.Globals {
		if g.Kind == ir.Function && !g.Undeclared && (!w.typed || !Options{KeepSpelling: true}.Intrinsic(g.Name).IsKnown()) {
			w.str("\n")
			w.function(g.Func)
			w.declared[g.Name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.intrinsics)) {
		if !w.declared[name] {
			w.str("\n", w.intrinsics[name], "\n")
		}
	}
	w.groupDefinitions()
	w.metadataDefinitions()
	return w.out
}

// WriteFunc returns the text of one function, without the globals, attributes and metadata that it refers to.
func WriteFunc(f *ir.Func) []byte {
	w := newWriter(f.Module)
	w.function(f)
	return w.out
}

type writer struct {
	m     *ir.Module
	types *ir.Types
	typed bool // whether pointers are spelled with what they point to
	out   []byte

	globalNumbers map[*ir.Global]int
	intrinsics    map[string]string // the declarations of those that are called, by name
	declared      map[string]bool
	groups        numbering[string]
	nodes         numbering[*ir.Meta]
	signatures    map[*ir.Func][]string // with typed pointers: the pointees of the result and the parameters

	body
}

// A numbering numbers things in the order in which they are first mentioned.
type numbering[T comparable] struct {
	list    []T
	numbers map[T]int
}

func (n *numbering[T]) of(x T) int {
	number, ok := n.numbers[x]
	if !ok {
		if n.numbers == nil {
			n.numbers = map[T]int{}
		}
		number = len(n.list)
		n.numbers[x], n.list = number, append(n.list, x)
	}
	return number
}

func newWriter(m *ir.Module) *writer {
	w := &writer{
		m: m, types: &m.Types, typed: m.TypedPointers, globalNumbers: map[*ir.Global]int{},
		intrinsics: map[string]string{}, declared: map[string]bool{}, signatures: map[*ir.Func][]string{},
	}
	for _, kind := range []ir.GlobalKind{ir.Variable, ir.Alias, ir.Function} {
		for _, g := range m.Globals {
			if g.Kind == kind && g.Name == "" {
				w.globalNumbers[g] = len(w.globalNumbers)
			}
		}
	}
	for _, named := range m.NamedMeta {
		for _, node := range named.Nodes {
			w.number(node)
		}
	}
	return w
}

func (w *writer) str(parts ...string) {
	for _, s := range parts {
		w.out = append(w.out, s...)
	}
}

// word writes a word and a space, unless the word is empty.
func (w *writer) word(s string) {
	if s != "" {
		w.str(s, " ")
	}
}

func (w *writer) wordIf(condition bool, s string) {
	if condition {
		w.word(s)
	}
}

func (w *writer) printf(format string, args ...any) { w.out = fmt.Appendf(w.out, format, args...) }
func (w *writer) quoted(s string)                   { w.out = appendQuoted(w.out, s) }

// comma writes the separator before element i of a list.
func (w *writer) comma(i int) {
	if i > 0 {
		w.str(", ")
	}
}

// captured returns what write writes, in place of writing it.
func (w *writer) captured(write func()) string {
	start := len(w.out)
	write()
	s := string(w.out[start:])
	w.out = w.out[:start]
	return s
}

func appendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for _, c := range []byte(s) {
		switch {
		case c == '\\':
			out = append(out, `\\`...)
		case c < ' ' || c > '~' || c == '"':
			out = fmt.Appendf(out, `\%02X`, c)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// spelled returns a name as it follows a sigil: in quotes, if it needs them.
func spelled(name string) string {
	if name == "" || isDigit(name[0]) || strings.ContainsFunc(name, func(r rune) bool { return r > '~' || r == '$' || !isWordByte(byte(r)) }) {
		return string(appendQuoted(nil, name))
	}
	return name
}

func (w *writer) globalName(g *ir.Global) string {
	if g.Name == "" {
		return "@" + strconv.Itoa(w.globalNumbers[g])
	}
	return "@" + spelled(g.Name)
}

func (w *writer) header() {
	for _, line := range [][2]string{{"source_filename", w.m.SourceName}, {"target datalayout", w.m.DataLayout}, {"target triple", w.m.Triple}} {
		if line[1] != "" {
			w.str(line[0], " = ")
			w.quoted(line[1])
			w.str("\n")
		}
	}
	gap := "\n"
	for _, t := range w.types.All() {
		if c := w.types.Composite(t); c.Kind == ir.KindStruct && c.Name != "" {
			w.str(gap, w.typ(t), " = type ", w.structBody(c), "\n")
			gap = ""
		}
	}
	for _, c := range w.m.Comdats {
		w.str("\n$", spelled(c.Name), " = comdat ", c.Selection, "\n")
	}
}

func (w *writer) section(kind ir.GlobalKind, write func(*ir.Global)) {
	gap := "\n"
	for _, g := range w.m.Globals {
		if g.Kind == kind {
			w.str(gap)
			write(g)
			gap = ""
		}
	}
}

func (w *writer) qualifiers(g *ir.Global) {
	w.wordIf(g.Linkage != ir.External || g.Kind == ir.Variable && g.Init == nil, linkageWords[g.Linkage])
	w.wordIf(g.DSOLocal && !g.Linkage.IsLocal() && g.Visibility == ir.DefaultVisibility, "dso_local")
	w.wordIf(g.Visibility != ir.DefaultVisibility && !g.Linkage.IsLocal(), visibilityWords[g.Visibility])
	w.word(g.Storage)
	w.word(g.ThreadLocal)
}

func (w *writer) variable(g *ir.Global) {
	w.str(w.globalName(g), " = ")
	w.qualifiers(g)
	w.word(g.UnnamedAddr)
	if g.Kind == ir.Alias {
		w.str("alias ", w.valueType(g), ", ")
		if cast := w.typed && w.pointee(g.Init) != w.valueType(g); !cast && !g.Init.Op.IsCast() && g.Init.Op != ir.OpGEP {
			w.word(w.pointerType(g.Type, w.pointee(g.Init)))
		}
		w.constantAs(g.Init, w.valueType(g))
	} else {
		w.word(spaceWord(g.Type.Space()))
		w.wordIf(g.ExternallyInitialized, "externally_initialized")
		w.wordIf(g.IsConstant, "constant")
		w.wordIf(!g.IsConstant, "global")
		if w.str(w.valueType(g)); g.Init != nil {
			w.str(" ")
			w.constantAs(g.Init, pointeeAt(g.Pointees, 0))
		}
	}
	w.placement(g, ", ")
	w.attachments(g.Attachments, ", ")
	w.groupReference(g.VarAttrs)
	w.str("\n")
}

func (w *writer) placement(g *ir.Global, separator string) {
	if g.Section != "" {
		w.str(separator, "section ")
		w.quoted(g.Section)
	}
	if g.Comdat != "" {
		if w.str(separator, "comdat"); g.Comdat != g.Name {
			w.str("($", spelled(g.Comdat), ")")
		}
	}
	if g.Align != 0 {
		w.printf("%salign %d", separator, g.Align)
	}
	w.str(g.Trailer)
}
