package amdgpu

import (
	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/gpu/startup"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// describe fills in what a kernel's descriptor and metadata say.
func (m *Module) describe(plan *abi.Func, k *asm.Kernel) {
	f := plan.IR
	k.Kind = startup.KindOf(f)
	used := plan.Needs.Registers
	if plan.HasCalls || plan.DynamicStack {
		used.AddRange(abi.StackPointer, 2)
	}
	used.Add(plan.HardwareRegister(asm.PrivateSegmentWaveOffset))
	for id := abi.WorkitemIDX; id <= abi.WorkitemIDZ; id++ {
		if id == abi.WorkitemIDX || plan.Inputs.Has(id) {
			used.Add(plan.InputRegister(id))
		}
	}
	if plan.CallsUnknown {
		used.AddRange(isa.V0, plan.VGPRLimit)
		used.AddRange(isa.S0, allocatableSGPRs(m.Chip))
		used.Add(isa.VCC)
	}
	k.VGPRs, k.SGPRs = used.Extent(isa.V0, 256), used.Extent(isa.S0, allocatableSGPRs(m.Chip))
	k.UsesVCC, k.UsesFlatScratch = used.Has(isa.VCC) || used.Has(isa.VCCHi), plan.FlatScratch

	k.SharedBytes, k.DynamicShared = plan.SharedBytes, plan.DynamicShared
	k.PrivateBytes = plan.Needs.StackBytes
	k.DynamicStack = plan.Needs.DynamicStack || plan.Recursive || plan.CallsUnknown
	if k.PrivateBytes > abi.MaxFrameBytes {
		panic(f.Errorf(0, "its stack is larger than the %d bytes that a lane can have", abi.MaxFrameBytes))
	}
	k.FlushFloat, k.FlushDoubleAndHalf = f.FlushesDenormals(ir.F32), f.FlushesDenormals(ir.F64)
	k.MaxWorkgroupSize, k.WorkgroupSize = f.MaxGroupSize(), f.RequiredGroupSize()
	k.UniformGroups = f.Attrs.Value("uniform-work-group-size") == "true"
	if k.HiddenArgs = plan.Inputs.Has(abi.ImplicitArgPtr); k.HiddenArgs {
		k.Services = m.services(plan)
	}
}

// services returns the hidden arguments that a kernel is not known to do without.
func (m *Module) services(plan *abi.Func) (set asm.Services) {
	if len(m.Formats) > 0 {
		set |= asm.PrintfBuffer
	}
	// Before gfx9 a trap needs the queue, though the attributes may have been inferred for a later chip.
	if plan.Inputs.Has(abi.QueuePtr) || m.Chip.Generation < target.GFX9 {
		set |= asm.Queue
	}
	for _, s := range [...]struct {
		service asm.Services
		unless  string
	}{
		{asm.HostcallBuffer, "amdgpu-no-hostcall-ptr"}, {asm.MultigridSync, "amdgpu-no-multigrid-sync-arg"}, {asm.Heap, "amdgpu-no-heap-ptr"},
		{asm.DefaultQueue, "amdgpu-no-default-queue"}, {asm.CompletionAction, "amdgpu-no-completion-action"}, {asm.Queue, "amdgpu-no-queue-ptr"},
	} {
		if !plan.IR.Attrs.Has(s.unless) {
			set |= s.service
		}
	}
	return set
}

func describeArgs(f *ir.Func) []asm.Arg {
	places, _ := f.KernelArgs()
	args := make([]asm.Arg, len(places))
	text := func(kind string, i int) string {
		if list := f.Attachments.Get(kind); list != nil && i < len(list.Operands) && list.Operands[i] != nil {
			return list.Operands[i].Text
		}
		return ""
	}
	for i, place := range places {
		arg, t, attrs := &args[i], f.Params[i].Type, f.Param(i)
		*arg = asm.Arg{
			Name: text("kernel_arg_name", i), TypeName: text("kernel_arg_type", i),
			Offset: uint32(place.Offset), Size: uint32(place.Size), Align: uint32(place.Align),
		}
		if arg.Name == "" {
			arg.Name = f.NameOf(f.Params[i])
		}
		if !t.IsPointer() || t.IsVector() || place.InPlace {
			continue
		}
		arg.Kind, arg.AddressSpace = asm.GlobalBuffer, uint32(t.Space())
		switch {
		case t.Space() == ir.Shared:
			arg.Kind, arg.PointeeAlign = asm.DynamicSharedPointer, 1
			if align := attrs.Get("align"); align != nil {
				arg.PointeeAlign = uint32(align.Int)
			}
		case t.Bits() != 64:
			arg.Kind = asm.ByValue
		case attrs.Has("noalias"):
			arg.ReadOnly, arg.WriteOnly = attrs.Has("readonly"), attrs.Has("writeonly")
		}
	}
	return args
}
