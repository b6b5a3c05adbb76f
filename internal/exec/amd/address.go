package amd

import (
	"errors"
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

var zeroLanes lanes

// vectorOrZero returns a vector register, or zeros if the operand is left out.
func (w *wave) vectorOrZero(o isa.Operand) *lanes {
	if o == isa.Off {
		return &zeroLanes
	}
	return w.vgpr(o)
}

// accessFlat runs a FLAT, GLOBAL or SCRATCH instruction ("Vega" ISA, chapter 9).
func (w *wave) accessFlat(in *inst) error {
	format, active := in.Op.Info().Format, w.active()
	low, base := w.vectorOrZero(in.Src[0]), uint64(in.Imm)
	high := &zeroLanes
	switch {
	case format == isa.SCRATCH:
		base += uint64(w.dword(in, in.Src[1]))
		if err := w.checkScratchRegisters(in, low); err != nil {
			return err
		}
	case format == isa.GLOBAL && in.Src[1] != isa.Off:
		base += w.pair(in.Src[1])
	default:
		high = w.vgpr(in.Src[0] + 1)
	}
	if format == isa.SCRATCH {
		w.offsetAddresses(exec.PrivateAperture, low, uint32(base))
	} else if err := w.flatAddresses(in, base, low, high); err != nil {
		return err
	}
	if err := w.move(in, active, in.transfer.size, in.Dst, in.data().First); err != nil {
		return err
	}
	return w.complete(in)
}

// offsetAddresses gives each lane an address in an aperture.
func (w *wave) offsetAddresses(aperture uint64, registers *lanes, offset uint32) {
	addresses := &w.addresses
	for lane := range min(w.size, maxLanes) {
		addresses[lane] = aperture + uint64(registers[lane]+offset)
	}
}

func (w *wave) flatAddresses(in *inst, base uint64, low, high *lanes) error {
	addresses, all := &w.addresses, uint64(0)
	for lane := range min(w.size, maxLanes) {
		register := wide(low, high, lane)
		addresses[lane] = base + register
		all |= register | addresses[lane]
	}
	if all < exec.SharedAperture {
		return nil
	}
	for lane := range w.active().Lanes {
		if address := addresses[lane]; max(address, address-base) >= exec.SharedAperture {
			if err := w.checkAperture(in, address, address-base); err != nil {
				return laneError{err, lane}
			}
		}
	}
	return nil
}

// checkScratchRegisters checks the parts of a scratch address that hardware does not simply add.
func (w *wave) checkScratchRegisters(in *inst, offsets *lanes) error {
	base, active := w.dword(in, in.Src[1]), w.active()
	if in.Src[0] == isa.Off {
		active &= -active
	}
	for lane := range active.Lanes {
		switch offset := offsets[lane]; {
		case int32(base|offset) < 0 && !w.rules.signedScratchBase:
			return negativeOffset(max(base, offset), lane)
		case w.rules.scratchCarryLost && in.Src[1] != isa.Off && offset%4+(base+uint32(in.Imm))%4 >= 4:
			return laneError{errors.New("this chip loses the carry out of the two low bits when it adds the registers of a scratch address"), lane}
		}
	}
	return w.checkFlatScratch()
}

func negativeOffset(offset uint32, lane int) error {
	return laneError{fmt.Errorf("this chip cannot use the negative private offset %d", int32(offset)), lane}
}

// checkAperture checks an address that is not global. Hardware picks the aperture before it adds the offset.
func (w *wave) checkAperture(in *inst, address, register uint64) error {
	format := in.Op.Info().Format
	aperture, _ := exec.Aperture(address)
	chosen, _ := exec.Aperture(register)
	switch {
	case format == isa.GLOBAL, aperture == gdsAperture:
		return w.memory.Refusal(address, in.transfer.size, in.transfer.access)
	case format == isa.FLAT && aperture != chosen:
		return fmt.Errorf("the offset takes the address %#x into another aperture", register)
	case aperture == exec.SharedAperture:
		return w.checkM0(uint32(address))
	case aperture != exec.PrivateAperture:
		return nil
	}
	return w.checkFlatScratch()
}

func (w *wave) checkFlatScratch() error {
	if w.chip.Has(target.ArchitectedScratch) {
		return nil
	}
	want := scratchBase + uint64(w.scratchOffset())
	if !w.rules.absoluteFlatScratch {
		want = uint64(scratchBaseOffset+w.scratchOffset())>>8<<32 | uint64(w.descriptor.privateBytes)
	}
	got := w.pair(isa.FlatScratch(w.chip))
	if w.chip.Generation >= target.GFX10 {
		got = uint64(w.flatScratch[0]) | uint64(w.flatScratch[1])<<32
	}
	if got != want {
		return fmt.Errorf("flat_scratch is %#x; for this wave's private memory it must be %#x", got, want)
	}
	return nil
}

const m0LimitMask = 1<<17 - 1

// checkM0 holds an LDS access against the limit in m0, on the chips that have one.
func (w *wave) checkM0(offset uint32) error {
	if limit := w.s[isa.M0] & m0LimitMask; w.rules.m0LimitsShared && offset >= limit && int(offset) < len(w.shared) {
		return fmt.Errorf("m0 limits shared memory to %d bytes, and the access is at offset %d", limit, offset)
	}
	return nil
}

// sharedAddress returns the generic address of an offset in LDS or GDS. For GDS, m0 holds a base and a size.
func (w *wave) sharedAddress(in *inst, base, offset uint32) (uint64, error) {
	address := base + offset
	if in.Mods&isa.GDS != 0 {
		if w.gds == nil {
			w.gds = make([]byte, 64<<10)
		}
		start, size := w.s[isa.M0]>>16, w.s[isa.M0]&0xffff
		if address >= size {
			return 0, exec.OutOfBounds("the GDS range in m0", int(size), int64(address), in.transfer.size, in.transfer.access)
		}
		return gdsAperture + uint64(start+address), nil
	}
	if w.rules.sharedBaseChecked && int32(base) < 0 && offset != 0 {
		return 0, fmt.Errorf("this chip cannot add an offset to the negative address %d", int32(base))
	}
	return exec.SharedAperture + uint64(address), w.checkM0(address)
}

// accessShared runs a DS instruction ("Vega" ISA, chapter 10).
func (w *wave) accessShared(in *inst) error {
	t, active := in.transfer, w.active()
	offsets := []uint32{uint32(uint16(in.Imm))}
	if in.Op.Is(isa.TwoOffsets) {
		offsets = []uint32{offsets[0] & 0xff * t.stride, offsets[0] >> 8 * t.stride}
	}
	bases := *w.vgpr(in.Src[0]) // the first result may overwrite them
	checked := active
	if in.Mods&isa.GDS == 0 && !w.rules.m0LimitsShared {
		checked = 0
	}
	for i, offset := range offsets {
		w.offsetAddresses(exec.SharedAperture, &bases, offset)
		for lane := range checked.Lanes {
			var err error
			if w.addresses[lane], err = w.sharedAddress(in, bases[lane], offset); err != nil {
				return laneError{err, lane}
			}
		}
		if err := w.move(in, active, t.size, in.Dst+isa.Operand(uint64(i)*t.size/4), in.Src[1+i]); err != nil {
			return err
		}
	}
	return w.complete(in)
}

// countLanes runs ds_append or ds_consume: the number of active lanes is added to a counter, or taken
// from it, and all of them get its old value.
func (w *wave) countLanes(in *inst) error {
	active := w.active()
	in.transfer = &transfer{size: 4, access: exec.ReadWrite}
	address := exec.SharedAperture + uint64(w.s[isa.M0]&0xffff) + uint64(uint16(in.Imm))
	if in.Mods&isa.GDS != 0 {
		var err error
		if address, err = w.sharedAddress(in, 0, uint32(uint16(in.Imm))); err != nil {
			return err
		}
	}
	s, err := w.segmentAt(in, address, 4)
	if err != nil {
		return err
	}
	counter, count := s.data[address-s.base:][:4], uint64(active.Count())
	old := exec.GetUint(counter)
	exec.PutUint(counter, choose(in.Op == isa.DsAppend, old+count, old-count))
	for lane := range active.Lanes {
		w.vgpr(in.Dst)[lane] = uint32(old)
	}
	return w.complete(in)
}
