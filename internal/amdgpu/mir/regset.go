package mir

import (
	"iter"
	"math/bits"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// A RegSet is a set of physical registers of both banks.
type RegSet [isa.NumOperands / 64]uint64

// Has reports whether a register is in the set.
func (s *RegSet) Has(r isa.Operand) bool { return s[r/64%8]>>(r%64)&1 != 0 }

// Add puts a register in the set.
func (s *RegSet) Add(r isa.Operand) { s[r/64%8] |= 1 << (r % 64) }

// Remove takes a register out of the set.
func (s *RegSet) Remove(r isa.Operand) { s[r/64%8] &^= 1 << (r % 64) }

// AddRange puts n registers in the set.
func (s *RegSet) AddRange(first isa.Operand, n int) {
	for n > 0 {
		run := min(n, int(64-first%64))
		s[first/64%8] |= (1<<run - 1) << (first % 64)
		first, n = first+isa.Operand(run), n-run
	}
}

// Union returns the registers that are in either set.
func (s RegSet) Union(t RegSet) RegSet {
	for i := range s {
		s[i] |= t[i]
	}
	return s
}

// Minus returns the registers that are not also in t.
func (s RegSet) Minus(t RegSet) RegSet {
	for i := range s {
		s[i] &^= t[i]
	}
	return s
}

// Next returns the first register of the set from r on, or isa.NumOperands.
func (s *RegSet) Next(r isa.Operand) isa.Operand {
	for ; r < isa.NumOperands; r = r&^63 + 64 {
		if rest := s[r/64] >> (r % 64); rest != 0 {
			return r + isa.Operand(bits.TrailingZeros64(rest))
		}
	}
	return isa.NumOperands
}

// All yields the registers in order.
func (s RegSet) All() iter.Seq[isa.Operand] {
	return func(yield func(isa.Operand) bool) {
		for i, word := range &s {
			for ; word != 0; word &= word - 1 {
				if !yield(isa.Operand(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Extent returns how many of the n registers from first on reach up to the last of them that is in the set.
func (s *RegSet) Extent(first isa.Operand, n int) int {
	for n > 0 && !s.Has(first+isa.Operand(n-1)) {
		n--
	}
	return n
}

// Count returns how many of the registers from first up to end are in the set.
func (s *RegSet) Count(first, end isa.Operand) (n int) {
	var span RegSet
	span.AddRange(first, int(end)-int(first))
	for i := range s {
		n += bits.OnesCount64(s[i] & span[i])
	}
	return n
}
