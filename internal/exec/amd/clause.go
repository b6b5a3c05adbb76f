package amd

import (
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu/isa"
)

// A clause is a run of scalar or of vector memory instructions. With XNACK on, a page fault makes
// hardware run all of it again, when some of its results may have arrived. So none of them may be a
// source in the clause ("Vega" ISA, 7.2.1). A clause with one result is safe: if that has arrived,
// nothing before it faulted.
type clause struct {
	unit             unit
	sources, results registerSet
}

type registerSet [isa.NumOperands / 64]uint64

func (s *registerSet) add(ranges []isa.Range) {
	for _, r := range ranges {
		for o := r.First; o < r.End(); o++ {
			s[o/64] |= 1 << (o % 64)
		}
	}
}

func (c *clause) add(in *inst) error {
	if c.unit != in.clause {
		*c = clause{unit: in.clause}
	}
	followsResult := c.results != registerSet{}
	c.sources.add(in.explicit)
	c.results.add(in.writes)
	for i, results := range c.results {
		if both := results & c.sources[i]; both != 0 && followsResult {
			return fmt.Errorf("this clause of memory instructions overwrites its source %s, so it cannot be replayed when XNACK is on",
				registerName(isa.Operand(64*uint64(i)+firstOne(both))))
		}
	}
	return nil
}
