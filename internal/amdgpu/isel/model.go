package isel

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// This file is the memory model (AMDGPUUsage, "Memory Model GFX6-GFX9"). A work-group shares one L1 cache
// and its vector accesses reach that in order, so within it only LDS needs waiting for. Beyond it, an access
// must bypass L1, a release must wait for everything, and an acquire must drop what L1 holds.

func leavesGroup(a ir.Access) bool { return a.Scope < ir.Workgroup }

func leavesWave(a ir.Access) bool { return a.Scope < ir.Wavefront }

// beforeAccess does what must precede a load, a store or an atomic, and gives the address its cache policy.
func (s *Selector) beforeAccess(v *ir.Value, a *address) {
	access := v.Access()
	if access.Ordering.Releases() || access.Failure == ir.SeqCst {
		s.drain(access)
	}
	cached := a.format.IsVMEM()
	switch {
	case v.Has(ir.Volatile) || access.Ordering > ir.UnorderedAtomic:
		a.mods |= mir.Ordered
		if cached && v.Op == ir.OpLoad && (v.Has(ir.Volatile) || leavesGroup(access)) {
			a.mods |= isa.GLC
		}
	case cached && v.Meta("nontemporal") != nil && v.IsPlainAccess():
		a.mods |= isa.GLC | isa.SLC
	case v.Op == ir.OpLoad && s.facts.ReadOnly(v):
		a.mods |= mir.Unchanged
	}
	if cached && v.Op != ir.OpLoad && s.mayOvertakeScalarLoad(v) {
		a.mods |= mir.AfterScalarLoads
	}
	s.describe(v)
}

// mayOvertakeScalarLoad reports whether a store could change what an earlier scalar load has yet to read.
func (s *Selector) mayOvertakeScalarLoad(store *ir.Value) bool {
	const window = 16
	if space := store.Args[0].Type.Space(); space != ir.GlobalSpace && space != ir.Flat {
		return false
	}
	return len(s.writtenLater) > window || slices.ContainsFunc(s.writtenLater, func(load *ir.Value) bool { return s.facts.MayAlias(load, store) })
}

// describe makes v the access that new instructions come from.
func (s *Selector) describe(v *ir.Value) {
	s.Source, s.Accesses = int32(len(s.Accesses)), append(s.Accesses, v)
}

func (s *Selector) afterAccess(v *ir.Value, a address) {
	s.Source = 0
	access := v.Access()
	switch {
	case v.Op != ir.OpStore && (access.Ordering.Acquires() || access.Failure.Acquires()):
		s.acquire(access)
	case v.Has(ir.Volatile) && access.Ordering == ir.NotAtomic && a.format.IsVMEM():
		s.wait(isa.Waits{0, isa.NoWait, isa.NoWait})
	}
}

func (s *Selector) fence(a ir.Access) {
	if a.Ordering.Acquires() {
		s.acquire(a)
	} else {
		s.drain(a)
	}
}

// drain waits until the other threads of a scope can see the wave's accesses.
func (s *Selector) drain(a ir.Access) {
	switch {
	case leavesGroup(a):
		s.wait(isa.Waits{0, isa.NoWait, 0})
	case leavesWave(a) && !s.groupIsOneWave():
		s.wait(isa.Waits{isa.NoWait, isa.NoWait, 0})
	default:
		s.Begin(mir.Fence).Mods = mir.Ordered
	}
}

func (s *Selector) acquire(a ir.Access) {
	if s.drain(a); leavesGroup(a) {
		s.Begin([2]isa.Op{isa.BufferWbinvl1, isa.BufferWbinvl1Vol}[bit(s.since(target.GFX7))]).Mods = mir.Ordered
	}
}

func (s *Selector) wait(w isa.Waits) {
	in := s.Begin(isa.SWaitcnt)
	in.Imm, in.Mods = w.Imm(s.Chip), mir.Ordered
}

func (s *Selector) groupIsOneWave() bool {
	return s.fn.IsKernel() && int(s.fn.MaxGroupSize()) <= s.Chip.WaveSize
}
