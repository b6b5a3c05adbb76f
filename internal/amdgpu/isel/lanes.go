package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// acrossLanes selects the intrinsics whose result depends on other lanes.
func (s *Selector) acrossLanes(v *ir.Value) (pair, bool) {
	if len(v.Args) == 0 {
		return pair{}, false
	}
	x := s.get(v.Args[0])
	var in *mir.Inst
	switch v.Op {
	case ir.OpBallot:
		if s.maskKindOf(v.Args[0]) != onlyActive {
			x = s.Op(s.Mask.And, s.Exec, x)
		}
		if !x.IsWide() {
			x = mir.Join(x, zero)
		}
		return [2]pair{x.Lo(), x}[bit(v.Type == ir.I64)], true
	case ir.OpReadFirstLane:
		return s.scalar(x), true
	case ir.OpSetInactive:
		return x, true
	case ir.OpStrictWWM:
		return s.wholeWave(v), true
	case ir.OpReadLane:
		if !x.IsVector() {
			return x, true
		}
		in = s.Emit(isa.VReadlaneB32, x, s.scalar(s.get(v.Args[1])))
	case ir.OpWriteLane:
		// Not v_writelane: it would write to an inactive lane, where the register may hold another value.
		self := s.Op(isa.VMbcntHiU32B32, mir.Const32(allOnes), s.Op(isa.VMbcntLoU32B32, mir.Const32(allOnes), zero))
		lane := s.withConstant(ir.OpAnd, s.scalar(s.get(v.Args[1])), uint32(s.Chip.WaveSize-1))
		return s.chooseIf(ir.EQ, lane, self, s.scalar(x), s.get(v.Args[2])), true
	case ir.OpDSSwizzle:
		in = s.Emit(isa.DsSwizzleB32, x)
		in.Imm = int32(uint16(v.Args[1].Aux))
	case ir.OpUpdateDPP:
		if !s.Chip.Has(target.DPP) {
			return pair{}, false
		}
		control := isa.DPPControl{
			Pattern: isa.DPPPattern(v.Args[2].Aux), RowMask: uint8(v.Args[3].Aux & 15), BankMask: uint8(v.Args[4].Aux & 15), ZeroInvalid: v.Args[5].Is(1),
		}
		s.vet(v, isa.Inst{Op: isa.VMovB32, Dst: isa.V0, Src: [4]isa.Operand{isa.V0}, Mods: isa.DPP, Imm: control.Imm()})
		in = s.Emit(isa.VMovB32, s.get(v.Args[1]), mir.One(x[0].With(mir.Tied)))
		in.Imm, in.Mods = control.Imm(), isa.DPP
	case ir.OpMoveDPP8:
		in = s.Emit(isa.VMovB32, x)
		in.Imm, in.Mods = int32(v.Args[1].Aux&(1<<24-1)), isa.DPP8
	case ir.OpPermLane16, ir.OpPermLaneX16:
		op := s.need(v, [2]isa.Op{isa.VPermlane16B32, isa.VPermlanex16B32}[v.Op-ir.OpPermLane16])
		in = s.Emit(op, s.get(v.Args[1]), s.scalar(s.get(v.Args[2])), s.scalar(s.get(v.Args[3])), mir.One(x[0].With(mir.Tied)))
		in.Mods = isa.FetchInactive*isa.Mods(v.Args[4].Aux) | isa.ZeroInactive*isa.Mods(v.Args[5].Aux)
	case ir.OpPermLane64:
		in = s.Emit(s.need(v, isa.VPermlane64B32), x)
	case ir.OpBarrierSignalIsFirst:
		if s.groupIsOneWave() {
			return s.AllLanes, true
		}
		s.Emit(s.need(v, isa.SBarrierSignalIsfirst), x).Mods = mir.Ordered
		return s.chooseBySCC(s.AllLanes, s.NoLanes), true
	case ir.OpDSAppend, ir.OpDSConsume:
		in = s.counter(v)
	default:
		return pair{}, false
	}
	return s.Result(in), true
}

// counter selects ds_append and ds_consume, which take their one address in m0.
func (s *Selector) counter(v *ir.Value) *mir.Inst {
	op := [2]isa.Op{isa.DsAppend, isa.DsConsume}[v.Op-ir.OpDSAppend]
	a := s.sharedAddress(v.Args[0])
	s.vet(v, isa.Inst{Op: op, Dst: isa.V0, Mods: a.mods})
	if !isa.OffsetFits(s.Chip, op, a.offset) {
		a.vector, a.offset = s.get(v.Args[0]), 0
	}
	in := s.Emit(op, s.scalar(a.vector))
	in.Imm, in.Mods = int32(a.offset), a.mods|mir.SetsM0|mir.Ordered
	return in
}
