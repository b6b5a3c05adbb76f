// Package ir is the compiler's intermediate representation: LLVM's model, laid out for speed.
//
// Values come from slabs and have dense ids, so a side table is a slice. There are no use lists: a value is
// replaced by forwarding it to another, and Func.Sweep tidies up once, at the end of a pass. Constants
// belong to a function and intrinsics are ops, so functions can be compiled in parallel.
package ir

// An ID numbers the values of a function, or its blocks, densely from 0.
type ID = int32

// A Value is an instruction, a parameter or a constant. The list of ops says what Args and Aux hold.
type Value struct {
	Op    Op
	Flags Flags
	ID    ID
	Type  Type
	Args  []*Value
	Aux   uint64
	Block *Block // nil for parameters and constants
	Uses  int32  // exact after Sweep; until the next one it also counts uses by dead values
	Pos   Pos
	Notes *Notes // nil for most values
}

// Flags are an instruction's promises and modes.
type Flags uint16

// The flags.
const (
	NUW      Flags = 1 << iota
	NSW            // also getelementptr's nusw
	Exact          // also the flags below, which never meet on one op
	Volatile       // also on memcpy, memmove and memset, in place of their last argument
	Reassoc
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	Contract
	Approximate

	Disjoint = Exact // or
	NonNeg   = Exact // zext, uitofp
	SameSign = Exact // icmp
	InBounds = Exact // getelementptr; NSW is set with it
	Weak     = Exact // cmpxchg

	FastMath = Reassoc | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | Contract | Approximate
)

// Has reports whether v has all of the flags.
func (v *Value) Has(f Flags) bool { return v.Flags&f == f }

// IsConstant reports whether v is a constant of any kind, an address or an expression included.
func (v *Value) IsConstant() bool { return v.Block == nil && v.Op != OpParam }

// IsUndef reports whether v is undef or poison.
func (v *Value) IsUndef() bool { return v.Op == OpUndef || v.Op == OpPoison }

// Is reports whether v is the scalar constant with these bits.
func (v *Value) Is(bits uint64) bool { return v.Op == OpConst && v.Aux == bits }

// IsAllOnes reports whether v is a scalar constant with every bit set.
func (v *Value) IsAllOnes() bool { return v.Is(v.Type.Mask()) }

// Signed returns the value of an OpConst as a signed number.
func (v *Value) Signed() int64 { return SignExtend(v.Aux, v.Type.Bits()) }

// SignExtend returns the low bits of x as a signed number.
func SignExtend(x uint64, bits int) int64 { return int64(x<<(64-bits)) >> (64 - bits) }

// Predicate returns the comparison of an OpICmp or OpFCmp.
func (v *Value) Predicate() Predicate { return Predicate(v.Aux) }

// AuxType returns the type that an OpGEP indexes or that an OpCall calls.
func (v *Value) AuxType() Type { return Type(v.Aux) }

// SetArg changes an argument.
func (v *Value) SetArg(i int, arg *Value) {
	v.Args[i].Uses--
	v.Args[i] = arg
	arg.Uses++
}

// Reset makes v another instruction of the same type, in place, with no flags, Aux or notes.
func (v *Value) Reset(op Op, args ...*Value) {
	for _, arg := range args {
		arg.Uses++
	}
	v.dropArgs()
	v.Op, v.Flags, v.Aux, v.Notes = op, 0, 0, nil
	v.Args = append(v.Args, args...)
}

// ReplaceWith forwards the instruction v to another value. Users of v still point to it until they are
// given to ResolveArgs or the function is swept.
func (v *Value) ReplaceWith(other *Value) {
	other.Uses += v.Uses
	v.dropArgs()
	v.Op, v.Uses, v.Args = OpForward, 0, append(v.Args, other)
}

// Remove deletes an instruction whose result nothing live uses. It stays in its block until the sweep.
func (v *Value) Remove() { v.Reset(OpRemoved) }

func (v *Value) dropArgs() {
	for _, arg := range v.Args {
		arg.Resolved().Uses--
	}
	v.Args = v.Args[:0]
}

// Resolved returns the value that now stands for v.
func (v *Value) Resolved() *Value {
	if v.Op != OpForward {
		return v
	}
	return v.follow()
}

// follow shortens the chain that it walks, so that long chains cost no more than their length in all.
func (v *Value) follow() *Value {
	last := v
	for last.Op == OpForward {
		last = last.Args[0]
	}
	for v != last {
		next := v.Args[0]
		v.Args[0], v = last, next
	}
	return last
}

// ResolveArgs points v's arguments past any that were replaced. A pass that replaces values calls it
// before it looks at an instruction.
func (v *Value) ResolveArgs() {
	for i, arg := range v.Args {
		if arg.Op == OpForward {
			v.Args[i] = arg.follow()
		}
	}
}
