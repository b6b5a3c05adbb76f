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
	case in.Op == isa.SSetpcB64: // by convention a function returns with nothing outstanding that has a result
		return strongest(waits, allButStores)
	case in.Op == isa.SBarrier && w.chip.Set < target.CDNA2: // these chips cannot leave a barrier to handle a memory fault
		return isa.Waits{}
	case in.Op == isa.SBarrier:
		waits[isa.LGKMCount] = 0
	case in.Op.Is(isa.Indexed) || in.Op == isa.SSetGprIdxOn: // any register may be meant
		return strongest(waits, allButStores)
	}
	return w.registerNeeds(in, waits)
}

func (w *Inserter) registerNeeds(in *isa.Inst, waits isa.Waits) isa.Waits {
	s, format := &w.board, in.Op.Info().Format
	vm := s.holdsRegisters(isa.VMCount) && !format.IsSALU()
	lgkm, exp, scalar := s.holdsRegisters(isa.LGKMCount), s.holdsRegisters(isa.ExpCount), s.holdsRegisters(isa.ScalarCount)
	if !vm && !lgkm && !exp && !scalar {
		return waits
	}
	reads, writes := in.Reads(w.chip, &w.reads), in.Writes(w.chip, &w.writes[0])
	need := func(c isa.Counter, ranges []isa.Range) { waits[c] = min(waits[c], s.release(c, ranges)) }
	if vm {
		need(isa.VMCount, reads)
		// Loads that return in order can overwrite each other's results. gfx12 only counts them in order.
		if !format.IsVMEM() || mayReachShared(in) || s.flags&(unordered<<isa.VMCount) != 0 || w.chip.Generation >= target.GFX12 {
			need(isa.VMCount, writes)
		}
	}
	if lgkm {
		need(isa.LGKMCount, reads)
		need(isa.LGKMCount, writes)
	}
	if scalar {
		need(isa.ScalarCount, reads)
		need(isa.ScalarCount, writes)
	}
	if exp { // its operations hold the registers that they have yet to read
		need(isa.ExpCount, writes)
	}
	return waits
}

func mayReachShared(in *isa.Inst) bool {
	return in.Op.Info().Format == isa.FLAT && in.Mods&isa.OnlyGlobal == 0
}

// issue records the operations that an instruction starts.
func (w *Inserter) issue(in *isa.Inst) {
	s, info := &w.board, in.Op.Info()
	var result isa.Range
	if info.Dst.Type != isa.NoType && in.Dst.IsRegister() {
		result = in.Result(w.chip)
	}
	switch {
	case info.Format.IsVALU():
	case info.Traits&isa.Call != 0:
		if s.wait(allButStores); s.limits[isa.StoreCount] != 0 {
			s.flags |= outstanding << isa.StoreCount
		}
	case info.Format == isa.SMEM, in.Op == isa.SSendmsg, in.Op == isa.SSendmsghalt, in.Op == isa.SSendmsgRtnB32, in.Op == isa.SSendmsgRtnB64,
		in.Op == isa.SBarrierSignalIsfirst:
		s.issue(w.orElse(isa.ScalarCount, isa.LGKMCount), false, result)
	case info.Format == isa.DS && in.Mods&isa.GDS != 0:
		s.issue(isa.LGKMCount, false, result)
		s.issue(isa.ExpCount, false, in.Reads(w.chip, &w.reads)[:info.NumSrc]...)
	case info.Format == isa.DS && in.Op != isa.DsNop:
		s.issue(isa.LGKMCount, true, result)
	case info.Format.IsVMEM():
		w.issueVectorMemory(in, result)
	}
	w.trackVCCZ(in, result)
}

func (w *Inserter) issueVectorMemory(in *isa.Inst, result isa.Range) {
	s, counter := &w.board, isa.VMCount
	if result.Count == 0 && in.Op != isa.GlobalInv {
		counter = w.orElse(isa.StoreCount, counter)
	}
	switch {
	case in.Op == isa.BufferGl0Inv, in.Op == isa.BufferGl1Inv, in.Op == isa.BufferWbinvl1, in.Op == isa.BufferWbinvl1Vol:
	case !in.Op.Is(isa.AccessesMemory): // it can be waited for, but is not trusted to keep its place among the loads
		s.flags |= outstanding << counter
	case mayReachShared(in): // it may go to either memory, and the other counter falls at once
		s.issue(counter, false, result)
		s.issue(isa.LGKMCount, false, result)
	default:
		s.issue(counter, true, result)
		if w.chip.Generation == target.GFX6 && !in.Op.Is(isa.Load) {
			s.issue(isa.ExpCount, true, storedData(in))
		}
	}
}

// storedData returns the registers that a vector memory store or atomic takes its value from.
func storedData(in *isa.Inst) isa.Range {
	last := int(in.Op.Info().NumSrc - 1)
	return isa.Range{First: in.Src[last], Count: in.SrcDwords(last)}
}

// A branch on vcc tests a flag that only an ALU write is sure to update, and before gfx10 only one of all of vcc.
// Before gfx8, a scalar load also spoils the flag when it returns (ACO's README-ISA.md, "SMEM corrupts VCCZ on
// SI/CI"). The cure is to wait for the load and to move vcc to itself.
func (w *Inserter) trackVCCZ(in *isa.Inst, result isa.Range) {
	s, info := &w.board, in.Op.Info()
	vcc := isa.Range{First: isa.VCC, Count: uint8(w.chip.MaskDwords())}
	switch {
	case info.Format == isa.SMEM || in.Op == isa.LoadAddress:
		if w.scalarLoadsSpoilVCCZ() || result.Overlaps(vcc) {
			s.flags |= staleVCCZ
		}
	case result == vcc, info.Carry.Type != isa.NoType && in.Carry == isa.VCC:
		if !w.scalarLoadsSpoilVCCZ() || s.flags&(unordered<<isa.LGKMCount) == 0 {
			s.flags &^= staleVCCZ
		}
	case result.Overlaps(vcc) && !w.isRDNA():
		s.flags |= staleVCCZ
	}
}

func (w *Inserter) scalarLoadsSpoilVCCZ() bool { return w.chip.Generation < target.GFX8 }

func (w *Inserter) testsStaleVCCZ(in *isa.Inst) bool {
	return w.board.flags&staleVCCZ != 0 && (in.Op == isa.SCbranchVccz || in.Op == isa.SCbranchVccnz)
}
