package ir

import (
	"sync"

	"github.com/simtc/simtc/internal/slab"
)

// sharing is the state of Types while several goroutines add to it. The table has its full length from the
// start, so that they can read it without the lock.
type sharing struct {
	sync.Mutex
	count int
}

// Shared runs work, during which any goroutine may make unnamed types, up to some number: one more panics with an
// *Error. They are numbered in the order in which they come, so nothing that is written may depend on that.
func (ts *Types) Shared(most int, work func()) {
	ts.LayOut()
	ts.sharing = &sharing{count: len(ts.composites)}
	ts.composites = slab.Extended(ts.composites, ts.sharing.count+most)
	work()
	ts.composites, ts.sharing = ts.composites[:ts.sharing.count], nil
}

// addShared is add, under the lock.
func (ts *Types) addShared(c Composite) Type {
	index := ts.sharing.count
	if index == len(ts.composites) {
		panic(&Error{Message: "there is no room for another type"})
	}
	ts.composites[index] = c
	ts.sharing.count++
	t := Type(c.Kind) | Type(index)<<indexShift
	if t.IsAggregate() {
		ts.laidOut(t)
	}
	return t
}
