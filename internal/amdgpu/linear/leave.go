package linear

import "github.com/simtc/simtc/internal/amdgpu/mir"

// leave ends the wave block of b.
func (l *Linearizer) leave(b int32, st state) {
	n, succs := &l.nodes[b], l.Blocks[b].Succs()
	if len(succs) == 0 {
		return
	}
	if len(succs) == 2 && l.target(b, 0) != l.target(b, 1) {
		if branch := *l.Blocks[b].Branch(); branch.Op == mir.BranchLanes {
			l.diverge(b, st, mir.PairAt(l.Args(&branch)), branch.Imm == mir.OnlyActive)
		} else {
			l.saveLanes(n)
			l.Add(branch)
			l.fork(func() { l.follow(b, l.target(b, 0), st) }, func() { l.follow(b, l.target(b, 1), st) })
		}
		return
	}
	l.saveLanes(n)
	if target := l.target(b, 0); target <= b && n.mayBeIdle {
		l.repeatWhileActive(target, st)
	} else {
		l.follow(b, target, st)
	}
}

// follow takes all active lanes along an edge.
func (l *Linearizer) follow(b, target int32, st state) {
	if target <= b {
		l.repeat(target, st)
		return
	}
	// All lanes leave a uniform loop at once, so none is really waiting inside it.
	for i := l.Blocks[b].Loop; i != mir.NoLoop && !l.Loops[i].Divergent && !l.Loops[i].Contains(target); i = l.Loops[i].Parent {
		for st.firstWaiting() <= l.Loops[i].Latch {
			st.waiting = st.waiting[1:]
		}
	}
	if l.nodes[b].mayBeIdle {
		l.send(st, target, perhaps)
	} else {
		l.send(st, target, arriving)
	}
}

// diverge sends the lanes in a mask one way and the others the other.
func (l *Linearizer) diverge(b int32, st state, mask pair, onlyActive bool) {
	n := &l.nodes[b]
	n.condition = mask
	first, second, negated := l.target(b, 0), l.target(b, 1), false
	if second < first {
		first, second, negated = second, first, true
	}
	st = l.postpone(st, second, mask, !negated, onlyActive)
	if waiting := st.firstWaiting(); waiting < first {
		l.saveLanes(n)
		l.link(l.postpone(st, first, mask, negated, onlyActive), waiting, elsewhere)
		return
	}
	saving := l.Mask.AndSaveexec
	if negated {
		saving = l.Mask.Andn1Saveexec
	}
	if n.isAnchor && n.lanes == (pair{}) && saving.On(l.Chip) {
		n.lanes = l.Op(saving, mask)
	} else {
		l.saveLanes(n)
		l.EmitTo(l.Exec, l.andOrNot(negated), l.Exec, mask)
	}
	if first <= b {
		l.repeatWhileActive(first, st)
	} else {
		l.link(st, first, perhaps)
	}
}

func (l *Linearizer) saveLanes(n *node) {
	if n.isAnchor && n.lanes == (pair{}) {
		n.lanes = l.Op(l.Mask.Mov, l.Exec)
	}
}

// postpone makes the active lanes in a mask, or those not in it, wait at a block.
func (l *Linearizer) postpone(st state, target int32, mask pair, negated, onlyActive bool) state {
	lanes := st.waiting.get(target, l.NoLanes)
	if l.nodes[target].source == gathered {
		if negated || !onlyActive {
			mask = l.Op(l.andOrNot(negated), l.Exec, mask)
		}
		lanes = l.union(lanes, mask)
	}
	st.waiting = l.with(st.waiting, target, lanes)
	return st
}

func (l *Linearizer) union(a, b pair) pair {
	switch {
	case a != l.NoLanes:
		return l.Op(l.Mask.Or, l.encoded(a), b)
	case b == l.Exec:
		return l.Op(l.Mask.Mov, b)
	}
	return b
}

// encoded returns a mask as a source: one that is constant has no lanes or all.
func (l *Linearizer) encoded(mask pair) pair {
	if mask[0].Kind == mir.Const {
		return mir.One(mask[0].Encoded(l.Chip))
	}
	return mask
}
