package regalloc

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/slab"
)

// drop gives up a value's register. It will be loaded, or made again, when it is next needed. If this is still the
// block that defines it, it is stored now: it may have come from a load, for which there was no need to wait.
func (a *Allocator) drop(v uint32) {
	known := &a.values[v]
	if !known.spilled && !known.isConstant && a.inBody && a.live.DefBlock[v] == a.block {
		known.stored, a.stores = true, append(a.stores, move{slot(v), mir.Physical(a.touch(v).origin)})
	}
	known.spilled, a.anyDropped = !known.isConstant, true
	if known.reg != nowhere {
		a.lift(v)
	}
}

// prefetch reloads, along with one value, those that the next instructions need, so that one wait serves all.
func (a *Allocator) prefetch(in *mir.Inst, next []mir.Inst) {
	const reach, most = 64, 13
	// Each of them, like each source, can spoil one place for the results, and one place must be left.
	left := min(most, a.all.Count(a.first, a.end)/max(int(in.NumDefs), 1)-int(in.NumArgs)-1)
	for i := range next[:min(len(next), reach)] {
		if next[i].Op == mir.Call {
			return
		}
		args := a.f.Args(&next[i])
		for k, arg := range args {
			if arg.Kind != a.bank || !a.values[arg.Value].spilled || a.values[arg.Value].reg != nowhere || a.values[arg.Value].touched ||
				arg.Has(mir.Follows) || mir.TupleLen(args[k:]) > 1 {
				continue
			}
			if left--; left < 0 {
				return
			}
			room := a.free.Minus(a.locked)
			r := a.roomFor(&room, 1)
			if r == nowhere {
				r = a.dropFurthest(2 * int32(i+most))
			}
			if r == nowhere {
				return
			}
			a.settle(arg.Value, r)
			a.locked.Add(r)
		}
	}
}

// dropFurthest drops the value that is needed last, if that is later than a distance, and returns its register.
func (a *Allocator) dropFurthest(beyond int32) isa.Operand {
	victim := nowhere
	candidates := a.taken().Minus(a.locked).Minus(a.forbidden)
	for r := candidates.Next(a.first); r < a.end; r = candidates.Next(r + 1) {
		if d := a.cachedDistance(r); d > beyond {
			victim, beyond = r, d
		}
	}
	if victim != nowhere {
		a.drop(a.owner[victim])
	}
	return victim
}

// makeRoomFor returns a register for a homeless value, or drops the value if all others are needed sooner.
func (a *Allocator) makeRoomFor(v uint32) isa.Operand {
	for a.openMore() {
		room := a.free.Minus(a.locked).Minus(a.forbidden)
		if r := a.firstFit(&room, 1, a.end); r != nowhere {
			return r
		}
	}
	if a.forbidden == (mir.RegSet{}) {
		if r := a.dropFurthest(a.distance(v)); r != nowhere {
			return r
		}
	}
	a.drop(v)
	return nowhere
}

// A useIndex lists the positions at which each value is used. It is built only if a value must be dropped.
type useIndex struct {
	built     bool
	first     []int32
	positions []int32
	cache     [isa.NumOperands]struct {
		value          uint32
		block, nextUse int32
	}
	intervals []interval
}

func (a *Allocator) usesOf(v uint32) []int32 {
	u := &a.uses
	if !u.built {
		u.built, u.first = true, slab.Zeroed(u.first, len(a.values)+2)
		for i := range u.cache {
			u.cache[i].block = -1
		}
		a.eachUse(func(v uint32, _ int32) { u.first[v+2]++ })
		for i := 2; i < len(u.first); i++ {
			u.first[i] += u.first[i-1]
		}
		u.positions = slab.Zeroed(u.positions, int(u.first[len(u.first)-1]))
		a.eachUse(func(v uint32, position int32) {
			u.positions[u.first[v+1]] = position
			u.first[v+1]++
		})
	}
	return u.positions[u.first[v]:u.first[v+1]]
}

func (a *Allocator) eachUse(visit func(v uint32, position int32)) {
	for i := range a.f.Blocks {
		b := &a.f.Blocks[i]
		for j := range b.Insts {
			for _, arg := range a.f.Args(&b.Insts[j]) {
				if arg.Kind == a.bank {
					visit(arg.Value, a.starts[i]+int32(j))
				}
			}
		}
		for _, succ := range b.Succs() {
			for _, phi := range a.f.Blocks[succ].Phis {
				if arg := a.f.PhiArg(phi, b); arg.Kind == a.bank {
					visit(arg.Value, a.starts[i+1]-1)
				}
			}
		}
	}
}

// leavingLoop is how far away a use seems for each loop that ends before it.
const leavingLoop = 1 << 22

// nextUse returns the position of a value's next use, as if the loops around the current block were unrolled once.
func (a *Allocator) nextUse(v uint32) int32 {
	uses := a.usesOf(v)
	next, _ := slices.BinarySearch(uses, a.now)
	var penalty int32
	for l := a.f.Blocks[a.block].Loop; l != mir.NoLoop; l = a.f.Loops[l].Parent {
		loop := &a.f.Loops[l]
		start, end := a.starts[loop.Header], a.starts[loop.Latch+1]
		if next < len(uses) && uses[next] < end {
			break
		}
		if first, _ := slices.BinarySearch(uses, start); first < next && a.live.DefBlock[v] < loop.Header {
			return penalty + end + uses[first] - start
		}
		penalty = min(penalty+leavingLoop, 16*leavingLoop)
	}
	if next == len(uses) {
		return 32 * leavingLoop
	}
	return penalty + uses[next]
}

// distance returns how long a value can do without a register. It seems longer if dropping it costs no store.
func (a *Allocator) distance(v uint32) int32 { return a.weigh(v, a.nextUse(v)) }

func (a *Allocator) weigh(v uint32, nextUse int32) int32 {
	switch d := nextUse - a.now; {
	case a.feedsSpilledPhi(v, nextUse):
		return leavingLoop + d
	case a.values[v].isConstant:
		return 4 * d
	case a.values[v].spilled:
		return 2 * d
	default:
		return d
	}
}

// feedsSpilledPhi reports whether a value is next used by a phi that has no register either.
func (a *Allocator) feedsSpilledPhi(v uint32, nextUse int32) bool {
	if !a.webOf(v).inMemory {
		return false
	}
	_, atEnd := slices.BinarySearch(a.starts, nextUse+1)
	return atEnd
}

func (a *Allocator) cachedDistance(r isa.Operand) int32 {
	v, cached := a.owner[r], &a.uses.cache[r]
	if !a.uses.built || cached.value != v || cached.block != a.block || cached.nextUse < a.now {
		nextUse := a.nextUse(v)
		cached.value, cached.block, cached.nextUse = v, a.block, nextUse
	}
	if a.arrival[r] > a.now { // to store it, the wave would have to wait
		return a.weigh(v, cached.nextUse) / 4
	}
	return a.weigh(v, cached.nextUse)
}
