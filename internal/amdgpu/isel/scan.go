package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// scans holds the operation that combines two values.
var scans = [...]ir.Op{
	ir.RMWAdd: ir.OpAdd, ir.RMWAnd: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
	ir.RMWMax: ir.OpSMax, ir.RMWMin: ir.OpSMin, ir.RMWUMax: ir.OpUMax, ir.RMWUMin: ir.OpUMin,
}

func (s *Selector) waveScan(v *ir.Value) {
	operation, x := ir.RMW(v.Aux), s.get(v.Args[0])
	var results [2]pair
	switch {
	case !s.Chip.Has(target.DPP), x.IsWide() && operation >= ir.RMWMax:
		s.fn.Refuse(v, "this reduction of %s over the wave is not supported on %s", s.fn.Module.Types.String(v.Args[0].Type), s.Chip.Name)
	case !x.IsWide():
		results = s.scan(operation, x)
	case operation == ir.RMWAdd:
		// The sums of the low dword's two halves cannot overflow, so no carry is lost.
		low := s.scan(operation, s.bitField(x.Lo(), 0, 16, false))
		middle := s.scan(operation, s.withConstant(ir.OpLShr, x.Lo(), 16))
		high := s.scan(operation, x.Hi())
		for i := range results {
			results[i] = s.wideAdd(mir.Join(low[i], high[i]), s.wideShift(ir.OpShl, mir.Join(middle[i], zero), mir.Const32(16)))
		}
	default:
		low, high := s.scan(operation, x.Lo()), s.scan(operation, x.Hi())
		results = [2]pair{mir.Join(low[0], high[0]), mir.Join(low[1], high[1])}
	}
	s.set(v, results[0])
	s.addPair(results[1])
}

// scan combines a dword over the active lanes below each one, and over them all.
func (s *Selector) scan(operation ir.RMW, x pair) [2]pair {
	in := s.Begin(mir.WaveScan)
	s.arrives(in, isa.VCC, s.WideMasks())
	prefix, total := mir.PairAt(s.NewDefs(in, mir.VGPR, 1)), mir.PairAt(s.NewDefs(in, mir.SGPR, 1))
	s.NewDefs(in, mir.SGPR, s.MaskDwords)
	s.Arg(in, x)
	s.Arg(in, mir.Const32(uint32(operation.Identity(ir.I32))))
	in.Imm = int32(integerOps[scans[operation]].vector)
	return [2]pair{prefix, total}
}

// waveMaximum returns the greatest of the active lanes' unsigned dwords.
func (s *Selector) waveMaximum(x pair) pair {
	if s.Chip.Has(target.DPP) {
		return s.scan(ir.RMWUMax, x)[1]
	}
	most := zero
	for bit := uint32(1 << 31); bit != 0; bit >>= 1 {
		tried := s.withConstant(ir.OpOr, most, bit)
		s.Emit(s.Mask.And, s.Exec, s.Op(isa.VCmpLeU32, tried, x))
		most = s.chooseBySCC(tried, most)
	}
	return most
}
