package legalize

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// The caller of a variadic function stores the extra arguments one after another, and passes their address as
// one more parameter. A va_list is a pointer to the next. Each is aligned by its type for NVIDIA, and to 4 for AMD.

// expandVariadics leaves no function or call with a variable number of arguments.
func (fl *flattener) expandVariadics() {
	isVariadic := func(t ir.Type) bool { return t.Kind() == ir.KindFunc && fl.types.Composite(t).Variadic }
	isList := func(g *ir.Global) bool { return strings.HasPrefix(g.Name, "llvm.va_") }
	if !slices.ContainsFunc(fl.types.All(), isVariadic) && !slices.ContainsFunc(fl.module.Globals, isList) {
		return
	}
	for _, g := range fl.module.Globals {
		if g.Kind != ir.Function {
			continue
		}
		f, list, slots := g.Func, (*ir.Value)(nil), []*ir.Value(nil)
		if isVariadic(f.ValueType) {
			list = f.NewValue(ir.OpParam, fl.types.Pointer(ir.Flat), uint64(len(f.Params)))
			f.ValueType, f.Params, f.Attrs = fl.withList(f.ValueType), append(f.Params, list), without(f.Attrs, "memory")
		}
		for _, block := range f.Blocks {
			for _, v := range fl.b.Begin(block) {
				switch fl.b.Pos = v.Pos; {
				case v.Op == ir.OpVAArg:
					v.ReplaceWith(fl.nextArgument(v))
				case v.Op == ir.OpCall && f.Callee(v) != nil && isList(f.Callee(v).Global):
					fl.listOp(v, list)
				case v.Op == ir.OpCall && isVariadic(v.AuxType()):
					slots = append(slots, fl.storeArguments(v))
				default:
					fl.b.Keep(v)
				}
			}
		}
		if len(f.Blocks) > 0 {
			f.Entry().Insert(0, slots...)
			f.Sweep()
		}
	}
}

func (fl *flattener) withList(variadic ir.Type) ir.Type {
	return fl.types.Func(append(slices.Clone(fl.types.Composite(variadic).Elems), fl.types.Pointer(ir.Flat)), false)
}

func (fl *flattener) slotAlign(t ir.Type) uint64 {
	if fl.chip.Vendor == target.AMD {
		return 4
	}
	return fl.types.AlignOf(t)
}

// storeArguments rewrites a call, and returns the alloca that holds its extra arguments.
func (fl *flattener) storeArguments(call *ir.Value) *ir.Value {
	b, fixed := &fl.b, len(fl.types.Composite(call.AuxType()).Elems)
	buffer, size := b.NewAlloca(ir.I8, 4), uint64(0)
	for i, arg := range call.Args[fixed:] {
		t, byval := arg.Type, call.Interface().Param(fixed-1+i).Get("byval")
		if byval != nil {
			t = byval.Type
			arg = b.Load(t, arg, 1)
		}
		align := fl.slotAlign(t)
		size = ir.AlignUp(size, align)
		b.Store(b.PtrAddConst(buffer, int64(size), ir.InBounds|ir.NSW), arg, align)
		buffer.SetAlign(max(buffer.Align(), align))
		size += fl.types.SizeOf(t)
	}
	buffer.SetArg(0, b.Const(ir.I32, size))
	list := b.Cast(ir.OpAddrSpaceCast, buffer, fl.types.Pointer(ir.Flat))
	call.Args, call.Aux = append(call.Args[:fixed:fixed], list), uint64(fl.withList(call.AuxType()))
	if in := call.Interface(); in != nil {
		params := in.Params[:min(len(in.Params), fixed-1)]
		call.Notes = &ir.Notes{Attachments: call.Notes.Attachments, Call: &ir.Interface{CallConv: in.CallConv, Result: in.Result, Params: params}}
	}
	b.Keep(call)
	return buffer
}

// listOp expands va_start, va_copy and va_end.
func (fl *flattener) listOp(call, list *ir.Value) {
	b, name := &fl.b, fl.b.Callee(call).Name
	switch {
	case strings.HasPrefix(name, "llvm.va_end"):
		return
	case strings.HasPrefix(name, "llvm.va_copy") && len(call.Args) == 3 && call.Args[2].Type.IsPointer():
		list = b.Load(fl.types.Pointer(ir.Flat), call.Args[2], 4)
	case !strings.HasPrefix(name, "llvm.va_start") || len(call.Args) != 2:
		list = nil
	}
	if list == nil || !call.Args[1].Type.IsPointer() {
		b.Refuse(call, "%s cannot be called here in this way", name)
	}
	b.Store(call.Args[1], list, 4)
}

func (fl *flattener) nextArgument(v *ir.Value) *ir.Value {
	b, align := &fl.b, fl.slotAlign(v.Type)
	next := b.Load(fl.types.Pointer(ir.Flat), v.Args[0], 4)
	next = b.Op(ir.OpPtrMask, b.PtrAddConst(next, int64(align-1), 0), b.Const(ir.I64, -align))
	b.Store(v.Args[0], b.PtrAddConst(next, int64(fl.types.SizeOf(v.Type)), 0), 4)
	return b.Load(v.Type, next, align)
}
