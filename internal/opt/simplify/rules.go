package simplify

import (
	"math/bits"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// A rule rewrites one shape of instruction. It is tried if the first two arguments have the ops that it
// names, in either order if the instruction commutes, and returns a value for v or nil.
//
// Its text begins with an instruction that it rewrites, from which the tests draw random cases: x, y and z
// are values, c is a condition, C and D are constants, W is the width, and _ is the op that the rule is
// listed for.
type rule struct {
	text  string
	x, y  ir.Op
	apply func(s *Simplifier, v, x, y *ir.Value) *ir.Value
}

const (
	anything = ir.OpInvalid
	constant = ir.OpConst

	deepestRule = 6 // bounds the work that one instruction can cause
)

type ruleTable [ir.NumOps][]rule

var rules = ruleTable{
	ir.OpAdd: addRules, ir.OpSub: subRules, ir.OpMul: mulRules,
	ir.OpUDiv: udivRules, ir.OpURem: uremRules, ir.OpSDiv: sdivRules, ir.OpSRem: sremRules,
	ir.OpSMin: extremeRules, ir.OpSMax: extremeRules, ir.OpUMin: extremeRules, ir.OpUMax: extremeRules, ir.OpAbs: absRules,

	ir.OpAnd: andRules, ir.OpOr: orRules, ir.OpXor: xorRules,
	ir.OpShl: shlRules, ir.OpLShr: lshrRules, ir.OpAShr: ashrRules,
	ir.OpFShl: funnelRules, ir.OpFShr: funnelRules, ir.OpBSwap: swapRules, ir.OpBitReverse: swapRules,

	ir.OpICmp: icmpRules, ir.OpSelect: selectRules,

	ir.OpTrunc: truncRules, ir.OpZExt: zextRules, ir.OpSExt: sextRules, ir.OpBitcast: bitcastRules,
	ir.OpPtrToInt: roundTripRules, ir.OpIntToPtr: roundTripRules, ir.OpAddrSpaceCast: roundTripRules, ir.OpFPTrunc: roundTripRules,
	ir.OpFreeze: freezeRules, ir.OpExpect: expectRules, ir.OpGEP: addressRules,

	ir.OpFNeg: fnegRules, ir.OpFAbs: fabsRules, ir.OpFAdd: faddRules, ir.OpFSub: fsubRules, ir.OpFMul: fmulRules,
	ir.OpFDiv: fdivRules, ir.OpFMA: fmaRules, ir.OpFMulAdd: fmaRules, ir.OpFCmp: fcmpRules,

	ir.OpExtractElement: extractElementRules, ir.OpExtractValue: extractValueRules,
}

func (s *Simplifier) applyRules(v *ir.Value) *ir.Value {
	list := s.rules[v.Op]
	if len(list) == 0 || s.depth >= deepestRule {
		return nil
	}
	x, y := v.Args[0], v.Args[min(1, len(v.Args)-1)]
	// Rules on elements are for scalars. They get their turn at vectors once those are legalized.
	if v.Op.Any(ir.ByElement) && (!isWord(x.Type) || !isWord(v.Type) && v.Op != ir.OpSelect) {
		return nil
	}
	commutes, xOp, yOp := v.Op.Any(ir.Commutes), x.Op, y.Op
	for i := range list {
		r := &list[i]
		if r.matches(xOp, yOp) {
			if result := r.apply(s, v, x, y); result != nil {
				return result
			}
		}
		if commutes && r.x != r.y && r.matches(yOp, xOp) {
			if result := r.apply(s, v, y, x); result != nil {
				return result
			}
		}
	}
	return nil
}

func (r *rule) matches(x, y ir.Op) bool {
	return (r.x == x || r.x == anything) && (r.y == y || r.y == anything)
}

// build returns a simplified value for a new instruction. That must be right as it stands: beyond deepestRule
// no rule will mend it.
func (s *Simplifier) build(op ir.Op, t ir.Type, aux uint64, flags ir.Flags, args ...*ir.Value) *ir.Value {
	v := s.NewValue(op, t, aux, args...)
	v.Flags, v.Pos = flags, s.Pos
	s.depth++
	same := s.simplify(v)
	s.depth--
	if same != v {
		v.Remove()
	}
	return same
}

func (s *Simplifier) op(op ir.Op, flags ir.Flags, args ...*ir.Value) *ir.Value {
	return s.build(op, args[0].Type, 0, flags, args...)
}

func (s *Simplifier) opConst(op ir.Op, flags ir.Flags, x *ir.Value, c uint64) *ir.Value {
	return s.op(op, flags, x, s.Const(x.Type, c))
}

func (s *Simplifier) cast(op ir.Op, x *ir.Value, t ir.Type) *ir.Value {
	if x.Type == t {
		return x
	}
	return s.build(op, t, 0, 0, x)
}

// resize truncates x or widens it by extend. It returns nil if that would not be legal.
func (s *Simplifier) resize(extend ir.Op, x *ir.Value, t ir.Type) *ir.Value {
	if x.Type != t && s.mode == KeepLegal && (x.Type != ir.I32 && t != ir.I32 || t == ir.I1) {
		return nil
	}
	if t.Bits() < x.Type.Bits() {
		extend = ir.OpTrunc
	}
	return s.cast(extend, x, t)
}

func (s *Simplifier) compare(p ir.Predicate, x, y *ir.Value) *ir.Value {
	return s.build(ir.OpICmp, ir.I1, uint64(p), 0, x, y)
}

func (s *Simplifier) compareConst(p ir.Predicate, x *ir.Value, c uint64) *ir.Value {
	return s.compare(p, x, s.Const(x.Type, c))
}

func (s *Simplifier) choose(cond, yes, no *ir.Value) *ir.Value {
	return s.build(ir.OpSelect, yes.Type, 0, 0, cond, yes, no)
}

func (s *Simplifier) not(x *ir.Value) *ir.Value { return s.opConst(ir.OpXor, 0, x, x.Type.Mask()) }

func (s *Simplifier) negate(x *ir.Value) *ir.Value { return s.op(ir.OpSub, 0, s.Zero(x.Type), x) }

func (s *Simplifier) bits(v *ir.Value) analysis.Bits { return s.facts.KnownBits(v) }

func (s *Simplifier) isNatural(v *ir.Value) bool { return s.bits(v).NonNegative(v.Type.Bits()) }

// computesWith reports whether arithmetic and comparisons may be built on a type.
func (s *Simplifier) computesWith(t ir.Type) bool {
	return isWord(t) && (s.mode != KeepLegal || t.Bits() >= 32)
}

// known is the rule that finds a value whose every bit is known.
func known(s *Simplifier, v, _, _ *ir.Value) *ir.Value {
	if b := s.bits(v); b.IsConstant() {
		return s.Const(v.Type, b.One)
	}
	return nil
}

// when returns v if a condition holds, and nil otherwise.
func when(holds bool, v *ir.Value) *ir.Value {
	if holds {
		return v
	}
	return nil
}

// isWord reports whether t is a scalar of at most 64 bits.
func isWord(t ir.Type) bool { return !t.IsVector() && uint(t.Bits()-1) < 64 }

// hasConstant reports whether the second argument of v is a scalar constant.
func hasConstant(v *ir.Value) bool { return v.Args[1].Op == constant }

// otherThan returns the other argument of a binary instruction that has x as one, or nil.
func otherThan(v, x *ir.Value) *ir.Value {
	if v.Args[0] == x {
		return v.Args[1]
	}
	return when(v.Args[1] == x, v.Args[0])
}

// complemented returns x if v is the complement of x, and otherwise nil.
func complemented(v *ir.Value) *ir.Value {
	if v.Op == ir.OpXor && v.Args[1].IsAllOnes() {
		return v.Args[0]
	}
	return nil
}

func width(v *ir.Value) uint64 { return uint64(v.Type.Bits()) }

func signBit(t ir.Type) uint64 { return 1 << (t.Bits() - 1) }

func countOnes(x uint64) int { return bits.OnesCount64(x) }

func log2(power uint64) uint64 { return uint64(bits.TrailingZeros64(power)) }
