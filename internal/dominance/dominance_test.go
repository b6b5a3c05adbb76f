package dominance

import (
	"math/rand/v2"
	"testing"
)

// TestAgainstDefinition takes each node out of random graphs, and looks what the root then no longer reaches.
func TestAgainstDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var tree Tree
	for range 2000 {
		n := 1 + rng.Int32N(14)
		succs := make([][]int32, n)
		tree.Reset(int(n))
		for range rng.Int32N(3 * n) {
			from, to := rng.Int32N(n), rng.Int32N(n)
			succs[from] = append(succs[from], to)
			tree.AddEdge(from, to)
		}
		tree.Build(0)
		all := reachedWithout(succs, -1)
		for a := range n {
			for b, isReached := range reachedWithout(succs, a) {
				if tree.Reaches(int32(b)) != all[b] || all[b] && tree.Dominates(a, int32(b)) == isReached {
					t.Fatalf("wrong about %d and %d in %v", a, b, succs)
				}
			}
		}
	}
}

func reachedWithout(succs [][]int32, removed int32) []bool {
	reached := make([]bool, len(succs))
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; n != removed && !reached[n] {
			reached[n], queue = true, append(queue, succs[n]...)
		}
	}
	return reached
}
