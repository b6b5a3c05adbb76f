package exec

import "fmt"

// A Space is a kind of memory that a thread can address.
type Space uint8

// The spaces. Constant memory and a kernel's arguments are read-only regions of global memory.
const (
	Generic Space = iota
	Global
	Shared
	Private
)

// Aperture returns the generic address at which the space begins.
func (s Space) Aperture() uint64 {
	return [...]uint64{Shared: SharedAperture, Private: PrivateAperture}[s]
}

// SpaceOf returns the space that a generic address points into.
func SpaceOf(address uint64) Space {
	switch aperture, _ := Aperture(address); aperture {
	case SharedAperture:
		return Shared
	case PrivateAperture:
		return Private
	}
	return Global
}

// A View is the memory that the threads of one wave see.
type View struct {
	Global *Memory
	Shared []byte
	Stacks [64][]byte // the private memory of each lane, as far as it is in use
	Probe  *Probe     // may be nil
}

// Bytes returns the memory at an address, which must be a multiple of align.
func (v *View) Bytes(space Space, lane int, address, size, align uint64, access Access) ([]byte, error) {
	if space == Generic {
		space = SpaceOf(address)
		address -= space.Aperture()
	}
	var data []byte
	switch space {
	case Shared:
		if data = Within(v.Shared, address, size); data == nil {
			return nil, OutOfBounds("shared memory", len(v.Shared), int64(int32(address)), size, access)
		}
	case Private:
		if data = Within(v.Stacks[lane], address, size); data == nil {
			return nil, OutOfBounds("private memory", len(v.Stacks[lane]), int64(int32(address)), size, access)
		}
	default:
		if data = v.Global.Bytes(address, size, access); data == nil {
			return nil, v.Global.Refusal(address, size, access)
		}
	}
	if address&(align-1) != 0 {
		return nil, fmt.Errorf("%s of %d bytes at %#x is not aligned to %d bytes", access.noun(), size, address, align)
	}
	if v.Probe != nil {
		v.Probe.Access(lane, space.Aperture()+address, size, access)
	}
	return data, nil
}

// Push adds unwritten memory to a lane's stack, and returns its address in the private space.
func (v *View) Push(lane int, size, align uint64) (uint64, error) {
	stack := v.Stacks[lane]
	start := AlignUp(max(uint64(len(stack)), 1), align) // nothing is at address 0
	if size > MaxPrivateBytes || start > MaxPrivateBytes-size {
		return 0, fmt.Errorf("the stack overflows its %d KiB", MaxPrivateBytes>>10)
	}
	v.Stacks[lane] = append(stack, make([]byte, start+size-uint64(len(stack)))...)
	FillGarbage(v.Stacks[lane][start:])
	return start, nil
}

// Pop cuts a lane's stack back to a length that it had before.
func (v *View) Pop(lane, length int) {
	v.Stacks[lane] = v.Stacks[lane][:min(length, len(v.Stacks[lane]))]
}

// MaxSharedBytes is the most shared memory that a work-group has on any chip.
const MaxSharedBytes = 228 << 10

// A SharedLayout places variables in shared memory. Those of no size stand for the dynamic part, and lie at Size.
type SharedLayout struct{ end, dynamicAlign uint64 }

// Add returns the address of another variable, if it has a size.
func (l *SharedLayout) Add(size, align uint64) uint64 {
	if size == 0 {
		l.dynamicAlign = max(l.dynamicAlign, align)
		return 0
	}
	address := AlignUp(l.end, align)
	l.end = address + min(size, MaxMemory)
	return address
}

// Size returns where the dynamic part begins.
func (l *SharedLayout) Size() uint32 { return uint32(min(AlignUp(l.end, l.dynamicAlign), MaxMemory-1)) }
