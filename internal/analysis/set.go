// Package analysis answers questions about a function: its dominators and cycles, which values differ
// between lanes, which bits are known, and where addresses point. It changes nothing.
package analysis

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A Set holds the analyses of one function at a time. Each is computed when first asked for, into memory
// that is reused, so a result is valid only until the same analysis is computed again.
//
// Results on control flow follow Func.CFGVersion. Those on values stay until ValuesChanged; they can be asked
// about values that are newer than they are, and then answer with caution.
type Set struct {
	Func *ir.Func
	Chip *target.Chip // may be nil

	IgnoreScopes bool     // makes alias analysis do without !alias.scope and !noalias
	Observer     Observer // for the passes to tell; may be nil

	valid      results
	cfgVersion int

	search     search
	dominators DomTree
	frontiers  Frontiers
	cycles     Cycles
	users      Users
	uniformity Uniformity
	bits       bitTable
	addresses  addressTable
	places     placeTable
	objects    objectTable
	writes     writeTable
}

// results is a set of analyses.
type results uint16

const (
	haveSearch results = 1 << iota
	haveDominators
	haveFrontiers
	haveCycles
	haveUsers
	haveUniformity
	haveWrites
	haveBits
	haveAddresses
	havePlaces
	haveObjects

	onControlFlow = haveSearch | haveDominators | haveFrontiers | haveCycles
	onValuesAlone = haveBits | haveAddresses | havePlaces | haveObjects
)

// Reset turns the set to another function.
func (s *Set) Reset(f *ir.Func, chip *target.Chip) {
	s.Func, s.Chip, s.valid = f, chip, 0
}

// ValuesChanged drops the results that depend on instructions.
func (s *Set) ValuesChanged() { s.valid &= onControlFlow }

// stale reports whether a result must be computed, and takes it that the caller will.
func (s *Set) stale(r results) bool {
	if s.cfgVersion != s.Func.CFGVersion {
		s.cfgVersion = s.Func.CFGVersion
		s.valid &= onValuesAlone
	}
	was := s.valid
	s.valid |= r
	return was&r == 0
}

// Vendor returns the vendor of the chip or, without one, that of the module.
func (s *Set) Vendor() target.Vendor {
	if s.Chip != nil {
		return s.Chip.Vendor
	}
	return s.Func.Module.Vendor
}

// WaveSize returns the number of lanes in a wave or, without a chip, the most that there can be.
func (s *Set) WaveSize() int {
	if s.Chip != nil {
		return s.Chip.WaveSize
	}
	return 64
}
