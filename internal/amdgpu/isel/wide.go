package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// wideInteger selects a binary operation on 64 bits, which the vector unit mostly does half by half.
func (s *Selector) wideInteger(v *ir.Value) pair {
	a, b := v.Args[0], v.Args[1]
	if a.Op == ir.OpGlobal && b.Op == ir.OpConst && b.Signed() == int64(int32(b.Aux)) && v.Op == ir.OpGEP {
		return s.globalAddress(a, b.Signed())
	}
	x, y := s.get(a), s.get(b)
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return s.wideLogic(v.Op, x, y)
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		p := [...]ir.Predicate{ir.SLT, ir.SGT, ir.ULT, ir.UGT}[v.Op-ir.OpSMin]
		return s.chooseIf(p, x, y, x, y)
	case ir.OpLShr, ir.OpAShr:
		if b.Is(32) && s.absorbs(a, ir.OpMul) {
			if f, ok := s.factors(a); ok {
				return s.wideShift(v.Op, mir.Join(zero, s.highProduct(f)), y.Lo())
			}
		}
		return s.wideShift(v.Op, x, y.Lo())
	}
	if v.Op != ir.OpGEP && s.fitsUnsigned(v, 32) && (v.Op != ir.OpShl || s.fitsUnsigned(b, 5)) {
		if v.Op == ir.OpMul {
			return mir.Join(s.multiply(a, b), zero)
		}
		return mir.Join(s.binary(v.Op, x.Lo(), y.Lo()), zero)
	}
	switch v.Op {
	case ir.OpShl:
		return s.wideShift(v.Op, x, y.Lo())
	case ir.OpSub:
		return s.wideSub(x, y)
	case ir.OpMul:
		return s.wideMultiply(v)
	}
	if p, ok := s.multiplyAdd(b, x); ok {
		return p
	}
	if p, ok := s.multiplyAdd(a, y); ok {
		return p
	}
	return s.wideAdd(x, y)
}

func (s *Selector) wideLogic(op ir.Op, x, y pair) pair {
	registers := func(p pair) bool { return p[0].Kind == mir.SGPR && p[1].Kind == mir.SGPR }
	if registers(x) && registers(y) {
		return s.Op(logicOps(&mir.Ops64, op)[0], x, y)
	}
	return mir.Join(s.binary(op, x.Lo(), y.Lo()), s.binary(op, x.Hi(), y.Hi()))
}

func (s *Selector) wideAdd(x, y pair) pair {
	switch {
	case y[0].Is(0):
		return mir.Join(x, s.binary(ir.OpAdd, x.Hi(), y.Hi()))
	case x[0].Is(0):
		return s.wideAdd(y, x)
	case (x.IsVector() || y.IsVector()) && isa.VLshlAddU64.On(s.Chip):
		return s.Op(isa.VLshlAddU64, x, zero, y)
	case x[0].Kind == mir.SGPR && x[1].Kind == mir.SGPR && y[0].Kind == mir.SGPR && y[1].Kind == mir.SGPR && isa.SAddU64.On(s.Chip):
		return s.Op(isa.SAddU64, x, y)
	}
	return s.withCarry(x, y, isa.SAddU32, isa.SAddcU32, isa.VAddCoU32, isa.VAddcCoU32)
}

func (s *Selector) wideSub(x, y pair) pair {
	return s.withCarry(x, y, isa.SSubU32, isa.SSubbU32, isa.VSubCoU32, isa.VSubbCoU32)
}

func (s *Selector) withCarry(x, y pair, scalarLow, scalarHigh, vectorLow, vectorHigh isa.Op) pair {
	if !x.IsVector() && !y.IsVector() {
		return mir.Join(s.Op(scalarLow, x.Lo(), y.Lo()), s.Op(scalarHigh, x.Hi(), y.Hi()))
	}
	low := s.Emit(vectorLow, x.Lo(), y.Lo())
	sum, carry := s.Result(low), s.Carry(low)
	return mir.Join(sum, s.Op(vectorHigh, x.Hi(), y.Hi(), carry))
}

// wideShifts holds the scalar instruction, the vector one with the amount first, and the one before gfx8.
var wideShifts = [...][3]isa.Op{
	ir.OpShl:  {isa.SLshlB64, isa.VLshlrevB64, isa.VLshlB64},
	ir.OpLShr: {isa.SLshrB64, isa.VLshrrevB64, isa.VLshrB64},
	ir.OpAShr: {isa.SAshrI64, isa.VAshrrevI64, isa.VAshrI64},
}

func (s *Selector) wideShift(op ir.Op, x, amount pair) pair {
	if n := amount[0].Value % 64; amount[0].Kind == mir.Const {
		switch {
		case n == 0:
			return x
		case n >= 32 && op == ir.OpShl:
			return mir.Join(zero, s.withConstant(op, x.Lo(), n-32))
		case n >= 32 && op == ir.OpLShr:
			return mir.Join(s.withConstant(op, x.Hi(), n-32), zero)
		case n >= 32:
			return mir.Join(s.withConstant(op, x.Hi(), n-32), s.withConstant(op, x.Hi(), 31))
		case x[1].Is(0) && op == ir.OpShl:
			return mir.Join(s.withConstant(op, x.Lo(), n), s.withConstant(ir.OpLShr, x.Lo(), 32-n))
		case x[1].Is(0):
			return mir.Join(s.withConstant(ir.OpLShr, x.Lo(), n), zero)
		case x[0].Is(0) && op != ir.OpShl:
			return mir.Join(s.withConstant(ir.OpShl, x.Hi(), 32-n), s.withConstant(op, x.Hi(), n))
		}
	}
	switch ops := wideShifts[op]; {
	case !x.IsVector() && !amount.IsVector():
		return s.Op(ops[0], x, amount)
	case s.since(target.GFX8):
		return s.Op(ops[1], amount, x)
	default:
		return s.Op(ops[2], x, amount)
	}
}

// factors are two dwords whose full product is a 64-bit value.
type factors struct {
	x, y           pair
	signed, narrow bool // narrow: each has 24 bits
}

// factors recognizes a multiplication, a shift by a constant or a sign extension as such a product.
func (s *Selector) factors(v *ir.Value) (f factors, ok bool) {
	var b *ir.Value
	switch {
	case v.Op == ir.OpMul:
		b = v.Args[1]
	case v.Op == ir.OpShl && v.Args[1].Op == ir.OpConst && v.Args[1].Aux < 31:
		b = s.fn.Const(ir.I64, 1<<v.Args[1].Aux)
	default:
		return f, false
	}
	a := v.Args[0]
	f.x, f.y = s.get(a).Lo(), s.get(b).Lo()
	if s.fitsUnsigned(a, 32) && s.fitsUnsigned(b, 32) {
		f.narrow = s.fitsUnsigned(a, 24) && s.fitsUnsigned(b, 24)
		return f, true
	}
	f.signed, f.narrow = true, s.fitsSigned(a, 24) && s.fitsSigned(b, 24)
	return f, s.fitsSigned(a, 32) && s.fitsSigned(b, 32)
}

func (f factors) isVector() bool { return f.x.IsVector() || f.y.IsVector() }

func (s *Selector) highProduct(f factors) pair {
	vector := [2]isa.Op{isa.VMulHiU32, isa.VMulHiI32}[bit(f.signed)]
	switch {
	case f.isVector() && f.narrow:
		return s.Op([2]isa.Op{isa.VMulHiU32U24, isa.VMulHiI32I24}[bit(f.signed)], f.x, f.y)
	case f.isVector():
		return s.Op(vector, f.x, f.y)
	case s.since(target.GFX9):
		return s.Op([2]isa.Op{isa.SMulHiU32, isa.SMulHiI32}[bit(f.signed)], f.x, f.y)
	}
	return s.scalar(s.Op(vector, f.x, f.y))
}

func (s *Selector) product(f factors) pair {
	switch {
	case f.isVector() && f.narrow:
		return mir.Join(s.Op([2]isa.Op{isa.VMulU32U24, isa.VMulI32I24}[bit(f.signed)], f.x, f.y), s.highProduct(f))
	case f.isVector() && s.since(target.GFX7):
		return s.productPlus(f, mir.Const64(0))
	}
	return mir.Join(s.binary(ir.OpMul, f.x, f.y), s.highProduct(f))
}

func (s *Selector) productPlus(f factors, addend pair) pair {
	return s.Op([2]isa.Op{isa.VMadU64U32, isa.VMadI64I32}[bit(f.signed)], f.x, f.y, addend)
}

func (s *Selector) wideMultiply(v *ir.Value) pair {
	if f, ok := s.factors(v); ok {
		return s.product(f)
	}
	x, y := s.get(v.Args[0]), s.get(v.Args[1])
	low := s.product(factors{x: x.Lo(), y: y.Lo()})
	cross := s.binary(ir.OpAdd, s.binary(ir.OpMul, x.Lo(), y.Hi()), s.binary(ir.OpMul, x.Hi(), y.Lo()))
	return mir.Join(low, s.binary(ir.OpAdd, low.Hi(), cross))
}

// multiplyAdd adds a product in one instruction. It is a slow one, but no slower than the four or five that
// extend an index, scale it and add it to a base, which is what most of these sums do.
func (s *Selector) multiplyAdd(product *ir.Value, addend pair) (pair, bool) {
	if product.Block == nil || !s.reaches(product) || !s.since(target.GFX7) || !s.get(product).IsVector() || s.get(product)[1].Is(0) {
		return pair{}, false
	}
	if isa.VLshlAddU64.On(s.Chip) { // which shifts by up to 4, at the full rate
		if product.Op == ir.OpShl && product.Args[1].Op == ir.OpConst && product.Args[1].Aux <= 4 {
			return s.Op(isa.VLshlAddU64, s.get(product.Args[0]), s.get(product.Args[1]).Lo(), addend), true
		}
	} else if product.Op == ir.OpSExt && product.Args[0].Type == ir.I32 && !addend.IsVector() {
		return s.productPlus(factors{x: s.get(product).Lo(), y: mir.Const32(1), signed: true}, addend), true
	}
	f, ok := s.factors(product)
	if !ok || product.Block != s.block && s.facts.Cycles().Of(product.Block) != s.facts.Cycles().Of(s.block) {
		return pair{}, false
	}
	return s.productPlus(f, addend), true
}
