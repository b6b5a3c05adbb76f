package intake

import "github.com/simtc/simtc/internal/ir"

func stepVector(b *Body, _ Intrinsic, c *Call) *ir.Value {
	b.require(c.Result.IsVector() && c.Result.IsInt() && c.Result.Bits() <= 64)
	steps := make([]*ir.Value, c.Result.Lanes())
	for i := range steps {
		steps[i] = b.Const(c.Result.Elem(), uint64(i))
	}
	return b.Emit(ir.OpBuild, c.Result, 0, steps...)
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
