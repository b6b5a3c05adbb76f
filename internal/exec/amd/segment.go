package amd

import (
	"errors"
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
)

// gdsAperture extends generic addresses to the global data share. No flat instruction reaches it.
const gdsAperture = exec.PrivateAperture + exec.SharedAperture

// A segment is the run of memory that some lanes of an instruction fall in.
type segment struct {
	base, size uint64
	data       []byte
	laneStride uint64 // of private memory
	alignment  uint64
}

// at returns a lane's memory from an address on.
func (s *segment) at(lane uint8, address uint64) []byte {
	return s.data[uint64(lane)*s.laneStride+address-s.base:]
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
	case aperture == exec.PrivateAperture && in.Op.Is(isa.Atomic) && size > 4: // AMDGPUUsage, "Memory Model"
		return s, errors.New("atomics of 64 bits cannot work on private memory")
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
	case name == "" && w.rules.unalignedGlobal, name != "" && w.rules.unalignedSegments:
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
