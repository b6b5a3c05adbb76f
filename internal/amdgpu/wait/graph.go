package wait

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// A graph holds the edges between the blocks of a function.
type graph struct {
	nodes []node
	edges []edge // from index 1, so that 0 ends a list
}

type node struct {
	firstEdge int32 // of the list of edges that reach the block, some of them through empty blocks
	loopEnd   int32 // if the block heads an innermost loop: the block after the last that branches back
}

type edge struct {
	from, next int32
	skipped    int32 // how many instructions at the end of the block do not run on this edge

	probe, passed int32 // the last search to take it, and the fewest wait states with which it did
}

func (g *graph) build(f *asm.Func) {
	g.nodes, g.edges = resize(g.nodes, len(f.Blocks)), resize(g.edges, 1)
	for b, block := range f.Blocks {
		branches := block.Branches()
		for i, branch := range branches {
			g.addEdge(b, int(branch.Imm), len(branches)-1-i)
			if int(branch.Imm) <= b {
				g.nodes[branch.Imm].loopEnd = int32(b + 1)
			}
		}
		if !isEmpty(block) && block.FallsThrough() && b+1 < len(f.Blocks) {
			g.addEdge(b, b+1, 0)
		}
	}
	g.bypassEmptyBlocks(f)
	g.keepInnermostLoops()
}

// isEmpty reports whether a block has only requests to wait, which may all be dropped.
func isEmpty(block asm.Block) bool {
	return !slices.ContainsFunc(block.Insts, func(in isa.Inst) bool { return !isRequest(&in) })
}

func (g *graph) addEdge(from, to, skipped int) {
	g.edges = append(g.edges, edge{from: int32(from), next: g.nodes[to].firstEdge, skipped: int32(skipped)})
	g.nodes[to].firstEdge = int32(len(g.edges) - 1)
}

// bypassEmptyBlocks hands the edges into an empty block on to the next, so that each step back along an
// edge passes an instruction.
func (g *graph) bypassEmptyBlocks(f *asm.Func) {
	for b := 1; b < len(f.Blocks); b++ {
		if !isEmpty(f.Blocks[b-1]) {
			continue
		}
		end := &g.nodes[b].firstEdge
		for *end != 0 {
			end = &g.edges[*end].next
		}
		*end = g.nodes[b-1].firstEdge
	}
}

func (g *graph) keepInnermostLoops() {
	nextHeader := len(g.nodes)
	for b := len(g.nodes) - 1; b >= 0; b-- {
		if n := &g.nodes[b]; n.loopEnd != 0 {
			if int(n.loopEnd) > nextHeader {
				n.loopEnd = 0
			}
			nextHeader = b
		}
	}
}
