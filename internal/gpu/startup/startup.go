// Package startup turns the lists of constructors and destructors of globals into kernels, which AMD's runtime
// launches after it loads a code object and before it unloads it (AMDGPUUsage, "Code Object V3 Metadata", .kind).
package startup

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// KindOf returns "init" or "fini" for those two kernels, and "" for any other.
func KindOf(f *ir.Func) string {
	for _, kind := range [...]string{"init", "fini"} {
		if f.Attrs.Has("device-" + kind) {
			return kind
		}
	}
	return ""
}

// Lower replaces the lists of a module.
func Lower(m *ir.Module) {
	lower(m, "llvm.global_ctors", "init")
	lower(m, "llvm.global_dtors", "fini")
}

// lower makes a kernel that calls constructors by rising priority, or destructors by falling priority.
func lower(m *ir.Module, listName, kind string) {
	list, kernelName := m.Lookup(listName), "amdgcn.device."+kind
	if list == nil || list.Init == nil || m.Types.SizeOf(list.ValueType) == 0 {
		return
	}
	if g := m.Lookup(kernelName); g != nil {
		if g.Func != nil && g.Func.IsKernel() { // the front end has made it
			return
		}
		panic(m.Source.Errorf(list.Pos, "@%s needs the name @%s, which is taken", listName, kernelName))
	}
	procedure := m.Types.Func([]ir.Type{ir.Void}, false)
	f := m.Define(m.Add(&ir.Global{Name: kernelName, Type: m.Types.Pointer(ir.Flat), Pos: list.Pos, Visibility: ir.Protected}), procedure)
	f.CallConv = ir.AMDGPUKernel
	f.Attrs = ir.Attrs{{Key: "device-" + kind, Quoted: true}, {Key: "amdgpu-flat-work-group-size", Value: "1,1", Quoted: true}}
	entries := entriesOf(f, list)
	if slices.SortStableFunc(entries, func(a, b *ir.Value) int { return cmp.Compare(a.Args[0].Aux, b.Args[0].Aux) }); kind == "fini" {
		slices.Reverse(entries)
	}
	b := ir.Builder{Pos: list.Pos}
	b.Begin(f.NewBlock())
	for _, entry := range entries {
		if !entry.Args[1].Is(0) {
			b.Emit(ir.OpCall, ir.Void, uint64(procedure), entry.Args[1])
		}
	}
	b.Emit(ir.OpRet, ir.Void, 0)
	list.Kind = ir.Deleted
}

// entriesOf returns the structs in a list that are not zero. Each starts with a priority and a function.
func entriesOf(f *ir.Func, list *ir.Global) (entries []*ir.Value) {
	for _, entry := range f.Import(list.Init).Args {
		switch {
		case entry.Op == ir.OpZero:
		case entry.Op != ir.OpAggregate || len(entry.Args) < 2 || entry.Args[0].Op != ir.OpConst || entry.Args[1].Type != f.Type:
			panic(f.Module.Source.Errorf(list.Pos, "@%s must be an array of structs that start with a priority and a function", list.Name))
		default:
			entries = append(entries, entry)
		}
	}
	return entries
}
