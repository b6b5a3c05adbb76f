package codeobject

import (
	"encoding/binary"
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

type kernel struct {
	*asm.Kernel
	chip  *target.Chip
	name  string
	entry int32 // the symbol of its code

	codeBytes uint64
}

func (k *kernel) descriptorName() string { return k.name + ".kd" }

// The places in a descriptor (AMDGPUUsage, "Kernel Descriptor").
const (
	descriptorBytes = 64
	entryOffset     = 16
	rsrc3           = 44
	rsrc1           = 48
	rsrc2           = 52
	properties      = 56
)

// A setting is a field of the descriptor.
type setting struct {
	exists    bool   // on the chip
	directive string // after ".amdhsa_"; empty if the assembler computes the field
	word      int    // the offset of its 32-bit word, or inText
	shift     int
	value     uint32
}

// inText marks a directive that the assembler computes other fields from.
const inText = -1

// settings yields those that the chip has.
func (k *kernel) settings(yield func(setting) bool) {
	input := func(i asm.Inputs) uint32 { return bit(k.Inputs&i != 0) }
	denormals := func(flush bool) uint32 { return 3 * bit(!flush) }
	granules := func(n, size int) uint32 { return uint32(max(n-1, 0) / size) }
	chip := k.chip
	architected, isRDNA := chip.Has(target.ArchitectedScratch), chip.Generation >= target.GFX10
	vgprGranule := 4 << bit(chip.Has(target.AccRegisters) || chip.WaveSize == 32)
	for _, s := range []setting{
		{true, "group_segment_fixed_size", 0, 0, k.SharedBytes},
		{true, "private_segment_fixed_size", 4, 0, k.PrivateBytes},
		{true, "kernarg_size", 8, 0, k.argumentBytes()},
		{true, "user_sgpr_count", rsrc2, 1, uint32(k.Inputs.Register(chip, asm.WorkgroupIDX))},
		{!architected, "user_sgpr_private_segment_buffer", properties, 0, input(asm.PrivateSegmentBuffer)},
		{true, "user_sgpr_dispatch_ptr", properties, 1, input(asm.DispatchPtr)},
		{true, "user_sgpr_queue_ptr", properties, 2, input(asm.QueuePtr)},
		{true, "user_sgpr_kernarg_segment_ptr", properties, 3, input(asm.KernargSegmentPtr)},
		{true, "user_sgpr_dispatch_id", properties, 4, input(asm.DispatchID)},
		{!architected, "user_sgpr_flat_scratch_init", properties, 5, input(asm.FlatScratchInit)},
		{isRDNA, "wavefront_size32", properties, 10, bit(chip.WaveSize == 32)},
		{true, "uses_dynamic_stack", properties, 11, bit(k.DynamicStack)},
		{!architected, "system_sgpr_private_segment_wavefront_offset", rsrc2, 0, input(asm.PrivateSegmentWaveOffset)},
		{architected, "enable_private_segment", rsrc2, 0, input(asm.PrivateSegmentWaveOffset) | bit(k.PrivateBytes > 0 || k.DynamicStack)},
		{true, "system_sgpr_workgroup_id_x", rsrc2, 7, input(asm.WorkgroupIDX)},
		{true, "system_sgpr_workgroup_id_y", rsrc2, 8, input(asm.WorkgroupIDY)},
		{true, "system_sgpr_workgroup_id_z", rsrc2, 9, input(asm.WorkgroupIDZ)},
		{true, "system_vgpr_workitem_id", rsrc2, 11, max(input(asm.WorkitemIDY), 2*input(asm.WorkitemIDZ))},
		{true, "next_free_vgpr", inText, 0, uint32(k.allocatedVGPRs())},
		{true, "next_free_sgpr", inText, 0, uint32(k.SGPRs)},
		{chip.Has(target.AccRegisters), "accum_offset", inText, 0, uint32(k.firstAGPR())},
		{true, "reserve_vcc", inText, 0, bit(k.UsesVCC)},
		{chip.Generation >= target.GFX7 && !architected, "reserve_flat_scratch", inText, 0, bit(k.UsesFlatScratch)},
		{true, "", rsrc1, 0, granules(k.allocatedVGPRs(), vgprGranule)},
		{!isRDNA, "", rsrc1, 6, granules(k.allocatedSGPRs(), 8)},
		{chip.Has(target.AccRegisters), "", rsrc3, 0, granules(k.firstAGPR(), 4)},
		{true, "float_denorm_mode_32", rsrc1, 16, denormals(k.FlushFloat)},
		{true, "float_denorm_mode_16_64", rsrc1, 18, denormals(k.FlushDoubleAndHalf)},
		{chip.Generation < target.GFX12, "dx10_clamp", rsrc1, 21, 1},
		{chip.Generation < target.GFX12, "ieee_mode", rsrc1, 23, 1},
		{isRDNA, "workgroup_processor_mode", rsrc1, 29, bit(!chip.Has(target.CUMode))},
		{isRDNA, "memory_ordered", rsrc1, 30, 1},
		{isRDNA, "forward_progress", rsrc1, 31, 1},
		{chip.Generation >= target.GFX11, "inst_pref_size", rsrc3, 4, k.prefetchedLines()},
	} {
		if s.exists && !yield(s) {
			return
		}
	}
}

// prefetchedLines returns how much of its code is fetched before the kernel starts.
func (k *kernel) prefetchedLines() uint32 {
	const lineBytes = 128
	most := uint64(63)
	if k.chip.Generation >= target.GFX12 {
		most = 255
	}
	return uint32(min(ir.AlignUp(k.codeBytes, lineBytes)/lineBytes, most))
}

// firstAGPR returns where the accumulation registers start in the file that they share with the vector registers.
func (k *kernel) firstAGPR() int { return int(ir.AlignUp(uint32(max(k.VGPRs, 1)), 4)) }

func (k *kernel) allocatedVGPRs() int {
	if k.AGPRs == 0 {
		return k.VGPRs
	}
	return k.firstAGPR() + k.AGPRs
}

// descriptor returns the descriptor without the distance to the code.
func (k *kernel) descriptor() []byte {
	descriptor := make([]byte, descriptorBytes)
	for s := range k.settings {
		if s.word != inText {
			word := descriptor[s.word:]
			binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)|s.value<<s.shift)
		}
	}
	return descriptor
}

// usedSGPRs also counts the special registers. From the top of a wave's allocation they are vcc, xnack_mask
// (gfx8 on) and flat_scratch, so each takes the room of those above it too.
func (k *kernel) usedSGPRs() int {
	switch {
	case k.chip.Generation >= target.GFX10:
		return k.SGPRs + 2*int(bit(k.UsesVCC))
	case k.UsesFlatScratch && k.chip.Generation >= target.GFX8, k.chip.Has(target.ArchitectedScratch):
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
	case k.AGPRs > k.chip.Unit().MaxVGPRs-maxVGPRs:
		return fmt.Errorf("the kernel uses %d accumulation registers, and %s has %d", k.AGPRs, k.chip.Name, k.chip.Unit().MaxVGPRs-maxVGPRs)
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

// Registers returns how many a kernel's descriptor asks for.
func Registers(chip *target.Chip, of *asm.Kernel) (vector, scalar int) {
	k := &kernel{Kernel: of, chip: chip}
	return k.allocatedVGPRs(), k.allocatedSGPRs()
}
