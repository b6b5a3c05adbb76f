// Package linear replaces the lanes' control flow with the wave's.
//
// A wave has one program counter, so at a divergent branch it takes both ways in turn, each under a mask in
// exec. This is partial linearization (Moll and Hack, PLDI 2018): blocks keep their order, uniform branches
// stay branches, and the wave always goes on to the earliest block at which any lane may be waiting.
//
//	A: branch_lanes c, T, E      A: s = exec; exec &= c
//	T: ...; goto J               T: ...
//	E: ...; goto J               E: exec = s &^ c; ...
//	J:                           J: exec = s
//
// Most blocks get their mask as E and J do, from a saved one. Only where that cannot be, in unstructured code
// and at the several exits of a loop, is a mask of waiting lanes gathered edge by edge. Code that no lane wants
// is jumped over if it is long, or if running it could do harm.
//
// Vector registers are allocated by now, and need no attention: a mask keeps the lanes apart. Scalar phis come
// as variables, which are put in SSA form here together with the masks. It all takes one pass.
package linear

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/slab"
)

type pair = mir.Pair

// A Linearizer works on one function after another.
type Linearizer struct {
	*mir.Func // its Blocks and Loops are the lanes' until the end
	isKernel  bool

	nodes     []node
	variables []variable // by register
	stack     []ancestor

	wave      []mir.Block
	waveLoops []mir.Loop
	loop      int32 // of new wave blocks
	edges     []edge
	arrivals  []edge
	headers   []header // by loop
	preds     []int32
	entries   slab.Slab[entry]
	phis      []mir.Phi
	renamed   []mir.Operand
}

// An edge of the wave's graph leads to the start of one of the lanes' blocks.
type edge struct {
	from  int32 // a wave block with no other successor
	state state
	exec  contents
	next  int32 // the next edge to the same block
}

// contents says what exec holds on an edge.
type contents uint8

const (
	arriving  contents = iota // lanes that are bound for the edge's target, and at least one
	perhaps                   // likewise, but perhaps none
	nothing                   // no lanes
	elsewhere                 // lanes that wait for a later block
)

// Run linearizes a function. A kernel need not end with the lanes that it began with.
func (l *Linearizer) Run(f *mir.Func, isKernel bool) {
	l.Func, l.isKernel = f, isKernel
	l.survey()
	l.wave, l.edges = slices.Grow(l.wave[:0], 2*len(f.Blocks)), append(slices.Grow(l.edges[:0], 2*len(f.Blocks)), edge{})
	l.waveLoops, l.headers = append(l.waveLoops[:0], f.Loops...), slab.Zeroed(l.headers, len(f.Loops))
	l.renamed, l.phis = slab.Zeroed(l.renamed, int(f.NumRegs)), l.phis[:0]
	f.Rewrite()
	for i := range f.Blocks {
		if b := int32(i); !l.nodes[b].bypassed {
			l.loop = f.Blocks[b].Loop
			st := l.enter(b)
			st = l.skipIfIdle(b, st)
			l.leave(b, l.copyBody(b, st))
		}
	}
	l.closeBlock()
	f.Blocks, l.wave = l.wave, f.Blocks
	f.Loops, l.waveLoops = l.waveLoops, f.Loops
	l.preds = f.LinkPreds(l.preds)
	for i := range f.Operands {
		if o := &f.Operands[i]; o.Kind == mir.SGPR && int(o.Value) < len(l.renamed) && l.renamed[o.Value].Kind == mir.SGPR {
			o.Value = l.renamed[o.Value].Value
		}
	}
}

// newBlock ends the current wave block and starts another, whose index it returns.
func (l *Linearizer) newBlock() int32 {
	l.closeBlock()
	l.wave = append(l.wave, mir.Block{Loop: l.loop})
	return l.current()
}

func (l *Linearizer) closeBlock() {
	if len(l.wave) > 0 {
		l.wave[l.current()].Insts = l.Close()
	}
}

func (l *Linearizer) current() int32 { return int32(len(l.wave)) - 1 }

// fork ends the current wave block, whose branch has been added, with a block for each way.
func (l *Linearizer) fork(taken, notTaken func()) {
	from := l.current()
	first := l.newBlock()
	taken()
	second := l.newBlock()
	l.wave[from].SetSuccs(first, second)
	notTaken()
}

// send ends the current wave block with an edge to the earliest block at which lanes wait, or to target if
// that is earlier. Exec holds the lanes bound for target.
func (l *Linearizer) send(st state, target int32, exec contents) {
	if first := st.firstWaiting(); first < target {
		st, target, exec = l.postpone(st, target, l.Exec, false, true), first, elsewhere
	}
	l.link(st, target, exec)
}

func (l *Linearizer) link(st state, target int32, exec contents) {
	n, index := &l.nodes[target], int32(len(l.edges))
	l.edges = append(l.edges, edge{from: l.current(), state: l.forget(st, target), exec: exec})
	if n.lastEdge == 0 {
		n.firstEdge = index
	} else {
		l.edges[n.lastEdge].next = index
	}
	n.lastEdge = index
}

// enter starts the wave block of b, and gives exec the lanes that run it.
func (l *Linearizer) enter(b int32) state {
	n := &l.nodes[b]
	in := l.arrivals[:0]
	for i := n.firstEdge; i != 0; i = l.edges[i].next {
		in = append(in, l.edges[i])
	}
	l.arrivals = in
	if loop := l.HeadedLoop(b); loop != nil {
		return l.enterLoop(b, in[0])
	}
	if len(in) != 1 || in[0].from != l.current() || l.wave[l.current()].Loop != l.loop {
		block := l.newBlock()
		for _, e := range in {
			l.wave[e.from].SetSuccs(block)
		}
	}
	st := l.merge(in)
	holds := func(c contents) bool { return slices.ContainsFunc(in, func(e edge) bool { return e.exec == c }) }
	n.mayBeIdle = holds(perhaps)
	if st.firstWaiting() != b {
		return st
	}
	waiting := st.waiting[0].value
	st.waiting, n.mayBeIdle = st.waiting[1:], true
	switch anchor := &l.nodes[n.anchor]; n.source {
	case unneeded:
	case rejoined:
		l.EmitTo(l.Exec, l.Mask.Mov, anchor.lanes)
		n.lanes, n.mayBeIdle = anchor.lanes, anchor.mayBeIdle
	case derived:
		l.EmitTo(l.Exec, l.andOrNot(l.target(n.anchor, 0) != b), anchor.lanes, anchor.condition)
	case gathered:
		if !holds(arriving) && !holds(perhaps) {
			l.EmitTo(l.Exec, l.Mask.Mov, l.encoded(waiting))
			break
		}
		for _, e := range in {
			if from := &l.wave[e.from]; e.exec == elsewhere {
				l.EmitTo(l.Exec, l.Mask.Mov, l.encoded(l.NoLanes))
				from.Insts = append(from.Insts, l.Retract(len(l.Open())-1)...)
			}
		}
		l.EmitTo(l.Exec, l.Mask.Or, l.Exec, l.encoded(waiting))
	}
	// Lanes wait only beyond the end of a loop that they all leave together: then they are all here.
	if first := st.firstWaiting(); first == noBlock || l.loop != mir.NoLoop && !l.Loops[l.loop].Divergent && first > l.Loops[l.loop].Latch {
		n.mayBeIdle = false
	}
	return st
}

func (l *Linearizer) andOrNot(negated bool) isa.Op {
	if negated {
		return l.Mask.Andn2
	}
	return l.Mask.And
}

// skipIfIdle jumps over a block and all that it dominates when exec is empty, where that is needed or pays.
func (l *Linearizer) skipIfIdle(b int32, st state) state {
	n, resume := &l.nodes[b], st.firstWaiting()
	if resume == noBlock {
		n.mayBeIdle = false
	}
	if n.mayBeIdle && (n.needsLanes || l.nodes[resume].costBefore-n.costBefore >= worthSkipping) {
		l.Begin(isa.SCbranchExecz)
		l.fork(func() { l.link(st, resume, nothing) }, func() {})
		n.mayBeIdle = false
	}
	return st
}
