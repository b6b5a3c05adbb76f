package intake

import "github.com/simtc/simtc/internal/ir"

// These follow the LangRef, "Vector Reduction Intrinsics" and "Vector Manipulation Intrinsics". No vector here is
// scalable, so each is a matter of elements.

// vectorOf appends the vector of type t with the elements that a function gives.
func (b *Body) vectorOf(t ir.Type, element func(i int) *ir.Value) *ir.Value {
	b.require(t.IsVector())
	elements := make([]*ir.Value, t.Lanes())
	for i := range elements {
		elements[i] = element(i)
	}
	return b.Emit(ir.OpBuild, t, 0, elements...)
}

func isShortInt(t ir.Type) bool { return t.IsInt() && t.Bits() <= 64 }

func isMaskOf(mask *ir.Value, t ir.Type) bool { return t.IsVector() && mask.Type == t.WithElem(ir.I1) }

// immediate returns an argument that must be a constant from least to most.
func (b *Body) immediate(x *ir.Value, least, most int) int {
	b.require(x.Op == ir.OpConst && int64(least) <= x.Signed() && x.Signed() <= int64(most))
	return int(x.Signed())
}

func stepVector(b *Body, _ Intrinsic, c *Call) *ir.Value {
	b.require(isShortInt(c.Result))
	return b.vectorOf(c.Result, func(i int) *ir.Value { return b.Const(c.Result.Elem(), uint64(i)) })
}

// reduction combines the elements of a vector from left to right.
func reduction(b *Body, in Intrinsic, c *Call) *ir.Value {
	vector := c.Args[0]
	b.require(vector.Type.IsVector())
	result := b.Extract(vector, 0)
	for i := 1; i < vector.Type.Lanes(); i++ {
		result = b.Op(in.op, result, b.Extract(vector, i))
		result.Flags = c.Flags
	}
	return result
}

// partialReduction adds each slice of a long vector to a short one. Which elements meet is left to the compiler.
func partialReduction(b *Body, in Intrinsic, c *Call) *ir.Value {
	sums, terms, lanes := c.Args[0], c.Args[1], c.Result.Lanes()
	b.require(sums.Type == c.Result && terms.Type.IsVector())
	return b.vectorOf(c.Result, func(i int) *ir.Value {
		sum := b.Extract(sums, i)
		for ; i < terms.Type.Lanes(); i += lanes {
			sum = b.Op(in.op, sum, b.Extract(terms, i))
		}
		return sum
	})
}

// trailingZeroElements does not depend on the elements after the first that is not zero, which may be poison.
func trailingZeroElements(b *Body, _ Intrinsic, c *Call) *ir.Value {
	x := c.Args[0]
	b.require(x.Type.IsVector() && x.Type.IsInt() && isShortInt(c.Result) && !c.Result.IsVector())
	count := b.Const(c.Result, uint64(x.Type.Lanes()))
	for i := x.Type.Lanes() - 1; i >= 0; i-- {
		isSet := b.Extract(x, i)
		if isSet.Type != ir.I1 {
			isSet = b.Compare(ir.NE, isSet, b.Zero(isSet.Type))
		}
		count = b.Select(isSet, b.Const(c.Result, uint64(i)), count)
	}
	return count
}

func lastActive(b *Body, _ Intrinsic, c *Call) *ir.Value {
	x, mask, last := c.Args[0], c.Args[1], c.Args[2]
	b.require(isMaskOf(mask, x.Type))
	for i := range x.Type.Lanes() {
		last = b.Select(b.Extract(mask, i), b.Extract(x, i), last)
	}
	return last
}

// activeLanes tests base + i < n, where the sum does not wrap.
func activeLanes(b *Body, _ Intrinsic, c *Call) *ir.Value {
	t := c.Args[0].Type
	b.require(isShortInt(t) && !t.IsVector())
	left := b.Op(ir.OpUSubSat, c.Args[1], c.Args[0])
	return b.vectorOf(c.Result, func(i int) *ir.Value { return b.Compare(ir.UGT, left, b.Const(t, min(uint64(i), t.Mask()))) })
}

func reverse(b *Body, _ Intrinsic, c *Call) *ir.Value {
	b.require(c.Args[0].Type == c.Result)
	return b.vectorOf(c.Result, func(i int) *ir.Value { return b.Extract(c.Args[0], c.Result.Lanes()-1-i) })
}

// window takes a vector's worth from two in a row.
func (b *Body) window(c *Call, first int) *ir.Value {
	lanes := c.Result.Lanes()
	b.require(c.Args[0].Type == c.Result && c.Args[1].Type == c.Result)
	return b.vectorOf(c.Result, func(i int) *ir.Value { return b.Extract(c.Args[(first+i)/lanes], (first+i)%lanes) })
}

// spliceLeft also serves llvm.vector.splice, where a negative amount went to the right.
func spliceLeft(b *Body, _ Intrinsic, c *Call) *ir.Value {
	lanes := c.Result.Lanes()
	first := b.immediate(c.Args[2], -lanes, lanes)
	if first < 0 {
		first += lanes
	}
	return b.window(c, first)
}

func spliceRight(b *Body, _ Intrinsic, c *Call) *ir.Value {
	return b.window(c, c.Result.Lanes()-b.immediate(c.Args[2], 0, c.Result.Lanes()))
}

func extractVector(b *Body, _ Intrinsic, c *Call) *ir.Value {
	first := b.immediate(c.Args[1], 0, c.Args[0].Type.Lanes()-c.Result.Lanes())
	return b.vectorOf(c.Result, func(i int) *ir.Value { return b.Extract(c.Args[0], first+i) })
}

func insertVector(b *Body, _ Intrinsic, c *Call) *ir.Value {
	whole, part := c.Args[0], c.Args[1]
	b.require(whole.Type == c.Result && part.Type.IsVector())
	first := b.immediate(c.Args[2], 0, whole.Type.Lanes()-part.Type.Lanes())
	return b.vectorOf(c.Result, func(i int) *ir.Value {
		if first <= i && i < first+part.Type.Lanes() {
			return b.Extract(part, i-first)
		}
		return b.Extract(whole, i)
	})
}

func interleave(b *Body, _ Intrinsic, c *Call) *ir.Value {
	n := len(c.Args)
	b.require(n > 0)
	return b.vectorOf(c.Result, func(i int) *ir.Value {
		b.require(n*c.Args[i%n].Type.Lanes() == c.Result.Lanes())
		return b.Extract(c.Args[i%n], i/n)
	})
}

func deinterleave(b *Body, _ Intrinsic, c *Call) *ir.Value {
	b.require(c.Result.Kind() == ir.KindStruct)
	types := b.Module.Types.Composite(c.Result).Elems
	vectors := make([]*ir.Value, len(types))
	for k, t := range types {
		b.require(len(types)*t.Lanes() == c.Args[0].Type.Lanes())
		vectors[k] = b.vectorOf(t, func(i int) *ir.Value { return b.Extract(c.Args[0], i*len(types)+k) })
	}
	return b.Emit(ir.OpBuild, c.Result, 0, vectors...)
}
