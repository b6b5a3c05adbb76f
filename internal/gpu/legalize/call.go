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
	if named := l.f.Callee(v); named != nil && strings.HasPrefix(named.Name, "llvm.") {
		l.refuse("%s is not supported on %s", named.Name, l.chip.Name)
	}
	if l.chip.Vendor != target.AMD || l.isScalar(v) {
		return l.opaque(v)
	}
	turn := l.clone(v, v.Type, v.Args...)
	return l.inTurns(v.Type, turn.Args[:1], func() *ir.Value { return l.opaque(turn) })
}

// inTurns runs a body, which gives a value of type t, once for each set of lanes that agree on some values. For
// the body it replaces those values with uniform ones.
func (l *Legalizer) inTurns(t ir.Type, values []*ir.Value, body func() *ir.Value) (result *ir.Value) {
	lp, isTurn := l.beginLoop(), l.f.Bool(true)
	for i, x := range values {
		if !x.IsConstant() {
			values[i] = l.emit(ir.OpReadFirstLane, x.Type, 0, 0, x)
			isTurn = l.and(l.cmp(ir.EQ, x, values[i]), isTurn)
		}
	}
	if t == ir.Void {
		l.when(isTurn, func() { body() })
	} else {
		result = l.branch(isTurn, body, func() *ir.Value { return l.f.Poison(t) })
	}
	l.endLoop(lp, l.not(isTurn))
	return result
}
