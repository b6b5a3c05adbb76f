// Package reconverge orders the blocks of a function so that the lanes of a wave meet as early as they can.
//
// Lanes wait at stops, and a wave always goes to the first stop that has any. The stops are the blocks in
// topological order, with those of a cycle together and followed by one more stop, where lanes wait for
// the next iteration. So no lane passes a point that another will still reach in this iteration, and none
// goes on after a cycle until all have left it.
package reconverge

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// A Plan is the stops of a function. The first is its entry.
type Plan struct {
	Stops   []Stop
	Targets [][]int // by reachable block and successor: the stop for lanes that take the edge
}

// A Stop is a block or, without one, the end of a cycle.
type Stop struct {
	Block  *ir.Block
	Header int // the stop at which the cycle begins
}

// NewPlan looks only at the blocks and edges of f.
func NewPlan(f *ir.Func) (p Plan) {
	var analyses analysis.Set
	analyses.Reset(f, nil)
	cycles := analyses.Cycles()
	start, end := make([]int, f.NumBlocks()), make([]int, f.NumBlocks())
	for _, b := range cycles.Order {
		start[b.ID], p.Stops = len(p.Stops), append(p.Stops, Stop{Block: b})
		for c := cycles.Of(b); c != nil && c.Blocks[len(c.Blocks)-1] == b; c = c.Parent {
			end[c.Header.ID], p.Stops = len(p.Stops), append(p.Stops, Stop{Header: start[c.Header.ID]})
		}
	}
	p.Targets = make([][]int, f.NumBlocks())
	for _, b := range cycles.Order {
		for _, e := range b.Succs {
			target := start[e.Block.ID]
			if target <= start[b.ID] {
				target = end[e.Block.ID]
			}
			p.Targets[b.ID] = append(p.Targets[b.ID], target)
		}
	}
	return p
}
