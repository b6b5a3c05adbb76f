package emit

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/target"
)

// scan expands a WaveScan. It runs with all lanes on, the inactive ones holding the identity.
func (e *Emitter) scan(op isa.Op, defs, args []mir.Operand) {
	defs = defs[e.f.MaskDwords:]
	prefix, total, saved := defs[0], defs[1].Phys, defs[2].Phys
	whole := e.borrow(scanRegisters)
	sums, shifted := whole[0], whole[1]
	if op == isa.VAddU32 && !op.On(e.f.Chip) {
		op = isa.VAddCoU32
	}
	identity := func(r isa.Operand) { e.addWithConstant(isa.VMovB32, args[1].Value, r) }
	const allRows, oddRows, upperRows = 0xf, 0xa, 0xc
	fromNeighbour := func(in *isa.Inst, pattern isa.DPPPattern, rows uint8) {
		in.Mods, in.Imm, in.Carry = isa.DPP, isa.DPPControl{Pattern: pattern, RowMask: rows, BankMask: 0xf}.Imm(), isa.VCC
	}
	hasBroadcasts := e.f.Chip.Generation < target.GFX10
	e.add(isa.VMovB32, sums, args[0].Phys)
	e.add(e.f.Mask.Not, isa.Exec, isa.Exec)
	identity(sums)
	e.add(e.f.Mask.OrSaveexec, saved, isa.MinusOne)
	// Each lane is combined with the 1, 2, 4 and 8 below it in its row of sixteen; one with no such neighbour keeps
	// its value. Then the odd rows get the total of the row below, and the upper half of the wave that of the lower.
	for distance := isa.DPPPattern(1); distance < 16; distance *= 2 {
		fromNeighbour(e.add(op, sums, sums, sums), isa.RowShiftRight+distance, allRows)
	}
	if hasBroadcasts {
		fromNeighbour(e.add(op, sums, sums, sums), isa.RowBroadcast15, oddRows)
		fromNeighbour(e.add(op, sums, sums, sums), isa.RowBroadcast31, upperRows)
	} else {
		e.add(isa.VPermlanex16B32, shifted, sums, isa.MinusOne, isa.MinusOne)
		fromNeighbour(e.add(op, sums, shifted, sums), isa.QuadPermute(0, 1, 2, 3), oddRows)
	}
	if !hasBroadcasts && e.f.WideMasks() {
		e.add(isa.VReadlaneB32, total, sums, isa.InlineInt(31))
		e.add(isa.VMovB32, shifted, total)
		fromNeighbour(e.add(op, sums, shifted, sums), isa.QuadPermute(0, 1, 2, 3), upperRows)
	}
	if !prefix.Has(mir.Dies) {
		identity(shifted)
		shift := isa.RowShiftRight + 1
		if hasBroadcasts {
			shift = isa.WaveShiftRight
		}
		fromNeighbour(e.add(isa.VMovB32, shifted, sums), shift, allRows)
		for lane := 16; !hasBroadcasts && lane < e.f.Chip.WaveSize; lane += 16 {
			e.add(isa.VReadlaneB32, total, sums, isa.InlineInt(lane-1))
			e.add(isa.VWritelaneB32, shifted, total, isa.InlineInt(lane))
		}
	}
	e.add(isa.VReadlaneB32, total, sums, isa.InlineInt(e.f.Chip.WaveSize-1))
	e.add(e.f.Mask.Not, isa.Exec, saved)
	if !prefix.Has(mir.Dies) {
		e.add(isa.VMovB32, prefix.Phys, shifted)
	}
}
