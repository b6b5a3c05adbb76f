package emit

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/target"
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
					if taken, otherwise, branch = otherwise, taken, branch.Opposite(); branch == isa.Invalid {
						panic("emit: a block with two successors has no conditional branch")
					}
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

// condition prepares a block's branch, and returns the instruction that takes it.
func (e *Emitter) condition(branch *mir.Inst) isa.Op {
	if branch.Op != mir.BranchAny {
		return branch.Op
	}
	mask := e.f.Args(branch)[0].Phys
	switch {
	case mask == isa.VCC && e.vcczIsSound():
		return isa.SCbranchVccnz
	case e.f.Mask.CmpLg.On(e.f.Chip):
		e.add(e.f.Mask.CmpLg, 0, mask, isa.Zero)
	default:
		e.add(isa.SOrB64, mask, mask, mask)
	}
	return isa.SCbranchScc1
}

// vcczIsSound reports whether vccz describes vcc. It is not updated when half of vcc is written, and before
// gfx8 a scalar load in flight can upset it.
func (e *Emitter) vcczIsSound() bool {
	var buffer isa.Ranges
	for i := len(e.insts) - 1; i >= e.blockStart && e.f.Chip.Generation >= target.GFX8; i-- {
		for _, written := range e.insts[i].Writes(e.f.Chip, &buffer) {
			if written.Overlaps(isa.Range{First: isa.VCC, Count: 2}) {
				return int(written.Count) == e.f.MaskDwords
			}
		}
	}
	return false
}
