package text

import (
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// A Listing spells the parts of a function one by one, for a report on it.
type Listing struct{ w *writer }

// NewListing returns a listing of f, with the names that WriteFunc would use.
func NewListing(f *ir.Func) Listing {
	w := newWriter(f.Module)
	w.typed = false
	w.nameLocals(f)
	return Listing{w}
}

// Value returns an instruction, indented and without its line's end, or the type and the name of a parameter.
func (l Listing) Value(v *ir.Value) string {
	if v.Op == ir.OpParam {
		return l.w.typ(v.Type) + " " + l.w.localName(v)
	}
	return strings.TrimSuffix(l.w.captured(func() { l.w.instruction(v) }), "\n")
}

// Block returns the name of a block.
func (l Listing) Block(b *ir.Block) string { return l.w.blockNames[b.ID] }
