// Package slab allocates many small objects cheaply, and reuses the memory of side tables.
package slab

const (
	firstChunk = 16
	lastChunk  = 1024
)

// A Slab hands out zeroed elements from chunks that grow as it is used. The zero Slab is ready.
type Slab[T any] struct {
	free  []T
	chunk int
}

// New returns one element.
func (s *Slab[T]) New() *T { return &s.Slice(1)[0] }

// Slice returns n elements. Appending to the slice moves it, so it never overwrites a neighbour.
func (s *Slab[T]) Slice(n int) []T {
	if n > len(s.free) {
		s.chunk = min(max(2*s.chunk, firstChunk), lastChunk)
		if n > s.chunk/2 {
			return make([]T, n)
		}
		s.free = make([]T, s.chunk)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

// Clone returns a copy of elements.
func (s *Slab[T]) Clone(elements []T) []T {
	c := s.Slice(len(elements))
	copy(c, elements)
	return c
}

// Reserve makes room for n elements at once, for a caller that can tell how many are coming.
func (s *Slab[T]) Reserve(n int) {
	if n > len(s.free) {
		s.free = make([]T, n)
	}
}

// Zeroed returns a table of n zero elements, in the memory of the old one if that is large enough.
func Zeroed[S ~[]T, T any](old S, n int) S {
	if n > cap(old) {
		old = make(S, n, n+n/4)
	}
	table := old[:n]
	clear(table) // a new one too: a page that is read before it is written faults twice
	return table
}

// Filled is like Zeroed, with another value than zero.
func Filled[S ~[]T, T any](old S, n int, value T) S {
	if n > cap(old) {
		old = make(S, n, n+n/4)
	}
	table := old[:n]
	for i := range table {
		table[i] = value
	}
	return table
}

// Extended returns the table with at least n elements: its own, then zeros.
func Extended[S ~[]T, T any](table S, n int) S {
	if n <= len(table) {
		return table
	}
	if n > cap(table) {
		return Grown(table, n-len(table))[:n]
	}
	clear(table[len(table):n])
	return table[:n]
}

// Grown returns the list with room for n more elements. Where append would add a quarter, and so in the end
// touch five times the memory that is needed, it triples the room: what stays unused costs nothing.
func Grown[S ~[]T, T any](list S, n int) S {
	if len(list)+n <= cap(list) {
		return list
	}
	return append(make(S, 0, max(len(list)+n+n/4, 3*cap(list), firstChunk)), list...)
}
