package wait

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// This file says what each instruction waits for and what it starts. The source is "Data Dependency
// Resolution" in the ISA manuals, unless another is named.

func isRequest(in *isa.Inst) bool { return in.Op == isa.Await || in.Op.Is(isa.Awaits) }

// requested returns the counters that a request waits for.
func (w *Inserter) requested(in *isa.Inst) isa.Waits {
	if in.Op != isa.Await {
		return in.Waits(w.chip)
	}
	waits := noWaits
	for i, c := range [...]isa.Counter{isa.VMCount, w.orElse(isa.StoreCount, isa.VMCount), isa.LGKMCount, w.orElse(isa.ScalarCount, isa.LGKMCount)} {
		if in.Imm>>i&1 != 0 {
			waits[c] = 0
		}
	}
	return waits
}

// orElse returns a counter, or on a chip that lacks it the one that does its work.
func (w *Inserter) orElse(c, otherwise isa.Counter) isa.Counter {
	if w.board.limits[c] == 0 {
		return otherwise
	}
	return c
}

// needs adds to waits what must have finished before an instruction.
func (w *Inserter) needs(in *isa.Inst, waits isa.Waits) isa.Waits {
	switch {
	case in.Op == isa.SSetpcB64: // by convention a function returns with nothing outstanding
		return isa.Waits{}
	case in.Op == isa.SBarrier: // these chips cannot leave a barrier to handle a memory fault
		return isa.Waits{}
	case in.Op.Is(isa.Indexed) || in.Op == isa.SSetGprIdxOn: // any register may be meant
		return isa.Waits{}
	}
	return w.registerNeeds(in, waits)
}

func (w *Inserter) registerNeeds(in *isa.Inst, waits isa.Waits) isa.Waits {
	s, format := &w.board, in.Op.Info().Format
	vm := s.holdsRegisters(isa.VMCount) && !format.IsSALU()
	lgkm, exp := s.holdsRegisters(isa.LGKMCount), s.holdsRegisters(isa.ExpCount)
	if !vm && !lgkm && !exp {
		return waits
	}
	reads, writes := in.Reads(w.chip, &w.reads), in.Writes(w.chip, &w.writes)
	need := func(c isa.Counter, ranges []isa.Range) { waits[c] = min(waits[c], s.release(c, ranges)) }
	if vm {
		need(isa.VMCount, reads)
		// Loads that return in order can overwrite each other's results.
		if !format.IsVMEM() || format == isa.FLAT || s.flags&(unordered<<isa.VMCount) != 0 {
			need(isa.VMCount, writes)
		}
	}
	if lgkm {
		need(isa.LGKMCount, reads)
		need(isa.LGKMCount, writes)
	}
	if exp { // its operations hold the registers that they have yet to read
		need(isa.ExpCount, writes)
	}
	return waits
}

// issue records the operations that an instruction starts.
func (w *Inserter) issue(in *isa.Inst) {
	s, info := &w.board, in.Op.Info()
	var result isa.Range
	if info.Dst.Type != isa.NoType && in.Dst != isa.Off {
		result = isa.Range{First: in.Dst, Count: info.Dst.Dwords}
	}
	switch {
	case info.Traits&isa.Call != 0:
		s.wait(isa.Waits{})
	case info.Format == isa.SMEM, in.Op == isa.SSendmsg, in.Op == isa.SSendmsghalt:
		s.issue(isa.LGKMCount, false, result)
	case info.Format == isa.DS && in.Mods&isa.GDS != 0:
		s.issue(isa.LGKMCount, false, result)
		s.issue(isa.ExpCount, false, in.Reads(w.chip, &w.reads)[:info.NumSrc]...)
	case info.Format == isa.DS && in.Op != isa.DsNop:
		s.issue(isa.LGKMCount, true, result)
	case info.Format == isa.FLAT: // it may go to either memory, and the other counter falls at once
		s.issue(isa.VMCount, false, result)
		s.issue(isa.LGKMCount, false, result)
	case info.Format.IsVMEM() && info.Traits&isa.AccessesMemory != 0:
		s.issue(isa.VMCount, true, result)
		if w.chip.Generation == target.GFX6 && info.Traits&isa.Load == 0 {
			s.issue(isa.ExpCount, true, storedData(in))
		}
	}
	w.trackVCCZ(in, result)
}

// storedData returns the registers that a vector memory store or atomic takes its value from.
func storedData(in *isa.Inst) isa.Range {
	last := int(in.Op.Info().NumSrc - 1)
	return isa.Range{First: in.Src[last], Count: in.SrcDwords(last)}
}

// A branch on vcc tests a flag that only an ALU write of all of vcc is sure to update. Before gfx8, a
// scalar load also spoils the flag when it returns (ACO's README-ISA.md, "SMEM corrupts VCCZ on SI/CI").
// The cure is to wait for the load and to move vcc to itself.
func (w *Inserter) trackVCCZ(in *isa.Inst, result isa.Range) {
	s, info := &w.board, in.Op.Info()
	vcc := isa.Range{First: isa.VCC, Count: 2}
	switch {
	case info.Format == isa.SMEM || in.Op == isa.LoadAddress:
		if w.scalarLoadsSpoilVCCZ() || result.Overlaps(vcc) {
			s.flags |= staleVCCZ
		}
	case result == vcc, info.Carry.Type != isa.NoType && in.Carry == isa.VCC:
		if !w.scalarLoadsSpoilVCCZ() || s.flags&(unordered<<isa.LGKMCount) == 0 {
			s.flags &^= staleVCCZ
		}
	case result.Overlaps(vcc):
		s.flags |= staleVCCZ
	}
}

func (w *Inserter) scalarLoadsSpoilVCCZ() bool { return w.chip.Generation < target.GFX8 }

func (w *Inserter) testsStaleVCCZ(in *isa.Inst) bool {
	return w.board.flags&staleVCCZ != 0 && (in.Op == isa.SCbranchVccz || in.Op == isa.SCbranchVccnz)
}
