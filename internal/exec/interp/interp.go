// Package interp runs IR as it is, before or after any pass, as LangRef defines it.
//
// Work-groups run one after another. The waves of a work-group take turns, so they can wait for each other
// at a barrier or in a loop. A wave runs each instruction for all of its active lanes, and lanes that a
// branch has parted meet again as early as they can.
//
// Undefined behaviour that is cheap to see is a fault: an access that is out of bounds or less aligned than
// it claims, a division by zero, unreachable. Poison is not tracked; undef, poison and unwritten memory hold
// garbage. Shared and private memory are checked as a whole, not variable by variable.
package interp

import (
	"context"
	"iter"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/ptx"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A machine is the state of a launch.
type machine struct {
	module   *ir.Module
	types    *ir.Types
	launch   *exec.Launch
	kernel   *ir.Func
	chip     *target.Chip
	waveSize int
	watcher  func(Touch)

	memory      exec.Memory
	dispatch    exec.Dispatch
	staticBytes uint32              // of shared memory
	addresses   []uint64            // by global
	callees     map[uint64]*ir.Func // by address

	functions []*function // by global
	layouts   map[ir.Type][]cell
	rows      int   // allocated so far
	scratch   []row // for one instruction

	barrier exec.Barrier
	budget  exec.Budget
	stats   exec.Stats
	grid    ptx.Grid // for NVIDIA
}

// Run launches a kernel of the module, on the chip and with the wave size that its attributes imply.
// It does not change the module.
func Run(ctx context.Context, m *ir.Module, launch exec.Launch) (exec.Stats, error) {
	return RunAs(ctx, m, launch, nil)
}

// RunAs is Run with the wave size and the number formats of a chip, unless that is nil.
func RunAs(ctx context.Context, module *ir.Module, launch exec.Launch, chip *target.Chip) (exec.Stats, error) {
	return Watch(ctx, module, launch, chip, nil)
}

func (m *machine) run(ctx context.Context) (_ exec.Stats, err error) {
	launch := m.launch
	if m.kernel, err = FindKernel(m.module, launch); err != nil {
		return exec.Stats{}, err
	}
	if m.chip == nil {
		m.chip = m.kernel.ImpliedChip()
	}
	m.types, m.waveSize, m.budget = &m.module.Types, m.chip.WaveSize, launch.Budget(ctx)
	if err := m.load(); err != nil {
		return exec.Stats{}, err
	}
	m.grid = ptx.Grid{Launch: launch, Stats: &m.stats, Budget: &m.budget}
	shared := make([]byte, m.dispatch.SharedBytes)
	for group := range launch.Groups(exec.Executor{Kernel: m.kernel.Name, Memory: &m.memory, Stats: &m.stats, WaveSize: m.waveSize, Describe: m.describe}) {
		exec.FillGarbage(shared)
		if err = m.runGroup(group, shared); err != nil {
			break
		}
	}
	return exec.Stats{Instructions: m.stats.Instructions, Cycles: m.stats.Instructions, Waves: m.stats.Waves}, err
}

// FindKernel returns the kernel that a launch names.
func FindKernel(m *ir.Module, launch *exec.Launch) (*ir.Func, error) {
	var names []string
	for _, f := range m.Definitions() {
		if f.IsKernel() {
			names = append(names, f.Name)
		}
	}
	i, err := launch.Find(names)
	if err != nil {
		return nil, err
	}
	return m.Lookup(names[i]).Func, nil
}

// A pause is why a wave gives way to the others.
type pause uint8

const (
	timeIsUp pause = iota
	blocked        // at one of PTX's barriers
	atBarrier
	ended
)

func (m *machine) runGroup(group exec.Dim, shared []byte) error {
	type turn struct {
		*wave
		resume func() (pause, bool)
		pause  pause
	}
	var turns []turn
	block := m.grid.NewBlock(group)
	for first, threads := 0, m.launch.Block.Count(); first < threads; first += m.waveSize {
		w := &wave{machine: m, group: group, firstThread: first, live: exec.FirstLanes(min(threads-first, m.waveSize))}
		w.view.Global, w.view.Shared, w.view.Probe = &m.memory, shared, m.launch.NewProbe()
		if m.module.Vendor != target.AMD && m.waveSize == 32 {
			w.warp = block.NewWarp(&w.view)
		}
		resume, stop := iter.Pull(w.run)
		defer stop()
		turns = append(turns, turn{wave: w, resume: resume})
		m.stats.Waves++
	}
	m.barrier = m.launch.NewBarrier(len(turns))
	for {
		var count [ended + 1]int
		before := m.stats.Instructions
		for i := range turns {
			t := &turns[i]
			if t.pause <= blocked {
				if t.pause, _ = t.resume(); t.err != nil {
					return t.err
				} else if t.pause == ended {
					m.barrier.Leave(t.ticket)
				}
			}
			count[t.pause]++
		}
		if count[ended] == len(turns) {
			return nil
		}
		for i := range turns {
			if t := &turns[i]; t.pause == atBarrier && m.barrier.HasPassed(t.ticket) {
				t.pause = timeIsUp
			} else if t.pause == blocked && t.warp.Blocked() && m.stats.Instructions == before {
				return t.fault(exec.Halt{Lane: exec.WholeWave, Err: ptx.ErrDeadlock})
			}
		}
	}
}
