package cfg

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// maxChain is the number of ranges up to which testing each is no worse than searching. A wave whose lanes
// differ runs both sides of every split, so the tree is kept shallow.
const maxChain = 4

// A caseRange sends the values from low to high, read as signed, to a target.
type caseRange struct {
	low, high int64
	target    ir.Edge // of the switch; its index finds the arguments of phis
}

// LowerSwitches turns each switch into a balanced tree of comparisons. Neighbouring cases with one target become
// a range, no test repeats what the tests above it or the known bits have shown, and the values for which the
// default is unreachable join their neighbours.
func (n *Normalizer) LowerSwitches(s *analysis.Set) {
	lowered := false
	for _, b := range s.Func.Blocks {
		if b.Terminator().Op == ir.OpSwitch {
			n.lowerSwitch(s, b)
			lowered = true
		}
	}
	if lowered {
		removeUnreachable(s)
	}
}

// lowerSwitch leaves the old edges on an unreachable block.
func (n *Normalizer) lowerSwitch(s *analysis.Set, b *ir.Block) {
	old := b.Terminator()
	x := old.Args[0]
	known := s.KnownBits(x)
	b.Values = b.Values[:len(b.Values)-1]
	n.build.Func, n.build.Block, n.build.Pos = s.Func, b, old.Pos
	spent := n.build.Split()
	spent.Insert(0, old)
	tree := switchTree{&n.build, x, spent.Succs[0]}
	if x.Type.Bits() > 64 || slices.ContainsFunc(old.Args[1:], func(c *ir.Value) bool { return c.Op != ir.OpConst }) {
		for i, c := range old.Args[1:] {
			tree.nextTest()
			tree.branch(tree.Compare(ir.EQ, x, c), spent.Succs[i+1])
		}
		tree.jump(tree.fallback)
		return
	}
	low, high := known.SignedRange(x.Type.Bits())
	tree.search(n.rangesOf(spent, low, high), low, high)
}

func (n *Normalizer) rangesOf(b *ir.Block, low, high int64) []caseRange {
	fallback := b.Succs[0].Block
	n.ranges = n.ranges[:0]
	for i, c := range b.Terminator().Args[1:] {
		if value, target := c.Signed(), b.Succs[i+1]; low <= value && value <= high && !sameEdge(target, b.Succs[0]) {
			n.ranges = append(n.ranges, caseRange{value, value, target})
		}
	}
	slices.SortFunc(n.ranges, func(a, b caseRange) int { return cmp.Compare(a.low, b.low) })
	// The default can be the switch's own block, which has no terminator now.
	if rest := fallback.Values[len(fallback.Phis()):]; len(n.ranges) > 0 && len(rest) > 0 && rest[0].Op == ir.OpUnreachable {
		n.ranges[0].low, n.ranges[len(n.ranges)-1].high = low, high
		for i, next := range n.ranges[1:] {
			n.ranges[i].high = next.low - 1
		}
	}
	merged := n.ranges[:0]
	for _, r := range n.ranges {
		if last := len(merged) - 1; last >= 0 && merged[last].high == r.low-1 && sameEdge(merged[last].target, r.target) {
			merged[last].high = r.high
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// sameEdge reports whether it makes no difference which of two edges is taken.
func sameEdge(a, b ir.Edge) bool {
	return a.Block == b.Block && !slices.ContainsFunc(a.Block.Phis(), func(phi *ir.Value) bool { return phi.Args[a.Index] != phi.Args[b.Index] })
}

type switchTree struct {
	*ir.Builder
	x        *ir.Value
	fallback ir.Edge
}

// search ends the current block, in which x is from low to high.
func (t switchTree) search(ranges []caseRange, low, high int64) {
	if len(ranges) <= maxChain {
		t.chain(ranges, low, high)
		return
	}
	half := len(ranges) / 2
	pivot, below, above := ranges[half].low, t.NewBlock(), t.NewBlock()
	t.Branch(t.compare(ir.SLT, pivot), below, above)
	t.Block = below
	t.search(ranges[:half], low, pivot-1)
	t.Block = above
	t.search(ranges[half:], pivot, high)
}

// chain branches once for each target.
func (t switchTree) chain(ranges []caseRange, low, high int64) {
	last := t.fallback
	if covers(ranges, low, high) {
		last = ranges[len(ranges)-1].target
	}
	for i, r := range ranges {
		sameTarget := func(other caseRange) bool { return sameEdge(other.target, r.target) }
		if sameEdge(r.target, last) || slices.ContainsFunc(ranges[:i], sameTarget) {
			continue
		}
		t.nextTest()
		test := t.within(r, low, high)
		for _, other := range ranges[i+1:] {
			if sameTarget(other) {
				test = t.Op(ir.OpOr, test, t.within(other, low, high))
			}
		}
		t.branch(test, r.target)
		if r.low == low {
			low = r.high + 1
		}
	}
	t.jump(last)
}

func covers(ranges []caseRange, low, high int64) bool {
	for _, r := range ranges {
		if r.low != low {
			return false
		}
		low = r.high + 1
	}
	return len(ranges) > 0 && low-1 == high
}

func (t switchTree) within(r caseRange, low, high int64) *ir.Value {
	switch {
	case r.low == r.high:
		return t.compare(ir.EQ, r.low)
	case r.low == low:
		return t.compare(ir.SLT, r.high+1)
	case r.high == high:
		return t.compare(ir.SGT, r.low-1)
	}
	offset := t.x
	if r.low != 0 {
		offset = t.OpConst(ir.OpAdd, t.x, uint64(-r.low))
	}
	return t.Compare(ir.ULT, offset, t.Const(t.x.Type, uint64(r.high-r.low+1)))
}

func (t switchTree) compare(p ir.Predicate, c int64) *ir.Value {
	return t.Compare(p, t.x, t.Const(t.x.Type, uint64(c)))
}

// branch leaves the block open: its second successor is whatever comes next.
func (t switchTree) branch(test *ir.Value, target ir.Edge) {
	t.Emit(ir.OpCondBr, ir.Void, 0, test)
	t.link(target)
}

func (t switchTree) isOpen() bool { return len(t.Block.Succs) > 0 }

// nextTest makes room for another test.
func (t switchTree) nextTest() {
	if t.isOpen() {
		next := t.NewBlock()
		t.Block.AddSucc(next)
		t.Block = next
	}
}

func (t switchTree) jump(target ir.Edge) {
	if !t.isOpen() {
		t.Emit(ir.OpBr, ir.Void, 0)
	}
	t.link(target)
}

func (t switchTree) link(target ir.Edge) {
	t.Block.AddSucc(target.Block)
	for _, phi := range target.Block.Phis() {
		phi.AddArg(phi.Args[target.Index])
	}
}
