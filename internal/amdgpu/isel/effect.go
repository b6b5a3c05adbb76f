package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// effect selects the intrinsics that have no result.
func (s *Selector) effect(v *ir.Value) {
	op, imm := isa.Invalid, int32(0)
	switch v.Op {
	case ir.OpSBarrier:
		op = [2]isa.Op{isa.SBarrier, mir.Fence}[bit(s.groupIsOneWave())]
	case ir.OpBarrierSignal:
		s.Emit(s.need(v, isa.SBarrierSignal), s.get(v.Args[0])).Mods = mir.Ordered
		return
	case ir.OpBarrierWait:
		op, imm = s.need(v, isa.SBarrierWait), int32(uint16(v.Args[0].Aux))
	case ir.OpWaveBarrier:
		op = mir.Fence
	case ir.OpSWaitcnt, ir.OpSSleep:
		op, imm = [2]isa.Op{isa.SWaitcnt, isa.SSleep}[v.Op-ir.OpSWaitcnt], int32(uint16(v.Args[0].Aux))
	case ir.OpEndProgram:
		op = isa.SEndpgm
	case ir.OpDebugTrap:
		op, imm = isa.STrap, debugTrap
	case ir.OpTrap:
		s.trap()
		return
	case ir.OpStackRestore:
		s.restoreStack(v.Args[0])
		return
	default:
		s.refuse(v)
	}
	s.ordered(op, imm)
}

// ordered adds an instruction that stays in its place.
func (s *Selector) ordered(op isa.Op, imm int32) *mir.Inst {
	in := s.Begin(op)
	in.Imm, in.Mods = imm, mir.Ordered
	return in
}

// The numbers of the traps (AMDGPUUsage, "Trap Handler ABI").
const fatalTrap, debugTrap = 2, 3

func (s *Selector) trap() {
	if !s.since(target.GFX9) {
		queue := pinned(s.hiddenArg(asm.HiddenQueuePtr, 2), isa.S0)
		s.Arg(s.ordered(isa.STrap, fatalTrap), queue)
		return
	}
	s.ordered(isa.STrap, fatalTrap)
	// A wave that runs past the trap (llc -mattr=help, "priv-enabled-trap2-nop-bug") does the handler's work: it
	// tells the host to abort its queue, and halts.
	if s.Chip.Has(target.MayIgnoreTrap) {
		const getDoorbell, interrupt, doorbellBits, abort, fatalHalt = 0x80, 1, 0x3ff, 0x400, 5
		doorbell := mir.PairAt(s.NewDefs(s.ordered(isa.SSendmsgRtnB32, getDoorbell), mir.SGPR, 1))
		message := s.withConstant(ir.OpOr, s.withConstant(ir.OpAnd, doorbell, doorbellBits), abort)
		send := s.ordered(isa.SSendmsg, interrupt)
		send.Mods |= mir.SetsM0
		s.Arg(send, message)
		s.ordered(isa.SSethalt, fatalHalt)
	}
}
