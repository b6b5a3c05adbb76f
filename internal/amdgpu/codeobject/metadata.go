package codeobject

import (
	"cmp"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/target"
)

// The metadata tells the runtime how to launch each kernel (AMDGPUUsage, "Code Object V5 Metadata").
// It is a tree of mappings, lists, strings, booleans and uint32 values. Keys are in alphabetical order.
type (
	mapping []entry
	list    []any
	entry   struct {
		key   string
		value any // nil to leave the entry out
	}
)

func when(condition bool, value any) any {
	if condition {
		return value
	}
	return nil
}

func targetID(chip *target.Chip) string {
	id := target.AMD.Triple() + "--" + cmp.Or(chip.Processor, chip.Name)
	suffixes := [...]string{modeOff: "-", modeOn: "+"}
	if suffix := suffixes[modeOf(chip, target.SRAMECC)]; suffix != "" {
		id += ":sramecc" + suffix
	}
	if suffix := suffixes[modeOf(chip, target.XNACK)]; suffix != "" {
		id += ":xnack" + suffix
	}
	return id
}

func (o *object) metadata() mapping {
	kernels := make(list, len(o.kernels))
	for i, k := range o.kernels {
		kernels[i] = k.metadata()
	}
	return mapping{
		{"amdhsa.kernels", kernels},
		{"amdhsa.target", targetID(o.Chip)},
		{"amdhsa.version", list{uint32(1), uint32(2)}},
	}
}

func (k *kernel) metadata() mapping {
	const defaultWorkgroupSize = 1024
	args, size := k.arguments(), k.WorkgroupSize
	return mapping{
		{".agpr_count", when(k.chip.Has(target.AccRegisters), uint32(k.AGPRs))},
		{".args", when(len(args) > 0, args)},
		{".group_segment_fixed_size", k.SharedBytes},
		{".kernarg_segment_align", k.argumentAlign()},
		{".kernarg_segment_size", k.argumentBytes()},
		{".kind", when(k.Kind != "", k.Kind)},
		{".max_flat_workgroup_size", cmp.Or(k.MaxWorkgroupSize, defaultWorkgroupSize)},
		{".name", k.name},
		{".private_segment_fixed_size", k.PrivateBytes},
		{".reqd_workgroup_size", when(size != [3]uint32{}, list{size[0], size[1], size[2]})},
		{".sgpr_count", uint32(k.allocatedSGPRs())},
		{".sgpr_spill_count", uint32(k.SGPRSpills)},
		{".symbol", k.descriptorName()},
		{".uniform_work_group_size", when(k.UniformGroups, uint32(1))},
		{".uses_dynamic_stack", k.DynamicStack},
		{".vgpr_count", uint32(k.allocatedVGPRs())},
		{".vgpr_spill_count", uint32(k.VGPRSpills)},
		{".wavefront_size", uint32(k.chip.WaveSize)},
		{".workgroup_processor_mode", when(k.chip.Generation >= target.GFX10, bit(!k.chip.Has(target.CUMode)))},
	}
}

func (k *kernel) arguments() (args list) {
	for i := range k.Args {
		args = append(args, explicitArgument(&k.Args[i]))
	}
	if k.HiddenArgs {
		start := k.hiddenStart()
		for _, h := range k.hiddenArguments() {
			if h.isPresent {
				args = append(args, mapping{{".offset", start + h.offset}, {".size", h.size}, {".value_kind", h.kind}})
			}
		}
	}
	return args
}

func explicitArgument(arg *asm.Arg) mapping {
	kinds := [...]string{asm.ByValue: "by_value", asm.GlobalBuffer: "global_buffer", asm.DynamicSharedPointer: "dynamic_shared_pointer"}
	spaces := [...]any{"generic", "global", "region", "local", "constant", "private"}
	var space any
	if arg.Kind != asm.ByValue && int(arg.AddressSpace) < len(spaces) {
		space = spaces[arg.AddressSpace]
	}
	return mapping{
		{".actual_access", cmp.Or(when(arg.ReadOnly, "read_only"), when(arg.WriteOnly, "write_only"))},
		{".address_space", space},
		{".name", when(arg.Name != "", arg.Name)},
		{".offset", arg.Offset},
		{".pointee_align", when(arg.Kind == asm.DynamicSharedPointer, max(arg.PointeeAlign, 1))},
		{".size", arg.Size},
		{".type_name", when(arg.TypeName != "", arg.TypeName)},
		{".value_kind", kinds[arg.Kind]},
	}
}

const hiddenBytes, hiddenAlign = 256, 8

type hiddenArgument struct {
	kind         string
	offset, size uint32
	isPresent    bool
}

func (k *kernel) hiddenArguments() []hiddenArgument {
	uses := func(s asm.Services) bool { return k.Services&s != 0 }
	noApertureRegisters := k.chip.Generation < target.GFX9
	return []hiddenArgument{
		{"hidden_block_count_x", 0, 4, true},
		{"hidden_block_count_y", 4, 4, true},
		{"hidden_block_count_z", 8, 4, true},
		{"hidden_group_size_x", 12, 2, true},
		{"hidden_group_size_y", 14, 2, true},
		{"hidden_group_size_z", 16, 2, true},
		{"hidden_remainder_x", 18, 2, true},
		{"hidden_remainder_y", 20, 2, true},
		{"hidden_remainder_z", 22, 2, true},
		{"hidden_global_offset_x", 40, 8, true},
		{"hidden_global_offset_y", 48, 8, true},
		{"hidden_global_offset_z", 56, 8, true},
		{"hidden_grid_dims", 64, 2, true},
		{"hidden_printf_buffer", 72, 8, uses(asm.PrintfBuffer)},
		{"hidden_hostcall_buffer", 80, 8, uses(asm.HostcallBuffer)},
		{"hidden_multigrid_sync_arg", 88, 8, uses(asm.MultigridSync)},
		{"hidden_heap_v1", 96, 8, uses(asm.Heap)},
		{"hidden_default_queue", 104, 8, uses(asm.DefaultQueue)},
		{"hidden_completion_action", 112, 8, uses(asm.CompletionAction)},
		{"hidden_dynamic_lds_size", 120, 4, k.DynamicShared},
		{"hidden_private_base", 192, 4, noApertureRegisters},
		{"hidden_shared_base", 196, 4, noApertureRegisters},
		{"hidden_queue_ptr", 200, 8, k.Inputs&asm.QueuePtr != 0},
	}
}

func (k *kernel) explicitBytes() (end uint32) {
	for i := range k.Args {
		end = max(end, k.Args[i].Offset+k.Args[i].Size)
	}
	return end
}

func (k *kernel) hiddenStart() uint32 { return alignUp(k.explicitBytes(), hiddenAlign) }

// argumentBytes is rounded up, for scalar loads read whole dwords.
func (k *kernel) argumentBytes() uint32 {
	if k.HiddenArgs {
		return k.hiddenStart() + hiddenBytes
	}
	return alignUp(k.explicitBytes(), 4)
}

func (k *kernel) argumentAlign() uint32 {
	align := max(4, hiddenAlign*bit(k.HiddenArgs))
	for i := range k.Args {
		align = max(align, k.Args[i].Align)
	}
	return align
}
