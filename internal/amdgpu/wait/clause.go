package wait

import "github.com/simtc/simtc/internal/amdgpu/isa"

// A clause is a run of scalar memory instructions, or of vector memory ones. After a page fault (XNACK)
// the hardware may run it again, when some of it has already had its effect. That is safe as long as a
// clause of several instructions writes none of the registers that it reads, and no store in it follows
// a load. Any other instruction, such as s_nop, ends a clause. The Vega manual has the rule for scalar
// memory ("Scalar Memory Addressing"); LLVM's code keeps to it for vector memory too.
type clause struct {
	kind          clauseKind
	reads, writes registerSet
}

type clauseKind uint8

const (
	noClause clauseKind = iota
	scalarClause
	vectorClause
)

func (c *clause) end() { c.kind = noClause }

// joinClause adds an instruction to the current clause, or starts another. It reports false if the
// two would run together and must be kept apart.
func (w *Inserter) joinClause(in *isa.Inst) (safe bool) {
	c, kind := &w.clause, vectorClause
	if format := in.Op.Info().Format; format == isa.SMEM {
		kind = scalarClause
	} else if !format.IsVMEM() {
		c.end()
		return true
	}
	reads, writes := in.Reads(w.chip, &w.reads), in.Writes(w.chip, &w.writes[0])
	continues := c.kind == kind
	if continues {
		storesAfterLoad := in.Op.Is(isa.Store|isa.Atomic) && c.writes != registerSet{}
		c.reads.add(reads)
		c.writes.add(writes)
		if !storesAfterLoad && !c.reads.meets(&c.writes) {
			return true
		}
	}
	*c = clause{kind: kind}
	c.reads.add(reads)
	c.writes.add(writes)
	return !continues
}

type registerSet [isa.EndOfAGPRs / 64]uint64

func (s *registerSet) add(ranges []isa.Range) {
	for _, r := range ranges {
		for register := r.First; register < r.End(); register++ {
			s[register/64] |= 1 << (register % 64)
		}
	}
}

func (s *registerSet) hasAny(ranges []isa.Range) bool {
	var other registerSet
	other.add(ranges)
	return s.meets(&other)
}

func (s *registerSet) meets(t *registerSet) bool {
	for i := range s {
		if s[i]&t[i] != 0 {
			return true
		}
	}
	return false
}
