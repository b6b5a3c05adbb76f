package codeobject

import (
	"encoding/binary"
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

type kernel struct {
	*asm.Kernel
	chip  *target.Chip
	name  string
	entry int32 // the symbol of its code
}

func (k *kernel) descriptorName() string { return k.name + ".kd" }

// The places in a descriptor (AMDGPUUsage, "Kernel Descriptor").
const (
	descriptorBytes = 64
	entryOffset     = 16
	rsrc1           = 48
	rsrc2           = 52
	properties      = 56
)

// A setting is a field of the descriptor.
type setting struct {
	directive string // after ".amdhsa_"; empty if the assembler computes the field
	word      int    // the offset of its 32-bit word, or inText
	shift     int
	value     uint32
}

// inText marks a directive that the assembler computes other fields from.
const inText = -1

func (k *kernel) settings() []setting {
	input := func(i asm.Inputs) uint32 { return bit(k.Inputs&i != 0) }
	denormals := func(flush bool) uint32 { return 3 * bit(!flush) }
	granules := func(n, size int) uint32 { return uint32(max(n-1, 0) / size) }
	settings := []setting{
		{"group_segment_fixed_size", 0, 0, k.SharedBytes},
		{"private_segment_fixed_size", 4, 0, k.PrivateBytes},
		{"kernarg_size", 8, 0, k.argumentBytes()},
		{"user_sgpr_count", rsrc2, 1, k.userSGPRs()},
		{"user_sgpr_private_segment_buffer", properties, 0, input(asm.PrivateSegmentBuffer)},
		{"user_sgpr_dispatch_ptr", properties, 1, input(asm.DispatchPtr)},
		{"user_sgpr_queue_ptr", properties, 2, input(asm.QueuePtr)},
		{"user_sgpr_kernarg_segment_ptr", properties, 3, input(asm.KernargSegmentPtr)},
		{"user_sgpr_dispatch_id", properties, 4, input(asm.DispatchID)},
		{"user_sgpr_flat_scratch_init", properties, 5, input(asm.FlatScratchInit)},
		{"uses_dynamic_stack", properties, 11, bit(k.DynamicStack)},
		{"system_sgpr_private_segment_wavefront_offset", rsrc2, 0, input(asm.PrivateSegmentWaveOffset)},
		{"system_sgpr_workgroup_id_x", rsrc2, 7, input(asm.WorkgroupIDX)},
		{"system_sgpr_workgroup_id_y", rsrc2, 8, input(asm.WorkgroupIDY)},
		{"system_sgpr_workgroup_id_z", rsrc2, 9, input(asm.WorkgroupIDZ)},
		{"system_vgpr_workitem_id", rsrc2, 11, max(input(asm.WorkitemIDY), 2*input(asm.WorkitemIDZ))},
		{"next_free_vgpr", inText, 0, uint32(k.VGPRs)},
		{"next_free_sgpr", inText, 0, uint32(k.SGPRs)},
		{"reserve_vcc", inText, 0, bit(k.UsesVCC)},
		{"", rsrc1, 0, granules(k.VGPRs, 4)},
		{"", rsrc1, 6, granules(k.allocatedSGPRs(), 8)},
	}
	if k.chip.Generation >= target.GFX7 {
		settings = append(settings, setting{"reserve_flat_scratch", inText, 0, bit(k.UsesFlatScratch)})
	}
	return append(settings,
		setting{"float_denorm_mode_32", rsrc1, 16, denormals(k.FlushFloat)},
		setting{"float_denorm_mode_16_64", rsrc1, 18, denormals(k.FlushDoubleAndHalf)},
		setting{"dx10_clamp", rsrc1, 21, 1},
		setting{"ieee_mode", rsrc1, 23, 1},
	)
}

// descriptor returns the descriptor without the distance to the code.
func (k *kernel) descriptor() []byte {
	descriptor := make([]byte, descriptorBytes)
	for _, s := range k.settings() {
		if s.word != inText {
			word := descriptor[s.word:]
			binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)|s.value<<s.shift)
		}
	}
	return descriptor
}

func (k *kernel) userSGPRs() (count uint32) {
	for input := asm.PrivateSegmentBuffer; input <= asm.FlatScratchInit; input <<= 1 {
		count += 2 * bit(k.Inputs&input != 0)
	}
	return count + 2*bit(k.Inputs&asm.PrivateSegmentBuffer != 0)
}

// usedSGPRs also counts the special registers. From the top of a wave's allocation they are vcc, xnack_mask
// (gfx8 on) and flat_scratch, so each takes the room of those above it too.
func (k *kernel) usedSGPRs() int {
	switch {
	case k.UsesFlatScratch && k.chip.Generation >= target.GFX8:
		return k.SGPRs + 6
	case k.UsesFlatScratch && k.chip.Generation == target.GFX7, k.chip.Has(target.XNACK):
		return k.SGPRs + 4
	case k.UsesVCC:
		return k.SGPRs + 2
	}
	return k.SGPRs
}

// fixedSGPRs is what every kernel must ask for on a chip with target.FixedSGPRs.
const fixedSGPRs = 96

func (k *kernel) allocatedSGPRs() int {
	if k.chip.Has(target.FixedSGPRs) {
		return fixedSGPRs
	}
	return k.usedSGPRs()
}

func (k *kernel) checkResources() error {
	const maxVGPRs = int(isa.NumOperands - isa.V0)
	maxSGPRs, sgprs := isa.NumSGPRs(k.chip), k.SGPRs
	if k.chip.Has(target.FixedSGPRs) {
		maxSGPRs, sgprs = fixedSGPRs, k.usedSGPRs()
	} else if k.chip.Generation < target.GFX8 {
		sgprs = k.usedSGPRs()
	}
	switch {
	case sgprs > maxSGPRs:
		return fmt.Errorf("the kernel uses %d scalar registers, and %s has %d", sgprs, k.chip.Name, maxSGPRs)
	case k.VGPRs > maxVGPRs:
		return fmt.Errorf("the kernel uses %d vector registers, and %s has %d", k.VGPRs, k.chip.Name, maxVGPRs)
	case int(k.SharedBytes) > k.chip.SharedBytes:
		return fmt.Errorf("the kernel uses %d bytes of shared memory, and %s has %d", k.SharedBytes, k.chip.Name, k.chip.SharedBytes)
	}
	return nil
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// AllocatedSGPRs returns how many scalar registers a kernel's descriptor asks for.
func AllocatedSGPRs(chip *target.Chip, k *asm.Kernel) int {
	return (&kernel{Kernel: k, chip: chip}).allocatedSGPRs()
}
