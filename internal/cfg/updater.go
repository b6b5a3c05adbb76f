package cfg

import (
	"slices"
	"sort"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// An Updater puts one variable at a time into SSA form: after Begin, Define gives its value at the end of some
// blocks, and then AtEnd and AtStart give it anywhere, and add the phis that this takes. Control flow must not change meanwhile.
//
// Phis can be needed only in the iterated dominance frontier of the definitions, and are made when a query reaches
// them. A query is a binary search, so a variable costs what its definitions and uses do, however far apart they are.
type Updater struct {
	set     *analysis.Set
	tree    *analysis.DomTree
	typ     ir.Type
	sites   []site
	siteOf  []int32 // by block: its index in sites plus one, until they are sorted
	sorted  bool
	hanging []*ir.Value // phis that have no arguments yet
}

// A site is a block in which the variable can change.
type site struct {
	block      *ir.Block
	id         ir.ID // of the block, which inlining may have numbered anew by the next Begin
	start      int   // of its span in the tree's preorder
	parent     int   // the nearest site that dominates it, or -1
	merges     bool
	phi, value *ir.Value
}

// UseBlock returns the block in which an instruction reads argument i: for a phi, the predecessor.
func UseBlock(user *ir.Value, i int) *ir.Block {
	if user.Op == ir.OpPhi {
		return user.Block.Preds[i].Block
	}
	return user.Block
}

// Begin starts on a variable.
func (u *Updater) Begin(s *analysis.Set, t ir.Type) {
	for i := range u.sites {
		u.siteOf[u.sites[i].id] = 0
	}
	u.set, u.tree, u.typ, u.sites, u.sorted = s, s.Dominators(), t, u.sites[:0], false
	u.siteOf = slab.Extended(u.siteOf, s.Func.NumBlocks())
}

// Define gives the variable's value at the end of a block. It must come before the queries.
func (u *Updater) Define(b *ir.Block, v *ir.Value) {
	if u.set.Reachable(b) {
		u.site(b).value = v
	}
}

// AtEnd returns the variable's value at the end of a block: undef, if no definition reaches there.
func (u *Updater) AtEnd(b *ir.Block) *ir.Value { return u.finish(u.valueOf(u.nearest(b))) }

// AtStart returns the variable's value at the start of a block.
func (u *Updater) AtStart(b *ir.Block) *ir.Value {
	i := u.nearest(b)
	switch {
	case i < 0 || u.sites[i].block != b:
	case u.sites[i].merges:
		return u.finish(u.phiOf(&u.sites[i]))
	default:
		i = u.sites[i].parent
	}
	return u.finish(u.valueOf(i))
}

func (u *Updater) site(b *ir.Block) *site {
	if u.siteOf[b.ID] == 0 {
		start, _ := u.tree.Span(b)
		u.sites = append(u.sites, site{block: b, id: b.ID, start: start})
		u.siteOf[b.ID] = int32(len(u.sites))
	}
	return &u.sites[u.siteOf[b.ID]-1]
}

func (u *Updater) placeMerges() {
	frontiers := u.set.Frontiers()
	for i := 0; i < len(u.sites); i++ {
		for b := range frontiers.Of(u.sites[i].block) {
			u.site(b).merges = true
		}
	}
	slices.SortFunc(u.sites, func(a, b site) int { return a.start - b.start })
	for i := range u.sites {
		u.sites[i].parent = u.dominating(i-1, u.sites[i].block)
	}
	u.sorted = true
}

// nearest returns the last site that dominates b, or -1.
func (u *Updater) nearest(b *ir.Block) int {
	if !u.sorted {
		u.placeMerges()
	}
	start, _ := u.tree.Span(b)
	return u.dominating(sort.Search(len(u.sites), func(i int) bool { return u.sites[i].start > start })-1, b)
}

func (u *Updater) dominating(i int, b *ir.Block) int {
	for i >= 0 && !u.tree.Dominates(u.sites[i].block, b) {
		i = u.sites[i].parent
	}
	return i
}

func (u *Updater) valueOf(i int) *ir.Value {
	switch {
	case i < 0:
		return u.set.Func.Undef(u.typ)
	case u.sites[i].value != nil:
		return u.sites[i].value
	}
	return u.phiOf(&u.sites[i])
}

func (u *Updater) phiOf(s *site) *ir.Value {
	if s.phi == nil {
		s.phi = s.block.NewPhi(u.typ)
		s.phi.Args = u.set.Func.NewList(len(s.block.Preds))[:0]
		u.hanging = append(u.hanging, s.phi)
	}
	return s.phi
}

func (u *Updater) finish(v *ir.Value) *ir.Value {
	for i := 0; i < len(u.hanging); i++ {
		phi := u.hanging[i]
		for _, e := range phi.Block.Preds {
			phi.AddArg(u.valueOf(u.nearest(e.Block)))
		}
	}
	u.hanging = u.hanging[:0]
	return v
}
