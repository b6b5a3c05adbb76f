package explain

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// findCauses returns, for each divergent value, the one before it on a shortest way from the thread's x id. Where there
// is none, the way is from another id, or else from any source of divergence. A source is its own cause.
func findCauses(facts *analysis.Set) []*ir.Value {
	f, u := facts.Func, facts.Uniformity()
	causes, effects := make([]*ir.Value, f.NumValues()), make([][]*ir.Value, f.NumValues())
	var xs, ids, others []*ir.Value
	for _, v := range slices.Concat(f.Params, slices.Collect(instructions(facts.Cycles().Order))) {
		if !u.Divergent(v) {
			continue
		}
		reasons := reasonsFor(facts, v)
		for _, reason := range reasons {
			effects[reason.ID] = append(effects[reason.ID], v)
		}
		switch {
		case v.Op == ir.OpWorkitemIDX:
			xs = append(xs, v)
		case isThreadID(v):
			ids = append(ids, v)
		case reasons == nil:
			others = append(others, v)
		}
	}
	for _, queue := range [...][]*ir.Value{xs, ids, others} {
		for _, source := range queue {
			causes[source.ID] = source
		}
		for ; len(queue) > 0; queue = queue[1:] {
			for _, effect := range effects[queue[0].ID] {
				if causes[effect.ID] == nil {
					causes[effect.ID], queue = queue[0], append(queue, effect)
				}
			}
		}
	}
	return causes
}

// reasonsFor returns the arguments and the branches that make a value divergent.
func reasonsFor(facts *analysis.Set, v *ir.Value) (reasons []*ir.Value) {
	u := facts.Uniformity()
	for _, arg := range v.Args {
		if u.Divergent(arg) {
			reasons = append(reasons, arg)
		} else if left := u.LeftDivergently(arg, v.Block); left != nil {
			reasons = append(reasons, nearestParting(facts, left.Blocks[len(left.Blocks)-1], left.Header)...)
		}
	}
	if v.Op == ir.OpPhi && len(v.Args) > 1 {
		for _, pred := range v.Block.Preds {
			if parting := nearestParting(facts, pred.Block, facts.Dominators().Idom(v.Block)); reasons == nil || !isHeader(facts, v.Block) {
				reasons = append(reasons, parting...)
			}
		}
	}
	return reasons
}

func isHeader(facts *analysis.Set, b *ir.Block) bool {
	c := facts.Cycles().Of(b)
	return c != nil && c.Header == b
}

// nearestParting returns the first divergent branch up the dominator tree from one block to another, if any.
func nearestParting(facts *analysis.Set, from, to *ir.Block) []*ir.Value {
	const farthest = 32
	for b, n := from, 0; b != nil && n < farthest; b, n = facts.Dominators().Idom(b), n+1 {
		if facts.Uniformity().DivergentBranch(b) {
			return []*ir.Value{b.Terminator()}
		} else if b == to {
			break
		}
	}
	return nil
}

// follow lists the lines from a branch's condition back to its cause. A long chain loses its middle.
func (s *subject) follow(b *Branch, causes []*ir.Value, branch *ir.Value) {
	const head, tail = 8, 4
	v := branch
	for causes[v.ID] != nil && causes[v.ID] != v {
		v = causes[v.ID]
		at := s.site(v)
		if v.Op == ir.OpLoad && b.loaded.File == "" {
			b.loaded = at.Location
		}
		if at.isBorrowed || slices.ContainsFunc(b.Chain, func(step Step) bool { return step.Location.sourceLine() == at.sourceLine() }) {
			continue
		}
		if len(b.Chain) == head+tail {
			b.Chain = slices.Delete(b.Chain, head, head+1)
		}
		b.Chain = append(b.Chain, Step{at.Location, s.input.quote(at.Location)})
	}
	if b.Cause, b.isCertain = describeSource(v), isThreadID(v) || v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg; b.Chain == nil {
		b.Chain = []Step{{b.Location, s.input.quote(b.Location)}}
	} else if s.site(branch).isBorrowed {
		b.Location = b.Chain[0].Location
	}
}

func describeSource(v *ir.Value) string {
	switch v.Op {
	case ir.OpWorkitemIDX, ir.OpWorkitemIDY, ir.OpWorkitemIDZ:
		return "the thread's " + string("xyz"[v.Op-ir.OpWorkitemIDX]) + " id"
	case ir.OpLaneID, ir.OpMbcntLo, ir.OpMbcntHi:
		return "the lane's number"
	case ir.OpParam:
		return "a parameter, in which lanes may differ"
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		return "the result of an atomic"
	case ir.OpLoad:
		return "a load that may be from private memory"
	case ir.OpCall:
		return "the result of a call"
	case ir.OpPhi, ir.OpCondBr, ir.OpSwitch:
		return "lanes that have come by different ways"
	}
	return "the result of " + v.Op.String()
}
