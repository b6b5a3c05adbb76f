//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakBytes reads ru_maxrss, which is in bytes on macOS and in KiB elsewhere (getrusage(2)).
func peakBytes(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // it has 32 bits on some systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
