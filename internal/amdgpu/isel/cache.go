package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// caches says how a generation's vector accesses get past the caches that do not serve a whole scope. The
// arrays are by scope: the system, the agent, and the work-group.
type caches struct {
	load, store, update   [3]isa.Mods
	writeBack, invalidate [3][2]cacheAction // before a release, and after an acquire
	volatile, streaming   [2]isa.Mods       // of loads and of stores

	// groupIsSpread says that the waves of a work-group do not share one queue to one cache.
	groupIsSpread bool
}

type cacheAction struct {
	op   isa.Op
	mods isa.Mods
}

func scopeIndex(s ir.Scope) int { return min(int(s), 1) + bit(s >= ir.Workgroup) }

// cachesOf follows AMDGPUUsage, "Memory Model", for chips that are not in tgsplit mode.
func cachesOf(chip *target.Chip) caches {
	type actions = [3][2]cacheAction
	const glc, slc, dlc = isa.GLC, isa.SLC, isa.DLC
	c := caches{load: [3]isa.Mods{glc, glc}, volatile: [2]isa.Mods{glc}, streaming: [2]isa.Mods{glc | slc, glc | slc}}
	l1, gl0, gl1 := cacheAction{op: isa.BufferWbinvl1Vol}, cacheAction{op: isa.BufferGl0Inv}, cacheAction{op: isa.BufferGl1Inv}
	switch chip.Set {
	case target.GCN1:
		c.invalidate = actions{{{op: isa.BufferWbinvl1}}, {{op: isa.BufferWbinvl1}}}
	case target.CDNA2:
		c.writeBack, c.invalidate = actions{{{op: isa.BufferWbl2}}}, actions{{{op: isa.BufferInvl2}, l1}, {l1}}
	case target.CDNA3, target.CDNA4:
		scopes := [3]isa.Mods{isa.SC0 | isa.SC1, isa.SC1, isa.SC0}
		c = caches{load: scopes, store: scopes, update: [3]isa.Mods{isa.SC1}, volatile: [2]isa.Mods{scopes[0], scopes[0]}, streaming: [2]isa.Mods{isa.NT, isa.NT}}
		for i, scope := range scopes[:2] {
			c.writeBack[i][0], c.invalidate[i][0] = cacheAction{isa.BufferWbl2, scope}, cacheAction{isa.BufferInv, scope}
		}
	case target.RDNA2:
		c = caches{load: [3]isa.Mods{glc | dlc, glc | dlc, glc}, volatile: [2]isa.Mods{glc | dlc}, streaming: [2]isa.Mods{slc, glc | slc}}
		c.invalidate = actions{{gl1, gl0}, {gl1, gl0}, {gl0}}
	case target.RDNA3:
		c = caches{load: [3]isa.Mods{glc, glc, glc}, volatile: [2]isa.Mods{glc | dlc, dlc}, streaming: [2]isa.Mods{slc | dlc, glc | slc | dlc}}
		c.invalidate = actions{{gl1, gl0}, {gl1, gl0}, {gl0}}
	case target.RDNA4:
		scopes := [3]isa.Mods{isa.ScopeSystem, isa.ScopeDevice, isa.ScopeEngine}
		c = caches{load: scopes, store: scopes, update: scopes, volatile: [2]isa.Mods{scopes[0], scopes[0]}, streaming: [2]isa.Mods{isa.NonTemporal, isa.NonTemporal}}
		c.writeBack[0][0] = cacheAction{isa.GlobalWb, scopes[0]}
		for i, scope := range scopes {
			c.invalidate[i][0] = cacheAction{isa.GlobalInv, scope}
		}
	default:
		c.invalidate = actions{{l1}, {l1}}
	}
	if c.groupIsSpread = chip.Generation >= target.GFX10; chip.Has(target.CUMode) {
		c.load[2], c.store[2], c.update[2], c.invalidate[2] = 0, 0, 0, [2]cacheAction{}
	}
	return c
}
