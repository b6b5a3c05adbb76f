package mir

import "github.com/simtc/simtc/internal/amdgpu/isa"

// The pseudo-instructions.
const (
	// Entry defines the registers that are set when the function starts. Its operands are pinned.
	Entry = isa.NumOps + iota
	// Call has a target, then pinned arguments, and pinned results. Imm is an index into Func.Calls.
	Call
	// Results puts the function's results in their pinned registers.
	Results
	// Return ends a function, given the return address, or a kernel.
	Return

	// Assign sets a variable, and Read takes its value. Variables stand in for the phis of scalar registers
	// until the wave's control flow is known. The Imm of an Assign is an AssignMode. Merging masks spoils SCC.
	Assign
	Read

	// BranchLanes sends the lanes in a mask to the first successor, and the others to the second. Imm is
	// OnlyActive if the mask has no inactive lane set.
	BranchLanes
	// BranchAny sends the wave to the first successor if any bit of a mask is set.
	BranchAny

	// Spill and Reload move a register to and from slot Imm of its bank.
	Spill
	Reload

	// Fence makes no code, but no memory access moves across it.
	Fence
	// WaveScan gives each active lane the combination of the values in the active lanes below it, and the wave
	// their total. Its results are vcc, which it spoils, the prefix, the total and a spare mask; its sources the value and the
	// identity. Imm is the isa.Op that combines two values.
	WaveScan
	// EnterWholeWave turns all lanes on, and gives the mask of those that were. LeaveWholeWave takes that mask, later in
	// the block. What is computed in between does not disturb the other lanes' registers.
	EnterWholeWave
	LeaveWholeWave
	// IndexedRead gives the element of a tuple at a scalar index. IndexedWrite, given an element as well, gives
	// the tuple with that in its place.
	IndexedRead
	IndexedWrite

	endOfOps
)

var pseudoOps = [endOfOps - Entry]isa.Info{
	{Name: "entry"}, {Name: "call", Traits: isa.Call | isa.WritesSCC}, {Name: "results"}, {Name: "return", Traits: isa.Ends},
	{Name: "assign", Traits: isa.WritesSCC}, {Name: "read"},
	{Name: "branch_lanes", Traits: isa.Branch}, {Name: "branch_any", Traits: isa.Branch},
	{Name: "spill"}, {Name: "reload"},
	{Name: "fence"}, {Name: "wave_scan", Traits: isa.WritesSCC},
	{Name: "enter_whole_wave", Traits: isa.WritesSCC | isa.WritesExec}, {Name: "leave_whole_wave", Traits: isa.WritesSCC | isa.WritesExec},
	{Name: "indexed_read"}, {Name: "indexed_write"},
}

// An AssignMode says which lanes' bits of a mask an Assign changes.
type AssignMode = int32

// The modes.
const (
	Whole      AssignMode = iota // all of the value: every lane that will read it is here
	ActiveBits                   // only those of the active lanes
	OnlyActive                   // likewise, and the value has no other bit set
)

// Info returns the row of an instruction or a pseudo-instruction.
func Info(op isa.Op) *isa.Info {
	if op >= Entry {
		return &pseudoOps[op-Entry]
	}
	return op.Info()
}

// Is reports whether the instruction has any of the traits.
func (in *Inst) Is(t isa.Traits) bool { return Info(in.Op).Traits&t != 0 }

// Format returns the instruction's format, which is isa.Pseudo for a pseudo-instruction.
func (in *Inst) Format() isa.Format { return Info(in.Op).Format }

// HasSideEffects reports whether the instruction matters even if its results, and SCC, are not read.
func (in *Inst) HasSideEffects() bool {
	switch in.Op {
	case Assign, Read, WaveScan:
		return false
	case Entry:
		return true
	}
	return in.NumDefs == 0 && in.Format() != isa.SOPC || in.Mods&Ordered != 0 ||
		in.Is(isa.Store|isa.Atomic|isa.Call|isa.WritesExec)
}

// Modifiers that only machine IR has. They lie above those of the instruction set.
const (
	Ordered          isa.Mods = 1 << (31 - iota) // volatile or synchronizing: it stays, and no memory access moves across it
	Unchanged                                    // a load of memory that nothing writes
	PastFrame                                    // the offset counts from the end of the stack frame
	SetsM0                                       // the last source goes in m0
	Merged                                       // it makes more accesses than that of its Source, to the same object
	AfterScalarLoads                             // a store that must wait for them
	Scratch                                      // for the use of a pass, which clears it again

	OwnMods = Ordered | Unchanged | PastFrame | SetsM0 | Merged | AfterScalarLoads
)

// IsWideShift reports whether an op is one of the vector unit's shifts of 64 bits, which have rules of their own.
func IsWideShift(op isa.Op) bool {
	return op == isa.VLshlrevB64 || op == isa.VLshrrevB64 || op == isa.VAshrrevI64
}
