package regalloc

import (
	"cmp"
	"math"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/slab"
)

// An interval is the positions, both included, between which a value or a web needs its slot.
type interval struct {
	index, slot int32
	start, end  int32
}

// assignSlots lets values share a slot if their intervals do not overlap.
func (a *Allocator) assignSlots() {
	if !a.anyDropped {
		return
	}
	intervals := a.makeIntervals()
	a.measureIntervals(intervals)
	byStart, byEnd := slices.Clone(intervals), slices.Clone(intervals)
	slices.SortStableFunc(byStart, func(x, y interval) int { return cmp.Compare(x.start, y.start) })
	slices.SortStableFunc(byEnd, func(x, y interval) int { return cmp.Compare(x.end, y.end) })
	var free []int32
	for _, it := range byStart {
		for ; byEnd[0].end < it.start; byEnd = byEnd[1:] {
			free = append(free, intervals[byEnd[0].index].slot)
		}
		if len(free) == 0 {
			free = append(free, int32(a.result.Slots))
			a.result.Slots++
		}
		intervals[it.index].slot, free = free[len(free)-1], free[:len(free)-1]
	}
	for v := range a.values {
		if known := &a.values[v]; known.spilled {
			known.slot = intervals[known.slot].slot
		}
	}
}

// makeIntervals leaves the index of each spilled value's interval in its slot.
func (a *Allocator) makeIntervals() []interval {
	a.findSharing()
	intervals := a.uses.intervals[:0]
	for v := range a.values {
		known := &a.values[v]
		if !known.spilled {
			continue
		}
		s := &a.sharings[a.rootOf(uint32(v))]
		if s.interval == 0 || s.contested {
			intervals = append(intervals, interval{index: int32(len(intervals)), start: math.MaxInt32})
			s.interval = int32(len(intervals))
		}
		known.slot = s.interval - 1
		a.result.Spills++
	}
	a.uses.intervals = intervals
	return intervals
}

func (a *Allocator) measureIntervals(intervals []interval) {
	cover := func(v uint32, start, end int32) {
		if known := &a.values[v]; known.spilled {
			it := &intervals[known.slot]
			it.start, it.end = min(it.start, start), max(it.end, end)
		}
	}
	a.eachUse(func(v uint32, position int32) { cover(v, position, position) })
	for i := range a.f.Blocks {
		b, start := &a.f.Blocks[i], a.starts[i]
		entered := [2]int32{start, start}
		if len(b.Preds) > 0 {
			entered = [2]int32{a.starts[b.Preds[0]+1] - 1, max(start, a.starts[b.Preds[len(b.Preds)-1]+1]-1)}
		}
		for _, v := range a.live.In(int32(i)) {
			cover(v, start, entered[1])
		}
		for _, phi := range b.Phis {
			if cover(phi.Def.Value, start, start); a.values[phi.Def.Value].inMemory {
				cover(phi.Def.Value, entered[0], entered[1])
			}
		}
		for j := range b.Insts {
			for _, def := range a.f.Defs(&b.Insts[j]) {
				if def.Kind == a.bank {
					cover(def.Value, start+int32(j), start+int32(j))
				}
			}
		}
	}
}

// A sharing is the state of the slot that the spilled members of a web would like to have in common.
type sharing struct {
	holder, block int32 // the member that is live, and in which block; both plus one
	interval      int32 // plus one
	contested     bool  // two members are live at once
}

// findSharing finds the webs that can do with one slot. That saves copying from slot to slot on the edges.
func (a *Allocator) findSharing() {
	a.sharings = slab.Zeroed(a.sharings, len(a.values))
	for i := range a.f.Blocks {
		b, block := &a.f.Blocks[i], int32(i)+1
		begin := func(v uint32) {
			if a.values[v].spilled {
				s := &a.sharings[a.rootOf(v)]
				s.holder, s.block, s.contested = int32(v)+1, block, s.contested || s.block == block
			}
		}
		for _, v := range a.live.In(int32(i)) {
			begin(v)
		}
		for _, phi := range b.Phis {
			begin(phi.Def.Value)
		}
		for j := range b.Insts {
			for _, arg := range a.f.Args(&b.Insts[j]) {
				if arg.Kind != a.bank || !arg.Has(mir.Dies) || !a.values[arg.Value].spilled {
					continue
				}
				if s := &a.sharings[a.rootOf(arg.Value)]; s.holder == int32(arg.Value)+1 {
					s.block = 0
				}
			}
			for _, def := range a.f.Defs(&b.Insts[j]) {
				if def.Kind == a.bank {
					begin(def.Value)
				}
			}
		}
	}
}
