package ir

// AMD's buffer instructions reach memory through a resource: four words that hold a base, a stride and a size.
// What lies beyond that size reads as zero and is not written, so these accesses are no loads and stores to the
// optimizer. They are OpBufferLoad if they only read, and OpBufferAccess if they write, are volatile or are atomic.

// The arguments of both. The data of a store or an atomic follow.
const (
	BufferOffset     = iota // in bytes: an i32, or in legal IR a pointer of that width
	BufferResource          // <4 x i32>
	BufferIndex             // of a record
	BufferWaveOffset        // added to the base, so that it is not checked
	BufferData
)

// The widths of a pointer into BufferHandle, which is a resource, and of one into BufferFat, which is a resource
// above a 32-bit offset (AMDGPUUsage, "Address Spaces").
const (
	ResourceBits   = 128
	FatPointerBits = 160
)

// IsFatPointer reports whether t is a scalar pointer into a buffer.
func (t Type) IsFatPointer() bool {
	return t.isScalarPointer() && t.Space() == BufferFat && t.Bits() == FatPointerBits
}

// A BufferMode is what the Aux of a buffer access holds besides an Access.
type BufferMode struct {
	Op      Op    // OpLoad, OpStore, OpAtomicRMW or OpCmpXchg
	Indexed bool  // the index counts, also for the check of the range
	Scalar  bool  // the memory is constant, so the scalar unit may load it
	Policy  uint8 // for the caches, as the intrinsics have it
}

const (
	bufferIndexed     = 1 << 41
	bufferScalar      = 1 << 42
	bufferOpShift     = 43
	bufferPolicyShift = 48
)

// IsBufferAccess reports whether the op is one of the two.
func (op Op) IsBufferAccess() bool { return op == OpBufferLoad || op == OpBufferAccess }

// BufferMode returns the mode of a buffer access.
func (v *Value) BufferMode() BufferMode {
	return BufferMode{
		Op: OpLoad + Op(v.Aux>>bufferOpShift&3), Indexed: v.Aux&bufferIndexed != 0, Scalar: v.Aux&bufferScalar != 0, Policy: uint8(v.Aux >> bufferPolicyShift),
	}
}

// ThroughBuffer turns a load, a store or an atomic, whose address is an offset, into a buffer access.
func (f *Func) ThroughBuffer(v *Value, mode BufferMode, resource, index, waveOffset *Value) {
	v.Aux |= uint64(v.Op-OpLoad)<<bufferOpShift | uint64(mode.Policy)<<bufferPolicyShift
	if mode.Indexed {
		v.Aux |= bufferIndexed
	}
	if mode.Scalar {
		v.Aux |= bufferScalar
	}
	if v.Op == OpLoad && v.IsPlainAccess() {
		v.Op = OpBufferLoad
	} else {
		v.Op = OpBufferAccess
	}
	args := append(f.NewList(BufferData + len(v.Args) - 1)[:0], v.Args[0], resource, index, waveOffset)
	for _, arg := range args[1:] {
		arg.Uses++
	}
	v.Args = append(args, v.Args[1:]...)
}

// WithoutBuffer returns a copy of a buffer access as it was before ThroughBuffer, but for its address.
func (v *Value) WithoutBuffer(address *Value) *Value {
	plain := *v
	plain.Op, plain.Aux, plain.Args = v.BufferMode().Op, v.Access().Aux(), append([]*Value{address}, v.Args[BufferData:]...)
	return &plain
}
