package spaces

import (
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// overloadedOnSpace lists the intrinsics whose first argument can be in any space, and that stay calls in a module
// that is to be written back. For a compilation the reader expands them.
var overloadedOnSpace = [...]struct {
	prefix      string
	volatileArg int // counting the callee
}{
	{"llvm.objectsize.", 0}, {"llvm.is.constant.", 0}, {"llvm.amdgcn.atomic.inc.", 5}, {"llvm.amdgcn.atomic.dec.", 5},
	{"llvm.amdgcn.ds.fadd.", 5}, {"llvm.amdgcn.flat.atomic.", 0},
}

func isOverloaded(g *ir.Global, call *ir.Value) bool {
	for _, in := range overloadedOnSpace {
		if g.Kind == ir.Function && strings.HasPrefix(g.Name, in.prefix) && strings.Contains(g.Name, ".p0") {
			return call == nil || in.volatileArg == 0 || in.volatileArg < len(call.Args) && call.Args[in.volatileArg].Is(0)
		}
	}
	return false
}

// redeclareIntrinsics gives the calls of such intrinsics the declaration for their pointer's space, which only a
// module pass can add. It casts the pointer, and the Inferrer then finds that cast needless.
func redeclareIntrinsics(m *ir.Module, chip *target.Chip) {
	if !slices.ContainsFunc(m.Globals, func(g *ir.Global) bool { return isOverloaded(g, nil) }) {
		return
	}
	var n Inferrer
	var set analysis.Set
	for _, f := range m.Definitions() {
		set.Reset(f, chip)
		n.collect(&set)
		n.solve()
		for _, b := range set.Order() {
			for _, v := range n.build.Begin(b) {
				if v.Op == ir.OpCall && f.Callee(v) != nil && isOverloaded(f.Callee(v).Global, v) && len(v.Args) > 1 && isFlat(v.Args[1].Type) {
					n.redeclare(v)
				}
				n.build.Keep(v)
			}
		}
	}
}

func (n *Inferrer) redeclare(call *ir.Value) {
	b := n.beliefIn(call.Args[1])
	if !b.isSpecific() || b.fidelity != exact {
		return
	}
	f := n.set.Func
	m, old := f.Module, f.Callee(call)
	name := strings.Replace(old.Name, ".p0", ".p"+strconv.Itoa(int(b.space)), 1)
	g := m.Lookup(name)
	if g == nil {
		signature := slices.Clone(m.Types.Composite(call.AuxType()).Elems)
		signature[1] = n.pointer(b.space)
		g = m.Add(&ir.Global{Name: name, Type: old.Type, Qualifiers: old.Qualifiers})
		m.Define(g, m.Types.Func(signature, false)).Interface = old.Interface
	}
	call.SetArg(0, f.Address(g))
	call.SetArg(1, n.cast(call.Args[1], n.pointer(b.space)))
	call.Aux = uint64(g.ValueType)
}
