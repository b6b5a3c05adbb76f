package intake

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/matrix"
	"github.com/simtc/simtc/internal/nvvm"
)

// Declaration returns the full name of the intrinsic that an instruction calls, and its result followed by
// its parameters. Each pointer's part of the name ends in pointee.
func Declaration(types *ir.Types, call *ir.Value, pointee string) (name string, signature []ir.Type) {
	signature = []ir.Type{call.Type}
	for _, arg := range call.CallArgs() {
		signature = append(signature, arg.Type)
	}
	if call.Op.IsMemIntrinsic() {
		signature = append(signature, ir.I1)
	}
	if in := nvvm.Of(call); in != 0 {
		return in.String() + types.Mangle(in.Overloads(), signature, pointee), signature
	}
	if p := matrix.Of(call); p != 0 {
		return p.String() + types.Mangle(p.Overloads(), signature, pointee), signature
	}
	if name = call.Op.String(); types.Accepts(call.Op, call.Type, call.CallArgs()) {
		name += types.Mangle(call.Op.Overloads(), signature, pointee)
	}
	return name, signature
}

// renewDeclarations replaces the declarations of intrinsics that have an old name or type. As in LLVM, the new ones come last.
func renewDeclarations(m *ir.Module) {
	declared := map[string]bool{}
	var renewed []*ir.Global
	for _, g := range m.Globals {
		if g.Kind != ir.Function || !strings.HasPrefix(g.Name, "llvm.") {
			continue
		}
		if op := ir.FindIntrinsic(g.Name); op != ir.OpInvalid {
			if fresh := renewDeclaration(m, op, g.Func); fresh != nil {
				g.Kind, renewed = ir.Deleted, append(renewed, fresh)
				continue
			}
		}
		declared[g.Name] = true
	}
	for _, g := range renewed {
		if !declared[g.Name] {
			declared[m.Add(g).Name] = true
		}
	}
}

// renewDeclaration gives an intrinsic's declaration the name and the type that LLVM 22 has for it, as a
// new function. It returns nil if there is no need to.
func renewDeclaration(m *ir.Module, op ir.Op, old *ir.Func) *ir.Global {
	signature := slices.Clone(m.Types.Composite(old.ValueType).Elems)
	switch {
	case op.IsMemIntrinsic() && len(signature) == 6:
		signature = slices.Delete(signature, 4, 5)
	case (op == ir.OpLifetimeStart || op == ir.OpLifetimeEnd) && len(signature) == 3:
		signature = slices.Delete(signature, 1, 2)
	case (op == ir.OpCtlz || op == ir.OpCttz) && len(signature) == 2:
		signature = append(signature, ir.I1)
	}
	args := make([]*ir.Value, len(signature)-1)
	for i := range args {
		args[i] = &ir.Value{Op: ir.OpConst, Type: signature[1+i]}
	}
	if op.IsMemIntrinsic() {
		args = args[:min(3, len(args))]
	}
	if !m.Types.Accepts(op, signature[0], args) {
		return nil // nothing calls it, or the verifier would have objected
	}
	name, typ := op.String()+m.Types.Mangle(op.Overloads(), signature, ""), m.Types.Func(signature, false)
	if name == old.Name && typ == old.ValueType {
		return nil
	}
	g := &ir.Global{Name: name, Type: old.Type}
	m.Define(g, typ).Attrs = old.Attrs
	return g
}
