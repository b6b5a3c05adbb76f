package run

import "github.com/simtc/simtc/internal/exec"

// A Debugger watches a launch on an emulator or the interpreter. With Profile set, Hottest returns the instructions
// that cost most. With Check set, Problems returns the data races and the divergent barriers. Both slow the launch
// down. A function in Progress is called every few milliseconds, and costs nothing to speak of.
type Debugger = exec.Debugger

// A HotSpot is an instruction, with its Count of runs, its active Lanes, modelled Cycles, Sectors and BankConflicts.
type HotSpot = exec.HotSpot

// A Problem has a Kind, a Text and the Parties to it: threads, and the instructions that they were at.
type Problem = exec.Problem

// The kinds of problem.
const (
	DataRace         = exec.DataRace
	DivergentBarrier = exec.DivergentBarrier
)

// MaxProblems is how many a debugger keeps.
const MaxProblems = exec.MaxProblems

// Progress counts the work-Groups that have ended, and the wave Instructions so far.
type Progress = exec.Progress
