package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
)

// compareExchange stands among the operations of atomicrmw for cmpxchg.
const compareExchange = ir.RMWFMinimum + 1

// sharedAtomics holds each operation on 32 and 64 bits, first without a result and then with one.
var sharedAtomics = [compareExchange + 1][4]isa.Op{
	ir.RMWXchg:      {2: isa.DsWrxchgRtnB32, isa.DsWrxchgRtnB64},
	ir.RMWAdd:       {isa.DsAddU32, isa.DsAddU64, isa.DsAddRtnU32, isa.DsAddRtnU64},
	ir.RMWSub:       {isa.DsSubU32, isa.DsSubU64, isa.DsSubRtnU32, isa.DsSubRtnU64},
	ir.RMWAnd:       {isa.DsAndB32, isa.DsAndB64, isa.DsAndRtnB32, isa.DsAndRtnB64},
	ir.RMWOr:        {isa.DsOrB32, isa.DsOrB64, isa.DsOrRtnB32, isa.DsOrRtnB64},
	ir.RMWXor:       {isa.DsXorB32, isa.DsXorB64, isa.DsXorRtnB32, isa.DsXorRtnB64},
	ir.RMWMax:       {isa.DsMaxI32, isa.DsMaxI64, isa.DsMaxRtnI32, isa.DsMaxRtnI64},
	ir.RMWMin:       {isa.DsMinI32, isa.DsMinI64, isa.DsMinRtnI32, isa.DsMinRtnI64},
	ir.RMWUMax:      {isa.DsMaxU32, isa.DsMaxU64, isa.DsMaxRtnU32, isa.DsMaxRtnU64},
	ir.RMWUMin:      {isa.DsMinU32, isa.DsMinU64, isa.DsMinRtnU32, isa.DsMinRtnU64},
	ir.RMWFAdd:      {isa.DsAddF32, isa.DsAddF64, isa.DsAddRtnF32, isa.DsAddRtnF64},
	ir.RMWFMax:      {isa.DsMaxF32, isa.DsMaxF64, isa.DsMaxRtnF32, isa.DsMaxRtnF64},
	ir.RMWFMin:      {isa.DsMinF32, isa.DsMinF64, isa.DsMinRtnF32, isa.DsMinRtnF64},
	ir.RMWUIncWrap:  {isa.DsIncU32, isa.DsIncU64, isa.DsIncRtnU32, isa.DsIncRtnU64},
	ir.RMWUDecWrap:  {isa.DsDecU32, isa.DsDecU64, isa.DsDecRtnU32, isa.DsDecRtnU64},
	compareExchange: {isa.DsCmpstB32, isa.DsCmpstB64, isa.DsCmpstRtnB32, isa.DsCmpstRtnB64},
}

// memoryAtomics holds the global instructions on 32 bits. The table of instructions lists those on 64 bits, the
// flat ones and the buffer ones in the same order.
var memoryAtomics = [compareExchange + 1]isa.Op{
	ir.RMWXchg: isa.GlobalAtomicSwap, ir.RMWAdd: isa.GlobalAtomicAdd, ir.RMWSub: isa.GlobalAtomicSub,
	ir.RMWAnd: isa.GlobalAtomicAnd, ir.RMWOr: isa.GlobalAtomicOr, ir.RMWXor: isa.GlobalAtomicXor,
	ir.RMWMax: isa.GlobalAtomicSmax, ir.RMWMin: isa.GlobalAtomicSmin, ir.RMWUMax: isa.GlobalAtomicUmax, ir.RMWUMin: isa.GlobalAtomicUmin,
	ir.RMWUIncWrap: isa.GlobalAtomicInc, ir.RMWUDecWrap: isa.GlobalAtomicDec, compareExchange: isa.GlobalAtomicCmpswap,
}

var swaps = [...][2]isa.Op{
	isa.FLAT:   {isa.FlatAtomicSwap, isa.FlatAtomicSwapX2},
	isa.GLOBAL: {isa.GlobalAtomicSwap, isa.GlobalAtomicSwapX2},
	isa.MUBUF:  {isa.BufferAtomicSwap, isa.BufferAtomicSwapX2},
}

func memoryAtomic(format isa.Format, operation ir.RMW, wide bool) isa.Op {
	if operation == ir.RMWFAdd && format == isa.MUBUF {
		return [2]isa.Op{isa.BufferAtomicAddF32, isa.BufferAtomicAddF64}[bit(wide)]
	}
	if operation == ir.RMWFAdd {
		return [2][2]isa.Op{{isa.FlatAtomicAddF32, isa.FlatAtomicAddF64}, {isa.GlobalAtomicAddF32, isa.GlobalAtomicAddF64}}[format-isa.FLAT][bit(wide)]
	}
	if memoryAtomics[operation] == isa.Invalid {
		return isa.Invalid
	}
	return swaps[format][bit(wide)] + memoryAtomics[operation] - isa.GlobalAtomicSwap
}

func (s *Selector) atomicAt(v *ir.Value, a address) {
	operation, operand, replacement := v.Access().RMW, s.get(v.Args[1]), pair{}
	if v.Op == ir.OpCmpXchg {
		operation, replacement = compareExchange, s.get(v.Args[2])
	}
	s.beforeAccess(v, &a)
	a.mods |= mir.Ordered

	dwords := s.dwords(v.AccessType())
	returns := v.Uses > 0 || a.format == isa.DS && operation == ir.RMWXchg
	var in *mir.Inst
	if a.format == isa.DS {
		in = s.access(s.need(v, sharedAtomics[operation][2*bit(returns)+dwords-1]), a, dwords*bit(returns))
		if s.Arg(in, operand); v.Op == ir.OpCmpXchg {
			s.Arg(in, replacement)
		}
	} else {
		in = s.access(s.need(v, memoryAtomic(a.format, operation, dwords == 2)), a, dwords*bit(returns))
		var tuple [4]mir.Operand
		data := append(append(tuple[:0], replacement[:dwords*bit(v.Op == ir.OpCmpXchg)]...), operand[:dwords]...)
		if s.TupleArg(in, data); returns {
			in.Mods |= isa.GLC
		}
		if returns && a.format == isa.MUBUF {
			s.tie(len(data))
		}
	}
	var old pair
	if returns {
		old = s.Result(in)
	}
	s.afterAccess(v, a)
	if s.set(v, old); returns && v.Op == ir.OpCmpXchg {
		s.addPair(s.Op(vectorCompare(ir.EQ, dwords == 2), old, operand))
	}
}
