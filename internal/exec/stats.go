package exec

// Stats counts what a launch did. An instruction counts once for each wave that executes it.
type Stats struct {
	Instructions uint64 `json:"instructions"`
	Cycles       uint64 `json:"cycles"` // modelled; the interpreter has no model, and counts one for each instruction
	Waves        uint64 `json:"waves"`
	Occupancy    int    `json:"occupancy,omitempty"` // the waves that fit on one SIMD

	// Nanoseconds is measured on a real card, which counts nothing else.
	Nanoseconds uint64 `json:"nanoseconds,omitempty"`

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
