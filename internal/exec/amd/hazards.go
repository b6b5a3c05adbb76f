package amd

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// A hazard is a dependency that hardware does not check: some wait states must lie between an event on
// a register and an instruction that depends on it. Each instruction is one wait state, and s_nop N is N+1.
// On RDNA only vector ALU instructions count, and whatever drains that ALU ends every hazard.
type hazard struct {
	event      event
	waitStates uint64 // at most
	from, to   target.InstructionSet
	use        string
	registers  func(*inst) []isa.Range // that the instruction uses in this way

	exact func(w *wave, first, second *inst) uint64 // the wait states, if they depend on the instructions
}

// longestHazard is more wait states than any hazard needs.
const longestHazard = 32

// hazardFacts is the part that an instruction has in hazards.
type hazardFacts struct {
	exposures  []exposure
	events     uint16 // a bit for each that it causes
	waitStates uint64

	member    *clauseMember // nil unless it may be replayed
	meetsVCCZ bool

	sgprsRead, sgprsWritten sgprSet
}

type exposure struct {
	*hazard
	isa.Range
}

type hazardState struct {
	now  uint64            // in wait states
	last [numEvents]uint64 // when each last happened

	recent [longestHazard]occurrence // a ring
	count  uint

	clause    clause
	staleVCCZ error // why vccz may not agree with vcc
	forwarding
}

// An occurrence is an instruction that caused events, and the time at its end.
type occurrence struct {
	in *inst
	at uint64
}

// before returns the nth last instruction that caused events.
func (s *hazardState) before(n uint) occurrence { return s.recent[(s.count-n)%longestHazard] }

func (s *hazardState) reset() {
	s.now += longestHazard
	s.clause.unit, s.staleVCCZ, s.forwarding = 0, nil, forwarding{}
}

// selectHazards keeps the rules of the machine's chip.
func (m *machine) selectHazards() {
	for _, table := range [...][]hazard{hazards[:], matrixHazards[:]} {
		for i := range table {
			h := &table[i]
			if h.from <= m.chip.Set && m.chip.Set <= h.to && (h.from != target.RDNA3 || h.event != transcendentalWrite || m.chip.Has(target.TransUseHazard)) {
				m.hazardRules, m.hazardEvents = append(m.hazardRules, h), m.hazardEvents|1<<h.event
			}
		}
	}
	if m.checksForwarding = m.chip.Set == target.RDNA4; m.chip.Set == target.RDNA3 && m.size == 64 {
		m.checksForwarding, m.hazardEvents = true, m.hazardEvents|1<<vectorWrite
	}
}

func (m *machine) findHazards(in *inst) {
	for _, h := range m.hazardRules {
		for _, r := range h.registers(in) {
			in.exposures = append(in.exposures, exposure{h, r})
		}
	}
	for e := range numEvents {
		if m.hazardEvents>>e&1 != 0 && len(events[e].registers(in)) != 0 {
			in.events |= 1 << e
		}
	}
	switch {
	case m.chip.Generation < target.GFX10:
		in.waitStates = 1 + choose(in.Op == isa.SNop, uint64(in.Imm&15), 0)
	case in.unit == vectorUnit:
		in.waitStates = 1
	case in.unit >= sharedUnit, in.drains(isa.VectorWritesVGPR):
		in.waitStates = longestHazard
	}
	if m.object.replay && (in.unit == scalarMemoryUnit || in.unit == vectorMemoryUnit) {
		in.member = &clauseMember{setOf(in.sourcesIf(true, isa.SGPR|vectorClasses)), setOf(in.writes)}
	}
	if m.checksForwarding {
		in.sgprsRead, in.sgprsWritten = sgprsIn(in.reads), sgprsIn(in.writes)
	}
	in.meetsVCCZ = m.chip.Generation < target.GFX10 && (in.Op == isa.SCbranchVccz || in.Op == isa.SCbranchVccnz ||
		slices.ContainsFunc(in.writes, vcc.Overlaps) || in.unit == scalarMemoryUnit && m.rules.loadsCorruptVCCZ)
}

// drains reports whether the instruction waits until no work of some kind is in flight.
func (in *inst) drains(d isa.Dependency) bool {
	return in.Op == isa.SWaitcntDepctr && isa.Dependency(in.Imm)&d == 0
}

func (w *wave) checkHazards(in *inst) error {
	s := &w.hazards
	for i := range in.exposures {
		if e := &in.exposures[i]; s.now-s.last[e.event] < e.waitStates {
			if err := w.lookBack(in, e); err != nil {
				return err
			}
		}
	}
	if w.checksForwarding {
		if err := w.checkForwarding(in); err != nil {
			return err
		}
	}
	s.now += in.waitStates
	if in.events != 0 {
		s.recent[s.count%longestHazard] = occurrence{in, s.now}
		s.count++
		for events := in.events; events != 0; events &= events - 1 {
			s.last[bits.TrailingZeros16(events)] = s.now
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

// lookBack searches the recent instructions for the event that an instruction is exposed to.
func (w *wave) lookBack(in *inst, e *exposure) error {
	s := &w.hazards
	for n := uint(1); n <= longestHazard && s.now-s.before(n).at < e.waitStates; n++ {
		first, passed := s.before(n).in, s.now-s.before(n).at
		if first.events>>e.event&1 == 0 {
			if first.unit == scalarUnit && slices.Contains(first.writes, e.Range) {
				break // it is that value that is used
			}
			continue
		}
		affected := first.writes
		if !events[e.event].isWrite {
			affected = events[e.event].registers(first)
		}
		i, needed := slices.IndexFunc(affected, e.Overlaps), e.waitStates
		if i < 0 {
			continue
		}
		if e.exact != nil {
			needed = e.exact(w, first, in)
		}
		if passed < needed {
			return e.missed(max(affected[i].First, e.First), needed, passed)
		}
	}
	return nil
}

func (h *hazard) missed(o isa.Operand, needed, passed uint64) error {
	name := registerName(o)
	if h.event == settingWrite {
		name = fmt.Sprintf("hardware register %d", o)
	}
	states := "wait states"
	if h.from >= target.RDNA2 {
		states = "vector instructions"
	}
	return fmt.Errorf("hazard: after %s %s, %d %s must pass before %s, not %d", events[h.event].text, name, needed, states, h.use, passed)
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
