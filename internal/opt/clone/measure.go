package clone

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/cost"
)

// An Estimate says what a copy of a region would be like.
type Estimate struct {
	Cost    int
	Values  int  // the instructions that are left, but for phis and terminators
	Repeats bool // an edge back to the first block would be copied
	Counted bool // an edge to the outside would be dropped
}

// Measure is Copy without building anything but constants. It gives up once the cost is beyond a limit.
func (c *Copier) Measure(r Region, limit int) (e Estimate) {
	c.open(r)
	for _, b := range r.Blocks {
		state, phis := &c.blocks[b.ID], b.Phis()
		switch {
		case b == c.first:
		case state.arrivals == 0:
			continue
		case state.arrivals == 1 && !state.isHeader:
			c.Arrive(ir.Edge{Block: b, Index: state.arrival})
		default:
			for _, phi := range phis {
				c.Bind(phi, nil)
			}
		}
		for _, v := range b.Values[len(phis) : len(b.Values)-1] {
			stand := c.fold(v)
			if c.Bind(v, stand); stand == nil {
				c.probe.Op, c.probe.Type = v.Op, v.Type
				e.Values++
				if e.Cost += cost.Of(&c.probe); e.Cost > limit {
					return e
				}
			}
		}
		c.measureEnd(b, c.taken(b, r), &e)
	}
	return e
}

func (c *Copier) measureEnd(b *ir.Block, taken int, estimate *Estimate) {
	if taken < 0 {
		estimate.Cost += cost.Of(b.Terminator())
	}
	for i, e := range b.Succs {
		switch {
		case taken >= 0 && i != taken:
			estimate.Counted = estimate.Counted || !c.isInside(e.Block) && e.Block != c.first
		case e.Block == c.first:
			estimate.Repeats = true
		case c.isInside(e.Block):
			c.blocks[e.Block.ID].arrivals++
			c.blocks[e.Block.ID].arrival = e.Index
		}
	}
}
