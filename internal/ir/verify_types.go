package ir

import (
	"slices"
	"strings"
)

// typesOf checks an instruction or a constant expression against the rules of LangRef for its op.
func (c *Verifier) typesOf(v *Value) {
	var valid bool
	switch op := v.Op; {
	case op >= OpAdd && op <= OpXor:
		valid = v.Type.IsInt() && len(v.Args) == 2 && v.Args[0].Type == v.Type && v.Args[1].Type == v.Type
	case op.IsIntrinsic():
		valid = c.types.Accepts(op, v.Type, v.CallArgs()) && (op != OpBSwap || v.Type.Bits()%16 == 0)
	case op.IsCast():
		valid = len(v.Args) == 1 && isCast(op, v.Args[0].Type, v.Type)
	case op >= OpAlloca:
		valid = c.isAccess(v)
	case op >= OpExtractElement:
		valid = c.isOnElements(v)
	case op >= OpFNeg:
		valid = isArithmetic(v)
	default:
		valid = v.Type == Void && c.isTerminator(v)
	}
	if !valid {
		c.refuseTypes(v)
	}
	if v.Type.Kind() > KindPointer || v.Type.IsVector() {
		c.computable(v.Type)
	}
}

func (c *Verifier) refuseTypes(v *Value) {
	operands := make([]string, min(len(v.Args), 16))
	for i := range operands {
		operands[i] = c.types.String(v.Args[i].Type)
	}
	hint := ""
	if strings.Contains(signatures[v.Op], "#") {
		hint = ", or an operand that must be a constant is not"
	}
	c.fail("%s cannot take (%s) and give %s%s", v.Op, strings.Join(operands, ", "), v.Type, hint)
}

func allOfType(values []*Value, t Type) bool {
	return !slices.ContainsFunc(values, func(v *Value) bool { return v.Type != t })
}

func isArithmetic(v *Value) bool {
	t, args := v.Type, v.Args
	switch v.Op {
	case OpFNeg:
		return t.isReal() && len(args) == 1 && args[0].Type == t
	case OpICmp, OpFCmp:
		if len(args) != 2 || args[0].Type != args[1].Type || t != args[0].Type.WithElem(I1) {
			return false
		}
		if v.Op == OpFCmp {
			return args[0].Type.isReal() && v.Aux <= uint64(Always)
		}
		p := v.Predicate() &^ SignedOrder
		return (args[0].Type.IsInt() || args[0].Type.IsPointer()) && p > Never && p < ORD
	case OpSelect:
		return len(args) == 3 && (args[0].Type == I1 || args[0].Type == t.WithElem(I1)) && allOfType(args[1:], t) && isData(t)
	case OpFreeze:
		return len(args) == 1 && args[0].Type == t && isData(t)
	case OpPhi:
		return allOfType(args, t) && isData(t)
	}
	return t.isReal() && len(args) == 2 && allOfType(args, t)
}

func isData(t Type) bool { return t != Void && t != Metadata && t != Token }

func isCast(op Op, from, to Type) bool {
	if op == OpBitcast {
		if from.IsPointer() || to.IsPointer() {
			return from.Elem() == to.Elem() && max(from.Lanes(), 1) == max(to.Lanes(), 1)
		}
		return from.TotalBits() == to.TotalBits() && to.Bits() > 0
	}
	valid := false
	switch op {
	case OpTrunc:
		valid = from.IsInt() && to.IsInt() && to.Bits() < from.Bits()
	case OpZExt, OpSExt:
		valid = from.IsInt() && to.IsInt() && to.Bits() > from.Bits()
	case OpFPTrunc:
		valid = from.isReal() && to.isReal() && to.Bits() < from.Bits()
	case OpFPExt:
		valid = from.isReal() && to.isReal() && to.Bits() > from.Bits()
	case OpFPToUI, OpFPToSI:
		valid = from.isReal() && to.IsInt()
	case OpUIToFP, OpSIToFP:
		valid = from.IsInt() && to.isReal()
	case OpPtrToInt:
		valid = from.IsPointer() && to.IsInt()
	case OpIntToPtr:
		valid = from.IsInt() && to.IsPointer()
	case OpAddrSpaceCast:
		valid = from.IsPointer() && to.IsPointer() && from.Space() != to.Space()
	}
	return valid && from.Lanes() == to.Lanes()
}

func (c *Verifier) isOnElements(v *Value) bool {
	t, args := v.Type, v.Args
	switch v.Op {
	case OpExtractElement:
		return len(args) == 2 && args[0].Type.IsVector() && t == args[0].Type.Elem() && args[1].Type.isScalarInt()
	case OpInsertElement:
		return len(args) == 3 && t.IsVector() && args[0].Type == t && args[1].Type == t.Elem() && args[2].Type.isScalarInt()
	case OpShuffle:
		return len(args) == 3 && t.IsVector() && args[0].Type.IsVector() && args[0].Type == args[1].Type &&
			t.Elem() == args[0].Type.Elem() && args[2].Type == t.WithElem(I32) && c.isMask(args[2], 2*args[0].Type.Lanes())
	case OpExtractValue:
		return len(args) > 1 && c.isMember(args[0].Type, args[1:], t)
	case OpInsertValue:
		return len(args) > 2 && args[0].Type == t && c.isMember(t, args[2:], args[1].Type)
	}
	return c.isBuilt(v)
}

func (c *Verifier) isMask(mask *Value, lanes int) bool {
	if mask.Op != OpAggregate && mask.Op != OpZero && !mask.IsUndef() {
		c.fail("the mask of a shufflevector must be a constant")
	}
	for _, index := range mask.Args {
		if !index.IsUndef() && (index.Op != OpConst || index.Aux >= uint64(lanes)) {
			c.fail("the mask of a shufflevector must have numbers below %d", lanes)
		}
	}
	return true
}

func (c *Verifier) isMember(t Type, indices []*Value, member Type) bool {
	for _, index := range indices {
		var ok bool
		if t, ok = c.types.Member(t, index.Aux); !ok || index.Op != OpConst {
			return false
		}
	}
	return t == member
}

func (c *Verifier) isBuilt(v *Value) bool {
	if !v.Type.IsVector() && !v.Type.IsAggregate() || len(v.Args) != c.types.NumElems(v.Type) {
		return false
	}
	for i, arg := range v.Args {
		if arg.Type != c.types.ElemAt(v.Type, i) {
			return false
		}
	}
	return true
}

func (c *Verifier) isTerminator(v *Value) bool {
	args, succs := v.Args, len(v.Block.Succs)
	switch v.Op {
	case OpBr:
		return len(args) == 0 && succs == 1
	case OpCondBr:
		return len(args) == 1 && args[0].Type == I1 && succs == 2
	case OpSwitch:
		return succs > 0 && len(args) == succs && args[0].Type.isScalarInt() && allOfType(args, args[0].Type) && c.areCases(args[1:])
	case OpRet:
		if result := c.f.ResultType(); len(args) > 1 || (len(args) == 0) != (result == Void) || !allOfType(args, result) {
			c.fail("the function must return %s", result)
		}
		return succs == 0
	}
	return len(args) == 0 && succs == 0
}

func (c *Verifier) areCases(cases []*Value) bool {
	numbers := make([]uint64, 0, len(cases))
	for _, k := range cases {
		if k.Op == OpConst {
			numbers = append(numbers, k.Aux)
		} else if k.Op != OpWideConst && k.Op != OpZero {
			c.fail("the cases of a switch must be numbers")
		}
	}
	if slices.Sort(numbers); len(slices.Compact(numbers)) != len(numbers) {
		c.fail("the switch has the same case twice")
	}
	return true
}
