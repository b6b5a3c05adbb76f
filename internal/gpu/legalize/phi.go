package legalize

import "github.com/simtc/simtc/internal/ir"

// A splitPhi is a phi whose arguments are legalized at the end, when all of them have been visited.
type splitPhi struct {
	whole *ir.Value   // in no block's list
	parts []*ir.Value // without op and arguments until then, so that analyses assume nothing of them
}

func (l *Legalizer) phi(v *ir.Value) *ir.Value {
	isPlain := l.isLegal(v.Type)
	for _, arg := range v.Args {
		isPlain = isPlain && !isExpression(arg)
	}
	if isPlain {
		return l.b.Keep(v)
	}
	return l.splitPhi(l.clone(v, v.Type, v.Args...))
}

func (l *Legalizer) splitPhi(whole *ir.Value) *ir.Value {
	phi := splitPhi{whole: whole}
	whole.Block = l.b.Block
	result := l.assemble(whole.Type, func(t ir.Type) *ir.Value {
		phi.parts = append(phi.parts, l.b.Emit(ir.OpInvalid, t, 0))
		return phi.parts[len(phi.parts)-1]
	})
	l.phis = append(l.phis, phi)
	return result
}

func (l *Legalizer) finishPhis() {
	var leaves []*ir.Value
	for _, phi := range l.phis {
		l.current, l.b.Pos = phi.whole, phi.whole.Pos
		preds := phi.whole.Block.Preds
		for _, part := range phi.parts {
			part.Args = l.f.NewList(len(preds))
		}
		for i, edge := range preds {
			if same := earlierEdge(preds, i); same != i {
				for _, part := range phi.parts {
					part.Args[i] = part.Args[same]
				}
				continue
			}
			pred, end := edge.Block, edge.Block.Terminator()
			l.b.Block, pred.Values = pred, pred.Values[:len(pred.Values)-1]
			leaves = l.leaves(leaves[:0], l.operand(phi.whole.Args[i]))
			l.b.Keep(end)
			for j, part := range phi.parts {
				part.Args[i] = leaves[j]
			}
		}
		for _, part := range phi.parts {
			part.Op = ir.OpPhi
		}
	}
}

// earlierEdge returns the first edge from the block that edge i comes from: both must carry the same values.
func earlierEdge(preds []ir.Edge, i int) int {
	first := i
	for _, e := range preds[i].Block.Succs {
		if e.Index < first && preds[e.Index].Block == preds[i].Block {
			first = e.Index
		}
	}
	return first
}

// A loop is control flow that an expansion adds. Its body runs at least once.
type loop struct {
	header, rest *ir.Block
	phis         []*ir.Value
}

// beginLoop starts a loop, and replaces each variable's first value by its value in the current iteration.
func (l *Legalizer) beginLoop(variables ...**ir.Value) loop {
	lp := loop{rest: l.b.Split(), header: l.f.NewBlock()}
	l.b.Jump(lp.header)
	l.b.Block = lp.header
	for _, variable := range variables {
		phi := l.f.NewValue(ir.OpPhi, (*variable).Type, 0, *variable, *variable)
		lp.phis = append(lp.phis, phi)
		*variable = l.splitPhi(phi)
	}
	return lp
}

// endLoop repeats the loop while a condition holds, with the next value of each variable.
func (l *Legalizer) endLoop(lp loop, again *ir.Value, next ...*ir.Value) {
	for i, phi := range lp.phis {
		phi.Args[1] = next[i]
	}
	l.b.Branch(again, lp.header, lp.rest)
	l.b.Block = lp.rest
}

// branch emits two arms, of which a condition picks one, and returns the value that it gives, if any.
func (l *Legalizer) branch(cond *ir.Value, yes, no func() *ir.Value) *ir.Value {
	rest, arms := l.b.Split(), [2]*ir.Block{l.f.NewBlock(), l.f.NewBlock()}
	l.b.Branch(cond, arms[0], arms[1])
	var results [2]*ir.Value
	for i, arm := range [2]func() *ir.Value{yes, no} {
		l.b.Block = arms[i]
		results[i] = arm()
		l.b.Jump(rest)
	}
	l.b.Block = rest
	if results[0] == nil {
		return nil
	}
	return l.splitPhi(l.f.NewValue(ir.OpPhi, results[0].Type, 0, results[:]...))
}

// when emits instructions that run only if a condition holds.
func (l *Legalizer) when(cond *ir.Value, body func()) {
	if cond.Op == ir.OpConst {
		if cond.Aux != 0 {
			body()
		}
		return
	}
	rest, arm := l.b.Split(), l.f.NewBlock()
	l.b.Branch(cond, arm, rest)
	l.b.Block = arm
	body()
	l.b.Jump(rest)
	l.b.Block = rest
}
