package amd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// A hazard is a dependency that hardware does not check: some wait states must lie between an event on
// a register and an instruction that depends on it. Each instruction is one wait state, and s_nop N is N+1.
type hazard struct {
	event      event
	waitStates uint64
	from, to   target.Generation
	use        string
	registers  func(*inst) []isa.Range // that the instruction uses in this way
}

type event uint8

const (
	vectorWrite event = iota
	scalarWrite
	wideStore    // a store of more than 64 bits takes the register as data
	settingWrite // s_setreg; the register is a hardware one
	numEvents
)

var eventNames = [numEvents]string{"a vector instruction writes", "a scalar instruction writes", "a wide store reads", "s_setreg writes"}

// hazards follows table 8, "Required Software-inserted Wait States", of the "Vega" ISA. That manual
// has no word of older chips: for them the rules, and those for gfx6's scalar loads, are what LLVM's code keeps to.
var hazards = [...]hazard{
	{settingWrite, 2, target.GFX6, target.GFX9, "s_getreg reads it", func(in *inst) []isa.Range { return when(in.Op == isa.SGetregB32, setting(in)) }},
	{settingWrite, 1, target.GFX6, target.GFX7, "s_setreg writes it", settingsWritten},
	{settingWrite, 2, target.GFX8, target.GFX9, "s_setreg writes it", settingsWritten},
	{vectorWrite, 5, target.GFX6, target.GFX9, "a vector instruction reads vccz", func(in *inst) []isa.Range { return when(in.readsFlag(isa.VCCZ), vcc) }},
	{vectorWrite, 5, target.GFX6, target.GFX9, "a vector instruction reads execz", func(in *inst) []isa.Range { return when(in.readsFlag(isa.ExecZ), execMask) }},
	{vectorWrite, 4, target.GFX6, target.GFX9, "it selects a lane", func(in *inst) []isa.Range {
		return when((in.Op == isa.VReadlaneB32 || in.Op == isa.VWritelaneB32) && in.Src[1].IsSGPR(), isa.Range{First: in.Src[1], Count: 1})
	}},
	{vectorWrite, 4, target.GFX6, target.GFX9, "v_div_fmas reads it", func(in *inst) []isa.Range { return when(in.isVALU() && in.Op.Is(isa.ReadsVCC), vcc) }},
	{wideStore, 1, target.GFX7, target.GFX9, "a vector instruction overwrites it", func(in *inst) []isa.Range { return when(in.isVALU(), in.writes...) }},
	{vectorWrite, 5, target.GFX8, target.GFX9, "a vector memory instruction reads it", func(in *inst) []isa.Range {
		return in.sourcesIf(in.Op.Info().Format.IsVMEM(), isa.SGPR)
	}},
	{vectorWrite, 4, target.GFX6, target.GFX6, "a scalar load reads it", func(in *inst) []isa.Range {
		return in.sourcesIf(in.Op.Info().Format == isa.SMEM, isa.SGPR)
	}},
	{scalarWrite, 4, target.GFX6, target.GFX6, "a scalar buffer load reads it", func(in *inst) []isa.Range {
		return in.sourcesIf(in.Op.Info().Format == isa.SMEM && in.SrcDwords(0) == 4, isa.SGPR)
	}},
	{scalarWrite, 1, target.GFX8, target.GFX9, "GDS or a message reads it", func(in *inst) []isa.Range {
		return when(in.Mods&isa.GDS != 0 || in.Op == isa.SSendmsg || in.Op == isa.SSendmsghalt, m0)
	}},
	{scalarWrite, 1, target.GFX9, target.GFX9, "s_movrel reads it", func(in *inst) []isa.Range { return when(in.Op.Is(isa.Indexed) && !in.isVALU(), m0) }},
	{vectorWrite, 2, target.GFX8, target.GFX9, "a DPP instruction reads it", func(in *inst) []isa.Range { return in.sourcesIf(in.Mods&isa.DPP != 0, isa.VGPR) }},
	{vectorWrite, 5, target.GFX8, target.GFX9, "a DPP instruction runs", func(in *inst) []isa.Range { return when(in.Mods&isa.DPP != 0, execMask) }},
}

var (
	vcc      = isa.Range{First: isa.VCC, Count: 2}
	execMask = isa.Range{First: isa.Exec, Count: 2}
	m0       = isa.Range{First: isa.M0, Count: 1}
)

func when(condition bool, ranges ...isa.Range) []isa.Range {
	if condition {
		return slices.Clone(ranges)
	}
	return nil
}

func (in *inst) isVALU() bool { return in.Op.Info().Format.IsVALU() }

func (in *inst) readsFlag(flag isa.Operand) bool {
	return in.isVALU() && slices.Contains(in.Src[:in.Op.Info().NumSrc], flag)
}

// sourcesIf returns the explicit sources of some classes, if the condition holds.
func (in *inst) sourcesIf(condition bool, classes isa.Class) (ranges []isa.Range) {
	for i, o := range in.Src[:in.Op.Info().NumSrc] {
		if condition && o.Class()&classes != 0 && in.SrcDwords(i) != 0 {
			ranges = append(ranges, isa.Range{First: o, Count: in.SrcDwords(i)})
		}
	}
	return ranges
}

func setting(in *inst) isa.Range {
	register, _, _ := hardwareField(in)
	return isa.Range{First: isa.Operand(register), Count: 1}
}

func settingsWritten(in *inst) []isa.Range {
	return when(in.Op == isa.SSetregB32 || in.Op == isa.SSetregImm32B32, setting(in))
}

// hazardFacts is the part that an instruction has in hazards.
type hazardFacts struct {
	exposures  []exposure
	event      event
	affected   []isa.Range // by the event
	waitStates uint64

	member    *clauseMember // nil unless it may be replayed
	meetsVCCZ bool
}

type exposure struct {
	*hazard
	isa.Range
}

type hazardState struct {
	now    uint64 // in wait states
	last   [numEvents][isa.NumOperands]uint64
	clause clause

	staleVCCZ error // why vccz may not agree with vcc
}

func (s *hazardState) reset() {
	const longerThanAnyHazard = 64
	s.now += longerThanAnyHazard
	s.clause.unit, s.staleVCCZ = 0, nil
}

func (m *machine) findHazards(in *inst) {
	for i := range hazards {
		if h := &hazards[i]; h.from <= m.chip.Generation && m.chip.Generation <= h.to {
			for _, r := range h.registers(in) {
				in.exposures = append(in.exposures, exposure{h, r})
			}
		}
	}
	info := in.Op.Info()
	switch data := in.data(); {
	case in.isVALU():
		in.event, in.affected = vectorWrite, in.writes
	case settingsWritten(in) != nil:
		in.event, in.affected = settingWrite, settingsWritten(in)
	case info.Format.IsSALU():
		in.event, in.affected = scalarWrite, in.writes
	case info.Format.IsVMEM() && data.Count > 2 && (info.Format != isa.MUBUF || !in.Src[2].IsSGPR()):
		in.event, in.affected = wideStore, []isa.Range{data}
	}
	if in.waitStates = 1; in.Op == isa.SNop {
		in.waitStates += uint64(in.Imm & 15)
	}
	if m.object.replay && (in.unit == scalarMemoryUnit || in.unit == vectorMemoryUnit) {
		in.member = &clauseMember{setOf(in.sourcesIf(true, isa.SGPR|isa.VGPR)), setOf(in.writes)}
	}
	in.meetsVCCZ = in.Op == isa.SCbranchVccz || in.Op == isa.SCbranchVccnz ||
		slices.ContainsFunc(in.writes, vcc.Overlaps) || in.unit == scalarMemoryUnit && m.rules.loadsCorruptVCCZ
}

func (w *wave) checkHazards(in *inst) error {
	s := &w.hazards
	for _, e := range in.exposures {
		for o := e.First; o < e.End(); o++ {
			if passed := s.now - s.last[e.event][o]; passed < e.waitStates {
				return e.missed(o, passed)
			}
		}
	}
	s.now += in.waitStates
	for _, r := range in.affected {
		for o := r.First; o < r.End(); o++ {
			s.last[in.event][o] = s.now
		}
	}
	if in.meetsVCCZ {
		if err := w.trackVCCZ(in); err != nil {
			return err
		}
	}
	if in.member == nil {
		s.clause.unit = 0
		return nil
	}
	return s.clause.add(in)
}

func (h *hazard) missed(o isa.Operand, passed uint64) error {
	name := registerName(o)
	if h.event == settingWrite {
		name = fmt.Sprintf("hardware register %d", o)
	}
	return fmt.Errorf("hazard: after %s %s, %d wait states must pass before %s, not %d", eventNames[h.event], name, h.waitStates, h.use, passed)
}

var (
	errHalfVCC     = errors.New("hazard: vccz is stale, since only half of vcc was written")
	errCorruptVCCZ = errors.New("hazard: a scalar load may have corrupted vccz; wait for it and write vcc again")
)

// trackVCCZ follows the flag that branches test in place of vcc (README-ISA.md of Mesa's ACO, "SMEM
// corrupts VCCZ on SI/CI"). Nor is a write of half of vcc trusted to update it: LLVM's code never does.
func (w *wave) trackVCCZ(in *inst) error {
	s := &w.hazards
	switch {
	case in.Op.Is(isa.Branch):
		return s.staleVCCZ
	case w.rules.loadsCorruptVCCZ && (in.unit == scalarMemoryUnit || w.waits.hasScalarLoad()):
		s.staleVCCZ = errCorruptVCCZ
	case slices.Contains(in.writes, vcc):
		s.staleVCCZ = nil
	default:
		s.staleVCCZ = errHalfVCC
	}
	return nil
}
