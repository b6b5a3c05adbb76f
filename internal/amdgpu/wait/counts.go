package wait

import (
	"bytes"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

type blockState struct {
	flags   flags // on entry, over all paths
	pending []pendingRegister
	edits   []edit // in order
}

// An edit is what goes before an instruction, or at the end of a block.
type edit struct {
	before      int32
	waits       isa.Waits
	refreshVCCZ bool
}

// findWaits settles the edits of every block. More that is pending on entry can mean less on exit, for
// it causes waits; so entry states only ever grow, which bounds the number of sweeps.
func (w *Inserter) findWaits() {
	w.blocks, w.pending, w.edits = resize(w.blocks, len(w.f.Blocks)), w.pending[:0], w.edits[:0]
	w.board = scoreboard{limits: isa.CounterLimits(w.chip), holds: w.board.holds}
	if w.f.Kernel == nil && len(w.blocks) > 0 {
		for c, limit := range w.board.limits { // the caller's operations
			w.blocks[0].flags |= outstanding * flags(min(limit, 1)) << c
		}
	}
	w.settled = resize(w.settled, len(w.blocks))
	for b := w.nextUnsettled(0); b >= 0; b = w.nextUnsettled(b + 1) {
		w.visit(b)
		w.propagate(b)
	}
}

// nextUnsettled goes round the blocks in order. It returns -1 if all are settled.
func (w *Inserter) nextUnsettled(from int) int {
	if distance := bytes.IndexByte(w.settled[from:], 0); distance >= 0 {
		return from + distance
	}
	return bytes.IndexByte(w.settled[:from], 0)
}

func (w *Inserter) visit(b int) {
	state, insts, firstEdit := &w.blocks[b], w.f.Blocks[b].Insts, len(w.edits)
	w.board.enter(state.flags, state.pending)
	requested := noWaits
	if b == 0 && w.f.Kernel == nil {
		requested = allButStores // by convention a callee waits, and its caller does not
	}
	for i := range insts {
		in := &insts[i]
		if isRequest(in) {
			requested = strongest(requested, w.requested(in))
			continue
		}
		if in.Mods&isa.Dual != 0 { // nothing can come between the two
			requested = w.registerNeeds(&insts[i+1], requested)
		}
		e := edit{int32(i), w.needs(in, requested), w.testsStaleVCCZ(in)}
		if e.waits != noWaits || e.refreshVCCZ {
			e.waits = w.withNextWaits(e.waits, insts[i+1:])
			w.addEdit(e)
		}
		w.issue(in)
		requested = noWaits
	}
	w.addEdit(edit{before: int32(len(insts)), waits: w.loopNeeds(b, requested)})
	state.edits, w.settled[b] = w.edits[firstEdit:], 1
}

// withNextWaits lets a wait serve the next instructions too, where that hardly makes it longer. The more loads have
// started after the one that is needed, the likelier it is to be there already, and the further ahead it may be needed.
func (w *Inserter) withNextWaits(waits isa.Waits, later []isa.Inst) isa.Waits {
	const reach = 8
	if waits[isa.VMCount] == 0 || waits[isa.LGKMCount] == 0 {
		return waits
	}
	merged := waits
	for i := range later[:min(len(later), reach)] {
		next := w.registerNeeds(&later[i], noWaits)
		for _, c := range [...]isa.Counter{isa.VMCount, isa.LGKMCount} {
			if 2*int(next[c]) > i && (waits[c] == noWaits[c] || next[c] >= waits[c]-1) {
				merged[c] = min(merged[c], next[c])
			}
		}
	}
	return merged
}

func (w *Inserter) addEdit(e edit) {
	if e.refreshVCCZ {
		w.board.flags &^= staleVCCZ
		if w.scalarLoadsSpoilVCCZ() {
			e.waits[isa.LGKMCount] = 0
		}
	}
	if e.waits = w.board.wait(e.waits); e.waits != noWaits || e.refreshVCCZ {
		w.edits = append(w.edits, e)
	}
}

// loopNeeds adds, for a block that runs into an innermost loop, the waits for the results that the loop
// uses. Inside the loop they would also wait, in every iteration, for operations of the one before. That is no loss
// once the loop has waited for a vector load of its own, and then an earlier load had better overlap that one.
func (w *Inserter) loopNeeds(b int, waits isa.Waits) isa.Waits {
	block := w.f.Blocks[b]
	if b+1 == len(w.blocks) || w.graph.nodes[b+1].loopEnd == 0 || !block.FallsThrough() || len(block.Branches()) > 0 {
		return waits
	}
	var loaded registerSet
	drained := false
	for _, body := range w.f.Blocks[b+1 : w.graph.nodes[b+1].loopEnd] {
		for i := range body.Insts {
			in, before := &body.Insts[i], waits[isa.VMCount]
			if !drained && w.board.holdsRegisters(isa.VMCount) {
				drained = loaded.hasAny(in.Reads(w.chip, &w.reads))
				if in.Op.Is(isa.Load) && in.Op.Info().Format.IsVMEM() {
					loaded.add(in.Writes(w.chip, &w.writes[0]))
				}
			}
			if waits = w.registerNeeds(in, waits); drained {
				waits[isa.VMCount] = before
			}
		}
	}
	return waits
}

// propagate adds the state at the end of a block to those of its successors.
func (w *Inserter) propagate(b int) {
	start := len(w.pending)
	w.pending = w.board.appendPending(w.pending)
	pending := w.pending[start:]
	for _, branch := range w.f.Blocks[b].Branches() {
		w.join(int(branch.Imm), pending)
	}
	if w.f.Blocks[b].FallsThrough() && b+1 < len(w.blocks) {
		w.join(b+1, pending)
	}
}

func (w *Inserter) join(b int, pending []pendingRegister) {
	state := &w.blocks[b]
	changed := w.board.flags&^state.flags != 0
	state.flags |= w.board.flags
	switch {
	case len(pending) == 0:
	case len(state.pending) == 0:
		state.pending, changed = pending, true
	default:
		changed = w.merge(state, pending) || changed
	}
	if changed {
		w.settled[b] = 0
	}
}

// merge makes state.pending the union of itself and more, with the fewer later operations of the two.
func (w *Inserter) merge(state *blockState, more []pendingRegister) (changed bool) {
	start := len(w.pending)
	w.pending = append(w.pending, state.pending...)
	for i, p := range state.pending {
		w.place[p.register][p.counter] = uint16(i)
	}
	for _, p := range more {
		i := int(w.place[p.register][p.counter]) // may be left over from another list
		if i >= len(state.pending) || state.pending[i].register != p.register || state.pending[i].counter != p.counter {
			w.pending, changed = append(w.pending, p), true
		} else if p.later < state.pending[i].later {
			w.pending[start+i], changed = p, true
		}
	}
	if changed {
		state.pending = w.pending[start:]
	} else {
		w.pending = w.pending[:start]
	}
	return changed
}
