package interp

import (
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/matrix"
	"github.com/simtc/simtc/internal/softfloat"
)

// multiplyMatrices does an mfma or a wmma. As on a chip, inactive lanes take part.
func (fr *frame) multiplyMatrices(v *ir.Value, lanes exec.Mask) {
	p := matrix.Of(v)
	if p.WaveSize() != fr.waveSize {
		exec.Fail(exec.WholeWave, "these operands of %v are for waves of %d lanes, not %d: name the chip", p, p.WaveSize(), fr.waveSize)
	}
	var operands [3]matrix.Registers
	for i, arg := range p.Operands() {
		t := v.Args[arg].Type
		operands[i] = make(matrix.Registers, t.TotalBits()/32)
		for item, cell := range fr.cells(v.Args[arg]) {
			for lane := range fr.waveSize {
				operands[i].Set(matrix.Place{Lane: lane, Item: item}, t.Bits(), cell[lane])
			}
		}
	}
	controls, sums := p.Controls(v.Args), operands[2]
	controls.IsOCP = p.Shape().A.Bits() == 8 && p.Shape().D == matrix.F32 && fr.isOCP()
	p.Multiply(controls, sums, operands[0], operands[1], sums)
	to := fr.cells(v)
	for item := range to {
		for lane := range lanes.Lanes {
			to[item][lane] = sums.Get(matrix.Place{Lane: lane, Item: item}, v.Type.Bits())
		}
	}
}

func (m *machine) isOCP() bool {
	if !matrix.FamilyOf(m.chip).HasFloat8() {
		exec.Fail(exec.WholeWave, "the formats of 8-bit floating-point numbers depend on the chip: name one that has them")
	}
	return matrix.FamilyOf(m.chip).IsOCP()
}

// convertFloat8 does the conversions from and to FP8 and BF8. The last argument selects a byte or a pair of them.
func (fr *frame) convertFloat8(v *ir.Value, lanes exec.Mask) {
	isBF8 := (v.Op - ir.OpFromFP8) % 2
	format, to, x := softfloat.Float8Of(isBF8 != 0, fr.isOCP()), fr.cells(v), fr.row(v.Args[0])
	part, y := v.Args[len(v.Args)-1].Aux%4, fr.row(v.Args[1])
	for lane := range lanes.Lanes {
		switch v.Op - isBF8 {
		case ir.OpFromFP8, ir.OpFromFP8Pair:
			for i := range to {
				to[i][lane] = format.Single(uint8(x[lane] >> (8 * (int(part)*len(to) + i))))
			}
		case ir.OpToFP8Pair:
			pair := uint64(format.Nearest(x[lane])) | uint64(format.Nearest(y[lane]))<<8
			to[0][lane] = fr.row(v.Args[2])[lane]&^(0xffff<<(16*part)) | pair<<(16*part)
		default:
			to[0][lane] = fr.row(v.Args[2])[lane]&^(0xff<<(8*part)) | uint64(format.Stochastic(x[lane], uint32(y[lane])))<<(8*part)
		}
	}
}
