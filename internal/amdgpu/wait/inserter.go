// Package wait makes machine code safe to run where the hardware does not check dependences.
//
// There are three such places. A load returns at once, and its result may be used only after an s_waitcnt
// (counts.go). Some pairs of instructions must be a few others apart (hazards.go). And a run of memory
// instructions may be replayed, so it must not overwrite its own operands (clause.go).
//
//	global_load_dword v1, v0, s[0:1]         global_load_dword v1, v0, s[0:1]
//	global_load_dword v0, v0, s[2:3]         s_nop 0
//	v_readfirstlane_b32 s4, v1               global_load_dword v0, v0, s[2:3]
//	v_readlane_b32 s5, v0, s4          =>    s_waitcnt vmcnt(1)
//	                                         v_readfirstlane_b32 s4, v1
//	                                         s_waitcnt vmcnt(0)
//	                                         s_nop 2
//	                                         v_readlane_b32 s5, v0, s4
//
// The waits come from a forward dataflow analysis, which visits a block outside loops once. One more pass
// copies the code and adds the waits and the no-ops.
package wait

import (
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// An Inserter holds the scratch memory of one worker. Its zero value is ready for use.
type Inserter struct {
	chip *target.Chip
	f    *asm.Func

	graph   graph
	board   scoreboard
	clause  clause
	probe   probe
	hazards [numRoles][]*hazard

	blocks  []blockState
	settled []byte                                   // 1 if the edits of the block are for its entry state
	pending []pendingRegister                        // the arena of the blocks' entry states
	edits   []edit                                   // the arena of the blocks' edits
	place   [isa.NumOperands][isa.NumCounters]uint16 // where a register is in the list being merged into

	current       int // the block being rewritten; those before it are done
	reads, writes isa.Ranges
}

// Run adds the s_waitcnt and s_nop instructions that f needs. An s_waitcnt that is already there is a request
// of the memory model: it is merged with the others, less the counters on which nothing can be outstanding.
// The new instructions of the blocks are in memory of their own.
func (w *Inserter) Run(chip *target.Chip, f *asm.Func) {
	w.chip, w.f, w.clause = chip, f, clause{}
	w.chooseHazards()
	w.graph.build(f)
	w.findWaits()
	w.rewrite()
	w.f = nil
}

func (w *Inserter) rewrite() {
	count := 0
	for b, block := range w.f.Blocks {
		count += len(block.Insts) + len(w.blocks[b].edits)
	}
	code := make([]isa.Inst, 0, count+count/16+4)
	for b := range w.f.Blocks {
		w.current = b
		start, insts, edits := len(code), w.f.Blocks[b].Insts, w.blocks[b].edits
		for i := 0; i <= len(insts); i++ {
			if len(edits) > 0 && int(edits[0].before) == i {
				code, edits = edits[0].apply(code, w.chip), edits[1:]
				w.clause.end()
			}
			if i == len(insts) || isRequest(&insts[i]) {
				continue
			}
			if nops := w.separation(code[start:], &insts[i]); nops > 0 {
				code = append(code, isa.Inst{Op: isa.SNop, Imm: int32(nops - 1)})
			}
			code = append(code, insts[i])
		}
		w.f.Blocks[b].Insts = code[start:len(code):len(code)]
	}
}

// separation returns the number of wait states to put between a block so far and its next instruction.
func (w *Inserter) separation(before []isa.Inst, in *isa.Inst) int {
	nops := w.hazardStates(before, in)
	if !w.chip.Has(target.XNACK) {
		return nops
	}
	if nops > 0 {
		w.clause.end()
	}
	if w.joinClause(in) {
		return nops
	}
	return 1
}

// resize returns a slice of n zero values, in the memory of s if there is room.
func resize[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }
