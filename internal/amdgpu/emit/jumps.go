package emit

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// jumps is the scratch memory for joining blocks up.
type jumps struct {
	bodies []body
	blocks []asm.Block
}

// A body is a block's instructions without its jumps.
type body struct {
	start, end int32
	branch     isa.Op // if it has two successors
	stands     int32  // the block that stands for it: itself, unless it only leads to another
	index      int32  // in the result
}

func opposite(branch isa.Op) isa.Op {
	for _, pair := range [...][2]isa.Op{
		{isa.SCbranchScc0, isa.SCbranchScc1}, {isa.SCbranchVccz, isa.SCbranchVccnz}, {isa.SCbranchExecz, isa.SCbranchExecnz},
	} {
		if branch == pair[0] || branch == pair[1] {
			return pair[0] + pair[1] - branch
		}
	}
	panic("emit: " + branch.String() + " is no conditional branch")
}

// connect drops the blocks that do nothing, and ends the others with the fewest jumps.
func (e *Emitter) connect() []asm.Block {
	for i := range e.bodies {
		e.bodies[i].stands = int32(i)
	}
	target := func(block, succ int) int32 { return e.bodies[e.f.Blocks[block].Succs()[succ]].stands }
	for i := len(e.bodies) - 2; i > 0; i-- {
		b := &e.bodies[i]
		if b.branch != isa.Invalid && target(i, 0) == target(i, 1) {
			b.branch = isa.Invalid
		}
		if b.start == b.end && b.branch == isa.Invalid && e.f.HeadedLoop(int32(i)) == nil {
			b.stands = target(i, 0)
		}
	}
	count := int32(0)
	for i := range e.bodies {
		if b := &e.bodies[i]; b.stands == int32(i) {
			b.index, count = count, count+1
		}
	}
	exit := e.bodies[len(e.bodies)-1]
	e.blocks = slices.Grow(e.blocks[:0], int(count))
	for i, b := range e.bodies {
		if b.stands != int32(i) {
			continue
		}
		var insts []isa.Inst
		if b.start < b.end {
			insts = e.insts[b.start : b.end : b.end+2]
		}
		if i < len(e.bodies)-1 {
			next, otherwise := b.index+1, e.bodies[target(i, 0)].index
			if b.branch != isa.Invalid {
				taken, branch := otherwise, b.branch
				if otherwise = e.bodies[target(i, 1)].index; taken == next {
					taken, otherwise, branch = otherwise, taken, opposite(branch)
				}
				insts = append(insts, isa.Inst{Op: branch, Imm: taken})
			}
			switch {
			case otherwise == next:
			case otherwise == exit.index && b.branch == isa.Invalid && e.insts[exit.start].Op == isa.SEndpgm:
				insts = append(insts, e.insts[exit.start])
			default:
				insts = append(insts, isa.Inst{Op: isa.SBranch, Imm: otherwise})
			}
		}
		e.blocks = append(e.blocks, asm.Block{Insts: insts})
	}
	return e.blocks
}
