package emit

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// Code between EnterWholeWave and LeaveWholeWave has ordinary registers, whose inactive lanes hold other values.
// Those that it writes are copied to whole-wave registers, and their inactive lanes are copied back.

// writtenByAllLanes lists the vector registers that the instructions before the next LeaveWholeWave write.
func writtenByAllLanes(f *mir.Func, plan *abi.Func, insts []mir.Inst) (written []isa.Operand) {
	for i := 0; insts[i].Op != mir.LeaveWholeWave; i++ {
		in := &insts[i]
		operands := f.Defs(in)
		if in.Op == isa.VSwapB32 {
			operands = slices.Concat(operands, f.Args(in))
		} else if in.Op == mir.Spill && f.Args(in)[0].Phys.IsVGPR() {
			panic(plan.IR.Errorf(0, "there are too few vector registers for what llvm.amdgcn.strict.wwm computes"))
		}
		for _, o := range operands {
			if o.Phys.IsVGPR() && !slices.Contains(written, o.Phys) {
				written = append(written, o.Phys)
			}
		}
	}
	return written
}

// scanRegisters is how many whole-wave registers a scan needs.
const scanRegisters = 2

// borrowed returns how many whole-wave registers a function needs for a while at a time. They are the last.
func borrowed(f *mir.Func, plan *abi.Func) (n int) {
	for i := range f.Blocks {
		insts := f.Blocks[i].Insts
		for j := range insts {
			switch insts[j].Op {
			case mir.WaveScan:
				n = max(n, scanRegisters)
			case mir.EnterWholeWave:
				n = max(n, len(writtenByAllLanes(f, plan, insts[j:])))
			}
		}
	}
	return n
}

func (e *Emitter) borrow(n int) []isa.Operand { return e.frame.wholeWave[len(e.frame.wholeWave)-n:] }

func (e *Emitter) enterWholeWave(insts []mir.Inst) {
	e.overwritten = writtenByAllLanes(e.f, e.plan, insts)
	e.add(e.f.Mask.OrSaveexec, e.f.Defs(&insts[0])[0].Phys, isa.MinusOne)
	for i, place := range e.borrow(len(e.overwritten)) {
		e.add(isa.VMovB32, place, e.overwritten[i])
	}
}

func (e *Emitter) leaveWholeWave(active isa.Operand) {
	e.add(e.f.Mask.Not, isa.Exec, active)
	for i, place := range e.borrow(len(e.overwritten)) {
		e.add(isa.VMovB32, e.overwritten[i], place)
	}
	e.add(e.f.Mask.Mov, isa.Exec, active)
}
