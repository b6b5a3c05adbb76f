package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/matrix"
)

// matrixProduct selects mfma and wmma. Their sums stay in ordinary vector registers, which serve as well as
// accumulation registers on every chip that has both, and need no copies before other instructions read them.
func (s *Selector) matrixProduct(v *ir.Value) {
	p := matrix.Of(v)
	operands, controls := p.Operands(), p.Controls(v.Args)
	in := s.Begin(s.need(v, isa.ForProduct(p)))
	defs := s.NewDefs(in, mir.VGPR, s.dwords(v.Type))
	s.begin(v)
	s.addWords(defs)
	for _, i := range operands {
		s.TupleArg(in, s.getWords(v.Args[i]))
	}
	if p.IsTied() {
		s.tie(len(defs))
	}
	if !p.IsWMMA() {
		in.Imm = isa.MFMAControl{BroadcastSize: uint8(controls.CBSZ), BroadcastFrom: uint8(controls.ABID), LanePattern: uint8(controls.BLGP)}.Imm()
		return
	}
	for i := 0; p.Shape().A <= matrix.I8 && i < 2; i++ {
		in.Mods |= isa.Neg0 << i * isa.Mods(bit(!controls.Unsigned[i])) // here the bit means signed
	}
	in.Mods |= isa.Clamp*isa.Mods(bit(controls.Clamp)) | isa.OpSel2*isa.Mods(bit(controls.HighHalf))
}

// float8Ops holds the conversions of eight-bit floats, in the order of their ops.
var float8Ops = [...]isa.Op{
	isa.VCvtF32Fp8, isa.VCvtF32Bf8, isa.VCvtPkF32Fp8, isa.VCvtPkF32Bf8, isa.VCvtPkFp8F32, isa.VCvtPkBf8F32, isa.VCvtSrFp8F32, isa.VCvtSrBf8F32,
}

// float8 selects those conversions. Each has the lowest byte or word of a register as its packed side, and
// shifts see to the others: that is one more instruction, and the same on all chips.
func (s *Selector) float8(v *ir.Value) {
	op, x := s.need(v, float8Ops[v.Op-ir.OpFromFP8]), s.get(v.Args[0])
	width := uint32(8)
	if ir.OpFromFP8Pair <= v.Op && v.Op <= ir.OpToBF8Pair {
		width = 16
	}
	shift := uint32(v.Args[len(v.Args)-1].Aux) * width % 32
	if v.Op <= ir.OpFromBF8Pair {
		s.set(v, s.Op(op, s.withConstant(ir.OpLShr, x, shift)))
		return
	}
	packed := s.withConstant(ir.OpShl, s.Op(op, x, s.get(v.Args[1])), shift)
	s.set(v, s.Op(isa.VBfiB32, mir.Const32((1<<width-1)<<shift), packed, s.get(v.Args[2])))
}
