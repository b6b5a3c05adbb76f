package explain

import (
	"fmt"
	"path/filepath"

	"github.com/simtc/simtc/internal/analysis"
)

// A Report describes the code of one module. docs/explain.md documents its form as JSON.
type Report struct {
	Chip      string      `json:"chip"`
	WaveSize  int         `json:"wave_size"`
	Findings  []Finding   `json:"findings"`  // those that matter most, of all functions
	Functions []*Function `json:"functions"` // the kernels, then the functions that are still called
	IR        File        `json:"ir"`        // the input; bitcode is spelled out
	Sources   []File      `json:"sources,omitempty"`
}

// A File is text that locations refer to.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A Location is a line of the source or, without debug information, of the IR.
type Location struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	IRLine int    `json:"ir_line"`
}

// String leaves out the file's directory.
func (l Location) String() string {
	if l.Line == 0 {
		return l.File
	}
	return fmt.Sprintf("%s:%d", filepath.Base(l.File), l.Line)
}

func (l Location) sourceLine() Location { return Location{File: l.File, Line: l.Line} }

// A Finding is something that costs time, and what to do about it.
type Finding struct {
	Kind     string   `json:"kind"`
	Function string   `json:"function"`
	Location Location `json:"location"`
	Text     string   `json:"text"`
	Advice   string   `json:"advice,omitempty"`

	weight float64 // only for ranking
}

// A Function describes a kernel, or a function that is called.
type Function struct {
	Name     string   `json:"name"`
	Kernel   bool     `json:"kernel"`
	Location Location `json:"location"`

	Block        [3]uint32 `json:"block"` // the work-group that predictions are for
	BlockAssumed bool      `json:"block_assumed"`

	Findings  []Finding  `json:"findings"`
	Resources Resources  `json:"resources"`
	Occupancy *Occupancy `json:"occupancy,omitempty"` // of AMD's kernels
	Vector    *Pressure  `json:"vector_pressure,omitempty"`
	Scalar    *Pressure  `json:"scalar_pressure,omitempty"`
	Branches  []Branch   `json:"branches"` // the divergent ones
	Accesses  []Access   `json:"accesses"`
	Graph     []Block    `json:"graph"`
	Assembly  []Line     `json:"assembly"`
}

// Resources are what a function takes. Those of a kernel include the functions that it calls.
type Resources struct {
	Instructions  int  `json:"instructions"` // its own
	VGPRs         int  `json:"vgprs,omitempty"`
	SGPRs         int  `json:"sgprs,omitempty"`
	SharedBytes   int  `json:"shared_bytes"`
	DynamicShared bool `json:"dynamic_shared"` // the launch adds to SharedBytes
	ScratchBytes  int  `json:"scratch_bytes"`  // for each thread
	DynamicStack  bool `json:"dynamic_stack"`  // the run adds to ScratchBytes
}

// Occupancy is the number of waves that a SIMD holds.
type Occupancy struct {
	Waves    int     `json:"waves"`
	MaxWaves int     `json:"max_waves"`
	Limits   []Limit `json:"limits"` // all must be met to gain a wave; there is seldom more than one
	Next     int     `json:"next"`   // the waves that meeting them gives
}

// A Limit is a resource that holds occupancy down.
type Limit struct {
	Resource string `json:"resource"`
	Used     int    `json:"used"`
	Target   int    `json:"target"` // the most with which there would be more waves
}

// The resources.
const (
	VGPRs   = "vgprs"
	SGPRs   = "sgprs"
	Shared  = "shared_bytes"
	Threads = "threads"
)

// Pressure is the demand for the registers of one bank, before any is spilled.
type Pressure struct {
	Peak     int      `json:"peak"`
	Limit    int      `json:"limit"` // what the function may use
	Location Location `json:"location"`
	Live     []Live   `json:"live"` // at the peak, the largest first
	Profile  []Point  `json:"profile"`
	Spills   Spills   `json:"spills"`
}

// Live counts the registers that hold results of one line.
type Live struct {
	Registers int      `json:"registers"`
	Location  Location `json:"location"`
	Text      string   `json:"text"`
}

// A Point is the most registers that are live in a run of instructions.
type Point struct {
	Instructions int      `json:"instructions"`
	Live         int      `json:"live"`
	Location     Location `json:"location"`
}

// Spills counts the values that did not fit, and the instructions that move them.
type Spills struct {
	Values  int `json:"values"`
	Stores  int `json:"stores"`
	Reloads int `json:"reloads"`
	InLoops int `json:"in_loops"` // of the stores and reloads
}

// A Branch is one at which the lanes of a wave can part.
type Branch struct {
	Kind     string   `json:"kind"`
	Location Location `json:"location"`
	Copies   int      `json:"copies"`
	Cause    string   `json:"cause"` // where the chain ends
	Chain    []Step   `json:"chain"` // from the condition back to the cause

	// Instructions counts those of the loop, or those that only each side runs.
	Instructions []int `json:"instructions"`

	cycle     *analysis.Cycle
	depth     int      // of loops
	loaded    Location // of the last load in the chain, if there is one
	isCertain bool     // the cause differs between lanes by its nature
	splits    bool     // unless it is predicted that the lanes agree
}

// The kinds of branch.
const (
	BoundsCheck = "bounds_check" // a test of an index against a uniform bound, with nothing on one side
	Choice      = "choice"
	StridedLoop = "strided_loop" // the exit of a loop whose lanes are at most one trip apart
	Loop        = "loop"
	RetryLoop   = "retry_loop" // the compare-and-swap that stands for an atomic which the chip lacks
)

// A Step is a line in a chain of values.
type Step struct {
	Location Location `json:"location"`
	Text     string   `json:"text"`
}

// An Access is a load, a store or an atomic, and a prediction of what one wave does at it.
type Access struct {
	Location    Location `json:"location"`
	Copies      int      `json:"copies"`
	Op          string   `json:"op"`
	Space       string   `json:"space"`
	Object      string   `json:"object,omitempty"`
	Bytes       int      `json:"bytes"`
	Instruction string   `json:"instruction,omitempty"`
	LoopDepth   int      `json:"loop_depth"`

	Pattern string `json:"pattern"`
	Stride  int64  `json:"stride,omitempty"` // in bytes, of a FixedStride
	Lanes   int    `json:"lanes"`            // that are active
	Verdict string `json:"verdict"`

	// Cost counts sectors or, in shared memory, passes over the banks. Ideal is what the amount of data needs.
	Cost  int `json:"cost,omitempty"`
	Ideal int `json:"ideal,omitempty"`

	// Why the compiler has left it so, if it has.
	Flat       string `json:"flat,omitempty"`
	Unmerged   string `json:"unmerged,omitempty"`
	Uncombined string `json:"uncombined,omitempty"`

	declined      declined
	isOwnObstacle bool // what is in its way is an access to the same object
}

// The patterns of addresses across lanes.
const (
	SameAddress    = "uniform"
	FixedStride    = "stride"
	VariableStride = "variable_stride" // it depends on an argument or on the iteration
	Irregular      = "irregular"       // computed from the thread's id, with no single stride
	Unknown        = "unknown"         // also a verdict
)

// The verdicts.
const (
	Coalesced    = "coalesced"
	Scattered    = "scattered"
	ConflictFree = "conflict_free"
	Conflicts    = "conflicts"
)

// A Block is a node of the control-flow graph of the lanes.
type Block struct {
	Location     Location `json:"location"`
	Instructions int      `json:"instructions"`
	LoopDepth    int      `json:"loop_depth"`
	Successors   []int    `json:"successors"`
	Divergent    bool     `json:"divergent"` // lanes can take different edges out of it
}

// A Line is one of assembly or PTX.
type Line struct {
	Text     string   `json:"text"`
	Location Location `json:"location,omitzero"`
	Block    int      `json:"block"` // in the graph
}
