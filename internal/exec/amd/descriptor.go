package amd

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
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
	vgprs, agprs, sgprs                     int
	mode                                    uint32
	spansUnits                              bool // the waves of a work-group may be on different compute units

	userInputs              uint32 // a bit for each entry of userInputDwords
	userSGPRs               int
	preloaded, preloadStart int    // dwords of the arguments, which follow those inputs
	groupInputs             uint32 // a bit each for the work-group's x, y, z and "info"
	hasPrivate              bool
	threadIDs               int
}

// The offsets of a descriptor's words of flags.
const rsrc3At, rsrc1At, rsrc2At, propertiesAt = 44, 48, 52, 56

// userInputDwords has the sizes of the private segment buffer, the dispatch, queue and kernarg pointers,
// the dispatch id, the flat scratch set-up and the private segment's size.
var userInputDwords = [...]int{4, 2, 2, 2, 2, 2, 1}

// configure puts a chip in the modes that a descriptor asks for.
func configure(chip target.Chip, descriptor []byte) *target.Chip {
	if chip.Generation >= target.GFX10 {
		chip.WaveSize = 64 >> bitField(binary.LittleEndian.Uint32(descriptor[propertiesAt:]), 10, 1)
		if bitField(binary.LittleEndian.Uint32(descriptor[rsrc1At:]), 29, 1) == 0 {
			chip.Features |= target.CUMode
		}
	}
	return &chip
}

func (d *descriptor) read(image []byte, offset uint64, chip *target.Chip, rules *behaviour) error {
	word := func(at uint64) uint32 { return binary.LittleEndian.Uint32(image[offset+at:]) }
	rsrc1, rsrc2, rsrc3, properties := word(rsrc1At), word(rsrc2At), word(rsrc3At), word(propertiesAt)
	*d = descriptor{
		entry:        offset + binary.LittleEndian.Uint64(image[offset+16:]),
		sharedBytes:  word(0),
		kernargBytes: word(8),
		vgprs:        256 / chip.WaveSize * int(bitField(rsrc1, 0, 6)+1),
		sgprs:        int(exec.AlignUp(8*uint64(bitField(rsrc1, 6, 4)+1), uint64(rules.sgprGranule))),
		mode: bitField(rsrc1, 12, 8) | bitField(rsrc1, 21, 1)*dx10ClampMode | bitField(rsrc1, 23, 1)*ieeeMode |
			bitField(rsrc1, 26, 1)*halfOverflowMode,
		spansUnits:  chip.Generation >= target.GFX10 && !chip.Has(target.CUMode),
		userInputs:  bitField(properties, 0, uint32(len(userInputDwords))),
		userSGPRs:   int(bitField(rsrc2, 1, 5)),
		groupInputs: bitField(rsrc2, 7, 4),
		hasPrivate:  rsrc2&1 != 0,
		threadIDs:   int(bitField(rsrc2, 11, 2) + 1),
	}
	if chip.Has(target.AccRegisters) {
		total := 2 * d.vgprs
		d.vgprs = 4 * int(bitField(rsrc3, 0, 6)+1)
		d.agprs, d.spansUnits = min(total-d.vgprs, int(isa.EndOfAGPRs-isa.A0)), bitField(rsrc3, 16, 1) != 0
		d.preloaded, d.preloadStart = int(bitField(properties, 16, 7)), int(bitField(properties, 23, 9))
	}
	if d.preloaded != 0 {
		d.entry += 256 // past the code that loads the arguments where firmware does not
	}
	if rules.hasNoIEEEMode {
		d.mode = d.mode&^ieeeMode | dx10ClampMode
	}
	if d.hasPrivate {
		d.privateBytes = uint32(exec.AlignUp(uint64(min(word(4), 1<<31)), 4)) + bitField(properties, 11, 1)*dynamicStackBytes
	}
	return d.check(chip)
}

func (d *descriptor) check(chip *target.Chip) error {
	const maxUserSGPRs, maxVGPRs, scratchInputs = 16, 256, 1<<0 | 1<<5
	enabled := d.preloaded
	for i, dwords := range userInputDwords {
		enabled += dwords * int(d.userInputs>>i&1)
	}
	switch {
	case d.entry%256 != 0:
		return errors.New("has an entry point that is not aligned to 256 bytes")
	case enabled > d.userSGPRs || d.userSGPRs > maxUserSGPRs:
		return fmt.Errorf("enables %d user registers and counts %d", enabled, d.userSGPRs)
	case chip.Has(target.PaddedUserSGPRs) && chip.WaveSize == 32 && d.userSGPRs+bits.OnesCount32(d.groupInputs) < maxUserSGPRs:
		return fmt.Errorf("sets fewer than %d scalar registers, which %s gets wrong in wave32", maxUserSGPRs, chip.Name)
	case chip.Has(target.ArchitectedScratch) && d.userInputs&scratchInputs != 0:
		return errors.New("asks for the private segment buffer or the flat scratch set-up, which this chip does not have")
	case d.vgprs > maxVGPRs || d.agprs < 0:
		return fmt.Errorf("has %d vector and %d accumulation registers", d.vgprs, d.agprs)
	case d.threadIDs > len(exec.Dim{}):
		return errors.New("asks for four work-item ids")
	case d.mode&halfOverflowMode != 0:
		return errors.New("sets FP16_OVFL, which is not supported")
	}
	return nil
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
	if m.chip.Has(target.ArchitectedScratch) {
		m.used.special = max(m.used.special, m.rules.flatScratchSGPRs)
	}
	for _, r := range ranges {
		switch {
		case r.First.IsVGPR() && int(r.End()-isa.V0) > m.descriptor.vgprs:
			return fmt.Errorf("v%d is beyond the %d vector registers of the kernel descriptor", r.End()-1-isa.V0, m.descriptor.vgprs)
		case r.First.IsAGPR() && int(r.End()-isa.A0) > m.descriptor.agprs:
			return fmt.Errorf("a%d is beyond the %d accumulation registers of the kernel descriptor", r.End()-1-isa.A0, m.descriptor.agprs)
		case r.Overlaps(isa.Range{First: isa.VCC, Count: 2}):
			m.used.special = max(m.used.special, vccSGPRs)
		case r.Overlaps(isa.Range{First: isa.FlatScratch(m.chip), Count: 2}) && m.rules.flatScratchSGPRs != 0:
			m.used.special = max(m.used.special, m.rules.flatScratchSGPRs)
		case r.First < isa.XNACKMask:
			m.used.numbered = max(m.used.numbered, int(r.End()))
		}
	}
	if m.rules.sgprFile != 0 && m.used.numbered+m.used.special > m.descriptor.sgprs {
		return fmt.Errorf("s%d and %d special registers are beyond the %d scalar registers of the kernel descriptor",
			m.used.numbered-1, m.used.special, m.descriptor.sgprs)
	}
	return nil
}
