// Package clone copies regions of code for inlining and unrolling. It folds constants as it goes, so that
// what they make dead is never copied, and it can tell beforehand what a copy would cost.
package clone

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/simplify"
	"github.com/simtc/simtc/internal/slab"
)

// A Region is blocks in reverse postorder, of which only the first has edges from outside.
type Region struct {
	Blocks      []*ir.Block
	Irreducible bool // it may hold a cycle with several entries
}

// A Departure is a way out of the copy of a region: a return, or an edge to the first block or to the outside.
type Departure struct {
	From *ir.Block // in the copy; for a return, it has no terminator yet
	Edge int       // of From, which leads to a stand-in until Land or Continue; -1 if From has no terminator yet
	To   ir.Edge   // in the original; nothing for a return
	Ret  *ir.Value // of the original
}

// A Copier copies from one function into that of its Builder, which may be the same.
type Copier struct {
	ir.Builder
	Departures []Departure // of the last copy

	source  *ir.Func
	values  []*ir.Value // by value of the source
	blocks  []blockCopy // by block of the source
	pass    int32       // counts the regions that were copied or measured
	first   *ir.Block
	outside ir.Block // the stand-in
	probe   ir.Value
	phis    []*ir.Value
}

type blockCopy struct {
	pass     int32 // the last for which it was in the region
	copy     *ir.Block
	arrivals int32 // live edges, when measuring
	arrival  int   // the last of them
	isOwn    bool  // the copy is a block of its own, and not the end of another
	isHeader bool
	passed   bool
}

// Start prepares for copies from source into target.
func (c *Copier) Start(target, source *ir.Func) {
	c.Func, c.outside.Func, c.source = target, target, source
	c.values, c.blocks = slab.Zeroed(c.values, source.NumValues()), slab.Zeroed(c.blocks, source.NumBlocks())
}

// Bind says what stands for a parameter, or for a phi of a region's first block. nil stands for a value
// that is unknown.
func (c *Copier) Bind(v, stand *ir.Value) {
	c.values = slab.Extended(c.values, int(v.ID)+1)
	c.values[v.ID] = stand
}

// Of returns what stands for a value of the source.
func (c *Copier) Of(v *ir.Value) *ir.Value {
	v = v.Resolved()
	if int(v.ID) < len(c.values) && c.values[v.ID] != nil {
		return c.values[v.ID]
	}
	if c.source != c.Func && v.IsConstant() {
		c.Bind(v, c.Import(v))
		return c.values[v.ID]
	}
	return v
}

// Forget undoes the bindings of the values in some blocks.
func (c *Copier) Forget(blocks []*ir.Block) {
	for _, b := range blocks {
		for _, v := range b.Values {
			c.Bind(v, nil)
		}
	}
}

func (c *Copier) open(r Region) {
	c.pass++
	c.first, c.blocks = r.Blocks[0], slab.Extended(c.blocks, c.source.NumBlocks())
	for _, b := range r.Blocks {
		c.blocks[b.ID] = blockCopy{pass: c.pass}
		for _, e := range b.Succs {
			if target := &c.blocks[e.Block.ID]; target.pass == c.pass {
				target.isHeader = true
			}
		}
	}
}

func (c *Copier) isInside(b *ir.Block) bool { return b != c.first && c.blocks[b.ID].pass == c.pass }

// fold returns the constant, or the argument, that a copy of v would be. It leaves the copy's arguments in the probe.
func (c *Copier) fold(v *ir.Value) *ir.Value {
	c.probe.Args = c.probe.Args[:0]
	for _, arg := range v.Args {
		c.probe.Args = append(c.probe.Args, c.Of(arg))
	}
	if len(v.Args) == 0 || !c.probe.Args[0].IsConstant() {
		return nil
	}
	c.probe.Op, c.probe.Type, c.probe.Aux = v.Op, v.Type, v.Aux
	return simplify.Fold(c.Func, &c.probe)
}

// taken returns the one edge that a copy of b can take, or -1.
func (c *Copier) taken(b *ir.Block, r Region) int {
	end := b.Terminator()
	switch {
	case end.Op == ir.OpBr:
		return 0
	case len(b.Succs) > 0 && !r.Irreducible && c.Of(end.Args[0]).Op == ir.OpConst:
		return end.Taken(c.Of(end.Args[0]).Aux)
	}
	return -1
}

// Notes returns those of v that hold for a copy. Scopes of aliases hold within one run of the original, and
// what is known of debugging and of tail calls only within its function.
func Notes(v *ir.Value, moved bool) *ir.Notes {
	n := v.Notes
	isLost := func(a ir.Attachment) bool {
		return a.Kind == "alias.scope" || a.Kind == "noalias" || moved && (a.Kind == "dbg" || a.Kind == "DIAssignID")
	}
	isTail := moved && v.Op == ir.OpCall && n != nil && n.Call != nil && n.Call.Tail != ""
	if n == nil || !isTail && !slices.ContainsFunc(n.Attachments, isLost) {
		return n
	}
	kept := *n
	kept.Attachments = slices.DeleteFunc(slices.Clone(n.Attachments), isLost)
	if isTail {
		call := *n.Call
		call.Tail, kept.Call = "", &call
	}
	return &kept
}
