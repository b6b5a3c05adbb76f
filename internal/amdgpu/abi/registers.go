package abi

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// The registers of the calling convention (AMDGPUUsage, "Non-Kernel Functions").
const (
	ScratchResource = isa.S0 // four registers
	ReturnAddress   = isa.S0 + 30
	StackPointer    = isa.S0 + 32
	FramePointer    = isa.S0 + 33

	firstScalarArg = isa.S0 + 16 // after the inputs
	packedIDs      = isa.V0 + 31
)

// StackAlign is the alignment of a lane's stack pointer.
const StackAlign = 16

// An Input is a value that the launch gives to a kernel, and that callers pass on.
type Input uint8

// The inputs.
const (
	DispatchPtr Input = iota
	QueuePtr
	ImplicitArgPtr
	DispatchID
	WorkgroupIDX
	WorkgroupIDY
	WorkgroupIDZ
	WorkitemIDX
	WorkitemIDY
	WorkitemIDZ
	KernargPtr // only in a kernel
	NumInputs
)

// Inputs is a set of inputs.
type Inputs uint16

// The inputs that a call can pass, and those among them that share a register, ten bits each.
const (
	AllInputs   Inputs = 1<<KernargPtr - 1
	WorkitemIDs Inputs = 7 << WorkitemIDX
)

// Has reports whether the set has an input.
func (s Inputs) Has(i Input) bool { return s>>i&1 != 0 }

// IsWide reports whether the input has two dwords.
func (i Input) IsWide() bool { return i <= DispatchID || i == KernargPtr }

// Register returns where a called function finds the input.
func (i Input) Register() isa.Operand {
	if i >= WorkitemIDX {
		return packedIDs
	}
	return [...]isa.Operand{4, 6, 8, 10, 12, 13, 14}[i]
}

// InputOf returns the input that an intrinsic reads.
func InputOf(op ir.Op) (Input, bool) {
	switch op {
	case ir.OpWorkitemIDX, ir.OpWorkitemIDY, ir.OpWorkitemIDZ:
		return WorkitemIDX + Input(op-ir.OpWorkitemIDX), true
	case ir.OpWorkgroupIDX, ir.OpWorkgroupIDY, ir.OpWorkgroupIDZ:
		return WorkgroupIDX + Input(op-ir.OpWorkgroupIDX), true
	case ir.OpImplicitArgPtr:
		return ImplicitArgPtr, true
	case ir.OpKernargSegmentPtr:
		return KernargPtr, true
	case ir.OpDispatchPtr:
		return DispatchPtr, true
	case ir.OpQueuePtr:
		return QueuePtr, true
	case ir.OpDispatchID:
		return DispatchID, true
	}
	return 0, false
}

// Preserved returns the registers that a function must give back as it found them. The vector ones are as
// AMDGPUUsage lists them. Of the scalar ones it still lists all from s32 on, but the code of LLVM 22 saves
// only these. The scratch resource, where there is one, is never allocated.
func Preserved() (set mir.RegSet) {
	for r := StackPointer; r < 96; r += 16 {
		set.AddRange(r, 8)
	}
	set.AddRange(96, 6)
	for r := isa.V0 + 40; r < isa.NumOperands; r += 16 {
		set.AddRange(r, 8)
	}
	return set
}

// Clobbered returns the registers that a function may change.
func Clobbered() (set mir.RegSet) {
	set.AddRange(0, isa.NumOperands)
	return set.Minus(Preserved())
}

// An Assigner gives the dwords of a call's arguments their places, in order.
type Assigner struct {
	scalar, vector isa.Operand // the next that are free
	StackBytes     int32
}

// NewAssigner starts on a call. Where there is no scratch resource, LLVM's code has arguments in its registers.
func NewAssigner(chip *target.Chip) Assigner {
	if chip.Has(target.ArchitectedScratch) {
		return Assigner{scalar: ScratchResource, vector: isa.V0}
	}
	return Assigner{scalar: firstScalarArg, vector: isa.V0}
}

// Next returns the register of the next dword, or isa.Off and its offset from the callee's stack pointer.
// The attributes are those of its parameter.
func (a *Assigner) Next(attrs ir.Attrs) (r isa.Operand, offset int32) {
	switch onStack := attrs.Get(ir.OnStackAttr); {
	case onStack != nil:
		a.StackBytes = int32(ir.AlignUp(uint64(a.StackBytes), onStack.Int))
	case attrs.Has("inreg") && a.scalar < ReturnAddress:
		if r, a.scalar = a.scalar, a.scalar+1; a.scalar == DispatchPtr.Register() {
			a.scalar = firstScalarArg
		}
		return r, 0
	case a.vector < packedIDs:
		a.vector++
		return a.vector - 1, 0
	}
	a.StackBytes += 4
	return isa.Off, a.StackBytes - 4
}
