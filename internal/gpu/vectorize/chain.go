package vectorize

import (
	"cmp"
	"slices"
	"sort"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// window bounds the obstacles that an access can cross.
const window = 128

// A merge is a chain of accesses that become one.
type merge struct {
	at           int32
	align, bytes uint64
	members      []member // by offset
}

type member struct {
	*ir.Value
	offset int64 // from the start of the merged access
}

// listObstacles orders the obstacles as the accesses meet them: loads move up past writes, and stores down past everything.
func (z *Vectorizer) listObstacles(op ir.Op) {
	for i := range z.accesses {
		a := &z.accesses[i]
		if a.merged {
			a.at = a.movedTo
		}
		if a.writes || op == ir.OpStore {
			z.obstacles = append(z.obstacles, a)
		}
	}
	if op == ir.OpLoad {
		slices.Reverse(z.obstacles)
	} else {
		slices.SortFunc(z.obstacles, func(a, b *access) int { return int(a.at - b.at) })
	}
	for _, a := range z.sorted {
		a.next = int32(z.firstObstacle(a))
	}
}

// firstObstacle returns the index of the nearest obstacle in the direction in which a can move.
func (z *Vectorizer) firstObstacle(a *access) int {
	return sort.Search(len(z.obstacles), func(i int) bool { return a.meets(z.obstacles[i].at) })
}

// meets reports whether a position lies in the direction in which a can move.
func (a *access) meets(at int32) bool { return at != a.at && (at > a.at) == a.writes }

// canReach reports whether a can move to the position of another access.
func (z *Vectorizer) canReach(a, to *access) bool {
	for crossed := 0; int(a.next) < len(z.obstacles); a.next, crossed = a.next+1, crossed+1 {
		obstacle := z.obstacles[a.next]
		if obstacle == to || to.meets(obstacle.at) {
			break
		}
		if crossed == window || z.conflict(a, obstacle) {
			return false
		}
	}
	return true
}

func (z *Vectorizer) conflict(a, obstacle *access) bool {
	if a.Class == obstacle.Class {
		return a.Offset < obstacle.end() && obstacle.Offset < a.end()
	}
	return z.set.MayAlias(a.Value, obstacle.Value)
}

// mergeGroup takes the accesses of one class and size of element.
func (z *Vectorizer) mergeGroup(group []*access) {
	aligned := slices.MaxFunc(group, func(a, b *access) int { return cmp.Compare(a.Align(), b.Align()) })
	for i, first := range group {
		if first.merged || !z.growBest(first, group[i+1:]) {
			continue
		}
		align := max(first.Align(), ir.AlignAt(aligned.Align(), first.Offset-aligned.Offset), z.set.KnownBits(first.Args[0]).Align())
		for n := len(z.chain); n >= 2; n-- {
			bytes := uint64(z.chain[n-1].end() - first.Offset)
			if align, ok := z.alignFor(z.chain[:n], bytes, align); ok {
				z.record(z.chain[:n], bytes, align)
				break
			}
		}
	}
}

// growBest reports whether first starts a chain. It does not if it only holds a longer one back.
func (z *Vectorizer) growBest(first *access, rest []*access) bool {
	blocked := z.grow(first, rest)
	if n := len(z.chain); blocked && n >= 2 {
		if z.grow(z.chain[1], rest); len(z.chain) > n {
			return false
		}
		z.grow(first, rest)
	}
	return len(z.chain) >= 2
}

// grow makes the longest chain from first in which all can reach one position, and reports whether an obstacle ended it.
func (z *Vectorizer) grow(first *access, rest []*access) (blocked bool) {
	limit := z.widest(first.Value)
	z.chain = append(z.chain[:0], first)
	for last, anchor := first, first; ; {
		// Of several accesses at the next offset, only the nearest on each side need be tried.
		i, _ := slices.BinarySearchFunc(rest, last, func(a, last *access) int { return compareOffsets(a, last.end(), last.at) })
		follows := func(i int) bool {
			return 0 <= i && i < len(rest) && !rest[i].merged && rest[i].Offset == last.end() && rest[i].end()-first.Offset <= limit
		}
		if !follows(i) || !z.canJoin(rest[i], anchor) {
			if i--; !follows(i) || !z.canJoin(rest[i], anchor) {
				return follows(i) || follows(i+1)
			}
		}
		last, z.chain = rest[i], append(z.chain, rest[i])
		if anchor.meets(last.at) {
			anchor = last
		}
	}
}

// canJoin takes the access at whose position the chain would be merged so far.
func (z *Vectorizer) canJoin(a, anchor *access) bool {
	if a.meets(anchor.at) {
		return z.canReach(a, anchor)
	}
	return !slices.ContainsFunc(z.chain, func(member *access) bool { return !z.canReach(member, a) })
}

// widest returns the most bytes that an access could grow to.
func (z *Vectorizer) widest(v *ir.Value) int64 {
	space := v.Args[0].Type.Space()
	if v.Op == ir.OpLoad && z.chip.Vendor == target.AMD && v.Type.Bits() >= 32 && (space == ir.GlobalSpace || space == ir.Constant || space == ir.Constant32) {
		return target.MaxScalarLoadBytes
	}
	bytes := uint64(target.MaxAccessBytes)
	for !z.chip.CanAccess(uint32(space), bytes, bytes) {
		bytes /= 2
	}
	return int64(bytes)
}

// alignFor returns the alignment with which a chain can be one access, if there is one.
func (z *Vectorizer) alignFor(chain []*access, bytes, align uint64) (uint64, bool) {
	ptr := chain[0].Args[0]
	if bytes > target.MaxAccessBytes {
		return align, z.chip.CanLoadScalar(bytes, align) && !slices.ContainsFunc(chain, func(a *access) bool {
			return !z.set.Unwritten(a.Value) || z.set.Uniformity().DivergentAt(a.Args[0], a.Block)
		})
	}
	space := ptr.Type.Space()
	// The scalar unit can load each part, with the word around it, but nothing that straddles words.
	if z.chip.Vendor == target.AMD && space == ir.Constant && align < min(bytes, 4) && !z.set.Uniformity().DivergentAt(ptr, chain[0].Block) {
		return align, false
	}
	suffices := func(align uint64) bool {
		straddles := space == ir.Private && bytes >= 4 && align < 4 // private memory is interleaved by words
		return z.chip.CanAccess(uint32(space), bytes, align) && !straddles
	}
	if suffices(align) {
		return align, true
	}
	// A variable on the stack can be given the alignment that is missing.
	if address := z.set.Address(ptr); address.Base.Op == ir.OpAlloca && len(address.Terms) == 0 {
		for more := 2 * align; more <= ir.AlignAt(target.MaxAccessBytes, address.Offset); more *= 2 {
			if suffices(more) {
				address.Base.SetAlign(max(more, address.Base.Align()))
				return more, true
			}
		}
	}
	// An access that straddles words is still no worse than parts that do.
	return align, align < uint64(chain[0].size) && z.chip.CanAccess(uint32(space), bytes, align)
}

func (z *Vectorizer) record(chain []*access, bytes, align uint64) {
	anchor, start := chain[0], len(z.members)
	for _, a := range chain {
		if anchor.meets(a.at) {
			anchor = a
		}
		z.members = append(z.members, member{a.Value, a.Offset - chain[0].Offset})
	}
	z.merges = append(z.merges, merge{anchor.at, align, bytes, z.members[start:]})
	for _, a := range chain {
		a.merged, a.movedTo = true, anchor.at
	}
}
