// Package asm holds machine code whose registers are allocated, and lays it out as bytes or text.
package asm

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// A Program is all that goes into one code object.
type Program struct {
	Chip    *target.Chip
	Symbols []Symbol // a Reference is to an index here; an entry with no Kind is left out
	Formats []string // of printf, by which the runtime reads what kernels leave in its buffer

	// Standalone says that the program is linked by itself, so that nothing can take the place of a symbol.
	Standalone bool
}

// A SymbolKind says what a symbol stands for.
type SymbolKind uint8

// The kinds of symbol.
const (
	Function SymbolKind = 1 + iota
	ReadOnlyData
	WritableData
	Undefined
	Alias // another name for its Target
)

// A Binding says who can see a symbol.
type Binding uint8

// The bindings.
const (
	Local Binding = iota
	Global
	Weak
)

// A Visibility is ELF's, with ELF's numbers.
type Visibility uint8

// The visibilities.
const (
	Default   Visibility = 0
	Hidden    Visibility = 2
	Protected Visibility = 3
)

// A Symbol is a function or a variable in global memory.
type Symbol struct {
	Name       string
	Kind       SymbolKind
	Binding    Binding
	Visibility Visibility

	Func   *Func
	Target Reference

	Size, Align uint64
	Data        []byte // nil if all zero
	Pointers    []Pointer
}

// A Reference is the address of a symbol, plus a constant.
type Reference struct {
	Symbol int32
	Addend int64
}

// A Pointer is an eight-byte address inside a variable.
type Pointer struct {
	Offset uint64
	Reference
}

// A Func is the code of a kernel or a function.
//
// Control falls from a block into the next unless it ends in a jump, a return or s_endpgm. Branches
// stand only at the end of a block, at most a conditional and an unconditional one, and their Imm is
// the index of a block. The Imm of an isa.LoadAddress is an index into References.
type Func struct {
	Blocks     []Block
	References []Reference
	Kernel     *Kernel // nil for a function that is called

	// FarJump is a pair of scalar registers that nothing else uses, for branches beyond the reach of
	// s_branch. With isa.Off, such a branch is an error.
	FarJump isa.Operand

	Code *Code // set by Encode
}

// A Block is a run of instructions that is entered at the top.
type Block struct {
	Insts []isa.Inst
}

// Branches returns the branches that end the block.
func (b Block) Branches() []isa.Inst {
	first := len(b.Insts)
	for first > 0 && b.Insts[first-1].Op.Is(isa.Branch) {
		first--
	}
	return b.Insts[first:]
}

// FallsThrough reports whether control can run off the end of the block.
func (b Block) FallsThrough() bool {
	return len(b.Insts) == 0 || !b.Insts[len(b.Insts)-1].Op.Is(isa.Ends)
}
