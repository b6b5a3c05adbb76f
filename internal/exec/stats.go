package exec

import "slices"

// Stats counts what a launch did. An instruction counts once for each wave that executes it.
type Stats struct {
	Instructions uint64 `json:"instructions"`
	Cycles       uint64 `json:"cycles"` // modelled; the interpreter has no model, and counts one for each instruction
	Waves        uint64 `json:"waves"`
	Occupancy    int    `json:"occupancy,omitempty"` // the waves that fit on one SIMD

	// The instructions by class. Control is branches, waits, barriers and the like.
	VectorALU    uint64 `json:"vector_alu"`
	ScalarALU    uint64 `json:"scalar_alu"`
	VectorMemory uint64 `json:"vector_memory"`
	ScalarMemory uint64 `json:"scalar_memory"`
	SharedMemory uint64 `json:"shared_memory"`
	Control      uint64 `json:"control"`

	Sectors       uint64 `json:"sectors"`        // of global and private memory, summed over instructions
	BankConflicts uint64 `json:"bank_conflicts"` // extra passes over shared memory
}

// The shape of memory, for both vendors.
const (
	SectorBytes = 32
	Banks       = 32 // each four bytes wide
)

// A Footprint gathers the accesses that the lanes of one instruction make. It can be reused.
type Footprint struct{ units []uint64 }

// AddGlobal notes an access to global memory.
func (f *Footprint) AddGlobal(address, size uint64) {
	f.add(address/SectorBytes, (address+size-1)/SectorBytes)
}

// AddShared notes an access to shared memory.
func (f *Footprint) AddShared(offset, size uint64) { f.add(offset/4, (offset+size-1)/4) }

func (f *Footprint) add(first, last uint64) {
	for unit := first; unit <= last; unit++ {
		if n := len(f.units); n == 0 || f.units[n-1] != unit {
			f.units = append(f.units, unit)
		}
	}
}

// take returns the distinct units and empties the footprint.
func (f *Footprint) take() []uint64 {
	units := f.units
	f.units = units[:0]
	if !slices.IsSorted(units) {
		slices.Sort(units)
		return slices.Compact(units)
	}
	return units
}

// Sectors returns how many sectors the global accesses touch, and forgets them.
func (f *Footprint) Sectors() int { return len(f.take()) }

// Passes returns how many passes over the banks the shared accesses need, and how many of those are due
// to conflicts, and forgets the accesses. Lanes that touch the same word share a pass.
func (f *Footprint) Passes() (passes, conflicts int) {
	var load [Banks]int
	words := f.take()
	for _, word := range words {
		load[word%Banks]++
	}
	passes = slices.Max(load[:])
	return passes, passes - (len(words)+Banks-1)/Banks
}
