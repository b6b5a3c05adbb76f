package interp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/ptx"
	"github.com/simtc/simtc/internal/ir"
)

// turnLength is the number of instructions after which a wave gives way, in case it waits for another.
const turnLength = 1 << 15

// A wave is the threads that run together. It is a coroutine, whose calls are calls in Go.
type wave struct {
	*machine
	group       exec.Dim
	ticket      exec.Ticket
	firstThread int
	live        exec.Mask
	view        exec.View
	warp        *ptx.Warp // for NVIDIA

	yield   func(pause) bool
	turnEnd uint64
	depth   int // of calls

	current *ir.Value
	active  exec.Mask
	err     error
}

// A frame is a call in progress. One without a wave can evaluate constants.
type frame struct {
	*machine
	*function
	wave      *wave
	registers []row
	waiting   []exec.Mask // by stop
	result    []row       // in the caller's frame
	extras    *row        // of a variadic function: where its extra arguments are
}

func (w *wave) run(yield func(pause) bool) {
	w.yield, w.turnEnd = yield, w.stats.Instructions+turnLength
	w.current, w.active = w.kernel.Entry().Values[0], w.live
	if h := exec.Catch(w.runKernel); h.Err != nil {
		w.err = w.fault(h)
	}
	if w.warp != nil && w.err == nil {
		w.warp.Exit(w.live)
	}
	if w.yield != nil {
		yield(ended)
	}
}

func (w *wave) pause(why pause) {
	if !w.yield(why) { // another wave has faulted
		w.yield = nil
		panic(exec.Halt{})
	}
	w.turnEnd = w.stats.Instructions + turnLength
}

func (w *wave) thread(lane int) exec.Dim { return w.launch.Block.At(w.firstThread + lane) }

func (w *wave) fault(h exec.Halt) error {
	return &exec.Fault{Place: w.describe(w.current), Group: w.group, Thread: w.thread(h.LaneAmong(w.active)), Err: h.Err}
}

// describe gives an instruction's line in the IR and, if it has one, in the source of its function.
func (m *machine) describe(instruction any) exec.Place {
	v := instruction.(*ir.Value)
	location, text := m.module.Source.Quote(v.Pos)
	text, _, _ = strings.Cut(text, ", !")
	if at := v.SourceLine(); at != nil {
		location = strings.TrimSpace(fmt.Sprintf("%s (%s:%d)", location, at.File().TextOf("filename"), at.NumberOf("line")))
	}
	return exec.Place{Function: v.Block.Func.Name, Location: cmp.Or(location, "an instruction"), Instruction: cmp.Or(text, v.Op.String())}
}

// show tells a probe of the next instruction. AMD's lanes are in order after anything that they must do together.
func (w *wave) show(p *exec.Probe, v *ir.Value) {
	p.Step(v, w.active)
	switch {
	case v.Op == ir.OpLoad || v.Op == ir.OpStore:
		p.Atomic = !v.IsPlainAccess()
	case v.Op.IsBufferAccess():
		p.Atomic = v.Ordering() != ir.NotAtomic || v.Op == ir.OpBufferAccess && v.BufferMode().Op == ir.OpLoad
	case v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg || v.Op == ir.OpDSAppend || v.Op == ir.OpDSConsume:
		p.Atomic = true
	case w.warp == nil && (v.Op == ir.OpFence || v.Op != ir.OpCall && v.Op.Any(ir.Convergent)):
		p.Converge()
	}
}

// run runs the function, whose parameters are set, until all of the lanes have returned.
func (fr *frame) run(lanes exec.Mask) {
	clear(fr.waiting)
	fr.waiting[0] = lanes
	for at := 0; lanes&fr.wave.live != 0; {
		here, s := fr.waiting[at], fr.Stops[at]
		fr.waiting[at] = 0
		switch {
		case here == 0:
			at++
		case s.Block == nil:
			at = s.Header
			fr.waiting[at] |= here
		case fr.runBlock(s.Block, here):
			lanes &^= here
		}
	}
}

func (fr *frame) runBlock(b *ir.Block, lanes exec.Mask) (returned bool) {
	w := fr.wave
	if fr.stats.Instructions > w.turnEnd {
		w.pause(timeIsUp)
	}
	for _, v := range b.Values {
		if lanes &= w.live; v.Op == ir.OpPhi || lanes == 0 {
			continue
		}
		w.current, w.active = v, lanes
		exec.Check(exec.WholeWave, fr.budget.Check(fr.stats.Instructions))
		if fr.stats.Instructions++; w.view.Probe != nil {
			w.show(w.view.Probe, v)
		}
		switch {
		case v.Op.Any(ir.Terminates):
			fr.branch(v, lanes)
		case fr.places[v.ID].wholeWave:
			fr.step(v, exec.FirstLanes(fr.waveSize))
		default:
			fr.step(v, lanes)
		}
	}
	return len(b.Succs) == 0
}

func (fr *frame) step(v *ir.Value, lanes exec.Mask) {
	if !fr.compute(v, lanes) && !fr.access(v, lanes) && !fr.control(v, lanes) && !fr.amd(v, lanes) {
		exec.Fail(exec.WholeWave, "%v is not supported", v.Op)
	}
}

func (fr *frame) branch(v *ir.Value, lanes exec.Mask) {
	switch v.Op {
	case ir.OpUnreachable:
		exec.Fail(exec.WholeWave, "unreachable is reached")
	case ir.OpRet:
		if len(v.Args) > 0 && fr.result != nil {
			copyLanes(fr.result, fr.cells(v.Args[0]), lanes)
		}
		return
	case ir.OpCondBr:
		lanes &^= fr.follow(v.Block, 1, fr.row(v.Args[0]).where(0, lanes))
	case ir.OpSwitch:
		for i := 1; i < len(v.Args) && lanes != 0; i++ {
			equal, label := lanes, fr.cells(v.Args[i])
			for k := range label {
				equal = fr.cells(v.Args[0])[k].where(label[k][0], equal)
			}
			lanes &^= fr.follow(v.Block, i, equal)
		}
	}
	fr.follow(v.Block, 0, lanes)
}

// follow sends lanes along an edge, and returns them. All phis read before any is written.
func (fr *frame) follow(b *ir.Block, succ int, lanes exec.Mask) exec.Mask {
	if lanes == 0 {
		return 0
	}
	fr.waiting[fr.Targets[b.ID][succ]] |= lanes
	edge, n := b.Succs[succ], 0
	phis := edge.Block.Phis()
	for _, phi := range phis {
		from := fr.cells(phi.Args[edge.Index])
		fr.scratch = slices.Grow(fr.scratch[:n], len(from))[:n+len(from)]
		copyLanes(fr.scratch[n:], from, lanes)
		n += len(from)
	}
	n = 0
	for _, phi := range phis {
		to := fr.cells(phi)
		copyLanes(to, fr.scratch[n:n+len(to)], lanes)
		n += len(to)
	}
	return lanes
}

// control does calls, hints, traps and the NVVM intrinsics.
func (fr *frame) control(v *ir.Value, lanes exec.Mask) bool {
	switch v.Op {
	case ir.OpCall:
		fr.call(v, lanes)
	case ir.OpTrap:
		exec.Fail(exec.WholeWave, "the kernel traps")
	case ir.OpAssume:
		if wrong := fr.row(v.Args[0]).where(0, lanes); wrong != 0 {
			exec.Fail(wrong.First(), "what is assumed is false")
		}
	case ir.OpReadCycleCounter:
		fr.row(v).fill(fr.stats.Instructions, lanes)
	case ir.OpFence, ir.OpDoNothing, ir.OpDebugTrap:
	case ir.OpGroupSizeX, ir.OpGroupSizeY, ir.OpGroupSizeZ:
		fr.row(v).fill(uint64(fr.launch.Block[v.Op-ir.OpGroupSizeX]), lanes)
	case ir.OpGroupCountX, ir.OpGroupCountY, ir.OpGroupCountZ:
		fr.row(v).fill(uint64(fr.launch.Grid[v.Op-ir.OpGroupCountX]), lanes)
	case ir.OpLaneID, ir.OpPTXRegister, ir.OpPTXMath, ir.OpPTXSync, ir.OpPTXMemory:
		fr.runPTX(v, lanes)
	default:
		return v.Op.Any(ir.Hint)
	}
	return true
}
