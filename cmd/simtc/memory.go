package main

import (
	"runtime"
	"runtime/debug"
)

// firstPercent lets the heap grow to 256 MB before the collector first runs: the runtime scales its 4 MB by it.
const firstPercent = 6400

// delayCollection spares most compilations the collector, since they end before it has anything to gain.
// After the first collection the usual pace returns.
func delayCollection() {
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, debug.SetGCPercent(firstPercent))
}

// growStack makes the stack large enough for a compilation while it is nearly empty. To move a stack, the runtime
// reads the tables of every function on it, which are in pages that nothing else touches.
//
//go:noinline
func growStack(use bool) {
	if use {
		var frame [48 << 10]byte
		runtime.KeepAlive(&frame)
	}
}
