package loop

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/clone"
)

// The most that all the iterations of a loop may cost, after their constants are folded.
const (
	plainLimit  = 300
	globalLimit = 600   // when it indexes global memory: the loads of several iterations can wait together
	sharedLimit = 1000  // when it indexes shared memory: offsets fold into accesses, and those can be joined
	arrayLimit  = 3000  // when it indexes an alloca, which can then be kept in registers
	askedLimit  = 20000 // when a pragma asks for it
	mostTrips   = 1024

	largestArray = 1024 // bytes of an alloca that is worth the registers
	mostValues   = 1 << 18
)

// Unroll replaces loops by straight code, where constants decide how often they run, and deletes those that
// do nothing. It takes one level of a nest at a time.
//
// It needs no formula for the number of iterations: it runs the loop on its constants until that ends or has
// cost too much, which also covers counters that shift and tests that read constant phis.
func (t *Transformer) Unroll(s *analysis.Set) bool {
	return t.transform(s, false, func(l loop) bool { return t.unroll(l) || t.delete(l) })
}

func (t *Transformer) unroll(l loop) bool {
	if l.hint("llvm.loop.unroll.disable") != nil || t.NumValues() > mostValues || !t.endsWithin(l, t.limitFor(l)) {
		return false
	}
	t.detach(l)
	for t.iterate(l) {
	}
	t.Forget(l.Blocks)
	return true
}

// iterate appends one iteration. If another can follow, it leaves the Builder and the bindings ready for that.
func (t *Transformer) iterate(l loop) (repeats bool) {
	t.Copy(clone.Region{Blocks: l.Blocks})
	var back clone.Departure
	for _, d := range t.Departures {
		if d.To.Block == l.Header {
			back, repeats = d, true
		} else {
			t.Land(d)
		}
	}
	if repeats {
		t.Continue(back)
		t.Arrive(back.To)
	}
	return repeats
}

// endsWithin runs the loop on its constants.
func (t *Transformer) endsWithin(l loop, limit int) bool {
	if !l.Innermost && slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return t.cycles.Of(b).Irreducible }) {
		return false
	}
	defer t.Forget(l.Blocks)
	t.Arrive(l.entry())
	for range mostTrips {
		estimate := t.Measure(clone.Region{Blocks: l.Blocks}, limit)
		if limit -= estimate.Cost; limit < 0 || estimate.Repeats && !estimate.Counted {
			return false
		}
		if !estimate.Repeats {
			return true
		}
		t.Arrive(l.back())
		// A phi that stands for another must not take on that one's next value.
		for _, phi := range l.Header.Phis() {
			if !t.Of(phi).IsConstant() {
				t.Bind(phi, nil)
			}
		}
	}
	return false
}

func (l loop) isAskedToUnroll() bool {
	return l.hint("llvm.loop.unroll.enable") != nil || l.hint("llvm.loop.unroll.full") != nil
}

func (t *Transformer) limitFor(l loop) int {
	if l.isAskedToUnroll() {
		return askedLimit
	}
	limit := plainLimit
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if v.Op != ir.OpGEP || !slices.ContainsFunc(v.Args[1:], func(index *ir.Value) bool { return l.leadsTo(index, indexDepth) }) {
				continue
			}
			switch object := t.facts.Object(v); {
			case object.Op == ir.OpAlloca:
				if size, _ := t.AllocaSize(object); size <= largestArray {
					return arrayLimit
				}
			case object.Type.Space() == ir.Private:
				return arrayLimit
			case object.Type.Space() == ir.Shared && l.Innermost:
				limit = sharedLimit
			case l.Innermost:
				limit = max(limit, globalLimit)
			}
		}
	}
	return limit
}

// indexDepth is how much arithmetic may lie between a counter and an address.
const indexDepth = 8

// leadsTo reports whether a short chain of arithmetic leads from a phi of the loop's header to v.
func (l loop) leadsTo(v *ir.Value, depth int) bool {
	if depth <= 0 || l.isInvariant(v) || !v.IsPure() {
		return v.Op == ir.OpPhi && v.Block == l.Header
	}
	return slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return l.leadsTo(arg, depth-1) })
}

// delete removes a loop that is known to end and does nothing.
func (t *Transformer) delete(l loop) bool {
	if _, ok := l.counted(); !ok || !l.Innermost {
		return false
	}
	exit := l.latch.Succs[0]
	if exit.Block == l.Header {
		exit = l.latch.Succs[1]
	}
	if l.any(outlastsLoop) || slices.ContainsFunc(exit.Block.Phis(), func(phi *ir.Value) bool { return !l.isInvariant(phi.Args[exit.Index]) }) {
		return false
	}
	t.detach(l)
	t.Land(clone.Departure{From: t.Block, Edge: -1, To: exit})
	t.Forget(l.Blocks[:1])
	return true
}

// outlastsLoop reports whether v has an effect on what follows. Of the hints, only the start of a lifetime has.
func outlastsLoop(v *ir.Value) bool {
	return v.Op == ir.OpLifetimeStart || v.HasSideEffects() && !v.Op.Any(ir.Terminates|ir.Hint)
}
