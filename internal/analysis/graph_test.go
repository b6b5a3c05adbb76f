package analysis_test

import (
	"slices"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg/cfgtest"
	"github.com/simtc/simtc/internal/ir"
)

// reaches searches for a path of at least one edge that stays within the blocks allowed.
func reaches(from, to *ir.Block, allowed func(*ir.Block) bool) bool {
	seen := []*ir.Block{from}
	for i := 0; i < len(seen); i++ {
		for _, e := range seen[i].Succs {
			if e.Block == to && allowed(to) {
				return true
			}
			if allowed(e.Block) && !slices.Contains(seen, e.Block) {
				seen = append(seen, e.Block)
			}
		}
	}
	return false
}

func TestDominatorsMeetTheirDefinition(t *testing.T) {
	for seed := range uint64(300) {
		s := cfgtest.Read(t, "gfx900", cfgtest.RandomKernel(seed, false))
		tree, entry := s.Dominators(), s.Func.Entry()
		for _, a := range s.Order()[1:] {
			frontier := slices.Collect(s.Frontiers().Of(a))
			for _, b := range s.Order()[1:] {
				want := !reaches(entry, b, func(other *ir.Block) bool { return other != a })
				if tree.Dominates(a, b) != want {
					t.Fatalf("seed %d: %s dominates %s is not %v", seed, a.Name, b.Name, want)
				}
				borders := (a == b || !want) && slices.ContainsFunc(b.Preds, func(e ir.Edge) bool { return tree.Dominates(a, e.Block) })
				if slices.Contains(frontier, b) != borders {
					t.Fatalf("seed %d: the frontier of %s is wrong about %s", seed, a.Name, b.Name)
				}
			}
			if first, _ := tree.Span(a); tree.Preorder()[first] != a || !tree.Dominates(tree.Idom(a), a) || tree.Depth(a) != tree.Depth(tree.Idom(a))+1 {
				t.Fatalf("seed %d: %s is misplaced in the tree", seed, a.Name)
			}
		}
	}
}

func TestCyclesMeetTheirDefinition(t *testing.T) {
	for seed := range uint64(300) {
		s := cfgtest.Read(t, "gfx900", cfgtest.RandomKernel(seed, false))
		cycles := s.Cycles()
		for _, c := range cycles.All {
			checkCycle(t, s, c)
		}
		for i, b := range cycles.Order {
			for _, e := range b.Succs {
				if c := cycles.Of(e.Block); cycles.Position(e.Block) <= i && (c == nil || c.Header != e.Block || !c.Contains(b)) {
					t.Fatalf("seed %d: the edge from %s to %s goes backwards", seed, b.Name, e.Block.Name)
				}
			}
		}
	}
}

func checkCycle(t *testing.T, s *analysis.Set, c *analysis.Cycle) {
	t.Helper()
	inParent := func(b *ir.Block) bool { return c.Parent == nil || c.Parent.Contains(b) && b != c.Parent.Header }
	for _, b := range s.Order() {
		want := reaches(c.Header, b, inParent) && reaches(b, c.Header, inParent)
		isEntry := want && slices.ContainsFunc(b.Preds, func(e ir.Edge) bool { return s.Reachable(e.Block) && !c.Contains(e.Block) })
		if c.Contains(b) != want || slices.Contains(c.Blocks, b) != want || slices.Contains(c.Entries, b) != isEntry {
			t.Fatalf("the cycle of %s is wrong about %s", c.Header.Name, b.Name)
		}
	}
}
