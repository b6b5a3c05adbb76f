package text

// Typed pointers. In memory a pointer has no pointee, so the writer makes one up for each: an alloca, a
// global and a getelementptr say what they point to, and any other pointer points to what its first user
// wants. Where a user wants something else, a bitcast precedes it:
//
//	%v = load <2 x float>, ptr %p        %1 = bitcast float* %p to <2 x float>*
//	                                     %v = load <2 x float>, <2 x float>* %1
//
// Pointees are held as text. Casts, loads and the fields of structs keep those that they were read with. Pointers in arrays,
// and those of intrinsics, point to i8.

import (
	"fmt"
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

const anyPointee = "i8"

func pointeeAt(pointees []string, i int) string {
	if i < len(pointees) && pointees[i] != "" {
		return pointees[i]
	}
	return anyPointee
}

// signature returns what the result and the parameters of a function point to: what the input said.
func (w *writer) signature(f *ir.Func) []string {
	pointees, known := w.signatures[f]
	if !known && w.typed {
		if pointees = make([]string, 1+len(f.Params)); len(f.Pointees) == len(pointees) {
			copy(pointees, f.Pointees)
		}
		w.signatures[f] = w.withTypeAttrs(pointees, &f.Interface)
	}
	return pointees
}

// withTypeAttrs makes parameters point to the type in an attribute such as byval, as they must.
func (w *writer) withTypeAttrs(pointees []string, face *ir.Interface) []string {
	for i := range pointees[1:] {
		for _, a := range face.Param(i) {
			if !a.Quoted && formOf(a.Key) == withType {
				pointees[1+i] = w.typ(a.Type)
			}
		}
	}
	return pointees
}

func (w *writer) callSignature(call *ir.Value) []string {
	if !w.typed {
		return nil
	}
	pointees := make([]string, len(call.Args))
	if callee := w.f.Callee(call); callee != nil && callee.ValueType == call.AuxType() {
		copy(pointees, w.signature(callee))
	}
	if call.Notes == nil {
		return pointees
	}
	return w.withTypeAttrs(pointees, call.Notes.Call)
}

// pointee returns what a value points to.
func (w *writer) pointee(v *ir.Value) string {
	if !w.typed || !v.Type.IsPointer() {
		return anyPointee
	}
	if !v.IsConstant() {
		return pointeeAt(w.pointees, int(v.ID))
	}
	if own := w.ownPointee(v); own != "" {
		return own
	}
	if v.Op == ir.OpAddrSpaceCast {
		return w.pointee(v.Args[0])
	}
	return anyPointee
}

// fitsAnyPointer reports whether a constant is spelled alike whatever it points to, or says so itself.
func (w *writer) fitsAnyPointer(c *ir.Value) bool {
	return c.Op.IsCast() || c.Op < ir.OpGlobal && (c.Op != ir.OpConst || c.Aux == 0) || c.Op == ir.OpAsm
}

// ownPointee returns what a pointer must point to, or nothing if it is free to suit its users.
func (w *writer) ownPointee(v *ir.Value) string {
	switch v.Op {
	case ir.OpGlobal:
		g := w.m.Globals[v.Aux]
		if g.Func != nil {
			return w.functionType(g.ValueType, w.signature(g.Func))
		}
		return w.valueType(g)
	case ir.OpParam:
		return pointeeAt(w.signature(w.f), 1+int(v.Aux))
	case ir.OpCall:
		return pointeeAt(w.callSignature(v), 0)
	case ir.OpAlloca:
		return w.typ(v.AllocatedType())
	case ir.OpGEP:
		return w.pointerType(w.member(v.AuxType(), v.Args[min(2, len(v.Args)):]))
	case ir.OpExtractValue:
		_, pointee := w.member(v.Args[0].Type, v.Args[1:])
		return pointee
	case ir.OpBitcast, ir.OpAddrSpaceCast, ir.OpIntToPtr, ir.OpLoad:
		return v.Spelling().Pointee
	case ir.OpPhi, ir.OpSelect, ir.OpFreeze:
		return ""
	}
	return anyPointee
}

func (w *writer) valueType(g *ir.Global) string {
	return w.pointerType(g.ValueType, pointeeAt(g.Pointees, 0))
}

func (w *writer) fieldPointee(t ir.Type, i int) string {
	if t.Kind() != ir.KindStruct {
		return anyPointee
	}
	return pointeeAt(w.types.Composite(t).Pointees, i)
}

// member returns the type that indices lead to, and what it points to.
func (w *writer) member(t ir.Type, indices []*ir.Value) (_ ir.Type, pointee string) {
	pointee = anyPointee
	for _, index := range indices {
		i := int(ir.FieldNumber(index))
		t, pointee = w.types.ElemAt(t, i), w.fieldPointee(t, i)
	}
	return t, pointee
}

// wanted returns what argument i of v must point to, or nothing if that does not matter.
func (w *writer) wanted(v *ir.Value, i int) string {
	if !w.typed || !v.Args[i].Type.IsPointer() {
		return anyPointee
	}
	switch v.Op {
	case ir.OpBitcast, ir.OpAddrSpaceCast, ir.OpPtrToInt:
		return ""
	case ir.OpGEP:
		return w.typ(v.AuxType())
	case ir.OpLoad:
		return w.resultType(v)
	case ir.OpStore:
		if i == 1 {
			return ""
		}
		return w.pointerType(v.AccessType(), w.pointee(v.Args[1].Resolved()))
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		if i == 0 {
			return w.pointerType(v.AccessType(), w.fieldPointee(v.Type, 0))
		}
		return w.fieldPointee(v.Type, 0)
	case ir.OpInsertValue:
		_, pointee := w.member(v.Type, v.Args[2:])
		return pointee
	case ir.OpBuild:
		return w.fieldPointee(v.Type, i)
	case ir.OpPhi, ir.OpSelect, ir.OpFreeze:
		return w.pointee(v)
	case ir.OpICmp:
		if v.Args[0].IsUndef() || v.Args[0].Is(0) {
			return w.pointee(v.Args[1].Resolved())
		}
		return w.pointee(v.Args[0].Resolved())
	case ir.OpRet:
		return pointeeAt(w.signature(w.f), 0)
	case ir.OpCall:
		if i == 0 {
			return w.functionType(v.AuxType(), w.callSignature(v))
		}
		return pointeeAt(w.callSignature(v), i)
	}
	return anyPointee
}

func (w *writer) operandPointee(v *ir.Value, i int) string {
	if wanted := w.wanted(v, i); wanted != "" {
		return wanted
	}
	return w.pointee(v.Args[i].Resolved())
}

// inferPointees goes backwards to learn what users want, then forwards for the pointers that none of them decides.
func (w *writer) inferPointees(f *ir.Func) {
	if !w.typed {
		return
	}
	w.pointees = make([]string, f.NumValues())
	var values []*ir.Value
	for _, b := range f.Blocks {
		values = append(values, b.Values...)
	}
	values = slices.DeleteFunc(append(values, f.Params...), func(v *ir.Value) bool { return !isWritten(v) })
	isFree := make([]bool, f.NumValues())
	for _, v := range values {
		if v.Type.IsPointer() {
			w.pointees[v.ID] = w.ownPointee(v)
			isFree[v.ID] = w.pointees[v.ID] == ""
		}
	}
	for _, v := range slices.Backward(values) {
		for i, arg := range v.Args {
			if arg = arg.Resolved(); !isFree[arg.ID] || passesPointee(v) && w.pointees[v.ID] == "" || v.Op == ir.OpICmp && i == 0 {
				continue
			}
			if wanted := w.wanted(v, i); wanted != "" {
				w.pointees[arg.ID] = wanted
			} else if v.Op == ir.OpAddrSpaceCast {
				w.pointees[arg.ID] = w.pointees[v.ID]
			}
		}
	}
	for _, v := range values {
		if isFree[v.ID] && w.pointees[v.ID] == "" && passesPointee(v) && len(v.Args) > 0 {
			w.pointees[v.ID] = w.pointee(v.Args[len(v.Args)-1].Resolved())
		}
	}
}

// passesPointee reports whether an instruction's result is best made to point to the same as its operands.
func passesPointee(v *ir.Value) bool {
	return v.Op == ir.OpAddrSpaceCast || v.Op == ir.OpPhi || v.Op == ir.OpSelect || v.Op == ir.OpFreeze
}

func (w *writer) needsCast(v *ir.Value, pointee string) bool {
	return w.typed && v.Type.IsPointer() && !v.IsConstant() && w.pointee(v) != pointee
}

// castsAddress reports whether v is a load or a store whose address needs a cast. That is numbered, like a value.
func (w *writer) castsAddress(v *ir.Value) bool {
	return (v.Op == ir.OpLoad || v.Op == ir.OpStore) && w.typed && w.needsCast(v.Args[0].Resolved(), w.wanted(v, 0))
}

// cast puts a bitcast before the instruction in hand, and returns how to refer to it.
func (w *writer) cast(name string, v *ir.Value, pointee string) string {
	w.casts = fmt.Appendf(w.casts, "  %%%s = bitcast %s %s to %s\n", name, w.resultType(v), w.localName(v), w.pointerType(v.Type, pointee))
	return "%" + name
}

type phiEdge struct {
	phi  *ir.Value
	from *ir.Block
}

// phiCast returns the name of the cast that a predecessor makes for a phi.
func (w *writer) phiCast(phi *ir.Value, from *ir.Block) string {
	edge := phiEdge{phi, from}
	if w.phiCasts[edge] == "" {
		w.phiCasts[edge] = w.unique("cast")
	}
	return w.phiCasts[edge]
}

// castForPhis puts the casts that the phis of b's successors need before its terminator.
func (w *writer) castForPhis(b *ir.Block) {
	if !w.typed {
		return
	}
	done := map[*ir.Block]bool{}
	for _, e := range b.Succs {
		for _, phi := range e.Block.Phis() {
			if phi.Op == ir.OpPhi && !done[e.Block] && w.needsCast(phi.Args[e.Index].Resolved(), w.pointee(phi)) {
				w.cast(w.phiCast(phi, b), phi.Args[e.Index].Resolved(), w.pointee(phi))
			}
		}
		done[e.Block] = true
	}
}
