// Package cost estimates what instructions cost on a GPU, for the passes that copy or move them.
package cost

import "github.com/simtc/simtc/internal/ir"

// Of returns about how many machine instructions v becomes.
func Of(v *ir.Value) int {
	each := perElement(v)
	if v.Op.Any(ir.ByElement) {
		return each * max(v.Type.Lanes(), 1)
	}
	return each
}

func perElement(v *ir.Value) int {
	switch v.Op {
	case ir.OpForward, ir.OpRemoved, ir.OpPhi, ir.OpBr, ir.OpAlloca, ir.OpFreeze, ir.OpExpect,
		ir.OpTrunc, ir.OpBitcast, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpFNeg, ir.OpFAbs,
		ir.OpBuild, ir.OpShuffle, ir.OpExtractValue, ir.OpInsertValue:
		return 0
	case ir.OpExtractElement, ir.OpInsertElement:
		if v.Args[len(v.Args)-1].Op == ir.OpConst {
			return 0
		}
		return 2 * v.Args[0].Type.Lanes()
	case ir.OpGEP:
		return address(v)
	case ir.OpMul:
		return 2 * words(v.Type) * words(v.Type)
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		if v.Args[1].Op == ir.OpConst {
			return 5 * words(v.Type) * words(v.Type)
		}
		return 25 * words(v.Type) * words(v.Type)
	case ir.OpFDiv, ir.OpFRem, ir.OpSqrt:
		return 10
	case ir.OpRcp, ir.OpRsq, ir.OpNativeSqrt, ir.OpNativeExp2, ir.OpNativeLog2, ir.OpNativeSin, ir.OpNativeCos:
		return 4
	case ir.OpSwitch:
		return 2 * len(v.Args)
	case ir.OpCall:
		return 4 + len(v.Args)
	case ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet:
		return 8
	}
	switch {
	case v.Op.Any(ir.Hint):
		return 0
	case ir.OpExp <= v.Op && v.Op <= ir.OpPowI:
		return 10
	case v.Type.IsFloat() && v.Op != ir.OpSelect:
		return 1
	}
	return words(v.Type)
}

// address prices a getelementptr. Its constant part folds into the access.
func address(gep *ir.Value) int {
	total := 0
	for _, index := range gep.Args[1:] {
		if index.Op != ir.OpConst {
			total += words(gep.Type)
		}
	}
	return total
}

func words(t ir.Type) int { return max((t.Bits()+31)/32, 1) }

// Registers returns how many 32-bit registers a value of the type fills.
func Registers(t ir.Type) int { return max((t.TotalBits()+31)/32, 1) }

// OfBlocks returns the cost of all the instructions in the blocks.
func OfBlocks(blocks []*ir.Block) int {
	total := 0
	for _, b := range blocks {
		for _, v := range b.Values {
			total += Of(v)
		}
	}
	return total
}

// CanSpeculate reports whether v may run where the program would not have run it.
func CanSpeculate(v *ir.Value) bool {
	switch v.Op {
	case ir.OpUDiv, ir.OpURem, ir.OpSDiv, ir.OpSRem:
		divisor := v.Args[1].Resolved()
		return divisor.Op == ir.OpConst && !divisor.Is(0) && !divisor.IsAllOnes()
	case ir.OpLoad:
		return v.IsPlainAccess() && isLaunchData(v.Args[0].Resolved())
	}
	return v.IsPure() && !v.Op.Any(ir.Pinned)
}

// isLaunchData reports whether ptr points into the description of the launch, which is always there and never changes.
func isLaunchData(ptr *ir.Value) bool {
	const smallestPacket = 64
	if ptr.IsPtrAdd() && ptr.Args[1].Op == ir.OpConst && ptr.Args[1].Aux < smallestPacket/2 {
		ptr = ptr.Args[0].Resolved()
	}
	return ptr.Op == ir.OpImplicitArgPtr || ptr.Op == ir.OpDispatchPtr
}
