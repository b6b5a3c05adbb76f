package sched

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/slab"
)

// A delay lists the instructions that move down to just before one. Both are indices plus one.
type delay struct{ first, next int32 }

// sinkCrowded lowers the pressure in the blocks where it exceeds the budget, and reports whether it moved anything.
func (s *Scheduler) sinkCrowded() (moved bool) {
	base := int32(0)
	for i := range s.Blocks {
		if b := &s.Blocks[i]; s.live.Pressure[i] > s.budget.Usual {
			moved = s.sink(b.Insts, base) || moved
			base += int32(len(b.Insts))
		}
	}
	return moved
}

// sink moves what is computed from at most one register down to its first use. That never takes more registers, and
// it takes fewer if the source is live anyway, as a word is whose other half is still to be used. Positions count
// on from base, so that those in earlier blocks have passed.
func (s *Scheduler) sink(insts []mir.Inst, base int32) (moved bool) {
	const worthwhile = 8
	s.delays = slab.Zeroed(s.delays, len(insts))
	boundary := int32(len(insts))
	for i := boundary - 1; i >= 0; i-- {
		in, at := &insts[i], i
		if in.Op >= isa.NumOps || isBoundary(in) || !in.Is(isa.AccessesMemory) && in.HasSideEffects() {
			boundary = i
		} else if s.hasOneSource(in) {
			if use := s.regs[s.Defs(in)[0].Value].firstUse - base - 1; i+worthwhile < use && use < boundary {
				s.delays[i] = delay{first: -1, next: s.delays[use].first}
				s.delays[use].first, at, moved = i+1, use, true
			}
		}
		for _, arg := range s.Args(in) {
			if arg.Kind != mir.VGPR {
				continue
			}
			if r := &s.regs[arg.Value]; r.firstUse <= base || base+at < r.firstUse {
				r.firstUse = base + at + 1
			}
		}
	}
	if moved {
		s.applyDelays(insts)
	}
	return moved
}

func (s *Scheduler) applyDelays(insts []mir.Inst) {
	s.original = append(s.original[:0], insts...)
	placed := insts[:0]
	for i, d := range s.delays {
		if d.first < 0 {
			continue
		}
		for j := d.first; j != 0; j = s.delays[j-1].next {
			placed = append(placed, s.original[j-1])
		}
		placed = append(placed, s.original[i])
	}
}

// hasOneSource recognizes vector arithmetic that makes one register from constants and at most one other.
func (s *Scheduler) hasOneSource(in *mir.Inst) bool {
	if in.NumDefs != 1 || !in.Format().IsVALU() || s.Defs(in)[0].Kind != mir.VGPR {
		return false
	}
	sources := 0
	for _, arg := range s.Args(in) {
		if arg.Kind == mir.SGPR {
			return false
		}
		if arg.Kind == mir.VGPR {
			sources++
		}
	}
	return sources <= 1
}
