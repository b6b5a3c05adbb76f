package text

import (
	"hash/maphash"
	"slices"

	"github.com/simtc/simtc/internal/slab"
)

// A table maps names to values. Unlike a map it keeps them in order, finds or adds with one probe, and is
// emptied at no cost, however large it once was.
type table[T any] struct {
	entries []entry[T]
	slots   []int32 // an index into entries plus one; at most half are taken
	seed    maphash.Seed
}

type entry[T any] struct {
	key   string
	hash  uint64
	value T
}

// at returns the value for a key, which is zero at first. The pointer holds until the next call.
func (t *table[T]) at(key string) *T {
	if 2*len(t.entries) >= len(t.slots) {
		t.grow()
	}
	hash := maphash.String(t.seed, key)
	slot := t.find(key, hash)
	if *slot == 0 {
		t.entries = append(slab.Grown(t.entries, 1), entry[T]{key: key, hash: hash})
		*slot = int32(len(t.entries))
	}
	return &t.entries[*slot-1].value
}

func (t *table[T]) find(key string, hash uint64) *int32 {
	for i := hash; ; i++ {
		slot := &t.slots[i&uint64(len(t.slots)-1)]
		if *slot == 0 || t.entries[*slot-1].hash == hash && t.entries[*slot-1].key == key {
			return slot
		}
	}
}

func (t *table[T]) grow() {
	if t.slots == nil {
		t.seed = maphash.MakeSeed()
	}
	t.slots = slab.Zeroed(t.slots, max(4*len(t.slots), 64))
	for i := range t.entries {
		*t.find(t.entries[i].key, t.entries[i].hash) = int32(i + 1)
	}
}

func (t *table[T]) clone() table[T] {
	return table[T]{slices.Clone(t.entries), slices.Clone(t.slots), t.seed}
}

func (t *table[T]) reset() { t.entries, t.slots = t.entries[:0], t.slots[:0] }
