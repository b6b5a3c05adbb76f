package amd

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// A vector memory instruction first gives each lane a generic address (address.go). The rest is the
// same for all of them, and is here: find the segment, check the bounds, and move the data.

// gdsAperture extends generic addresses to the global data share. No flat instruction reaches it.
const gdsAperture = exec.PrivateAperture + exec.SharedAperture

// A transfer is what a memory instruction moves in each lane.
type transfer struct {
	size   uint64 // in bytes, at each address
	access exec.Access
	value  field // of a part of a dword: how a load extends it, or where a store takes it from
	place  field // the half that a d16 load writes
	atomic operation
	stride uint32 // what the two offsets of a DS instruction count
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
		t.place = halfField(has("hi"))
		// The other half is kept when the data arrives, and is not read now.
		kept := len(in.sourcesIf(true, isa.SGPR|isa.VGPR))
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

// A segment is the run of memory that some lanes of an instruction fall in.
type segment struct {
	base, size uint64
	data       []byte
	laneStride uint64 // of private memory
	alignment  uint64
}

// segmentAt finds the segment for an access, which must be in bounds.
func (w *wave) segmentAt(in *inst, address, size uint64) (segment, error) {
	t := in.transfer
	aperture, offset := exec.Aperture(address)
	s, name := segment{base: aperture, alignment: 1}, ""
	switch {
	case aperture == exec.SharedAperture:
		s.data, s.size, name = w.shared, uint64(len(w.shared)), "shared memory"
	case aperture == gdsAperture:
		s.data, s.size, name = w.gds, uint64(len(w.gds)), "GDS"
	case aperture == exec.PrivateAperture && in.Op.Is(isa.Atomic):
		return s, errors.New("atomics cannot work on private memory")
	case aperture == exec.PrivateAperture:
		s.data, s.size, name = w.private, uint64(w.descriptor.privateBytes), "private memory"
		s.laneStride = s.size
	case w.memory.Bytes(address, size, t.access) == nil:
		return s, w.memory.Refusal(address, size, t.access)
	default:
		r := w.memory.Near(address)
		skip := choose(t.access == exec.Read, 0, r.ReadOnly)
		s.base, s.data, s.size = r.Base+skip, r.Data[skip:], uint64(len(r.Data))-skip
	}
	if name != "" && uint64(offset)+size > s.size {
		return s, exec.OutOfBounds(name, int(s.size), int64(int32(offset)), size, t.access)
	}
	switch {
	case in.Op.Is(isa.Atomic):
		s.alignment = size
	case name == "" && w.chip.Has(target.UnalignedAccess), name != "" && w.rules.unalignedSegments:
	case in.unit == sharedUnit:
		s.alignment = choose(size == 12, 16, size)
	default:
		s.alignment = min(size, 4)
	}
	if address%s.alignment != 0 {
		return s, fmt.Errorf("the address %#x is not aligned to %d bytes", choose(name == "", address, uint64(offset)), s.alignment)
	}
	return s, nil
}

// move transfers size bytes in each active lane, between the machine's addresses and registers.
func (w *wave) move(in *inst, active exec.Mask, size uint64, result, data isa.Operand) error {
	var s segment
	isLoad, isStore := in.Op.Is(isa.Load), in.Op.Is(isa.Store)
	for lane := range active.Lanes {
		address := w.addresses[lane]
		offset := address - s.base
		if offset > s.size || size > s.size-offset || address&(s.alignment-1) != 0 {
			var err error
			if s, err = w.segmentAt(in, address, size); err != nil {
				if w.loadTriple(in, lane, result) {
					continue
				}
				return laneError{err, lane}
			}
			offset = address - s.base
		}
		bytes := s.data[uint64(lane)*s.laneStride+offset:][:size]
		switch {
		case s.base == exec.PrivateAperture:
			for dword := offset / 4; dword <= (offset+size-1)/4; dword++ {
				w.footprint.AddGlobal(s.base+4*(dword*waveSize+uint64(lane)), 4)
			}
		case s.base >= exec.SharedAperture:
			w.footprint.AddShared(offset, size)
		default:
			w.footprint.AddGlobal(address, size)
			if !isLoad {
				w.scalarCache.beforeWrite(&w.memory, address, size)
			}
		}
		switch {
		case isLoad:
			w.load(in.transfer, bytes, result, lane)
		case isStore:
			w.store(in.transfer, bytes, data, lane)
		default:
			w.update(in, bytes, result, data, lane)
		}
	}
	return nil
}

func (w *wave) load(t *transfer, bytes []byte, to isa.Operand, lane int) {
	if len(bytes) >= 4 {
		for ; len(bytes) >= 4; to, bytes = to+1, bytes[4:] {
			w.vgpr(to)[lane] = binary.LittleEndian.Uint32(bytes)
		}
		return
	}
	value := uint32(t.value.of(getUint(bytes)))
	if t.place.bits != 0 {
		setBits(&w.vgpr(to)[lane], uint32(t.place.offset), 16, value)
	} else {
		w.vgpr(to)[lane] = value
	}
}

func (w *wave) store(t *transfer, bytes []byte, from isa.Operand, lane int) {
	if len(bytes) < 4 {
		putUint(bytes, t.value.of(uint64(w.vgpr(from)[lane])))
	}
	for ; len(bytes) >= 4; from, bytes = from+1, bytes[4:] {
		binary.LittleEndian.PutUint32(bytes, w.vgpr(from)[lane])
	}
}

// loadTriple lets a load of four dwords overrun its buffer by the last, on a chip that cannot load three.
// The alignment keeps that dword on the page of the third.
func (w *wave) loadTriple(in *inst, lane int, result isa.Operand) bool {
	address := w.addresses[lane]
	bytes := w.memory.Bytes(address, 12, exec.Read)
	if !w.rules.loadsWidenTriples || !in.Op.Is(isa.Load) || in.transfer.size != 16 || address%8 != 0 || bytes == nil {
		return false
	}
	w.load(in.transfer, bytes, result, lane)
	w.vgpr(result + 3)[lane] = exec.Garbage(uint32(lane))
	return true
}

// complete issues an instruction whose data has been moved, on the counters of the memory that it reached.
func (w *wave) complete(in *inst) error {
	sectors := w.footprint.Sectors()
	passes, conflicts := w.footprint.Passes()
	w.stats.BankConflicts += uint64(conflicts)
	if data := in.data(); data.Count != 0 && (in.Mods&isa.GDS != 0 || w.rules.storesHoldData && in.unit == vectorMemoryUnit) {
		defer w.hold(in, isa.ExpCount, inOrder, data, sharedLatency)
	}
	switch {
	case in.unit == sharedUnit:
		return w.issue(in, isa.LGKMCount, in.Mods&isa.GDS == 0, w.sharedLatency(passes))
	case passes == 0:
		return w.issue(in, isa.VMCount, inOrder, w.memoryLatency(sectors))
	}
	err := w.issue(in, isa.LGKMCount, anyOrder, w.sharedLatency(passes))
	if sectors != 0 {
		w.hold(in, isa.VMCount, anyOrder, in.result(), w.memoryLatency(sectors))
	}
	return err
}
