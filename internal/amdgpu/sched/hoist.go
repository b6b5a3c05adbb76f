package sched

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/target"
)

// How far a load moves at most, in instructions: about as many as one wave runs while it is on its way.
const (
	vectorReach = 96
	sharedReach = 32
	scalarReach = 48
)

const (
	longestSlice     = 12 // the most instructions that move with a load to compute its address
	mostScalarsAhead = 40 // dwords of scalar loads that one may pass
)

// hoist moves a load up, together with the arithmetic that it depends on.
func (s *Scheduler) hoist(at int) {
	highest := s.highestPlace(at, s.budget.Usual)
	if s.slots[at].Format().IsVMEM() {
		highest = s.pastWait(at, highest)
	}
	top := highest
	// Going above another load gains nothing unless a wait lies between them, and would make that wait longer.
	for i := top; i < at && (!s.slots[i].waits || s.slots[i].moves); i++ {
		if isLoad(&s.slots[i].Inst) {
			top = i + 1
		}
	}
	s.group = s.group[:0]
	to := at
	for i := at; i >= top; i-- {
		if s.slots[i].moves {
			s.group = append(s.group, s.slots[i])
		} else {
			s.slots[to], to = s.slots[i], to-1
		}
	}
	before := int32(0)
	if top > 0 {
		before = s.slots[top-1].pressure
	}
	for i := range s.group {
		moved := s.group[len(s.group)-1-i]
		before += moved.growth
		moved.pressure, moved.moves = before, false
		s.slots[top+i] = moved
	}
	for i := top + len(s.group); i <= at; i++ {
		before += s.slots[i].growth
		s.slots[i].pressure = before
	}
	for i := top - 1; i >= highest; i-- {
		s.slots[i].moves = false
	}
}

// pastWait returns a higher place for a load, if it would start with no other on its way and more registers let it
// pass the wait for the last one.
func (s *Scheduler) pastWait(at, place int) int {
	wait := -1
	for i := place - 1; i >= max(0, place-vectorReach); i-- {
		if passed := &s.slots[i]; passed.waits {
			wait = i
		} else if isLoad(&passed.Inst) && passed.Format().IsVMEM() {
			if wait < 0 || s.budget.Most <= s.budget.Usual {
				break
			}
			higher := s.highestPlace(at, s.budget.Most)
			if higher <= wait {
				return higher
			}
			for ; higher < place; higher++ {
				s.slots[higher].moves = false
			}
			break
		}
	}
	return place
}

// highestPlace returns the first position that a load can have, and marks what must move with it.
func (s *Scheduler) highestPlace(at int, budget int32) int {
	load := &s.slots[at]
	reach, scalarsPassed := vectorReach, 0
	switch load.Format() {
	case isa.DS:
		reach = sharedReach
	case isa.SMEM:
		reach = scalarReach
	}
	if load.Format().IsVMEM() && s.Chip.Generation >= target.GFX10 {
		reach *= 2 // a wave issues in every cycle, and not in every fourth
	}
	s.stamp++
	s.want(&load.Inst)
	load.moves = true
	growth, sliceLength, top := load.growth, 0, at
	for i := at - 1; i >= max(0, at-reach); i-- {
		passed := &s.slots[i]
		switch traits := mir.Info(passed.Op).Traits; {
		case isBoundary(&passed.Inst):
			return top
		case s.isWanted(&passed.Inst):
			if sliceLength++; traits&isa.AccessesMemory != 0 || passed.Op >= isa.NumOps || sliceLength > longestSlice {
				return top
			}
			first, ok := s.chainStart(i)
			if !ok {
				return top
			}
			for ; i >= first; i-- {
				s.slots[i].moves = true
				s.want(&s.slots[i].Inst)
				growth += s.slots[i].growth
			}
			if i++; passed.waits {
				return i
			}
			top = i
			continue
		case traits&isa.AccessesMemory != 0 || passed.Mods&mir.Ordered != 0:
			if passed.Format() == isa.SMEM && load.Format() == isa.SMEM {
				scalarsPassed += int(passed.NumDefs)
			}
			if scalarsPassed > mostScalarsAhead || s.Conflict(s.facts, &passed.Inst, &load.Inst) {
				return top
			}
		}
		if growth > 0 && max(passed.pressure, s.slots[max(i-1, 0)].pressure)+growth > budget {
			return top
		}
		if !s.sccIsLiveBefore(i) {
			top = i
		}
	}
	return top
}

// isBoundary reports whether nothing may move across an instruction.
func isBoundary(in *mir.Inst) bool {
	return in.Op == mir.Entry || in.Op == mir.Call || in.Op == isa.SSetregImm32B32 || in.Op == isa.SSetregB32 || in.Is(isa.WritesExec) ||
		in.Mods&mir.Ordered != 0 && in.Format() == isa.SOP2 // it reads or moves the stack pointer
}

// sccIsLiveBefore reports whether an instruction is inside a chain: a write of SCC and the scalar instructions
// up to the last that reads it. Nothing may come between them.
func (s *Scheduler) sccIsLiveBefore(at int) bool {
	for i := at; i < len(s.slots) && s.slots[i].Format().IsSALU(); i++ {
		if in := &s.slots[i].Inst; in.Is(isa.ReadsSCC | isa.WritesSCC) {
			return in.Is(isa.ReadsSCC)
		}
	}
	return false
}

// chainStart returns where the chain that an instruction ends begins, if it is in none or is its last.
func (s *Scheduler) chainStart(at int) (first int, ok bool) {
	if s.slots[at].Format().IsSALU() && s.sccIsLiveBefore(at+1) {
		return 0, false
	}
	for first = at; s.sccIsLiveBefore(first); first-- {
		if s.slots[first-1].Op >= isa.NumOps {
			return 0, false
		}
	}
	return first, true
}

func (s *Scheduler) want(in *mir.Inst) {
	for _, arg := range s.Args(in) {
		if arg.IsVirtual() {
			s.regs[arg.Value].wanted = s.stamp
		}
	}
}

func (s *Scheduler) isWanted(in *mir.Inst) bool {
	for _, def := range s.Defs(in) {
		if def.IsVirtual() && s.regs[def.Value].wanted == s.stamp {
			return true
		}
	}
	return false
}

// growth returns how many more vector registers are live after an instruction than before it.
func (s *Scheduler) growth(in *mir.Inst) (n int32) {
	for _, def := range s.Defs(in) {
		if def.Kind == mir.VGPR && !def.Has(mir.Dies) {
			n++
		}
	}
	for _, arg := range s.Args(in) {
		if arg.Kind == mir.VGPR && arg.Has(mir.Dies) {
			n--
		}
	}
	return n
}
