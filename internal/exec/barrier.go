package exec

// A Barrier is the barrier of a work-group. A wave signals it, and later waits until all the others have
// too; most instructions do both at once. A wave that ends is no longer waited for.
type Barrier struct {
	launch           *Launch
	members, arrived int
	phase            uint64 // how often it has completed
}

// A Ticket is what a wave knows of the barrier: the phase that its last signal waits for.
type Ticket uint64

// NewBarrier returns the barrier of a work-group of some waves.
func (l *Launch) NewBarrier(waves int) Barrier { return Barrier{launch: l, members: waves} }

// Signal notes that a wave has arrived, and reports whether it is the first. Its probe may be nil.
func (b *Barrier) Signal(p *Probe, lanes Mask) (t Ticket, isFirst bool) {
	if p != nil {
		p.Arrive(0, nil, lanes, !p.d.executor.runsOpenMP())
	}
	t, isFirst = Ticket(b.phase+1), b.arrived == 0
	b.arrived++
	b.complete()
	return t, isFirst
}

// Leave notes that a wave has ended.
func (b *Barrier) Leave(t Ticket) {
	if b.members--; !b.HasPassed(t) {
		b.arrived--
	}
	b.complete()
}

// HasPassed reports whether a wave can stop waiting.
func (b *Barrier) HasPassed(t Ticket) bool { return uint64(t) <= b.phase }

func (b *Barrier) complete() {
	if b.arrived >= b.members {
		b.arrived = 0
		b.phase++
		b.launch.Release(0)
	}
}
