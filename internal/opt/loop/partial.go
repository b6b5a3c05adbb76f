package loop

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/cost"
	"github.com/simtc/simtc/internal/target"
)

const (
	partialLimit = 240 // the most that the body may cost afterwards, unless a pragma gives the factor
	smallBody    = 30  // one that does little but wait for its loads
	mostFactor   = 32
)

// UnrollPartly makes counted loops do several iterations at a time, so that their loads overlap. It expects
// rotated loops. Where the factor does not divide a constant number of iterations, it acts only on small loops, or
// if a pragma asks, and the loop stays behind its unrolled copy to do the rest.
func (t *Transformer) UnrollPartly(s *analysis.Set) bool {
	return t.transform(s, false, t.unrollPartly)
}

func (t *Transformer) unrollPartly(l loop) bool {
	c, ok := l.counted()
	if !ok || !l.Innermost || l.hint("llvm.loop.unroll.disable") != nil {
		return false
	}
	size := max(cost.OfBlocks(l.Blocks), 1)
	most := uint64(min(partialLimit/size, mostFactor))
	given, isGiven := l.hint("llvm.loop.unroll.count").Bits(1)
	if isGiven {
		most = min(given, uint64(askedLimit/size))
	} else if !l.isAskedToUnroll() && (len(l.Blocks) > 1 || !l.any(func(v *ir.Value) bool { return v.Op == ir.OpLoad })) {
		return false
	}
	if trips := c.trips(); trips != 0 {
		for factor := min(most, trips); factor > 1 && (!isGiven || factor == min(most, trips)); factor-- {
			if trips%factor == 0 {
				t.repeatBody(l, c, int(factor), false)
				return true
			}
		}
	}
	if !isGiven && !l.isAskedToUnroll() && (size > smallBody || !t.loadsCanOverlap(l)) || l.hint("llvm.loop.unroll.runtime.disable") != nil {
		return false
	}
	// Lanes that leave the copy at different times would meet again in the rest, and so in other company.
	if most < 2 || c.phi.Type.Bits() < 32 || c.stride.Signed() != int64(int16(c.stride.Aux)) || l.any(isUnique) {
		return false
	}
	if !isGiven {
		most = min(most&^1, 4)
	}
	t.repeatBody(l, c, int(most), true)
	return true
}

// loadsCanOverlap reports whether a loop loads from global memory at addresses that its phis give, and writes nothing
// that the next iteration's loads would have to wait for. For NVIDIA, ptxas unrolls such loops.
func (t *Transformer) loadsCanOverlap(l loop) bool {
	isOwn := func(access *ir.Value) bool {
		space := access.Args[0].Type.Space()
		return space == ir.Shared || space == ir.Private
	}
	return t.Module.Vendor == target.AMD &&
		l.any(func(v *ir.Value) bool { return v.Op == ir.OpLoad && !isOwn(v) && l.leadsTo(v.Args[0], indexDepth) }) &&
		!l.any(func(v *ir.Value) bool { return outlastsLoop(v) && (v.Op != ir.OpStore || !isOwn(v)) })
}

// repeatBody builds a new loop whose body is several iterations of the old one, with no test between them.
func (t *Transformer) repeatBody(l loop, c count, factor int, keepsRest bool) {
	phis := l.Header.Phis()
	t.detach(l)
	top := t.NewBlock()
	t.Jump(top)
	t.Block, t.values = top, t.values[:0]
	for _, phi := range phis {
		t.values = append(t.values, t.Emit(ir.OpPhi, phi.Type, 0, t.Of(phi)))
	}
	for i, phi := range phis {
		t.Bind(phi, t.values[i])
	}
	if keepsRest {
		t.leaveForRest(l, c, factor)
	}

	end := l.latch.Terminator()
	test := end.Args[0]
	end.SetArg(0, t.Bool(l.latch.Succs[0].Block == l.Header))
	for i := range factor {
		if i == factor-1 && !keepsRest {
			end.SetArg(0, test)
		}
		t.iterate(l)
	}
	end.SetArg(0, test)
	t.Jump(top)
	for i, phi := range phis {
		t.values[i].AddArg(t.Of(phi))
	}
	t.Forget(l.Blocks)
}

// leaveForRest branches to the old loop unless more than factor iterations remain.
func (t *Transformer) leaveForRest(l loop, c count, factor int) {
	low, high, stride := t.Of(c.phi), c.bound, c.stride.Signed()
	if stride < 0 {
		low, high, stride = high, low, -stride
	}
	enough := t.Compare(ir.UGT, t.Op(ir.OpSub, high, low), t.Const(low.Type, uint64(stride)*uint64(factor)))
	if c.while != ir.NE {
		enough = t.Op(ir.OpAnd, enough, t.Compare(c.while, t.Of(c.phi), c.bound))
	}
	body := t.NewBlock()
	t.Branch(enough, body, l.Header)
	for i, phi := range l.Header.Phis() {
		phi.AddArg(t.values[i])
	}
	t.Block = body
}
