package ptx

import (
	"github.com/simtc/simtc/internal/exec"
)

const (
	warpSize = 32

	turnLength = 1 << 15 // instructions, after which a warp gives way to the next
	patience   = 48      // polls, after which threads give way to the rest of their warp
)

// A Warp is 32 threads of a block.
type Warp struct {
	*Block
	index   int
	view    *exec.View
	threads [warpSize]thread

	live      exec.Mask // they have not exited
	running   exec.Mask // they have code to run; for the interpreter, only that of a snippet
	gathering exec.Mask // they wait for others at an exchange
	held      exec.Mask // they wait at a barrier
	tired     exec.Mask // they have polled for a long time, and come last
	missed    exec.Mask // an exchange in a snippet took them for exited
	polls     int

	// What is being executed.
	frame   *frame
	current *instruction
	active  exec.Mask
}

type thread struct {
	frame *frame
	place
	carry bool

	waitsAt *instruction
	members exec.Mask
	results [8]uint64 // of an exchange, until all are computed

	copies    []pendingCopy
	committed int // groups of them
}

func (w *Warp) thread(lane int) exec.Dim { return w.Launch.Block.At(w.index*warpSize + lane) }

func (w *Warp) ready() exec.Mask { return w.running &^ (w.gathering | w.held) }

func (w *Warp) send(lanes exec.Mask, fr *frame, to place) {
	for lane := range lanes.Lanes {
		w.threads[lane].frame, w.threads[lane].place = fr, to
	}
}

// Turn runs the warp for a while, and reports whether it has finished. A fault is an exec.Halt.
func (w *Warp) Turn() (finished bool) {
	for end := w.Stats.Instructions + turnLength; w.ready() != 0 && w.Stats.Instructions < end; {
		if w.ready()&^w.tired == 0 {
			w.tired = 0
		}
		lanes := w.first(w.ready() &^ w.tired)
		if w.runBlock(lanes); w.polls > patience {
			w.polls, w.tired = 0, w.tired|lanes
			break
		}
	}
	return w.running == 0
}

// first returns the threads that are furthest behind, together with all that are ready at the same place.
func (w *Warp) first(candidates exec.Mask) (lanes exec.Mask) {
	best := &w.threads[candidates.First()]
	for lane := range candidates.Lanes {
		if t := &w.threads[lane]; t.isBehind(best) {
			best = t
		}
	}
	for lane := range w.ready().Lanes {
		if t := &w.threads[lane]; t.frame == best.frame && t.place == best.place {
			lanes |= 1 << lane
		}
	}
	return lanes
}

func (t *thread) isBehind(other *thread) bool {
	switch {
	case t.frame != other.frame:
		return t.frame.depth > other.frame.depth
	case t.rank != other.rank:
		return t.rank < other.rank
	}
	return t.pc < other.pc
}

// runBlock runs threads until they may part, or meet others.
func (w *Warp) runBlock(lanes exec.Mask) {
	t := &w.threads[lanes.First()]
	w.frame = t.frame
	for pc, stops := t.pc, false; !stops; pc++ {
		in := &w.frame.code[pc]
		w.current, w.active = in, lanes
		exec.Check(exec.WholeWave, w.Budget.Check(w.Stats.Instructions))
		if stops = in.endsBlock || in.flow != continues; stops {
			w.send(lanes, w.frame, in.next)
		}
		if in.readsClock {
			for lane := range lanes.Lanes {
				w.frame.registers[clockRegister][lane] = w.Stats.Cycles
			}
		}
		if in.guard.register != zeroRegister || in.guard.add == 0 {
			w.active = w.frame.where(in.guard, 1, lanes)
		}
		if w.view.Probe != nil {
			w.runWatched(w.view.Probe, in)
		} else {
			w.runActive(in)
		}
	}
}

func (w *Warp) runWatched(p *exec.Probe, in *instruction) {
	if !w.isInterpreted() {
		p.Step(step{w.frame.function, in}, w.active)
		defer func(before uint64) { p.Spend(w.Stats.Cycles - before) }(w.Stats.Cycles)
	}
	p.Atomic, p.Compares = in.isAtomic, in.compares && !w.isInterpreted()
	w.runActive(in)
}

func (w *Warp) runActive(in *instruction) {
	if w.active != 0 {
		in.run(w, in, w.active)
	}
	s := w.Stats
	s.Instructions++
	s.Cycles += 1 + in.delay
	if in.polls {
		w.polls++
	}
	switch in.class {
	case arithmetic:
		s.VectorALU++
	case control:
		s.Control++
	case access:
		sectors := uint64(w.footprint.Sectors())
		passes, conflicts := w.footprint.Passes()
		s.Sectors += sectors
		s.BankConflicts += uint64(conflicts)
		s.Cycles += sectors + uint64(conflicts)
		*choose(sectors > 0, &s.VectorMemory, choose(passes > 0, &s.SharedMemory, &s.ScalarMemory))++
	}
}

// Exit ends threads. Nothing waits for them any longer.
func (w *Warp) Exit(lanes exec.Mask) {
	if lanes &= w.live; lanes == 0 {
		return
	}
	w.live, w.running = w.live&^lanes, w.running&^lanes
	if w.settle(); w.live == 0 {
		w.liveWarps--
		for i := range w.barriers {
			w.tryRelease(i)
		}
	}
}

// Live returns the threads that have not exited.
func (w *Warp) Live() exec.Mask { return w.live }
