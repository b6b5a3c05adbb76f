package simplify

import (
	"math/bits"
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/opt/cost"
	"github.com/simtc/simtc/internal/slab"
)

const (
	farthestRaise = 256 // instructions between two equal ones in different branches, across which a register is held
	boldestRaise  = 12  // the cost of what is raised from one block, if it may then run for nothing
	highestRaise  = 4   // levels of the dominator tree
)

// A numbering finds an earlier instruction that computes the same. It is open-addressed, and entries from
// blocks that no longer dominate are overwritten, not removed.
type numbering struct {
	slots  []*ir.Value
	hashes []uint32 // so that a probe rarely touches an instruction; 0 for a free slot
	count  int
}

func (n *numbering) reset(size int) { n.resize(1 << bits.Len(uint(size+size/2+16))) }

func (n *numbering) resize(slots int) {
	n.hashes, n.count = slab.Zeroed(n.hashes, slots), 0
	n.slots = slab.Extended(n.slots, slots)
}

func (n *numbering) grow() {
	old := *n
	n.slots, n.hashes = nil, nil
	n.resize(2 * len(old.hashes))
	for i, hash := range old.hashes {
		if hash != 0 {
			n.put(n.find(old.slots[i], hash), old.slots[i], hash)
		}
	}
}

func (n *numbering) find(v *ir.Value, hash uint32) int {
	mask := len(n.hashes) - 1
	i := int(hash>>1) & mask
	for n.hashes[i] != 0 && (n.hashes[i] != hash || !congruent(n.slots[i], v)) {
		i = (i + 1) & mask
	}
	return i
}

func (n *numbering) put(i int, v *ir.Value, hash uint32) {
	if n.hashes[i] == 0 {
		n.count++
	}
	n.slots[i], n.hashes[i] = v, hash
}

func hashOf(v *ir.Value) uint32 {
	const golden = 0x9e3779b97f4a7c15
	hash, args := uint64(v.Op)<<48^uint64(v.Type)<<8^v.Aux, v.Args
	if v.Op.Any(ir.Commutes) {
		a, b := uint64(args[0].ID), uint64(args[1].ID)
		hash, args = hash*golden^min(a, b)<<24^max(a, b), args[2:]
	} else if v.Op == ir.OpPhi {
		hash ^= uint64(v.Block.ID) << 24
	}
	for _, arg := range args {
		hash = bits.RotateLeft64(hash*golden, 32) ^ uint64(arg.ID)
	}
	return uint32(hash*golden>>32) | 1
}

func congruent(a, b *ir.Value) bool {
	if a.Op != b.Op || a.Type != b.Type || a.Aux != b.Aux || a.Op == ir.OpPhi && a.Block != b.Block {
		return false
	}
	return slices.Equal(a.Args, b.Args) ||
		a.Op.Any(ir.Commutes) && a.Args[0] == b.Args[1] && a.Args[1] == b.Args[0] && slices.Equal(a.Args[2:], b.Args[2:])
}

// number returns an equal value that is available here, or else keeps v.
func (s *Simplifier) number(v *ir.Value) *ir.Value {
	n := &s.numbers
	if 4*n.count > 3*len(n.hashes) {
		n.grow()
	}
	hash := hashOf(v)
	i := n.find(v, hash)
	if n.hashes[i] != 0 {
		if earlier := n.slots[i]; samePromises(earlier, v) && (s.isOpen(earlier.Block) || s.raise(earlier)) {
			// What was known of it may rest on flags that it, or an argument, has lost in this way.
			earlier.Flags &= v.Flags
			s.facts.Forget(earlier)
			return earlier
		}
	}
	n.put(i, v, hash)
	return s.Keep(v)
}

// raise moves an instruction from a nearby branch up to a block that dominates the current one too, so that
// one will do for both. Lanes that diverge run both branches, so this saves time as well as space.
func (s *Simplifier) raise(v *ir.Value) bool {
	from := v.Block
	if s.mode == Values || s.kept-s.keptBefore[from.ID] > farthestRaise || len(from.Values) > farthestRaise || !cost.CanSpeculate(v) {
		return false
	}
	to := from
	for levels := 0; !s.isOpen(to); levels++ {
		if to = s.tree.Idom(to); levels == highestRaise {
			return false
		}
	}
	if to == s.Block || s.cycles.Of(to) != s.cycles.Of(from) || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool {
		return arg.Block != nil && !s.tree.Dominates(arg.Block, to)
	}) {
		return false
	}
	isArm := func(b *ir.Block) bool { return len(b.Preds) == 1 && b.Preds[0].Block == to }
	if len(to.Succs) > 2 || !isArm(from) || !isArm(s.Block) {
		if s.raised[from.ID] += int32(cost.Of(v)); s.raised[from.ID] > boldestRaise {
			return false
		}
	}
	i := slices.Index(from.Values, v)
	from.Values = slices.Delete(from.Values, i, i+1)
	to.Insert(len(to.Values)-1, v)
	return true
}

// samePromises reports whether the metadata and the attributes of an earlier instruction let it be neither poison
// nor less exact where v is not.
func samePromises(earlier, v *ir.Value) bool {
	if earlier.Notes == nil || earlier.Notes == v.Notes {
		return true
	}
	for _, a := range earlier.Notes.Attachments {
		switch a.Kind {
		case "fpmath", "range", "align", "nonnull", "nofpclass":
			if v.Meta(a.Kind) != a.Node {
				return false
			}
		}
	}
	call, other := earlier.Interface(), v.Interface()
	return call == nil || len(call.Result) == 0 || other != nil && slices.Equal(call.Result, other.Result)
}
