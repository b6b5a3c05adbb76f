package exec

import "fmt"

// NumBarriers is how many a work-group can have.
const NumBarriers = 16

// A meeting is the waves that have come to a barrier since it last completed.
type meeting struct {
	arrivals []arrival
	history  *history
}

type arrival struct {
	*Probe
	instruction any
	lanes       Mask
	expectsAll  bool
}

// Arrive says that lanes have come to a barrier, and whether it expects all threads of the work-group at this one
// instruction. If that is nil, it is that of the last Step. The probe may be nil.
func (p *Probe) Arrive(barrier int, instruction any, lanes Mask, expectsAll bool) {
	if p == nil || !p.d.Check {
		return
	}
	if instruction == nil {
		instruction = p.instruction
	}
	m := &p.d.barriers[barrier]
	if n := len(m.arrivals); n == 0 || m.arrivals[n-1].Probe != p {
		m.history = p.d.join(m.history, p, p.d.now, p.history)
	}
	m.arrivals = append(m.arrivals, arrival{p, instruction, lanes, expectsAll})
	p.Converge()
}

// Release says that a barrier has completed. The launch may have no debugger.
func (l *Launch) Release(barrier int) {
	d := l.Debugger
	if d == nil || len(d.barriers[barrier].arrivals) == 0 {
		return
	}
	m := &d.barriers[barrier]
	for i, a := range m.arrivals {
		if i == 0 || m.arrivals[i-1].Probe != a.Probe {
			a.history = d.join(a.history, nil, 0, m.history)
		}
	}
	if m.arrivals[0].expectsAll {
		d.checkAttendance(m.arrivals)
	}
	*m = meeting{arrivals: m.arrivals[:0]}
}

// checkAttendance wants all threads of the work-group at one instruction.
func (d *Debugger) checkAttendance(arrivals []arrival) {
	var first, elsewhere *arrival
	var present [MaxBlockSize / 32]Mask // by wave
	size, count := d.executor.WaveSize, 0
	for i := range arrivals {
		switch a := &arrivals[i]; {
		case a.lanes == 0:
		case first == nil || a.instruction == first.instruction:
			if first == nil {
				first = a
			}
			present[a.firstThread/size] |= a.lanes
			count += a.lanes.Count()
		case elsewhere == nil:
			elsewhere = a
		}
	}
	if first == nil || count >= d.block.Count() || !d.isNew(first.instruction, nil) {
		return
	}
	p := Problem{
		Kind: DivergentBarrier, Text: fmt.Sprintf("divergent barrier: it is reached by %d of the work-group's %d threads", count, d.block.Count()),
		Parties: []Party{first.party("waits", first.lanes.First(), first.instruction)},
	}
	if elsewhere != nil {
		p.Parties = append(p.Parties, elsewhere.party("waits at another", elsewhere.lanes.First(), elsewhere.instruction))
	} else {
		absent := 0
		for present[absent/size].Has(absent % size) {
			absent++
		}
		p.Text += fmt.Sprintf("; thread %v has ended or gone another way", d.block.At(absent))
	}
	d.report(first.instruction, nil, p)
}
