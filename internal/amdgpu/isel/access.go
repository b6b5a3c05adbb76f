package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
)

// This file makes the operands of a memory instruction from an address.

// fit moves what an instruction's offset field cannot hold into the address's registers. It takes a round
// number, so that neighbouring accesses can share the sum.
func (s *Selector) fit(a address, op isa.Op) address {
	if isa.OffsetFits(s.Chip, op, a.offset) {
		return a
	}
	excess := a.offset
	for round := int64(1 << 20); round >= 256; round /= 2 {
		if isa.OffsetFits(s.Chip, op, round-4) {
			excess = a.offset &^ (round - 1)
			break
		}
	}
	isSmall := !a.vector.IsWide() && !a.scalar.IsWide() // then the variable part may not become negative
	if a.offset < 0 && (a.offset > -1<<16 || isSmall) && a.format != isa.GLOBAL || !isa.OffsetFits(s.Chip, op, a.offset-excess) {
		excess = a.offset
	}
	a.offset -= excess
	if a.scalar.IsWide() && a.format != isa.MUBUF {
		a.scalar = s.plusConstant(a.scalar, excess)
	} else {
		a.vector = s.plusConstant(a.vector, excess)
	}
	return a
}

// A sum is a recent result of plusConstant in the current block.
type sum struct {
	base, result pair
	constant     int64
}

func (s *Selector) plusConstant(base pair, constant int64) pair {
	recent := &s.sums[(uint64(base[0].Value)+uint64(constant)>>8*7)%uint64(len(s.sums))]
	if recent.base != base || recent.constant != constant {
		*recent = sum{base: base, constant: constant}
		if base.IsWide() {
			recent.result = s.wideAdd(base, mir.Const64(uint64(constant)))
		} else {
			recent.result = s.withConstant(ir.OpAdd, base, uint32(constant))
		}
	}
	return recent.result
}

// access adds a memory instruction with a result of so many dwords, and all of its operands but the data.
func (s *Selector) access(op isa.Op, a address, dwords int) *mir.Inst {
	a = s.fit(a, op)
	in := s.Begin(op)
	in.Imm, in.Mods = int32(a.offset), a.mods
	s.NewDefs(in, mir.BankOf(op.Info().Dst), dwords)
	switch a.format {
	case isa.SMEM:
		s.Arg(in, a.scalar)
		s.Arg(in, a.vector)
	case isa.DS:
		s.Arg(in, a.vector)
	case isa.MUBUF:
		s.bufferOperands(in, a)
	case isa.SCRATCH:
		if a.scalar == zero && a.vector[0].Kind == mir.SGPR {
			a.vector, a.scalar = a.scalar, a.vector
		}
		s.Arg(in, [2]pair{a.vector, off}[bit(a.vector == zero)])
		s.Arg(in, [2]pair{a.scalar, off}[bit(a.scalar == zero)])
	default:
		s.Arg(in, a.vector)
		s.Arg(in, a.scalar)
	}
	return in
}

func (s *Selector) bufferOperands(in *mir.Inst, a address) {
	if a.buffer != nil {
		s.operandsIn(a.buffer, in, a)
		return
	}
	if a.mods&isa.Addr64 != 0 {
		// A resource at address zero whose size is not checked, of 32-bit data (ISA manual, "Buffer Resource").
		const format32 = 0xf000
		s.Arg(in, a.vector)
		s.TupleArg(in, []mir.Operand{a.scalar[0], a.scalar[1], zero[0], mir.Constant(format32)})
		s.Arg(in, zero)
		return
	}
	if a.vector == zero {
		a.vector = off
	} else {
		in.Mods |= isa.OffEn
	}
	s.Arg(in, a.vector)
	s.Arg(in, mir.One(mir.Physical(abi.ScratchResource)))
	s.Arg(in, a.scalar)
}
