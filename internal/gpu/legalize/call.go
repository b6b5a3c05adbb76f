package legalize

import (
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

func (l *Legalizer) hasUniformCallee(call *ir.Value) bool {
	callee := call.Args[0]
	return callee.Block == nil && callee.Op != ir.OpParam || !l.set.Uniformity().DivergentAt(callee, call.Block)
}

// call legalizes a call. An AMD wave jumps to one address, so lanes that may differ in theirs take turns.
func (l *Legalizer) call(v *ir.Value) *ir.Value {
	callee := v.Args[0]
	if named := l.f.Callee(v); named != nil && strings.HasPrefix(named.Name, "llvm.") {
		l.refuse("%s is not supported on %s", named.Name, l.chip.Name)
	}
	if l.chip.Vendor != target.AMD || l.isScalar(v) {
		return l.opaque(v)
	}
	lp := l.beginLoop()
	first := l.emit(ir.OpReadFirstLane, callee.Type, 0, 0, callee)
	isTurn := l.cmp(ir.EQ, callee, first)
	turn := l.clone(v, v.Type, v.Args...)
	turn.Args[0] = first
	result := v
	if v.Type == ir.Void {
		l.when(isTurn, func() { l.opaque(turn) })
	} else {
		result = l.branch(isTurn, func() *ir.Value { return l.opaque(turn) }, func() *ir.Value { return l.f.Poison(v.Type) })
	}
	l.endLoop(lp, l.not(isTurn))
	return result
}
