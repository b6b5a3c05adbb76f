package emit

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/amdgpu/regalloc"
	"github.com/simtc/simtc/internal/ir"
)

// A Frame says where a function keeps what is not in its allocated registers.
//
// Its stack frame holds the arguments that came on the stack, the allocas, the slots of vector registers,
// and then the registers that it saves. Scalar registers are spilled and saved to the lanes of whole-wave
// registers: vector registers that the allocator has left alone, and that are used whatever exec holds.
type Frame struct {
	Bytes    uint32
	AGPRs    int        // accumulation registers, which hold the first spills of a kernel
	Uses     mir.RegSet // all registers that the function itself touches
	Clobbers mir.RegSet // all that a call of it changes

	spills, saves uint32 // offsets
	wholeWave     []isa.Operand
	vectorSlots   int // those of the allocator; the spare ones follow
	scalarSlots   int
	savedVGPRs    []isa.Operand
	savedSGPRs    []isa.Operand
}

// Arrange lays the frame out. It returns how many more vector registers must be kept from the allocator for
// that to succeed, which is 0 if it has.
func (fr *Frame) Arrange(f *mir.Func, plan *abi.Func, vector, scalar regalloc.Result) (missing int) {
	*fr = Frame{vectorSlots: vector.Slots, scalarSlots: scalar.Slots, wholeWave: fr.wholeWave[:0], savedVGPRs: fr.savedVGPRs[:0], savedSGPRs: fr.savedSGPRs[:0]}
	fr.Uses = vector.Used.Union(scalar.Used)
	var byCalls mir.RegSet
	for i := range f.Calls {
		byCalls = byCalls.Union(f.Calls[i].Clobbers)
	}
	fr.Clobbers = fr.Uses.Union(byCalls)
	if !plan.IR.IsKernel() {
		fr.chooseSaved(plan)
	}

	needed, spareSlots := borrowed(f)
	needed += (scalar.Slots + len(fr.savedSGPRs) + f.Chip.WaveSize - 1) / f.Chip.WaveSize
	for _, taken := range [...]mir.RegSet{byCalls, {}} {
		for r := isa.V0; r < isa.V0+isa.Operand(plan.VGPRLimit) && len(fr.wholeWave) < needed; r++ {
			if !taken.Has(r) && !fr.Uses.Has(r) {
				fr.wholeWave = append(fr.wholeWave, r)
				fr.Uses.Add(r)
			}
		}
	}

	fr.savedVGPRs = slices.DeleteFunc(fr.savedVGPRs, func(r isa.Operand) bool { return slices.Contains(fr.wholeWave, r) })

	// A whole-wave register has a place for its caller's contents, and one for its own during a call.
	places := len(fr.savedVGPRs)
	if !plan.IR.IsKernel() || slices.ContainsFunc(fr.wholeWave, byCalls.Has) {
		places += len(fr.wholeWave) * (1 + min(len(f.Calls), 1))
	}
	fr.spills = ir.AlignUp(plan.FrameBytes, 4)
	slots := vector.Slots + spareSlots
	fr.AGPRs = min(slots, plan.AGPRLimit)
	fr.saves = fr.spills + 4*uint32(slots-fr.AGPRs)
	if fr.Bytes = fr.saves + 4*uint32(places); plan.HasCalls || plan.DynamicStack {
		fr.Bytes = ir.AlignUp(fr.Bytes, abi.StackAlign)
	}
	return needed - len(fr.wholeWave)
}

func (fr *Frame) chooseSaved(plan *abi.Func) {
	var saved mir.RegSet
	if !plan.Private {
		saved = fr.Clobbers.Minus(abi.Clobbered())
	}
	if plan.DynamicStack {
		saved.Add(abi.FramePointer)
	}
	for r := range saved.All() {
		if r.IsVGPR() {
			fr.savedVGPRs = append(fr.savedVGPRs, r)
		} else {
			fr.savedSGPRs = append(fr.savedSGPRs, r)
		}
	}
}

// savedAt returns the offset of the ith place for a saved vector register.
func (fr *Frame) savedAt(i int) uint32 { return fr.saves + 4*uint32(i) }
