package interp

import (
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

const maxCallDepth = 1 << 14

func (w *wave) runKernel() {
	args, _ := w.kernel.KernelArgs()
	w.invoke(w.kernel, w.live, nil, func(fr *frame, i int) {
		p, address := w.kernel.Params[i], w.dispatch.Kernarg+args[i].Offset
		if args[i].InPlace {
			fr.row(p).fill(address, w.live)
			return
		}
		for lane := range w.live.Lanes {
			decode(fr.cells(p), lane, w.layout(p.Type), w.memory.Bytes(address, args[i].Size, exec.Read))
		}
	})
}

func (fr *frame) call(v *ir.Value, lanes exec.Mask) {
	if v.Args[0].Op == ir.OpAsm {
		if fr.wave.warp == nil {
			fr.passThroughAssembly(v, lanes)
		} else if v.Args[0].Notes.Asm.Text != "" || v.Type != ir.Void {
			fr.runPTX(v, lanes)
		}
		return
	}
	for addresses := fr.row(v.Args[0]); lanes != 0; {
		address := addresses[lanes.First()]
		callers, callee := addresses.where(address, lanes), fr.callees[address]
		lanes &^= callers
		fr.wave.current, fr.wave.active = v, callers
		switch {
		case callee == nil:
			exec.Fail(exec.WholeWave, "call of %#x, where there is no function", address)
		case len(callee.Blocks) == 0 && fr.manageList(callee.Name, v, callers):
			continue
		case len(callee.Blocks) == 0 && fr.wave.warp != nil:
			fr.callSystem(callee.Name, v, callers)
			continue
		case len(callee.Blocks) == 0:
			exec.Fail(exec.WholeWave, "call of @%s, which is not defined; link the library that has it", callee.Name)
		case callee.ValueType != v.AuxType():
			exec.Fail(exec.WholeWave, "call of @%s, which is a %s, as a %s", callee.Name, fr.types.String(callee.ValueType), fr.types.String(v.AuxType()))
		}
		fr.wave.invoke(callee, callers, fr.cells(v), func(in *frame, i int) {
			if i == len(callee.Params) {
				fr.pushArguments(v, in, callers)
			} else {
				copyLanes(in.cells(callee.Params[i]), fr.cells(v.Args[1+i]), callers)
			}
		})
	}
}

// invoke runs a function in a new frame, whose parameters pass sets. The extra arguments count as one more.
func (w *wave) invoke(f *ir.Func, lanes exec.Mask, result []row, pass func(callee *frame, param int)) {
	if w.depth++; w.depth > maxCallDepth {
		exec.Fail(exec.WholeWave, "the stack overflows: %d calls are in progress", maxCallDepth)
	}
	var stackLengths [len(row{})]int32
	for lane := range lanes.Lanes {
		stackLengths[lane] = int32(len(w.view.Stacks[lane]))
	}
	fr := w.newFrame(f)
	fr.wave, fr.result = w, result
	for i, p := range f.Params {
		if pass(fr, i); f.Param(i).Has("byval") {
			fr.copyToStack(p, f.Param(i), lanes)
		}
	}
	if w.depth > 1 && w.types.Composite(f.ValueType).Variadic {
		fr.extras = new(row)
		pass(fr, len(f.Params))
	}
	fr.run(lanes)
	for lane := range lanes.Lanes {
		w.view.Pop(lane, int(stackLengths[lane]))
	}
	fr.spare = append(fr.spare, fr)
	w.depth--
}

func (m *machine) newFrame(f *ir.Func) *frame {
	if m.functions[f.Index] == nil {
		m.functions[f.Index] = m.prepare(f)
	}
	fn := m.functions[f.Index]
	if n := len(fn.spare); n > 0 {
		fr := fn.spare[n-1]
		fn.spare = fn.spare[:n-1]
		return fr
	}
	return &frame{machine: m, function: fn, registers: m.newRows(fn.numRows), waiting: make([]exec.Mask, len(fn.Stops))}
}

// copyToStack makes a byval parameter point to a copy of its own.
func (fr *frame) copyToStack(p *ir.Value, attrs ir.Attrs, lanes exec.Mask) {
	t, from := attrs.Get("byval").Type, p.Type
	size, align := fr.types.SizeOf(t), fr.types.AlignOf(t)
	if given := attrs.Get("align"); given != nil {
		align = given.Int
	}
	if fr.IsKernel() {
		from = fr.types.Pointer(ir.Constant)
	}
	if space := p.Type.Space(); space != ir.Flat && space != ir.Private {
		return
	}
	for lane := range lanes.Lanes {
		address := &fr.row(p)[lane]
		original := fr.bytes(from, lane, *address, size, 1, exec.Read)
		*address = fr.push(p.Type, lane, size, align)
		copy(fr.bytes(p.Type, lane, *address, size, 1, exec.ReadWrite), original)
	}
}
