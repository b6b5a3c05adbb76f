package regalloc

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// touch notes where a value was before the step, ahead of a change.
func (a *Allocator) touch(v uint32) *value {
	known := &a.values[v]
	if !known.touched {
		known.touched, known.origin, known.settled = true, known.reg, known.reg
		a.touched = append(a.touched, v)
	}
	return known
}

// lift takes a value out of its register, if it is in one.
func (a *Allocator) lift(v uint32) {
	known := a.touch(v)
	if known.settled = nowhere; known.reg != nowhere {
		a.vacate(known.reg)
	}
}

// settle puts a lifted value in a register.
func (a *Allocator) settle(v uint32, r isa.Operand) {
	a.touch(v).settled = r
	a.occupy(r, v)
}

// rehouse finds registers for the values that were lifted to make room, dropping others if it must.
func (a *Allocator) rehouse() {
	for _, v := range a.homeless {
		if a.values[v].reg != nowhere {
			continue
		}
		room := a.free.Minus(a.locked).Minus(a.forbidden)
		r := a.roomFor(&room, 1)
		if r == nowhere {
			r = a.makeRoomFor(v)
		}
		if r != nowhere {
			a.settle(v, r)
		}
	}
	a.homeless = a.homeless[:0]
}

// flush inserts the step's moves before the current instruction.
func (a *Allocator) flush() {
	moves := append(a.copies, a.stores...)
	for _, v := range a.touched {
		known := &a.values[v]
		if known.touched = false; known.settled != nowhere && known.settled != known.origin {
			moves = append(moves, move{mir.Physical(known.settled), a.placeOf(v, known.origin)})
		}
	}
	a.mover.sequence(a, moves, func(in mir.Inst) { a.inserts = append(a.inserts, insertion{a.now, in}) })
	a.touched, a.copies, a.stores = a.touched[:0], moves[:0], a.stores[:0]
}
