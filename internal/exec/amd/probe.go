package amd

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// showAccess tells the probe of an access. One that goes past the first cache is taken for atomic or volatile
// (AMDGPUUsage, "Memory Model").
func (w *wave) showAccess(in *inst, lanes exec.Mask, size uint64) {
	bypass := isa.GLC | isa.SC1
	if w.chip.Generation >= target.GFX12 {
		bypass = isa.ScopeSystem
	}
	w.probe.Atomic = in.Op.Is(isa.Atomic) || in.unit == vectorMemoryUnit && in.Mods&bypass != 0
	for lane := range lanes.Lanes {
		w.probe.Access(lane, w.addresses[lane], size, in.transfer.access)
	}
}
