package amd

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// A vector memory instruction first gives each lane a generic address (address.go). The rest is the
// same for all of them, and is in move.go: find the segment, check the bounds, and move the data.

// A transfer is what a memory instruction moves in each lane.
type transfer struct {
	size       uint64 // in bytes, at each address
	access     exec.Access
	value      field // of a part of a dword: how a load extends it, or where a store takes it from
	place      field // the half that a d16 load writes
	clearsRest bool  // with error correction, registers are written whole
	atomic     operation
	compares   bool   // and swaps
	stride     uint32 // what the two offsets of a DS instruction count
}

// data returns the registers that a memory instruction stores, which may be none.
func (in *inst) data() isa.Range {
	info := in.Op.Info()
	i := int(info.NumSrc) - 1
	if !in.Op.Is(isa.Store|isa.Atomic) || i < 1 {
		return isa.Range{}
	}
	if info.Format == isa.DS {
		i = 1
	}
	return isa.Range{First: in.Src[i], Count: info.Src[i].Dwords}
}

func (m *machine) compileMemory(in *inst) error {
	info := in.Op.Info()
	switch info.Format {
	case isa.SMEM:
		in.run = (*wave).loadScalars
	case isa.DS:
		in.run = (*wave).accessShared
	case isa.MUBUF:
		in.run = (*wave).accessBuffer
	default:
		in.run = (*wave).accessFlat
	}
	words := strings.Split(info.Name, "_")
	has := func(choices ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(choices, word) })
	}
	t := &transfer{size: 4 * uint64(info.Dst.Dwords)}
	if in.transfer = t; in.Op.Is(isa.Store) || t.size == 0 {
		t.size = 4 * uint64(in.data().Count)
	} else if in.Op.Is(isa.TwoOffsets) {
		t.size /= 2
	}
	if !in.Op.Is(isa.Load) {
		t.access = exec.ReadWrite
	}
	switch {
	case has("byte", "ubyte", "sbyte", "b8", "u8", "i8"):
		t.size = 1
	case has("short", "ushort", "sshort", "b16", "u16", "i16"):
		t.size = 2
	}
	t.value = field{bits: uint8(8 * min(t.size, 4)), signed: has("sbyte", "sshort", "i8", "i16")}
	if has("d16") && in.Op.Is(isa.Load) {
		t.place, t.clearsRest = halfField(has("hi")), m.chip.Has(target.SRAMECC)
		// The other half is kept when the data arrives, and is not read now.
		kept := len(in.sourcesIf(true, isa.SGPR|vectorClasses))
		in.reads = slices.Delete(in.reads, kept, kept+1)
	} else if has("hi") {
		t.value.offset = 16
	}
	if t.stride = uint32(t.size); strings.Contains(info.Name, "st64") {
		t.stride *= 64
	}
	if !in.Op.Is(isa.AccessesMemory) || in.Op.Is(isa.Atomic) && !t.findAtomic(in) {
		return errNoSemantics
	}
	return nil
}

// complete issues an instruction whose data has been moved, on the counters of the memory that it reached.
func (w *wave) complete(in *inst) error {
	w.lastAccess = in
	counter := isa.VMCount
	if len(in.writes) == 0 {
		counter = w.storeCounter()
	}
	sectors := w.footprint.Sectors()
	passes, conflicts := w.footprint.Passes()
	w.stats.BankConflicts += uint64(conflicts)
	if data := in.data(); data.Count != 0 && (in.Mods&isa.GDS != 0 || w.rules.storesHoldData && in.unit == vectorMemoryUnit) {
		defer w.hold(in, isa.ExpCount, inOrder, data, sharedLatency)
	}
	switch {
	case in.unit == sharedUnit:
		return w.issue(in, isa.LGKMCount, in.Mods&isa.GDS == 0, w.sharedLatency(passes))
	case w.rules.flatCountsInOrder && in.Op.Info().Format == isa.FLAT:
		return w.issueFlat(in, counter, passes, sectors)
	case passes == 0:
		return w.issue(in, counter, inOrder, w.memoryLatency(sectors))
	}
	err := w.issue(in, isa.LGKMCount, anyOrder, w.sharedLatency(passes))
	if sectors != 0 {
		w.hold(in, counter, anyOrder, in.result(), w.memoryLatency(sectors))
	}
	return err
}

// issueFlat counts an access on both counters. It owns its result on those of the memory that it reached.
func (w *wave) issueFlat(in *inst, counter isa.Counter, passes, sectors int) error {
	if passes == 0 {
		w.hold(in, isa.LGKMCount, inOrder, isa.Range{}, 0)
		return w.issue(in, counter, inOrder, w.memoryLatency(sectors))
	}
	err := w.issue(in, isa.LGKMCount, inOrder, w.sharedLatency(passes))
	if sectors == 0 {
		w.hold(in, counter, inOrder, isa.Range{}, 0)
	} else {
		w.hold(in, counter, inOrder, in.result(), w.memoryLatency(sectors))
	}
	return err
}
