package emit

import (
	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/target"
)

type direction bool

const (
	store direction = false
	load  direction = true
)

// transfer moves a register to or from a spill slot of its bank.
func (e *Emitter) transfer(d direction, r isa.Operand, slot int) {
	if r.IsVGPR() {
		switch accumulator := isa.A0 + isa.Operand(slot); {
		case slot >= e.frame.AGPRs:
			e.scratch(d, r, e.plan.FrameBase().Encoded(e.f.Chip).Phys, e.frame.spills+4*uint32(slot-e.frame.AGPRs))
		case d == load:
			e.add(isa.VAccvgprReadB32, r, accumulator)
		default:
			e.add(isa.VAccvgprWriteB32, accumulator, r)
		}
		return
	}
	holder, lane := e.frame.wholeWave[slot/e.f.Chip.WaveSize], isa.InlineInt(slot%e.f.Chip.WaveSize)
	if d == load {
		e.add(isa.VReadlaneB32, r, holder, lane)
		return
	}
	if e.add(isa.VWritelaneB32, holder, r, lane); r == isa.M0 {
		e.restoreM0()
	}
}

// scratch moves the active lanes of a vector register to or from the stack.
func (e *Emitter) scratch(d direction, r, base isa.Operand, offset uint32) {
	in := isa.Inst{Op: isa.BufferStoreDword, Src: [4]isa.Operand{isa.Off, abi.ScratchResource, base, r}}
	if d == load {
		in.Op, in.Dst = isa.BufferLoadDword, r
	}
	if e.f.Chip.Has(target.ArchitectedScratch) {
		if in.Op, in.Src = isa.ScratchStoreDword, [4]isa.Operand{isa.Off, base, r}; d == load {
			in.Op = isa.ScratchLoadDword
		}
		if base == isa.Zero {
			in.Src[1] = isa.Off
		}
	}
	e.addToStackOffset(&in, offset)
	e.append(in)
}

// addToStackOffset makes a stack access reach further. What does not fit goes in m0. That changes SCC, which is
// never live where a vector register is spilled.
func (e *Emitter) addToStackOffset(in *isa.Inst, more uint32) {
	offset, base := uint32(in.Imm)+more, &in.Src[2]
	if in.Op.Info().Format == isa.SCRATCH {
		base = &in.Src[1]
	}
	if in.Imm = int32(offset); isa.OffsetFits(e.f.Chip, in.Op, int64(offset)) {
		return
	}
	if *base == isa.Off {
		*base = isa.Zero
	}
	e.addWithConstant(isa.SAddU32, e.forWave(offset), isa.M0, *base)
	*base, in.Imm = isa.M0, 0
}

func (e *Emitter) forWave(bytes uint32) uint32 { return bytes << abi.StackShift(e.f.Chip) }

func (e *Emitter) movesStackForCalls() bool {
	return !e.plan.IR.IsKernel() && !e.plan.DynamicStack && e.frame.Bytes > 0
}

func (e *Emitter) prologue() {
	if e.plan.IR.IsKernel() {
		e.startKernel()
	} else {
		e.saveWholeWave(store)
		e.saveOthers(store)
		if e.plan.DynamicStack {
			e.add(isa.SMovB32, abi.FramePointer, abi.StackPointer)
			e.addWithConstant(isa.SAddU32, e.forWave(e.frame.Bytes), abi.StackPointer, abi.StackPointer)
		}
	}
	e.restoreM0()
}

// NeedsScratch reports whether a kernel must set up its wave's scratch memory.
func (fr *Frame) NeedsScratch(plan *abi.Func) bool {
	return fr.Bytes > 0 || plan.HasCalls || plan.DynamicStack || plan.FlatScratch
}

func (e *Emitter) startKernel() {
	if e.frame.NeedsScratch(e.plan) && !e.f.Chip.Has(target.ArchitectedScratch) {
		e.findScratch()
	}
	if e.plan.HasCalls || e.plan.DynamicStack {
		e.addWithConstant(isa.SMovB32, e.forWave(e.frame.Bytes), abi.StackPointer)
	}
}

// findScratch points the scratch resource and flat_scratch at the wave's part of scratch memory (AMDGPUUsage,
// "Kernel Prolog").
func (e *Emitter) findScratch() {
	chip, wave := e.f.Chip, e.plan.HardwareRegister(asm.PrivateSegmentWaveOffset)
	addWave := func(dst, base isa.Operand) {
		e.add(isa.SAddU32, dst, base, wave)
		e.add(isa.SAddcU32, dst+1, base+1, isa.Zero)
	}
	switch flat, init := isa.FlatScratch(chip), e.plan.HardwareRegister(asm.FlatScratchInit); {
	case !e.plan.FlatScratch:
	case chip.Generation >= target.GFX10:
		const flatScratchRegister = 20
		addWave(init, init)
		for half := range int32(2) {
			e.add(isa.SSetregB32, 0, init+isa.Operand(half)).Imm = isa.HardwareField(flatScratchRegister+half, 0, 32)
		}
	case chip.Generation >= target.GFX9:
		addWave(flat, init)
	default: // the size of a lane's part, then the wave's offset in units of 256 bytes
		e.add(isa.SMovB32, flat, init+1)
		e.add(isa.SAddU32, init, init, wave)
		e.add(isa.SLshrB32, flat+1, init, isa.InlineInt(8))
	}
	addWave(abi.ScratchResource, abi.ScratchResource)
}

func (e *Emitter) epilogue(returnAddress []mir.Operand) {
	if e.plan.IR.IsKernel() {
		e.add(isa.SEndpgm, 0)
		return
	}
	if e.plan.DynamicStack {
		e.add(isa.SMovB32, abi.StackPointer, abi.FramePointer)
	}
	target := returnAddress[0].Phys
	if preserved := abi.Preserved(); !e.plan.Private && preserved.Has(target) {
		e.add(isa.SMovB64, abi.ReturnAddress, target)
		target = abi.ReturnAddress
	}
	e.saveOthers(load)
	e.saveWholeWave(load)
	e.add(isa.SSetpcB64, 0, target)
}

// saveWholeWave saves or restores every lane of the whole-wave registers: the active ones, then the others.
func (e *Emitter) saveWholeWave(d direction) {
	for half := 0; half < 2 && len(e.frame.wholeWave) > 0; half++ {
		for i, r := range e.frame.wholeWave {
			e.scratch(d, r, abi.StackPointer, e.frame.savedAt(len(e.frame.savedVGPRs)+i))
		}
		e.add(e.f.Mask.Not, isa.Exec, isa.Exec)
	}
}

func (e *Emitter) saveOthers(d direction) {
	for i, r := range e.frame.savedVGPRs {
		e.scratch(d, r, abi.StackPointer, e.frame.savedAt(i))
	}
	for i, r := range e.frame.savedSGPRs {
		e.transfer(d, r, e.frame.scalarSlots+i)
	}
}

func (e *Emitter) call(target isa.Operand, clobbers *mir.RegSet) {
	// A callee keeps the inactive lanes of every register, so only the active ones need saving.
	keepWholeWave := func(d direction) {
		for i, r := range e.frame.wholeWave {
			if clobbers.Has(r) {
				e.scratch(d, r, e.plan.FrameBase().Encoded(e.f.Chip).Phys, e.frame.savedAt(len(e.frame.savedVGPRs)+len(e.frame.wholeWave)+i))
			}
		}
	}
	moveStack := func(op isa.Op) {
		if e.movesStackForCalls() {
			e.addWithConstant(op, e.forWave(e.frame.Bytes), abi.StackPointer, abi.StackPointer)
		}
	}
	keepWholeWave(store)
	moveStack(isa.SAddU32)
	e.add(isa.SSwappcB64, abi.ReturnAddress, target)
	moveStack(isa.SSubU32)
	keepWholeWave(load)
	e.restoreM0()
}
