package ptx

import (
	"context"
	"errors"
	"strings"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

// ErrDeadlock is the cause of the fault of a block whose threads all wait.
var ErrDeadlock = errors.New("deadlock: it waits for threads that will never come")

// A Grid is the state of a launch. The interpreter, which runs only snippets here, sets the exported fields.
type Grid struct {
	Launch *exec.Launch
	Stats  *exec.Stats
	Budget *exec.Budget

	addresses map[*symbol]uint64
	callees   map[uint64]*function
	spare     map[*function][]*frame
	rows      int // allocated so far
	footprint exec.Footprint
}

// A Block is the threads that share memory and barriers.
type Block struct {
	*Grid
	id        exec.Dim
	barriers  [exec.NumBarriers]barrier
	liveWarps int
}

// NewBlock returns a block that has no warps yet.
func (g *Grid) NewBlock(id exec.Dim) *Block {
	if g.spare == nil {
		g.spare = map[*function][]*frame{}
	}
	return &Block{Grid: g, id: id}
}

// NewWarp adds the block's next warp. All must be added before any runs.
func (bl *Block) NewWarp(view *exec.View) *Warp {
	w := &Warp{Block: bl, index: bl.liveWarps, view: view}
	w.live = exec.FirstLanes(min(bl.Launch.Block.Count()-w.index*warpSize, warpSize))
	bl.liveWarps++
	return w
}

// Run launches a kernel.
func (p *Program) Run(ctx context.Context, launch exec.Launch) (stats exec.Stats, err error) {
	f, kernel, err := p.find(&launch)
	if err != nil {
		return stats, err
	}
	budget := launch.Budget(ctx)
	g := &Grid{Launch: &launch, Stats: &stats, Budget: &budget, addresses: map[*symbol]uint64{}, callees: map[uint64]*function{}}
	var memory exec.Memory
	var shared []byte
	kernel.SharedLimit = exec.MaxSharedBytes
	if chip := target.Lookup(strings.TrimRight(p.Target, "af")); chip != nil {
		kernel.SharedLimit = uint32(chip.SharedBytes)
	}
	if err := exec.Catch(func() { shared = g.load(f, &kernel, &memory) }).Err; err != nil {
		return stats, err
	}
	for id := range launch.Groups(exec.Executor{Kernel: f.name, Memory: &memory, Stats: &stats, WaveSize: warpSize, Describe: p.describe}) {
		exec.FillGarbage(shared)
		block, warps := g.NewBlock(id), make([]*Warp, (launch.Block.Count()+warpSize-1)/warpSize)
		for i := range warps {
			warps[i] = block.NewWarp(&exec.View{Global: &memory, Shared: shared, Probe: launch.NewProbe()})
		}
		stats.Waves += uint64(len(warps))
		if err := p.runBlock(f, warps); err != nil {
			return stats, err
		}
	}
	return stats, nil
}

func (p *Program) runBlock(kernel *function, warps []*Warp) error {
	var w *Warp
	h := exec.Catch(func() {
		for progress := true; progress; {
			progress = false
			for _, w = range warps {
				if w.frame == nil {
					w.frame, w.current, w.active = &frame{function: kernel}, &kernel.code[0], w.live
					w.start(kernel, w.live)
				}
				progress = progress || w.ready() != 0
				w.Turn()
			}
		}
		for _, w = range warps {
			if w.running != 0 {
				t := &w.threads[w.running.First()]
				w.frame, w.current = t.frame, t.waitsAt
				exec.Check(w.running.First(), ErrDeadlock)
			}
		}
	})
	if h.Err == nil {
		return nil
	}
	return &exec.Fault{Place: p.describe(step{w.frame.function, w.current}), Group: w.id, Thread: w.thread(h.LaneAmong(w.active)), Err: h.Err}
}

// A step is an instruction as the debugger is shown it.
type step struct {
	*function
	in *instruction
}

func (p *Program) describe(instruction any) exec.Place {
	s := instruction.(step)
	location, text := p.source.Quote(s.in.pos)
	return exec.Place{Function: s.name, Location: location, Instruction: text}
}

// isInterpreted reports whether the warps run only snippets, and the interpreter shows the debugger its own instructions.
func (g *Grid) isInterpreted() bool { return g.addresses == nil }

func (w *Warp) start(f *function, lanes exec.Mask) *frame {
	w.running = lanes
	return w.enter(f, lanes)
}

// reachable lists the symbols whose addresses a kernel can take.
func reachable(kernel *function) []*symbol {
	symbols, seen := []*symbol{{function: kernel}}, map[*symbol]bool{nil: true}
	reach := func(s *symbol) {
		if !seen[s] {
			seen[s], symbols = true, append(symbols, s)
		}
	}
	for i := 0; i < len(symbols); i++ {
		for _, d := range symbols[i].initializer {
			reach(d.symbol)
		}
		if f := symbols[i].function; f != nil {
			for _, in := range f.inputs {
				reach(in.symbol)
			}
		}
	}
	return symbols[1:]
}

// load gives addresses to symbols, binds the arguments and runs initializers. It returns a block's shared memory.
func (g *Grid) load(f *function, kernel *exec.Kernel, memory *exec.Memory) []byte {
	symbols := reachable(f)
	var shared exec.SharedLayout
	for _, s := range symbols {
		if s.space == inShared {
			g.addresses[s] = shared.Add(s.size, s.align)
		}
	}
	kernel.SharedBytes = shared.Size()
	binding, err := g.Launch.Bind(kernel, memory)
	exec.Check(exec.WholeWave, err)
	params, err := memory.Map("the kernel's arguments", binding.Params, exec.Read)
	exec.Check(exec.WholeWave, err)
	for _, s := range symbols {
		switch {
		case s.space == inParam:
			g.addresses[s] = params + s.offset
		case s.space == inShared && s.size == 0:
			g.addresses[s] = uint64(shared.Size())
		case s.space != inShared:
			name := choose(s.defined || s.space == inCode, s.name, "the undefined "+s.name)
			region, err := memory.Alloc(name, choose(s.defined, s.size, 0), s.align, choose(s.space == inConst, exec.Read, exec.ReadWrite))
			exec.Check(exec.WholeWave, err)
			g.addresses[s], g.callees[region.Base] = region.Base, s.function
		}
	}
	for _, s := range symbols {
		for _, d := range s.initializer {
			if d.generic && d.symbol.space == inShared {
				d.bits += exec.SharedAperture
			}
			exec.PutUint(memory.Bytes(g.addresses[s]+d.offset, uint64(d.size), exec.Read), (g.addresses[d.symbol]+d.bits)>>d.shift)
		}
	}
	return make([]byte, binding.SharedBytes)
}
