package inline

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// isDiscardable reports whether a global may go if nothing in the module uses it.
func isDiscardable(g *ir.Global) bool {
	if g.Func != nil && g.Func.IsKernel() {
		return false
	}
	return g.Linkage.IsLocal() || g.Comdat == "" && (g.Linkage == ir.LinkOnce || g.Linkage == ir.LinkOnceODR) || g.Linkage == ir.AvailableExternally
}

// eachGlobalIn visits the globals that a constant names.
func eachGlobalIn(m *ir.Module, c *ir.Value, visit func(*ir.Global)) {
	if c.Op == ir.OpGlobal {
		visit(m.Globals[c.Aux])
	}
	for _, arg := range c.Args {
		if arg.Block == nil {
			eachGlobalIn(m, arg, visit)
		}
	}
}

// eachGlobalOf visits the globals that a function names, with or without those that it merely calls.
func eachGlobalOf(f *ir.Func, callees bool, visit func(*ir.Global)) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			args := v.Args
			if v.Op == ir.OpCall && !callees && args[0].Op == ir.OpGlobal {
				args = args[1:]
			}
			for _, arg := range args {
				if arg.Block == nil && arg.Op != ir.OpConst {
					eachGlobalIn(f.Module, arg, visit)
				}
			}
		}
	}
}

// RemoveDeadGlobals deletes the functions and variables that cannot be reached from what the module exports.
func RemoveDeadGlobals(m *ir.Module) {
	if !slices.ContainsFunc(m.Globals, isDiscardable) {
		return
	}
	reached := make([]bool, len(m.Globals))
	var work []*ir.Global
	reach := func(g *ir.Global) {
		if !reached[g.Index] {
			reached[g.Index], work = true, append(work, g)
		}
	}
	for _, g := range m.Globals {
		if g.Kind != ir.Deleted && !isDiscardable(g) {
			reach(g)
		}
	}
	for n := 0; n < len(work); n++ {
		if g := work[n]; g.Func != nil {
			eachGlobalOf(g.Func, true, reach)
		} else if g.Init != nil {
			eachGlobalIn(m, g.Init, reach)
		}
	}
	for _, g := range m.Globals {
		if !reached[g.Index] {
			g.Kind = ir.Deleted
		}
	}
}
