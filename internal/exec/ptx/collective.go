package ptx

import (
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// exchanges makes the operation one at which threads of a warp wait for each other: all of them, or the
// members that a last operand names. They may be at different instructions that have the same opcode.
// Once all have come, fn puts each thread's results in its thread.
func (o *opcode) exchanges(hasMembers bool, fn func(w *Warp, lanes exec.Mask)) {
	if hasMembers {
		o.slots = append(o.slots, slot{typ: u32})
	}
	o.flow, o.exchange = suspends, fn
	o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
		for lane := range lanes.Lanes {
			t := &w.threads[lane]
			if t.waitsAt, t.members = in, exec.FirstLanes(warpSize); hasMembers {
				t.members = exec.Mask(w.source(lane, len(in.sources)-1))
			}
			if !t.members.Has(lane) {
				exec.Fail(lane, "the thread is not among the members %#x", uint64(t.members))
			}
		}
		w.gathering |= lanes
		w.settle()
	}
}

// source returns a source of the instruction at which a thread waits.
func (w *Warp) source(lane, i int) uint64 {
	t := &w.threads[lane]
	return t.frame.get(t.waitsAt.sources[i], lane)
}

// settle does the exchanges to which all members have come.
func (w *Warp) settle() {
	for left := w.gathering; left != 0; {
		first := &w.threads[left.First()]
		var group exec.Mask
		for lane := range left.Lanes {
			if t := &w.threads[lane]; t.waitsAt.operation == first.waitsAt.operation && t.members == first.members {
				group |= 1 << lane
			}
		}
		if left &^= group; first.members&w.running&^group == 0 {
			if late := group & w.missed; late != 0 {
				exec.Fail(late.First(), "the thread missed an exchange in another branch; the interpreter cannot wait for it, but the emulator can")
			}
			w.gathering, w.missed = w.gathering&^group, w.missed|first.members&w.live&^group
			w.view.Probe.Converge()
			if first.waitsAt.exchange(w, group); group&w.held == 0 {
				w.release(group)
			}
		}
	}
}

// release gives threads their results, and lets them go on.
func (w *Warp) release(lanes exec.Mask) {
	w.held &^= lanes
	for lane := range lanes.Lanes {
		t := &w.threads[lane]
		for i, to := range t.waitsAt.results {
			t.frame.set(to, lane, t.results[i])
		}
	}
}

// holding returns the lanes in which source i is x.
func (w *Warp) holding(i int, x uint64, lanes exec.Mask) (equal exec.Mask) {
	for lane := range lanes.Lanes {
		equal |= exec.Mask(arith.Bit(w.source(lane, i) == x)) << lane
	}
	return equal
}

// shares builds an exchange with a result, and maybe a predicate, that fn computes for each thread.
func (o *opcode) shares(fn func(w *Warp, lane int, lanes exec.Mask) (x uint64, p bool), to typ, from ...typ) {
	o.takes(to, from...)
	o.slots[0].andPredicate = true
	o.exchanges(true, func(w *Warp, lanes exec.Mask) {
		for lane := range lanes.Lanes {
			x, p := fn(w, lane, lanes)
			w.threads[lane].results = [8]uint64{x, arith.Bit(p)}
		}
	})
}

func (o *opcode) acrossLanes() {
	if o.base == "activemask" {
		o.takes(o.nextType(untyped))
		o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
			for lane := range lanes.Lanes {
				w.frame.set(in.results[0], lane, uint64(lanes))
			}
		}
		return
	}
	switch o.need("sync"); o.base {
	case "shfl":
		o.shares(shuffle(o.need("up", "down", "bfly", "idx")), o.nextType(untyped), u32, u32, u32)
	case "vote":
		mode := o.need("all", "any", "uni", "ballot")
		o.shares(func(w *Warp, _ int, lanes exec.Mask) (uint64, bool) {
			yes := w.holding(0, 1, lanes)
			return [...]uint64{arith.Bit(yes == lanes), arith.Bit(yes != 0), arith.Bit(yes == lanes || yes == 0), uint64(yes)}[mode], false
		}, o.nextType(predicate|untyped), pred)
	case "match":
		all := o.need("any", "all") == 1
		o.shares(func(w *Warp, lane int, lanes exec.Mask) (uint64, bool) {
			same := w.holding(0, w.source(lane, 0), lanes)
			return uint64(choose(all && same != lanes, 0, same)), same == lanes
		}, u32, o.nextType(untyped))
	case "redux":
		o.reduction(o.nextType(untyped | integers))
	case "elect":
		o.shares(func(_ *Warp, lane int, lanes exec.Mask) (uint64, bool) {
			return uint64(lanes.First()), lane == lanes.First()
		}, u32)
	}
}

func shuffle(mode int) func(w *Warp, lane int, lanes exec.Mask) (uint64, bool) {
	return func(w *Warp, lane int, lanes exec.Mask) (uint64, bool) {
		b, c := int(w.source(lane, 1)%warpSize), int(w.source(lane, 2))
		segment := c >> 8 % warpSize
		start := lane & segment
		limit := start | c%warpSize&^segment
		from := [...]int{lane - b, lane + b, lane ^ b, start | b&^segment}[mode]
		inRange := choose(mode == 0, from >= limit, from <= limit)
		if from = choose(inRange, from, lane); !lanes.Has(from) {
			return uint64(exec.Garbage(uint32(from))), inRange
		}
		return w.source(from, 0), inRange
	}
}

func (o *opcode) reduction(t typ) {
	ops := [...]ir.Op{ir.OpUMin, ir.OpUMax, ir.OpAdd, ir.OpAnd, ir.OpOr, ir.OpXor}
	if t.kind == signed {
		ops[0], ops[1] = ir.OpSMin, ir.OpSMax
	}
	combine := like(ops[o.need("min", "max", "add", "and", "or", "xor")], t)
	o.shares(func(w *Warp, lane int, lanes exec.Mask) (uint64, bool) {
		total := w.source(lane, 0)
		for other := range (lanes &^ (1 << lane)).Lanes {
			total = combine(total, w.source(other, 0), 0, 0)
		}
		return total, false
	}, t, t)
}
