package explain

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// A wave predicts the addresses and the conditions of the first wave of a work-group.
//
// Address analysis splits an address into a sum, of which uniformity picks the terms that differ between lanes. But
// those are seldom the bare id: they are id%16, id^j or id*width. So they are computed, lane by lane. What is not
// known but uniform, such as an argument, is guessed, once round and once odd, and each guess is followed for the
// first trips of all loops. What holds in every such trial is taken to hold always. What a lane loads from an
// address of its own stays unknown.
//
// The cost is linear in the values that addresses and conditions depend on.
type wave struct {
	facts  *analysis.Set
	block  exec.Dim
	lanes  int
	trials [guesses * trips]trial
	active []exec.Mask // by block
	exact  []bool      // by value: on the first trip it depends on no guess
}

const guesses, trips = 2, 3

// A row is a value in each lane, or one for them all, or nil if it is unknown.
type row []uint64

func (r row) at(lane int) uint64 { return r[min(lane, len(r)-1)] }

func simulate(facts *analysis.Set, block exec.Dim) *wave {
	f := facts.Func
	w := &wave{facts: facts, block: block, lanes: min(facts.WaveSize(), block.Count()), exact: make([]bool, f.NumValues())}
	wanted := w.findWanted()
	for i := range w.trials {
		t := &w.trials[i]
		if *t = (trial{wave: w, isOdd: i >= trips, rows: make([]row, f.NumValues())}); i%trips != 0 {
			t.previous = &w.trials[i-1]
		}
		for _, v := range wanted {
			t.rows[v.ID] = t.compute(v)
		}
	}
	for _, v := range wanted {
		w.exact[v.ID] = w.isExact(v)
	}
	w.findActive()
	return w
}

// findWanted returns the values that addresses and conditions depend on, in order.
func (w *wave) findWanted() (wanted []*ir.Value) {
	order, isWanted := w.facts.Cycles().Order, make([]bool, len(w.exact))
	var work []*ir.Value
	for v := range instructions(order) {
		if v.Op.IsAccess() || v.Op == ir.OpCondBr {
			work = append(work, v.Args[0])
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		if work = work[:len(work)-1]; !isWanted[v.ID] {
			isWanted[v.ID], work = true, append(work, v.Args...)
		}
	}
	for v := range instructions(order) {
		if isWanted[v.ID] {
			wanted = append(wanted, v)
		}
	}
	return wanted
}

func (w *wave) isExact(v *ir.Value) bool {
	if isThreadID(v) {
		return true
	}
	return len(v.Args) > 0 && !v.Op.Any(ir.Reads|ir.Writes) && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool {
		isLater := v.Op == ir.OpPhi && arg.Block != nil && !w.precedes(arg.Block, v.Block)
		return arg.Op != ir.OpConst && !w.exact[arg.ID] && !isLater
	})
}

func isThreadID(v *ir.Value) bool {
	return ir.OpWorkitemIDX <= v.Op && v.Op <= ir.OpWorkitemIDZ || v.Op == ir.OpLaneID || v.Op == ir.OpMbcntLo
}

func (w *wave) precedes(a, b *ir.Block) bool {
	return w.facts.Cycles().Position(a) < w.facts.Cycles().Position(b)
}

// findActive follows the tests that need no guess, such as id == 0. An edge that no lane of this wave takes is for
// other waves or other trips, and is given all the lanes.
func (w *wave) findActive() {
	cycles := w.facts.Cycles()
	w.active = make([]exec.Mask, w.facts.Func.NumBlocks())
	w.active[cycles.Order[0].ID] = exec.FirstLanes(w.lanes)
	for _, b := range cycles.Order {
		for i, e := range b.Succs {
			lanes := w.active[b.ID]
			if c := cycles.Of(b); c != nil && !c.Contains(e.Block) {
				lanes = w.active[c.Header.ID]
			} else if taken := lanes & w.taking(b, i); taken != 0 {
				lanes = taken
			}
			if w.precedes(b, e.Block) {
				w.active[e.Block.ID] |= lanes
			}
		}
	}
}

func (w *wave) taking(b *ir.Block, succ int) (lanes exec.Mask) {
	if end := b.Terminator(); end.Op == ir.OpCondBr && w.exact[end.Args[0].ID] {
		for lane, holds := range w.trials[0].get(end.Args[0], b) {
			lanes |= exec.Mask(holds^uint64(succ)) << lane
		}
		if len(w.trials[0].get(end.Args[0], b)) > 1 {
			return lanes
		}
	}
	return 0
}

// each makes a row, which is short if the lanes agree.
func (w *wave) each(lanes int, value func(lane int) uint64) row {
	r := make(row, lanes)
	for lane := range r {
		r[lane] = value(lane)
	}
	if slices.Min(r) == slices.Max(r) {
		return row{r[0]}
	}
	return r
}
