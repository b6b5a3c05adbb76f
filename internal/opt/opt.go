// Package opt holds the passes that are the same for every target. Each is in a package of its own below
// this one, which gathers their scratch memory and knows which of them call for which others.
package opt

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg"
	"github.com/simtc/simtc/internal/opt/flow"
	"github.com/simtc/simtc/internal/opt/loop"
	"github.com/simtc/simtc/internal/opt/memory"
	"github.com/simtc/simtc/internal/opt/motion"
	"github.com/simtc/simtc/internal/opt/promote"
	"github.com/simtc/simtc/internal/opt/simplify"
)

// An Optimizer runs passes on one function at a time. Each leaves the function swept and the analyses valid.
type Optimizer struct {
	simplifier simplify.Simplifier
	cleaner    flow.Cleaner
	promoter   promote.Promoter
	mover      motion.Mover
	loops      loop.Transformer
	packer     memory.Packer
	normalizer cfg.Normalizer
}

// Simplify folds, rewrites and numbers values.
func (o *Optimizer) Simplify(s *analysis.Set, mode simplify.Mode) {
	o.simplifier.Run(s, mode)
	s.ValuesChanged()
}

// SimplifyFlow merges blocks and turns cheap branches into selects. It reports whether it did anything.
func (o *Optimizer) SimplifyFlow(s *analysis.Set) bool {
	return changed(s, o.cleaner.Run(s))
}

// Promote moves allocas into registers. It reports whether it did anything.
func (o *Optimizer) Promote(s *analysis.Set, reach promote.Reach) bool {
	return changed(s, o.promoter.Run(s, reach))
}

// Hoist moves invariants out of loops.
func (o *Optimizer) Hoist(s *analysis.Set) {
	o.normalizer.SimplifyLoops(s)
	o.mover.Hoist(s)
	s.ValuesChanged()
}

// Sink moves instructions into the branches that use them.
func (o *Optimizer) Sink(s *analysis.Set) {
	o.mover.Sink(s)
	s.ValuesChanged()
}

// Tidy brings code that a front end wrote, or that was just copied, into plain SSA form.
func (o *Optimizer) Tidy(s *analysis.Set) {
	// Promoting a variable that held an address can free what it pointed to.
	if o.Promote(s, promote.Direct) {
		o.Promote(s, promote.Direct)
	}
	o.Simplify(s, simplify.Values)
	o.SimplifyFlow(s)
}

// mostLevels bounds the depth of a nest of loops that is unrolled.
const mostLevels = 6

// Unroll replaces the loops that constants bound by straight code, and promotes the arrays that they indexed.
func (o *Optimizer) Unroll(s *analysis.Set) {
	for level := 0; level < mostLevels && changed(s, o.loops.Unroll(s)); level++ {
		o.Simplify(s, simplify.Values)
		if o.Promote(s, promote.Direct) {
			o.Simplify(s, simplify.Values)
		}
		o.SimplifyFlow(s)
	}
}

// Rotate moves the tests of loops to their ends.
func (o *Optimizer) Rotate(s *analysis.Set) {
	if changed(s, o.loops.Rotate(s)) {
		o.Simplify(s, simplify.Values)
	}
	o.SimplifyFlow(s)
}

// KeepInRegisters holds in registers what loops store to in every iteration.
func (o *Optimizer) KeepInRegisters(s *analysis.Set) {
	if changed(s, o.loops.KeepInRegisters(s)) {
		o.Promote(s, promote.Direct)
	}
}

// UnrollPartly makes small loops do several iterations at a time.
func (o *Optimizer) UnrollPartly(s *analysis.Set) {
	if changed(s, o.loops.UnrollPartly(s)) {
		o.SimplifyFlow(s)
		o.Rotate(s)
	}
}

// Reduce shortens loops from which invariants have been hoisted, by new counters and by regrouping.
func (o *Optimizer) Reduce(s *analysis.Set, mode simplify.Mode) {
	if len(s.Cycles().All) == 0 {
		return
	}
	reduced := changed(s, o.loops.Reduce(s))
	if changed(s, o.mover.Regroup(s)) || reduced {
		o.Simplify(s, mode)
		o.Hoist(s)
		changed(s, reduced && o.loops.MergeCounters(s))
	}
}

// RemoveDeadStores removes the stores that nothing reads.
func (o *Optimizer) RemoveDeadStores(s *analysis.Set) { changed(s, o.packer.RemoveDeadStores(s)) }

// ShareAllocas puts allocas that are never alive together into the same memory.
func (o *Optimizer) ShareAllocas(s *analysis.Set) {
	o.packer.ShareAllocas(s)
	s.ValuesChanged()
}

// changed passes on what a pass reports, and tells the analyses. A pass that reports nothing may
// still have brought loops into normal form.
func changed(s *analysis.Set, did bool) bool {
	s.ValuesChanged()
	return did
}

// Refine does what is worth doing to a function before it is copied into its callers.
func (o *Optimizer) Refine(s *analysis.Set) {
	o.Tidy(s)
	o.Unroll(s)
}

// PromoteArrays is Promote for when no more indices will become constant, with the clean-up that it needs.
func (o *Optimizer) PromoteArrays(s *analysis.Set) {
	if o.Promote(s, promote.Indexed) {
		o.Simplify(s, simplify.Values)
	}
}
