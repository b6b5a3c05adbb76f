package text

import (
	"strconv"

	"github.com/simtc/simtc/internal/ir"
)

// A body is the writer's state within a function.
type body struct {
	f            *ir.Func
	names        []string // by value, without the sigil
	blockNames   []string
	taken        map[string]int // the names in use, each with the last number that was put after it
	pointees     []string       // by value, with typed pointers
	casts        []byte         // the lines that must precede the instruction in hand
	addressCasts map[*ir.Value]string
	phiCasts     map[phiEdge]string
}

func (w *writer) function(f *ir.Func) {
	hasBody := len(f.Blocks) > 0
	w.nameLocals(f)
	pointees := w.signature(f)
	if hasBody {
		w.str("define ")
	} else {
		w.str("declare")
		w.attachments(f.Attachments, " ")
		w.str(" ")
	}
	w.qualifiers(f.Global)
	w.callConv(f.CallConv)
	w.valueAttrs(f.Result)
	w.str(w.pointerType(f.ResultType(), pointeeAt(pointees, 0)), " ", w.globalName(f.Global))
	w.parameters(f, pointees)
	for _, word := range []string{f.UnnamedAddr, spaceWord(f.Type.Space())} {
		if word != "" {
			w.str(" ", word)
		}
	}
	w.groupReference(f.Attrs)
	if w.placement(f.Global, " "); hasBody {
		w.attachments(f.Attachments, " ")
		w.str(" {\n")
		for _, b := range f.Blocks {
			w.block(b)
		}
		w.str("}")
	}
	w.str("\n")
}

func (w *writer) parameters(f *ir.Func, pointees []string) {
	w.str("(")
	for i, p := range f.Params {
		w.comma(i)
		w.word(w.pointerType(p.Type, pointeeAt(pointees, 1+i)))
		if w.valueAttrs(f.Param(i)); len(f.Blocks) > 0 {
			w.str(w.localName(p))
		} else {
			w.out = w.out[:len(w.out)-1]
		}
	}
	if w.types.Composite(f.ValueType).Variadic {
		w.comma(len(f.Params))
		w.str("...")
	}
	w.str(")")
}

func isWritten(v *ir.Value) bool { return v.Op != ir.OpForward && v.Op != ir.OpRemoved }

// nameLocals makes the names of values and blocks unique, and numbers those that have none.
func (w *writer) nameLocals(f *ir.Func) {
	w.body = body{
		f: f, names: make([]string, f.NumValues()), blockNames: make([]string, f.NumBlocks()),
		taken: map[string]int{}, phiCasts: map[phiEdge]string{}, addressCasts: map[*ir.Value]string{},
	}
	w.inferPointees(f)
	next := -1
	name := func(own string) string {
		if own != "" {
			return w.unique(own)
		}
		next++
		return strconv.Itoa(next)
	}
	for _, p := range f.Params {
		w.names[p.ID] = name(f.NameOf(p))
	}
	for _, b := range f.Blocks {
		w.blockNames[b.ID] = name(b.Name)
		for _, v := range b.Values {
			if w.castsAddress(v) {
				w.addressCasts[v] = name("")
			}
			if isWritten(v) && v.Type != ir.Void {
				w.names[v.ID] = name(f.NameOf(v))
			}
		}
	}
}

func (w *writer) unique(base string) string {
	for name := base; ; name = base + strconv.Itoa(w.taken[base]) {
		if _, isTaken := w.taken[name]; !isTaken {
			w.taken[name] = 0
			return spelled(name)
		}
		w.taken[base]++
	}
}

// localName also names a value that is not in the function, so that broken IR can be looked at.
func (w *writer) localName(v *ir.Value) string {
	if int(v.ID) >= len(w.names) || w.names[v.ID] == "" {
		return "%<missing " + v.Op.String() + ">"
	}
	return "%" + w.names[v.ID]
}

func (w *writer) label(b *ir.Block) { w.str("label %", w.blockNames[b.ID]) }

func (w *writer) block(b *ir.Block) {
	const commentColumn = 50
	if name := w.blockNames[b.ID]; b != w.f.Entry() {
		w.printf("\n%-*s ; preds = ", commentColumn-1, name+":")
		for i := range b.Preds {
			w.comma(i)
			w.str("%", w.blockNames[b.Preds[len(b.Preds)-1-i].Block.ID])
		}
		w.str("\n")
	} else if b.Name != "" {
		w.str(name, ":\n")
	}
	for _, v := range b.Values {
		if !isWritten(v) {
			continue
		}
		start := len(w.out)
		if v.Op.Any(ir.Terminates) {
			w.castForPhis(b)
		}
		if w.instruction(v); len(w.casts) > 0 {
			w.casts = append(w.casts, w.out[start:]...)
			w.out, w.casts = append(w.out[:start], w.casts...), w.casts[:0]
		}
	}
}
