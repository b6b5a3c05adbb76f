package legalize

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// Signatures rewrites every function but the kernels, and every call, to pass and return only what fits a
// register: i32, i64, float, double and pointers, and a flat struct of those as the result.
//
//	define {<2 x half>, i8} @f(<3 x float>, i16 signext)   =>   define {i32, i32} @f(float, float, float, i32)
//
// The order and the packing are those of LLVM's convention (AMDGPUUsage, "Non-Kernel Functions"). The code that
// packs and unpacks is ordinary IR, for Run to legalize. It also adds the types that Run may need.
func Signatures(m *ir.Module, chip *target.Chip) {
	withFlag(&m.Types, ir.I32)
	withFlag(&m.Types, ir.I64)
	fl := flattener{types: &m.Types, packsPairs: chip.Has(target.HalfArithmetic)}
	for _, f := range m.Definitions() {
		fl.calls(f)
	}
	for _, g := range m.Globals {
		if g.Kind == ir.Function && !g.Func.IsKernel() {
			fl.function(g.Func)
		}
	}
	m.Types.LayOut()
}

// maxResultWords is the number of registers that can hold a result.
const maxResultWords = 32

type flattener struct {
	types      *ir.Types
	b          ir.Builder
	packsPairs bool
}

// A signature is a function type and its attributes, flattened.
type signature struct {
	ir.Interface
	params   []ir.Type
	result   ir.Type
	inMemory bool // the first parameter points to room for the result
}

func isRegister(t ir.Type) bool { return classOf(t)&(ints|f32|f64|ptr) != 0 }

// isFlat reports whether a function or a call can stay as it is.
func isFlat(result ir.Type, args []*ir.Value, in *ir.Interface, copiesByVal bool) bool {
	for i, arg := range args {
		if !isRegister(arg.Type) || copiesByVal && in.Param(i).Has("byval") {
			return false
		}
	}
	return result == ir.Void || isRegister(result)
}

// copiesByVal reports whether the callers of a function make the copies of its byval arguments in the open.
func copiesByVal(callee *ir.Func) bool { return callee != nil && callee.Linkage.IsLocal() }

func (fl *flattener) signature(result ir.Type, args []*ir.Value, old *ir.Interface, copiesByVal bool) signature {
	var s signature
	if old != nil {
		s.CallConv, s.Attrs = old.CallConv, old.Attrs
	}
	results, words := fl.registers(nil, result), 0
	for _, t := range results {
		words += wordCount(t)
	}
	switch {
	case words > maxResultWords:
		s.inMemory, s.params, s.Params = true, []ir.Type{fl.types.Pointer(fl.types.Layout.AllocaSpace)}, []ir.Attrs{nil}
		s.Attrs = without(s.Attrs, "memory", "readnone", "readonly", "speculatable")
	case len(results) == 1:
		if s.result = results[0]; s.result == result && old != nil {
			s.Result = old.Result
		}
	case len(results) > 1:
		s.result = fl.types.Struct(results, false)
	}
	for i, arg := range args {
		attrs := old.Param(i)
		if copiesByVal && attrs.Has("byval") {
			attrs = without(attrs, "byval")
			s.Attrs = without(s.Attrs, "memory", "readnone", "readonly", "speculatable")
		}
		if !isRegister(arg.Type) {
			attrs = slices.DeleteFunc(slices.Clone(attrs), func(a ir.Attr) bool { return a.Key != "inreg" })
		}
		for s.params = fl.registers(s.params, arg.Type); len(s.Params) < len(s.params); {
			s.Params = append(s.Params, without(attrs, "returned"))
		}
	}
	return s
}

func without(attrs ir.Attrs, keys ...string) ir.Attrs {
	return slices.DeleteFunc(slices.Clone(attrs), func(a ir.Attr) bool { return slices.Contains(keys, a.Key) })
}

func (fl *flattener) funcType(s signature) ir.Type {
	return fl.types.Func(append([]ir.Type{s.result}, s.params...), false)
}

func (fl *flattener) calls(f *ir.Func) {
	needsWork := func(v *ir.Value) bool {
		return v.Op == ir.OpCall && v.Args[0].Op != ir.OpAsm && !isFlat(v.Type, v.Args[1:], interfaceOf(v), copiesByVal(f.Callee(v)))
	}
	var slots []*ir.Value
	changed := false
	for _, block := range f.Blocks {
		if !slices.ContainsFunc(block.Values, needsWork) {
			continue
		}
		changed = true
		for _, v := range fl.b.Begin(block) {
			if fl.b.Pos = v.Pos; needsWork(v) {
				slots = fl.call(v, slots)
			} else {
				fl.b.Keep(v)
			}
		}
	}
	if changed {
		f.Entry().Insert(0, slots...)
		f.Sweep()
	}
}

func interfaceOf(call *ir.Value) *ir.Interface {
	if call.Notes == nil {
		return nil
	}
	return call.Notes.Call
}

// call flattens a call, and appends the allocas that it needs to slots.
func (fl *flattener) call(v *ir.Value, slots []*ir.Value) []*ir.Value {
	b, old, copies := &fl.b, interfaceOf(v), copiesByVal(fl.b.Callee(v))
	if fl.types.Composite(v.AuxType()).Variadic {
		b.Refuse(v, "calls with a variable number of arguments are not supported")
	}
	slot := func(t ir.Type, align uint64) *ir.Value {
		pointer := fl.types.Pointer(fl.types.Layout.AllocaSpace)
		slots = append(slots, b.NewValue(ir.OpAlloca, pointer, ir.Access{Align: align}.Aux(), b.Const(ir.I32, 1), b.Poison(t)))
		slots[len(slots)-1].Block = b.Entry()
		return slots[len(slots)-1]
	}
	v.ResolveArgs()
	s, args := fl.signature(v.Type, v.Args[1:], old, copies), []*ir.Value{v.Args[0]}
	if s.inMemory {
		args = append(args, slot(v.Type, fl.types.AlignOf(v.Type)))
	}
	for i, arg := range v.Args[1:] {
		if byval := old.Param(i).Get("byval"); copies && byval != nil {
			align := fl.types.AlignOf(byval.Type)
			if given := old.Param(i).Get("align"); given != nil {
				align = given.Int
			}
			own := slot(byval.Type, align)
			size := b.Const(ir.I32, fl.types.SizeOf(byval.Type))
			b.Emit(ir.OpMemCpy, ir.Void, ir.Access{Align: align}.Aux(), own, arg, size).SetSourceAlign(align)
			arg = b.Cast(ir.OpAddrSpaceCast, own, arg.Type)
		}
		args = fl.pack(args, arg, old.Param(i))
	}
	call := b.Emit(ir.OpCall, s.result, uint64(fl.funcType(s)), args...)
	if call.Notes = (&ir.Notes{Call: &s.Interface}); s.result == v.Type && v.Notes != nil {
		call.Flags, call.Notes.Attachments = v.Flags, v.Notes.Attachments
	}
	switch {
	case s.inMemory:
		v.ReplaceWith(b.Load(v.Type, args[1], args[1].Align()))
	case v.Type != ir.Void:
		results := []*ir.Value{call}
		if s.result.IsAggregate() {
			results = fl.elements(call)
		}
		v.ReplaceWith(fl.unpack(v.Type, &results))
	}
	return slots
}

func (fl *flattener) function(f *ir.Func) {
	result, old, attrs := f.ResultType(), f.Params, f.Interface
	if isFlat(result, old, &attrs, copiesByVal(f)) || fl.types.Composite(f.ValueType).Variadic {
		return
	}
	s := fl.signature(result, old, &attrs, copiesByVal(f))
	f.Interface, f.ValueType, f.Params = s.Interface, fl.funcType(s), f.NewList(len(s.params))
	for i, t := range s.params {
		f.Params[i] = f.NewValue(ir.OpParam, t, uint64(i))
	}
	if len(f.Blocks) == 0 {
		return
	}
	b, params := &fl.b, f.Params
	if b.Pos = 0; s.inMemory {
		params = params[1:]
	}
	body := b.Begin(f.Entry())
	for _, p := range old {
		p.ReplaceWith(fl.unpack(p.Type, &params))
	}
	f.Entry().Values = append(f.Entry().Values, body...)
	for _, block := range f.Blocks {
		if ret := block.Terminator(); ret.Op == ir.OpRet && result != s.result {
			b.Block, block.Values = block, block.Values[:len(block.Values)-1]
			fl.ret(ret.Args[0].Resolved(), s, attrs.Result)
		}
	}
	f.Sweep()
}

func (fl *flattener) ret(x *ir.Value, s signature, attrs ir.Attrs) {
	b := &fl.b
	if s.inMemory {
		b.Store(b.Params[0], x, fl.types.AlignOf(x.Type))
		b.Emit(ir.OpRet, ir.Void, 0)
		return
	}
	results := fl.pack(nil, x, attrs)
	if len(results) > 1 {
		results = []*ir.Value{b.Emit(ir.OpBuild, s.result, 0, results...)}
	}
	b.Emit(ir.OpRet, ir.Void, 0, results...)
}
