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
// For AMD, order and packing are those of LLVM's convention (AMDGPUUsage, "Non-Kernel Functions"). The code that
// packs and unpacks is ordinary IR, for Run to legalize. It also adds the types that Run may need.
func Signatures(m *ir.Module, chip *target.Chip) {
	withFlag(&m.Types, ir.I32)
	withFlag(&m.Types, ir.I64)
	fl := flattener{Convention: ConventionOf(m, chip), module: m}
	fl.expandVariadics()
	if slices.ContainsFunc(m.Definitions(), func(f *ir.Func) bool { return slices.ContainsFunc(f.Interface.Params, isByVal) }) {
		fl.addressTaken = m.AddressTaken()
	}
	for _, f := range m.Definitions() {
		fl.calls(f)
	}
	for _, g := range m.Globals {
		if g.Kind == ir.Function && !g.Func.IsKernel() {
			fl.function(g.Func)
			thawParameters(g.Func)
		}
	}
	m.Types.LayOut()
}

// maxResultWords is the number of registers that can hold a result.
const maxResultWords = 32

// OriginalAttr on a function or a call for NVIDIA holds the function type that it had, because PTX declares
// parameters by their size and alignment. In that type, a byval pointer has become an array of its bytes.
const OriginalAttr = "simtc-signature"

// MaxParamAlign is the greatest alignment of a device function's parameter in PTX (PTX ISA, ".func").
const MaxParamAlign = 128

type flattener struct {
	Convention
	module       *ir.Module
	b            ir.Builder
	addressTaken []bool // by global; nil if no function that is defined has a byval parameter
}

// A signature is a function type and its attributes, flattened.
type signature struct {
	ir.Interface
	params   []ir.Type
	result   ir.Type
	inMemory bool // the first parameter points to room for the result
}

func isRegister(t ir.Type) bool { return classOf(t)&(ints|f32|f64|ptr) != 0 }

// A byValRule says what becomes of byval arguments.
type byValRule uint8

const (
	passOnStack  byValRule = iota // as LLVM does for AMD; the callee stores them again
	callerCopies                  // and passes a plain pointer
	passContents                  // in registers, and the callee stores them
)

// ruleFor returns the rule for a function, or for the calls that have no known callee.
func (fl *flattener) ruleFor(callee *ir.Func) byValRule {
	switch {
	case fl.chip.Vendor == target.NVIDIA:
		return passContents
	case callee == nil || !callee.Linkage.IsLocal() || fl.addressTaken == nil || fl.addressTaken[callee.Index]:
		return passOnStack
	}
	return callerCopies
}

func isByVal(attrs ir.Attrs) bool { return attrs.Has("byval") }

// contents returns integers with the size of a byval argument, and the argument's alignment.
func (fl *flattener) contents(attrs ir.Attrs) (t ir.Type, align uint64) {
	t = attrs.Get("byval").Type
	size, align := fl.types.SizeOf(t), fl.types.AlignOf(t)
	if given := attrs.Get("align"); given != nil {
		align = given.Int
	}
	if fl.chip.Vendor == target.AMD { // in whole words, but for the last
		fields := []ir.Type{fl.types.Array(ir.I32, size/4), ir.Int(int(8 * (size % 4)))}
		return fl.types.Struct(fields[:1+min(size%4, 1)], true), align
	}
	// PTX passes it in a variable that is aligned like these elements, and the ABI depends on that.
	unit := ir.AlignAt(min(max(align, fl.types.AlignOf(t)), MaxParamAlign), int64(size))
	element := vectorOrScalar(ir.Int(int(8*min(unit, 8))), int(max(unit/8, 1)))
	return fl.types.Array(element, size/unit), align
}

// isFlat reports whether a function or a call can stay as it is.
func isFlat(result ir.Type, args []*ir.Value, in *ir.Interface) bool {
	for i, arg := range args {
		if !isRegister(arg.Type) || isByVal(in.Param(i)) {
			return false
		}
	}
	return result == ir.Void || isRegister(result)
}

func (fl *flattener) signature(result ir.Type, args []*ir.Value, old *ir.Interface, rule byValRule) signature {
	var s signature
	if old != nil {
		s.CallConv, s.Attrs = old.CallConv, old.Attrs
	}
	results, words := fl.registers(nil, result), 0
	for _, t := range results {
		words += wordCount(t)
	}
	switch {
	case words > maxResultWords && fl.chip.Vendor == target.AMD:
		s.inMemory, s.params, s.Params = true, []ir.Type{fl.types.Pointer(fl.types.Layout.AllocaSpace)}, []ir.Attrs{nil}
		s.Attrs = without(s.Attrs, "memory", "speculatable")
	case len(results) == 1:
		if s.result = results[0]; s.result == result && old != nil {
			s.Result = old.Result
		}
	case len(results) > 1:
		s.result = fl.types.Struct(results, false)
	}
	original := []ir.Type{result}
	for i, arg := range args {
		t, attrs := arg.Type, without(old.Param(i), "returned")
		if isByVal(attrs) && rule == passOnStack {
			t, align := fl.contents(attrs)
			for s.params = fl.registers(s.params, t); len(s.Params) < len(s.params); align = 4 {
				s.Params = append(s.Params, ir.Attrs{{Key: ir.OnStackAttr, Int: max(align, 4), Quoted: true}})
			}
			s.Attrs = without(s.Attrs, "memory", "speculatable")
			continue
		}
		if isByVal(attrs) {
			if rule == passContents {
				t, _ = fl.contents(attrs)
			}
			attrs, s.Attrs = without(attrs, "byval"), without(s.Attrs, "memory", "speculatable")
		}
		if !isRegister(t) {
			attrs = slices.DeleteFunc(attrs, func(a ir.Attr) bool { return a.Key != "inreg" })
		}
		for s.params, original = fl.registers(s.params, t), append(original, t); len(s.Params) < len(s.params); {
			s.Params = append(s.Params, attrs)
		}
	}
	if fl.chip.Vendor == target.NVIDIA {
		s.Attrs = append(slices.Clip(s.Attrs), ir.Attr{Key: OriginalAttr, Type: fl.types.Func(original, false), Quoted: true})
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
		return v.Op == ir.OpCall && v.Args[0].Op != ir.OpAsm && !isFlat(v.Type, v.Args[1:], v.Interface())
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

// call flattens a call, and appends the allocas that it needs to slots.
func (fl *flattener) call(v *ir.Value, slots []*ir.Value) []*ir.Value {
	b, old, rule := &fl.b, v.Interface(), fl.ruleFor(fl.b.Callee(v))
	slot := func(t ir.Type, align uint64) *ir.Value {
		slots = append(slots, b.NewAlloca(t, align))
		return slots[len(slots)-1]
	}
	v.ResolveArgs()
	s, args := fl.signature(v.Type, v.Args[1:], old, rule), []*ir.Value{v.Args[0]}
	if s.inMemory {
		args = append(args, slot(v.Type, fl.types.AlignOf(v.Type)))
	}
	for i, arg := range v.Args[1:] {
		if attrs := old.Param(i); isByVal(attrs) {
			if t, align := fl.contents(attrs); rule != callerCopies {
				arg = b.Load(t, arg, align)
			} else {
				own := slot(attrs.Get("byval").Type, align)
				b.MemCpy(own, arg, fl.types.SizeOf(t), align)
				arg = b.Cast(ir.OpAddrSpaceCast, own, arg.Type)
			}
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
	if isFlat(result, old, &attrs) {
		return
	}
	rule := fl.ruleFor(f)
	s := fl.signature(result, old, &attrs, rule)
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
	for i, p := range old {
		if !isByVal(attrs.Param(i)) || rule == callerCopies {
			p.ReplaceWith(fl.unpack(p.Type, &params))
			continue
		}
		t, align := fl.contents(attrs.Param(i))
		own := b.Keep(f.NewAlloca(t, align))
		b.Store(b.Cast(ir.OpAddrSpaceCast, own, fl.types.Pointer(ir.Private)), fl.unpack(t, &params), align)
		p.ReplaceWith(b.Cast(ir.OpAddrSpaceCast, own, p.Type))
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
