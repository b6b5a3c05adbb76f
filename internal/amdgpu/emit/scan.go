package emit

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// scanSteps combine each lane with the 1, 2, 4 and 8 below it in its row of sixteen, then rows 1 and 3 with
// the row below, and the upper half of the wave with the lower. A lane with no such source keeps its value.
var scanSteps = [...]isa.DPPControl{
	{Pattern: isa.RowShiftRight + 1, RowMask: 0xf, BankMask: 0xf},
	{Pattern: isa.RowShiftRight + 2, RowMask: 0xf, BankMask: 0xf},
	{Pattern: isa.RowShiftRight + 4, RowMask: 0xf, BankMask: 0xf},
	{Pattern: isa.RowShiftRight + 8, RowMask: 0xf, BankMask: 0xf},
	{Pattern: isa.RowBroadcast15, RowMask: 0xa, BankMask: 0xf},
	{Pattern: isa.RowBroadcast31, RowMask: 0xc, BankMask: 0xf},
}

// scan expands a WaveScan. It runs with all lanes on, the inactive ones holding the identity.
func (e *Emitter) scan(op isa.Op, defs, args []mir.Operand) {
	prefix, total, saved := defs[2], defs[3].Phys, defs[4].Phys
	whole := e.frame.wholeWave[len(e.frame.wholeWave)-scanRegisters:]
	sums, shifted := whole[0], whole[1]
	if op == isa.VAddU32 && !op.On(e.f.Chip) {
		op = isa.VAddCoU32
	}
	identity := func(r isa.Operand) { e.addWithConstant(isa.VMovB32, args[1].Value, r) }
	fromNeighbour := func(in *isa.Inst, control isa.DPPControl) {
		in.Mods, in.Imm, in.Carry = isa.DPP, control.Imm(), isa.VCC
	}
	e.add(isa.VMovB32, sums, args[0].Phys)
	e.add(isa.SNotB64, isa.Exec, isa.Exec)
	identity(sums)
	e.add(isa.SOrSaveexecB64, saved, isa.MinusOne)
	for _, step := range scanSteps {
		fromNeighbour(e.add(op, sums, sums, sums), step)
	}
	if !prefix.Has(mir.Dies) {
		identity(shifted)
		fromNeighbour(e.add(isa.VMovB32, shifted, sums), isa.DPPControl{Pattern: isa.WaveShiftRight, RowMask: 0xf, BankMask: 0xf})
	}
	e.add(isa.VReadlaneB32, total, sums, isa.InlineInt(e.f.Chip.WaveSize-1))
	e.add(isa.SNotB64, isa.Exec, saved)
	if !prefix.Has(mir.Dies) {
		e.add(isa.VMovB32, prefix.Phys, shifted)
	}
}
