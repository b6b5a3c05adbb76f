package intake

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

// A Body builds one function after another, in the order in which the input lists blocks and instructions.
type Body struct {
	ir.Builder
	Options

	order      []*ir.Block
	values     []*ir.Value // the memory of the block in hand
	waiting    int         // placeholders that are not defined yet
	phis       []phi
	incoming   []*ir.Block // the blocks of all phis, parallel to their arguments
	fromPred   []*ir.Value // by block
	inMetadata []*ir.Value // constant expressions, which the verifier would not find
	guards     []guard
	notes      slab.Slab[ir.Notes]
	verifier   ir.Verifier
}

type phi struct {
	value *ir.Value
	first int // in incoming
}

// Start begins a function.
func (b *Body) Start(f *ir.Func) {
	b.Func, b.Block, b.waiting = f, nil, 0
	b.order, b.phis, b.incoming, b.guards = b.order[:0], b.phis[:0], b.incoming[:0], b.guards[:0]
}

// Enter ends the block in hand, and goes on with another.
func (b *Body) Enter(block *ir.Block) {
	b.leave()
	b.Block, block.Values = block, b.values[:0]
	b.order = append(b.order, block)
}

func (b *Body) leave() {
	if b.Block != nil {
		b.values = b.Block.Values
		b.Block.Values = b.NewList(len(b.values))
		copy(b.Block.Values, b.values)
	}
}

// Placeholder returns a value that stands in for one that is used before it is defined.
func (b *Body) Placeholder(t ir.Type) *ir.Value {
	v := b.NewValue(ir.OpInvalid, t, 0)
	v.Pos = b.Pos
	b.waiting++
	return v
}

// Define says which value a placeholder stood for.
func (b *Body) Define(placeholder, v *ir.Value) {
	if v.Type != placeholder.Type {
		types := &b.Module.Types
		panic(b.Errorf(b.Pos, "the result has type %s, but an earlier use expects %s", types.String(v.Type), types.String(placeholder.Type)))
	}
	placeholder.Args = b.NewList(1)[:0]
	placeholder.ReplaceWith(v)
	b.waiting--
}

// Waiting reports whether a placeholder is still undefined.
func (b *Body) Waiting() bool { return b.waiting > 0 }

// NewNotes returns a copy of notes.
func (b *Body) NewNotes(notes ir.Notes) *ir.Notes {
	n := b.notes.New()
	*n = notes
	return n
}

// OwnNotes gives a value notes that it shares with no other, and returns them.
func (b *Body) OwnNotes(v *ir.Value) *ir.Notes {
	n := b.notes.New()
	if v.Notes != nil {
		*n = *v.Notes
	}
	v.Notes = n
	return n
}

// Phi appends a phi whose arguments come from those blocks.
func (b *Body) Phi(t ir.Type, args []*ir.Value, from []*ir.Block) *ir.Value {
	v := b.Emit(ir.OpPhi, t, 0, args...)
	b.phis = append(b.phis, phi{v, len(b.incoming)})
	b.incoming = append(b.incoming, from...)
	return v
}

// Convert appends a cast. When compiling, it leaves out the bitcasts that typed pointers needed.
func (b *Body) Convert(op ir.Op, x *ir.Value, t ir.Type) *ir.Value {
	if op == ir.OpBitcast && x.Type == t && t.IsPointer() && !b.KeepSpelling && x.Op != ir.OpInvalid {
		return x
	}
	return b.Emit(op, t, 0, x)
}

// Alloca appends an alloca, and returns the address that the input asked for. On AMD's chips
// the stack is in the private space, so an address in another is cast from there.
func (b *Body) Alloca(t ir.Type, count *ir.Value, align uint64, space ir.Space) *ir.Value {
	types, own := &b.Module.Types, space
	if b.Module.Vendor == target.AMD {
		own = ir.Private
	}
	if align == 0 {
		align = types.PreferredAlignOf(t)
	}
	alloca := b.Emit(ir.OpAlloca, types.Pointer(own), ir.Access{Align: align}.Aux(), count, b.Poison(t))
	return b.Cast(ir.OpAddrSpaceCast, alloca, types.Pointer(space))
}

// Finish ends the function, whose blocks must all have been entered, and verifies it.
func (b *Body) Finish() {
	b.leave()
	f := b.Func
	copy(f.Blocks, b.order)
	for i, block := range f.Blocks {
		block.ID = ir.ID(i)
	}
	b.fromPred = slab.Zeroed(b.fromPred, len(f.Blocks))
	for _, p := range b.phis {
		b.orderPhi(p.value, b.incoming[p.first:][:len(p.value.Args)])
	}
	// The verifier also points arguments past placeholders.
	allReachable := b.verifier.Func(f)
	if b.branchAroundGuards(); !allReachable && !b.KeepSpelling {
		f.RemoveUnreachable() // dominance does not hold there, so a value could be made from itself
	}
	b.Func, b.Block = f.Module.Constants, nil
}

// orderPhi makes the arguments of a phi parallel to the predecessors of its block.
func (b *Body) orderPhi(v *ir.Value, from []*ir.Block) {
	preds := v.Block.Preds
	if len(from) != len(preds) {
		b.Refuse(v, "the phi has %d values for %d predecessors", len(from), len(preds))
	}
	v.ResolveArgs()
	for i, block := range from {
		if other := b.fromPred[block.ID]; other != nil && other != v.Args[i] && !sameConstant(other, v.Args[i]) {
			b.Refuse(v, "the phi has different values for one predecessor")
		}
		b.fromPred[block.ID] = v.Args[i]
	}
	inOrder := true
	for i, e := range preds {
		if b.fromPred[e.Block.ID] == nil {
			b.Refuse(v, "the phi has no value for one of the predecessors of its block")
		}
		v.SetArg(i, b.fromPred[e.Block.ID])
		inOrder = inOrder && from[i] == e.Block
	}
	for _, e := range preds {
		b.fromPred[e.Block.ID] = nil
	}
	if slices.ContainsFunc(from, func(block *ir.Block) bool { return b.fromPred[block.ID] != nil }) {
		b.Refuse(v, "the phi names a block that is no predecessor")
	}
	if !inOrder && b.KeepSpelling {
		b.OwnNotes(v).Spelling = &ir.Spelling{PhiOrder: slices.Clone(from)}
	}
}

func sameConstant(x, y *ir.Value) bool {
	return x == y || x.IsConstant() && y.IsConstant() && x.Op == y.Op && x.Type == y.Type && x.Aux == y.Aux &&
		(x.Op != ir.OpData || slices.Equal(x.Notes.Data, y.Notes.Data)) && slices.EqualFunc(x.Args, y.Args, sameConstant)
}
