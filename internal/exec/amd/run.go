// Package amd emulates AMD's chips. It runs the bytes of a code object from any compiler, and is stricter
// than hardware: what would work only by luck is a fault. docs/emulator.md lists the checks.
//
// Work-groups run one after another, and their waves take turns. An instruction is decoded when it is
// first reached, into a form that holds its semantics and all that the checks need. Every instruction
// takes effect at once; waits.go and hazards.go then know what real hardware would not have finished.
package amd

import (
	"context"
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// A machine is the state of one launch.
type machine struct {
	object  *Object
	kernel  string
	chip    *target.Chip
	rules   *behaviour
	decoder *isa.Decoder
	launch  *exec.Launch
	budget  exec.Budget

	size     int // of a wave
	allLanes exec.Mask
	limits   isa.Waits

	hazardRules      []*hazard
	hazardEvents     uint16 // a bit for each that those look for
	checksForwarding bool

	descriptor descriptor
	dispatch   exec.Dispatch
	memory     exec.Memory
	image      exec.Region
	code       map[uint64]*inst // by offset in the image
	used       registerUse

	group       exec.Dim
	waves       []wave
	shared, gds []byte
	scalarCache scalarCache

	barrier             exec.Barrier
	signalledAt         [2]uint64 // the latest signal of the last two barriers, in modelled time
	writes              writeLog
	hasUnreleasedShared bool

	stats exec.Stats
	model model

	// Room for the instruction that is running.
	operands  [3]values
	results   [2]values
	addresses values
	gathered  gathered
	batch     batch
	footprint exec.Footprint
}

// Run launches a kernel and waits for it. If the kernel faults, the error is an *exec.Fault.
func (o *Object) Run(ctx context.Context, launch exec.Launch) (exec.Stats, error) {
	m, err := o.prepare(ctx, &launch)
	if err != nil {
		return exec.Stats{}, err
	}
	executor := exec.Executor{Kernel: m.kernel, Memory: &m.memory, Stats: &m.stats, WaveSize: m.size, IsAMDCode: true, Describe: m.describe}
	for m.group = range launch.Groups(executor) {
		if err := m.runGroup(); err != nil {
			return m.stats, err
		}
	}
	m.stats.Cycles, m.stats.Occupancy = m.estimate()
	return m.stats, nil
}

func (o *Object) prepare(ctx context.Context, launch *exec.Launch) (*machine, error) {
	names := make([]string, len(o.kernels))
	for i, k := range o.kernels {
		names[i] = k.Name
	}
	index, err := launch.Find(names)
	if err != nil {
		return nil, err
	}
	m := &machine{
		object: o, kernel: names[index], launch: launch, budget: launch.Budget(ctx), code: map[uint64]*inst{},
		writes: writeLog{pages: map[uint64]*stampPage{}}, scalarCache: scalarCache{regions: map[*exec.Region][]uint32{}},
	}
	if m.image, err = o.instantiate(&m.memory); err != nil {
		return nil, err
	}
	k, d := o.kernels[index], &m.descriptor
	m.setChip(configure(*o.Chip, m.image.Data[k.descriptor:]))
	if err := d.read(m.image.Data, k.descriptor, m.chip, m.rules); err != nil {
		return nil, fmt.Errorf("the descriptor of @%s %w", k.Name, err)
	}
	k.SharedBytes, k.SharedLimit, k.PrivateBytes = d.sharedBytes, uint32(m.chip.SharedBytes), d.privateBytes
	if m.dispatch, err = launch.Dispatch(&k.Kernel, &m.memory, o.version); err != nil {
		return nil, err
	}
	m.trimKernarg()
	m.shared = make([]byte, m.dispatch.SharedBytes)
	m.waves = make([]wave, (launch.Block.Count()+m.size-1)/m.size)
	if m.residentGroups() == 0 {
		return nil, fmt.Errorf("cannot launch @%s: a block of %d threads with %d vector registers each does not fit on a compute unit",
			k.Name, launch.Block.Count(), d.vgprs+d.agprs)
	}
	return m, nil
}

func (m *machine) setChip(chip *target.Chip) {
	m.chip, m.rules, m.decoder = chip, behaviourOf(chip), isa.NewDecoder(chip)
	m.size, m.allLanes, m.limits = chip.WaveSize, exec.FirstLanes(chip.WaveSize), isa.CounterLimits(chip)
	m.selectHazards()
}

func (m *machine) runGroup() error {
	entry := m.fetch(m.descriptor.entry)
	exec.FillGarbage(m.shared)
	m.scalarCache.invalidate()
	m.writes.reset(m.stats.Instructions)
	m.barrier, m.signalledAt, m.hasUnreleasedShared = m.launch.NewBarrier(len(m.waves)), [2]uint64{}, false
	for i := range m.waves {
		m.waves[i].start(m, i, entry)
		m.waves[i].probe = m.launch.NewProbe()
	}
	for {
		finished, latest := 0, uint64(0)
		for i := range m.waves {
			w := &m.waves[i]
			if err := w.takeTurn(); err != nil {
				return err
			}
			finished += int(bit(w.state == ended))
			latest = max(latest, w.time)
		}
		if finished == len(m.waves) {
			m.stats.Waves += uint64(len(m.waves))
			m.model.addGroup(latest)
			return nil
		}
	}
}

// takeTurn runs the wave for a while only, since it may be spinning on what another wave has to do.
func (w *wave) takeTurn() error {
	const turn = 1 << 12
	arrived := w.time
	if w.leaveBarrier(); w.probe != nil && w.time != arrived {
		w.probe.Wait(w.time - arrived)
	}
	for n := 0; n < turn && w.state == running; n++ {
		in, before := w.next, w.time
		if w.probe != nil {
			w.probe.Step(in, w.active())
		}
		if err := w.step(in); err != nil {
			return w.fault(in, err)
		}
		if w.probe != nil {
			w.probe.Spend(w.time - before)
		}
	}
	return nil
}

func (w *wave) step(in *inst) (err error) {
	if in.run == nil {
		if err := w.decode(in); err != nil {
			return err
		}
	}
	if err := w.budget.Check(w.stats.Instructions); err != nil {
		return err
	}
	w.next = in.next
	if in.isIndexed || w.mode&gprIndexMode != 0 {
		if in, err = w.indexed(in); err != nil {
			return err
		}
	}
	if err := w.checkWaits(in); err != nil {
		return err
	}
	if err := w.checkHazards(in); err != nil {
		return err
	}
	w.stats.Instructions++
	*in.counter++
	if w.readyAt != nil && in.unit == vectorUnit {
		w.awaitOperands(in)
	}
	w.time += in.cycles
	w.model.busy[in.unit] += in.cycles
	return in.run(w, in)
}

// A laneError is an error of one thread, and not of its whole wave.
type laneError struct {
	error
	lane int
}

func (w *wave) fault(in *inst, err error) error {
	lane := w.active().First()
	if e, ok := err.(laneError); ok { //nolint:errorlint // It is never wrapped.
		lane, err = e.lane, e.error
	}
	return &exec.Fault{Place: w.describe(in), Group: w.group, Thread: w.launch.Block.At(w.index*w.size + lane), Err: err}
}

func (m *machine) describe(instruction any) exec.Place {
	in := instruction.(*inst)
	f := m.object.functionAt(in.offset)
	return exec.Place{Function: f.name, Location: fmt.Sprintf("%s+%#x", f.name, in.offset-f.offset), Instruction: m.text(in)}
}
