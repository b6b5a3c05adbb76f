package amd

import "github.com/simtc/simtc/internal/amdgpu/isa"

// showAccess tells the probe of an access. One that goes past the first cache is taken for atomic or volatile
// (AMDGPUUsage, "Memory Model").
func (w *wave) showAccess(in *inst, size uint64) {
	w.probe.Atomic = in.Op.Is(isa.Atomic) || in.unit == vectorMemoryUnit && w.bypassesCache(in)
	w.probe.Compares = in.transfer.compares
	for i, lane := range w.gathered.lanes {
		w.probe.Access(int(lane), w.gathered.addresses[i], size, in.transfer.access)
	}
}
