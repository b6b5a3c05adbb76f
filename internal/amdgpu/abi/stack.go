package abi

import (
	"math/bits"

	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/target"
)

// MaxFrameBytes is the most scratch memory that a lane can have: a wave's size is 13 bits of KiB.
const MaxFrameBytes = (1<<13 - 1) << 10 / 64

// FrameBase returns the scalar offset at which the function's frame starts. A function that has no dynamic
// stack leaves the stack pointer there, and moves it only for the length of each call.
func (f *Func) FrameBase() mir.Operand {
	switch {
	case f.IR.IsKernel():
		return mir.Constant(0)
	case f.DynamicStack:
		return mir.Physical(FramePointer)
	}
	return mir.Physical(StackPointer)
}

// StackShift returns by how much a lane's stack address is shifted left in the stack pointer. Buffer instructions
// want that to count the bytes of a whole wave.
func StackShift(chip *target.Chip) uint32 {
	if chip.Has(target.ArchitectedScratch) {
		return 0
	}
	return uint32(bits.TrailingZeros(uint(chip.WaveSize)))
}
