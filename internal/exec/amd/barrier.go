package amd

import (
	"errors"
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// workGroupBarrier is the number of the only barrier that kernels have on gfx12.
const workGroupBarrier = -1

var errOtherBarrier = errors.New("the emulator has only the work-group's barrier, -1")

// meetAtBarrier runs s_barrier, which signals and waits.
func (w *wave) meetAtBarrier(*inst) error {
	w.state = atBarrier
	_, err := w.signal()
	return err
}

func (w *wave) signalBarrier(in *inst) error {
	if int32(w.dword(in, in.Src[0])) != workGroupBarrier {
		return errOtherBarrier
	}
	isFirst, err := w.signal()
	if in.Op.Is(isa.WritesSCC) {
		w.scc = isFirst
	}
	return err
}

func (w *wave) waitAtBarrier(in *inst) error {
	if int16(in.Imm) != workGroupBarrier {
		return errOtherBarrier
	}
	if w.ticket == w.passed && len(w.waves) > 1 {
		return errors.New("the wave waits at a barrier that it has not signalled, and would hang")
	}
	w.state = atBarrier
	return nil
}

// signal does not wait for the wave's writes. Where compilers always do so first, it is a fault not to;
// elsewhere visibility.go faults when another wave depends on one.
func (w *wave) signal() (isFirst bool, err error) {
	if w.ticket != w.passed {
		return false, errors.New("the wave signals the barrier again before it has waited for it")
	}
	if write := w.waits.oldestWrite(isa.LGKMCount); write != nil && !w.rules.barrierAllowsWrites && len(w.waves) > 1 {
		return false, fmt.Errorf("no s_waitcnt lgkmcnt has waited for %q, so other waves may not see it", w.text(write.in))
	}
	w.ticket, isFirst = w.barrier.Signal(w.probe, w.active())
	w.signalledAt[w.ticket%2] = max(w.signalledAt[w.ticket%2], w.time)
	w.noteRelease()
	return isFirst, nil
}

// leaveBarrier lets a waiting wave go on, if all the others have signalled or ended.
func (w *wave) leaveBarrier() {
	if w.state == atBarrier && w.barrier.HasPassed(w.ticket) {
		w.state, w.passed, w.time = running, w.ticket, max(w.time, w.signalledAt[w.ticket%2])
	}
}

func (w *wave) end(*inst) error {
	w.state = ended
	w.barrier.Leave(w.ticket)
	return nil
}
