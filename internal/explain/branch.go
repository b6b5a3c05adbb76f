package explain

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// listBranches lists the divergent branches, and the copies of one once.
func (s *subject) listBranches() {
	s.Branches = []Branch{}
	type key struct {
		Location
		kind string
	}
	cycles, index := s.facts.Cycles(), map[key]int{}
	causes, sizes := findCauses(&s.facts), s.dominatedSizes()
	for _, b := range cycles.Order {
		if !s.facts.Uniformity().DivergentBranch(b) {
			continue
		}
		end := b.Terminator()
		branch := Branch{Location: s.locate(end), cycle: cycles.Of(b), depth: cycles.Depth(b), splits: s.splits(end)}
		isAtomic := s.site(end).op == ir.OpAtomicRMW
		if c := cycles.Of(b); c != nil && slices.ContainsFunc(b.Succs, func(e ir.Edge) bool { return !c.Contains(e.Block) }) {
			branch.Kind, branch.Instructions = Loop, []int{0}
			for _, member := range c.Blocks {
				branch.Instructions[0] += s.Graph[cycles.Position(member)].Instructions
			}
			if isAtomic {
				branch.Kind = RetryLoop
			} else if s.eachTest(end, s.isStrided) {
				branch.Kind = StridedLoop
			}
		} else if isAtomic {
			continue // it picks the lane that acts for the wave
		} else {
			branch.Kind, branch.Instructions = Choice, sizes(b)
			if slices.Min(branch.Instructions) <= trivialSide && s.eachTest(end, s.isBound) {
				branch.Kind = BoundsCheck
			}
		}
		like := key{branch.Location.sourceLine(), branch.Kind}
		if _, ok := index[like]; !ok {
			s.follow(&branch, causes, end)
			index[like], s.Branches = len(s.Branches), append(s.Branches, branch)
		} else if first := &s.Branches[index[like]]; slices.Min(branch.Instructions) > slices.Min(first.Instructions) {
			first.Instructions = branch.Instructions
		}
		s.Branches[index[like]].Copies++
	}
}

// trivialSide is the instructions that it takes to change masks and to return.
const trivialSide = 4

// dominatedSizes returns a function that counts, for each successor of a block, the instructions that only it leads to.
func (s *subject) dominatedSizes() func(*ir.Block) []int {
	tree, before := s.facts.Dominators(), []int{0}
	for i, b := range tree.Preorder() {
		before = append(before, before[i]+s.Graph[s.facts.Cycles().Position(b)].Instructions)
	}
	return func(b *ir.Block) []int {
		sizes := make([]int, len(b.Succs))
		for i, e := range b.Succs {
			isOnlyEntry := !slices.ContainsFunc(e.Block.Preds, func(p ir.Edge) bool { return p.Block != b && !tree.Dominates(e.Block, p.Block) })
			if first, end := tree.Span(e.Block); isOnlyEntry && !tree.Dominates(e.Block, b) {
				sizes[i] = before[end] - before[first]
			}
		}
		return sizes
	}
}

func (s *subject) splits(branch *ir.Value) bool {
	return slices.ContainsFunc(s.wave.trials[:], func(t trial) bool { return len(t.get(branch.Args[0], branch.Block)) != 1 })
}

// eachTest reports whether the divergent parts of a condition are all comparisons of which something holds. That is
// given, for each trial, the difference of their operands.
func (s *subject) eachTest(branch *ir.Value, holds func(test *ir.Value, differences []row) bool) bool {
	const mostParts = 16
	for parts, i := []*ir.Value{branch.Args[0]}, 0; i < len(parts); i++ {
		switch v := parts[i]; {
		case !s.facts.Uniformity().DivergentAt(v, branch.Block):
		case v.Type != ir.I1 || len(parts) > mostParts:
			return false
		case v.Op == ir.OpAnd, v.Op == ir.OpOr, v.Op == ir.OpXor, v.Op == ir.OpSelect, v.Op == ir.OpFreeze:
			parts = append(parts, v.Args...)
		case v.Op != ir.OpICmp:
			return false
		default:
			if differences := s.differences(v); differences == nil || !holds(v, differences) {
				return false
			}
		}
	}
	return true
}

func (s *subject) differences(test *ir.Value) (rows []row) {
	for _, t := range s.wave.trials {
		x, y := t.get(test.Args[0], test.Block), t.get(test.Args[1], test.Block)
		if x == nil || y == nil {
			return nil
		}
		rows = append(rows, t.each(t.lanes, func(lane int) uint64 {
			return uint64(ir.SignExtend(x.at(lane)-y.at(lane), min(test.Args[0].Type.Bits(), 64)))
		}))
	}
	return rows
}

// isBound recognizes i < n, where i comes from the thread's id alone and the same way in every trial.
func (s *subject) isBound(test *ir.Value, differences []row) bool {
	u := s.facts.Uniformity()
	return !test.Predicate().IsEquality() && u.Divergent(test.Args[0]) != u.Divergent(test.Args[1]) &&
		!slices.ContainsFunc(differences, func(r row) bool { return !s.areParallel(r, differences[0]) })
}

// isStrided recognizes the test of for (i = id; i < n; i += step), in which the lanes lie within one step.
func (s *subject) isStrided(_ *ir.Value, differences []row) bool {
	for trial := range slices.Chunk(differences, trips) {
		first, second := trial[0], trial[1]
		step, lowest, highest := int64(second[0]-first[0]), int64(first[0]), int64(first[0])
		for _, x := range first {
			lowest, highest = min(lowest, int64(x)), max(highest, int64(x))
		}
		if !s.areParallel(first, second) || !s.areParallel(first, trial[2]) || highest-lowest > max(step, -step) {
			return false
		}
	}
	return true
}

// areParallel reports whether two rows differ by the same amount in every lane.
func (s *subject) areParallel(a, b row) bool {
	return len(s.wave.each(s.wave.lanes, func(lane int) uint64 { return a.at(lane) - b.at(lane) })) == 1
}
