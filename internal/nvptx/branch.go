package nvptx

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// A phi is a register that each predecessor fills. The copies go before a conditional branch, where they also run
// on the other path; only on a back edge can that destroy a value still needed, and then they get a place of their own.

// A copying fills a phi's register.
type copying struct {
	phi, value *ir.Value
	from       register // unless the value is an immediate
}

func (e *Emitter) label(b *ir.Block) {
	e.write("$B")
	e.integer(int64(e.places[b.ID]))
}

func (e *Emitter) branch(b *ir.Block) {
	if len(b.Succs) == 1 || b.Succs[0].Block == b.Succs[1].Block {
		e.copyPhis(b.Succs[0])
		e.jump(b, b.Succs[0].Block)
		return
	}
	cond, taken, other := b.Terminator().Args[0], b.Succs[0], b.Succs[1]
	isNegated := cond.Op == ir.OpXor && cond.Args[1].Is(1)
	if isNegated {
		cond = cond.Args[0]
	}
	predicate := e.use(cond)
	isTakenEarly, isOtherEarly := e.canCopyEarly(b, taken.Block, other.Block), e.canCopyEarly(b, other.Block, taken.Block)
	if !isTakenEarly || isOtherEarly && e.follows(taken.Block, b) {
		taken, other, isTakenEarly, isOtherEarly, isNegated = other, taken, isOtherEarly, isTakenEarly, !isNegated
	}
	if isTakenEarly {
		e.copyPhis(taken)
	}
	if e.write("\t@"); isNegated {
		e.write("!")
	}
	e.name(predicate)
	if e.write(" bra "); isTakenEarly {
		e.target(taken.Block)
		e.copyPhis(other)
		e.jump(b, other.Block)
		return
	}
	e.label(b)
	e.write("_taken;\n")
	e.copyPhis(other)
	e.jump(nil, other.Block)
	e.label(b)
	e.write("_taken:\n")
	e.copyPhis(taken)
	e.jump(b, taken.Block)
}

func (e *Emitter) follows(next, b *ir.Block) bool { return e.places[next.ID] == e.places[b.ID]+1 }

// canCopyEarly reports whether the phis of one successor can be filled though the other is taken. All that is
// later in the order has been written, so a phi that is not used yet is dead on every way forwards.
func (e *Emitter) canCopyEarly(b, succ, other *ir.Block) bool {
	phis := succ.Phis()
	if e.places[succ.ID] > e.places[b.ID] || len(phis) == 0 {
		return true
	}
	if cycle := e.set.Cycles().Of(b); cycle.Header != succ || cycle.Irreducible || e.places[other.ID] <= e.places[b.ID] {
		return false
	}
	edge := b.Succs[0]
	if edge.Block != other {
		edge = b.Succs[1]
	}
	for _, phi := range other.Phis() {
		if x := phi.Args[edge.Index]; !isImmediate(x) {
			e.use(x)
		}
	}
	return !slices.ContainsFunc(phis, func(phi *ir.Value) bool { return e.values[phi.ID].isUsed })
}

func (e *Emitter) target(b *ir.Block) {
	e.isTarget[b.ID] = true
	e.label(b)
	e.write(";\n")
}

// jump falls through if it can, from the end of a block.
func (e *Emitter) jump(from, to *ir.Block) {
	if from == nil || !e.follows(to, from) {
		e.write("\tbra.uni ")
		e.target(to)
	}
}

// copyPhis copies all at once: a phi that another reads is saved first.
func (e *Emitter) copyPhis(edge ir.Edge) {
	e.copies = e.copies[:0]
	for _, phi := range edge.Block.Phis() {
		c := copying{phi: phi, value: phi.Args[edge.Index]}
		if c.value == phi || c.value.IsUndef() {
			continue
		}
		if !isImmediate(c.value) {
			c.from = e.use(c.value)
			if phis := edge.Block.Phis(); e.result(phis[0]).number <= c.from.number && c.from.number < e.result(phi).number {
				saved := e.temporary(phi.Type)
				e.move(phi.Type, saved, c.from)
				c.from = saved
			}
		}
		e.copies = append(e.copies, c)
	}
	for _, c := range e.copies {
		if isImmediate(c.value) {
			e.put("mov.$m $d, $0", c.phi, c.value)
		} else {
			e.move(c.phi.Type, e.result(c.phi), c.from)
		}
	}
}

func (e *Emitter) move(t ir.Type, to, from register) {
	e.write("\tmov.")
	e.write(moveType(t))
	e.write(" ")
	e.name(to)
	e.write(", ")
	e.name(from)
	e.write(";\n")
}

// isNeverUnrolled reports whether a block heads a loop whose metadata forbids unrolling it.
func (e *Emitter) isNeverUnrolled(b *ir.Block) bool {
	for _, edge := range b.Preds {
		loop := edge.Block.Terminator().Meta("llvm.loop")
		if loop == nil || e.places[edge.Block.ID] < e.places[b.ID] {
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
