package wait

import (
	"math/bits"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// A probe is a search back from an instruction for the first of a hazard.
type probe struct {
	chip   *target.Chip
	hazard *hazard
	second *isa.Inst
	id     int32
}

// states returns the wait states that the hazard wants between an instruction and the second.
func (p *probe) states(first *isa.Inst) int {
	switch h := p.hazard; {
	case rolesOf(first)&h.first == 0:
	case h.first == matrix:
		return p.matrixStates(first)
	case h.meet == nil || h.meet(first, p):
		return h.states
	}
	return 0
}

// history spares most searches, by knowing which roles the last instructions had.
type history struct {
	recent     [6]roles // [n] holds those of the last n instructions
	lastMatrix int      // how many instructions ago there was an mfma
}

// enter assumes that the block follows an instruction with all the roles that the function has.
func (h *history) enter(all roles) {
	for n := 1; n < len(h.recent); n++ {
		h.recent[n] = all
	}
	h.lastMatrix = mostMatrixStates * int(1-all/matrix&1)
}

func (h *history) add(r roles) {
	a := &h.recent
	a[1], a[2], a[3], a[4], a[5] = r, r|a[1], r|a[2], r|a[3], r|a[4]
	if h.lastMatrix++; r == matrix {
		h.lastMatrix = 0
	}
}

func (h *history) mayHave(z *hazard) bool {
	if z.first == matrix {
		return h.lastMatrix < mostMatrixStates
	}
	return h.recent[z.states]&z.first != 0
}

// hazardStates returns the number of wait states that an instruction lacks on its worst path.
func (w *Inserter) hazardStates(before []isa.Inst, in *isa.Inst) (lacking int) {
	own := rolesOf(in)
	for r := own; r != 0; r &= r - 1 {
		for _, h := range w.hazards[bits.TrailingZeros32(uint32(r))] {
			if w.history.mayHave(h) {
				w.probe = probe{w.chip, h, in, w.probe.id + 1}
				lacking = max(lacking, w.lookBack(w.current, before, true, 0))
			}
		}
	}
	w.history.add(own)
	return lacking
}

// chooseHazards lists the hazards of the chip under each role of their second instruction, and notes the
// roles of the instructions that end a block or are near its end.
func (w *Inserter) chooseHazards() {
	w.lateRoles = 0
	for _, block := range w.f.Blocks {
		for i, passed := len(block.Insts)-1, 0; i >= 0 && passed < mostMatrixStates+2; i-- {
			if in := &block.Insts[i]; !isRequest(in) {
				if passed++; passed < len(w.history.recent)+2 || in.Op.Is(isa.Multiplies) { // two may be branches
					w.lateRoles |= rolesOf(in)
				}
			}
		}
	}
	for role := range w.hazards {
		w.hazards[role] = w.hazards[role][:0]
		for i := range hazards {
			if h := &hazards[i]; h.second>>role&1 != 0 && h.from <= w.chip.Set && w.chip.Set <= h.to {
				w.hazards[role] = append(w.hazards[role], h)
			}
		}
	}
}

// lookBack searches the start of a block, and then its predecessors, until enough wait states have passed.
// Every edge leads to an instruction, so it goes no deeper than that.
func (w *Inserter) lookBack(b int, insts []isa.Inst, rewritten bool, passed int) (lacking int) {
	for i := len(insts) - 1; i >= 0; i-- {
		switch in := &insts[i]; {
		case in.Op == isa.SNop:
			passed += int(in.Imm&15) + 1
		case !isRequest(in) || rewritten: // a request may yet be dropped
			lacking = max(lacking, w.probe.states(in)-passed)
			passed++
		}
		if passed+lacking >= w.probe.hazard.states {
			return lacking
		}
	}
	for e := w.graph.nodes[b].firstEdge; e != 0; e = w.graph.edges[e].next {
		edge := &w.graph.edges[e]
		if edge.probe == w.probe.id && int(edge.passed) <= passed {
			continue
		}
		edge.probe, edge.passed = w.probe.id, int32(passed)
		from := int(edge.from)
		insts := w.f.Blocks[from].Insts
		lacking = max(lacking, w.lookBack(from, insts[:len(insts)-int(edge.skipped)], from < w.current, passed))
	}
	return lacking
}
