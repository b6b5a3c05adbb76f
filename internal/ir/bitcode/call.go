package bitcode

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// The bits of a call's second operand. The calling convention comes after the first.
const (
	isTail     = 1 << 0
	isMustTail = 1 << 14
	hasType    = 1 << 15
	isNoTail   = 1 << 16
	hasFlags   = 1 << 17
)

func (f *File) callInstruction(r *record) *ir.Value {
	b, c := &f.build, &f.call
	attrs, bits := f.operand(r), f.operand(r)
	if c.Flags = 0; bits&hasFlags != 0 {
		c.Flags = flagsOf(ir.OpCall, f.operand(r))
	}
	f.check(bits&hasType != 0, "a call has a form from before LLVM 3.7")
	typ := &f.types[f.functionType(f.operand(r))]
	c.Interface, c.Result = f.attributeList(attrs, typ.parts[1:]), f.typ(typ.parts[0])
	c.CallConv, c.Tail = ir.CallConv(bits>>1&1023), tailWord(bits)

	var intrinsic intake.Intrinsic
	var callee *ir.Value
	id := f.id(r)
	if id < uint64(len(f.symbols)) {
		intrinsic = f.intrinsic(&f.symbols[id])
	}
	if !intrinsic.IsKnown() {
		callee = f.typedValueAt(id, r)
	}
	f.arguments(callee, typ.parts[1:], r)

	var v *ir.Value
	if callee == nil {
		c.Args = f.args[1:]
		v = b.CallIntrinsic(intrinsic, c)
	} else {
		v = b.Emit(ir.OpCall, c.Result, uint64(typ.typ), f.args...)
		v.Flags = c.Flags
	}
	if v != nil && !v.IsConstant() && (callee != nil || b.KeepSpelling) {
		face := f.interfaces.New()
		*face = c.Interface
		v.Notes = b.NewNotes(ir.Notes{Call: face})
	}
	if f.bundles != nil {
		b.AddBundles(v, f.bundles, f.bundleOperands)
		f.bundles, f.bundleOperands = nil, nil
	}
	return v
}

func tailWord(bits uint64) string {
	switch {
	case bits&isMustTail != 0:
		return "musttail"
	case bits&isTail != 0:
		return "tail"
	case bits&isNoTail != 0:
		return "notail"
	}
	return ""
}

// arguments puts the callee and the arguments in f.args. Those beyond the parameters bring their types.
func (f *File) arguments(callee *ir.Value, params []uint64, r *record) {
	f.args = append(f.args[:0], callee)
	for _, param := range params {
		if t := f.types[param].typ; t == ir.Metadata {
			f.args = append(f.args, f.build.MetaArgument(f.node(f.id(r))))
		} else {
			f.args = append(f.args, f.value(r, t))
		}
	}
	for len(r.ops) > 0 {
		f.args = append(f.args, f.typedValue(r))
	}
}

// bundle notes an operand bundle of the next call.
func (f *File) bundle(r *record) {
	if f.build.KeepSpelling {
		tag, operands := *element(f, f.bundleTags, f.operand(r), "tag"), f.typedValues(r)
		f.bundles, f.bundleOperands = append(f.bundles, ir.Bundle{Tag: tag, Operands: len(operands)}), append(f.bundleOperands, operands...)
	}
}
