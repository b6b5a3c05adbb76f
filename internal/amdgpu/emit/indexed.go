package emit

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// indexed moves one register to or from a tuple, at an index. Package wait cannot know which register that is, so
// the move is kept clear of its neighbours here.
func (e *Emitter) indexed(writes bool, dst, src, index isa.Operand) {
	const indexSource, indexDestination = 1, 8 // the modes of s_set_gpr_idx_on
	mode, op := int32(indexSource), isa.VMovrelsB32
	if writes {
		mode, op = indexDestination, isa.VMovreldB32
	}
	keepClear := func() {
		switch generation := e.f.Chip.Generation; {
		case generation == target.GFX11:
			e.add(isa.SWaitcntDepctr, 0).Imm = isa.VectorWritesVGPR.Imm()
		case writes && (generation == target.GFX8 || generation == target.GFX9):
			e.add(isa.SNop, 0)
		}
	}
	keepClear()
	if isa.SSetGprIdxOn.On(e.f.Chip) {
		e.add(isa.SSetGprIdxOn, 0, index).Imm = mode
		e.add(isa.VMovB32, dst, src)
		e.add(isa.SSetGprIdxOff, 0)
	} else {
		e.add(isa.SMovB32, isa.M0, index)
		e.add(op, dst, src)
	}
	if e.restoreM0(); writes {
		keepClear()
	}
}
