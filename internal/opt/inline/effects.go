package inline

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/memory"
)

// inferEffects gives a function the attributes that say that it writes nothing, reads nothing, or always
// returns, for the calls of it that stay. Its own allocas do not count.
func inferEffects(s *analysis.Set) {
	f := s.Func
	if f.Linkage.IsReplaceable() {
		return
	}
	reads, writes, returns := false, false, len(f.Blocks) == 1 || len(s.Cycles().All) == 0
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op.Any(ir.Hint) || v.IsPlainAccess() && s.Object(v.Args[0]).Op == ir.OpAlloca {
				continue
			}
			reads = reads || s.MayRead(v)
			writes = writes || s.MayWrite(v) || v.Op == ir.OpLoad && v.HasSideEffects()
			returns = returns && !memory.MayStop(s, v)
		}
	}
	if !writes && !f.Attrs.Has("memory") {
		effects := "none"
		if reads {
			effects = "read"
		}
		f.Attrs = append(slices.Clip(f.Attrs), ir.Attr{Key: "memory", Value: effects})
	}
	if returns && !f.Attrs.Has("willreturn") {
		f.Attrs = append(slices.Clip(f.Attrs), ir.Attr{Key: "willreturn"})
	}
}
