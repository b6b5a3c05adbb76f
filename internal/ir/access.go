package ir

import "math/bits"

// An Access describes a load, a store, an atomic or a fence. It is packed into the instruction's Aux.
type Access struct {
	Align    uint64
	Ordering Ordering
	Failure  Ordering // of a cmpxchg
	Scope    Scope
	OneSpace bool // the scope's name ends in "one-as": it orders only the address space accessed
	RMW      RMW
}

// An Ordering is how an atomic operation synchronizes.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	UnorderedAtomic
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

// Acquires reports whether later accesses must stay after the operation.
func (o Ordering) Acquires() bool { return o == Acquire || o >= AcqRel }

// Releases reports whether earlier accesses must stay before the operation.
func (o Ordering) Releases() bool { return o >= Release }

// A Scope is the set of threads with which an atomic operation synchronizes. Later ones are narrower.
type Scope uint8

// The scopes. Where the vendors have different names for one, AMD's comes first.
const (
	System Scope = iota
	Agent
	Device
	Cluster
	Workgroup
	ThreadBlock
	Wavefront
	SingleThread
)

// An RMW is the operation of an atomicrmw.
type RMW uint8

// The operations, with the numbers that bitcode gives them.
const (
	RMWXchg RMW = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFMaximum
	RMWFMinimum
)

// Identity returns the bits of the operand with which add, sub, a logical operation, max or min changes no integer.
func (op RMW) Identity(t Type) uint64 {
	switch op {
	case RMWAnd, RMWUMin:
		return t.Mask()
	case RMWMin:
		return t.Mask() >> 1
	case RMWMax:
		return t.Mask()>>1 + 1
	}
	return 0
}

// Aux packs the access.
func (a Access) Aux() uint64 {
	aux := uint64(bits.TrailingZeros64(max(a.Align, 1))) | uint64(a.Ordering)<<8 | uint64(a.Failure)<<16 | uint64(a.Scope)<<24 | uint64(a.RMW)<<32
	if a.OneSpace {
		aux |= 1 << 40
	}
	return aux
}

// Access unpacks the access of a load, a store, an atomic or a fence.
func (v *Value) Access() Access {
	return Access{
		Align: v.Align(), Ordering: v.Ordering(), Failure: Ordering(v.Aux >> 16),
		Scope: Scope(v.Aux >> 24), RMW: RMW(v.Aux >> 32), OneSpace: v.Aux>>40&1 != 0,
	}
}

// Align returns the alignment of an access or an alloca, or of the destination of a memcpy, memmove or memset.
func (v *Value) Align() uint64 { return 1 << (v.Aux & 63) }

// SetAlign changes what Align returns.
func (v *Value) SetAlign(align uint64) { v.Aux = v.Aux&^63 | uint64(bits.TrailingZeros64(align)) }

// SourceAlign returns the alignment of the source of a memcpy or a memmove.
func (v *Value) SourceAlign() uint64 { return 1 << (v.Aux >> 48 & 63) }

// SetSourceAlign changes what SourceAlign returns.
func (v *Value) SetSourceAlign(align uint64) {
	v.Aux = v.Aux&^(63<<48) | uint64(bits.TrailingZeros64(align))<<48
}

// Ordering returns the ordering of a load, a store, an atomic or a fence.
func (v *Value) Ordering() Ordering { return Ordering(v.Aux >> 8) }

// IsPlainAccess reports whether v is a load or a store that is neither volatile nor atomic.
func (v *Value) IsPlainAccess() bool {
	return (v.Op == OpLoad || v.Op == OpStore) && !v.Has(Volatile) && v.Ordering() == NotAtomic
}

// AccessType returns the type in memory of a load, a store or an atomic. Their address is always Args[0].
func (v *Value) AccessType() Type {
	if v.Op == OpLoad {
		return v.Type
	}
	return v.Args[1].Type
}

// AllocatedType returns the type of the elements of an alloca.
func (v *Value) AllocatedType() Type { return v.Args[1].Type }

// AlignAt returns the alignment at an offset from an address of that alignment.
func AlignAt(align uint64, offset int64) uint64 {
	both := align | uint64(offset)
	return both & -both
}

// AllocaSize returns the number of bytes of an alloca. It fails if that is not a constant, or is absurd.
func (f *Func) AllocaSize(v *Value) (size uint64, ok bool) {
	count := v.Args[0].Resolved()
	overflow, size := bits.Mul64(count.Aux, f.Module.Types.SizeOf(v.AllocatedType()))
	return size, count.Op == OpConst && overflow == 0 && size <= MaxTypeSize
}
