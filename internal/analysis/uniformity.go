package analysis

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// Uniformity knows which values are the same in all the active lanes of a wave. A value is divergent if
//
//   - it is a source of divergence, such as a thread's id;
//   - an argument is divergent where the value uses it;
//   - it is a phi in a block where lanes meet again after a divergent branch;
//   - it is in an irreducible cycle whose lanes may be out of step.
//
// A value that is uniform in every iteration of a cycle is still divergent after it, if lanes can leave in
// different iterations: each keeps the one that it saw last.
//
// One pass visits the instructions in order. Those that are uniform so far watch their arguments, and the cycles
// that these come out of, so that divergence found later reaches them without an index of all users.
type Uniformity struct {
	set       *Set
	cycles    *Cycles
	divergent []bool       // by value
	states    []cycleState // by cycle

	sources  sources
	watchers lists[*ir.Value] // by value, then by cycle
	work     []*ir.Value
	parted   []*Cycle // those whose exits are divergent, and not yet followed
	joins    joinFinder
}

type cycleState struct {
	divergentExits bool
	outOfStep      bool
}

// Uniformity returns the uniformity of the function's values.
func (s *Set) Uniformity() *Uniformity {
	if s.stale(haveUniformity) {
		s.uniformity.compute(s)
	}
	return &s.uniformity
}

// Divergent reports whether lanes can hold different values of v where it is defined.
func (u *Uniformity) Divergent(v *ir.Value) bool {
	if int(v.ID) < len(u.divergent) {
		return u.divergent[v.ID]
	}
	return !v.IsConstant()
}

// DivergentAt reports whether lanes can hold different values of v in the block of a user. For the argument of
// a phi that is the phi's block.
func (u *Uniformity) DivergentAt(v *ir.Value, user *ir.Block) bool {
	return u.Divergent(v) || v.Block != user && u.LeftDivergently(v, user) != nil
}

// LeftDivergently returns the outermost cycle with divergent exits that holds v and not its user, or nil.
func (u *Uniformity) LeftDivergently(v *ir.Value, user *ir.Block) (left *Cycle) {
	if v.Block == nil {
		return nil
	}
	for c := u.cycles.Of(v.Block); c != nil && !c.Contains(user); c = c.Parent {
		if u.DivergentExits(c) {
			left = c
		}
	}
	return left
}

// DivergentBranch reports whether lanes can leave b by different edges.
func (u *Uniformity) DivergentBranch(b *ir.Block) bool {
	return len(b.Succs) > 1 && u.Divergent(b.Terminator())
}

// DivergentExits reports whether lanes can leave c in different iterations.
func (u *Uniformity) DivergentExits(c *Cycle) bool { return u.states[c.Index].divergentExits }

// OutOfStep reports whether c is irreducible, and it is unknown which lanes run its blocks together.
func (u *Uniformity) OutOfStep(c *Cycle) bool { return u.states[c.Index].outOfStep }

func (u *Uniformity) compute(s *Set) {
	f := s.Func
	u.set, u.cycles = s, s.Cycles()
	u.divergent = slab.Zeroed(u.divergent, f.NumValues())
	u.states = slab.Zeroed(u.states, len(u.cycles.All))
	u.watchers.reset(len(u.divergent) + len(u.states))
	u.sources.reset(s)
	u.joins.reset(u)
	for i, p := range f.Params {
		u.divergent[p.ID] = !f.IsKernel() && !u.sources.oneLane && !f.Param(i).Has("inreg")
	}
	for _, b := range u.cycles.Order {
		for _, v := range b.Values {
			u.visit(v)
		}
		u.propagate()
	}
	for _, b := range f.Blocks {
		if !s.Reachable(b) {
			for _, v := range b.Values {
				u.divergent[v.ID] = true
			}
		}
	}
}

func (u *Uniformity) visit(v *ir.Value) {
	switch u.sources.classify(v) {
	case alwaysDivergent:
		u.mark(v)
	case uniformPart:
		if v.Args[0].Block != v.Block {
			u.mark(v) // the whole may have come out of a cycle
		}
	case likeArguments:
		for _, arg := range v.Args {
			if u.DivergentAt(arg, v.Block) {
				u.mark(v)
				return
			}
		}
		for _, arg := range v.Args {
			u.watch(arg, v)
		}
	}
}

func (u *Uniformity) watch(arg, user *ir.Value) {
	if arg.Block == nil {
		return
	}
	// Outside cycles, all that can make a value divergent is known before its users are visited.
	c := u.cycles.Of(arg.Block)
	if c == nil {
		return
	}
	u.watchers.push(arg.ID, user)
	for ; c != nil && !c.Contains(user.Block); c = c.Parent {
		u.watchers.push(u.cycleKey(c), user)
	}
}

func (u *Uniformity) cycleKey(c *Cycle) int32 { return int32(len(u.divergent) + c.Index) }

func (u *Uniformity) mark(v *ir.Value) {
	if u.divergent[v.ID] {
		return
	}
	u.divergent[v.ID] = true
	if u.watchers.heads[v.ID] != 0 || v.Op == ir.OpCondBr || v.Op == ir.OpSwitch {
		u.work = append(u.work, v)
	}
}

func (u *Uniformity) markWatchers(key int32) {
	for user := range u.watchers.all(key) {
		u.mark(user)
	}
}

func (u *Uniformity) propagate() {
	for len(u.work)+len(u.parted) > 0 {
		if len(u.work) == 0 {
			c := pop(&u.parted)
			u.markWatchers(u.cycleKey(c))
			u.joins.afterCycle(c)
		} else if v := pop(&u.work); v.Op.Any(ir.Terminates) {
			u.joins.afterBranch(v.Block)
		} else {
			u.markWatchers(v.ID)
		}
	}
}

// markJoin notes that lanes can come to b by different edges at once.
func (u *Uniformity) markJoin(b *ir.Block) {
	for _, phi := range b.Phis() {
		if slices.ContainsFunc(phi.Args, func(arg *ir.Value) bool { return arg != phi.Args[0] }) {
			u.mark(phi)
		}
	}
}

func (u *Uniformity) markExits(c *Cycle) {
	if state := &u.states[c.Index]; !state.divergentExits {
		state.divergentExits = true
		u.parted = append(u.parted, c)
	}
}

func (u *Uniformity) markOutOfStep(c *Cycle) {
	if u.OutOfStep(c) {
		return
	}
	u.states[c.Index].outOfStep = true
	u.markExits(c)
	for _, b := range c.Blocks {
		for _, v := range b.Values {
			if len(v.Args) > 0 && u.sources.classify(v) != alwaysUniform {
				u.mark(v)
			}
		}
	}
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}
