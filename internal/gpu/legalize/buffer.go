package legalize

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// An access through a buffer is legalized as an ordinary one whose address is the offset, so that it is split and
// expanded by the same rules. Then each access that came of it is given the buffer.

// offsetPointer is the type of that address.
const offsetPointer = ir.Type(ir.KindPointer) | 32<<8 | ir.Type(ir.BufferFat)<<40

// A buffer is all of an address but the offset.
type buffer struct {
	mode  ir.BufferMode
	index *ir.Value
	words [5]*ir.Value // the resource and the wave's offset, which must be the same in all lanes
}

// usesBuffer reports whether v is a buffer access, or an access or a block operation through a fat pointer.
func usesBuffer(v *ir.Value) bool {
	if v.Op.IsMemIntrinsic() {
		return v.Args[0].Type.IsFatPointer() || v.Args[1].Type.IsFatPointer()
	}
	return v.Op.IsBufferAccess() || v.Op.IsAccess() && v.Args[0].Type.IsFatPointer()
}

// hasUniformBuffer reports whether all lanes give such an instruction the same resources.
func (l *Legalizer) hasUniformBuffer(v *ir.Value) bool {
	isDivergent := func(x *ir.Value) bool { return l.set.Uniformity().DivergentAt(x, v.Block) }
	if v.Op.IsBufferAccess() {
		return !isDivergent(v.Args[ir.BufferResource]) && !isDivergent(v.Args[ir.BufferWaveOffset])
	}
	return !slices.ContainsFunc(v.Args, func(p *ir.Value) bool {
		return p.Type.IsFatPointer() && isDivergent(p) && isDivergent(l.set.Object(p))
	})
}

func (l *Legalizer) throughBuffer(v *ir.Value) *ir.Value {
	if l.space(ir.BufferFat) == nil {
		return l.unsupported(v)
	}
	if v.Op.IsMemIntrinsic() {
		l.bufferBlockOp(v)
		return nil
	}
	var plain *ir.Value
	b := buffer{index: l.word(0), words: [5]*ir.Value{4: l.word(0)}}
	if v.Op.IsBufferAccess() {
		b.mode, b.index, b.words[4] = v.BufferMode(), v.Args[ir.BufferIndex], v.Args[ir.BufferWaveOffset]
		copy(b.words[:], l.words(v.Args[ir.BufferResource]))
		plain = v.WithoutBuffer(l.asOffset(v.Args[ir.BufferOffset]))
		plain = l.clone(plain, v.Type, plain.Args...)
	} else {
		words := l.words(v.Args[0])
		copy(b.words[:], words[1:])
		plain = l.clone(v, v.Type, v.Args...)
		plain.Args[0] = l.asOffset(words[0])
	}
	access := func() *ir.Value { return l.accessBuffer(plain, &b, v.Op == ir.OpBufferAccess) }
	if l.isScalar(l.current) {
		return access()
	}
	return l.inTurns(v.Type, b.words[:], access)
}

// asOffset makes an address of an offset, with any constant last.
func (l *Legalizer) asOffset(x *ir.Value) *ir.Value {
	if x.Op == ir.OpPtrToInt && x.Args[0].Type == offsetPointer {
		return x.Args[0]
	}
	if (x.Op == ir.OpAdd || x.Op == ir.OpOr && x.Has(ir.Disjoint)) && x.Args[1].Op == ir.OpConst {
		return l.b.PtrAdd(l.bitcast(x.Args[0], offsetPointer), x.Args[1], 0)
	}
	return l.bitcast(x, offsetPointer)
}

func (l *Legalizer) accessBuffer(plain *ir.Value, b *buffer, hasEffects bool) *ir.Value {
	resource := l.gather(b.words[:4])
	first, skipped, numBlocks := l.b.Block, len(l.b.Block.Values), len(l.f.Blocks)
	plain.Block = first
	result := l.lower(plain)
	convert := func(values []*ir.Value) {
		for _, v := range values {
			if v.Op.IsAccess() {
				if l.f.ThroughBuffer(v, b.mode, resource, b.index, b.words[4]); hasEffects {
					v.Op = ir.OpBufferAccess
				}
			}
		}
	}
	convert(first.Values[skipped:])
	for _, block := range l.f.Blocks[numBlocks:] {
		convert(block.Values)
	}
	return result
}

// fatAddress legalizes a getelementptr of a fat pointer, which changes only its offset.
func (l *Legalizer) fatAddress(v *ir.Value) *ir.Value {
	words := l.list(l.words(v.Args[0])...)
	offset := l.clone(v, offsetPointer, v.Args...)
	offset.Args[0], offset.Flags = l.asOffset(words[0]), 0
	words[0] = l.bitsOf(l.address(offset))
	return l.fromWords(v.Type, words)
}

// startOfBuffer returns the fat pointer to the start of a resource.
func (l *Legalizer) startOfBuffer(resource *ir.Value, t ir.Type) *ir.Value {
	return l.fromWords(t, append(l.list(l.word(0)), l.words(resource)...))
}

// bufferBlockOp copies or fills in a loop, by the largest step that divides the length.
func (l *Legalizer) bufferBlockOp(v *ir.Value) {
	if v.Op == ir.OpMemMove {
		l.refuse("llvm.memmove is not supported through a pointer to a buffer")
	}
	length, offset := l.resize(ir.OpZExt, v.Args[2], ir.I32), l.word(0)
	step := min(l.set.KnownBits(length).Align(), 16)
	t, flags := ir.Int(8*int(step)), v.Flags&ir.Volatile
	at := func(p *ir.Value) *ir.Value {
		return l.emit(ir.OpGEP, p.Type, uint64(ir.I8), 0, p, l.resize(ir.OpZExt, offset, ir.I64))
	}
	l.when(l.cmpImm(ir.NE, length, 0), func() {
		lp := l.beginLoop(&offset)
		var x *ir.Value
		if v.Op == ir.OpMemSet {
			word := l.imm(ir.OpMul, l.widen(ir.OpZExt, v.Args[1]), 0x01010101)
			x = l.fromWords(t, l.list(word, word, word, word))
		} else {
			x = l.emit(ir.OpLoad, t, ir.Access{Align: min(v.SourceAlign(), step)}.Aux(), flags, at(v.Args[1]))
		}
		l.emit(ir.OpStore, ir.Void, ir.Access{Align: min(v.Align(), step)}.Aux(), flags, at(v.Args[0]), x)
		offset = l.imm(ir.OpAdd, offset, int64(step))
		l.endLoop(lp, l.cmp(ir.NE, offset, length), offset)
	})
}
