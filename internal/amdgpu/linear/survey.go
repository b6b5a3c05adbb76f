package linear

import (
	"math"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/slab"
)

// A node is what is known of one of the lanes' blocks.
type node struct {
	bypassed bool  // it is empty, and its edges go straight to its successor
	resolved int32 // the block itself, or the one that stands for it
	numPreds int32
	first    int32 // its earliest predecessor

	// The anchor is the nearest block that dominates it from no other loop.
	anchor   int32
	source   source
	isAnchor bool // another block gets its mask from this one's

	needsLanes bool  // it must not run with exec empty
	costBefore int32 // of running all earlier blocks in vain

	firstEdge, lastEdge int32
	mayBeIdle           bool // exec may be empty in it
	lanes               pair // a copy of exec, if there is one
	condition           pair // of its divergent branch
}

// A source is how a block at which lanes wait gets its mask.
type source uint8

const (
	gathered source = iota // from each edge that sends lanes
	rejoined               // it is the anchor's: all of those lanes come here
	derived                // from the anchor's and the condition of its branch
	unneeded               // it is the end of a kernel
)

const noBlock = math.MaxInt32

// A variable is what is known of one of machine IR's.
type variable struct {
	last   int32 // the last block that needs it
	header int32 // plus one: the loop header whose phi it is
}

// worthSkipping is the cost, in instructions, from which a branch over them pays. A load alone costs that much, as
// the wait for it does not shorten when it has no lanes.
const (
	worthSkipping = 10
	storeCost     = 3
)

func (l *Linearizer) target(b int32, succ int) int32 {
	return l.nodes[l.Blocks[b].Succs()[succ]].resolved
}

func (l *Linearizer) survey() {
	l.nodes = slab.Filled(l.nodes, len(l.Blocks), node{first: noBlock})
	l.variables = slab.Zeroed(l.variables, int(l.NumRegs))
	var cost int32
	for i := range l.Blocks {
		b, n := int32(i), &l.nodes[i]
		n.resolved, n.costBefore, n.bypassed = b, cost, l.canBypass(b)
		cost += l.inspect(b)
		for _, succ := range l.Blocks[b].Succs() {
			next := &l.nodes[succ]
			switch {
			case succ <= b:
			case n.bypassed:
				next.numPreds, next.first = next.numPreds+n.numPreds, min(next.first, n.first)
			default:
				next.numPreds, next.first = next.numPreds+1, min(next.first, b)
			}
		}
	}
	for i := len(l.Blocks) - 1; i >= 0; i-- {
		if l.nodes[i].bypassed {
			l.nodes[i].resolved = l.target(int32(i), 0)
		}
	}
	l.findAnchors()
}

// canBypass reports whether a block is empty, and neither the way into a loop nor where its ways round meet.
func (l *Linearizer) canBypass(b int32) bool {
	block, n := &l.Blocks[b], &l.nodes[b]
	if b == 0 || len(block.Insts) > 0 || len(block.Succs()) != 1 || l.HeadedLoop(b) != nil {
		return false
	}
	succ := block.Succs()[0]
	return l.HeadedLoop(succ) == nil || succ < b && n.numPreds == 1 && l.Blocks[n.first].Loop == block.Loop
}

// inspect notes what a block does with variables and whether it needs lanes, and returns its cost.
func (l *Linearizer) inspect(b int32) (cost int32) {
	block, n := &l.Blocks[b], &l.nodes[b]
	for i := range block.Insts {
		in := &block.Insts[i]
		switch format := in.Format(); {
		case in.Op == mir.Read:
			v := &l.variables[l.Args(in)[0].Value]
			v.last, v.header = max(v.last, b), b+1
		case in.Op == mir.Assign:
			if v := &l.variables[l.Defs(in)[0].Value]; v.header != 0 { // read already, so this is the back edge
				v.last = l.HeadedLoop(v.header - 1).Latch
			} else if in.Imm == mir.Whole {
				n.needsLanes = true
			}
		case format == isa.SMEM, in.Op == mir.Call, in.Op == mir.WaveScan, in.Op == mir.EnterWholeWave,
			in.Is(isa.Multiplies), in.Op == mir.BranchAny, in.Mods&(mir.SetsM0|isa.GDS) != 0,
			format.IsSALU() && in.Op < isa.NumOps && (in.Is(isa.Branch) || in.Mods&mir.Ordered != 0 && in.Op != isa.SWaitcnt && in.Op != isa.Await):
			n.needsLanes = true
		case in.Is(isa.AccessesMemory) && in.NumDefs > 0:
			cost += worthSkipping
		case in.Is(isa.AccessesMemory):
			cost += storeCost
		default:
			cost++
		}
	}
	if succs := block.Succs(); len(succs) == 1 && succs[0] > b && l.HeadedLoop(succs[0]) != nil {
		n.needsLanes = true
	}
	if n.needsLanes {
		cost += worthSkipping
	}
	return cost
}

// An ancestor is a block on the way down the tree of anchors, with the furthest block that any edge under it
// has led to so far.
type ancestor struct{ block, reach int32 }

// findAnchors relies on the order of the blocks being a preorder of that tree.
func (l *Linearizer) findAnchors() {
	stack := l.stack[:0]
	for i := range l.Blocks {
		b, n := int32(i), &l.nodes[i]
		if n.bypassed {
			continue
		}
		for top := len(stack) - 1; top > 0 && !l.canAnchor(stack[top].block, b); top-- {
			stack[top-1].reach = max(stack[top-1].reach, stack[top].reach)
			stack = stack[:top]
		}
		if b > 0 {
			l.chooseSource(b, stack[len(stack)-1])
		}
		reach := b
		for succ := range l.Blocks[b].Succs() {
			reach = max(reach, l.target(b, succ))
		}
		stack = append(stack, ancestor{b, reach})
	}
	l.stack = stack
}

func (l *Linearizer) canAnchor(anchor, b int32) bool {
	loop := l.Blocks[anchor].Loop
	return anchor <= l.nodes[b].first && (loop == mir.NoLoop || l.Loops[loop].Contains(b))
}

func (l *Linearizer) chooseSource(b int32, anchor ancestor) {
	n, above := &l.nodes[b], &l.Blocks[anchor.block]
	n.anchor = anchor.block
	follows := n.numPreds == 1 && n.first == anchor.block
	switch {
	case l.isKernel && len(l.Blocks[b].Succs()) == 0:
		n.source = unneeded
	case follows && (len(above.Succs()) == 1 || above.Branch().Op != mir.BranchLanes): // lanes never wait here
	case anchor.reach <= b:
		n.source, l.nodes[anchor.block].isAnchor = rejoined, true
	case follows:
		n.source = derived
		if l.target(anchor.block, 0) < b || l.target(anchor.block, 1) < b {
			l.nodes[anchor.block].isAnchor = true
		}
	}
}
