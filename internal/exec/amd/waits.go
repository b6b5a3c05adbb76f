package amd

import (
	"fmt"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// A memory instruction owns its result registers until an s_waitcnt proves that it is done ("Vega" ISA,
// 4.4). Most finish in the order of their counter, so one is done when the counter may not exceed the
// number issued after it. Scalar loads, and flat accesses that reach LDS, finish in any order: only a
// wait for zero proves anything of them, and they prove nothing of others.

type ordering bool

const (
	inOrder  ordering = true
	anyOrder ordering = false
)

// A pending is an instruction that a counter counts.
type pending struct {
	in        *inst
	registers isa.Range
	doneAt    uint64 // modelled
	serial    uint64 // of the instruction in the launch
}

type waitState struct {
	counters [isa.NumCounters]struct{ inOrder, anyOrder []pending }
	owners   [isa.EndOfAGPRs]owners
	owned    int // the sum of those
}

// owners counts, in some bits for each counter, the pending instructions that own a register.
type owners uint64

const ownerBits = 64 / isa.NumCounters

func ownersOf(c isa.Counter) owners { return (1<<ownerBits - 1) << (ownerBits * c) }

func (s *waitState) reset() {
	for c := range isa.NumCounters {
		s.retire(c, 0)
	}
}

func (s *waitState) own(c isa.Counter, r isa.Range, delta int) {
	s.owned += delta * int(r.Count)
	for o := r.First; o < r.End(); o++ {
		s.owners[o] += owners(delta) << (ownerBits * c)
	}
}

// retire ends what a wait for that count proves to be done, and returns when the last of it was.
func (s *waitState) retire(c isa.Counter, count int) (doneAt uint64) {
	drop := func(queue *[]pending, n int) {
		for _, p := range (*queue)[:n] {
			s.own(c, p.registers, -1)
			doneAt = max(doneAt, p.doneAt)
		}
		*queue = append((*queue)[:0], (*queue)[n:]...)
	}
	counter := &s.counters[c]
	if len(counter.inOrder) > count {
		drop(&counter.inOrder, len(counter.inOrder)-count)
	}
	if count == 0 {
		drop(&counter.anyOrder, len(counter.anyOrder))
	}
	return doneAt
}

func (w *wave) waitForCounters(in *inst) error {
	for c, count := range in.Waits(w.chip) {
		if count != isa.NoWait {
			w.time = max(w.time, w.waits.retire(isa.Counter(c), int(count)))
		}
	}
	return nil
}

// issue starts a memory instruction, which owns its result from now on.
func (w *wave) issue(in *inst, c isa.Counter, order ordering, latency uint64) error {
	result := in.result()
	// Results that arrive in order may overwrite each other.
	conflicts := ^owners(0)
	isOrdered := order == inOrder && (c != isa.VMCount || !w.rules.loadsWriteUnordered)
	overlaps := func(p pending) bool { return p.registers.Overlaps(result) }
	if isOrdered && !slices.ContainsFunc(w.waits.counters[c].anyOrder, overlaps) {
		conflicts &^= ownersOf(c)
	}
	if err := w.checkOwners(in, isOverwritten, conflicts); err != nil {
		return err
	}
	w.hold(in, c, order, result, latency)
	return nil
}

// issueScalar starts a scalar load or a message.
func (w *wave) issueScalar(in *inst) error {
	return w.issue(in, w.counterOr(isa.ScalarCount, isa.LGKMCount), anyOrder, scalarLatency)
}

// storeCounter returns the counter of the vector memory instructions that have no result.
func (m *machine) storeCounter() isa.Counter { return m.counterOr(isa.StoreCount, isa.VMCount) }

// counterOr returns a counter, or the one that does its work on a chip that lacks it.
func (m *machine) counterOr(c, older isa.Counter) isa.Counter {
	if m.limits[c] == 0 {
		return older
	}
	return c
}

// result returns the first registers that an instruction writes, which may be none.
func (in *inst) result() isa.Range {
	if len(in.writes) == 0 {
		return isa.Range{}
	}
	return in.writes[0]
}

// hold counts an instruction, which owns the registers until it is done.
func (w *wave) hold(in *inst, c isa.Counter, order ordering, registers isa.Range, latency uint64) {
	counter, limit := &w.waits.counters[c], int(w.limits[c])
	queue := &counter.anyOrder
	if order == inOrder {
		queue = &counter.inOrder
		if len(*queue) == limit { // a full counter stalls the wave
			w.time = max(w.time, w.waits.retire(c, limit-1))
		}
	} else if registers.Count == 0 && len(*queue) > limit {
		return // it owns nothing, and waiting for those before it waits for it too
	}
	*queue = append(*queue, pending{in, registers, w.time + latency, w.stats.Instructions})
	w.waits.own(c, registers, 1)
}

// checkWaits faults on a register that a memory instruction still owns. An owner under expcnt only has
// yet to read it. The result of a memory instruction is checked when it is issued.
func (w *wave) checkWaits(in *inst) error {
	if w.waits.owned == 0 {
		return nil
	}
	if err := w.checkOwners(in, isRead, ^ownersOf(isa.ExpCount)); err != nil || in.unit >= scalarMemoryUnit {
		return err
	}
	return w.checkOwners(in, isOverwritten, ^owners(0))
}

// A use is what an instruction does to a register.
type use bool

const (
	isRead        use = false
	isOverwritten use = true
)

func (w *wave) checkOwners(in *inst, u use, conflicts owners) error {
	ranges := in.reads
	if u == isOverwritten {
		ranges = in.writes
	}
	for _, r := range ranges {
		for o := r.First; o < r.End(); o++ {
			if w.waits.owners[o]&conflicts != 0 {
				if err := w.missingWait(in, o, u, conflicts); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// missingWait names an owner of the register. It returns nil if they all keep to its other half.
func (w *wave) missingWait(in *inst, o isa.Operand, u use, conflicts owners) (err error) {
	verb, used := "read", in.halvesRead(o)
	if u == isOverwritten {
		verb, used = "overwritten", in.halvesWritten()
	}
	if !w.chip.Has(target.HalfRegisters) || !o.IsVGPR() {
		used = bothHalves
	}
	names := [...]string{isa.VMCount: "s_waitcnt vmcnt", isa.ExpCount: "s_waitcnt expcnt", isa.LGKMCount: "s_waitcnt lgkmcnt", isa.ScalarCount: "s_wait_kmcnt"}
	if w.chip.Generation >= target.GFX12 {
		names[isa.VMCount], names[isa.LGKMCount] = "s_wait_loadcnt", "s_wait_dscnt"
	}
	for c, name := range names {
		counter := &w.waits.counters[c]
		for _, p := range slices.Concat(counter.inOrder, counter.anyOrder) {
			if conflicts&ownersOf(isa.Counter(c)) != 0 && p.registers.Overlaps(isa.Range{First: o, Count: 1}) && used&p.in.halvesWritten() != 0 {
				err = fmt.Errorf("%s is %s before an %s has waited for %q", registerName(o), verb, name, w.text(p.in))
			}
		}
	}
	return err
}

func registerName(o isa.Operand) string {
	switch {
	case o.IsVGPR():
		return fmt.Sprintf("v%d", o-isa.V0)
	case o.IsAGPR():
		return fmt.Sprintf("a%d", o-isa.A0)
	case o == isa.VCC || o == isa.VCCHi:
		return "vcc"
	case o == isa.Exec || o == isa.ExecHi:
		return "exec"
	case o == isa.M0:
		return "m0"
	}
	return fmt.Sprintf("s%d", o)
}

// oldestWrite returns the first write to memory on a counter that may not be done yet, or nil.
func (s *waitState) oldestWrite(c isa.Counter) (oldest *pending) {
	for _, queue := range [...][]pending{s.counters[c].inOrder, s.counters[c].anyOrder} {
		i := slices.IndexFunc(queue, func(p pending) bool { return p.in.Op.Is(isa.Store|isa.Atomic) && p.in.Mods&isa.GDS == 0 })
		if i >= 0 && (oldest == nil || queue[i].serial < oldest.serial) {
			oldest = &queue[i]
		}
	}
	return oldest
}

// newest returns the last of the instructions that finish in order on a counter, or nil if all are done.
func (s *waitState) newest(c isa.Counter) *pending {
	if queue := s.counters[c].inOrder; len(queue) > 0 {
		return &queue[len(queue)-1]
	}
	return nil
}

// hasScalarLoad reports whether a scalar load may not be done yet.
func (s *waitState) hasScalarLoad() bool {
	return slices.ContainsFunc(s.counters[isa.LGKMCount].anyOrder, func(p pending) bool { return p.in.unit == scalarMemoryUnit })
}
