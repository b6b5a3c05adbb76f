package mir

import "github.com/simtc/simtc/internal/slab"

// A Set is a set of virtual registers that is cleared and listed in time proportional to its size
// (Briggs and Torczon, "An efficient representation for sparse sets", 1993).
type Set struct {
	members []uint32
	index   []uint32
}

// Reset empties the set and makes room for registers below n.
func (s *Set) Reset(n int) {
	if n > len(s.index) {
		s.index = slab.Zeroed(s.index, n)
	}
	s.Clear()
}

// Clear empties the set.
func (s *Set) Clear() { s.members = s.members[:0] }

// Len returns the number of members.
func (s *Set) Len() int { return len(s.members) }

// Members returns the members, in no particular order.
func (s *Set) Members() []uint32 { return s.members }

// Has reports whether a register is a member.
func (s *Set) Has(reg uint32) bool {
	i := s.index[reg]
	return int(i) < len(s.members) && s.members[i] == reg
}

// Add adds a register, and reports whether it is new.
func (s *Set) Add(reg uint32) bool {
	if s.Has(reg) {
		return false
	}
	s.index[reg] = uint32(len(s.members))
	s.members = append(s.members, reg)
	return true
}

// Remove removes a register, and reports whether it was there.
func (s *Set) Remove(reg uint32) bool {
	if !s.Has(reg) {
		return false
	}
	i, last := s.index[reg], s.members[len(s.members)-1]
	s.members[i], s.index[last] = last, i
	s.members = s.members[:len(s.members)-1]
	return true
}
