package amd

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
)

// gatherNeighbours reads source 0 through DPP or DPP8, and returns the lanes that are to be written.
func (w *wave) gatherNeighbours(in *inst, s *source, out *values, active exec.Mask) (written exec.Mask) {
	control, readable := in.DPPControl(), active
	if in.Mods&isa.DPP8 != 0 {
		control = isa.DPPControl{RowMask: 15, BankMask: 15, ZeroInvalid: true, FetchInactive: in.Imm&isa.DPP8FetchInactive != 0}
	}
	if control.FetchInactive {
		readable = w.allLanes
	}
	var all values
	w.gather(s, &all, 0, w.size)
	for lane := range active.Lanes {
		from, ok := exec.DPP8Source(uint32(in.Imm), lane), true
		if in.Mods&isa.DPP != 0 {
			from, ok = exec.DPPSource(uint16(control.Pattern), lane)
		}
		ok = ok && readable.Has(from)
		out[lane] = choose(ok, all[from], 0)
		enabled := control.RowMask >> (lane / 16) & (control.BankMask >> (lane / 4 % 4)) & 1
		written |= exec.Mask(uint64(enabled)&bit(ok || control.ZeroInvalid)) << lane
	}
	return written
}

// permuteRows runs v_permlane16 and v_permlanex16, whose selectors are scalar or in each lane.
func (w *wave) permuteRows(in *inst) error {
	active, src, dst := w.active(), *w.vgpr(in.Src[0]), w.vgpr(in.Dst)
	across := in.Op == isa.VPermlanex16B32 || in.Op == isa.VPermlanex16VarB32
	for lane := range active.Lanes {
		var selectors uint64
		if in.Src[1].IsVGPR() {
			selectors = uint64(w.vgpr(in.Src[1])[lane]) << (lane % 16 * 4)
		} else {
			selectors = uint64(w.dword(in, in.Src[1])) | uint64(w.dword(in, in.Src[2]))<<32
		}
		if from := exec.PermLaneSource(selectors, across, lane); active.Has(from) || in.Mods&isa.FetchInactive != 0 {
			dst[lane] = src[from]
		} else if in.Mods&isa.ZeroInactive != 0 {
			dst[lane] = 0
		}
	}
	return nil
}

// swapWaveHalves runs v_permlane64, which does nothing in wave32.
func (w *wave) swapWaveHalves(in *inst) error {
	if src, dst := *w.vgpr(in.Src[0]), w.vgpr(in.Dst); w.size == maxLanes {
		for lane := range w.active().Lanes {
			dst[lane] = src[lane^32]
		}
	}
	return nil
}

// swapRows exchanges the odd rows of the first operand with the even rows of the second.
func (w *wave) swapRows(in *inst, row int) error {
	first, second := w.vgpr(in.Dst), w.vgpr(in.Src[0])
	oldFirst, oldSecond := *first, *second
	for lane := range w.active().Lanes {
		if lane&row != 0 {
			first[lane] = oldSecond[lane^row]
		} else {
			second[lane] = oldFirst[lane^row]
		}
	}
	return nil
}

func (w *wave) swapHalves(in *inst) error {
	a, b := w.vgpr(in.Dst), w.vgpr(in.Src[0])
	atA, atB := 16*uint32(bit(in.Mods&isa.OpSelDst != 0)), 16*uint32(bit(in.Mods&isa.OpSel0 != 0))
	for i := range w.active().Lanes {
		fromA, fromB := a[i]>>atA, b[i]>>atB
		setBits(&a[i], atA, 16, fromB)
		setBits(&b[i], atB, 16, fromA)
	}
	return nil
}

func (w *wave) readFirstLane(in *inst) error {
	w.setScalar(in.Dst, 1, uint64(w.vgpr(in.Src[0])[w.active().First()]))
	return nil
}

func (w *wave) readLane(in *inst) error {
	w.setScalar(in.Dst, 1, uint64(w.vgpr(in.Src[0])[w.dword(in, in.Src[1])%uint32(w.size)]))
	return nil
}

func (w *wave) writeLane(in *inst) error {
	w.vgpr(in.Dst)[w.dword(in, in.Src[1])%uint32(w.size)] = w.dword(in, in.Src[0])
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
	return w.issue(in, isa.LGKMCount, inOrder, w.sharedLatency(w.size/32))
}

func (w *wave) addressedLane(in *inst, lane int) int {
	return exec.PermuteLane(w.chip, w.vgpr(in.Src[0])[lane]+uint32(in.Imm), lane)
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
