package main

import (
	"syscall"
	"unsafe"
)

const (
	hugePage    = 2 << 20
	heapStep    = 4 << 20 // Go's heap grows by multiples of this
	heapPage    = 8 << 10
	largeObject = 40 << 10 // it has pages of its own, which allocating it does not touch

	// advisedHeap is all that most modules need. More was slower in a virtual machine, whose host must back a huge
	// page that has lain idle, while small pages are reused at once.
	advisedHeap = 2 * heapStep

	// Below smallInput they save a few percent, and one that the host must back first doubles the time.
	smallInput = 128 << 10
)

var skipped []byte // a variable of the package, so that what it holds is on the heap

// adviseHugePages asks for the heap to go on in huge pages, which cost a tenth of what small ones do to touch.
//
// Advice holds only for what is mapped, and the runtime maps no more than it must. But it rounds up: an object that is
// a page longer than a number of steps, and does not fit, leaves the free end of the heap a step longer. Nobody
// touches these objects. If a runtime does otherwise, the advice is merely lost.
func adviseHugePages(inputBytes int) {
	if inputBytes < smallInput || skipped != nil {
		return
	}
	var end uintptr
	for size := heapStep; size <= advisedHeap; size += heapStep {
		end = skip(size + heapPage)
	}
	start := (end + hugePage - 1) &^ (hugePage - 1)
	skip(max(int(start-end), largeObject))
	for range hugePage / largeObject { // the pages that this thread has put by would be taken first
		if skip(largeObject) >= start {
			break
		}
	}
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, advisedHeap, syscall.MADV_HUGEPAGE)
}

// skip takes bytes from the heap, and returns their end.
func skip(size int) uintptr {
	skipped = make([]byte, size)
	return uintptr(unsafe.Pointer(&skipped[0])) + uintptr(size)
}
