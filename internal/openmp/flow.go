package openmp

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// A fate is what can become of a pointer.
type fate struct {
	exits exits
	align uint64 // the most that an access through it claims
}

type exits uint8

const (
	toCaller exits = 1 << iota // a function returns it
	toRegion                   // a parallel region is given it, and does not keep it
	toAnyone
)

// A flow is the graph of where pointers go, for the whole module. Its nodes are values, the results of functions,
// and the words of allocas, since unoptimized code keeps every pointer in one. A node has the fates of all that
// it flows into. Whatever the graph does not follow counts as being shown to anyone.
type flow struct {
	*program
	nodes []node
	first []int32 // by global: the node of a function's result, which those of its values follow
	words map[word]int32
}

type node struct {
	fate
	sources []int32
}

// A word is eight bytes of an alloca.
type word struct {
	alloca *ir.Value
	index  int64
}

// allWords is the index of the word into which all the others of its alloca flow.
const allWords = -1

func newFlow(p *program) *flow {
	g := &flow{program: p, first: make([]int32, len(p.byGlobal)), words: map[word]int32{}}
	total := 0
	for _, f := range p.functions {
		g.first[f.Index], total = int32(total), total+1+f.NumValues()
	}
	g.nodes = make([]node, total)
	for _, f := range p.functions {
		g.nodes[g.first[f.Index]].exits = toCaller
		if f.addressTaken {
			g.show(g.first[f.Index])
		}
		for _, b := range f.Blocks {
			for _, v := range b.Values {
				g.add(f, v)
			}
		}
	}
	g.solve()
	return g
}

func (g *flow) of(f *function, v *ir.Value) int32 { return g.first[f.Index] + 1 + v.ID }

func (g *flow) connect(from, to int32) { g.nodes[to].sources = append(g.nodes[to].sources, from) }

// show lets any thread see what flows into a node.
func (g *flow) show(n int32) { g.nodes[n].exits |= toAnyone }

func (g *flow) wordNode(w word) int32 {
	n, ok := g.words[w]
	if !ok {
		n, g.nodes = int32(len(g.nodes)), append(g.nodes, node{})
		if g.words[w] = n; w.index != allWords {
			g.connect(n, g.wordNode(word{w.alloca, allWords}))
		}
	}
	return n
}

// locate returns the alloca that a pointer is a constant distance into, or nil.
func (g *flow) locate(ptr *ir.Value) (alloca *ir.Value, offset int64) {
	const mostSteps = 16
	for range mostSteps {
		switch {
		case ptr.Op == ir.OpAlloca && offset >= 0:
			return ptr, offset
		case ptr.Op == ir.OpGEP && !ptr.Type.IsVector():
			for step := range analysis.Steps(&g.Types, ptr) {
				if offset += step.Offset; step.Index != nil {
					return nil, 0
				}
			}
		case ptr.Op != ir.OpAddrSpaceCast && ptr.Op != ir.OpBitcast:
			return nil, 0
		}
		ptr = ptr.Args[0]
	}
	return nil, 0
}

// expose gives up on what the alloca behind a pointer holds.
func (g *flow) expose(ptr *ir.Value) {
	if alloca, _ := g.locate(ptr); alloca != nil {
		g.show(g.wordNode(word{alloca, allWords}))
	}
}

func (g *flow) escape(f *function, ptr *ir.Value) {
	g.show(g.of(f, ptr))
	g.expose(ptr)
}

// pass lets a pointer flow to a node from which its alloca, if any, can no longer be told.
func (g *flow) pass(f *function, ptr *ir.Value, to int32) {
	g.connect(g.of(f, ptr), to)
	g.expose(ptr)
}

func (g *flow) claim(n int32, align uint64) { g.nodes[n].align = max(g.nodes[n].align, align) }

func (g *flow) add(f *function, v *ir.Value) {
	if v.Op == ir.OpCall {
		g.addCall(f, v)
		return
	}
	for i, arg := range v.Args {
		if !arg.Type.IsPointer() || arg.IsConstant() {
			continue
		}
		switch v.Op {
		case ir.OpGEP, ir.OpAddrSpaceCast, ir.OpBitcast, ir.OpPhi, ir.OpSelect, ir.OpFreeze, ir.OpPtrMask:
			if alloca, _ := g.locate(v); alloca == nil {
				g.expose(arg)
			}
			g.connect(g.of(f, arg), g.of(f, v))
		case ir.OpLoad, ir.OpStore:
			g.addAccess(f, v, i)
		case ir.OpAtomicRMW, ir.OpCmpXchg, ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet:
			switch g.expose(arg); {
			case i == 0:
				g.claim(g.of(f, arg), v.Align())
			case v.Op.IsMemIntrinsic():
				g.claim(g.of(f, arg), v.SourceAlign())
			default:
				g.escape(f, arg)
			}
		case ir.OpRet:
			g.pass(f, arg, g.first[f.Index])
		case ir.OpICmp, ir.OpLifetimeStart, ir.OpLifetimeEnd:
		default:
			g.escape(f, arg)
		}
	}
}

func (g *flow) addAccess(f *function, v *ir.Value, operand int) {
	alloca, offset := g.locate(v.Args[0])
	t := v.AccessType()
	isOneWord := alloca != nil && offset%argumentBytes == 0 && t.IsPointer() && !t.IsVector()
	at := word{alloca, offset / argumentBytes}
	switch {
	case operand == 1 && isOneWord:
		g.pass(f, v.Args[1], g.wordNode(at))
		return
	case operand == 1:
		g.escape(f, v.Args[1])
		return
	case v.Op == ir.OpStore || alloca == nil:
	case isOneWord:
		g.connect(g.wordNode(at), g.of(f, v))
	case uint64(offset%argumentBytes)+g.Types.StoreSize(t) <= argumentBytes: // a pointer may be read as a number
		g.show(g.wordNode(at))
	default:
		g.expose(v.Args[0])
	}
	g.claim(g.of(f, v.Args[0]), v.Align())
}

// solve hands fates back along the edges. A node changes a bounded number of times.
func (g *flow) solve() {
	var work []int32
	for n := range g.nodes {
		if g.nodes[n].fate != (fate{}) {
			work = append(work, int32(n))
		}
	}
	for len(work) > 0 {
		to := &g.nodes[work[len(work)-1]]
		work = work[:len(work)-1]
		for _, n := range to.sources {
			from := &g.nodes[n]
			if joined := (fate{from.exits | to.exits, max(from.align, to.align)}); joined != from.fate {
				from.fate, work = joined, append(work, n)
			}
		}
	}
}
