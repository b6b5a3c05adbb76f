package text

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

func (w *writer) instruction(v *ir.Value) {
	if v.Op == ir.OpBuild {
		w.build(v)
		return
	}
	if w.str("  "); v.Type != ir.Void {
		w.str(w.localName(v), " = ")
	}
	switch {
	case v.Op == ir.OpCall || v.Op.IsIntrinsic():
		w.call(v)
	case v.Op.Any(ir.Terminates):
		w.terminator(v)
	case v.Op >= ir.OpLoad && v.Op <= ir.OpFence:
		w.access(v)
	default:
		w.opcode(v)
		w.operation(v)
	}
	if v.Notes != nil {
		w.attachments(v.Notes.Attachments, ", ")
	}
	w.str("\n")
}

// opcode writes the name of an op, its flags and its predicate.
func (w *writer) opcode(v *ir.Value) {
	w.word(v.Op.String())
	w.wordIf((v.Op == ir.OpLoad || v.Op == ir.OpStore) && v.Ordering() != ir.NotAtomic, "atomic")
	switch w.flags(v, v.Op); v.Op {
	case ir.OpICmp:
		w.word(icmpWords[v.Predicate()])
	case ir.OpFCmp:
		w.word(fcmpWords[v.Predicate()])
	}
}

func (w *writer) flags(v *ir.Value, op ir.Op) {
	flags := v.Flags
	if (op == ir.OpCall || op == ir.OpSelect || op == ir.OpPhi) && !v.Type.IsFloat() && !v.Type.IsAggregate() {
		return
	}
	if w.typed { // LLVM 14 has fewer
		switch {
		case op.IsCast() || op == ir.OpOr || op == ir.OpICmp || op == ir.OpGEP && !v.Has(ir.InBounds):
			return
		case op == ir.OpGEP:
			flags &^= ir.NUW
		}
	}
	if op == ir.OpGEP && v.Has(ir.InBounds) {
		flags |= ir.NSW
	}
	for _, known := range flagWordsOf(op) {
		if flags&known.flags == known.flags {
			w.word(known.word)
			flags &^= known.flags
		}
	}
}

// operand writes argument i with its type.
func (w *writer) operand(v *ir.Value, i int) {
	w.word(w.operandType(v, i))
	w.bareOperand(v, i)
}

func (w *writer) operandType(v *ir.Value, i int) string {
	return w.pointerType(v.Args[i].Type, w.operandPointee(v, i))
}

func (w *writer) bareOperand(v *ir.Value, i int) {
	switch arg, pointee := v.Args[i].Resolved(), w.operandPointee(v, i); {
	case arg.IsConstant():
		w.constantAs(arg, pointee)
	case i == 0 && w.castsAddress(v):
		w.str(w.cast(w.addressCasts[v], arg, pointee))
	case w.needsCast(arg, pointee):
		w.str(w.cast(w.unique("cast"), arg, pointee))
	default:
		w.str(w.localName(arg))
	}
}

func (w *writer) operands(v *ir.Value, count int) {
	for i := range count {
		w.comma(i)
		w.operand(v, i)
	}
}

func (w *writer) resultType(v *ir.Value) string { return w.pointerType(v.Type, w.pointee(v)) }

func (w *writer) operation(v *ir.Value) {
	switch op := v.Op; {
	case op <= ir.OpFCmp && op != ir.OpFNeg:
		w.operand(v, 0)
		w.str(", ")
		w.bareOperand(v, 1)
	case op.IsCast():
		w.operand(v, 0)
		w.str(" to ", w.resultType(v))
	case op == ir.OpVAArg:
		w.operand(v, 0)
		w.str(", ", w.resultType(v))
	case op == ir.OpPhi:
		w.phi(v)
	case op == ir.OpAlloca:
		w.alloca(v)
	case op == ir.OpExtractValue || op == ir.OpInsertValue:
		values := 1 + int(op-ir.OpExtractValue)
		w.operands(v, values)
		for _, index := range v.Args[values:] {
			w.printf(", %d", index.Aux)
		}
	default:
		if op == ir.OpGEP {
			w.str(w.typ(v.AuxType()), ", ")
		}
		w.operands(v, len(v.Args))
	}
}

func (w *writer) phi(v *ir.Value) {
	w.word(w.resultType(v))
	for n, i := range phiOrder(v) {
		w.comma(n)
		w.str("[ ")
		pred := v.Block.Preds[i].Block
		if arg := v.Args[i].Resolved(); w.needsCast(arg, w.pointee(v)) {
			w.str("%", w.phiCast(v, pred))
		} else {
			w.bareOperand(v, i)
		}
		w.str(", %", w.blockNames[pred.ID], " ]")
	}
}

// phiOrder returns the indices of a phi's arguments, in the order in which it was read if its edges are still the same.
func phiOrder(v *ir.Value) []int {
	preds := v.Block.Preds[:min(len(v.Args), len(v.Block.Preds))]
	order := make([]int, len(preds))
	for i := range order {
		order[i] = i
	}
	if listed := v.Spelling().PhiOrder; len(listed) == len(preds) {
		index := make(map[*ir.Block]int, len(preds))
		for i, e := range preds {
			index[e.Block] = i + 1
		}
		asRead := make([]int, len(preds))
		for i, b := range listed {
			asRead[i] = index[b] - 1
		}
		if !slices.Contains(asRead, -1) && len(slices.Compact(slices.Sorted(slices.Values(asRead)))) == len(index) {
			return asRead
		}
	}
	return order
}

func (w *writer) alloca(v *ir.Value) {
	if w.str(w.typ(v.AllocatedType())); !v.Args[0].Is(1) || v.Args[0].Type != ir.I32 {
		w.str(", ")
		w.operand(v, 0)
	}
	if w.printf(", align %d", v.Align()); v.Type.Space() != ir.Flat {
		w.str(", ", spaceWord(v.Type.Space()))
	}
}

// build writes a chain of inserts.
func (w *writer) build(v *ir.Value) {
	t, chain := w.typ(v.Type), "poison"
	if len(v.Args) == 0 {
		w.str("  ", w.localName(v), " = freeze ", t, " zeroinitializer\n")
	}
	for i := range v.Args {
		name := w.localName(v)
		if i < len(v.Args)-1 {
			name = "%" + w.unique("build")
		}
		op, index := ir.OpInsertValue, ""
		if v.Type.IsVector() {
			op, index = ir.OpInsertElement, "i32 "
		}
		w.str("  ", name, " = ", op.String(), " ", t, " ", chain, ", ")
		w.operand(v, i)
		w.printf(", %s%d\n", index, i)
		chain = name
	}
}

func (w *writer) terminator(v *ir.Value) {
	w.str(v.Op.String())
	succs := v.Block.Succs
	if len(v.Args) > 0 {
		w.str(" ")
		w.operand(v, 0)
	} else if v.Op == ir.OpRet {
		w.str(" void")
	}
	for i, e := range succs {
		switch {
		case v.Op == ir.OpBr:
			w.str(" ")
		case v.Op == ir.OpSwitch && i > 0:
			w.str("    ")
			w.operand(v, i)
			fallthrough
		default:
			w.str(", ")
		}
		if w.label(e.Block); v.Op == ir.OpSwitch {
			if i == 0 {
				w.str(" [")
			}
			w.str("\n")
		}
	}
	if v.Op == ir.OpSwitch {
		w.str("  ]")
	}
}

func (w *writer) access(v *ir.Value) {
	a := v.Access()
	switch w.opcode(v); v.Op {
	case ir.OpLoad:
		w.str(w.resultType(v), ", ")
		w.operand(v, 0)
	case ir.OpStore:
		w.operand(v, 1)
		w.str(", ")
		w.operand(v, 0)
	case ir.OpFence:
		w.out = w.out[:len(w.out)-1]
	default:
		w.wordIf(v.Op == ir.OpAtomicRMW, rmwWords[a.RMW])
		w.operands(v, len(v.Args))
	}
	if a.Ordering != ir.NotAtomic {
		scope := intake.ScopeNames[a.Scope]
		if a.OneSpace {
			scope = strings.TrimPrefix(scope+"-one-as", "-")
		}
		if scope != "" {
			w.str(` syncscope("`, scope, `")`)
		}
		if w.str(" ", orderingWords[a.Ordering]); v.Op == ir.OpCmpXchg {
			w.str(" ", orderingWords[a.Failure])
		}
	}
	if v.Op != ir.OpFence {
		w.printf(", align %d", a.Align)
	}
}
