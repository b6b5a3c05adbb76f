package regalloc

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/slab"
)

// edgeStates records where things are at both ends of the edges. A state lists the register of each value that
// is live into a block, and then those of its phis or of their arguments.
type edgeStates struct {
	regs    []isa.Operand
	starts  []int32 // by block
	ends    []int32 // by block with one successor
	hoisted []bool  // by block: its moves were made before the branch to it
	moves   []move
	idle    []uint32

	preset    []move // of constants, made before the branch to presetFor
	presetFor int32
}

func (e *edgeStates) reset(blocks int) {
	e.presetFor, e.hoisted = -1, slab.Zeroed(e.hoisted, blocks)
	e.regs, e.starts, e.ends = e.regs[:0], slab.Zeroed(e.starts, blocks), slab.Zeroed(e.ends, blocks)
}

func (e *edgeStates) start(block int32) []isa.Operand { return e.regs[e.starts[block]:] }

func (e *edgeStates) end(block int32) []isa.Operand { return e.regs[e.ends[block]:] }

// record adds the current state as a block would see it.
func (a *Allocator) record(block int32, ofPhi func(mir.Phi) mir.Operand) int32 {
	at, liveIn, phis := len(a.edges.regs), a.live.In(block), a.f.Blocks[block].Phis
	a.edges.regs = slab.Grown(a.edges.regs, len(liveIn)+len(phis))[:at+len(liveIn)+len(phis)]
	state, values := a.edges.regs[at:], a.values
	for i, v := range liveIn {
		state[i] = values[v].reg
	}
	for k, phi := range phis {
		state[len(liveIn)+k] = a.homeOf(ofPhi(phi))
	}
	return int32(at)
}

func (a *Allocator) leaveBlock() {
	b := &a.f.Blocks[a.block]
	for _, succ := range b.Succs() {
		at := a.record(succ, func(phi mir.Phi) mir.Operand { return *a.f.PhiArg(phi, b) })
		if a.edges.ends[a.block] = at; len(a.f.Blocks[succ].Preds) == 1 {
			a.edges.starts[succ] = at
		}
	}
	a.emptyFile()
}

func (a *Allocator) enterBlock() {
	b, liveIn := &a.f.Blocks[a.block], a.live.In(a.block)
	a.free = a.opened
	if a.endClause(); len(b.Preds) <= 1 {
		a.restore(liveIn, a.edges.start(a.block))
		return
	}
	loop, preds := a.f.HeadedLoop(a.block), b.Preds
	if loop != nil {
		preds = preds[:1]
	}
	model := a.modelPred(preds)
	complete := a.restore(liveIn, a.edges.end(model))
	for i := 0; (a.anyDropped || !complete) && i < len(liveIn); i++ {
		if slices.ContainsFunc(preds, func(p int32) bool { return a.edges.end(p)[i] == nowhere }) {
			a.drop(liveIn[i])
		}
	}
	if loop != nil {
		a.relieveLoop(loop)
	}
	a.placePhis(model, preds)
	a.edges.starts[a.block] = a.record(a.block, func(phi mir.Phi) mir.Operand { return phi.Def })
	for _, v := range a.touched {
		a.values[v].touched = false
	}
	a.touched = a.touched[:0]
	for _, phi := range b.Phis {
		if r := a.values[phi.Def.Value].reg; phi.Def.Has(mir.Dies) && r != nowhere {
			a.vacate(r)
		}
	}
}

// restore puts values in the registers of a state, and reports whether all have one.
func (a *Allocator) restore(liveIn []uint32, state []isa.Operand) (complete bool) {
	complete = true
	for i, r := range state[:len(liveIn)] {
		if r == nowhere {
			complete = false
			continue
		}
		a.free.Remove(r)
		a.owner[r], a.values[liveIn[i]].reg = liveIn[i], r
	}
	return complete
}

// modelPred returns the predecessor whose state a join takes over. Moves cost most on an edge that has no block
// of its own yet.
func (a *Allocator) modelPred(preds []int32) int32 {
	for _, p := range preds {
		if len(a.f.Blocks[p].Insts) == 0 {
			return p
		}
	}
	return preds[len(preds)-1]
}

// placePhis leaves each phi where an argument is, if it can, and only then finds room for the others.
func (a *Allocator) placePhis(model int32, preds []int32) {
	const tried = 4
	phis, offset := a.f.Blocks[a.block].Phis, len(a.live.In(a.block))
	stay := func(pred int32) {
		for k, phi := range phis {
			v, r := phi.Def.Value, a.edges.end(pred)[offset+k]
			if a.values[v].reg == nowhere && r != nowhere && a.free.Has(r) && a.suits(v, r) {
				a.occupy(r, v)
				a.remember(v, r)
			}
		}
	}
	stay(model)
	for _, p := range preds[:min(len(preds), tried)] {
		stay(p)
	}
	for _, phi := range phis {
		v := phi.Def.Value
		if a.values[v].reg != nowhere {
			continue
		}
		a.mayUseVCC = true
		r := a.choose([]mir.Operand{phi.Def}, nowhere)
		if r == nowhere {
			r = a.makeRoomFor(v)
		}
		if r != nowhere {
			a.occupy(r, v)
			a.remember(v, r)
		}
	}
	for _, phi := range phis {
		known := &a.values[phi.Def.Value]
		known.inMemory = known.reg == nowhere
		a.webOf(phi.Def.Value).inMemory = known.inMemory
	}
}

// suits reports whether a phi should stay in its argument's register: not if that would part it from a tuple
// that the loop needs in every iteration.
func (a *Allocator) suits(phi uint32, r isa.Operand) bool {
	tuple, place := a.tupleOf(a.webOf(phi))
	if tuple == nil || a.f.HeadedLoop(a.block) == nil {
		return true
	}
	start := r - isa.Operand(place)
	if !a.fits(&a.opened, start, len(tuple)) {
		return false
	}
	for j, neighbour := range tuple {
		if neighbour.Kind == a.bank && j != place && !a.free.Has(start+isa.Operand(j)) && a.rootOf(a.owner[start+isa.Operand(j)]) != a.rootOf(neighbour.Value) {
			return false
		}
	}
	return true
}

// relieveLoop drops, before a loop, the values that it has no use and no room for. Dropped inside it, they
// would be loaded again on every back edge.
func (a *Allocator) relieveLoop(loop *mir.Loop) {
	excess := int(slices.Max(a.live.Pressure[loop.Header:loop.Latch+1])) - a.all.Count(a.first, a.end)
	var clobbered mir.RegSet
	for i := loop.Header; i <= loop.Latch && len(a.f.Calls) > 0; i++ {
		for _, in := range a.f.Blocks[i].Insts {
			if in.Op == mir.Call {
				clobbered = clobbered.Union(a.f.Calls[in.Imm].Clobbers)
			}
		}
	}
	if excess <= 0 && clobbered == (mir.RegSet{}) {
		return
	}
	idle := a.edges.idle[:0]
	for _, v := range a.live.In(a.block) {
		switch r := a.values[v].reg; {
		case r == nowhere:
			excess--
		case clobbered.Has(r):
			a.lift(v)
			a.homeless = append(a.homeless, v)
		default:
			idle = append(idle, v)
		}
	}
	a.forbidden = clobbered
	a.rehouse()
	a.forbidden = mir.RegSet{}
	slices.SortStableFunc(idle, func(x, y uint32) int { return cmp.Compare(a.distance(y), a.distance(x)) })
	for _, v := range idle[:max(0, min(excess, len(idle)))] {
		a.drop(v)
	}
	a.edges.idle = idle
}

// edgeMoves returns what must be moved at the end of a block with one successor.
func (a *Allocator) edgeMoves(block int32) []move {
	b := &a.f.Blocks[block]
	succ, moves := b.Succs()[0], a.edges.moves[:0]
	from, to, liveIn := a.edges.end(block), a.edges.start(succ), a.live.In(succ)
	for i, r := range to[:len(liveIn)] {
		if r != from[i] && r != nowhere {
			moves = append(moves, move{mir.Physical(r), a.slotOrPlace(liveIn[i], from[i])})
		}
	}
	for k, phi := range a.f.Blocks[succ].Phis {
		source := a.f.PhiArg(phi, b).Plain()
		target := a.slotOrPlace(phi.Def.Value, to[len(liveIn)+k])
		if source.Kind == a.bank {
			if isSlot(target) && a.values[source.Value].spilled && a.slotOrPlace(source.Value, nowhere) == target {
				continue
			}
			source = a.slotOrPlace(source.Value, from[len(liveIn)+k])
		}
		if source.Kind != mir.Undef && source != target && !phi.Def.Has(mir.Dies) {
			moves = append(moves, move{target, source})
		}
	}
	a.edges.moves = moves
	return moves
}

// hoistEdgeMoves makes the moves of an otherwise empty successor before the branch, where they need no block and
// no mask of their own, if the other way does not mind.
func (a *Allocator) hoistEdgeMoves(block int32) {
	b := &a.f.Blocks[block]
	for i, succ := range b.Succs() {
		edge := &a.f.Blocks[succ]
		if len(edge.Insts) > 0 || len(edge.Succs()) != 1 || a.f.Blocks[edge.Succs()[0]].Loop != b.Loop {
			continue
		}
		moves := a.edgeMoves(succ)
		if len(moves) == 0 {
			continue
		}
		other := b.Succs()[1-i]
		var needed mir.RegSet
		for _, r := range a.edges.start(other)[:len(a.live.In(other))] {
			if r != nowhere {
				needed.Add(r)
			}
		}
		for _, arg := range a.f.Args(b.Branch()) {
			if a.concerns(arg) {
				needed.Add(arg.Phys)
			}
		}
		if !slices.ContainsFunc(moves, func(m move) bool { return isSlot(m.to) || isSlot(m.from) || needed.Has(m.to.Phys) }) {
			a.edges.preset = slices.DeleteFunc(append(a.edges.preset[:0], moves...), func(m move) bool { return m.from.Kind != mir.Const })
			a.edges.presetFor, a.edges.hoisted[succ] = other, true
			a.mover.sequence(a, moves, func(in mir.Inst) { a.f.Add(in) })
			return
		}
	}
}

// withoutPreset removes, from the moves that end the open block, those of constants that are in place already. The
// sums that a loop starts at zero are also what is left if it is skipped, and were set before that branch.
func (a *Allocator) withoutPreset(block int32, moves []move) []move {
	if block != a.edges.presetFor || len(a.edges.preset) == 0 {
		return moves
	}
	var spoiled mir.RegSet
	for _, in := range a.f.Open() {
		if in.Op == mir.Call {
			return moves
		}
		for _, o := range a.f.OperandsOf(&in) {
			if o.Kind == mir.Fixed || a.concerns(o) {
				spoiled.Add(o.Phys)
			}
		}
	}
	return slices.DeleteFunc(moves, func(m move) bool { return !spoiled.Has(m.to.Phys) && slices.Contains(a.edges.preset, m) })
}
