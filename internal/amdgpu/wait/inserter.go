// Package wait makes machine code safe to run where the hardware does not check dependences.
//
// A load returns at once, and its result may be used only after an s_waitcnt (counts.go). Before gfx10, some
// pairs of instructions must be a few others apart (hazards.go), and a run of memory instructions may be
// replayed, so it must not overwrite its own operands (clause.go). From gfx11 some results of the ALUs must
// be waited for (guard.go). What depends on the final order of RDNA code is done here too: pairing for dual
// issue (pair.go), s_delay_alu (delay.go) and s_clause (rdna.go).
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
	"slices"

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
	history history
	rdna    rdna

	lateRoles roles // of the instructions near the ends of blocks

	blocks  []blockState
	settled []byte                                  // 1 if the edits of the block are for its entry state
	pending []pendingRegister                       // the arena of the blocks' entry states
	edits   []edit                                  // the arena of the blocks' edits
	place   [isa.EndOfAGPRs][isa.NumCounters]uint16 // where a register is in the list being merged into

	code    []isa.Inst
	current int // the block being rewritten; those before it are done
	reads   isa.Ranges
	writes  [2]isa.Ranges // of the two parts of a pair
}

// Run adds the waits and no-ops that f needs. An isa.Await, or a wait that is already there, is a request of the
// memory model: it is merged with the others, less the counters on which nothing can be outstanding. On gfx12
// s_barrier becomes a signal and a wait. The new instructions of the blocks are valid until the next call.
func (w *Inserter) Run(chip *target.Chip, f *asm.Func) {
	w.chip, w.f, w.clause, w.probe.id = chip, f, clause{}, 0
	if chip.Has(target.DualIssue) && chip.WaveSize == 32 {
		for _, block := range f.Blocks {
			pair(chip, block.Insts)
		}
	}
	w.graph.build(f)
	w.findWaits()
	if w.isRDNA() {
		w.rdna.guard.start(chip, f)
	} else {
		w.chooseHazards()
	}
	w.rewrite()
	w.f, w.rdna.lastVALU = nil, nil
}

func (w *Inserter) isRDNA() bool { return w.chip.Generation >= target.GFX10 }

func (w *Inserter) rewrite() {
	count := 0
	for b, block := range w.f.Blocks {
		count += len(block.Insts) + len(w.blocks[b].edits)
	}
	extra := count / 16
	if w.chip.Generation >= target.GFX11 || w.chip.Set >= target.CDNA3 && !w.isRDNA() {
		extra = count / 2
	}
	code := slices.Grow(w.code[:0], count+extra+4)
	for b := range w.f.Blocks {
		start := len(code)
		code = w.rewriteBlock(code, b)
		w.f.Blocks[b].Insts = code[start:len(code):len(code)]
	}
	w.code = code
}

func (w *Inserter) rewriteBlock(code []isa.Inst, b int) []isa.Inst {
	if w.current = b; w.isRDNA() {
		w.enterRDNA(b)
	} else {
		w.history.enter(w.lateRoles)
	}
	start, insts, edits := len(code), w.f.Blocks[b].Insts, w.blocks[b].edits
	for i := 0; i <= len(insts); i++ {
		if len(edits) > 0 && int(edits[0].before) == i {
			code, edits = w.apply(code, start, edits[0]), edits[1:]
		}
		if i < len(insts) && !isRequest(&insts[i]) {
			count := 1 + int(insts[i].Mods/isa.Dual&1)
			code = w.append(code, start, insts[i:i+count])
			i += count - 1
		}
	}
	return code
}

func (w *Inserter) apply(code []isa.Inst, start int, e edit) []isa.Inst {
	code = e.waits.Append(code, w.chip)
	w.clause.end()
	w.rdna.delays.forget()
	if e.refreshVCCZ {
		move := [...]isa.Op{isa.SMovB32, isa.SMovB64}[w.chip.MaskDwords()-1]
		code = w.append(code, start, []isa.Inst{{Op: move, Dst: isa.VCC, Src: [4]isa.Operand{isa.VCC}}})
	}
	return code
}

// append adds an instruction, or a pair, to the block that begins at start.
func (w *Inserter) append(code []isa.Inst, start int, insts []isa.Inst) []isa.Inst {
	if w.isRDNA() {
		return w.appendRDNA(code, insts)
	}
	const longestNop = 16 // before gfx9 it is 8, and no hazard is as long
	for nops := w.separation(code[start:], &insts[0]); nops > 0; nops -= longestNop {
		code = append(code, isa.Inst{Op: isa.SNop, Imm: int32(min(nops, longestNop) - 1)})
	}
	return append(code, insts[0])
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
