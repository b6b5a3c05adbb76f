package analysis

import (
	"iter"

	"github.com/simtc/simtc/internal/slab"
)

// lists holds a linked list for each of a dense range of keys, all in one slice.
type lists[T any] struct {
	heads []int32 // by key; 0 ends a list
	cells []cell[T]
}

type cell[T any] struct {
	item T
	next int32
}

func (l *lists[T]) reset(keys int) {
	l.heads = slab.Zeroed(l.heads, keys)
	l.cells = append(l.cells[:0], cell[T]{})
}

func (l *lists[T]) push(key int32, item T) {
	l.cells = append(l.cells, cell[T]{item, l.heads[key]})
	l.heads[key] = int32(len(l.cells) - 1)
}

// newest returns the item that was pushed last, or the zero T.
func (l *lists[T]) newest(key int32) T { return l.cells[l.heads[key]].item }

func (l *lists[T]) all(key int32) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := l.heads[key]; i != 0 && yield(l.cells[i].item); {
			i = l.cells[i].next
		}
	}
}
