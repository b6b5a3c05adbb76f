package exec

import (
	"encoding/binary"
	"fmt"
	"math"
)

// MaxMemory is the most global memory that a launch can have, in bytes.
const MaxMemory = 4 << 30

// The apertures: a generic pointer to shared or private memory is one of these plus a 32-bit offset.
const (
	SharedAperture  uint64 = 1 << 48
	PrivateAperture uint64 = 2 << 48
)

// Aperture splits a generic pointer into what would be its aperture, and its offset.
func Aperture(address uint64) (aperture uint64, offset uint32) {
	return address &^ math.MaxUint32, uint32(address)
}

// An Access says what is, or may be, done with memory.
type Access uint8

// The kinds of access.
const (
	Read Access = iota
	ReadWrite
)

// Every region has a slot of 8 GiB to itself, so a shift finds it and no stray index reaches another.
// It lies across the multiple of 4 GiB in the middle of the slot, so code that drops the carry between
// the halves of an address faults. The first slot stays empty, and all lie below the apertures.
const (
	slotBits    = 33
	maxRegions  = int(SharedAperture>>slotBits) - 1
	regionAlign = 256
)

// A Region is a buffer, a variable or another run of global memory.
type Region struct {
	Name string
	Base uint64
	Data []byte

	ReadOnly uint64 // how many bytes at its start kernels cannot write
}

// Memory is the global memory of a device. The zero value is empty.
type Memory struct {
	regions []Region
	bytes   uint64
}

// Map gives data an address that is a multiple of 256. Kernels work on it in place, and mapping the
// same bytes again gives the same address.
func (m *Memory) Map(name string, data []byte, access Access) (uint64, error) {
	for i := range m.regions {
		if r := &m.regions[i]; len(data) > 0 && len(r.Data) == len(data) && &r.Data[0] == &data[0] {
			return r.Base, nil
		}
	}
	r, err := m.reserve(name, uint64(len(data)), regionAlign, access)
	if err != nil {
		return 0, err
	}
	r.Data = data
	return r.Base, nil
}

// Alloc makes a zeroed region. The caller may fill its Data even if kernels can only read it.
func (m *Memory) Alloc(name string, size, align uint64, access Access) (Region, error) {
	r, err := m.reserve(name, size, max(align, regionAlign), access)
	if err != nil {
		return Region{}, err
	}
	r.Data = make([]byte, size)
	return *r, nil
}

func (m *Memory) reserve(name string, size, align uint64, access Access) (*Region, error) {
	if size > MaxMemory-m.bytes || align > MaxMemory/2 {
		return nil, fmt.Errorf("%s, of %d bytes, exceeds the limit of %d GiB on emulated memory", name, size, MaxMemory>>30)
	}
	if len(m.regions) == maxRegions {
		return nil, fmt.Errorf("%s exceeds the limit of %d buffers and variables", name, maxRegions)
	}
	m.bytes += size
	middle := uint64(len(m.regions)+1)<<slotBits + 1<<(slotBits-1)
	r := Region{Name: name, Base: middle - AlignUp(size/2, align)}
	if access == Read {
		r.ReadOnly = size
	}
	m.regions = append(m.regions, r)
	return &m.regions[len(m.regions)-1], nil
}

// Near returns the only region that could hold the address, or nil.
func (m *Memory) Near(address uint64) *Region {
	if slot := address>>slotBits - 1; slot < uint64(len(m.regions)) {
		return &m.regions[slot]
	}
	return nil
}

// Bytes returns the memory at an address, or nil if the access is not allowed; Refusal then says why.
func (m *Memory) Bytes(address, size uint64, access Access) []byte {
	if r := m.Near(address); r != nil && (access == Read || address-r.Base >= r.ReadOnly) {
		return Within(r.Data, address-r.Base, size)
	}
	return nil
}

// Within returns a part of a segment of memory, or nil if it does not lie wholly inside.
func Within(segment []byte, offset, size uint64) []byte {
	if n := uint64(len(segment)); offset <= n && size <= n-offset {
		return segment[offset : offset+size]
	}
	return nil
}

// Refusal explains why Bytes returned nil.
func (m *Memory) Refusal(address, size uint64, access Access) error {
	r := m.Near(address)
	switch {
	case r == nil:
		return fmt.Errorf("%s of %d bytes at %#x is out of bounds: no buffer is there", access.noun(), size, address)
	case Within(r.Data, address-r.Base, size) != nil:
		return fmt.Errorf("write of %d bytes at offset %d of %s, which is read-only", size, address-r.Base, r.Name)
	}
	return OutOfBounds(r.Name, len(r.Data), int64(address-r.Base), size, access)
}

// OutOfBounds describes an access that misses a segment of memory.
func OutOfBounds(segment string, length int, offset int64, size uint64, access Access) error {
	return fmt.Errorf("%s of %d bytes is out of bounds: at offset %d of %s, which has %d bytes", access.noun(), size, offset, segment, length)
}

func (a Access) noun() string { return [...]string{"read", "write"}[a] }

// Garbage returns what the nth word of unwritten registers or memory holds. It is the same in every
// run, and is far from zero as an integer, an address or a float.
func Garbage(n uint32) uint32 { return 0xdead0001 | n*0x9e3779b1>>16 }

// FillGarbage makes memory look unwritten.
func FillGarbage(data []byte) {
	const period = 1 << 10
	for i := range min(len(data), period) {
		data[i] = byte(Garbage(uint32(i/4)) >> (i % 4 * 8))
	}
	for done := period; done < len(data); done *= 2 {
		copy(data[done:], data[:done])
	}
}

// GetUint reads a little-endian number of up to eight bytes.
func GetUint(data []byte) uint64 {
	var buffer [8]byte
	copy(buffer[:], data)
	return binary.LittleEndian.Uint64(buffer[:])
}

// PutUint fills up to eight bytes with the low end of a number.
func PutUint(data []byte, n uint64) {
	var buffer [8]byte
	binary.LittleEndian.PutUint64(buffer[:], n)
	copy(data, buffer[:])
}
