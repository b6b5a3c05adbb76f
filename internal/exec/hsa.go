package exec

import "encoding/binary"

// A Dispatch is what an HSA runtime puts in memory for a launch on an AMD chip.
type Dispatch struct {
	Kernarg     uint64 // the address of the arguments
	Hidden      uint64 // of the hidden arguments, which follow them
	Packet      uint64 // of the dispatch packet
	Queue       uint64
	SharedBytes uint32 // all that a work-group has
}

// hiddenArgs is the layout of the hidden arguments from code object version 5 on (AMDGPUUsage, "Code
// Object V5 Metadata"). The services of a runtime, such as printf and the heap, are null pointers.
type hiddenArgs struct {
	BlockCount              Dim
	GroupSize, Remainder    [3]uint16
	_                       [16]byte
	GlobalOffset            [3]uint64
	GridDims                uint16
	_                       [54]byte
	DynamicSharedBytes      uint32
	_                       [68]byte
	PrivateBase, SharedBase uint32
	Queue                   uint64
	_                       [48]byte
}

// packet is a kernel dispatch packet (HSA Platform System Architecture Specification, 2.9.6).
type packet struct {
	Header, Dims              uint16
	GroupSize                 [3]uint16
	_                         uint16
	GridSize                  Dim
	PrivateBytes, SharedBytes uint32
	KernelObject, Kernarg     uint64
	_                         [16]byte
}

// queue is the part of amd_queue_t that code reads: chips before gfx9 find the apertures there.
type queue struct {
	_                       [64]byte
	SharedBase, PrivateBase uint32
	_                       [184]byte
}

// Dispatch binds the launch and builds its HSA state, for code of that code object version.
func (l *Launch) Dispatch(k *Kernel, m *Memory, version int) (Dispatch, error) {
	b, err := l.Bind(k, m)
	if err != nil {
		return Dispatch{}, err
	}
	place := func(name string, data []byte, value any) (address uint64) {
		if err == nil {
			data, err = binary.Append(data, binary.LittleEndian, value)
		}
		if err == nil {
			address, err = m.Map(name, data, Read)
		}
		return address
	}
	const sharedBase, privateBase = uint32(SharedAperture >> 32), uint32(PrivateAperture >> 32)
	const kernelDispatch = 2
	d := Dispatch{SharedBytes: b.SharedBytes}
	d.Queue = place("the queue", nil, queue{SharedBase: sharedBase, PrivateBase: privateBase})

	p := packet{Header: kernelDispatch, Dims: 1, PrivateBytes: k.PrivateBytes, SharedBytes: b.SharedBytes}
	for i, size := range l.Block {
		p.GroupSize[i], p.GridSize[i] = uint16(size), size*l.Grid[i]
		if p.GridSize[i] > 1 {
			p.Dims = uint16(i + 1)
		}
	}
	var hidden hiddenArgs // before version 5 they are all offsets and pointers, and so zero
	if version >= 5 {
		hidden = hiddenArgs{
			BlockCount: l.Grid, GroupSize: p.GroupSize, GridDims: p.Dims, DynamicSharedBytes: b.SharedBytes - k.SharedBytes,
			PrivateBase: privateBase, SharedBase: sharedBase, Queue: d.Queue,
		}
	}
	explicit := make([]byte, AlignUp(uint64(len(b.Params)), 8))
	copy(explicit, b.Params)
	d.Kernarg = place("the kernel's arguments", explicit, hidden)
	d.Hidden, p.Kernarg = d.Kernarg+uint64(len(explicit)), d.Kernarg
	d.Packet = place("the dispatch packet", nil, p)
	return d, err
}
