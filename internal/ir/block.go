package ir

import "slices"

// A Block is a basic block: phis, then other instructions, then a terminator.
//
// The arguments of a phi are parallel to Preds. A block that branches twice to one target is there twice.
type Block struct {
	ID           ID
	Func         *Func
	Values       []*Value
	Preds, Succs []Edge
	Name         string
}

// An Edge is one end of a control-flow edge. Index finds the edge in the opposite list of Block, so
// b.Succs[i].Index is the argument that the successor's phis take from b.
type Edge struct {
	Block *Block
	Index int
}

// NewBlock appends an empty block to the function.
func (f *Func) NewBlock() *Block {
	b := f.blocks.New()
	b.ID, b.Func = f.numBlocks, f
	edges := f.edges.Slice(4)
	b.Preds, b.Succs = edges[:0:2], edges[2:2]
	f.numBlocks++
	f.CFGVersion++
	f.Blocks = append(f.Blocks, b)
	return b
}

// grow doubles the room for instructions.
func (b *Block) grow() { b.Values = append(b.Func.NewList(2*len(b.Values) + 4)[:0], b.Values...) }

// Terminator returns the block's last instruction.
func (b *Block) Terminator() *Value { return b.Values[len(b.Values)-1] }

// Phis returns the values that the block starts with: its phis and, until the sweep, those that were replaced.
func (b *Block) Phis() []*Value {
	n := 0
	for i, v := range b.Values {
		if v.Op == OpPhi {
			n = i + 1
		} else if v.Op != OpForward && v.Op != OpRemoved {
			break
		}
	}
	return b.Values[:n]
}

// NewPhi puts a phi at the start of the block.
func (b *Block) NewPhi(t Type, args ...*Value) *Value {
	phi := b.Func.NewValue(OpPhi, t, 0, args...)
	b.Insert(0, phi)
	return phi
}

// Insert puts values before position i. It moves the rest, so a pass that adds many uses a Builder.
func (b *Block) Insert(i int, values ...*Value) {
	for _, v := range values {
		v.Block = b
	}
	b.Values = slices.Insert(b.Values, i, values...)
}

// AddArg gives a phi the argument for a new predecessor.
func (v *Value) AddArg(arg *Value) {
	v.Args = append(v.Args, arg)
	arg.Uses++
}

// AddSucc adds an edge. The caller gives the successor's phis their new argument.
func (b *Block) AddSucc(succ *Block) {
	b.Succs = append(b.Succs, Edge{})
	b.link(len(b.Succs)-1, succ)
}

// Redirect moves edge i to another block. The old successor's phis lose their argument, and the caller
// gives one to those of the new.
func (b *Block) Redirect(i int, succ *Block) {
	b.Succs[i].Block.removePred(b.Succs[i].Index)
	b.link(i, succ)
}

// RemoveSucc deletes edge i, and its arguments of phis. The last successor takes its place.
func (b *Block) RemoveSucc(i int) {
	b.Succs[i].Block.removePred(b.Succs[i].Index)
	last := len(b.Succs) - 1
	if i != last {
		moved := b.Succs[last]
		b.Succs[i], moved.Block.Preds[moved.Index].Index = moved, i
	}
	b.Succs = b.Succs[:last]
}

// RemoveTarget is RemoveSucc for a block that ends, or will, with end. If that is a switch, its last case
// takes the place of the one removed, even of the default.
func (b *Block) RemoveTarget(end *Value, i int) {
	if end.Op == OpSwitch {
		last := len(end.Args) - 1
		if i > 0 {
			end.Args[i] = end.Args[last]
		}
		end.Args = end.Args[:last]
	}
	b.RemoveSucc(i)
}

// RemoveSuccs deletes all the edges out of the block.
func (b *Block) RemoveSuccs() {
	for len(b.Succs) > 0 {
		b.RemoveSucc(len(b.Succs) - 1)
	}
}

// Taken returns the edge that a conditional branch or a switch on at most 64 bits takes for a value.
func (v *Value) Taken(bits uint64) int {
	if v.Op == OpCondBr {
		return int(1 - bits)
	}
	return 1 + slices.IndexFunc(v.Args[1:], func(label *Value) bool { return label.Aux == bits })
}

// SwapSuccs exchanges the two targets of a conditional branch.
func (b *Block) SwapSuccs() {
	b.Succs[0], b.Succs[1] = b.Succs[1], b.Succs[0]
	b.adoptSuccs()
}

// MoveSuccs hands all of b's outgoing edges to a block that has none. Phis keep their arguments.
func (b *Block) MoveSuccs(to *Block) {
	b.Succs, to.Succs = to.Succs, b.Succs
	to.adoptSuccs()
}

// SplitEdge puts a new block on edge i, and returns it.
func (b *Block) SplitEdge(i int) *Block {
	middle, edge := b.Func.NewBlock(), b.Succs[i]
	middle.Insert(0, b.Func.NewValue(OpBr, Void, 0))
	middle.Succs = append(middle.Succs, edge)
	middle.adoptSuccs()
	b.link(i, middle)
	return middle
}

func (b *Block) link(i int, succ *Block) {
	b.Succs[i] = Edge{succ, len(succ.Preds)}
	succ.Preds = append(succ.Preds, Edge{b, i})
	b.Func.CFGVersion++
}

func (b *Block) adoptSuccs() {
	for i, e := range b.Succs {
		e.Block.Preds[e.Index] = Edge{b, i}
	}
	b.Func.CFGVersion++
}

func (b *Block) removePred(i int) {
	last := len(b.Preds) - 1
	if i != last {
		moved := b.Preds[last]
		b.Preds[i], moved.Block.Succs[moved.Index].Index = moved, i
	}
	b.Preds = b.Preds[:last]
	for _, phi := range b.Phis() {
		if phi.Op == OpPhi {
			phi.Args[i].Resolved().Uses--
			phi.Args[i] = phi.Args[last]
			phi.Args = phi.Args[:last]
		}
	}
	b.Func.CFGVersion++
}
