package amd

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
)

// gatherNeighbours reads source 0 through DPP, and returns the lanes that are to be written.
func (w *wave) gatherNeighbours(in *inst, out *values, active exec.Mask) (written exec.Mask) {
	control, src := in.DPPControl(), w.vgpr(in.Src[0])
	for lane := range active.Lanes {
		from, ok := exec.DPPSource(uint16(control.Pattern), lane)
		out[lane] = 0
		if ok = ok && active.Has(from); ok {
			out[lane] = uint64(src[from])
		}
		enabled := control.RowMask >> (lane / 16) & (control.BankMask >> (lane / 4 % 4)) & 1
		written |= exec.Mask(uint64(enabled)&bit(ok || control.ZeroInvalid)) << lane
	}
	return written
}

func (w *wave) readFirstLane(in *inst) error {
	w.s[in.Dst] = w.vgpr(in.Src[0])[w.active().First()]
	return nil
}

func (w *wave) readLane(in *inst) error {
	w.s[in.Dst] = w.vgpr(in.Src[0])[w.dword(in, in.Src[1])%waveSize]
	return nil
}

func (w *wave) writeLane(in *inst) error {
	w.vgpr(in.Dst)[w.dword(in, in.Src[1])%waveSize] = w.dword(in, in.Src[0])
	return nil
}

func (w *wave) swap(in *inst) error {
	a, b := w.vgpr(in.Dst), w.vgpr(in.Src[0])
	for i := range w.active().Lanes {
		a[i], b[i] = b[i], a[i]
	}
	return nil
}

// shuffle moves data between lanes through the LDS crossbar. A route leads from one lane to another,
// and a lane that gets nothing from an active one gets zero.
func (w *wave) shuffle(in *inst, data isa.Operand, route func(lane int) (from, to int)) error {
	var moved lanes
	active, src, dst := w.active(), w.vgpr(data), w.vgpr(in.Dst)
	for lane := range active.Lanes {
		if from, to := route(lane); active.Has(from) {
			moved[to] = src[from]
		}
	}
	for lane := range active.Lanes {
		dst[lane] = moved[lane]
	}
	return w.issue(in, isa.LGKMCount, inOrder, w.sharedLatency(waveSize/32))
}

func (w *wave) addressedLane(in *inst, lane int) int {
	return int((w.vgpr(in.Src[0])[lane] + uint32(in.Imm)) / 4 % waveSize)
}

func (w *wave) permute(in *inst) error {
	return w.shuffle(in, in.Src[1], func(lane int) (int, int) { return lane, w.addressedLane(in, lane) })
}

func (w *wave) backwardPermute(in *inst) error {
	return w.shuffle(in, in.Src[1], func(lane int) (int, int) { return w.addressedLane(in, lane), lane })
}

func (w *wave) swizzle(in *inst) error {
	return w.shuffle(in, in.Src[0], func(lane int) (int, int) { return exec.SwizzleSource(uint16(in.Imm), lane), lane })
}
