package cfg

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// MakeReducible gives each cycle that has several entries a single header, which dispatches on the number of
// the entry that was meant:
//
//	x -> a <-> b <- y        x, y, b -> head        head -> a, b        a -> b
//
// The edges from outside and the back edges go to the new header. Nothing is copied, and every definition still
// dominates its uses, so only the phis of the entries need new arguments. The children of a cycle stay as they are.
func (n *Normalizer) MakeReducible(s *analysis.Set) {
	if !slices.ContainsFunc(s.Cycles().All, func(c *analysis.Cycle) bool { return c.Irreducible }) {
		return
	}
	removeUnreachable(s)
	n.blocks = n.blocks[:0]
	for _, c := range s.Cycles().All {
		if c.Irreducible {
			n.blocks = append(n.blocks, n.addDispatch(c))
		}
	}
	s.ValuesChanged()
	for _, header := range n.blocks {
		n.lowerSwitch(s, header)
	}
	removeUnreachable(s)
}

func (n *Normalizer) addDispatch(c *analysis.Cycle) *ir.Block {
	f := c.Header.Func
	n.edges = n.edges[:0]
	choices := make([]*ir.Value, 0, 2*len(c.Entries))
	for i, entry := range c.Entries {
		for _, e := range entry.Preds {
			if entry == c.Header || !c.Contains(e.Block) {
				n.edges, choices = append(n.edges, e), append(choices, f.Const(ir.I32, uint64(i)))
			}
		}
	}
	header := f.NewBlock()
	cases := []*ir.Value{header.NewPhi(ir.I32, choices...)}
	for i, entry := range c.Entries {
		if i > 0 {
			cases = append(cases, f.Const(ir.I32, uint64(i)))
		}
		header.AddSucc(entry)
		for _, phi := range entry.Phis() {
			carried := appendPhi(header, phi.Type, len(n.edges))
			for _, e := range n.edges {
				if target := targetOf(e); target.Block == entry {
					carried.AddArg(phi.Args[target.Index])
				} else {
					carried.AddArg(f.Poison(phi.Type))
				}
			}
			phi.AddArg(carried)
		}
	}
	header.Insert(len(header.Values), f.NewValue(ir.OpSwitch, ir.Void, 0, cases...))
	for _, e := range n.edges {
		e.Block.Redirect(e.Index, header)
	}
	return header
}
