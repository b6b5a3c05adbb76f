package exec

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A Debugger watches one launch at a time. Set what it is to do before, and ask for the results afterwards, also
// if the kernel has faulted.
type Debugger struct {
	Profile  bool           // count what each instruction does, for Hottest
	Check    bool           // look for data races and divergent barriers, for Problems
	Progress func(Progress) // if set, it is called every few milliseconds

	session
}

// Progress says how far a launch has come.
type Progress struct {
	Groups       uint64 // that have ended
	Instructions uint64
}

// An Executor is what a debugger must know of the interpreter or an emulator.
type Executor struct {
	Kernel   string
	Memory   *Memory
	Stats    *Stats
	WaveSize int

	// Machine code for AMD runs the lanes of a wave in step, and spells an atomic store as a plain one.
	IsAMDCode bool

	Describe func(instruction any) Place
}

// runsOpenMP reports whether the kernel has the name of a target region. The runtimes for those let waves meet at
// different barriers, and mix atomic loads and stores with other atomics.
func (e *Executor) runsOpenMP() bool { return strings.HasPrefix(e.Kernel, "__omp_offloading_") }

// A Place is an instruction, as a user can find it.
type Place struct {
	Function    string `json:"function"`
	Location    string `json:"location"` // an offset in the function, or a line
	Instruction string `json:"instruction"`
}

// A HotSpot is what one instruction has done, summed over the waves.
type HotSpot struct {
	Place
	Count         uint64 `json:"count"`
	Lanes         uint64 `json:"lanes"`  // that were active
	Cycles        uint64 `json:"cycles"` // modelled, with the time that it has waited; 0 on the interpreter
	Sectors       uint64 `json:"sectors"`
	BankConflicts uint64 `json:"bank_conflicts"`

	instruction any
}

type session struct {
	executor Executor
	block    Dim
	group    Dim
	ended    uint64   // work-groups
	probes   []*Probe // of the work-group
	now      uint64   // counts steps

	spots    []*HotSpot
	spotOf   map[any]*HotSpot
	problems []Problem
	reported map[[2]any]bool
	barriers [NumBarriers]meeting
	shadows  shadows
}

// Groups yields the launch's work-groups, and keeps its debugger informed.
func (l *Launch) Groups(e Executor) iter.Seq[Dim] {
	d := l.Debugger
	if d == nil {
		return l.Grid.All()
	}
	return func(yield func(Dim) bool) {
		d.session = session{executor: e, block: l.Block, spotOf: map[any]*HotSpot{}, reported: map[[2]any]bool{}}
		defer func() { d.shadows = shadows{} }()
		for d.group = range l.Grid.All() {
			if !yield(d.group) {
				return
			}
			for _, p := range d.probes {
				p.history, p.known, p.event, p.acquired = nil, nil, nil, nil
			}
			d.ended, d.probes, d.barriers, d.shadows.shared = d.ended+1, d.probes[:0], [NumBarriers]meeting{}, nil
		}
	}
}

// Hottest returns up to n instructions: those that took the most cycles, or else ran most often.
func (d *Debugger) Hottest(n int) []HotSpot {
	slices.SortStableFunc(d.spots, func(a, b *HotSpot) int { return cmp.Or(cmp.Compare(b.Cycles, a.Cycles), cmp.Compare(b.Count, a.Count)) })
	hottest := make([]HotSpot, min(max(n, 0), len(d.spots)))
	for i := range hottest {
		hottest[i] = *d.spots[i]
		hottest[i].Place = d.executor.Describe(hottest[i].instruction)
	}
	return hottest
}

// A Probe is told what one wave does.
type Probe struct {
	// The executor sets these after Step.
	Atomic   bool // the instruction's accesses are atomic or volatile
	Compares bool // it is a compare-and-swap in compiled code, where that may be the end of an atomic's loop

	d           *Debugger
	group       Dim
	firstThread int

	instruction        any
	spot               *HotSpot
	sectors, conflicts uint64 // the counters before the instruction
	order
}

// NewProbe returns the probe for the next wave of the current work-group, or nil if nothing is to be watched.
func (l *Launch) NewProbe() *Probe {
	d := l.Debugger
	if d == nil || !d.Profile && !d.Check {
		return nil
	}
	d.probes = append(d.probes, &Probe{d: d, group: d.group, firstThread: len(d.probes) * d.executor.WaveSize})
	return d.probes[len(d.probes)-1]
}

// Step comes before an instruction, which is given as any comparable value.
func (p *Probe) Step(instruction any, lanes Mask) {
	d := p.d
	d.now++
	if p.instruction, p.Atomic, p.Compares, p.event = instruction, false, false, nil; d.executor.IsAMDCode {
		p.Converge()
	}
	if !d.Profile {
		return
	}
	if p.spot = d.spotOf[instruction]; p.spot == nil {
		p.spot = &HotSpot{instruction: instruction}
		d.spotOf[instruction], d.spots = p.spot, append(d.spots, p.spot)
	}
	p.spot.Count++
	p.spot.Lanes += uint64(lanes.Count())
	p.sectors, p.conflicts = d.executor.Stats.Sectors, d.executor.Stats.BankConflicts
}

// Spend comes after an instruction, where there is a model of its cost.
func (p *Probe) Spend(cycles uint64) {
	if stats := p.d.executor.Stats; p.spot != nil {
		p.spot.Cycles += cycles
		p.spot.Sectors += stats.Sectors - p.sectors
		p.spot.BankConflicts += stats.BankConflicts - p.conflicts
	}
}

// Wait adds to the last instruction the cycles for which the wave has stood still after it.
func (p *Probe) Wait(cycles uint64) {
	if p.spot != nil {
		p.spot.Cycles += cycles
	}
}
