package codeobject

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// The metadata tells the runtime how to launch each kernel (AMDGPUUsage, "Code Object V5 Metadata").
// It is a tree of pointers to mappings, lists, strings, booleans and uint32 values. Keys are in alphabetical order.
type (
	mapping []entry
	entry   struct {
		key   string
		value any // nil to leave the entry out
	}
	// A list makes its items as they are written, and each is valid until the next.
	list struct {
		length int
		item   func(int) any
	}
)

func listOf(numbers ...uint32) list { return list{len(numbers), func(i int) any { return numbers[i] }} }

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

func (o *object) metadata() *mapping {
	return &mapping{
		{"amdhsa.kernels", list{len(o.kernels), func(i int) any { return o.kernels[i].metadata() }}},
		{"amdhsa.printf", when(len(o.Formats) > 0, list{len(o.Formats), func(i int) any { return o.Formats[i] }})},
		{"amdhsa.target", targetID(o.Chip)},
		{"amdhsa.version", listOf(1, 2)},
	}
}

func (k *kernel) metadata() *mapping {
	const defaultWorkgroupSize = 1024
	args, size := k.arguments(), k.WorkgroupSize
	return &mapping{
		{".agpr_count", when(k.chip.Has(target.AccRegisters), uint32(k.AGPRs))},
		{".args", when(args.length > 0, args)},
		{".group_segment_fixed_size", k.SharedBytes},
		{".kernarg_segment_align", k.argumentAlign()},
		{".kernarg_segment_size", k.argumentBytes()},
		{".kind", when(k.Kind != "", k.Kind)},
		{".max_flat_workgroup_size", cmp.Or(k.MaxWorkgroupSize, defaultWorkgroupSize)},
		{".name", k.name},
		{".private_segment_fixed_size", k.PrivateBytes},
		{".reqd_workgroup_size", when(size != [3]uint32{}, listOf(size[:]...))},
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

func (k *kernel) arguments() list {
	var hidden []hiddenArgument
	if k.HiddenArgs {
		hidden = slices.DeleteFunc(k.hiddenArguments(), func(h hiddenArgument) bool { return !h.isPresent })
	}
	m := make(mapping, 0, 8)
	start := k.hiddenStart()
	return list{len(k.Args) + len(hidden), func(i int) any {
		if i < len(k.Args) {
			m = appendArgument(m[:0], &k.Args[i])
		} else {
			h := &hidden[i-len(k.Args)]
			m = append(m[:0], entry{".offset", start + h.offset}, entry{".size", h.size}, entry{".value_kind", h.kind})
		}
		return &m
	}}
}

func appendArgument(m mapping, arg *asm.Arg) mapping {
	kinds := [...]any{asm.ByValue: "by_value", asm.GlobalBuffer: "global_buffer", asm.DynamicSharedPointer: "dynamic_shared_pointer"}
	spaces := [...]any{"generic", "global", "region", "local", "constant", "private"}
	var space any
	if arg.Kind != asm.ByValue && int(arg.AddressSpace) < len(spaces) {
		space = spaces[arg.AddressSpace]
	}
	return append(m, mapping{
		{".actual_access", cmp.Or(when(arg.ReadOnly, "read_only"), when(arg.WriteOnly, "write_only"))},
		{".address_space", space},
		{".name", when(arg.Name != "", arg.Name)},
		{".offset", arg.Offset},
		{".pointee_align", when(arg.Kind == asm.DynamicSharedPointer, max(arg.PointeeAlign, 1))},
		{".size", arg.Size},
		{".type_name", when(arg.TypeName != "", arg.TypeName)},
		{".value_kind", kinds[arg.Kind]},
	}...)
}

type hiddenArgument struct {
	kind         any // a string
	offset, size uint32
	isPresent    bool
}

func (k *kernel) hiddenArguments() []hiddenArgument {
	uses := func(s asm.Services) bool { return k.Services&s != 0 }
	isShared := func(arg asm.Arg) bool { return arg.Kind == asm.DynamicSharedPointer }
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
		{"hidden_dynamic_lds_size", 120, 4, k.DynamicShared || slices.ContainsFunc(k.Args, isShared)},
		{"hidden_private_base", asm.HiddenPrivateBase, 4, noApertureRegisters},
		{"hidden_shared_base", asm.HiddenSharedBase, 4, noApertureRegisters},
		{"hidden_queue_ptr", asm.HiddenQueuePtr, 8, uses(asm.Queue)},
	}
}

func (k *kernel) explicitBytes() (end uint32) {
	for i := range k.Args {
		end = max(end, k.Args[i].Offset+k.Args[i].Size)
	}
	return end
}

func (k *kernel) hiddenStart() uint32 { return ir.AlignUp(k.explicitBytes(), asm.HiddenAlign) }

// argumentBytes is rounded up, for scalar loads read whole dwords.
func (k *kernel) argumentBytes() uint32 {
	if k.HiddenArgs {
		return k.hiddenStart() + asm.HiddenBytes
	}
	return ir.AlignUp(k.explicitBytes(), 4)
}

func (k *kernel) argumentAlign() uint32 {
	align := max(4, asm.HiddenAlign*bit(k.HiddenArgs))
	for i := range k.Args {
		align = max(align, k.Args[i].Align)
	}
	return align
}
