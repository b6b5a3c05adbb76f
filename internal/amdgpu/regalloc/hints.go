package regalloc

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/slab"
)

// hints say where a value would need no move later. They are kept by web: a phi, its arguments and theirs
// would all like to be in one register. Nothing checks that a web's members can share one, as a hint that
// cannot be followed is just passed over.
type hints struct {
	webs      []web
	involved  []bool                 // by position: whether the instruction has anything to do with the bank
	awaited   [isa.NumOperands]int32 // the position until which each register is hoped to stay free
	arrival   [isa.NumOperands]int32 // the position until which a load into each is probably on its way
	clobbered mir.RegSet             // by any call
	needsVCC  bool                   // some source must be there, so it is no place for a value that lives long
}

type web struct {
	parent uint32      // plus one; 0 at the root, which alone has the rest
	tuple  uint32      // plus one: the first operand that needs a member next to others
	until  int32       // the position of that operand or of the last definition, whichever is later
	reg    isa.Operand // plus one

	inMemory bool // its latest phi has no register

	// Of a value in a loop, plus one: the phi of a header from which it comes by steps that each end the life of the
	// value before, and that value.
	source, before uint32
}

func (a *Allocator) webOf(v uint32) *web { return &a.webs[a.rootOf(v)] }

func (a *Allocator) rootOf(v uint32) uint32 {
	for a.webs[v].parent != 0 {
		up := a.webs[v].parent - 1
		if grand := a.webs[up].parent; grand != 0 {
			a.webs[v].parent = grand
		}
		v = up
	}
	return v
}

func (a *Allocator) gatherHints() {
	f := a.f
	a.webs, a.clobbered, a.needsVCC = slab.Zeroed(a.webs, int(f.NumRegs)), mir.RegSet{}, false
	a.involved = slab.Zeroed(a.involved, int(a.starts[len(f.Blocks)]))
	clear(a.awaited[:])
	clear(a.arrival[:])
	for i := range f.Calls {
		a.clobbered = a.clobbered.Union(f.Calls[i].Clobbers)
	}
	for i := range f.Blocks {
		b := &f.Blocks[i]
		for _, phi := range b.Phis {
			root := a.rootOf(phi.Def.Value)
			for _, arg := range f.Operands[phi.Args:][:len(b.Preds)] {
				if arg.Kind == a.bank && a.rootOf(arg.Value) != root && a.mayShare(arg, int32(i)) {
					a.webs[a.rootOf(arg.Value)].parent = root + 1
				}
			}
		}
	}
	for i := range f.Blocks {
		if b := &f.Blocks[i]; b.Loop != mir.NoLoop && a.bank == mir.VGPR {
			a.followSums(b, f.HeadedLoop(int32(i)) != nil)
		}
	}
	for i := range f.Blocks {
		b := &f.Blocks[i]
		for _, phi := range b.Phis {
			w := a.webOf(phi.Def.Value)
			w.until = max(w.until, a.starts[b.Preds[len(b.Preds)-1]+1]-1)
		}
		for j := range b.Insts {
			in, position := &b.Insts[j], a.starts[i]+int32(j)
			involved, flags := in.Op == mir.Call, mir.Flags(0)
			for _, o := range f.OperandsOf(in) {
				involved, flags = involved || o.Kind == a.bank, flags|o.Flags
			}
			if a.involved[position] = involved || flags&mir.Pinned != 0; involved && flags&(mir.Pinned|mir.Follows) != 0 {
				a.noteDemands(in, position)
			}
		}
	}
}

// followSums adds to the web of a loop's phi the steps by which its next value comes from it. Left to themselves they
// would wander, others would take the register, and the back edge would have to move every sum home.
func (a *Allocator) followSums(b *mir.Block, isHeader bool) {
	for _, phi := range b.Phis {
		if v := phi.Def.Value; isHeader {
			a.webs[v].source = v + 1
		}
	}
	for j := range b.Insts {
		defs, args := a.f.Defs(&b.Insts[j]), a.f.Args(&b.Insts[j])
		if len(defs) == 0 || defs[0].Kind != a.bank || !b.Insts[j].Format().IsVALU() {
			continue
		}
		n := mir.TupleLen(defs)
		for rest := args; len(rest) > 0; rest = rest[mir.TupleLen(rest):] {
			for k := 0; k < n && mir.TupleLen(rest) == n; k++ {
				if arg := rest[k]; arg.Kind == a.bank && arg.Has(mir.Dies) && a.webs[arg.Value].source != 0 {
					a.addStep(arg.Value, defs[k].Value)
				}
			}
		}
	}
}

// addStep notes that a value takes over from one that comes from a phi.
func (a *Allocator) addStep(from, to uint32) {
	source := a.webs[from].source
	root := a.rootOf(source - 1)
	if a.rootOf(to) != root {
		a.webs[to].source, a.webs[to].before = source, from+1
		return
	}
	for v := from + 1; v != 0 && a.rootOf(v-1) == v-1 && v-1 != root; v = a.webs[v-1].before {
		a.webs[v-1].parent = root + 1
	}
}

// mayShare reports whether a phi's argument is dead once the phi has its value.
func (a *Allocator) mayShare(arg mir.Operand, block int32) bool {
	const affordable = 256
	liveIn := a.live.In(block)
	for _, v := range liveIn[:min(len(liveIn), affordable)] {
		if v == arg.Value {
			return false
		}
	}
	return true
}

func (a *Allocator) noteDemands(in *mir.Inst, position int32) {
	args := a.f.Args(in)
	for k, arg := range args {
		if arg.Kind != a.bank {
			continue
		}
		switch {
		case arg.Has(mir.Pinned):
			a.needsVCC = a.needsVCC || arg.Phys == isa.VCC
			if w := a.webOf(arg.Value); w.reg == 0 && a.concerns(arg) {
				w.reg = arg.Phys + 1
			}
		case arg.Has(mir.Follows) || k+1 < len(args) && args[k+1].Has(mir.Follows):
			if w := a.webOf(arg.Value); w.tuple == 0 {
				w.tuple, w.until = in.First+uint32(in.NumDefs)+uint32(k)+1, max(w.until, position)
			}
		}
	}
}

// tupleOf returns the tuple that a web is wanted in, and its place there.
func (a *Allocator) tupleOf(w *web) (tuple []mir.Operand, place int) {
	if w.tuple == 0 {
		return nil, 0
	}
	start := w.tuple - 1
	for a.f.Operands[start].Has(mir.Follows) {
		start--
	}
	rest := a.f.Operands[start:]
	return rest[:mir.TupleLen(rest)], int(w.tuple - 1 - start)
}

// choose returns free registers for a tuple of results, or nowhere.
func (a *Allocator) choose(defs []mir.Operand, shortest isa.Operand) isa.Operand {
	n, wanted := len(defs), &a.free
	if a.holding {
		unheld := wanted.Minus(a.held)
		wanted = &unheld
	}
	if len(a.f.Calls) > 0 && a.live.CrossesCall[defs[0].Value] {
		if safe := wanted.Minus(a.clobbered); a.firstFit(&safe, n, a.end) != nowhere {
			wanted = &safe
		}
	}
	if w := a.webOf(defs[0].Value); n == 1 && w.reg == 0 && w.tuple == 0 && shortest == nowhere { // as most are
		if r := a.roomFor(wanted, 1); r != nowhere {
			return r
		}
	}
	if r := a.hinted(wanted, defs); r != nowhere {
		return r
	}
	if a.fits(wanted, shortest, n) && (shortest == isa.VCC || a.webOf(defs[0].Value).tuple == 0 && a.awaited[shortest] <= a.now) {
		return shortest
	}
	for i, def := range defs {
		if tuple, place := a.tupleOf(a.webOf(def.Value)); len(tuple) > n && place >= i && place-i+n <= len(tuple) {
			if r := a.roomFor(wanted, len(tuple)); r != nowhere && a.fits(wanted, r+isa.Operand(place-i), n) {
				a.promise(tuple, r)
				return r + isa.Operand(place-i)
			}
			break
		}
	}
	if r := a.roomFor(wanted, n); r != nowhere {
		return r
	}
	return a.firstFit(&a.free, n, a.end)
}

// hinted returns the place that the results' webs have had, or that is next to their neighbours in a tuple.
func (a *Allocator) hinted(wanted *mir.RegSet, defs []mir.Operand) isa.Operand {
	n := len(defs)
	usable := func(r isa.Operand) bool { return a.fits(wanted, r, n) && (r < a.end || n <= 2 && a.mayUseVCC) }
	for i, def := range defs {
		if w := a.webOf(def.Value); w.reg != 0 && usable(w.reg-1-isa.Operand(i)) {
			return w.reg - 1 - isa.Operand(i)
		}
	}
	for i, def := range defs {
		tuple, place := a.tupleOf(a.webOf(def.Value))
		for j, neighbour := range tuple {
			if j == place || neighbour.Kind != a.bank {
				continue
			}
			at := a.values[neighbour.Value].reg
			if at == nowhere {
				at = a.webOf(neighbour.Value).reg - 1
			}
			if start := at - isa.Operand(j); at != nowhere && start&(a.alignment(len(tuple))-1) == 0 && usable(start+isa.Operand(place-i)) {
				return start + isa.Operand(place-i)
			}
		}
	}
	return nowhere
}

// roomFor returns a place for a tuple. It leaves alone the registers that others await, unless that would take
// more than the pressure demands.
func (a *Allocator) roomFor(wanted *mir.RegSet, n int) isa.Operand {
search:
	for r := wanted.Next(a.first); r+isa.Operand(n) <= a.frugal; r = wanted.Next(r + 1) {
		for i := range isa.Operand(n) {
			if a.awaited[r+i] > a.now {
				continue search
			}
		}
		if a.fits(wanted, r, n) {
			return r
		}
	}
	return a.firstFit(wanted, n, a.end)
}

// promise tells the members of a tuple that are still to come where it starts.
func (a *Allocator) promise(tuple []mir.Operand, start isa.Operand) {
	for i, member := range tuple {
		if member.Kind == a.bank && a.values[member.Value].reg == nowhere {
			a.remember(member.Value, start+isa.Operand(i))
		}
	}
}

// remember makes a register the hint of a value's web.
func (a *Allocator) remember(v uint32, r isa.Operand) {
	w := a.webOf(v)
	w.reg, a.awaited[r] = r+1, w.until
}
