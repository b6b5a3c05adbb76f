package analysis

import "github.com/simtc/simtc/internal/ir"

// An Observer hears why the passes leave an access as it is.
type Observer interface {
	// Declined names the access that is in the way, if there is one.
	Declined(access *ir.Value, why Hindrance, obstacle *ir.Value)
}

// A Hindrance is why an access is not merged with its neighbour, or why the lanes of an atomic are not combined.
type Hindrance uint8

// The hindrances: first to merging, then to combining.
const (
	MayAlias Hindrance = 1 + iota
	Overlaps
	TooFarApart
	Misaligned

	ManyAddresses
	OneLane
	MayBePrivate
	Counted // it is volatile
	NoScan  // its operation or its type has no sum over lanes
	LanesOutOfStep
	Rounding
)
