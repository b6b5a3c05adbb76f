package spaces

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// flatPointers returns those of an instruction's first two arguments whose space it gains from knowing. For a
// difference of addresses they are the pointers behind its arguments.
func flatPointers(v *ir.Value) (pointers [2]*ir.Value) {
	var args []*ir.Value
	switch v.Op {
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg, ir.OpMemSet, ir.OpAddrSpaceCast, ir.OpIsShared, ir.OpIsPrivate:
		args = v.Args[:1]
	case ir.OpMemCpy, ir.OpMemMove, ir.OpICmp:
		args = v.Args[:2]
	case ir.OpRet:
		args = v.Args
	case ir.OpPTXMath:
		if testedSpace(v) != ir.Flat {
			args = v.Args
		}
	case ir.OpSub:
		if x, y := v.Args[0], v.Args[1]; x.Op == ir.OpPtrToInt && y.Op == ir.OpPtrToInt && isFlat(x.Args[0].Type) && isFlat(y.Args[0].Type) {
			return [2]*ir.Value{x.Args[0], y.Args[0]}
		}
	}
	for i, arg := range args {
		if isFlat(arg.Type) {
			pointers[i] = arg
		}
	}
	return pointers
}

// spaceFor returns the space in which a client takes argument i: Flat, if it stays as it is.
func (n *Inferrer) spaceFor(client *ir.Value, i int) ir.Space {
	if client.Op == ir.OpSub {
		p := flatPointers(client)
		if b := n.beliefIn(p[0]).meet(n.beliefIn(p[1])); b.fidelity <= near && n.isInVariable(p[0]) && n.isInVariable(p[1]) {
			return b.space
		}
		return ir.Flat
	}
	b := n.operand(client, i)
	var usable bool
	switch client.Op {
	case ir.OpICmp:
		x, y, other := client.Args[i], client.Args[1-i], n.operand(client, 1-i)
		usable = n.isExact(x, b) && n.isExact(y, other)
		b = b.meet(other)
		usable = usable && (client.Predicate().IsEquality() || n.keepsOrder(x, b.space) && n.keepsOrder(y, b.space))
	case ir.OpAddrSpaceCast:
		usable = b.fidelity <= castable && b.space == client.Type.Space() && n.beliefIn(client.Args[0]) == b && !isAssumed(client.Args[0])
	case ir.OpRet:
		// Once the function is inlined, its caller finds the cast.
		ptr := client.Args[0]
		usable = n.isExact(ptr, b) && n.beliefIn(ptr) == b && ptr.Op != ir.OpAddrSpaceCast && !isAssumed(ptr)
	default:
		usable = testedSpace(client) == ir.Flat && n.canAccess(client, i, b.space)
	}
	if !usable {
		return ir.Flat
	}
	return b.space
}

func (n *Inferrer) isExact(ptr *ir.Value, b belief) bool {
	return b.fidelity == exact || b.fidelity == near && n.isInVariable(ptr)
}

// keepsOrder reports whether a pointer has the same rank in a space. Null is the least flat pointer, but AMD's
// greatest in shared and private memory.
func (n *Inferrer) keepsOrder(ptr *ir.Value, space ir.Space) bool {
	return n.vendor == target.NVIDIA || n.sharesAddresses(space) || n.isInVariable(ptr)
}

// isInVariable reports whether a pointer was derived from a variable, and so not from null.
func (n *Inferrer) isInVariable(ptr *ir.Value) bool {
	object := n.set.Object(ptr)
	return object.Op == ir.OpGlobal || object.Op == ir.OpAlloca
}

// isAssumed reports whether a pointer can get into its space only by a cast.
func isAssumed(ptr *ir.Value) bool {
	return ptr.Op == ir.OpParam || ptr.Op == ir.OpLoad || ptr.Op == ir.OpAlloca
}

// canAccess reports whether an instruction has a form for a space. A volatile access keeps its form unless PTX
// has the same one, and atomics exist in PTX only for global and shared memory (PTX ISA, "ld", "atom").
func (n *Inferrer) canAccess(v *ir.Value, i int, space ir.Space) bool {
	ordinary := space == ir.GlobalSpace || space == ir.Shared
	switch {
	case v.Has(ir.Volatile):
		return n.vendor == target.NVIDIA && ordinary && v.Op <= ir.OpStore
	case v.Op != ir.OpLoad && i == 0 && (space == ir.Constant || space == ir.Constant32):
		return false
	}
	return n.vendor != target.NVIDIA || ordinary || v.Op > ir.OpCmpXchg || v.Ordering() == ir.NotAtomic
}

// outcome returns the result of a test of a pointer's space, or nil if that is not certain.
func (n *Inferrer) outcome(test *ir.Value) *ir.Value {
	tested := testedSpace(test)
	if tested == ir.Flat {
		return nil
	}
	b := n.beliefIn(test.Args[0])
	if !b.isSpecific() || !n.isExact(test.Args[0], b) || b.space > ir.Private {
		return nil
	}
	if b.space == tested && n.vendor == target.AMD && !n.isInVariable(test.Args[0]) {
		return nil // null is in no space
	}
	return n.set.Func.Bool(b.space == tested)
}
