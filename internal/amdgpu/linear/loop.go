package linear

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// A header is the wave block that starts a loop, with the entries of the state that its phis stand for, in order.
type header struct {
	block   int32
	carried []carried
}

type carried struct {
	key     int32
	waiting bool
	wide    bool
}

// enterLoop starts a loop's header, with a phi for each variable and each mask that an iteration hands to the next.
func (l *Linearizer) enterLoop(b int32, in edge) state {
	loop, h, st := &l.Loops[l.loop], &l.headers[l.loop], in.state
	h.block = l.newBlock()
	l.wave[in.from].SetSuccs(h.block)
	l.waveLoops[l.loop].Header = h.block
	start := len(l.phis)
	carry := func(t table, c carried, missing pair) table {
		if slices.Contains(h.carried, c) {
			return t
		}
		h.carried = append(h.carried, c)
		return l.with(t, c.key, l.newPhi(c.wide, 2, func(int) pair { return t.get(c.key, missing) }))
	}
	for i := loop.Header; i <= loop.Latch; i++ {
		block := &l.Blocks[i]
		for j := range block.Insts {
			if in := &block.Insts[j]; in.Op == mir.Assign {
				key := int32(l.Defs(in)[0].Value)
				if v := l.variables[key]; v.header == b+1 || loop.Divergent && v.last > loop.Latch {
					st.variables = carry(st.variables, carried{key: key, wide: in.NumDefs == 2}, undefined)
				}
			}
		}
		for succ := range block.Succs() {
			switch exit := l.target(i, succ); {
			case !loop.Divergent || exit <= loop.Latch:
			case l.nodes[exit].source == gathered:
				st.waiting = carry(st.waiting, carried{key: exit, waiting: true, wide: l.WideMasks()}, l.NoLanes)
			default:
				st.waiting = l.with(st.waiting, exit, l.NoLanes)
			}
		}
	}
	l.wave[h.block].Phis = slices.Clip(l.phis[start:])
	return st
}

// repeat ends the current wave block with the back edge of a loop.
func (l *Linearizer) repeat(target int32, st state) {
	loop := l.Blocks[target].Loop
	h := &l.headers[loop]
	l.wave[l.current()].SetSuccs(h.block)
	l.waveLoops[loop].Latch = l.current()
	phis := l.wave[h.block].Phis
	for _, c := range h.carried {
		value := st.variables.get(c.key, undefined)
		if c.waiting {
			value = st.waiting.get(c.key, l.NoLanes)
		}
		l.Operands[phis[0].Args+1], phis = value[0], phis[1:]
		if c.wide {
			l.Operands[phis[0].Args+1], phis = value[1], phis[1:]
		}
	}
}

// repeatWhileActive goes round a loop again if any lane is left in it.
func (l *Linearizer) repeatWhileActive(target int32, st state) {
	l.Begin(isa.SCbranchExecnz)
	l.fork(func() { l.repeat(target, st) }, func() { l.link(st, st.firstWaiting(), nothing) })
}
