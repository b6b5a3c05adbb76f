package amd

import (
	"errors"
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

const (
	swizzleEnable = 1 << 63

	dataFormatFlags = 15 << 15
	addThreadIDFlag = 1 << 23
)

// scratchResourceFlags interleaves the dwords of the lanes.
func (m *machine) scratchResourceFlags() uint32 {
	return addThreadIDFlag | uint32(1+m.size/32)<<21 | 1<<19
}

// hasFormat reports whether the resource's format is valid. From gfx10 the field starts lower.
func (m *machine) hasFormat(r exec.Resource) bool {
	return r.Flags&dataFormatFlags != 0 || m.chip.Generation >= target.GFX10 && bitField(r.Flags, 12, 3) != 0
}

func (w *wave) resource(o isa.Operand) exec.Resource { return exec.ResourceOf(w.pair(o), w.pair(o+2)) }

// accessBuffer runs a MUBUF instruction ("Vega" ISA, 8.1.5).
func (w *wave) accessBuffer(in *inst) (err error) {
	switch r := w.resource(in.Src[1]); {
	case w.active() == 0:
	case r.Swizzled && in.Mods&isa.Addr64 == 0, r.Flags&addThreadIDFlag != 0: // with addr64 a base may be negative
		err = w.accessPrivateBuffer(in, r)
	case !w.hasFormat(r):
		err = fmt.Errorf("the buffer resource in s%d has the invalid data format 0", in.Src[1])
	default:
		err = w.accessLinearBuffer(in, r)
	}
	if err != nil {
		return err
	}
	return w.complete(in)
}

// accessPrivateBuffer goes through the private segment buffer. Its base and the scalar offset count
// bytes of a whole wave, and the other offsets bytes of one lane.
func (w *wave) accessPrivateBuffer(in *inst, r exec.Resource) error {
	frame := int64(r.Base+uint64(w.dword(in, in.Src[2]))) - scratchBase - int64(w.scratchOffset())
	switch {
	case !r.Swizzled || r.Flags != w.scratchResourceFlags() || r.Stride != 0 || in.Mods&(isa.IdxEn|isa.Addr64) != 0:
		return fmt.Errorf("the swizzled buffer resource in s%d is not the private segment buffer", in.Src[1])
	case frame < 0 || frame > int64(len(w.private)) || frame%int64(4*w.size) != 0:
		return fmt.Errorf("the base and the scalar offset point %d bytes from the start of this wave's private memory", frame)
	case in.transfer.size > 4:
		return errors.New("a swizzled access cannot be wider than the buffer's elements of 4 bytes")
	}
	active, offsets := w.active(), w.vectorOrZero(in.Src[0])
	if w.rules.privateBaseChecked {
		for lane := range active.Lanes {
			if int32(offsets[lane]) < 0 {
				return negativeOffset(offsets[lane], lane)
			}
		}
	}
	w.offsetAddresses(exec.PrivateAperture, offsets, uint32(frame/int64(w.size))+uint32(in.Imm))
	return w.move(in, active, in.transfer.size, in.Dst, in.data().First)
}

// accessLinearBuffer checks each dword against the range of the resource. Outside it, by design, loads
// give zero and stores do nothing.
func (w *wave) accessLinearBuffer(in *inst, r exec.Resource) error {
	active, size := w.active(), in.transfer.size
	var index, offset, high lanes
	switch first := in.Src[0]; {
	case in.Mods&isa.Addr64 != 0:
		offset, high = *w.vgpr(first), *w.vgpr(first + 1)
	case in.Mods&isa.IdxEn != 0 && in.Mods&isa.OffEn != 0:
		index, offset = *w.vgpr(first), *w.vgpr(first + 1)
	case in.Mods&isa.IdxEn != 0:
		index = *w.vgpr(first)
	case in.Mods&isa.OffEn != 0:
		offset = *w.vgpr(first)
	}
	isChecked := in.Mods&isa.Addr64 == 0 && r.Records != 1<<32-1
	step := choose(isChecked && !in.Op.Is(isa.Atomic), min(size, 4), size)
	base := r.Base + uint64(w.dword(in, in.Src[2]))
	for done := uint64(0); done < size; done += step {
		inRange, result := active, in.Dst+isa.Operand(done/4)
		for lane := range active.Lanes {
			at := uint64(high[lane])<<32 + uint64(offset[lane]) + uint64(in.Imm) + done
			if in.Mods&isa.Addr64 == 0 {
				at = uint64(uint32(at))
			}
			w.addresses[lane] = (base + uint64(index[lane])*r.Stride + at) & lowBits(48)
			if isChecked && r.IsOutside(w.chip, in.Mods&isa.IdxEn != 0, uint64(index[lane]), at+step) {
				inRange &^= 1 << lane
				if in.result().Count != 0 {
					for i := range isa.Operand((step + 3) / 4) {
						in.transfer.setPart(&w.vgpr(result + i)[lane], 0)
					}
				}
			}
		}
		if err := w.move(in, inRange, step, result, in.data().First+isa.Operand(done/4)); err != nil {
			return err
		}
	}
	return nil
}
