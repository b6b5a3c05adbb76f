package regalloc

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// gather brings an instruction's sources to where it needs them, the most demanding first.
func (a *Allocator) gather(in *mir.Inst) {
	args := a.f.Args(in)
	if in.Op == mir.Call {
		a.evacuate(in)
	}
	a.gatherPinned(args)
	for _, size := range [...]struct{ least, most int }{{9, len(args)}, {2, 8}, {1, 1}} {
		for rest := args; len(rest) >= size.least; {
			tuple := rest[:mir.TupleLen(rest)]
			if first := tuple[0]; a.concerns(first) && !first.Has(mir.Pinned) && size.least <= len(tuple) && len(tuple) <= size.most &&
				!repeats(args[:len(args)-len(rest)], tuple) {
				a.gatherTuple(tuple, in.Op == mir.Call)
			}
			rest = rest[len(tuple):]
		}
	}
}

// makeWayForProduct gathers the sources of a matrix product again, side by side, if they leave no place for its result.
func (a *Allocator) makeWayForProduct(in *mir.Inst) {
	args, room := a.f.Args(in), a.all
	for _, arg := range args[:a.mayOverwrite(in)] {
		if a.concerns(arg) {
			room.Remove(arg.Phys)
		}
	}
	if a.firstFit(&room, int(in.NumDefs), a.end) != nowhere {
		return
	}
	for a.openMore() {
	}
	for _, arg := range args {
		if a.concerns(arg) && a.owner[arg.Phys] == borrowed {
			a.vacate(arg.Phys)
		}
	}
	a.copies, a.locked, a.packing = a.copies[:0], mir.RegSet{}, true
	a.gather(in)
	a.packing = false
}

// repeats gives a tuple the registers of an equal one among the earlier sources, if there is one. To the
// hardware, two copies of a scalar would be two values.
func repeats(earlier, tuple []mir.Operand) bool {
	same := func(x, y mir.Operand) bool {
		return x.Kind == y.Kind && x.Value == y.Value && !x.Has(mir.Tied) && !y.Has(mir.Tied)
	}
	for ; len(earlier) > 0; earlier = earlier[mir.TupleLen(earlier):] {
		if slices.EqualFunc(earlier[:mir.TupleLen(earlier)], tuple, same) {
			for i := range tuple {
				tuple[i].Phys = earlier[i].Phys
			}
			return true
		}
	}
	return false
}

// evacuate takes the values that outlive a call out of the registers that it changes.
func (a *Allocator) evacuate(call *mir.Inst) {
	args := a.f.Args(call)
	a.forbidden = a.f.Calls[call.Imm].Clobbers
	a.forbidden.AddRange(abi.ReturnAddress, 2)
	for _, o := range a.f.OperandsOf(call) {
		if o.Has(mir.Pinned) {
			a.forbidden.Add(o.Phys)
		}
	}
	if a.bank == mir.SGPR {
		a.result.Used.AddRange(abi.ReturnAddress, 2)
	}
	for r := range a.taken().All() {
		v := a.owner[r]
		if a.forbidden.Has(r) && !slices.ContainsFunc(args, func(o mir.Operand) bool { return o.Kind == a.bank && o.Value == v && o.Has(mir.Dies) }) {
			a.lift(v)
			a.homeless = append(a.homeless, v)
		}
	}
	a.rehouse()
}

// gatherPinned copies sources to their registers. One that dies here gives up its own first, so that a
// permutation needs no more.
func (a *Allocator) gatherPinned(args []mir.Operand) {
	for _, arg := range args {
		if arg.Kind != a.bank || !arg.Has(mir.Pinned) || !arg.Has(mir.Dies) || !a.concerns(arg) {
			continue
		}
		if !slices.ContainsFunc(args, func(o mir.Operand) bool { return o.Kind == a.bank && o.Value == arg.Value && !o.Has(mir.Pinned) }) {
			a.lift(arg.Value)
		}
	}
	for _, arg := range args {
		if !arg.Has(mir.Pinned) || !a.concerns(arg) {
			continue
		}
		if arg.Kind != a.bank || a.values[arg.Value].reg != arg.Phys {
			a.displace(arg.Phys)
			a.borrow(arg.Phys, arg)
		}
		a.locked.Add(arg.Phys)
	}
	a.rehouse()
}

// displace empties a register, leaving its value homeless.
func (a *Allocator) displace(r isa.Operand) {
	if a.opened.Has(r) && !a.free.Has(r) {
		a.homeless = append(a.homeless, a.owner[r])
		a.lift(a.owner[r])
	}
}

// borrow puts a copy of an operand in a register, for the current instruction only.
func (a *Allocator) borrow(r isa.Operand, o mir.Operand) {
	from := o.Plain()
	if o.Kind == a.bank {
		from = a.placeOf(o.Value, a.touch(o.Value).origin)
	}
	a.occupy(r, borrowed)
	a.copies = append(a.copies, move{mir.Physical(r), from})
}

func (a *Allocator) gatherTuple(tuple []mir.Operand, onlyCopy bool) {
	overwritten := func(o mir.Operand) bool { return o.Has(mir.Tied) && !o.Has(mir.Dies) }
	start := a.placeTuple(tuple, slices.ContainsFunc(tuple, overwritten))
	for i := range tuple {
		if r := start + isa.Operand(i); a.values[tuple[i].Value].reg != r {
			a.displace(r)
		}
	}
	for i := range tuple {
		member, r := &tuple[i], start+isa.Operand(i)
		v, at := member.Value, a.values[member.Value].reg
		// Moving a value that came from another block would only have to be undone on the way out of this one.
		movable := at == nowhere || !a.locked.Has(at) && (member.Has(mir.Dies) || a.live.DefBlock[v] == a.block)
		switch {
		case at == r:
		case movable && !onlyCopy && !overwritten(*member):
			a.lift(v)
			a.settle(v, r)
		default:
			a.borrow(r, *member)
		}
		member.Phys = r
		a.locked.Add(r)
	}
	a.rehouse()
}

// placeTuple returns where to put a tuple of sources together: round the members that can stay if there is
// room, and with apart, away from all of them.
func (a *Allocator) placeTuple(tuple []mir.Operand, apart bool) isa.Operand {
	if a.packing {
		unpromised := a.all.Minus(a.locked)
		return a.firstFit(&unpromised, len(tuple), a.end)
	}
	best, fewest := nowhere, len(tuple)
	for j := 0; j < len(tuple) && !apart; j++ {
		if at := a.values[tuple[j].Value].reg; at != nowhere {
			if cost, displaces := a.costAt(at-isa.Operand(j), len(tuple), tuple); cost < fewest && !displaces {
				best, fewest = at-isa.Operand(j), cost
			}
		}
	}
	if best != nowhere {
		return best
	}
	room := a.free.Minus(a.locked)
	a.mayUseVCC = false
	if r := a.hinted(&room, tuple); r != nowhere {
		return r
	}
	if r := a.roomFor(&room, len(tuple)); r != nowhere {
		return r
	}
	if apart {
		return a.clearRoom(len(tuple), nil) // members that lie there move out, like any other value
	}
	return a.clearRoom(len(tuple), tuple)
}

const impossible = 1 << 20

// costAt returns how many moves it takes to have n registers from start on, for the members of a tuple of
// sources or, without one, for results. A result can take a locked register if its source has died.
func (a *Allocator) costAt(start isa.Operand, n int, tuple []mir.Operand) (cost int, displaces bool) {
	if !a.fits(&a.opened, start, n) {
		return impossible, true
	}
	for i := range n {
		switch r := start + isa.Operand(i); {
		case tuple != nil && a.values[tuple[i].Value].reg == r:
		case a.free.Has(r) && (tuple == nil || !a.locked.Has(r)):
			cost++
		case a.locked.Has(r):
			return impossible, true
		case a.arrival[r] > a.now:
			cost, displaces = cost+inFlight, true
		default:
			cost, displaces = cost+2, true
		}
	}
	return cost, displaces
}

// clearRoom empties the run of n registers that takes the fewest moves, leaving what it held homeless.
func (a *Allocator) clearRoom(n int, tuple []mir.Operand) isa.Operand {
	// Make room in number first, so that what is dropped is what is needed last, wherever it lies.
	for missing := n - a.roomOrMembers(tuple); missing > 0; missing-- {
		if !a.openMore() && a.dropFurthest(-1) == nowhere {
			break
		}
	}
	for {
		best, fewest := nowhere, impossible
		for r := a.first; r+isa.Operand(n) <= a.end && fewest > n-len(tuple); r += a.alignment(n) {
			if cost, _ := a.costAt(r, n, tuple); cost < fewest {
				best, fewest = r, cost
			}
		}
		if best == nowhere && a.openMore() {
			continue
		}
		if best == nowhere {
			panic("regalloc: the operands of one instruction do not fit in the registers")
		}
		for i := 0; tuple == nil && i < n; i++ {
			a.displace(best + isa.Operand(i))
		}
		return best
	}
}

// roomOrMembers counts the registers that are free or that hold a member of the tuple.
func (a *Allocator) roomOrMembers(tuple []mir.Operand) int {
	room := a.free
	if tuple != nil {
		room = room.Minus(a.locked)
	}
	for _, member := range tuple {
		if at := a.values[member.Value].reg; at != nowhere && !a.locked.Has(at) {
			room.Add(at)
		}
	}
	return room.Count(a.first, a.end)
}
