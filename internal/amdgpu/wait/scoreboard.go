package wait

import "github.com/simtc/simtc/internal/amdgpu/isa"

// A scoreboard knows, at one point in the code, which operations may be unfinished and which registers
// they hold. Each counter numbers its operations as they issue.
type scoreboard struct {
	limits   isa.Waits
	issued   stamps // the last operation to issue
	finished stamps // the last operation known to have finished, with all before it
	lastHeld stamps // the last operation that holds a register
	holder   [isa.EndOfAGPRs]stamps
	holds    []hold // all since the start of the block
	flags    flags
}

type stamps [isa.NumCounters]int32

type hold struct {
	register isa.Operand
	counter  isa.Counter
	stamp    int32
}

// flags is a set of things that may be so.
type flags uint16

const (
	outstanding flags = 1 << (iota * isa.NumCounters) // << counter: an operation is unfinished
	unordered                                         // << counter: operations can finish out of order
	staleVCCZ                                         // the flag that s_cbranch_vccz tests differs from vcc
)

// A pendingRegister is a register that an operation holds at the start of a block.
type pendingRegister struct {
	register isa.Operand
	counter  isa.Counter
	later    uint8 // at least this many operations of the counter have issued since
}

var (
	noWaits      = isa.Waits{isa.NoWait, isa.NoWait, isa.NoWait, isa.NoWait, isa.NoWait}
	allButStores = isa.Waits{isa.StoreCount: isa.NoWait}
)

func strongest(a, b isa.Waits) isa.Waits {
	for c := range a {
		a[c] = min(a[c], b[c])
	}
	return a
}

// enter forgets everything, without clearing holder, and takes on the state at the start of a block.
func (s *scoreboard) enter(f flags, pending []pendingRegister) {
	s.flags, s.holds = f, s.holds[:0]
	for c := range isa.NumCounters {
		s.finished[c] = s.issued[c]
		s.issued[c] += int32(s.limits[c])
	}
	for _, p := range pending {
		s.hold(p.register, p.counter, s.issued[p.counter]-int32(p.later))
	}
}

// appendPending appends the registers that are held now.
func (s *scoreboard) appendPending(pending []pendingRegister) []pendingRegister {
	for _, h := range s.holds {
		if h.stamp > s.finished[h.counter] && s.holder[h.register][h.counter] == h.stamp {
			pending = append(pending, pendingRegister{h.register, h.counter, s.later(h.counter, h.stamp)})
		}
	}
	return pending
}

func (s *scoreboard) hold(register isa.Operand, c isa.Counter, stamp int32) {
	s.holder[register][c], s.lastHeld[c] = stamp, max(s.lastHeld[c], stamp)
	s.holds = append(s.holds, hold{register, c, stamp})
}

// later counts the operations after one, as far as s_waitcnt can tell them apart.
func (s *scoreboard) later(c isa.Counter, stamp int32) uint8 {
	return uint8(min(s.issued[c]-stamp, int32(s.limits[c]-1)))
}

// issue records an operation that holds some registers until it finishes.
func (s *scoreboard) issue(c isa.Counter, inOrder bool, held ...isa.Range) {
	s.issued[c]++
	s.flags |= outstanding << c
	if !inOrder {
		s.flags |= unordered << c
	}
	for _, r := range held {
		for register := r.First; register < r.End(); register++ {
			s.hold(register, c, s.issued[c])
		}
	}
}

func (s *scoreboard) holdsRegisters(c isa.Counter) bool { return s.lastHeld[c] > s.finished[c] }

// release returns the value that a counter must fall to before its operations let go of some registers.
func (s *scoreboard) release(c isa.Counter, ranges []isa.Range) uint8 {
	var last int32
	for _, r := range ranges {
		for register := r.First; register < r.End(); register++ {
			last = max(last, s.holder[register][c])
		}
	}
	switch {
	case last <= s.finished[c]:
		return isa.NoWait
	case s.flags&(unordered<<c) != 0:
		return 0
	}
	return s.later(c, last)
}

// wait records an s_waitcnt and returns the part of it that can have an effect.
func (s *scoreboard) wait(waits isa.Waits) isa.Waits {
	for c, count := range waits {
		switch {
		case s.flags&(outstanding<<c) == 0:
			waits[c] = isa.NoWait
		case count == 0:
			s.finished[c] = s.issued[c]
			s.flags &^= (outstanding | unordered) << c
		case count != isa.NoWait && s.flags&(unordered<<c) == 0:
			s.finished[c] = max(s.finished[c], s.issued[c]-int32(count))
		}
	}
	return waits
}
