package promote

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// ssa turns slots into values, as in Cytron et al., "Efficiently computing static single assignment form"
// (1991). Most of the phis that the method places are never read, so they stay small records until they are.
type ssa struct {
	variables []variable // by slot
	blocks    []blockState
	links     []link // the cells of all lists; 0 ends a list
	work      []*ir.Block

	merges   []merge // 0 is none
	edges    int     // into all of them
	incoming []definition
	wanted   []int32 // the merges that have a phi
	undo     []change
	path     []scope
}

type variable struct {
	current    definition
	lastWriter *ir.Block
	writers    int32 // a list of blocks
	flowsIn    bool  // some block reads it before writing it
}

type blockState struct {
	merges         int32 // a list
	queued, merged int32 // one more than the last slot for which it was
}

type link struct {
	block *ir.Block
	next  int32
}

// A definition is a value or a merge. With neither, the slot is undefined.
type definition struct {
	value *ir.Value
	merge int32
}

// A merge is a phi that may be needed.
type merge struct {
	block      *ir.Block
	phi        *ir.Value
	slot, next int32
	incoming   int // where its definitions start, one for each predecessor
}

type change struct {
	slot int32
	old  definition
}

type scope struct {
	block *ir.Block
	undo  int
}

func (s *ssa) push(list *int32, b *ir.Block) {
	s.links = append(s.links, link{b, *list})
	*list = int32(len(s.links) - 1)
}

func (p *Promoter) placeMerges() {
	p.variables, p.blocks = slab.Zeroed(p.variables, len(p.slots)), slab.Zeroed(p.blocks, p.NumBlocks())
	p.links, p.merges, p.edges = append(p.links[:0], link{}), append(p.merges[:0], merge{}), 0
	p.incoming, p.wanted, p.undo, p.path = p.incoming[:0], p.wanted[:0], p.undo[:0], p.path[:0]
	if len(p.Blocks) == 1 {
		return
	}
	for _, v := range p.accesses {
		p.noteEffects(v)
	}
	for i := range p.variables {
		if p.variables[i].flowsIn {
			p.mergeSlot(int32(i), p.facts.Frontiers())
		}
	}
	p.incoming = slab.Zeroed(p.incoming, p.edges)
}

func (p *Promoter) noteEffects(v *ir.Value) {
	if v.Op == ir.OpMemCpy || v.Op == ir.OpMemMove {
		if from := p.promoted(v.Args[1]); from != nil {
			p.touch(v.Block, from.object, from.low, int64(v.Args[2].Aux), true, false)
		}
	}
	at := p.promoted(v.Args[0])
	switch {
	case at == nil:
	case v.Op == ir.OpLifetimeStart:
		if at.low == 0 && at.step == 0 {
			p.touch(v.Block, at.object, 0, at.object.size, false, true)
		}
	case v.Op != ir.OpLoad && v.Op != ir.OpStore:
		p.touch(v.Block, at.object, at.low, int64(v.Args[2].Aux), false, true)
	case at.step != 0 || v.AccessType().IsAggregate():
		p.touch(v.Block, at.object, 0, at.object.size, true, v.Op == ir.OpStore)
	default:
		p.touch(v.Block, at.object, at.low, int64(p.types.StoreSize(v.AccessType())), v.Op == ir.OpLoad, v.Op == ir.OpStore)
	}
}

// touch notes an access to some bytes. Writing a part of a slot reads the rest.
func (p *Promoter) touch(b *ir.Block, o *object, offset, size int64, reads, writes bool) {
	for i, end := p.slotsIn(o, offset, size); i < end; i++ {
		x, s := &p.variables[i], &p.slots[i]
		if x.lastWriter == b {
			continue
		}
		x.flowsIn = x.flowsIn || reads || s.offset < offset || s.offset+s.size > offset+size
		if writes {
			x.lastWriter = b
			p.push(&x.writers, b)
		}
	}
}

// mergeSlot places merges on the iterated frontier of the blocks that write a slot.
func (s *ssa) mergeSlot(slot int32, frontiers *analysis.Frontiers) {
	stamp := slot + 1
	s.work = s.work[:0]
	for i := s.variables[slot].writers; i != 0; i = s.links[i].next {
		b := s.links[i].block
		s.blocks[b.ID].queued, s.work = stamp, append(s.work, b)
	}
	for n := 0; n < len(s.work); n++ {
		for join := range frontiers.Of(s.work[n]) {
			state := &s.blocks[join.ID]
			if state.merged == stamp {
				continue
			}
			next := merge{block: join, slot: slot, next: state.merges, incoming: s.edges}
			s.edges += len(join.Preds)
			state.merged, state.merges, s.merges = stamp, int32(len(s.merges)), append(s.merges, next)
			if state.queued != stamp {
				state.queued, s.work = stamp, append(s.work, join)
			}
		}
	}
}

// enter makes the definitions those at the start of b, whose immediate dominator is parent.
func (s *ssa) enter(b, parent *ir.Block) {
	for len(s.path) > 0 && s.path[len(s.path)-1].block != parent {
		mark := s.path[len(s.path)-1].undo
		for _, c := range slices.Backward(s.undo[mark:]) {
			s.variables[c.slot].current = c.old
		}
		s.undo, s.path = s.undo[:mark], s.path[:len(s.path)-1]
	}
	s.path = append(s.path, scope{b, len(s.undo)})
	for i := s.blocks[b.ID].merges; i != 0; i = s.merges[i].next {
		s.define(s.merges[i].slot, definition{merge: i})
	}
}

// leave hands the definitions at the end of b to its successors.
func (s *ssa) leave(b *ir.Block) {
	for _, e := range b.Succs {
		for i := s.blocks[e.Block.ID].merges; i != 0; i = s.merges[i].next {
			m := &s.merges[i]
			s.incoming[m.incoming+e.Index] = s.variables[m.slot].current
		}
	}
}

func (s *ssa) define(slot int32, d definition) {
	current := &s.variables[slot].current
	if len(s.path) > 1 {
		s.undo = append(s.undo, change{slot, *current})
	}
	*current = d
}

func (p *Promoter) get(slot int32) *ir.Value { return p.valueOf(slot, p.variables[slot].current) }

func (p *Promoter) valueOf(slot int32, d definition) *ir.Value {
	switch {
	case d.value != nil:
		return d.value
	case d.merge == 0:
		return p.Undef(p.slots[slot].typ)
	}
	m := &p.merges[d.merge]
	if m.phi == nil {
		m.phi = p.NewValue(ir.OpPhi, p.slots[slot].typ, 0)
		p.wanted = append(p.wanted, d.merge)
	}
	return m.phi
}

// completePhis gives the wanted phis their arguments, which can want more, and puts them in their blocks.
func (p *Promoter) completePhis() {
	for n := 0; n < len(p.wanted); n++ {
		m := &p.merges[p.wanted[n]]
		m.phi.Args = p.NewList(len(m.block.Preds))
		for i := range m.phi.Args {
			m.phi.Args[i] = p.valueOf(m.slot, p.incoming[m.incoming+i])
		}
	}
	for _, b := range p.Blocks {
		p.elems = p.elems[:0]
		for i := p.blocks[b.ID].merges; i != 0; i = p.merges[i].next {
			if phi := p.merges[i].phi; phi != nil {
				p.elems = append(p.elems, phi)
			}
		}
		slices.Reverse(p.elems)
		b.Insert(0, p.elems...)
	}
}
