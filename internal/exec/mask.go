package exec

import "math/bits"

// A Mask is a set of the lanes of a wave.
type Mask uint64

// FirstLanes returns the lanes below n.
func FirstLanes(n int) Mask { return 1<<n - 1 }

// Has reports whether the lane is in the set.
func (m Mask) Has(lane int) bool { return m>>uint(lane)&1 != 0 }

// First returns the lowest lane of a set that is not empty.
func (m Mask) First() int { return bits.TrailingZeros64(uint64(m)) & 63 }

// Count returns the number of lanes.
func (m Mask) Count() int { return bits.OnesCount64(uint64(m)) }

// Lanes yields the lanes in ascending order.
func (m Mask) Lanes(yield func(int) bool) {
	for ; m != 0 && yield(m.First()); m &= m - 1 {
	}
}
