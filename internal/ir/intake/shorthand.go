package intake

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

func drop(b *Body, _ Intrinsic, c *Call) *ir.Value {
	if c.Result == ir.Void {
		return nil
	}
	return b.Zero(c.Result)
}

func firstArgument(b *Body, _ Intrinsic, c *Call) *ir.Value {
	b.require(len(c.Args) > 0)
	return b.Op(ir.OpFreeze, c.Args[0])
}

// unknownSize is what llvm.objectsize gives when it cannot tell: 0 as a least size, and all ones as a most.
func unknownSize(b *Body, _ Intrinsic, c *Call) *ir.Value {
	b.require(len(c.Args) > 1 && c.Args[1].Op == ir.OpConst)
	return b.Const(c.Result, c.Args[1].Aux-1)
}

func poison(b *Body, _ Intrinsic, c *Call) *ir.Value {
	if c.Result == ir.Void {
		return nil
	}
	return b.Poison(c.Result)
}

func truth(b *Body, _ Intrinsic, _ *Call) *ir.Value { return b.Bool(true) }

func trap(b *Body, _ Intrinsic, _ *Call) *ir.Value { return b.Emit(ir.OpTrap, ir.Void, 0) }

// floatToPair returns the argument of an intrinsic that makes two numbers of its type from it.
func (b *Body) floatToPair(c *Call) *ir.Value {
	x := c.Args[0]
	b.require(x.Type.IsFloat() && c.Result.Kind() == ir.KindStruct && slices.Equal(b.Module.Types.Composite(c.Result).Elems, []ir.Type{x.Type, x.Type}))
	return x
}

func sineAndCosine(b *Body, _ Intrinsic, c *Call) *ir.Value {
	x := b.floatToPair(c)
	sine, cosine := b.Op(ir.OpSin, x), b.Op(ir.OpCos, x)
	sine.Flags, cosine.Flags = c.Flags, c.Flags
	return b.Emit(ir.OpBuild, c.Result, 0, sine, cosine)
}

// fractionAndWhole gives both the sign of the number. An infinity has no fraction.
func fractionAndWhole(b *Body, _ Intrinsic, c *Call) *ir.Value {
	x := b.floatToPair(c)
	whole := b.Op(ir.OpFTrunc, x)
	fraction := b.Select(b.Compare(ir.OEQ, x, whole), b.Zero(x.Type), b.Op(ir.OpFSub, x, whole))
	return b.Emit(ir.OpBuild, c.Result, 0, b.Op(ir.OpCopySign, fraction, x), whole)
}

// constrainedIntrinsic looks up what follows "llvm.experimental.constrained." in a name.
func constrainedIntrinsic(name string) Intrinsic {
	name, _, _ = strings.Cut(name, ".")
	op := ir.FindIntrinsic("llvm." + name)
	for instruction := ir.OpFAdd; instruction <= ir.OpSIToFP; instruction++ {
		if instruction.String() == strings.Replace(name, "fcmps", "fcmp", 1) {
			op = instruction
		}
	}
	if !op.Any(ir.ByElement) {
		return Intrinsic{}
	}
	return Intrinsic{op: op, expand: constrained, arity: anyArity}
}

// constrained expands to the plain operation: kernels round to nearest, and no exception traps.
func constrained(b *Body, in Intrinsic, c *Call) *ir.Value {
	numOperands := slices.IndexFunc(c.Args, func(arg *ir.Value) bool { return arg.Op == ir.OpMeta })
	b.require(numOperands > 0 && (in.op.IsIntrinsic() || numOperands == 1 == in.op.IsCast() && numOperands <= 2))
	var predicate ir.Predicate
	for _, arg := range c.Args[numOperands:] {
		b.require(arg.Op == ir.OpMeta && arg.Notes != nil && arg.Notes.Meta != nil)
		switch text := arg.Notes.Meta.Text; {
		case strings.HasPrefix(text, "round.") && text != "round.tonearest" && text != "round.dynamic":
			panic(b.Errorf(b.Pos, "the rounding mode %s is not supported", text))
		case in.op == ir.OpFCmp && !strings.Contains(text, "."):
			predicate = ir.Predicate(slices.Index(floatPredicates[:], text) + 1)
			b.require(predicate != 0)
		}
	}
	v := b.Emit(in.op, c.Result, uint64(predicate), c.Args[:numOperands]...)
	v.Flags = c.Flags
	return v
}

// floatPredicates are in the order of their numbers, from 1.
var floatPredicates = [...]string{"oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une"}
