package intake

import (
	"math"
	"math/bits"
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// Wide returns the constant of more than 64 bits with these words, the lowest first.
func (b *Body) Wide(t ir.Type, words []uint64) *ir.Value {
	words[len(words)-1] &= ^uint64(0) >> (64*len(words) - t.Bits())
	if slices.Max(words) == 0 {
		return b.Zero(t)
	}
	args := make([]*ir.Value, len(words))
	for i, word := range words {
		args[i] = b.Const(ir.I64, word)
	}
	return b.NewValue(ir.OpWideConst, t, 0, args...)
}

// Expression returns a constant expression.
func (b *Body) Expression(op ir.Op, t ir.Type, aux uint64, flags ir.Flags, args ...*ir.Value) *ir.Value {
	if op == ir.OpBitcast && args[0].Type == t {
		return args[0]
	}
	v := b.NewValue(op, t, aux, args...)
	v.Flags = flags
	return v
}

// Data returns a constant array of scalars, given its bytes.
func (b *Body) Data(t ir.Type, data []byte) *ir.Value {
	v := b.NewValue(ir.OpData, t, 0)
	v.Notes = b.NewNotes(ir.Notes{Data: data})
	return v
}

// IsDataElement reports whether arrays of a type can be held as bytes.
func IsDataElement(t ir.Type) bool {
	bits := t.Bits()
	return (t.IsInt() || t.IsFloat()) && !t.IsVector() && (bits == 8 || bits == 16 || bits == 32 || bits == 64)
}

// ResultType returns the type of an instruction whose arguments decide it, of which there is at least one.
// Whether they are right is for the verifier to say.
func ResultType(op ir.Op, args []*ir.Value) ir.Type {
	first, last := args[0].Type, args[len(args)-1].Type
	switch op {
	case ir.OpICmp, ir.OpFCmp:
		return first.WithElem(ir.I1)
	case ir.OpSelect:
		return last
	case ir.OpExtractElement:
		return first.Elem()
	case ir.OpShuffle:
		if first.IsVector() {
			return last.WithElem(first.Elem())
		}
	case ir.OpGEP:
		if first.IsPointer() {
			return ir.GEPType(args)
		}
	}
	return first
}

// MetaValue returns one of the module's constants as metadata.
func (b *Body) MetaValue(c *ir.Value) ir.Meta {
	if c.Op != ir.OpConst {
		b.inMetadata = append(b.inMetadata, c)
	}
	return ir.Meta{Kind: ir.MetaValue, Value: c}
}

// MetaArgument returns metadata as the argument of a call. Nil stands for an empty node.
func (b *Body) MetaArgument(meta *ir.Meta) *ir.Value {
	if meta == nil {
		meta = &ir.Meta{}
	}
	v := b.NewValue(ir.OpMeta, ir.Metadata, 0)
	v.Notes = b.NewNotes(ir.Notes{Meta: meta})
	return v
}

// Comparison returns the op and the predicate that LLVM gives a number, or OpInvalid.
func Comparison(number uint64) (ir.Op, ir.Predicate) {
	const firstOfIntegers = 32
	ofIntegers := [...]ir.Predicate{ir.EQ, ir.NE, ir.UGT, ir.UGE, ir.ULT, ir.ULE, ir.SGT, ir.SGE, ir.SLT, ir.SLE}
	switch {
	case number <= uint64(ir.Always):
		return ir.OpFCmp, ir.Predicate(number)
	case number-firstOfIntegers < uint64(len(ofIntegers)):
		return ir.OpICmp, ofIntegers[number-firstOfIntegers]
	}
	return ir.OpInvalid, 0
}

// CanBeMember reports whether a struct or an array can contain a type.
func CanBeMember(t ir.Type) bool { return t.Bits() > 0 || t.IsAggregate() || t.Kind() == ir.KindOpaque }

// Asm returns inline assembly as the callee of a call.
func (b *Body) Asm(t ir.Type, asm *ir.InlineAsm) *ir.Value {
	v := b.NewValue(ir.OpAsm, t, 0)
	v.Notes = b.NewNotes(ir.Notes{Asm: asm})
	return v
}

// CmpXchgType returns the type of a cmpxchg's result.
func (b *Body) CmpXchgType(t ir.Type) ir.Type {
	return b.Module.Types.Struct([]ir.Type{t, ir.I1}, false)
}

// DefaultAlign returns the alignment of an access that names none.
func (b *Body) DefaultAlign(v *ir.Value) uint64 {
	if v.Op == ir.OpLoad || v.Op == ir.OpStore {
		return b.Module.Types.AlignOf(v.AccessType())
	}
	return 1 << bits.Len64(max(b.Module.Types.StoreSize(v.AccessType()), 1)-1)
}

// OnMember appends an extractvalue or an insertvalue, given its values and its indices.
func (b *Body) OnMember(op ir.Op, values []*ir.Value, indices []uint64) *ir.Value {
	args, t := append(make([]*ir.Value, 0, 8), values...), values[0].Type
	for _, index := range indices {
		member, ok := b.Module.Types.Member(t, index)
		if !ok || index > math.MaxInt32 {
			panic(b.Errorf(b.Pos, "%s has no member %d", b.Module.Types.String(t), index))
		}
		t, args = member, append(args, b.Const(ir.I32, index))
	}
	if op == ir.OpInsertValue {
		t = args[0].Type
	}
	return b.Emit(op, t, 0, args...)
}
