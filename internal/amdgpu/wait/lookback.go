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
}

// feeds reports whether an instruction writes a register of that class which the second reads.
func (p *probe) feeds(first *isa.Inst, class isa.Class) bool {
	var buf isa.Ranges
	for _, r := range p.second.Reads(p.chip, &buf) {
		if r.First.Class() == class && p.writes(first, r) {
			return true
		}
	}
	return false
}

// hazardStates returns the number of wait states that an instruction lacks on its worst path.
func (w *Inserter) hazardStates(before []isa.Inst, in *isa.Inst) (lacking int) {
	for r := rolesOf(in); r != 0; r &= r - 1 {
		for _, h := range w.hazards[bits.TrailingZeros16(uint16(r))] {
			w.probe = probe{w.chip, h, in}
			lacking = max(lacking, w.lookBack(w.current, before, true, h.states))
		}
	}
	return lacking
}

// chooseHazards lists the hazards of the chip under each role of their second instruction.
func (w *Inserter) chooseHazards() {
	for role := range w.hazards {
		w.hazards[role] = w.hazards[role][:0]
		for i := range hazards {
			if h := &hazards[i]; h.second>>role&1 != 0 && h.from <= w.chip.Generation && w.chip.Generation <= h.to {
				w.hazards[role] = append(w.hazards[role], h)
			}
		}
	}
}

// lookBack searches the start of a block, and then its predecessors, until enough wait states have passed.
// Every edge leads to an instruction, so it goes no deeper than that.
func (w *Inserter) lookBack(b int, insts []isa.Inst, rewritten bool, states int) (lacking int) {
	for i := len(insts) - 1; i >= 0; i-- {
		switch in := &insts[i]; {
		case w.probe.hazard.first(in, &w.probe):
			return states
		case in.Op == isa.SNop:
			states -= int(in.Imm&7) + 1
		case !isRequest(in) || rewritten: // a request may yet be dropped
			states--
		}
		if states <= 0 {
			return 0
		}
	}
	for e := w.graph.nodes[b].firstEdge; e != 0; e = w.graph.edges[e].next {
		edge := &w.graph.edges[e]
		from := int(edge.from)
		insts := w.f.Blocks[from].Insts
		lacking = max(lacking, w.lookBack(from, insts[:len(insts)-int(edge.skipped)], from < w.current, states))
	}
	return lacking
}
