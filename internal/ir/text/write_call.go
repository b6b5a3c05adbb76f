package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

func (w *writer) call(v *ir.Value) {
	face := &ir.Interface{}
	if v.Notes != nil && v.Notes.Call != nil {
		face = v.Notes.Call
	}
	w.word(face.Tail)
	w.str("call ")
	w.flags(v, ir.OpCall)
	w.callConv(face.CallConv)
	w.valueAttrs(face.Result)
	first, args := 0, v.CallArgs()
	if v.Op == ir.OpCall {
		first = 1
		w.word(spaceWord(v.Args[0].Type.Space()))
		if w.types.Composite(v.AuxType()).Variadic {
			w.word(w.functionType(v.AuxType(), w.callSignature(v)))
		} else {
			w.word(w.resultType(v))
		}
		w.bareOperand(v, 0)
	} else {
		w.str(w.resultType(v), " @", w.intrinsicName(v))
	}
	w.str("(")
	if w.hasSizeArgument(v.Op) {
		w.str("i64 -1, ")
	}
	for i := range args {
		w.comma(i)
		w.word(w.operandType(v, first+i))
		w.valueAttrs(argumentAttrs(v, face, i))
		w.bareOperand(v, first+i)
	}
	if v.Op.IsMemIntrinsic() {
		w.str(", i1 ", strconv.FormatBool(v.Has(ir.Volatile)))
	}
	w.str(")")
	w.groupReference(face.Attrs)
	w.bundles(v, first+len(args))
}

// hasSizeArgument reports whether the op is a lifetime marker that is written as LLVM 14 has it.
func (w *writer) hasSizeArgument(op ir.Op) bool {
	return w.typed && (op == ir.OpLifetimeStart || op == ir.OpLifetimeEnd)
}

// argumentAttrs returns the attributes of argument i. The alignments of a memcpy are the instruction's own.
func argumentAttrs(v *ir.Value, face *ir.Interface, i int) ir.Attrs {
	attrs := face.Param(i)
	if !v.Op.IsMemIntrinsic() || !v.Args[i].Type.IsPointer() {
		return attrs
	}
	align := ir.Attr{Key: "align", Int: v.Align()}
	if i == 1 {
		align.Int = v.SourceAlign()
	}
	attrs = slices.Clone(attrs)
	if own := attrs.Get("align"); own != nil {
		*own = align
	} else if align.Int > 1 {
		attrs = append(attrs, align)
	}
	return attrs
}

// intrinsicName returns the full name of the intrinsic that v calls, and notes that it needs a declaration.
func (w *writer) intrinsicName(v *ir.Value) string {
	pointee := ""
	if w.typed {
		pointee = anyPointee
	}
	name, signature := intake.Declaration(w.types, v, pointee)
	if w.typed && wasNotOverloaded(v) {
		name = v.Op.String()
	}
	if w.intrinsics[name] == "" {
		if w.hasSizeArgument(v.Op) {
			signature = slices.Insert(signature, 1, ir.I64)
		}
		list := w.typeList(signature, nil)
		w.intrinsics[name] = "declare " + list[0] + " @" + spelled(name) + "(" + strings.Join(list[1:], ", ") + ")"
	}
	return spelled(name)
}

// wasNotOverloaded reports whether LLVM 14 has an intrinsic for just the types of this call, under the bare name.
func wasNotOverloaded(v *ir.Value) bool {
	switch v.Op {
	case ir.OpReadFirstLane, ir.OpReadLane, ir.OpWriteLane, ir.OpMulU24, ir.OpMulI24:
		return v.Type == ir.I32
	}
	return v.Op == ir.OpStackSave && v.Type.Space() == ir.Flat || v.Op == ir.OpStackRestore && v.Args[0].Type.Space() == ir.Flat
}

// bundles writes the operand bundles of a call, whose operands start at argument next.
func (w *writer) bundles(v *ir.Value, next int) {
	bundles := v.Spelling().Bundles
	if len(bundles) == 0 {
		return
	}
	w.str(" [ ")
	for i, b := range bundles {
		w.comma(i)
		w.quoted(b.Tag)
		w.str("(")
		for j := range b.Operands {
			w.comma(j)
			w.operand(v, next)
			next++
		}
		w.str(")")
	}
	w.str(" ]")
}
