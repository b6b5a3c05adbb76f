package exec

// This file keeps the order in which waves are known to have done things: happens-before. Vector clocks would have
// an entry for every wave of the launch, and a histogram would copy them at each atomic. So a wave's past is a graph
// that only grows, at one node for each synchronization, and is searched when two accesses conflict.
//
// Every barrier, atomic and volatile access is taken to release and to acquire, and for the whole wave. That can hide
// a race, and cannot make one up.

// A history says that a wave's steps up to a time have happened, and all that is in two earlier histories.
type history struct {
	wave    *Probe // may be nil
	until   uint64
	earlier [2]*history
	made    uint64 // no step in it is later
	seen    uint64 // the last search that came here
}

// order is what a wave knows of it.
type order struct {
	history   *history
	known     map[*Probe]uint64 // what searches have found in the history
	converged uint64            // the steps of its own lanes before this are in order
	event     *event            // the current step, if that has accessed memory
	acquired  *event            // the last write that it has synchronized with
}

func (d *Debugger) join(own *history, wave *Probe, until uint64, theirs *history) *history {
	return &history{wave: wave, until: until, earlier: [2]*history{own, theirs}, made: d.now}
}

// Converge says that the lanes of the wave have met. The probe may be nil.
func (p *Probe) Converge() {
	if p != nil {
		p.converged = p.d.now
	}
}

// acquire makes all that came before a write come before the wave's next steps.
func (p *Probe) acquire(write *event) {
	switch {
	case write.wave == p:
		p.converged = max(p.converged, write.time)
	case write != p.acquired:
		p.history, p.acquired = p.d.join(p.history, write.wave, write.time, write.history), write
		p.event.history = p.history
	}
}

// follows reports whether an access of a lane is known to come after an earlier one.
func (p *Probe) follows(lane int, earlier *event, earlierLane int) bool {
	if earlier.wave == p {
		return lane == earlierLane || earlier.time < p.converged
	}
	return p.known[earlier.wave] >= earlier.time
}

// search adds to what the wave knows all of its history from a time on.
func (p *Probe) search(since uint64) {
	s := &p.d.shadows
	if s.searches++; p.known == nil {
		p.known = map[*Probe]uint64{}
	}
	for s.stack = append(s.stack[:0], p.history); len(s.stack) > 0; {
		h := s.stack[len(s.stack)-1]
		if s.stack = s.stack[:len(s.stack)-1]; h == nil || h.made < since || h.seen == s.searches {
			continue
		}
		h.seen, s.stack = s.searches, append(s.stack, h.earlier[:]...)
		p.known[h.wave] = max(p.known[h.wave], h.until)
	}
}
