package ir

// A Predicate is the comparison of an icmp or an fcmp: the set of outcomes for which it is true.
type Predicate uint8

// The outcomes of comparing two numbers, and the mark of signed integer comparisons.
const (
	Equal Predicate = 1 << iota
	Greater
	Less
	Unordered
	SignedOrder
)

// The predicates. The first sixteen serve fcmp, with LLVM's numbers; icmp shares the ordered ones.
const (
	Never = Predicate(0)
	OEQ   = Equal
	OGT   = Greater
	OGE   = Greater | Equal
	OLT   = Less
	OLE   = Less | Equal
	ONE   = Less | Greater
	ORD   = Less | Greater | Equal
	UNO   = Unordered
	UNE   = Unordered | ONE

	Always = Unordered | ORD

	EQ  = OEQ
	NE  = ONE
	UGT = OGT
	UGE = OGE
	ULT = OLT
	ULE = OLE
	SGT = SignedOrder | OGT
	SGE = SignedOrder | OGE
	SLT = SignedOrder | OLT
	SLE = SignedOrder | OLE
)

// Swapped returns the predicate that gives the same answer with the operands exchanged.
func (p Predicate) Swapped() Predicate { return p&^ONE | p&Less>>1 | p&Greater<<1 }

// Inverse returns the predicate that gives the opposite answer in a comparison by op.
func (p Predicate) Inverse(op Op) Predicate {
	if op == OpFCmp {
		return p ^ Always
	}
	return p ^ ORD
}

// IsSigned reports whether an integer comparison is signed.
func (p Predicate) IsSigned() bool { return p&SignedOrder != 0 }

// IsEquality reports whether an integer comparison is eq or ne.
func (p Predicate) IsEquality() bool { return p == EQ || p == NE }
