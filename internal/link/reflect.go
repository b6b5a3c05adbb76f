package link

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// oldestSM is what the interpreter says that it is.
const oldestSM = 75

func isReflect(g *ir.Global) bool {
	return g != nil && g.Kind == ir.Function && (g.Name == "__nvvm_reflect" || g.Name == "__nvvm_reflect_ocl" || g.Name == "llvm.nvvm.reflect")
}

// reflect answers a call of __nvvm_reflect (NVPTXUsage, "Reflection Parameters"), and reports whether it is one.
// As with nvcc, division and square root are exact unless the module says otherwise.
func (l *linker) reflect(f *ir.Func, call *ir.Value, loaded func(*ir.Global) *ir.Global) (answer uint64, ok bool) {
	if !isReflect(f.GlobalOf(call.Args[0])) {
		return 0, false
	}
	g := f.GlobalOf(intake.WithoutCasts(call.Args[len(call.Args)-1]))
	if g == nil || loaded(g).Init == nil || g.Init.Op != ir.OpData || call.Type != ir.I32 {
		f.Refuse(call, "__nvvm_reflect must take a constant string and give an i32")
	}
	switch question, _, _ := strings.Cut(string(g.Init.Notes.Data), "\x00"); question {
	case "__CUDA_ARCH":
		if l.Chip == nil {
			return 10 * oldestSM, true
		}
		return 10 * uint64(l.Chip.SM), true
	case "__CUDA_FTZ":
		return l.m.Flag("nvvm-reflect-ftz", 0), true
	case "__CUDA_PREC_SQRT":
		return l.m.Flag("nvvm-reflect-prec-sqrt", 1), true
	case "__CUDA_PREC_DIV":
		return l.m.Flag("nvvm-reflect-prec-div", 1), true
	}
	return 0, true
}

// reflectInModule answers the module's own questions.
func (l *linker) reflectInModule() {
	if !slices.ContainsFunc(l.m.Globals, isReflect) {
		return
	}
	for _, f := range l.m.Definitions() {
		for _, b := range f.Blocks {
			for _, v := range b.Values {
				if v.Op != ir.OpCall {
					continue
				}
				if answer, ok := l.reflect(f, v, func(g *ir.Global) *ir.Global { return g }); ok {
					v.ReplaceWith(f.Const(v.Type, answer))
				}
			}
		}
		f.Sweep()
	}
}
