package asm

import (
	"math/bits"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// Inputs is a set of the values that hardware can put in registers before a kernel starts, in the order
// in which it does (AMDGPUUsage, "Initial Kernel Execution State").
type Inputs uint16

// The inputs. The work-item's x id is always there.
const (
	PrivateSegmentBuffer Inputs = 1 << iota
	DispatchPtr
	QueuePtr
	KernargSegmentPtr
	DispatchID
	FlatScratchInit
	WorkgroupIDX
	WorkgroupIDY
	WorkgroupIDZ
	PrivateSegmentWaveOffset
	WorkitemIDY
	WorkitemIDZ
)

// Register returns the first scalar register of an input, given the set that a kernel asks for.
func (set Inputs) Register(chip *target.Chip, input Inputs) isa.Operand {
	const pairs, ids = WorkgroupIDX - DispatchPtr, WorkgroupIDX | WorkgroupIDY | WorkgroupIDZ
	count := func(of Inputs) int { return bits.OnesCount16(uint16(set & of)) }
	before := input - 1
	user := 4*count(before&PrivateSegmentBuffer) + 2*count(before&pairs)
	if input >= WorkgroupIDX && chip.Has(target.PaddedUserSGPRs) && chip.WaveSize == 32 {
		user = 16 - count(ids)
	}
	if chip.Has(target.ArchitectedIDs) {
		return isa.Operand(user)
	}
	return isa.Operand(user + count(before&ids))
}

// A Kernel is what the descriptor and the metadata say of an entry point. Its resources include those
// of the functions that it calls.
type Kernel struct {
	Inputs Inputs

	VGPRs, SGPRs           int // SGPRs does not count vcc, flat_scratch and xnack_mask
	AGPRs                  int
	UsesVCC                bool
	UsesFlatScratch        bool
	VGPRSpills, SGPRSpills int

	SharedBytes   uint32
	DynamicShared bool   // it uses an LDS array whose size the launch gives
	PrivateBytes  uint32 // for each work-item
	DynamicStack  bool   // it needs more than PrivateBytes, by an amount that is not known

	FlushFloat, FlushDoubleAndHalf bool // denormals, in inputs and results

	Kind             string // "init" or "fini", if the runtime launches it by itself
	Args             []Arg
	HiddenArgs       bool     // the hidden arguments follow Args
	Services         Services // the hidden arguments that the runtime sets only on request
	MaxWorkgroupSize uint32
	WorkgroupSize    [3]uint32 // the required size, or zero
	UniformGroups    bool      // the grid must be a whole number of work-groups
}

// The size and the alignment of the hidden arguments, and the offsets of those that the back end reads itself
// (AMDGPUUsage, "Code Object V5 Metadata").
const (
	HiddenBytes, HiddenAlign = 256, 8

	HiddenPrivateBase = 192
	HiddenSharedBase  = 196
	HiddenQueuePtr    = 200
)

// Services is a set of the things that the runtime can set up for a kernel.
type Services uint8

// The services (AMDGPUUsage, "Code Object V5 Metadata").
const (
	PrintfBuffer Services = 1 << iota
	HostcallBuffer
	MultigridSync
	Heap
	DefaultQueue
	CompletionAction
	Queue
)

// An ArgKind says how the runtime fills an argument in.
type ArgKind uint8

// The kinds of argument.
const (
	ByValue ArgKind = iota
	GlobalBuffer
	DynamicSharedPointer
)

// An Arg is an explicit argument of a kernel.
type Arg struct {
	Name, TypeName      string // either may be empty
	Kind                ArgKind
	Offset, Size, Align uint32
	AddressSpace        uint32 // of a pointer, by LLVM's numbers
	PointeeAlign        uint32 // of a DynamicSharedPointer
	ReadOnly, WriteOnly bool   // what the kernel is known to do with a GlobalBuffer
}
