package abi

import (
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// hardwareInputs gives, for each input, the register that hardware must set up for it.
var hardwareInputs = [NumInputs]asm.Inputs{
	DispatchPtr: asm.DispatchPtr, QueuePtr: asm.QueuePtr, DispatchID: asm.DispatchID,
	ImplicitArgPtr: asm.KernargSegmentPtr, KernargPtr: asm.KernargSegmentPtr,
	WorkgroupIDX: asm.WorkgroupIDX, WorkgroupIDY: asm.WorkgroupIDY, WorkgroupIDZ: asm.WorkgroupIDZ,
	WorkitemIDY: asm.WorkitemIDY, WorkitemIDZ: asm.WorkitemIDY | asm.WorkitemIDZ,
}

// HardwareInputs returns the registers that a kernel asks for. The offset of the wave's scratch memory is
// not among them: it comes last, and so can be added once the kernel is known to spill.
func (f *Func) HardwareInputs() asm.Inputs {
	var set asm.Inputs
	for i := range NumInputs {
		if f.Inputs.Has(i) {
			set |= hardwareInputs[i]
		}
	}
	if len(f.IR.Params) > 0 {
		set |= asm.KernargSegmentPtr
	}
	if f.chip.Has(target.ArchitectedScratch) {
		return set
	}
	if f.FlatScratch {
		set |= asm.FlatScratchInit
	}
	return set | asm.PrivateSegmentBuffer
}

// InputRegister returns where a function or a kernel finds an input when it starts.
func (f *Func) InputRegister(i Input) isa.Operand {
	switch {
	case !f.IR.IsKernel():
		return i.Register()
	case WorkitemIDs.Has(i) && f.chip.Has(target.PackedIDs):
		return isa.V0
	case WorkitemIDs.Has(i):
		return isa.V0 + isa.Operand(i-WorkitemIDX)
	}
	return f.HardwareRegister(hardwareInputs[i])
}

// HardwareRegister returns the first scalar register of one of a kernel's hardware inputs.
func (f *Func) HardwareRegister(input asm.Inputs) isa.Operand {
	return f.HardwareInputs().Register(f.chip, input)
}
