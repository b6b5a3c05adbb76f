package mir

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// An Operand is one dword that an instruction reads or writes. A tuple is a run of operands in which all but
// the first are marked Follows; only the allocator cares that their registers must be adjacent.
type Operand struct {
	Value uint32      // a virtual register's number, or a constant's bits
	Phys  isa.Operand // of a Fixed or Pinned operand
	Kind  Kind
	Flags Flags
}

// A Kind says what an operand is.
type Kind uint8

// The kinds. The last two are the banks of virtual registers.
const (
	None Kind = iota
	Undef
	Const
	Fixed // a physical register, an encoded constant or isa.Off
	SGPR
	VGPR
)

// Flags say how an instruction uses an operand.
type Flags uint8

// The flags.
const (
	Follows Flags = 1 << iota // it must be in the register after the previous operand's
	Pinned                    // it must be in Phys
	Tied                      // the instruction's first result overwrites it in place
	Dies                      // nothing reads the register afterwards; set by Liveness
)

// Off stands for an optional operand that is left out.
var Off = Physical(isa.Off)

// Constant returns the operand with those bits.
func Constant(bits uint32) Operand { return Operand{Kind: Const, Value: bits} }

// Physical returns the operand for a register that is not allocated.
func Physical(r isa.Operand) Operand { return Operand{Kind: Fixed, Phys: r} }

// IsVirtual reports whether the operand is a register that is still to be allocated.
func (o Operand) IsVirtual() bool { return o.Kind >= SGPR }

// Is reports whether the operand is the constant with those bits.
func (o Operand) Is(bits uint32) bool { return o.Kind == Const && o.Value == bits }

// Has reports whether the operand has any of the flags.
func (o Operand) Has(f Flags) bool { return o.Flags&f != 0 }

// With returns the operand with more flags.
func (o Operand) With(f Flags) Operand {
	o.Flags |= f
	return o
}

// PinnedTo returns the operand with the demand that it be in a register.
func (o Operand) PinnedTo(r isa.Operand) Operand {
	o.Phys = r
	return o.With(Pinned)
}

// Plain returns the operand as a value, without the demands of the instruction that it is in.
func (o Operand) Plain() Operand {
	o.Flags = 0
	if o.Kind != Fixed {
		o.Phys = 0
	}
	return o
}

// Encoded returns a constant of one dword as an inline constant or a literal, and any other operand as it is.
func (o Operand) Encoded(chip *target.Chip) Operand {
	if o.Kind != Const {
		return o
	}
	as, _ := isa.Constant(chip, uint64(o.Value), isa.I32)
	return Operand{Kind: Fixed, Phys: as, Value: o.Value}
}

// A Pair is a value of one dword or two, the low one first. The second of a single dword is None.
type Pair [2]Operand

// One returns the value of one dword.
func One(o Operand) Pair { return Pair{o} }

// Const32 returns a constant of one dword.
func Const32(bits uint32) Pair { return Pair{Constant(bits)} }

// Const64 returns a constant of two dwords.
func Const64(bits uint64) Pair { return Pair{Constant(uint32(bits)), Constant(uint32(bits >> 32))} }

// PhysicalPair returns a pair of registers that are not allocated.
func PhysicalPair(r isa.Operand) Pair { return Pair{Physical(r), Physical(r + 1)} }

// Lo returns the low dword as a value.
func (p Pair) Lo() Pair { return Pair{p[0]} }

// Hi returns the high dword as a value.
func (p Pair) Hi() Pair { return Pair{p[1]} }

// Join returns the value whose halves are lo and hi.
func Join(lo, hi Pair) Pair { return Pair{lo[0], hi[0]} }

// IsWide reports whether the value has two dwords.
func (p Pair) IsWide() bool { return p[1].Kind != None }

// IsVector reports whether any of the value is in a vector register.
func (p Pair) IsVector() bool { return p[0].Kind == VGPR || p[1].Kind == VGPR }

// Bits returns the value of a constant.
func (p Pair) Bits() (bits uint64, ok bool) {
	return uint64(p[0].Value) | uint64(p[1].Value)<<32, p[0].Kind == Const && (p[1].Kind == Const || p[1].Kind == None)
}

// TupleLen returns the length of the tuple with which the operands begin.
func TupleLen(operands []Operand) int {
	n := 1
	for n < len(operands) && operands[n].Has(Follows) {
		n++
	}
	return n
}
