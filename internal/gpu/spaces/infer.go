// Package spaces finds the address space that a flat pointer must be in, and makes accesses use that. A flat
// access is slower than any other, its pointer is twice as wide as one into shared memory, and it may alias anything.
//
//	p = addrspacecast tile to ptr
//	q = getelementptr p, i          =>    q = getelementptr tile, i
//	load q                                load q                     ; addrspace(3)
//
// Spaces come from casts, from what the ABI says of parameters, and from tests such as is.shared that were assumed or
// branched on. They flow optimistically through offsets, phis and selects. Then the pointers that an access needs are
// rebuilt in their space, and any other user of one gets it cast back. The cost is linear.
package spaces

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

// An Inferrer holds the pass's scratch memory.
type Inferrer struct {
	set      *analysis.Set
	vendor   target.Vendor
	pointers []*ir.Value // the flat instructions, in order
	clients  []*ir.Value // the instructions that would rather have a specific pointer
	beliefs  []belief    // by value
	facts    facts
	work     []*ir.Value

	changes []change
	casts   [][2]*ir.Value // a flat pointer, and the cast of its twin that is to replace it
	build   ir.Builder
	twins   []*ir.Value // by value: the same pointer in its space, if that is wanted
	phis    []*ir.Value
	unused  []*ir.Value
}

// A belief is what is known of a flat pointer. The zero belief is that of poison, which is in any space.
type belief struct {
	space    ir.Space // Flat if it can be in several
	settled  bool     // false while any space would do
	fidelity fidelity
}

// A fidelity says how far a pointer that is computed in its space can stand for the flat one. They can part ways
// because a space may be a small window of the flat addresses, and because AMD's null in shared and private memory is -1.
type fidelity uint8

const (
	exact      fidelity = iota // each is the cast of the other
	near                       // they are small steps forwards from such a pair, and so exact unless that was null
	castable                   // it is the cast of the flat one, which may have wandered out of the space
	accessible                 // they agree if they can be accessed
)

// smallStep is so far below the size of a window of flat addresses that no loop steps out of one.
const smallStep = 1 << 12

func in(space ir.Space) belief { return belief{space: space, settled: true} }

func (b belief) isSpecific() bool { return b.space != ir.Flat }

func (b belief) atBest(f fidelity) belief {
	b.fidelity = max(b.fidelity, f)
	return b
}

func (b belief) meet(other belief) belief {
	switch {
	case !b.settled:
		return other.atBest(b.fidelity)
	case other.settled && other.space != b.space:
		b.space = ir.Flat
	}
	return b.atBest(other.fidelity)
}

func isFlat(t ir.Type) bool { return t.IsPointer() && !t.IsVector() && t.Space() == ir.Flat }

// Run rewrites a function's flat accesses.
func (n *Inferrer) Run(s *analysis.Set) {
	if n.collect(s); len(n.clients) > 0 && !s.Func.Attrs.Has("optnone") {
		n.solve()
		n.rewrite()
	}
}

func (n *Inferrer) collect(s *analysis.Set) {
	n.set, n.vendor, n.pointers, n.clients = s, s.Vendor(), n.pointers[:0], n.clients[:0]
	for _, b := range s.Order() {
		for _, v := range b.Values {
			if isFlat(v.Type) {
				n.pointers = append(n.pointers, v)
			}
			if flatPointers(v) != [2]*ir.Value{} {
				n.clients = append(n.clients, v)
			}
		}
	}
}

// solve visits each pointer once in order, which settles all but the phis of loops. If one of those changes
// after all, the change follows its users.
func (n *Inferrer) solve() {
	n.facts.collect(n.set, n.clients)
	n.beliefs = slab.Zeroed(n.beliefs, n.set.Func.NumValues())
	for _, v := range n.pointers {
		if n.update(v); v.Op == ir.OpPhi {
			n.work = append(n.work, v)
		}
	}
	for len(n.work) > 0 {
		v := n.work[len(n.work)-1]
		n.work = n.work[:len(n.work)-1]
		if isFlat(v.Type) && n.set.Reachable(v.Block) && n.update(v) {
			n.work = append(n.work, n.set.Users().Of(v)...)
		}
	}
}

func (n *Inferrer) update(v *ir.Value) (changed bool) {
	old := n.beliefs[v.ID]
	n.beliefs[v.ID] = old.meet(n.derive(v))
	return n.beliefs[v.ID] != old
}

// carried returns the range of the arguments of v whose space it has.
func carried(v *ir.Value) (first, end int) {
	switch v.Op {
	case ir.OpGEP, ir.OpPtrMask, ir.OpBitcast:
		if isFlat(v.Args[0].Type) {
			return 0, 1
		}
	case ir.OpSelect:
		return 1, 3
	case ir.OpPhi:
		return 0, len(v.Args)
	}
	return 0, 0
}

func (n *Inferrer) derive(v *ir.Value) (b belief) {
	first, end := carried(v)
	if first == end {
		return n.source(v)
	}
	for i := first; i < end; i++ {
		b = b.meet(n.operand(v, i))
	}
	switch {
	case v.Op == ir.OpGEP && !n.staysInBounds(v) && (!b.settled || n.isWindow(b.space)):
		if step, ok := n.constantOffset(v); ok && uint64(step) < smallStep {
			return b.atBest(near)
		}
		return b.atBest(castable)
	case v.Op == ir.OpPtrMask && !n.sharesAddresses(b.space):
		if !n.onlyAligns(v.Args[1]) {
			return in(ir.Flat)
		}
		return b.atBest(accessible)
	}
	return b
}

func (n *Inferrer) constantOffset(gep *ir.Value) (offset int64, ok bool) {
	for step := range analysis.Steps(&n.set.Func.Module.Types, gep) {
		if offset += step.Offset; step.Index != nil {
			return 0, false
		}
	}
	return offset, true
}

// staysInBounds reports whether a getelementptr says so, or is a constant that plainly does.
func (n *Inferrer) staysInBounds(gep *ir.Value) bool {
	if gep.Has(ir.InBounds) || !gep.IsConstant() || gep.Args[0].Op != ir.OpAddrSpaceCast {
		return gep.Has(ir.InBounds)
	}
	f := n.set.Func
	offset, ok := n.constantOffset(gep)
	g := f.GlobalOf(gep.Args[0].Args[0])
	return ok && g != nil && g.ValueType == gep.AuxType() && uint64(offset) < f.Module.Types.SizeOf(g.ValueType)
}

// operand returns the belief in argument i of user, where it is used.
func (n *Inferrer) operand(user *ir.Value, i int) belief {
	b := n.beliefIn(user.Args[i])
	if b.settled && !b.isSpecific() && user.Block != nil {
		return in(n.facts.spaceAt(user, i))
	}
	return b
}

func (n *Inferrer) beliefIn(v *ir.Value) belief {
	if v.Block == nil {
		return n.derive(v)
	}
	return n.beliefs[v.ID]
}

func (n *Inferrer) pointer(space ir.Space) ir.Type { return n.set.Func.Module.Types.Pointer(space) }

// sharesAddresses reports whether a cast between a space and flat leaves the bits as they are. On AMD the
// numbers that have no meaning yet are other names for global memory.
func (n *Inferrer) sharesAddresses(space ir.Space) bool {
	const lastAssigned = 9
	return n.vendor == target.AMD && (space == ir.GlobalSpace || space == ir.Constant || space > lastAssigned)
}

// isWindow reports whether a space is a small part of the flat addresses, so that its own wrap where those do not.
func (n *Inferrer) isWindow(space ir.Space) bool {
	return n.pointer(space).Bits() < n.pointer(ir.Flat).Bits() || n.vendor == target.NVIDIA && space > ir.GlobalSpace
}

// onlyAligns reports whether a mask keeps the bits that say in which window of flat addresses a pointer is.
func (n *Inferrer) onlyAligns(mask *ir.Value) bool {
	window := uint64(1) << 16
	if n.vendor == target.AMD {
		window = 1 << 32
	}
	return ^n.set.KnownBits(mask).One < window
}
