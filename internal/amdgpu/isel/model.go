package isel

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// This file is the memory model: an access to a scope goes past the caches that serve less than it, a release
// first waits for what came before and writes it back, and an acquire drops what those caches hold.

// reach returns the index of an access's scope in the table of caches, unless no other wave is in it.
func (s *Selector) reach(a ir.Access) (scope int, otherWaves bool) {
	return scopeIndex(a.Scope), a.Scope < ir.Workgroup || a.Scope < ir.Wavefront && !s.groupIsOneWave()
}

// beforeAccess does what must precede a load, a store or an atomic, and gives the address its cache policy.
func (s *Selector) beforeAccess(v *ir.Value, a *address) {
	access, c := v.Access(), &s.caches
	if access.Ordering.Releases() || access.Failure == ir.SeqCst {
		s.synchronize(access, v.Op != ir.OpLoad, false)
	}
	var policy isa.Mods
	switch stores := bit(v.Op == ir.OpStore); {
	case access.Ordering > ir.UnorderedAtomic:
		if scope, otherWaves := s.reach(access); otherWaves {
			policy = [...]isa.Mods{c.update[scope], c.load[scope], c.store[scope]}[bit(v.Op == ir.OpLoad)+2*stores]
		}
		a.mods |= mir.Ordered
	case v.Has(ir.Volatile):
		policy, a.mods = c.volatile[stores], a.mods|mir.Ordered
	case v.Meta("nontemporal") != nil:
		policy = c.streaming[stores]
	case v.Op == ir.OpLoad && a.buffer == nil && s.facts.ReadOnly(v):
		a.mods |= mir.Unchanged
	}
	if a.format.IsVMEM() {
		if a.mods |= policy; v.Op != ir.OpLoad && s.mayOvertakeScalarLoad(v) {
			a.mods |= mir.AfterScalarLoads
		}
		// On gfx12 nothing may be in flight at a store to the system's scope (llc -mattr=help, "waits-before-system-scope-stores").
		if v.Op == ir.OpStore && access.Ordering == ir.NotAtomic && s.Chip.Set == target.RDNA4 && a.mods&isa.ScopeSystem == isa.ScopeSystem {
			s.await(isa.AwaitLoads | isa.AwaitStores | isa.AwaitScalar)
		}
	}
	if a.buffer == nil { // an offset says nothing of the object
		s.describe(v)
	}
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
		s.synchronize(access, false, true)
	case v.Has(ir.Volatile) && access.Ordering == ir.NotAtomic && a.format.IsVMEM():
		s.await([2]int32{isa.AwaitLoads, isa.AwaitStores}[bit(v.Op == ir.OpStore)])
	}
}

func (s *Selector) fence(a ir.Access) { s.synchronize(a, a.Ordering.Releases(), a.Ordering.Acquires()) }

// synchronize waits until the other threads of a scope can see the wave's accesses.
func (s *Selector) synchronize(a ir.Access, writeBack, invalidate bool) {
	scope, otherWaves := s.reach(a)
	if !otherWaves {
		s.ordered(mir.Fence, 0)
		return
	}
	perform := func(wanted bool, actions [2]cacheAction) {
		for _, action := range actions {
			if wanted && action.op != isa.Invalid {
				s.Begin(action.op).Mods = action.mods | mir.Ordered
			}
		}
	}
	perform(writeBack, s.caches.writeBack[scope])
	awaited := int32(isa.AwaitShared)
	if a.Scope < ir.Workgroup || s.caches.groupIsSpread {
		awaited |= isa.AwaitLoads | isa.AwaitStores
	}
	if writeBack { // after a release, another wave may overwrite what a scalar load has yet to read
		awaited |= isa.AwaitScalar
	}
	s.await(awaited)
	perform(invalidate, s.caches.invalidate[scope])
}

func (s *Selector) await(what int32) { s.ordered(isa.Await, what) }

func (s *Selector) groupIsOneWave() bool {
	return s.fn.IsKernel() && int(s.fn.MaxGroupSize()) <= s.Chip.WaveSize
}
