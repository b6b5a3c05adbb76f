package ptx

import (
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
)

// A barrier counts warps. The threads of each first gather among themselves.
type barrier struct {
	arrived, expected int // warps; 0 expects all
	threads, yes      int // for a reduction
	waiting           []waiter
}

type waiter struct {
	*Warp
	lanes  exec.Mask
	result func(*barrier) uint64
}

func (o *opcode) barrier() {
	if o.class = control; o.has("warp") {
		o.need("sync")
		o.exchanges(true, func(*Warp, exec.Mask) {})
		return
	}
	o.ignore("cta")
	isAligned := o.has("aligned") || o.base == "bar"
	const arrive, reduce = 1, 2
	action := o.need("sync", "arrive", "red")
	o.slots = []slot{{typ: u32}, {typ: u32, optional: action != arrive}}
	outcome := func(*barrier) uint64 { return 0 }
	if action == reduce {
		mode := o.need("popc", "and", "or")
		o.slots = []slot{{role: result, typ: o.nextType(predicate | unsigned)}, o.slots[0], o.slots[1], {typ: pred}}
		outcome = func(b *barrier) uint64 {
			return [...]uint64{uint64(b.yes), arith.Bit(b.yes == b.threads), arith.Bit(b.yes > 0)}[mode]
		}
	}
	o.exchanges(false, func(w *Warp, lanes exec.Mask) {
		id, threads := w.source(lanes.First(), 0), w.source(lanes.First(), 1)
		if id >= uint64(len(w.barriers)) || threads%warpSize != 0 {
			exec.Fail(lanes.First(), "there is no barrier %d for %d threads", id, threads)
		}
		b := &w.barriers[id]
		if b.arrived, b.expected = b.arrived+1, int(threads/warpSize); action == reduce {
			b.threads, b.yes = b.threads+lanes.Count(), b.yes+w.holding(2, 1, lanes).Count()
		}
		if action != arrive {
			w.held, b.waiting = w.held|lanes, append(b.waiting, waiter{w, lanes, outcome})
		}
		w.showArrival(int(id), lanes, isAligned && threads == 0)
		w.tryRelease(int(id))
	})
}

func (w *Warp) showArrival(id int, lanes exec.Mask, expectsAll bool) {
	if p := w.view.Probe; w.isInterpreted() {
		p.Arrive(id, nil, lanes, expectsAll)
	} else if p != nil {
		for lane := range lanes.Lanes {
			t := &w.threads[lane]
			p.Arrive(id, step{t.frame.function, t.waitsAt}, 1<<lane, expectsAll)
		}
	}
}

func (bl *Block) tryRelease(id int) {
	b := &bl.barriers[id]
	if b.arrived < choose(b.expected == 0, bl.liveWarps, b.expected) {
		return
	}
	for _, w := range b.waiting {
		for lane := range w.lanes.Lanes {
			w.threads[lane].results[0] = w.result(b)
		}
		w.release(w.lanes)
	}
	*b = barrier{waiting: b.waiting[:0]}
	bl.Launch.Release(id)
}
