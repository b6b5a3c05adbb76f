// Package opt holds the passes that are the same for every target. Each is in a package of its own below
// this one, which gathers their scratch memory and knows which of them call for which others.
package opt

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg"
	"github.com/simtc/simtc/internal/opt/flow"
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
	normalizer cfg.Normalizer
}

// Simplify folds, rewrites and numbers values.
func (o *Optimizer) Simplify(s *analysis.Set, mode simplify.Mode) {
	o.simplifier.Run(s, mode)
	s.ValuesChanged()
}

// SimplifyFlow merges blocks and turns cheap branches into selects. It reports whether it did anything.
func (o *Optimizer) SimplifyFlow(s *analysis.Set) bool {
	defer s.ValuesChanged()
	return o.cleaner.Run(s)
}

// Promote moves allocas into registers. It reports whether it did anything.
func (o *Optimizer) Promote(s *analysis.Set, reach promote.Reach) bool {
	defer s.ValuesChanged()
	return o.promoter.Run(s, reach)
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

// Refine optimizes a function whose calls have been inlined.
func (o *Optimizer) Refine(s *analysis.Set) {
	o.Tidy(s)
	o.Promote(s, promote.Direct)
	o.Simplify(s, simplify.Memory)
	o.SimplifyFlow(s)
}

// PromoteArrays is Promote for when no more indices will become constant, with the clean-up that it needs.
func (o *Optimizer) PromoteArrays(s *analysis.Set) {
	if o.Promote(s, promote.Indexed) {
		o.Simplify(s, simplify.Values)
	}
}
