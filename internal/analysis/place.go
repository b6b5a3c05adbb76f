package analysis

import (
	"math/bits"
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A Place is a pointer as a constant offset within a class. The pointers of one class are a constant apart.
type Place struct {
	Class  int32 // dense, from 1
	Offset int64
}

// A placeTable numbers sums, so that equal ones compare as integers. It is open-addressed and at most half full.
type placeTable struct {
	slots   []int32
	entries []placeEntry
	terms   []Term
}

type placeEntry struct {
	sum   Address
	first *ir.Value // the first value that had this sum
}

// Place returns the class and the offset of a pointer. Beyond comparing their Addresses, it relates narrow indices
// that may wrap: 4*i+5 and 4*i+6 differ by one however they are extended, because they differ only in two bits
// that 4*i+4 has clear.
func (s *Set) Place(ptr *ir.Value) Place {
	t := &s.places
	if s.valid&havePlaces == 0 {
		s.valid |= havePlaces
		t.slots, t.entries, t.terms = slab.Zeroed(t.slots, 64), append(t.entries[:0], placeEntry{}), t.terms[:0]
	}
	address := s.Address(ptr)
	sum := Address{Base: address.Base, Terms: address.Terms}
	if slices.ContainsFunc(sum.Terms, mayWrap) {
		first := len(t.terms)
		for _, term := range sum.Terms {
			if mayWrap(term) {
				var low int64
				term.Value, low = s.withoutLowBits(term.Value)
				address.Offset += low * term.Scale
			}
			t.terms = append(t.terms, term)
		}
		sum.Terms = t.terms[first:]
		slices.SortFunc(sum.Terms, compareTerms)
	}
	return Place{t.number(sum, ptr), wrap(address.Offset, ptr.Type)}
}

func mayWrap(term Term) bool {
	op := term.Value.Op
	return term.Extend != NoExtension && (op == ir.OpAdd || op == ir.OpSub || op == ir.OpMul || op == ir.OpShl)
}

// withoutLowBits splits off the part of a narrow integer's constant that can never carry. The rest is named by the
// first value that has it, although that may have low bits of its own.
func (s *Set) withoutLowBits(v *ir.Value) (name *ir.Value, low int64) {
	width := v.Type.Bits()
	sum, zeros := s.sumOf(v, NoExtension), width-1
	for _, term := range sum.Terms {
		zeros = min(zeros, bits.TrailingZeros64(uint64(term.Scale))+s.KnownBits(term.Value).TrailingZeros())
	}
	low = sum.Offset & int64(lowMask(zeros))
	sum.Base, sum.Offset = s.Func.Undef(v.Type), wrap(sum.Offset-low, v.Type)
	name = s.places.entries[s.places.number(sum, v)].first
	return name, low - s.sumOf(name, NoExtension).Offset&int64(lowMask(zeros))
}

func (t *placeTable) number(sum Address, v *ir.Value) int32 {
	slot := t.find(sum)
	if *slot != 0 {
		return *slot
	}
	n := int32(len(t.entries))
	*slot, t.entries = n, append(t.entries, placeEntry{sum, v})
	if 2*len(t.entries) > len(t.slots) {
		t.slots = slab.Zeroed(t.slots, 4*len(t.slots))
		for i, e := range t.entries[1:] {
			*t.find(e.sum) = int32(i + 1)
		}
	}
	return n
}

func (t *placeTable) find(sum Address) *int32 {
	const golden = 0x9e3779b97f4a7c15
	hash := (uint64(sum.Base.ID)<<32 + uint64(sum.Offset)) * golden
	for _, term := range sum.Terms {
		hash = (hash>>32 + uint64(term.Value.ID)<<32 + uint64(term.Scale)) * golden
	}
	for i := int(hash >> 33); ; i++ {
		slot := &t.slots[i&(len(t.slots)-1)]
		if other := t.entries[*slot].sum; *slot == 0 || other.SameVariables(sum) && other.Offset == sum.Offset {
			return slot
		}
	}
}

// maxSelects bounds the nesting of selects that Distance looks into.
const maxSelects = 3

// Distance returns q minus p in bytes, if that is a constant whenever neither is poison.
func (s *Set) Distance(p, q *ir.Value) (bytes int64, ok bool) {
	return s.distance(p.Resolved(), q.Resolved(), maxSelects)
}

func (s *Set) distance(p, q *ir.Value, selects int) (bytes int64, ok bool) {
	if from, to := s.Place(p), s.Place(q); from.Class == to.Class {
		return wrap(to.Offset-from.Offset, p.Type), true
	}
	a, b := s.Address(p), s.Address(q)
	x, y := a.Base, b.Base
	if x == y {
		if bytes, ok = s.distanceWithinPromise(p, q); !ok {
			bytes, ok = s.distanceWithinPromise(q, p)
			bytes = -bytes
		}
		return bytes, ok
	}
	if selects == 0 || x.Op != ir.OpSelect || y.Op != ir.OpSelect || x.Args[0] != y.Args[0] || !slices.Equal(a.Terms, b.Terms) {
		return 0, false
	}
	if bytes, ok = s.distance(x.Args[1].Resolved(), y.Args[1].Resolved(), selects-1); !ok {
		return 0, false
	}
	otherwise, ok := s.distance(x.Args[2].Resolved(), y.Args[2].Resolved(), selects-1)
	return wrap(bytes+b.Offset-a.Offset, p.Type), ok && bytes == otherwise
}

// distanceWithinPromise relates p[i+c] to q = p[i+d], of which only the second add promises not to wrap. If c is
// between 0 and d, the first cannot either.
func (s *Set) distanceWithinPromise(p, q *ir.Value) (bytes int64, ok bool) {
	a, b := s.Address(p), s.Address(q)
	if q.Op != ir.OpGEP || len(a.Terms) != 1 || len(b.Terms) != 1 {
		return 0, false
	}
	term, index := a.Terms[0], q.Args[len(q.Args)-1]
	if index.Op == ir.OpSExt || index.Op == ir.OpZExt {
		index = index.Args[0]
	}
	near := term.Value
	if near.Op != ir.OpAdd || index.Op != ir.OpAdd || near.Args[0] != index.Args[0] || term.Extend == NoExtension ||
		b.Terms[0] != (Term{near.Args[0], term.Extend, term.Scale}) || !index.Has(term.Extend.flag()) {
		return 0, false
	}
	c, d := s.sumOf(near.Args[1], term.Extend), s.sumOf(index.Args[1], term.Extend)
	if len(c.Terms)+len(d.Terms) > 0 || c.Offset < min(d.Offset, 0) || c.Offset > max(d.Offset, 0) {
		return 0, false
	}
	return wrap(b.Offset-a.Offset-c.Offset*term.Scale, p.Type), true
}
