package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// plainOps holds the intrinsics that are one vector instruction on their arguments as they are.
var plainOps = [...]isa.Op{
	ir.OpMulU24: isa.VMulU32U24, ir.OpMulI24: isa.VMulI32I24, ir.OpMulHiU24: isa.VMulHiU32U24, ir.OpMulHiI24: isa.VMulHiI32I24,
	ir.OpUBfe: isa.VBfeU32, ir.OpSBfe: isa.VBfeI32, ir.OpAlignByte: isa.VAlignbyteB32, ir.OpPerm: isa.VPermB32,
	ir.OpMbcntLo: isa.VMbcntLoU32B32, ir.OpMbcntHi: isa.VMbcntHiU32B32,
	ir.OpDSPermute: isa.DsPermuteB32, ir.OpDSBpermute: isa.DsBpermuteB32,
}

// bitOperation selects the integer intrinsics.
func (s *Selector) bitOperation(v *ir.Value) (pair, bool) {
	if (v.Op == ir.OpMulU24 || v.Op == ir.OpMulI24) && v.Type == ir.I64 {
		x, y := s.get(v.Args[0]), s.get(v.Args[1])
		return mir.Join(s.Op(plainOps[v.Op], x, y), s.Op(plainOps[v.Op+ir.OpMulHiU24-ir.OpMulU24], x, y)), true
	}
	if int(v.Op) < len(plainOps) && plainOps[v.Op] != isa.Invalid && v.Type == ir.I32 {
		var sources [3]pair
		for i, arg := range v.Args {
			sources[i] = s.get(arg)
		}
		return s.Op(s.need(v, plainOps[v.Op]), sources[:len(v.Args)]...), true
	}
	if v.Op < ir.OpAbs || v.Op > ir.OpUSubSat {
		return pair{}, false
	}
	x := s.get(v.Args[0])
	switch v.Op {
	case ir.OpAbs:
		return s.absolute(x), true
	case ir.OpFShl, ir.OpFShr:
		return s.funnel(v.Op == ir.OpFShl, x, s.get(v.Args[1]), s.get(v.Args[2]).Lo()), true
	case ir.OpBSwap:
		return reversed(x, s.swapBytes), true
	case ir.OpBitReverse:
		return reversed(x, func(x pair) pair { return s.unary(isa.SBrevB32, isa.VBfrevB32, x) }), true
	case ir.OpCtPop:
		return s.population(x), true
	case ir.OpCtlz, ir.OpCttz:
		ops := [2][2]isa.Op{{isa.SFlbitI32B32, isa.VFfbhU32}, {isa.SFf1I32B32, isa.VFfblB32}}[v.Op-ir.OpCtlz]
		count := s.unary(ops[0], ops[1], x)
		if v.Args[1].Is(1) {
			return count, true
		}
		return s.withConstant(ir.OpUMin, count, 32), true // the instructions give -1 for zero
	case ir.OpUAddSat, ir.OpUSubSat, ir.OpSAddSat, ir.OpSSubSat:
		return s.saturating(v.Op, x, s.get(v.Args[1])), true
	}
	return pair{}, false
}

func (s *Selector) absolute(x pair) pair {
	switch {
	case x.IsWide():
		sign := s.withConstant(ir.OpAShr, x.Hi(), 31)
		return s.wideSub(s.wideLogic(ir.OpXor, x, mir.Join(sign, sign)), mir.Join(sign, sign))
	case x.IsVector():
		return s.binary(ir.OpSMax, x, s.binary(ir.OpSub, zero, x))
	}
	return s.Op(isa.SAbsI32, x)
}

// funnel shifts the value whose halves are high and low, and returns the half that it is shifted into.
func (s *Selector) funnel(left bool, high, low, amount pair) pair {
	if amount[0].Kind != mir.Const {
		if left { // a shift right by 32-n, in two steps so that n may be 0
			high, low = s.withConstant(ir.OpLShr, high, 1), s.alignBits(high, low, mir.Const32(1))
			amount = s.withConstant(ir.OpXor, amount, allOnes)
		}
		return s.alignBits(high, low, amount)
	}
	width := uint32(32 << bit(high.IsWide()))
	n := amount[0].Value % width
	if left {
		n = width - n
	}
	words := [5]mir.Operand{low[0], high[0]}
	if high.IsWide() {
		words = [5]mir.Operand{low[0], low[1], high[0], high[1]}
	}
	var result pair
	for i := range width / 32 {
		from := words[n/32+i:]
		if result[i] = from[0]; n%32 != 0 {
			result[i] = s.alignBits(mir.One(from[1]), mir.One(from[0]), mir.Const32(n%32))[0]
		}
	}
	return result
}

func (s *Selector) alignBits(high, low, amount pair) pair {
	constant := amount[0].Kind == mir.Const
	switch {
	case constant && high == zero:
		return s.binary(ir.OpLShr, low, amount)
	case constant && low == zero:
		return s.withConstant(ir.OpShl, high, 32-amount[0].Value)
	case high.IsVector() || low.IsVector() || amount.IsVector():
		return s.Op(isa.VAlignbitB32, high, low, amount)
	}
	return s.Op(isa.SLshrB64, mir.Join(low, high), s.withConstant(ir.OpAnd, amount, 31)).Lo()
}

// reversed applies a reversal to each dword, and exchanges them if there are two.
func reversed(x pair, reverse func(pair) pair) pair {
	if x.IsWide() {
		return mir.Join(reverse(x.Hi()), reverse(x.Lo()))
	}
	return reverse(x)
}

func (s *Selector) swapBytes(x pair) pair {
	switch {
	case x == zero:
		return x
	case s.since(target.GFX8):
		return s.Op(isa.VPermB32, zero, x, mir.Const32(0x00010203))
	}
	rotated := func(n uint32) pair { return s.Op(isa.VAlignbitB32, x, x, mir.Const32(n)) }
	return s.Op(isa.VBfiB32, mir.Const32(0x00ff00ff), rotated(24), rotated(8))
}

func (s *Selector) population(x pair) (count pair) {
	switch {
	case !x.IsVector():
		count = s.Op([2]isa.Op{isa.SBcnt1I32B32, isa.SBcnt1I32B64}[bit(x.IsWide())], x)
	case x.IsWide():
		count = s.Op(isa.VBcntU32B32, x.Hi(), s.Op(isa.VBcntU32B32, x.Lo(), zero))
	default:
		count = s.Op(isa.VBcntU32B32, x, zero)
	}
	if x.IsWide() {
		return mir.Join(count, zero)
	}
	return count
}

func (s *Selector) saturating(op ir.Op, x, y pair) pair {
	clamping := [...]isa.Op{isa.VAddI32, isa.VAddU32, isa.VSubI32, isa.VSubU32}[op-ir.OpSAddSat]
	if (x.IsVector() || y.IsVector()) && clamping.On(s.Chip) {
		in := s.Emit(clamping, x, y)
		in.Mods = isa.Clamp
		return s.Result(in)
	}
	// Limit y to what can be added to x, or taken from it.
	const lowest, highest = 1 << 31, 1<<31 - 1
	switch op {
	case ir.OpUAddSat:
		return s.binary(ir.OpAdd, x, s.binary(ir.OpUMin, y, s.withConstant(ir.OpXor, x, allOnes)))
	case ir.OpUSubSat:
		return s.binary(ir.OpSub, x, s.binary(ir.OpUMin, y, x))
	case ir.OpSAddSat:
		least := s.binary(ir.OpSub, mir.Const32(lowest), s.withConstant(ir.OpSMin, x, 0))
		most := s.binary(ir.OpSub, mir.Const32(highest), s.withConstant(ir.OpSMax, x, 0))
		return s.binary(ir.OpAdd, x, s.binary(ir.OpSMin, s.binary(ir.OpSMax, y, least), most))
	}
	least := s.withConstant(ir.OpSub, s.withConstant(ir.OpSMax, x, allOnes), highest)
	most := s.withConstant(ir.OpSub, s.withConstant(ir.OpSMin, x, allOnes), lowest)
	return s.binary(ir.OpSub, x, s.binary(ir.OpSMin, s.binary(ir.OpSMax, y, least), most))
}

// withMask selects the intrinsics that give a value and a condition.
func (s *Selector) withMask(v *ir.Value) {
	x, y := s.get(v.Args[0]), s.get(v.Args[1])
	var result, mask pair
	switch subtracts := bit(v.Op == ir.OpUSubOverflow); {
	case v.Op == ir.OpDivScale:
		result, mask = s.scale([2]pair{y, x}[v.Args[2].Aux], y, x)
	case x.IsVector() || y.IsVector():
		in := s.Emit([2]isa.Op{isa.VAddCoU32, isa.VSubCoU32}[subtracts], x, y)
		result, mask = s.Result(in), s.Carry(in)
	default:
		result = s.Op([2]isa.Op{isa.SAddU32, isa.SSubU32}[subtracts], x, y)
		mask = s.chooseBySCC(s.AllLanes, s.NoLanes)
	}
	s.set(v, result)
	s.addPair(mask)
}
