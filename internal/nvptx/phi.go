package nvptx

import "github.com/simtc/simtc/internal/ir"

// A phi has an incoming register, which each predecessor fills before its branch, or which the instruction that
// computes the argument writes directly. That matters: ptxas unrolls a loop only if it sees i = i + 1.
//
//	loop: %i = phi [0, %entry], [%n, %loop]       mov %r1, 0
//	      %n = add %i, 1                      =>  loop: add %r1, %r1, 1
//
// The phi is read from that same register, unless it is read after a back edge has overwritten it; then it is
// copied at the start of its block. The backward walk meets the last read first, and so knows in time.

// planPhis counts the writes from back edges, and picks the instructions that write an incoming register.
func (e *Emitter) planPhis(b *ir.Block) {
	phis := b.Phis()
	if len(phis) == 0 {
		return
	}
	cycles, backEdges := e.set.Cycles(), int32(0)
	cycle := cycles.Of(b)
	for _, edge := range b.Preds {
		if e.isBackEdge(edge.Block, b) {
			if backEdges++; cycles.Of(edge.Block) != cycle || cycle.Irreducible {
				backEdges += 2 // never counted down: the order does not tell what comes after this write
			}
		}
	}
	for _, phi := range phis {
		state := &e.values[phi.ID]
		state.incoming, state.writesBefore = state.register, backEdges
		for i, x := range phi.Args {
			pred := b.Preds[i].Block
			if !canWriteDirectly(x) || e.values[x.ID].feeds != nil {
				continue
			}
			if isBack := e.isBackEdge(pred, b); isBack && backEdges == 1 && cycles.Of(x.Block) == cycle || !isBack && x.Uses == 1 && x.Block == pred {
				e.values[x.ID].register, e.values[x.ID].feeds = state.incoming, phi
			}
		}
	}
}

func (e *Emitter) isBackEdge(from, to *ir.Block) bool { return e.places[from.ID] >= e.places[to.ID] }

// canWriteDirectly reports whether x has a register of its own, and writes it only after reading its operands.
func canWriteDirectly(x *ir.Value) bool {
	switch x.Op {
	case ir.OpPhi, ir.OpCall, ir.OpExtractElement, ir.OpExtractValue, ir.OpPTXMath, ir.OpPTXSync, ir.OpPTXMemory:
		return false
	case ir.OpZExt, ir.OpSExt:
		return x.Args[0].Op != ir.OpLoad
	case ir.OpSelect:
		return x.Type != ir.I1
	}
	return x.Block != nil && source(x) == x
}

// passWrite notes that the walk has reached a write of a phi's incoming register, in a block.
func (e *Emitter) passWrite(phi *ir.Value, b *ir.Block) {
	if e.isBackEdge(b, phi.Block) {
		e.values[phi.ID].writesBefore--
	}
}

// fillPhis writes the copies for an edge, each as a chunk of its own.
func (e *Emitter) fillPhis(b *ir.Block, edge ir.Edge) {
	for _, phi := range edge.Block.Phis() {
		x, to := phi.Args[edge.Index], register{classOf(phi.Type), e.values[phi.ID].incoming}
		if e.state(x).feeds == phi && (x.Uses == 1 || e.isBackEdge(b, phi.Block)) {
			e.use(x)
			continue
		}
		if e.passWrite(phi, b); x.IsUndef() {
			continue
		}
		if isImmediate(x) || e.use(x) != to {
			e.write("\tmov.")
			e.write(moveType(phi.Type))
			e.write(" ")
			e.name(to)
			e.continueWith(", $0", phi, x)
			e.endChunk(nil)
		}
	}
}

// copyPhis writes the copies at the start of a block.
func (e *Emitter) copyPhis(b *ir.Block) {
	for _, phi := range b.Phis() {
		if state := e.values[phi.ID]; state.register != state.incoming {
			e.move(phi.Type, e.result(phi), register{classOf(phi.Type), state.incoming})
		}
	}
	e.endChunk(nil)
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
