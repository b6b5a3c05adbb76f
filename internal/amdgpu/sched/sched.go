// Package sched reorders the instructions of each block, before registers are allocated.
//
// Two things matter most: that loads start long before their results are needed, and that few enough registers
// are live for many waves to fit. The scheduler sets a budget of registers from the occupancy that the function
// can have anyway, and spends it on moving loads up.
// It then fills the cycles in which a wave would wait with independent instructions (interleave.go).
// Before both, where registers run out, cheap instructions sink to their uses (sink.go).
// It builds no graph of dependences, and each instruction looks at a bounded window.
package sched

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/slab"
)

// A Scheduler schedules one function after another.
type Scheduler struct {
	*mir.Func
	facts  *analysis.Set
	live   *mir.Liveness
	budget Budget

	slots    []slot // of the current block
	group    []slot
	regs     []register
	stamp    int32
	measured int32

	delays []delay

	interleaver
}

// A Budget is how many vector registers may be live. Most is for a load that would otherwise wait by itself.
type Budget struct{ Usual, Most int32 }

// A slot is an instruction in its place.
type slot struct {
	mir.Inst
	pressure int32 // the vector registers that are live after it
	growth   int32 // how many more that is than before it
	waits    bool  // it is the first to use the result of a load
	arrived  bool  // it is a load that has been waited for
	moves    bool
}

type register struct {
	wanted int32 // the stamp of the latest load that depends on it
	load   int32 // if it is the result of a load: the number of that, among the instructions that have been measured

	firstUse        int32 // its position plus one, while instructions sink
	ready, lastRead int32 // cycles
	replaces        int32 // plus one: the phi that it becomes in the next iteration of a loop
}

// Run schedules a function. Given the registers that it needs at least, budget returns how many it may have.
func (s *Scheduler) Run(f *mir.Func, facts *analysis.Set, budget func(needed int) Budget) {
	s.Func, s.facts, s.stamp, s.measured = f, facts, 0, 0
	s.live = f.Liveness(mir.VGPR)
	s.regs = slab.Zeroed(s.regs, int(f.NumRegs))
	if s.budget = budget(int(s.live.MaxPressure)); s.live.MaxPressure > s.budget.Usual && s.sinkCrowded() {
		s.live = f.Liveness(mir.VGPR)
	}
	peak := s.live.MaxPressure + spareForArithmetic
	for i := range f.Blocks {
		peak = max(peak, s.hoistLoads(int32(i)))
	}
	s.latencies, s.base = latenciesOf(f.Chip), 0
	for _, loop := range f.Loops {
		for _, phi := range f.Blocks[loop.Header].Phis {
			if next := f.PhiArg(phi, &f.Blocks[loop.Latch]); next.IsVirtual() {
				s.regs[next.Value].replaces = int32(phi.Def.Value) + 1
			}
		}
	}
	for i := range f.Blocks {
		if s.canGain(f.Blocks[i].Insts) {
			s.interleave(int32(i), min(s.budget.Usual, max(peak, alwaysFree)))
		}
	}
}

// Interleaving has the registers that loads have taken elsewhere, or a few more than are needed, or as many as cost nothing on any chip.
const spareForArithmetic, alwaysFree = 6, 22

// hoistLoads moves up the loads of a block, if it has any, and returns the most registers that are then live.
func (s *Scheduler) hoistLoads(block int32) (peak int32) {
	b := &s.Blocks[block]
	if len(b.Insts) < 3 || !s.measure(block) {
		return 0
	}
	for j := range s.slots {
		if isLoad(&s.slots[j].Inst) {
			s.hoist(j)
		}
	}
	for j := range s.slots {
		b.Insts[j], peak = s.slots[j].Inst, max(peak, s.slots[j].pressure)
	}
	return peak
}

func isLoad(in *mir.Inst) bool { return in.Is(isa.Load) && in.Mods&mir.Ordered == 0 }

// measure fills the slots of a block, and reports whether it has a load.
func (s *Scheduler) measure(block int32) (hasLoad bool) {
	b := &s.Blocks[block]
	for j := range b.Insts {
		hasLoad = hasLoad || isLoad(&b.Insts[j])
	}
	if !hasLoad {
		return false
	}
	s.slots = slab.Grown(s.slots[:0], len(b.Insts))
	before := s.measured
	s.measured += int32(len(b.Insts))
	pressure := int32(len(s.live.In(block)) + len(b.Phis))
	for _, in := range b.Insts {
		next := slot{Inst: in}
		for _, arg := range s.Args(&in) {
			if arg.IsVirtual() {
				if r := &s.regs[arg.Value]; r.load > before {
					load := &s.slots[r.load-before-1]
					next.waits, load.arrived = next.waits || !load.arrived, true
				}
			}
		}
		loads := in.Is(isa.Load | isa.Atomic)
		for _, def := range s.Defs(&in) {
			if def.IsVirtual() && loads {
				s.regs[def.Value].load = before + int32(len(s.slots)) + 1
			}
		}
		next.growth = s.growth(&in)
		pressure += next.growth
		next.pressure = pressure
		s.slots = append(s.slots, next)
	}
	return true
}
