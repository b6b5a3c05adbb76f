package isa

import "github.com/simtc/simtc/internal/target"

// A Counter counts a wave's unfinished operations of some kinds.
type Counter uint8

// The counters.
const (
	VMCount     Counter = iota // vector memory (gfx12: loadcnt)
	ExpCount                   // exports, GDS, and on gfx6 the data of stores
	LGKMCount                  // LDS, GDS, scalar memory and messages (gfx12: dscnt)
	StoreCount                 // from gfx10, the vector memory instructions that return nothing (vscnt, storecnt)
	ScalarCount                // on gfx12, scalar memory and messages (kmcnt)
	NumCounters
)

// Waits holds, for each counter, the value that it must fall to.
type Waits [NumCounters]uint8

// NoWait stands in Waits for a counter that is not waited for.
const NoWait = 0xff

// NoWaits returns the Waits that wait for nothing.
func NoWaits() Waits { return Waits{NoWait, NoWait, NoWait, NoWait, NoWait} }

// The Imm of Await is a set of these: what must have completed. It is the same for all chips.
const (
	AwaitLoads  = 1 << iota // of vector memory, with the atomics that return and the invalidation of caches
	AwaitStores             // of vector memory, with the other atomics and the write-back of caches
	AwaitShared             // LDS and GDS
	AwaitScalar             // scalar memory
	AwaitAll    = AwaitLoads | AwaitStores | AwaitShared | AwaitScalar
)

// CounterLimits returns the greatest value of each counter, or zero if the chip lacks it. To wait for the
// greatest value is not to wait.
func CounterLimits(chip *target.Chip) Waits {
	switch {
	case chip.Generation < target.GFX9:
		return Waits{15, 7, 15}
	case chip.Generation == target.GFX9:
		return Waits{63, 7, 15}
	case chip.Generation < target.GFX12:
		return Waits{63, 7, 63, 63}
	}
	return Waits{63, 7, 63, 63, 31}
}

// Imm packs the operand of s_waitcnt, which holds the first three counters.
func (w Waits) Imm(chip *target.Chip) int32 {
	limits := CounterLimits(chip)
	count := func(c Counter) int32 { return int32(min(w[c], limits[c])) }
	if chip.Generation >= target.GFX11 {
		return count(VMCount)<<10 | count(LGKMCount)<<4 | count(ExpCount)
	}
	return count(VMCount)&15 | count(VMCount)>>4<<14 | count(ExpCount)<<4 | count(LGKMCount)<<8
}

// separateWaits holds gfx12's instruction for each counter.
var separateWaits = [NumCounters]Op{SWaitLoadcnt, SWaitExpcnt, SWaitDscnt, SWaitStorecnt, SWaitKmcnt}

// Append appends the fewest instructions that wait for the counters.
func (w Waits) Append(insts []Inst, chip *target.Chip) []Inst {
	limits := CounterLimits(chip)
	waits := func(c Counter) bool { return w[c] < limits[c] }
	if chip.Generation < target.GFX12 {
		if waits(VMCount) || waits(ExpCount) || waits(LGKMCount) {
			insts = append(insts, Inst{Op: SWaitcnt, Imm: w.Imm(chip)})
		}
		if waits(StoreCount) {
			insts = append(insts, Inst{Op: SWaitcntVscnt, Imm: int32(w[StoreCount])})
		}
		return insts
	}
	withShared := func(op Op, c Counter) {
		if waits(c) && waits(LGKMCount) {
			insts = append(insts, Inst{Op: op, Imm: int32(w[c])<<8 | int32(w[LGKMCount])})
			w[c], w[LGKMCount] = NoWait, NoWait
		}
	}
	withShared(SWaitLoadcntDscnt, VMCount)
	withShared(SWaitStorecntDscnt, StoreCount)
	for c, op := range separateWaits {
		if waits(Counter(c)) {
			insts = append(insts, Inst{Op: op, Imm: int32(w[c])})
		}
	}
	return insts
}

// Waits returns what an instruction with the Awaits trait waits for.
func (in *Inst) Waits(chip *target.Chip) Waits {
	w, n := NoWaits(), in.Imm
	switch {
	case in.Op == SWaitcnt && chip.Generation >= target.GFX11:
		w[VMCount], w[ExpCount], w[LGKMCount] = uint8(n>>10), uint8(n), uint8(n>>4)
	case in.Op == SWaitcnt:
		w[VMCount], w[ExpCount], w[LGKMCount] = uint8(n&15|n>>14&3<<4), uint8(n>>4), uint8(n>>8)
	case in.Op == SWaitcntVscnt:
		w[StoreCount] = uint8(n)
	case in.Op == SWaitLoadcntDscnt:
		w[VMCount], w[LGKMCount] = uint8(n>>8), uint8(n)
	case in.Op == SWaitStorecntDscnt:
		w[StoreCount], w[LGKMCount] = uint8(n>>8), uint8(n)
	}
	for c, limit := range CounterLimits(chip) {
		if in.Op == separateWaits[c] {
			w[c] = uint8(n)
		}
		if w[c] &= limit; w[c] == limit {
			w[c] = NoWait
		}
	}
	return w
}

// A Dependency is a field of the Imm of s_waitcnt_depctr (gfx12: s_wait_alu): a count of ALU work in flight.
// A field of all ones does not wait.
type Dependency int32

// The dependencies.
const (
	ScalarWritesSGPR Dependency = 0x0001 // sa_sdst
	VectorWritesVCC  Dependency = 0x0002 // va_vcc
	MemoryReadsVGPR  Dependency = 0x001c // vm_vsrc
	VectorReadsSGPR  Dependency = 0x0100 // va_ssrc
	VectorWritesSGPR Dependency = 0x0e00 // va_sdst
	VectorWritesVGPR Dependency = 0xf000 // va_vdst
)

// Imm returns the operand that waits until the dependencies are all zero.
func (d Dependency) Imm() int32 { return int32(int16(^d)) }
