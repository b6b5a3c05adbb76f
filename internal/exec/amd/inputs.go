package amd

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// trimKernarg takes away the hidden arguments that the descriptor does not ask for. Without aperture
// registers LLVM reads the apertures there even so, if the IR was optimized for a chip that has them.
func (m *machine) trimKernarg() {
	const apertures = 192 // in the hidden arguments
	kernarg, size := m.memory.Near(m.dispatch.Kernarg), uint64(m.descriptor.kernargBytes)
	switch start := m.dispatch.Hidden - m.dispatch.Kernarg + apertures; {
	case size == 0 || size >= uint64(len(kernarg.Data)):
	case m.rules.apertureRegisters:
		kernarg.Data = kernarg.Data[:size]
	case size < start:
		exec.FillGarbage(kernarg.Data[size:start])
	}
}

// The private segments lie side by side from scratchBase. It is placed, and the first wave's offset is
// not zero, so that code faults if it leaves out the offset or the carry from adding it.
const (
	scratchBase       = 0x7fff_ffff_0000 - 1<<32 + 0xff00
	scratchBaseOffset = 0xff00 // from the hidden base that gfx7 and gfx8 add to flat_scratch
)

func (w *wave) scratchOffset() uint32 {
	return uint32(w.index+1) * uint32(exec.AlignUp(uint64(w.descriptor.privateBytes+1)*uint64(w.size), 1024))
}

// flatScratchInit returns the input from which a kernel sets flat_scratch up.
func (m *machine) flatScratchInit() uint64 {
	if m.rules.absoluteFlatScratch {
		return scratchBase
	}
	return uint64(m.descriptor.privateBytes)<<32 | scratchBaseOffset
}

// setInputs follows AMDGPUUsage, "Initial Kernel Execution State".
func (w *wave) setInputs() {
	d := &w.descriptor
	user := [len(userInputDwords)]uint64{
		scratchBase | swizzleEnable, w.dispatch.Packet, w.dispatch.Queue, w.dispatch.Kernarg, 0, w.flatScratchInit(), uint64(d.privateBytes),
	}
	next := 0
	for i, value := range user {
		if d.userInputs>>i&1 != 0 {
			dwords := [4]uint32{uint32(value), uint32(value >> 32), 1<<32 - 1, w.scratchResourceFlags()}
			next += copy(w.s[next:], dwords[:userInputDwords[i]])
		}
	}
	for i := range d.preloaded {
		w.s[next+i] = uint32(exec.GetUint(w.memory.Bytes(w.dispatch.Kernarg+4*uint64(d.preloadStart+i), 4, exec.Read)))
	}
	w.setGroupIDs()
	w.setThreadIDs()
}

func (w *wave) setGroupIDs() {
	d := &w.descriptor
	next := d.userSGPRs
	info := uint32(bit(w.index == 0))<<31 | uint32(len(w.waves))
	for i, value := range [...]uint32{w.group[0], w.group[1], w.group[2], info} {
		if d.groupInputs>>i&1 != 0 {
			w.s[next] = value
			next++
		}
	}
	if d.hasPrivate && !w.chip.Has(target.ArchitectedScratch) {
		w.s[next] = w.scratchOffset()
	}
	if w.chip.Has(target.ArchitectedIDs) {
		if d.groupInputs&1 != 0 {
			w.s[isa.TTMP0+9] = w.group[0]
		}
		if d.groupInputs&6 != 0 {
			w.s[isa.TTMP0+7] = uint32(pack(uint64(w.group[1]), uint64(w.group[2]*(d.groupInputs>>2&1))))
		}
		setBits(&w.s[isa.TTMP0+8], 25, 5, uint32(w.index))
	}
}

func (w *wave) setThreadIDs() {
	first, isPacked := w.index*w.size, w.chip.Has(target.PackedIDs)
	threads := min(w.launch.Block.Count()-first, w.size)
	w.setMask(isa.Exec, exec.FirstLanes(threads))
	id := w.launch.Block.At(first)
	for lane := range threads {
		w.v[0][lane] = id[0]
		for i := 1; i < w.descriptor.threadIDs; i++ {
			if isPacked {
				w.v[0][lane] |= id[i] << (10 * i)
			} else {
				w.v[i][lane] = id[i]
			}
		}
		for i := range id {
			if id[i]++; id[i] < w.launch.Block[i] {
				break
			}
			id[i] = 0
		}
	}
}
