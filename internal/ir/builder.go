package ir

import "github.com/simtc/simtc/internal/slab"

// A Builder appends instructions to a block. To rewrite a block, Begin empties it and returns its old
// instructions, and the pass calls Keep on those that stay and builds others in between.
type Builder struct {
	*Func
	Block *Block
	Pos   Pos // given to new instructions

	old []*Value
}

// Begin empties a block to build it anew. The result is valid until the next call.
func (b *Builder) Begin(block *Block) []*Value {
	b.Func, b.Block = block.Func, block
	b.old = append(slab.Grown(b.old[:0], len(block.Values)), block.Values...)
	block.Values = block.Values[:0]
	return b.old
}

// Keep appends an instruction that exists already.
func (b *Builder) Keep(v *Value) *Value {
	v.Block = b.Block
	if len(b.Block.Values) == cap(b.Block.Values) {
		b.Block.grow()
	}
	b.Block.Values = append(b.Block.Values, v)
	return v
}

// Emit appends a new instruction.
func (b *Builder) Emit(op Op, t Type, aux uint64, args ...*Value) *Value {
	v := b.NewValue(op, t, aux, args...)
	v.Pos = b.Pos
	return b.Keep(v)
}

// Op appends an instruction whose type is that of its first argument.
func (b *Builder) Op(op Op, args ...*Value) *Value { return b.Emit(op, args[0].Type, 0, args...) }

// OpConst appends a binary instruction whose second argument is a constant.
func (b *Builder) OpConst(op Op, x *Value, bits uint64) *Value {
	return b.Op(op, x, b.Const(x.Type, bits))
}

// Cast converts x to a type, unless it has that type.
func (b *Builder) Cast(op Op, x *Value, t Type) *Value {
	if x.Type == t {
		return x
	}
	return b.Emit(op, t, 0, x)
}

// Resize truncates an integer, or widens it by extend, which is OpZExt or OpSExt.
func (b *Builder) Resize(extend Op, x *Value, t Type) *Value {
	if t.Bits() < x.Type.Bits() {
		return b.Cast(OpTrunc, x, t)
	}
	return b.Cast(extend, x, t)
}

// Compare appends an icmp or an fcmp, as the operands need.
func (b *Builder) Compare(p Predicate, x, y *Value) *Value {
	op := OpICmp
	if x.Type.IsFloat() {
		op = OpFCmp
	}
	return b.Emit(op, x.Type.WithElem(I1), uint64(p), x, y)
}

// Select appends a select.
func (b *Builder) Select(cond, yes, no *Value) *Value {
	return b.Emit(OpSelect, yes.Type, 0, cond, yes, no)
}

// PtrAdd adds a byte offset to a pointer.
func (b *Builder) PtrAdd(ptr, offset *Value, flags Flags) *Value {
	if offset.Is(0) {
		return ptr
	}
	v := b.Emit(OpGEP, ptr.Type, uint64(I8), ptr, offset)
	v.Flags = flags
	return v
}

// PtrAddConst adds a constant to a pointer.
func (b *Builder) PtrAddConst(ptr *Value, offset int64, flags Flags) *Value {
	return b.PtrAdd(ptr, b.Const(Int(ptr.Type.Bits()), uint64(offset)), flags)
}

// Load appends a plain load.
func (b *Builder) Load(t Type, ptr *Value, align uint64) *Value {
	return b.Emit(OpLoad, t, Access{Align: align}.Aux(), ptr)
}

// Store appends a plain store.
func (b *Builder) Store(ptr, x *Value, align uint64) *Value {
	return b.Emit(OpStore, Void, Access{Align: align}.Aux(), ptr, x)
}

// MemCpy appends a copy of a constant number of bytes between addresses of one alignment.
func (b *Builder) MemCpy(to, from *Value, size, align uint64) {
	b.Emit(OpMemCpy, Void, Access{Align: align}.Aux(), to, from, b.Const(I32, size)).SetSourceAlign(align)
}

// Extract returns element i of a vector or an aggregate.
func (b *Builder) Extract(x *Value, i int) *Value {
	if x.Type.IsVector() {
		return b.Emit(OpExtractElement, x.Type.Elem(), 0, x, b.Const(I32, uint64(i)))
	}
	return b.Emit(OpExtractValue, b.Module.Types.ElemAt(x.Type, i), 0, x, b.Const(I32, uint64(i)))
}

// Jump ends the block with an unconditional branch.
func (b *Builder) Jump(to *Block) {
	b.Emit(OpBr, Void, 0)
	b.Block.AddSucc(to)
}

// Branch ends the block with a conditional branch.
func (b *Builder) Branch(cond *Value, yes, no *Block) {
	b.Emit(OpCondBr, Void, 0, cond)
	b.Block.AddSucc(yes)
	b.Block.AddSucc(no)
}

// Split makes room for control flow in the middle of a block that is being rewritten. It returns a new block
// that takes over the successors; the caller branches there in the end, and builds the rest in it.
func (b *Builder) Split() *Block {
	rest := b.NewBlock()
	b.Block.MoveSuccs(rest)
	return rest
}
