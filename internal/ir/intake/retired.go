package intake

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

func fromHalf(b *Body, _ Intrinsic, c *Call) *ir.Value {
	return b.Cast(ir.OpFPExt, b.Cast(ir.OpBitcast, c.Args[0], ir.F16), c.Result)
}

func toHalf(b *Body, _ Intrinsic, c *Call) *ir.Value {
	return b.Cast(ir.OpBitcast, b.Cast(ir.OpFPTrunc, c.Args[0], ir.F16), c.Result)
}

func moveDPP(b *Body, _ Intrinsic, c *Call) *ir.Value {
	return b.Op(ir.OpUpdateDPP, slices.Concat([]*ir.Value{b.Poison(c.Result)}, c.Args)...)
}

func ballotOfComparison(b *Body, in Intrinsic, c *Call) *ir.Value {
	op, predicate := Comparison(c.Args[2].Aux)
	if b.require(c.Args[2].Op == ir.OpConst); op != in.op {
		return poison(b, in, c)
	}
	return b.Emit(ir.OpBallot, c.Result, 0, b.Emit(op, ir.I1, uint64(predicate), c.Args[:2]...))
}

// atomic expands one whose arguments are an address and a value, and perhaps an ordering, a scope and whether it is volatile.
func atomic(b *Body, in Intrinsic, c *Call) *ir.Value {
	b.require(len(c.Args) == 2 || len(c.Args) == 5)
	a := ir.Access{Align: b.Module.Types.AlignOf(c.Result), Ordering: ir.SeqCst, RMW: ir.RMW(in.aux)}
	if b.Module.Vendor == target.AMD {
		a.Scope = ir.Agent
	}
	const relaxed = 2 // LLVM's number for monotonic
	if len(c.Args) == 5 && c.Args[2].Is(relaxed) {
		a.Ordering = ir.Monotonic
	}
	v := b.Emit(ir.OpAtomicRMW, c.Result, a.Aux(), c.Args[:2]...)
	if len(c.Args) == 5 && !c.Args[4].Is(0) {
		v.Flags = ir.Volatile
	}
	return v
}

func invariantLoad(b *Body, _ Intrinsic, c *Call) *ir.Value {
	b.require(c.Args[1].Op == ir.OpConst)
	v := b.Load(c.Result, b.Cast(ir.OpAddrSpaceCast, c.Args[0], b.Module.Types.Pointer(ir.GlobalSpace)), c.Args[1].Aux)
	b.OwnNotes(v).Attachments = ir.Attachments{{Kind: "invariant.load", Node: &ir.Meta{}}}
	return v
}

func spaceCast(b *Body, _ Intrinsic, c *Call) *ir.Value {
	if c.Args[0].Type == c.Result {
		return b.Convert(ir.OpBitcast, c.Args[0], c.Result)
	}
	return b.Cast(ir.OpAddrSpaceCast, c.Args[0], c.Result)
}

// rotate turns by the second argument, or else by 32.
func rotate(b *Body, in Intrinsic, c *Call) *ir.Value {
	amount := b.Const(ir.I32, 32)
	if len(c.Args) == 2 {
		amount = c.Args[1]
	}
	return b.Op(in.op, c.Args[0], c.Args[0], b.Cast(ir.OpZExt, amount, c.Result))
}
