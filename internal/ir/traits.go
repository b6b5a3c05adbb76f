package ir

// Traits are what passes may assume of every instruction with a given op.
type Traits uint16

// The traits.
const (
	Terminates Traits = 1 << iota
	Commutes          // in its first two arguments
	ByElement         // on vectors it acts on each element alone; scalar arguments serve them all
	Reads             // memory
	Writes            // memory, or has another effect
	Hint              // it computes nothing, but stays until legalization
	Pinned            // it must not run where the program would not have run it
	Convergent        // its result depends on which lanes are active
	Divergent         // lanes can get different results from equal arguments
	Uniform           // all lanes get one result, whatever the arguments
)

// Any reports whether the op has one of the traits.
func (op Op) Any(t Traits) bool { return ops[op].traits&t != 0 }

// String returns the op's name in LLVM's text; for an intrinsic, without the types.
func (op Op) String() string { return ops[op].name }

// Overloads lists the types in an intrinsic's full name: r is the result, s the result's second field, and
// a digit an argument.
func (op Op) Overloads() string { return ops[op].overloads }

// IsIntrinsic reports whether LLVM spells the op as a call.
func (op Op) IsIntrinsic() bool { return op > OpVAArg }

// IsCast reports whether the op is one of LLVM's conversions.
func (op Op) IsCast() bool { return OpTrunc <= op && op <= OpBitcast }

// IsAccess reports whether the op is a load, a store, an atomicrmw or a cmpxchg.
func (op Op) IsAccess() bool { return OpLoad <= op && op <= OpCmpXchg }

// IsStaticAlloca reports whether the value is an alloca that has a fixed place in its function's frame.
func (v *Value) IsStaticAlloca() bool {
	return v.Op == OpAlloca && v.Block == v.Block.Func.Entry() && v.Args[0].Op == OpConst
}

// HasSideEffects reports whether the instruction must stay even if nothing uses its result.
func (v *Value) HasSideEffects() bool {
	if v.Op == OpLoad {
		return v.Has(Volatile) || v.Ordering() > UnorderedAtomic
	}
	return v.Op.Any(Terminates | Writes | Hint)
}

// IsPure reports whether the instruction's result depends on its arguments alone, so that equal ones can be merged.
func (v *Value) IsPure() bool {
	return !v.Op.Any(Terminates|Reads|Writes|Hint|Convergent) && v.Op != OpAlloca && v.Op != OpPhi
}

// IsPtrAdd reports whether v is a getelementptr that adds one byte offset.
func (v *Value) IsPtrAdd() bool { return v.Op == OpGEP && v.AuxType() == I8 && len(v.Args) == 2 }
