package exec

import "slices"

// The shape of memory, for both vendors.
const (
	SectorBytes = 32
	Banks       = 32 // each four bytes wide
)

// A Footprint gathers the accesses that the lanes of one instruction make. It can be reused.
type Footprint struct {
	sectors []uint64

	seen  []uint32 // for each word of shared memory, the last round in which it was touched
	round uint32
	load  [Banks]uint16
	words int
}

// AddGlobal notes an access to global memory.
func (f *Footprint) AddGlobal(address, size uint64) {
	for sector := address / SectorBytes; sector*SectorBytes < address+size; sector++ {
		if n := len(f.sectors); n == 0 || f.sectors[n-1] != sector {
			f.sectors = append(f.sectors, sector)
		}
	}
}

// AddAllGlobal is AddGlobal for each of the addresses.
func (f *Footprint) AddAllGlobal(addresses []uint64, size uint64) {
	var previous uint64
	for _, address := range addresses {
		if last := (address + size - 1) / SectorBytes; last != previous || address/SectorBytes != last {
			f.AddGlobal(address, size)
			previous = last
		}
	}
}

// Sectors returns how many sectors the global accesses touch, and forgets them.
func (f *Footprint) Sectors() int {
	sectors := f.sectors
	f.sectors = sectors[:0]
	if !slices.IsSorted(sectors) {
		slices.Sort(sectors)
	}
	return len(slices.Compact(sectors))
}

// AddShared notes an access to shared memory, which must be in bounds.
func (f *Footprint) AddShared(offset, size uint64) { f.AddAllShared([]uint64{offset}, size) }

// AddAllShared is AddShared for the offset in the low half of each of the addresses.
func (f *Footprint) AddAllShared(addresses []uint64, size uint64) {
	seen, round, words, previous := f.seen, f.round+1, f.words, ^uint64(0)
	for _, address := range addresses {
		if address == previous {
			continue
		}
		previous = address
		for word := uint32(address) / 4; word*4 < uint32(address+size); word++ {
			if int(word) >= len(seen) {
				seen = append(seen, make([]uint32, int(word)+1-len(seen))...)
			}
			if seen[word] != round {
				seen[word] = round
				f.load[word%Banks]++
				words++
			}
		}
	}
	f.seen, f.words = seen, words
}

// Passes returns how many passes over the banks the shared accesses need, and how many of those are due
// to conflicts, and forgets the accesses. Lanes that touch the same word share a pass.
func (f *Footprint) Passes() (passes, conflicts int) {
	if f.words == 0 {
		return 0, 0
	}
	passes, least := int(slices.Max(f.load[:])), (f.words+Banks-1)/Banks
	f.load, f.words = [Banks]uint16{}, 0
	f.round++
	return passes, passes - least
}
