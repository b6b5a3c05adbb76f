// Package sched reorders the instructions of each block, before registers are allocated.
//
// A SIMD hides the latency of arithmetic by itself, so only two things matter: that loads start long before
// their results are needed, and that few enough registers are live for many waves to fit. The scheduler sets a
// budget of registers from the occupancy that the function can have anyway, and spends it on moving loads up.
// It builds no graph of dependences, and each load looks at a bounded window.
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
	budget int32

	slots []slot // of the current block
	group []slot
	regs  []register
	stamp int32
}

// A slot is an instruction in its place.
type slot struct {
	mir.Inst
	pressure int32 // the vector registers that are live after it
	growth   int32 // how many more that is than before it
	waits    bool  // it is the first to use the result of a load
	moves    bool
}

type register struct {
	wanted int32 // the stamp of the latest load that depends on it
	loaded int32 // the stamp of the block, if it is the result of a load that nothing has waited for
}

// Run schedules a function. Given the registers that it needs at least, budget returns how many it may have.
func (s *Scheduler) Run(f *mir.Func, facts *analysis.Set, budget func(needed int) int) {
	s.Func, s.facts, s.stamp = f, facts, 0
	s.live = f.Liveness(mir.VGPR)
	s.regs = slab.Zeroed(s.regs, int(f.NumRegs))
	s.budget = int32(budget(int(s.live.MaxPressure)))
	for i := range f.Blocks {
		b := &f.Blocks[i]
		if len(b.Insts) < 3 || !s.measure(int32(i)) {
			continue
		}
		for j := range s.slots {
			if isLoad(&s.slots[j].Inst) {
				s.hoist(j)
			}
		}
		for j := range s.slots {
			b.Insts[j] = s.slots[j].Inst
		}
	}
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
	s.stamp++
	pressure := int32(len(s.live.In(block)) + len(b.Phis))
	for _, in := range b.Insts {
		next := slot{Inst: in}
		for _, arg := range s.Args(&in) {
			if arg.IsVirtual() {
				r := &s.regs[arg.Value]
				next.waits, r.loaded = next.waits || r.loaded == s.stamp, 0
			}
		}
		loads := in.Is(isa.Load | isa.Atomic)
		for _, def := range s.Defs(&in) {
			if def.IsVirtual() && loads {
				s.regs[def.Value].loaded = s.stamp
			}
		}
		next.growth = s.growth(&in)
		pressure += next.growth
		next.pressure = pressure
		s.slots = append(s.slots, next)
	}
	return true
}
