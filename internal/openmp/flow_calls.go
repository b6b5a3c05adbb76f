package openmp

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

func (g *flow) addCall(f *function, call *ir.Value) {
	entry, callee := entryOf(f.Func, call), g.functionAt(f, call.Args[0])
	if callee != nil {
		g.connect(g.first[callee.Index], g.of(f, call))
	}
	isKnown := callee != nil && call.AuxType() == callee.ValueType && !callee.Linkage.IsReplaceable()
	for i, arg := range call.Args[1:] {
		if !arg.Type.IsPointer() || arg.IsConstant() {
			continue
		}
		if align := call.Interface().Param(i).Get("align"); align != nil {
			g.claim(g.of(f, arg), align.Int)
		}
		switch {
		case isKnown && i < len(callee.Params):
			g.pass(f, arg, g.parameter(callee, i))
		case isFork(entry) && i+1 == forkArguments:
			g.addRegion(f, arg, g.regionOf(f, call))
		case entry == freeShared && entryOf(f.Func, intake.WithoutCasts(arg)) == allocShared, keepsPointersInThread(entry):
		case entry != freeShared && promisesPrivacy(f.Func, call, i):
			g.expose(arg)
		default:
			g.escape(f, arg)
		}
	}
}

func (g *flow) parameter(f *function, i int) int32 {
	n := g.of(f, f.Params[i])
	if align := f.Param(i).Get("align"); align != nil {
		g.claim(n, align.Int)
	}
	return n
}

// addRegion connects the words of a fork's array of arguments to the region's parameters.
func (g *flow) addRegion(f *function, arguments *ir.Value, region *function) {
	alloca, offset := g.locate(arguments)
	if alloca == nil || offset != 0 || region == g.unknown || region.Linkage.IsReplaceable() {
		g.escape(f, arguments)
		return
	}
	for i := regionNumbers; i < len(region.Params); i++ {
		n := g.wordNode(word{alloca, int64(i - regionNumbers)})
		if g.nodes[n].exits |= toRegion; region.Params[i].Type.IsPointer() {
			g.connect(n, g.parameter(region, i))
		} else {
			g.show(n)
		}
	}
}

// promisesPrivacy reports whether attributes say that a callee does not keep an argument, and cannot lend it to
// another thread either, for which it would have to synchronize.
func promisesPrivacy(f *ir.Func, call *ir.Value, i int) bool {
	faces := []*ir.Interface{call.Interface()}
	if callee := f.Callee(call); callee != nil {
		faces = append(faces, &callee.Interface)
	}
	isAlone, forgets := false, false
	for _, face := range faces {
		isAlone = isAlone || face != nil && face.Attrs.Has("nosync")
		forgets = forgets || face.Param(i).Value("captures") == "none"
	}
	return isAlone && forgets
}
