package emit

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// Code between EnterWholeWave and LeaveWholeWave has ordinary registers and spill slots, whose inactive lanes hold
// other values. The registers that it writes are copied to whole-wave registers, and the slots to spare slots. At its
// end their inactive lanes are copied back.

// overwritten lists the vector registers and their slots that such code writes.
type overwritten struct {
	registers []isa.Operand
	slots     []int
}

// writtenByAllLanes returns what the instructions before the next LeaveWholeWave write.
func writtenByAllLanes(f *mir.Func, insts []mir.Inst) (w overwritten) {
	for i := 0; insts[i].Op != mir.LeaveWholeWave; i++ {
		in := &insts[i]
		operands := f.Defs(in)
		if in.Op == isa.VSwapB32 {
			operands = f.OperandsOf(in)
		} else if in.Op == mir.Spill && f.Args(in)[0].Phys.IsVGPR() && !slices.Contains(w.slots, int(in.Imm)) {
			w.slots = append(w.slots, int(in.Imm))
		}
		for _, o := range operands {
			if o.Phys.IsVGPR() && !slices.Contains(w.registers, o.Phys) {
				w.registers = append(w.registers, o.Phys)
			}
		}
	}
	return w
}

// scanRegisters is how many whole-wave registers a scan needs.
const scanRegisters = 2

// borrowed returns how many whole-wave registers and spare slots a function needs for a while at a time. They are the last.
func borrowed(f *mir.Func) (registers, slots int) {
	for i := range f.Blocks {
		insts := f.Blocks[i].Insts
		for j := range insts {
			switch insts[j].Op {
			case mir.WaveScan:
				registers = max(registers, scanRegisters)
			case mir.EnterWholeWave:
				w := writtenByAllLanes(f, insts[j:])
				registers, slots = max(registers, len(w.registers), min(len(w.slots), 1)), max(slots, len(w.slots))
			}
		}
	}
	return registers, slots
}

func (e *Emitter) borrow(n int) []isa.Operand { return e.frame.wholeWave[len(e.frame.wholeWave)-n:] }

func (e *Emitter) enterWholeWave(insts []mir.Inst) {
	e.overwritten = writtenByAllLanes(e.f, insts)
	e.add(e.f.Mask.OrSaveexec, e.f.Defs(&insts[0])[0].Phys, isa.MinusOne)
	for i, slot := range e.overwritten.slots {
		e.copySlot(e.frame.vectorSlots+i, slot)
	}
	for i, place := range e.borrow(len(e.overwritten.registers)) {
		e.add(isa.VMovB32, place, e.overwritten.registers[i])
	}
}

func (e *Emitter) leaveWholeWave(active isa.Operand) {
	e.add(e.f.Mask.Not, isa.Exec, active)
	for i, place := range e.borrow(len(e.overwritten.registers)) {
		e.add(isa.VMovB32, e.overwritten.registers[i], place)
	}
	for i, slot := range e.overwritten.slots {
		e.copySlot(slot, e.frame.vectorSlots+i)
	}
	e.add(e.f.Mask.Mov, isa.Exec, active)
}

// copySlot goes through a borrowed register, which must hold nothing.
func (e *Emitter) copySlot(to, from int) {
	via := e.borrow(1)[0]
	e.transfer(load, via, from)
	e.transfer(store, via, to)
}
