package ptx

import (
	"encoding/binary"

	"github.com/simtc/simtc/internal/exec"
)

const (
	maxCallDepth = 1 << 14
	maxRows      = 1 << 23 // of a launch: 2 GiB
)

// A Row is a register of each thread of a warp.
type Row [warpSize]uint64

// A frame is a call that some threads of a warp made together.
type frame struct {
	*function
	registers   []Row
	lanes       exec.Mask // that have not returned
	depth       int
	caller      *frame
	call        *instruction
	stackLength [warpSize]int32 // before the call
}

func (fr *frame) get(o operand, lane int) uint64 {
	return (fr.registers[o.register][lane%warpSize] + o.add) & o.mask
}

func (fr *frame) set(o operand, lane int, x uint64) {
	fr.registers[o.register][lane%warpSize] = x & o.mask
}

// where returns those of the lanes in which the operand is x.
func (fr *frame) where(o operand, x uint64, lanes exec.Mask) (equal exec.Mask) {
	for lane := range lanes.Lanes {
		if fr.get(o, lane) == x {
			equal |= 1 << lane
		}
	}
	return equal
}

func (o *opcode) transfer() {
	o.ignore("uni")
	o.class, o.flow = control, jumps
	switch o.base {
	case "bra":
		o.run = func(w *Warp, in *instruction, lanes exec.Mask) { w.send(lanes, w.frame, in.targets[0]) }
	case "brx":
		o.need("idx")
		o.run = (*Warp).branchByIndex
	case "call":
		o.flow, o.run = suspends, (*Warp).call
	case "ret":
		o.run = (*Warp).ret
	case "exit":
		o.run = (*Warp).exit
	case "trap":
		o.run = func(_ *Warp, _ *instruction, lanes exec.Mask) { exec.Fail(lanes.First(), "the kernel traps") }
	}
}

func (w *Warp) branchByIndex(in *instruction, lanes exec.Mask) {
	for lane := range lanes.Lanes {
		i := w.frame.get(in.sources[0], lane)
		if i >= uint64(len(in.targets)) {
			exec.Fail(lane, "index %d is beyond the %d targets", i, len(in.targets))
		}
		w.send(1<<lane, w.frame, in.targets[i])
	}
}

func (w *Warp) call(in *instruction, lanes exec.Mask) {
	for caller := w.frame; lanes != 0; {
		first := lanes.First()
		address := caller.get(in.sources[0], first)
		callers, f := caller.where(in.sources[0], address, lanes), w.callees[address]
		switch lanes &^= callers; {
		case f == nil || f.kernel != nil:
			exec.Fail(first, "call of %#x, where there is no function", address)
		case len(in.args) != len(f.params) || len(in.returns) > len(f.results):
			exec.Fail(first, "the call does not match the parameters of %s", f.name)
		case caller.depth == maxCallDepth:
			exec.Fail(first, "the stack overflows: %d calls are in progress", maxCallDepth)
		case f.code == nil:
			w.callSystem(f.name, in, callers)
		default:
			callee := w.enter(f, callers)
			callee.caller, callee.call, callee.depth = caller, in, caller.depth+1
			w.pass(callee, f.params, caller, in.args, callers)
		}
	}
}

func (w *Warp) callSystem(name string, in *instruction, lanes exec.Mask) {
	args := make([]uint64, len(in.args))
	for lane := range lanes.Lanes {
		for i, arg := range in.args {
			args[i] = exec.GetUint(w.contents(w.frame, arg, lane))
		}
		x := w.SystemCall(name, lane, args)
		for _, to := range in.returns {
			w.assign(w.frame, to, lane, binary.LittleEndian.AppendUint64(nil, x))
		}
	}
}

// enter starts the threads on a function.
func (w *Warp) enter(f *function, lanes exec.Mask) *frame {
	fr := w.newFrame(f)
	fr.lanes, fr.caller, fr.depth = lanes, nil, 0
	for lane := range lanes.Lanes {
		if fr.stackLength[lane] = int32(len(w.view.Stacks[lane])); f.frameAlign != 0 {
			base, err := w.view.Push(lane, f.frameBytes, f.frameAlign)
			exec.Check(lane, err)
			fr.registers[frameRegister][lane] = base
		}
	}
	for _, in := range f.inputs {
		address := w.addresses[in.symbol]
		for lane := range lanes.Lanes {
			if fr.registers[in.register][lane] = address; in.special != nil {
				fr.registers[in.register][lane] = in.special.value(w, lane, in.special.axis)
			}
		}
	}
	w.send(lanes, fr, place{})
	return fr
}

func (g *Grid) newFrame(f *function) *frame {
	if spare := g.spare[f]; len(spare) > 0 {
		g.spare[f] = spare[:len(spare)-1]
		return spare[len(spare)-1]
	}
	if g.rows += f.registers; g.rows > maxRows {
		exec.Fail(exec.WholeWave, "the registers of the functions in progress need more than %d GiB", maxRows*warpSize*8>>30)
	}
	fr := &frame{function: f, registers: make([]Row, f.registers)}
	for i := firstRegister; i < f.registers; i++ {
		for lane := range warpSize {
			fr.registers[i][lane] = uint64(exec.Garbage(uint32(i))) * (1<<32 + 1)
		}
	}
	return fr
}

func (w *Warp) ret(_ *instruction, lanes exec.Mask) {
	fr := w.frame
	if fr.kernel != nil {
		w.Exit(lanes)
	} else if fr.caller != nil {
		w.pass(fr.caller, fr.call.returns, fr, fr.results, lanes)
		w.send(lanes, fr.caller, fr.call.next)
	}
	for lane := range lanes.Lanes {
		w.view.Pop(lane, int(fr.stackLength[lane]))
	}
	if fr.caller == nil {
		w.running &^= lanes
	}
	w.leave(fr, lanes)
}

func (w *Warp) exit(_ *instruction, lanes exec.Mask) {
	w.Exit(lanes)
	for fr := w.frame; fr != nil; fr = fr.caller {
		w.leave(fr, lanes)
	}
}

// leave keeps a frame for reuse once its last thread has left it.
func (g *Grid) leave(fr *frame, lanes exec.Mask) {
	if fr.lanes &^= lanes; fr.lanes == 0 {
		g.spare[fr.function] = append(g.spare[fr.function], fr)
	}
}

func (w *Warp) pass(toFrame *frame, to []location, fromFrame *frame, from []location, lanes exec.Mask) {
	for lane := range lanes.Lanes {
		for i := range to {
			w.assign(toFrame, to[i], lane, w.contents(fromFrame, from[i], lane))
		}
	}
}

func (w *Warp) contents(fr *frame, l location, lane int) []byte {
	if !l.inMemory {
		return binary.LittleEndian.AppendUint64(nil, fr.get(l.operand, lane))
	}
	data, err := w.view.Bytes(exec.Private, lane, fr.get(l.operand, lane), l.size, 1, exec.ReadWrite)
	exec.Check(lane, err)
	return data
}

func (w *Warp) assign(fr *frame, l location, lane int, data []byte) {
	if l.inMemory {
		copy(w.contents(fr, l, lane), data)
	} else {
		fr.set(l.operand, lane, exec.GetUint(data))
	}
}

func (o *opcode) stack() {
	t := o.nextType(unsigned)
	switch o.base {
	case "alloca":
		o.slots = []slot{{role: result, typ: t}, {typ: t}, {typ: u32, optional: true, otherwise: 8}}
		o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
			for lane := range lanes.Lanes {
				address, err := w.view.Push(lane, w.frame.get(in.sources[0], lane), w.frame.get(in.sources[1], lane))
				exec.Check(lane, err)
				w.frame.set(in.results[0], lane, address)
			}
		}
	case "stacksave":
		o.takes(t)
		o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
			for lane := range lanes.Lanes {
				w.frame.set(in.results[0], lane, uint64(len(w.view.Stacks[lane])))
			}
		}
	default:
		o.slots = []slot{{typ: t}}
		o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
			for lane := range lanes.Lanes {
				w.view.Pop(lane, int(min(w.frame.get(in.sources[0], lane), exec.MaxPrivateBytes)))
			}
		}
	}
}

// hint builds the instructions that change nothing here.
func (o *opcode) hint() {
	switch o.base {
	case "nanosleep":
		o.slots, o.polls = []slot{{typ: o.nextType(unsigned)}}, true
	case "prefetch", "prefetchu":
		o.accesses()
		o.ignore("L1", "L2")
		o.slots = []slot{{role: address}}
	default:
		o.ignore("sc", "acq_rel", "acquire", "release", "cta", "cluster", "gl", "gpu", "sys")
	}
	o.class, o.run = control, func(*Warp, *instruction, exec.Mask) {}
}
