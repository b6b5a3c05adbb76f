package nvptx

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// advanceExitTests makes loops test their counter after its increment, since ptxas unrolls no others:
//
//	%next = add %i, 1;  %more = icmp ne %i, %n   =>   %next = add %i, 1;  %more = icmp ne %next, %n + 1
//
// Nothing reads wrap flags from here on, so it does not matter if the last increment wraps.
func (e *Emitter) advanceExitTests() {
	for _, cycle := range e.set.Cycles().All {
		for i, edge := range cycle.Header.Preds {
			if end := edge.Block.Terminator(); !cycle.Irreducible && end.Op == ir.OpCondBr && cycle.Contains(edge.Block) {
				e.advanceTest(cycle, edge.Block, i)
			}
		}
	}
}

func (e *Emitter) advanceTest(cycle *analysis.Cycle, latch *ir.Block, edge int) {
	test := latch.Terminator().Args[0]
	if test.Op != ir.OpICmp || test.Uses != 1 || test.Block != latch || !test.Predicate().IsEquality() {
		return
	}
	counter, bound := test.Args[0], test.Args[1]
	if bound.Op == ir.OpPhi && bound.Block == cycle.Header {
		counter, bound = bound, counter
	}
	if counter.Op != ir.OpPhi || counter.Block != cycle.Header || bound.Block != nil && cycle.Contains(bound.Block) {
		return
	}
	next := counter.Args[edge]
	if next.Op != ir.OpAdd || next.Args[0] != counter || next.Args[1].Op != ir.OpConst {
		return
	}
	if step := next.Args[1]; bound.Op == ir.OpConst {
		bound = e.f.Const(bound.Type, bound.Aux+step.Aux)
	} else {
		before := e.set.Dominators().Idom(cycle.Header)
		bound = e.f.NewValue(ir.OpAdd, bound.Type, 0, bound, step)
		before.Insert(len(before.Values)-1, bound)
	}
	test.SetArg(0, next)
	test.SetArg(1, bound)
	at, last := slices.Index(latch.Values, test), len(latch.Values)-2
	copy(latch.Values[at:last], latch.Values[at+1:])
	latch.Values[last] = test
}

// isNeverUnrolled reports whether a block heads a loop whose metadata forbids unrolling it.
func (e *Emitter) isNeverUnrolled(b *ir.Block) bool {
	for _, edge := range b.Preds {
		loop := edge.Block.Terminator().Meta("llvm.loop")
		if loop == nil || !e.isBackEdge(edge.Block, b) {
			continue
		}
		for _, hint := range loop.Operands {
			if hint == nil || len(hint.Operands) == 0 || hint.Operands[0] == nil {
				continue
			}
			count, _ := hint.Bits(1)
			if name := hint.Operands[0].Text; name == "llvm.loop.unroll.disable" || name == "llvm.loop.unroll.count" && count == 1 {
				return true
			}
		}
	}
	return false
}
