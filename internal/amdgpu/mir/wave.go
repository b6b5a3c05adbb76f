package mir

import "github.com/simtc/simtc/internal/amdgpu/isa"

// A Wave is what depends on the number of lanes: a mask is one dword or two.
type Wave struct {
	MaskDwords              int
	Exec, NoLanes, AllLanes Pair
	Mask                    MaskOps
}

// MaskOps are the scalar instructions of the width of a mask.
type MaskOps struct {
	Mov, Not, And, Or, Xor, Andn2, Orn2, Nand, Nor, Xnor, Select, CmpLg isa.Op
	AndSaveexec, Andn1Saveexec, OrSaveexec                              isa.Op
}

// Ops32 and Ops64 are those of each width.
var (
	Ops32 = MaskOps{
		isa.SMovB32, isa.SNotB32, isa.SAndB32, isa.SOrB32, isa.SXorB32, isa.SAndn2B32, isa.SOrn2B32, isa.SNandB32, isa.SNorB32, isa.SXnorB32,
		isa.SCselectB32, isa.SCmpLgU32, isa.SAndSaveexecB32, isa.SAndn1SaveexecB32, isa.SOrSaveexecB32,
	}
	Ops64 = MaskOps{
		isa.SMovB64, isa.SNotB64, isa.SAndB64, isa.SOrB64, isa.SXorB64, isa.SAndn2B64, isa.SOrn2B64, isa.SNandB64, isa.SNorB64, isa.SXnorB64,
		isa.SCselectB64, isa.SCmpLgU64, isa.SAndSaveexecB64, isa.SAndn1SaveexecB64, isa.SOrSaveexecB64,
	}
)

func waveOf(lanes int) Wave {
	if lanes == 32 {
		return Wave{1, One(Physical(isa.Exec)), Const32(0), Const32(1<<32 - 1), Ops32}
	}
	return Wave{2, PhysicalPair(isa.Exec), Const64(0), Const64(1<<64 - 1), Ops64}
}

// WideMasks reports whether a mask has two dwords.
func (w *Wave) WideMasks() bool { return w.MaskDwords == 2 }

// MaskAt returns the mask with which a list of dwords ends.
func (w *Wave) MaskAt(words []Operand) (mask Pair) {
	copy(mask[:], words[len(words)-w.MaskDwords:])
	return mask
}
