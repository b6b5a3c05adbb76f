package mir

import "github.com/simtc/simtc/internal/slab"

// Liveness knows which virtual registers of one bank are live where.
//
// One backward pass finds it all. A latch is reached before its header, but in SSA form what is live round a
// loop needs no iteration: it is what was defined before the loop and is used in it or after it.
type Liveness struct {
	Pressure    []int32 // by block: the most registers that are live at once
	MaxPressure int32
	DefBlock    []int32 // by register
	CrossesCall []bool  // by register
	LeavesBlock []bool  // by register: an instruction of another block reads it

	f     *Func
	bank  Kind
	spans []struct{ start, end int32 }
	regs  []uint32
	live  Set
}

// In returns the registers that are live on entry to a block, its phis aside.
func (l *Liveness) In(block int32) []uint32 { return l.regs[l.spans[block].start:l.spans[block].end] }

// Liveness analyses a bank, and marks its operands with Dies: last uses, and results that nothing reads.
// The result is valid until the next call.
func (f *Func) Liveness(bank Kind) *Liveness {
	l := &f.liveness
	l.f, l.bank, l.regs, l.MaxPressure = f, bank, l.regs[:0], 0
	l.spans = slab.Zeroed(l.spans, len(f.Blocks))
	l.Pressure = slab.Zeroed(l.Pressure, len(f.Blocks))
	l.CrossesCall = slab.Zeroed(l.CrossesCall, int(f.NumRegs))
	l.LeavesBlock = slab.Zeroed(l.LeavesBlock, int(f.NumRegs))
	l.live.Reset(int(f.NumRegs))
	l.findDefinitions()
	for i := int32(len(f.Blocks)) - 1; i >= 0; i-- {
		if succs := f.Blocks[i].Succs(); len(succs) == 1 && succs[0] <= i {
			l.liveRound(f.HeadedLoop(succs[0]))
		}
		l.Out(i, &l.live)
		l.Pressure[i] = l.walk(i)
		l.MaxPressure = max(l.MaxPressure, l.Pressure[i])
		if f.HeadedLoop(i) == nil {
			l.record(i)
		}
	}
	return l
}

// Out fills a set with the registers that are live at the end of a block.
func (l *Liveness) Out(block int32, set *Set) {
	set.Clear()
	b := &l.f.Blocks[block]
	for _, succ := range b.Succs() {
		for _, reg := range l.In(succ) {
			set.Add(reg)
		}
		for _, phi := range l.f.Blocks[succ].Phis {
			if arg := l.f.PhiArg(phi, b); arg.Kind == l.bank {
				set.Add(arg.Value)
			}
		}
	}
}

func (l *Liveness) findDefinitions() {
	l.DefBlock = slab.Zeroed(l.DefBlock, int(l.f.NumRegs))
	for i := range l.f.Blocks {
		b := &l.f.Blocks[i]
		for _, phi := range b.Phis {
			l.DefBlock[phi.Def.Value] = int32(i)
		}
		for j := range b.Insts {
			for _, def := range l.f.Defs(&b.Insts[j]) {
				if def.Kind == l.bank {
					l.DefBlock[def.Value] = int32(i)
				}
			}
		}
	}
}

// liveRound records what is live on entry to a loop's header.
func (l *Liveness) liveRound(loop *Loop) {
	l.live.Clear()
	use := func(o Operand) {
		if o.Kind == l.bank && l.DefBlock[o.Value] < loop.Header {
			l.live.Add(o.Value)
		}
	}
	for i := loop.Header; i <= loop.Latch; i++ {
		b := &l.f.Blocks[i]
		for j := range b.Insts {
			for _, arg := range l.f.Args(&b.Insts[j]) {
				use(arg)
			}
		}
		for _, succ := range b.Succs() {
			for _, phi := range l.f.Blocks[succ].Phis {
				use(*l.f.PhiArg(phi, b))
			}
			if !loop.Contains(succ) {
				for _, reg := range l.In(succ) {
					use(Operand{Kind: l.bank, Value: reg})
				}
			}
		}
	}
	l.record(loop.Header)
}

// walk takes the live set from the end of a block to its start, and returns its greatest size.
func (l *Liveness) walk(block int32) int32 {
	b, most := &l.f.Blocks[block], l.live.Len()
	for j := len(b.Insts) - 1; j >= 0; j-- {
		in := &b.Insts[j]
		defs, args := l.f.Defs(in), l.f.Args(in)
		after := l.live.Len()
		for k := range defs {
			if def := &defs[k]; def.Kind == l.bank && l.mark(def, !l.live.Remove(def.Value)) {
				after++
			}
		}
		if in.Op == Call {
			for _, reg := range l.live.Members() {
				l.CrossesCall[reg] = true
			}
		}
		for k := range args {
			if arg := &args[k]; arg.Kind == l.bank {
				if l.mark(arg, l.live.Add(arg.Value)); l.DefBlock[arg.Value] != block {
					l.LeavesBlock[arg.Value] = true
				}
			}
		}
		most = max(most, after, l.live.Len())
	}
	for k := range b.Phis {
		def := &b.Phis[k].Def
		l.mark(def, !l.live.Remove(def.Value))
	}
	return int32(most)
}

func (l *Liveness) mark(o *Operand, dies bool) bool {
	o.Flags &^= Dies
	if dies {
		o.Flags |= Dies
	}
	return dies
}

func (l *Liveness) record(block int32) {
	l.spans[block].start = int32(len(l.regs))
	l.regs = append(slab.Grown(l.regs, l.live.Len()), l.live.Members()...)
	l.spans[block].end = int32(len(l.regs))
}
