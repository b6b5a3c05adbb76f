package loop

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// A counter is a phi of a loop's header that goes up by an invariant stride.
type counter struct {
	phi, start, stride, next *ir.Value
}

func (l loop) counterOf(phi *ir.Value) (c counter, ok bool) {
	if phi.Op != ir.OpPhi || phi.Block != l.Header || phi.Type.IsVector() || phi.Type.Bits() > 64 {
		return c, false
	}
	next := phi.Args[l.back().Index]
	if next.Op != ir.OpAdd && !next.IsPtrAdd() {
		return c, false
	}
	i := slices.Index(next.Args, phi)
	if i < 0 || !l.isInvariant(next.Args[1-i]) {
		return c, false
	}
	return counter{phi, phi.Args[l.entry().Index], next.Args[1-i], next}, true
}

// A count says that a loop goes on while the next value of a counter, with a constant stride, compares so with a bound.
type count struct {
	counter
	while ir.Predicate
	bound *ir.Value
}

// counted recognizes a loop that leaves only at its latch, when a counter reaches a bound. The counter
// cannot jump over it and wrap around, so the loop ends.
func (l loop) counted() (c count, ok bool) {
	end := l.latch.Terminator()
	if end.Op != ir.OpCondBr || end.Args[0].Op != ir.OpICmp || !l.exitsOnlyFrom(l.latch) {
		return c, false
	}
	test := end.Args[0]
	next := test.Args[0]
	if c.while, c.bound = test.Predicate(), test.Args[1]; l.isInvariant(next) {
		c.while, c.bound, next = c.while.Swapped(), next, c.bound
	}
	if l.latch.Succs[0].Block != l.Header {
		c.while = c.while.Inverse(ir.OpICmp)
	}
	if next.Op != ir.OpAdd || !l.isInvariant(c.bound) {
		return c, false
	}
	if c.counter, ok = l.counterOf(next.Args[0]); !ok || c.next != next || c.stride.Op != ir.OpConst {
		return c, false
	}
	switch stride := c.stride.Signed(); c.while {
	case ir.NE:
		return c, stride == 1 || stride == -1
	case ir.SLT:
		return c, stride == 1 || stride > 0 && next.Has(ir.NSW)
	case ir.ULT:
		return c, stride == 1 || stride > 0 && (next.Has(ir.NUW) || c.bound.Op == ir.OpConst && c.bound.Signed() >= 0)
	case ir.SGT:
		return c, stride == -1 || stride < 0 && next.Has(ir.NSW)
	}
	return c, false
}

// trips returns the number of iterations if it is a constant, and otherwise 0.
func (c count) trips() uint64 {
	if c.start.Op != ir.OpConst || c.bound.Op != ir.OpConst {
		return 0
	}
	from, to, stride := c.start.Signed(), c.bound.Signed(), c.stride.Signed()
	if max(from, -from, to, -to, stride, -stride) > 1<<30 || min(from, to, stride) < -1<<30 || c.while == ir.ULT && min(from, to) < 0 {
		return 0
	}
	if stride < 0 {
		from, to, stride = -from, -to, -stride
	}
	return uint64(max(to-from+stride-1, 0) / stride)
}
