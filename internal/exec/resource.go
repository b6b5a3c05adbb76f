package exec

import "github.com/simtc/simtc/internal/target"

// A Resource is the descriptor of a buffer on an AMD chip ("Vega" ISA, 8.1.8).
type Resource struct {
	Base, Stride, Records uint64
	Swizzled              bool
	Flags                 uint32
}

// ResourceOf takes the two halves of a descriptor apart.
func ResourceOf(low, high uint64) Resource {
	return Resource{low & (1<<48 - 1), low >> 48 & (1<<14 - 1), uint64(uint32(high)), low>>63 != 0, uint32(high >> 32)}
}

// IsOutside checks the end of an access against the range. From gfx10 OOB_SELECT says how.
func (r Resource) IsOutside(chip *target.Chip, indexed bool, index, end uint64) bool {
	const byIndexAndOffset, byIndex, unlessEmpty, byOffset = 0, 1, 2, 3
	rule := uint32(byOffset)
	if chip.Generation >= target.GFX10 {
		rule = r.Flags >> 28 & 3
	} else if r.Stride != 0 && indexed {
		rule = byIndex
	}
	return [...]bool{
		byIndexAndOffset: index >= r.Records || end > r.Stride, byIndex: index >= r.Records, unlessEmpty: r.Records == 0, byOffset: end > r.Records,
	}[rule]
}
