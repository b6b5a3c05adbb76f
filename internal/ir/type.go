package ir

// A Type is a plain value: equal types compare equal, and making a scalar or vector type needs no table.
// The parts of structs, arrays and function types are in the module's Types.
//
// From the low bits up it holds a Kind (8 bits), a width (16), a count of lanes (16) and an address
// space or an index into Types (24). A vector is its element type with lanes.
type Type uint64

// A Kind is a family of types. A vector has the kind of its elements.
type Kind uint8

// The kinds.
const (
	KindVoid Kind = iota
	KindInt
	KindFloat // half, float and double, told apart by width
	KindBFloat
	KindPointer
	KindStruct
	KindArray
	KindFunc
	KindOpaque // a type that can be read and written but not computed with, such as fp128
	KindLabel
	KindMetadata
	KindToken
)

const (
	widthShift = 8
	lanesShift = 24
	indexShift = 40
)

// The limits of the representation.
const (
	MaxIntBits = 1<<16 - 1
	MaxLanes   = 1<<16 - 1
	MaxSpace   = 1<<24 - 1
)

// The common types.
const (
	Void     = Type(KindVoid)
	I1       = Type(KindInt) | 1<<widthShift
	I8       = Type(KindInt) | 8<<widthShift
	I16      = Type(KindInt) | 16<<widthShift
	I32      = Type(KindInt) | 32<<widthShift
	I64      = Type(KindInt) | 64<<widthShift
	F16      = Type(KindFloat) | 16<<widthShift
	F32      = Type(KindFloat) | 32<<widthShift
	F64      = Type(KindFloat) | 64<<widthShift
	BF16     = Type(KindBFloat) | 16<<widthShift
	Label    = Type(KindLabel)
	Metadata = Type(KindMetadata)
	Token    = Type(KindToken)
)

// A Space is an address space.
type Space uint32

// The address spaces that have a meaning. Both vendors number those that they share alike.
const (
	Flat         Space = 0
	GlobalSpace  Space = 1
	Region       Space = 2 // AMD's global data share
	Shared       Space = 3 // AMD's LDS
	Constant     Space = 4
	Private      Space = 5
	Constant32   Space = 6 // AMD's constant memory, through a 32-bit pointer
	BufferFat    Space = 7
	BufferHandle Space = 8
	KernelParams Space = 101 // NVIDIA's parameters of a kernel
)

// Int returns the integer type of that many bits.
func Int(bits int) Type { return Type(KindInt) | Type(bits)<<widthShift }

// Vector returns the type of n elements of a scalar type.
func Vector(elem Type, n int) Type { return elem | Type(n)<<lanesShift }

// Kind returns the family of the type, or of a vector's elements.
func (t Type) Kind() Kind { return Kind(t) }

// Bits returns the width of a scalar, or of a vector's elements.
func (t Type) Bits() int { return int(uint16(t >> widthShift)) }

// Lanes returns the length of a vector, and 0 for any other type.
func (t Type) Lanes() int { return int(uint16(t >> lanesShift)) }

// TotalBits returns the width of a scalar or of a whole vector.
func (t Type) TotalBits() int { return t.Bits() * max(t.Lanes(), 1) }

// Elem returns the element type of a vector, and any other type as it is.
func (t Type) Elem() Type { return t &^ (MaxLanes << lanesShift) }

// WithElem returns elem, or a vector of it if t is one.
func (t Type) WithElem(elem Type) Type { return Vector(elem, t.Lanes()) }

// Space returns the address space of a pointer or of a vector of pointers.
func (t Type) Space() Space { return Space(t >> indexShift) }

// Mask returns the bits that a scalar of at most 64 bits can have set.
func (t Type) Mask() uint64 { return ^uint64(0) >> max(64-t.Bits(), 0) }

// IsVector reports whether t is a vector.
func (t Type) IsVector() bool { return t.Lanes() != 0 }

// IsInt reports whether t is an integer or a vector of them.
func (t Type) IsInt() bool { return t.Kind() == KindInt }

// IsFloat reports whether t is a floating-point type or a vector of them.
func (t Type) IsFloat() bool { return t.Kind() == KindFloat || t.Kind() == KindBFloat }

// IsPointer reports whether t is a pointer or a vector of them.
func (t Type) IsPointer() bool { return t.Kind() == KindPointer }

// IsAggregate reports whether t is a struct or an array.
func (t Type) IsAggregate() bool { return t.Kind() == KindStruct || t.Kind() == KindArray }
