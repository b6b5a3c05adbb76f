package nvptx

import "github.com/simtc/simtc/internal/ir"

func (e *Emitter) label(b *ir.Block) {
	e.write(blockLabel)
	e.integer(int64(e.places[b.ID]))
}

// branch falls through where it can.
func (e *Emitter) branch(b *ir.Block) {
	last := b.Succs[len(b.Succs)-1].Block
	if taken := b.Succs[0].Block; taken != last {
		cond := b.Terminator().Args[0]
		isNegated := cond.Op == ir.OpXor && cond.Args[1].Is(1)
		if isNegated {
			cond = cond.Args[0]
		}
		if e.follows(taken, b) {
			taken, last, isNegated = last, taken, !isNegated
		}
		// ptxas unrolls a loop that goes on while a != b, but not one that goes on unless a == b.
		if isNegated && cond.Op == ir.OpICmp && cond.Uses == 1 && b.Terminator().Args[0].Uses == 1 {
			e.values[cond.ID].isInverted, isNegated = true, false
		}
		if e.write("\t@"); isNegated {
			e.write("!")
		}
		e.name(e.use(cond))
		e.write(" bra ")
		e.target(taken)
	}
	if !e.follows(last, b) {
		e.write("\tbra.uni ")
		e.target(last)
	}
}

func (e *Emitter) follows(next, b *ir.Block) bool { return e.places[next.ID] == e.places[b.ID]+1 }

func (e *Emitter) target(b *ir.Block) {
	e.isTarget[b.ID] = true
	e.label(b)
	e.write(";\n")
}
