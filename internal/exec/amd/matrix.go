package amd

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/matrix"
)

// multiplyMatrices runs an mfma or a wmma, which work in all lanes whatever exec holds.
func (w *wave) multiplyMatrices(in *inst) error {
	has := func(mods isa.Mods) bool { return in.Mods&mods != 0 }
	controls := matrix.Controls{IsOCP: matrix.FamilyOf(w.chip).IsOCP()}
	operands := [...]matrix.Registers{w.matrixSource(in, 0), w.matrixSource(in, 1), w.matrixSource(in, 2)}
	switch {
	case !in.product.IsWMMA():
		c := in.MFMAControl()
		controls.CBSZ, controls.ABID, controls.BLGP = int(c.BroadcastSize), int(c.BroadcastFrom), int(c.LanePattern)
		w.occupyMatrixUnit(in)
	case in.Op.Is(isa.ChoosesSigns):
		controls.Unsigned, controls.Clamp = [2]bool{!has(isa.Neg0), !has(isa.Neg1)}, has(isa.Clamp)
	default:
		controls.HighHalf = has(isa.OpSel2)
		for i := range operands {
			operands[i] = changeSigns(in, i, operands[i])
		}
	}
	in.product.Multiply(controls, w.tuple(in.Result(w.chip)), operands[0], operands[1], operands[2])
	return nil
}

func (w *wave) tuple(r isa.Range) matrix.Registers { return w.v[r.First-isa.V0:][:r.Count] }

// matrixSource returns the registers of a source. A constant stands for every element of C.
func (w *wave) matrixSource(in *inst, i int) matrix.Registers {
	r := in.Source(w.chip, i)
	if r.First >= isa.V0 {
		return w.tuple(r)
	}
	element := in.product.Shape().D
	slot := [...]isa.Slot{
		matrix.I32: int32Slot, matrix.F32: int32Slot, matrix.BF16: int32Slot,
		matrix.F16: {Type: isa.F16, Dwords: 1}, matrix.F64: {Type: isa.F64, Dwords: 2},
	}[element]
	s := newSource(in, r.First, slot, false)
	x := w.scalar(&s)
	if element == matrix.BF16 && r.First >= isa.SharedBase { // the inline floats
		x >>= 16
	}
	if element.Bits() == 16 {
		x = pack(x, x)
	}
	registers := make(matrix.Registers, r.Count)
	for n := range registers {
		fill(&registers[n], uint32(x>>(n%int(slot.Dwords)*32)), maxLanes)
	}
	return registers
}

// changeSigns applies the modifiers of a wmma ("RDNA4" ISA, 7.12): each half of A and B can be negated, and C
// has the usual two.
func changeSigns(in *inst, i int, registers matrix.Registers) matrix.Registers {
	low, high := uint32(bit(in.Mods&(isa.Neg0<<i) != 0)), uint32(bit(in.Mods&(isa.NegHi0<<i) != 0))
	if low|high == 0 {
		return registers
	}
	cleared, flipped := uint32(0), low<<15|high<<31
	if i == 2 {
		signs := uint32(1<<31 | bit(in.product.Shape().D.Bits() == 16)<<15)
		cleared, flipped = high*signs, low*signs
	}
	changed := make(matrix.Registers, len(registers))
	for n := range registers {
		for lane, x := range &registers[n] {
			changed[n][lane] = x&^cleared ^ flipped
		}
	}
	return changed
}
