package main

import (
	"math"
	"runtime"
	"runtime/debug"
)

// firstCollection is the size to which the heap grows before the collector first runs.
const firstCollection = 256 << 20

// delayCollection spares most compilations the collector, since they end before it has anything to gain.
// After the first collection the usual pace returns.
func delayCollection() {
	percent := debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	runtime.AddCleanup(new([32]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, percent)
}
