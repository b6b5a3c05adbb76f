package amd

import (
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// A clause is a run of scalar or of vector memory instructions. With XNACK on, a page fault makes
// hardware run all of it again, when some of its results may have arrived. So none of them may be a
// source in the clause ("Vega" ISA, 7.2.1). It is safe while only its last instruction has a result:
// if that has arrived, nothing before it faulted.
type clause struct {
	unit    unit
	length  int
	members [clauseWindow]*inst // the last ones
}

// clauseWindow is how far back an instruction is checked. The manual sets no bound, but code from LLVM
// keeps to the rule only this far.
const clauseWindow = 5

type registerSet [isa.EndOfAGPRs / 64]uint64

func setOf(ranges []isa.Range) (s registerSet) {
	for _, r := range ranges {
		for o := r.First; o < r.End(); o++ {
			s[o/64] |= 1 << (o % 64)
		}
	}
	return s
}

// A clauseMember is what the check needs of a memory instruction.
type clauseMember struct{ sources, results registerSet }

func (c *clause) add(in *inst) error {
	if c.unit != in.unit {
		c.unit, c.length = in.unit, 0
	}
	all, followsResult := *in.member, false
	for _, earlier := range c.members[:min(c.length, clauseWindow)] {
		followsResult = followsResult || len(earlier.writes) > 0
		for i := range all.sources {
			all.sources[i] |= earlier.member.sources[i]
			all.results[i] |= earlier.member.results[i]
		}
	}
	c.members[c.length%clauseWindow] = in
	c.length++
	for i, results := range all.results {
		if both := results & all.sources[i]; both != 0 && followsResult {
			return fmt.Errorf("this clause of memory instructions overwrites its source %s, so it cannot be replayed when XNACK is on",
				registerName(isa.Operand(64*uint64(i)+firstOne(both))))
		}
	}
	return nil
}
