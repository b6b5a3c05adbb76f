package amd

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
)

const (
	descriptorBytes = 64

	// dynamicStackBytes is what each thread gets beyond the fixed size if the kernel cannot bound its stack.
	dynamicStackBytes = 16 << 10
)

// A descriptor is a kernel descriptor, decoded (AMDGPUUsage, "Code Object V3 Kernel Descriptor").
type descriptor struct {
	entry                                   uint64 // an offset in the image
	sharedBytes, privateBytes, kernargBytes uint32
	vgprs, sgprs                            int
	mode                                    uint32

	userInputs    uint32 // a bit for each entry of userInputDwords
	userSGPRs     int
	groupInputs   uint32 // a bit each for the work-group's x, y, z and "info"
	hasWaveOffset bool
	threadIDs     int
}

// userInputDwords has the sizes of the private segment buffer, the dispatch, queue and kernarg pointers,
// the dispatch id, the flat scratch set-up and the private segment's size.
var userInputDwords = [...]int{4, 2, 2, 2, 2, 2, 1}

func (d *descriptor) read(image []byte, offset uint64, rules *generation) error {
	word := func(at uint64) uint32 { return binary.LittleEndian.Uint32(image[offset+at:]) }
	rsrc1, rsrc2, properties := word(48), word(52), word(56)
	*d = descriptor{
		entry:        offset + binary.LittleEndian.Uint64(image[offset+16:]),
		sharedBytes:  word(0),
		kernargBytes: word(8),
		vgprs:        4 * int(bitField(rsrc1, 0, 6)+1),
		sgprs:        int(exec.AlignUp(8*uint64(bitField(rsrc1, 6, 4)+1), uint64(rules.sgprGranule))),
		mode: bitField(rsrc1, 12, 8) | bitField(rsrc1, 21, 1)*dx10ClampMode | bitField(rsrc1, 23, 1)*ieeeMode |
			bitField(rsrc1, 26, 1)*halfOverflowMode,
		userInputs:    bitField(properties, 0, uint32(len(userInputDwords))),
		userSGPRs:     int(bitField(rsrc2, 1, 5)),
		groupInputs:   bitField(rsrc2, 7, 4),
		hasWaveOffset: rsrc2&1 != 0,
		threadIDs:     int(bitField(rsrc2, 11, 2) + 1),
	}
	if d.hasWaveOffset {
		d.privateBytes = uint32(exec.AlignUp(uint64(min(word(4), 1<<31)), 4)) + bitField(properties, 11, 1)*dynamicStackBytes
	}
	enabled := 0
	for i, dwords := range userInputDwords {
		enabled += dwords * int(d.userInputs>>i&1)
	}
	const maxUserSGPRs = 16
	switch {
	case d.entry%256 != 0:
		return errors.New("has an entry point that is not aligned to 256 bytes")
	case enabled > d.userSGPRs || d.userSGPRs > maxUserSGPRs:
		return fmt.Errorf("enables %d user registers and counts %d", enabled, d.userSGPRs)
	case d.threadIDs > len(exec.Dim{}):
		return errors.New("asks for four work-item ids")
	case d.mode&halfOverflowMode != 0:
		return errors.New("sets FP16_OVFL, which is not supported")
	}
	return nil
}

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
	return uint32(w.index+1) * uint32(exec.AlignUp(uint64(w.descriptor.privateBytes+1)*waveSize, 1024))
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
			dwords := [4]uint32{uint32(value), uint32(value >> 32), 1<<32 - 1, scratchResourceFlags}
			next += copy(w.s[next:], dwords[:userInputDwords[i]])
		}
	}
	next = d.userSGPRs
	info := uint32(bit(w.index == 0))<<31 | uint32(len(w.waves))
	for i, value := range [...]uint32{w.group[0], w.group[1], w.group[2], info} {
		if d.groupInputs>>i&1 != 0 {
			w.s[next] = value
			next++
		}
	}
	if d.hasWaveOffset {
		w.s[next] = w.scratchOffset()
	}

	first := w.index * waveSize
	threads := min(w.launch.Block.Count()-first, waveSize)
	w.setMask(isa.Exec, exec.FirstLanes(threads))
	id := w.launch.Block.At(first)
	for lane := range threads {
		for i := range d.threadIDs {
			w.v[i][lane] = id[i]
		}
		for i := range id {
			if id[i]++; id[i] < w.launch.Block[i] {
				break
			}
			id[i] = 0
		}
	}
}

// registerUse is what the instructions decoded so far need of the scalar registers.
type registerUse struct{ numbered, special int }

// checkRegisters holds the registers that an instruction names against the descriptor. Special registers
// such as vcc are the top of a wave's share, so they must not meet the numbered ones.
func (m *machine) checkRegisters(ranges []isa.Range) error {
	const vccSGPRs, xnackSGPRs = 2, 4
	if m.object.replay {
		m.used.special = max(m.used.special, xnackSGPRs)
	}
	for _, r := range ranges {
		switch {
		case r.First.IsVGPR() && int(r.End()-isa.V0) > m.descriptor.vgprs:
			return fmt.Errorf("v%d is beyond the %d vector registers of the kernel descriptor", r.End()-1-isa.V0, m.descriptor.vgprs)
		case r.Overlaps(isa.Range{First: isa.VCC, Count: 2}):
			m.used.special = max(m.used.special, vccSGPRs)
		case r.Overlaps(isa.Range{First: isa.FlatScratch(m.chip), Count: 2}) && m.rules.flatScratchSGPRs != 0:
			m.used.special = max(m.used.special, m.rules.flatScratchSGPRs)
		case r.First < isa.XNACKMask:
			m.used.numbered = max(m.used.numbered, int(r.End()))
		}
	}
	if m.used.numbered+m.used.special > m.descriptor.sgprs {
		return fmt.Errorf("s%d and %d special registers are beyond the %d scalar registers of the kernel descriptor",
			m.used.numbered-1, m.used.special, m.descriptor.sgprs)
	}
	return nil
}
