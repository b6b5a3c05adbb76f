package amd

import (
	"errors"
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// specials holds the instructions that are neither arithmetic within a lane nor a transfer of memory.
var specials = [...]func(*wave, *inst) error{
	isa.SEndpgm:         (*wave).end,
	isa.SBranch:         func(w *wave, in *inst) error { return w.branchIf(in, true) },
	isa.SCbranchScc0:    func(w *wave, in *inst) error { return w.branchIf(in, !w.scc) },
	isa.SCbranchScc1:    func(w *wave, in *inst) error { return w.branchIf(in, w.scc) },
	isa.SCbranchVccz:    func(w *wave, in *inst) error { return w.branchIf(in, w.mask(isa.VCC) == 0) },
	isa.SCbranchVccnz:   func(w *wave, in *inst) error { return w.branchIf(in, w.mask(isa.VCC) != 0) },
	isa.SCbranchExecz:   func(w *wave, in *inst) error { return w.branchIf(in, w.active() == 0) },
	isa.SCbranchExecnz:  func(w *wave, in *inst) error { return w.branchIf(in, w.active() != 0) },
	isa.SGetpcB64:       func(w *wave, in *inst) error { w.saveReturn(in); return nil },
	isa.SSetpcB64:       (*wave).jumpIndirect,
	isa.SSwappcB64:      (*wave).jumpIndirect,
	isa.SCallB64:        func(w *wave, in *inst) error { w.saveReturn(in); return w.branchIf(in, true) },
	isa.SBarrier:        (*wave).meetAtBarrier,
	isa.STrap:           (*wave).trap,
	isa.SSethalt:        (*wave).halt,
	isa.SSendmsghalt:    (*wave).halt,
	isa.SSendmsg:        (*wave).issueScalar,
	isa.SGetregB32:      (*wave).getRegister,
	isa.SSetregB32:      (*wave).setRegister,
	isa.SSetregImm32B32: (*wave).setRegister,
	isa.SMemtime:        (*wave).readClock,
	isa.SMemrealtime:    (*wave).readClock,
	isa.SSendmsgRtnB32:  (*wave).askSequencer,
	isa.SSendmsgRtnB64:  (*wave).askSequencer,
	isa.SRoundMode:      func(w *wave, in *inst) error { setBits(&w.mode, roundingField, 4, uint32(in.Imm)); return nil },
	isa.SDenormMode:     func(w *wave, in *inst) error { setBits(&w.mode, denormalField, 4, uint32(in.Imm)); return nil },
	isa.SCodeEnd:        func(*wave, *inst) error { return errors.New("control runs past the end of the code") },

	isa.SBarrierSignal: (*wave).signalBarrier, isa.SBarrierSignalIsfirst: (*wave).signalBarrier, isa.SBarrierWait: (*wave).waitAtBarrier,

	isa.SSetGprIdxOn:   (*wave).startIndexing,
	isa.SSetGprIdxOff:  func(w *wave, _ *inst) error { w.mode &^= gprIndexMode; return nil },
	isa.SSetGprIdxIdx:  func(w *wave, in *inst) error { setBits(&w.s[isa.M0], 0, 8, w.dword(in, in.Src[0])); return nil },
	isa.SSetGprIdxMode: func(w *wave, in *inst) error { setBits(&w.s[isa.M0], 12, 4, uint32(in.Imm)); return nil },

	isa.SNop: doNothing, isa.VNop: doNothing, isa.DsNop: doNothing, isa.SSleep: doNothing, isa.SSetprio: doNothing,
	isa.SIcacheInv: doNothing, isa.SIncperflevel: doNothing, isa.SDecperflevel: doNothing,
	isa.SDcacheWb: doNothing, isa.SDcacheWbVol: doNothing, isa.SGl1Inv: doNothing,
	isa.SClause: doNothing, isa.SDelayAlu: doNothing, isa.SWaitcntDepctr: doNothing, isa.SInstPrefetch: doNothing, isa.SSleepVar: doNothing,

	isa.BufferWbinvl1: (*wave).invalidate, isa.BufferWbinvl1Vol: (*wave).invalidate, isa.BufferInvl2: (*wave).invalidate,
	isa.BufferGl0Inv: (*wave).invalidate, isa.BufferGl1Inv: (*wave).invalidate, isa.BufferInv: (*wave).invalidate, isa.GlobalInv: (*wave).invalidate,
	isa.BufferWbl2: (*wave).writeBack, isa.GlobalWb: (*wave).writeBack, isa.GlobalWbinv: (*wave).writeBack,
	isa.SDcacheInv: (*wave).invalidateScalarCache, isa.SDcacheInvVol: (*wave).invalidateScalarCache,

	isa.VReadfirstlaneB32: (*wave).readFirstLane,
	isa.VReadlaneB32:      (*wave).readLane,
	isa.VWritelaneB32:     (*wave).writeLane,
	isa.VSwapB32:          (*wave).swap,
	isa.DsPermuteB32:      (*wave).permute,
	isa.DsBpermuteB32:     (*wave).backwardPermute,
	isa.DsSwizzleB32:      (*wave).swizzle,
	isa.DsAppend:          (*wave).countLanes,
	isa.DsConsume:         (*wave).countLanes,

	isa.VSwapB16:           (*wave).swapHalves,
	isa.VPermlane16B32:     (*wave).permuteRows,
	isa.VPermlanex16B32:    (*wave).permuteRows,
	isa.VPermlane16VarB32:  (*wave).permuteRows,
	isa.VPermlanex16VarB32: (*wave).permuteRows,
	isa.VPermlane64B32:     (*wave).swapWaveHalves,
	isa.VPermlane16SwapB32: func(w *wave, in *inst) error { return w.swapRows(in, 16) },
	isa.VPermlane32SwapB32: func(w *wave, in *inst) error { return w.swapRows(in, 32) },
}

func doNothing(*wave, *inst) error { return nil }

func (w *wave) branchIf(in *inst, taken bool) error {
	if taken {
		w.jump(in, in.offset+in.size+4*uint64(int16(in.Imm)))
	}
	return nil
}

func (w *wave) jump(in *inst, offset uint64) {
	if in.target == nil || in.target.offset != offset {
		in.target = w.fetch(offset)
	}
	w.next = in.target
	w.time += jumpLatency
}

func (w *wave) jumpIndirect(in *inst) error {
	s := newSource(in, in.Src[0], in.Op.Info().Src[0], false)
	offset := w.scalar(&s) - w.image.Base
	if (in.target == nil || in.target.offset != offset) && !w.object.partAt(offset).isCode {
		return fmt.Errorf("jump to %#x, where there is no code", w.image.Base+offset)
	}
	if in.Op.Is(isa.Call) {
		w.saveReturn(in)
	}
	w.jump(in, offset)
	return nil
}

func (w *wave) saveReturn(in *inst) { w.setScalar(in.Dst, 2, w.image.Base+in.offset+in.size) }

// trap follows AMDGPUUsage, "Trap Handler ABI": without a debugger, llvm.debugtrap does nothing.
func (w *wave) trap(in *inst) error {
	const debugTrap = 3
	if in.Imm == debugTrap {
		return nil
	}
	return errors.New("the kernel trapped")
}

func (w *wave) halt(in *inst) error {
	if in.Op == isa.SSethalt && in.Imm&1 == 0 {
		return nil
	}
	return errors.New("the wave halted")
}

func (w *wave) clock() uint64 { return w.model.totalTime + w.time }

func (w *wave) readClock(in *inst) error {
	w.setScalar(in.Dst, in.Op.Info().Dst.Dwords, w.clock())
	return w.issueScalar(in)
}

func (w *wave) askSequencer(in *inst) error {
	const realTime = 0x83
	if in.Imm != realTime {
		return fmt.Errorf("the emulator does not answer message %#x", in.Imm)
	}
	return w.readClock(in)
}

func (w *wave) startIndexing(in *inst) error {
	setBits(&w.s[isa.M0], 0, 8, w.dword(in, in.Src[0]))
	setBits(&w.s[isa.M0], 12, 4, uint32(in.Imm))
	w.mode |= gprIndexMode
	return nil
}

func setBits(x *uint32, offset, width, value uint32) {
	mask := uint32(lowBits(uint64(width))) << offset
	*x = *x&^mask | value<<offset&mask
}

// hardwareField undoes isa.HardwareField.
func hardwareField(in *inst) (register, offset, width uint32) {
	imm := uint32(in.Imm)
	return bitField(imm, 0, 6), bitField(imm, 6, 5), bitField(imm, 11, 5) + 1
}

func (w *wave) getRegister(in *inst) error {
	const hardwareID, cyclesLow, cyclesHigh = 4, 29, 30
	register, offset, width := hardwareField(in)
	var value uint32
	switch register {
	case isa.ModeRegister:
		value = w.mode
	case isa.MemoryBasesRegister:
		value = uint32(pack(exec.PrivateAperture>>48, exec.SharedAperture>>48))
	case hardwareID:
		value = uint32(w.index/simds | w.index%simds<<4)
	case cyclesLow, cyclesHigh:
		value = uint32(w.clock() >> (32 * (register - cyclesLow)))
	default:
		return fmt.Errorf("the emulator does not have hardware register %d", register)
	}
	w.setScalar(in.Dst, 1, uint64(bitField(value, offset, width)))
	return nil
}

func (w *wave) setRegister(in *inst) error {
	register, offset, width := hardwareField(in)
	if half := register - isa.FlatScratchLoRegister; half < 2 && w.chip.Generation == target.GFX10 {
		setBits(&w.flatScratch[half], offset, width, w.dword(in, in.Src[0]))
		return nil
	}
	if register != isa.ModeRegister {
		return fmt.Errorf("the emulator cannot write hardware register %d", register)
	}
	setBits(&w.mode, offset, width, w.dword(in, in.Src[0]))
	if w.mode&(vectorSkipMode|halfOverflowMode) != 0 {
		return errors.New("the emulator does not implement the VSKIP and FP16_OVFL modes")
	}
	return nil
}
