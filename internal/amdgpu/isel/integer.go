package isel

import (
	"math/bits"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// integerOps holds the instructions for binary operations on one dword.
var integerOps = [...]struct{ scalar, vector isa.Op }{
	ir.OpAdd:  {isa.SAddI32, isa.VAddU32},
	ir.OpSub:  {isa.SSubI32, isa.VSubU32},
	ir.OpMul:  {isa.SMulI32, isa.VMulLoU32},
	ir.OpShl:  {isa.SLshlB32, isa.VLshlrevB32},
	ir.OpLShr: {isa.SLshrB32, isa.VLshrrevB32},
	ir.OpAShr: {isa.SAshrI32, isa.VAshrrevI32},
	ir.OpAnd:  {isa.SAndB32, isa.VAndB32},
	ir.OpOr:   {isa.SOrB32, isa.VOrB32},
	ir.OpXor:  {isa.SXorB32, isa.VXorB32},
	ir.OpSMin: {isa.SMinI32, isa.VMinI32},
	ir.OpSMax: {isa.SMaxI32, isa.VMaxI32},
	ir.OpUMin: {isa.SMinU32, isa.VMinU32},
	ir.OpUMax: {isa.SMaxU32, isa.VMaxU32},
}

const allOnes = 1<<32 - 1

var zero = mir.Const32(0)

func (s *Selector) integer(v *ir.Value) pair {
	switch {
	case v.Type == ir.I1:
		return s.logic(v)
	case v.Type.Bits() == 64:
		return s.wideInteger(v)
	}
	op, a, b := v.Op, v.Args[0], v.Args[1]
	x, y := s.get(a), s.get(b)
	switch op {
	case ir.OpGEP:
		op = ir.OpAdd
	case ir.OpMul:
		return s.multiply(a, b)
	case ir.OpAdd, ir.OpSub:
		if p, ok := s.addCondition(op, a, b); ok {
			return p
		}
	}
	if bit, ok := s.setsOneBit(op, a, b); ok && !x.IsVector() && a.Uses == 1 {
		in := s.Emit(isa.SBitset1B32, mir.Const32(bit), mir.One(x[0].With(mir.Tied)))
		return s.Result(in)
	}
	return s.binary(op, x, y)
}

// setsOneBit recognizes an or, or an add that cannot carry, of one bit that no inline constant has.
func (s *Selector) setsOneBit(op ir.Op, a, b *ir.Value) (bit uint32, ok bool) {
	if b.Op != ir.OpConst || b.Aux <= 64 || b.Aux&(b.Aux-1) != 0 || a.IsConstant() {
		return 0, false
	}
	return uint32(bits.TrailingZeros64(b.Aux)), op == ir.OpOr || op == ir.OpAdd && s.facts.KnownBits(a).Zero&b.Aux != 0
}

// addCondition adds or subtracts an extended condition as a carry.
func (s *Selector) addCondition(op ir.Op, a, b *ir.Value) (pair, bool) {
	extendsMask := func(v *ir.Value) bool {
		return (s.absorbs(v, ir.OpZExt) || s.absorbs(v, ir.OpSExt)) && v.Args[0].Type == ir.I1
	}
	if op == ir.OpAdd && extendsMask(a) {
		a, b = b, a
	}
	if !extendsMask(b) || !s.get(a).IsVector() {
		return pair{}, false
	}
	if (op == ir.OpAdd) == (b.Op == ir.OpZExt) {
		return s.Op(isa.VAddcCoU32, zero, s.get(a), s.get(b.Args[0])), true
	}
	return s.Op(isa.VSubbrevCoU32, zero, s.get(a), s.get(b.Args[0])), true
}

// binary applies an operation to single dwords. Halves of wide values are often constant, so it folds.
func (s *Selector) binary(op ir.Op, x, y pair) pair {
	if x[0].Kind == mir.Const && op.Any(ir.Commutes) {
		x, y = y, x
	}
	if y[0].Kind == mir.Const {
		if p, ok := s.binaryWithConstant(op, x, y[0].Value); ok {
			return p
		}
	}
	isShift := op == ir.OpShl || op == ir.OpLShr || op == ir.OpAShr
	switch ops := integerOps[op]; {
	case isShift && x == zero:
		return zero
	case !x.IsVector() && !y.IsVector():
		return s.Op(ops.scalar, x, y)
	case isShift:
		return s.Op(ops.vector, y, x)
	case op == ir.OpAdd && !s.since(target.GFX9):
		return s.Op(isa.VAddCoU32, x, y)
	case op == ir.OpSub && !s.since(target.GFX9):
		return s.Op(isa.VSubCoU32, x, y)
	default:
		return s.Op(ops.vector, x, y)
	}
}

func (s *Selector) binaryWithConstant(op ir.Op, x pair, c uint32) (pair, bool) {
	if x[0].Kind == mir.Const {
		operation := arith.Operation{Op: op, Result: ir.I32, Operand: ir.I32}
		result, _ := operation.Eval(uint64(x[0].Value), uint64(c), 0)
		return mir.Const32(uint32(result)), true
	}
	switch {
	case c == 0 && (op == ir.OpAnd || op == ir.OpMul), c == allOnes && op == ir.OpOr:
		return mir.Const32(c), true
	case c == 0 && op <= ir.OpXor, c == allOnes && op == ir.OpAnd, c == 1 && op == ir.OpMul:
		return x, true
	case c == allOnes && op == ir.OpXor:
		return s.unary(isa.SNotB32, isa.VNotB32, x), true
	}
	return pair{}, false
}

func (s *Selector) withConstant(op ir.Op, x pair, c uint32) pair {
	return s.binary(op, x, mir.Const32(c))
}

func (s *Selector) unary(scalar, vector isa.Op, x pair) pair {
	if x.IsVector() {
		return s.Op(vector, x)
	}
	return s.Op(scalar, x)
}

// multiply returns the low dword of a product, at the full rate if both factors have 24 bits.
func (s *Selector) multiply(a, b *ir.Value) pair {
	x, y := s.get(a).Lo(), s.get(b).Lo()
	if x.IsVector() || y.IsVector() {
		switch {
		case s.fitsUnsigned(a, 24) && s.fitsUnsigned(b, 24):
			return s.Op(isa.VMulU32U24, s.low24(a), s.low24(b))
		case s.fitsSigned(a, 24) && s.fitsSigned(b, 24):
			return s.Op(isa.VMulI32I24, s.low24(a), s.low24(b))
		case y[0].Kind == mir.Const:
			if p, ok := s.multiplyByShifts(x, y[0].Value); ok {
				return p
			}
		}
	}
	return s.binary(ir.OpMul, x, y)
}

// low24 returns a dword with the low 24 bits of v. OpenCL's mul24 comes with extensions that the instruction makes itself.
func (s *Selector) low24(v *ir.Value) pair {
	switch {
	case s.is(v, ir.OpAnd) && v.Args[1].Is(1<<24-1):
		v = v.Args[0]
	case v.Type == ir.I32 && s.is(v, ir.OpAShr) && v.Args[1].Is(8) && s.is(v.Args[0], ir.OpShl) && v.Args[0].Args[1].Is(8):
		v = v.Args[0].Args[0]
	}
	return s.get(v).Lo()
}

// multiplyByShifts multiplies by the sum or the difference of two powers of two, where that comes to at most two
// instructions. They take half as long as the one that multiplies.
func (s *Selector) multiplyByShifts(x pair, c uint32) (pair, bool) {
	shifted := func(power uint32) pair { return s.withConstant(ir.OpShl, x, uint32(bits.TrailingZeros32(power))) }
	switch low := c & -c; {
	case bits.OnesCount32(c) == 2 && (low == 1 || isa.VLshlAddU32.On(s.Chip)):
		return s.binary(ir.OpAdd, shifted(c-low), shifted(low)), true
	case bits.OnesCount32(c+1) == 1 && c != 0:
		return s.binary(ir.OpSub, shifted(c+1), x), true
	case bits.OnesCount32(1-c) == 1:
		return s.binary(ir.OpSub, x, shifted(1-c)), true
	}
	return pair{}, false
}

func (s *Selector) fitsUnsigned(v *ir.Value, bits int) bool {
	return s.facts.KnownBits(v).Max()&v.Type.Mask()>>bits == 0
}

func (s *Selector) fitsSigned(v *ir.Value, bits int) bool {
	return v.Type.Bits()-s.facts.SignBits(v) < bits
}

// resize selects trunc, zext and sext. The bits of a register above an i8 or an i16 hold anything.
func (s *Selector) resize(v *ir.Value) pair {
	from := v.Args[0]
	x, signed := s.get(from), v.Op == ir.OpSExt
	switch width := uint32(from.Type.Bits()); {
	case v.Op == ir.OpTrunc:
		return x.Lo()
	case width == 1:
		cond, inverted := s.condition(from)
		values := [2]pair{zero, mir.Const32([2]uint32{1, allOnes}[bit(signed)])}
		x = s.chooseBy(cond, values[bit(!inverted)], values[bit(inverted)])
	case width < 32 && !s.extendsInLoad(from, signed):
		x = s.bitField(x, 0, width, signed)
	}
	switch {
	case v.Type != ir.I64:
		return x
	case signed && !s.facts.KnownBits(from).NonNegative(from.Type.Bits()):
		return mir.Join(x, s.withConstant(ir.OpAShr, x, 31))
	}
	return mir.Join(x, zero)
}

func (s *Selector) bitField(x pair, offset, width uint32, signed bool) pair {
	switch {
	case !signed && offset == 0:
		return s.withConstant(ir.OpAnd, x, 1<<width-1)
	case x.IsVector():
		return s.Op([2]isa.Op{isa.VBfeU32, isa.VBfeI32}[bit(signed)], x, mir.Const32(offset), mir.Const32(width))
	case offset == 0 && (width == 8 || width == 16):
		return s.Op([2]isa.Op{isa.SSextI32I8, isa.SSextI32I16}[width/16], x)
	}
	return s.Op([2]isa.Op{isa.SBfeU32, isa.SBfeI32}[bit(signed)], x, mir.Const32(offset|width<<16))
}
