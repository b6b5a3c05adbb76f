package codeobject

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// function returns code that takes the address of each reference, loops, and ends.
func function(kernel *asm.Kernel, refs ...asm.Reference) *asm.Func {
	var addresses []isa.Inst
	for i := range refs {
		addresses = append(addresses, isa.Inst{Op: isa.LoadAddress, Dst: isa.S0 + 4, Imm: int32(i)})
	}
	return &asm.Func{Kernel: kernel, References: refs, FarJump: isa.Off, Blocks: []asm.Block{
		{Insts: addresses},
		{Insts: []isa.Inst{{Op: isa.VMovB32, Dst: isa.V0, Src: [4]isa.Operand{isa.Literal}, Literal: 1000}, {Op: isa.SCbranchScc1, Imm: 1}}},
		{Insts: []isa.Inst{{Op: isa.SEndpgm}}},
	}}
}

func fullKernel(chip *target.Chip) *asm.Kernel {
	k := &asm.Kernel{
		Inputs: asm.WorkitemIDZ<<1 - 1, VGPRs: 33, SGPRs: 35, UsesVCC: true, UsesFlatScratch: true, VGPRSpills: 2, SGPRSpills: 3,
		SharedBytes: 4096, DynamicShared: true, PrivateBytes: 48, DynamicStack: true, FlushFloat: true,
		HiddenArgs: true, Services: asm.HostcallBuffer, MaxWorkgroupSize: 256, WorkgroupSize: [3]uint32{64, 2, 2}, UniformGroups: true,
		Args: []asm.Arg{
			{Name: "in", TypeName: "float*", Kind: asm.GlobalBuffer, Size: 8, Align: 8, AddressSpace: 1, ReadOnly: true},
			{Kind: asm.DynamicSharedPointer, Offset: 8, Size: 4, Align: 4, AddressSpace: 3, PointeeAlign: 16},
			{Name: "n", Offset: 12, Size: 2, Align: 2},
		},
	}
	if chip.Has(target.ArchitectedScratch) {
		k.Inputs &^= asm.PrivateSegmentBuffer | asm.FlatScratchInit
	}
	if chip.Has(target.AccRegisters) {
		k.AGPRs = 21
	}
	return k
}

// program has each kind of symbol and of reference, and no undefined one.
func program(chip *target.Chip) *asm.Program {
	const helper, table, pointers, zeros, counter = 1, 4, 5, 6, 7
	return &asm.Program{Chip: chip, Symbols: []asm.Symbol{
		{Name: "omitted"},
		helper: {Name: "helper", Kind: asm.Function, Func: function(nil, asm.Reference{Symbol: zeros, Addend: -8})},
		{Name: "full", Kind: asm.Function, Binding: asm.Global, Func: function(fullKernel(chip),
			asm.Reference{Symbol: helper}, asm.Reference{Symbol: table, Addend: 3}, asm.Reference{Symbol: pointers},
			asm.Reference{Symbol: counter}, asm.Reference{Symbol: counter, Addend: 1000})},
		{Name: "bare", Kind: asm.Function, Binding: asm.Weak, Visibility: asm.Protected,
			Func: function(&asm.Kernel{VGPRs: 1, SGPRs: 7, UsesVCC: true, Inputs: asm.WorkitemIDY, FlushDoubleAndHalf: true})},
		table: {Name: "table", Kind: asm.ReadOnlyData, Binding: asm.Global, Visibility: asm.Hidden,
			Size: 11, Align: 2, Data: []byte{1, 2, 3, 0, 0, 0, 7, 0, 0, 0, 0}},
		pointers: {Name: "pointers", Kind: asm.ReadOnlyData, Size: 24, Align: 8, Data: slices.Concat(make([]byte, 8), []byte{9}),
			Pointers: []asm.Pointer{{Offset: 16, Reference: asm.Reference{Symbol: table, Addend: 6}}, {Reference: asm.Reference{Symbol: helper}}}},
		zeros:   {Name: "zeros", Kind: asm.WritableData, Size: 1 << 20, Align: 1 << 13},
		counter: {Name: "counter", Kind: asm.WritableData, Binding: asm.Global, Size: 4, Align: 4, Data: []byte{5, 0, 0, 0}},
		{Name: "unused", Kind: asm.Undefined, Binding: asm.Global},
	}}
}
