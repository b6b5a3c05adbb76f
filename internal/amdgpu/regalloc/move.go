package regalloc

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// A move is one part of a parallel move. Its ends are Fixed registers or slots, and it may also come from a
// constant or from a virtual register of the other bank.
type move struct{ to, from mir.Operand }

// A slot is an operand of no kind. Until slots are assigned, its Value is that of the register that it holds.
func slot(n uint32) mir.Operand { return mir.Operand{Value: n} }

func isSlot(o mir.Operand) bool { return o.Kind == mir.None }

// placeOf returns where a value is to be had, given its register or nowhere.
func (a *Allocator) placeOf(v uint32, r isa.Operand) mir.Operand {
	switch known := &a.values[v]; {
	case known.isConstant && r == nowhere:
		return mir.Constant(uint32(known.slot))
	case r == nowhere:
		return slot(v)
	}
	return mir.Physical(r)
}

// slotOrPlace is like placeOf, once slots are assigned.
func (a *Allocator) slotOrPlace(v uint32, r isa.Operand) mir.Operand {
	if place := a.placeOf(v, r); !isSlot(place) {
		return place
	}
	return slot(uint32(a.values[v].slot))
}

// A mover turns a parallel move into instructions.
type mover struct {
	readers   [isa.NumOperands]int16
	spareSlot int // plus one
}

// sequence emits each move once nothing is left to read what it overwrites. What remains then is cycles.
func (m *mover) sequence(a *Allocator, moves []move, emit func(mir.Inst)) {
	moves = slices.DeleteFunc(moves, func(mv move) bool { return mv.to == mv.from })
	// In the order of the registers, neighbouring scalar moves can later become one.
	slices.SortStableFunc(moves, func(x, y move) int { return int(x.to.Phys) - int(y.to.Phys) })
	for _, mv := range moves {
		m.count(mv.from, 1)
	}
	for len(moves) > 0 {
		left := 0
		for i, mv := range moves {
			if m.isRead(mv.to, moves[:left]) || m.isRead(mv.to, moves[i+1:]) {
				moves[left], left = mv, left+1
			} else {
				m.count(mv.from, -1)
				a.emitMove(mv, emit)
			}
		}
		if left == len(moves) {
			moves = m.breakCycle(a, moves, emit)
		} else {
			moves = moves[:left]
		}
	}
}

func (m *mover) count(from mir.Operand, change int16) {
	if from.Kind == mir.Fixed {
		m.readers[from.Phys] += change
	}
}

func (m *mover) isRead(place mir.Operand, moves []move) bool {
	if isSlot(place) {
		return slices.ContainsFunc(moves, func(mv move) bool { return mv.from == place })
	}
	return m.readers[place.Phys] > 0
}

// breakCycle exchanges two vector registers, or else puts one member of a cycle aside.
func (m *mover) breakCycle(a *Allocator, moves []move, emit func(mir.Inst)) []move {
	redirect := func(old, now mir.Operand) {
		reader := &moves[slices.IndexFunc(moves, func(mv move) bool { return mv.from == old })]
		m.count(old, -1)
		m.count(now, 1)
		reader.from = now
	}
	i := slices.IndexFunc(moves, func(mv move) bool { return !isSlot(mv.to) && !isSlot(mv.from) })
	switch {
	case i >= 0 && a.bank == mir.VGPR:
		mv := moves[i]
		emit(a.f.NewInst(isa.VSwapB32, 1, mv.to, mv.from))
		m.count(mv.from, -1)
		moves = slices.Delete(moves, i, i+1)
		redirect(mv.to, mv.from)
		return slices.DeleteFunc(moves, func(mv move) bool {
			if mv.to == mv.from {
				m.count(mv.from, -1)
			}
			return mv.to == mv.from
		})
	case i >= 0:
		a.emitMove(move{mir.Physical(isa.M0), moves[i].to}, emit)
		redirect(moves[i].to, mir.Physical(isa.M0))
		return moves
	}
	if m.spareSlot == 0 { // only on an edge, when slots are assigned: a step never reads a slot that it writes
		a.result.Slots++
		m.spareSlot = a.result.Slots
	}
	spare := slot(uint32(m.spareSlot - 1))
	a.emitMove(move{spare, moves[0].to}, emit)
	redirect(moves[0].to, spare)
	return moves
}

func (a *Allocator) emitMove(mv move, emit func(mir.Inst)) {
	var in mir.Inst
	switch {
	case !isSlot(mv.to) && !isSlot(mv.from):
		in = a.f.NewInst(mir.Move(a.bank), 1, mv.to, mv.from.Encoded(a.f.Chip))
	case !isSlot(mv.to):
		in = a.f.NewInst(mir.Reload, 1, mv.to)
		in.Imm = int32(mv.from.Value)
	case mv.from.Kind == mir.Fixed:
		in = a.f.NewInst(mir.Spill, 0, mv.from)
		in.Imm = int32(mv.to.Value)
	default:
		through := mir.Physical(a.temporary)
		a.result.Used.Add(a.temporary)
		a.emitMove(move{through, mv.from}, emit)
		a.emitMove(move{mv.to, through}, emit)
		return
	}
	emit(in)
}
