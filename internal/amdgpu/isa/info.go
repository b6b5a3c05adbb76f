package isa

import "github.com/simtc/simtc/internal/target"

//go:generate go run ./gen

// Info is the row of the table for one instruction.
type Info struct {
	Name       string // as gfx9 spells it
	Traits     Traits
	Format     Format
	NumSrc     uint8
	Dst, Carry Slot
	Src        [4]Slot
	Swapped    Op // gives the same result with sources 0 and 1 exchanged; Invalid if nothing does

	opcodes  opcodes
	spelling uint16 // the index of its first entry in spellings
	needs    target.Features
}

// opcodes holds, for each instruction set, has|opcode, or zero.
type opcodes [target.NumInstructionSets]uint16

const has = 1 << 15

// A spelling is the mnemonic of an instruction in the instruction sets that do not use Info.Name.
type spelling struct {
	op   Op
	sets uint16
	name string
}

// Info returns the instruction's row, which must not be changed.
func (op Op) Info() *Info { return &infos[op] }

// Is reports whether the instruction has any of the traits.
func (op Op) Is(t Traits) bool { return infos[op].Traits&t != 0 }

// On reports whether the chip has the instruction.
func (op Op) On(chip *target.Chip) bool {
	info := op.Info()
	return info.opcodes[chip.Set] != 0 && chip.Has(info.needs)
}

func (op Op) String() string { return infos[op].Name }

// Mnemonic returns the name of the instruction on a chip.
func (op Op) Mnemonic(chip *target.Chip) string {
	for _, s := range spellings[op.Info().spelling:] {
		if s.op != op {
			break
		}
		if s.sets>>chip.Set&1 != 0 {
			return s.name
		}
	}
	return op.String()
}

func (info *Info) opcode(chip *target.Chip) uint32 {
	return uint32(info.opcodes[chip.Set] &^ has)
}

// A Format is a family of instructions that share an encoding. That of a vector ALU instruction is the
// shortest it has on gfx9; all but the ShortOnly ones can also be encoded as VOP3.
type Format uint8

// The formats.
const (
	Pseudo Format = iota
	SOP1
	SOP2
	SOPK
	SOPC
	SOPP
	SMEM
	VOP1
	VOP2
	VOPC
	VOP3
	VOP3P
	WMMA
	MFMA
	DS
	FLAT
	GLOBAL
	SCRATCH
	MUBUF
	numFormats
)

// IsSALU reports whether the scalar ALU or the sequencer runs the format.
func (f Format) IsSALU() bool { return f <= SOPP }

// IsVALU reports whether the vector ALU runs the format.
func (f Format) IsVALU() bool { return VOP1 <= f && f <= MFMA }

// IsShort reports whether the format is one of the vector ALU's four-byte ones.
func (f Format) IsShort() bool { return VOP1 <= f && f <= VOPC }

// IsVMEM reports whether the format goes through the vector memory unit.
func (f Format) IsVMEM() bool { return f >= FLAT }

// A Slot describes one operand of an instruction. It is zero if there is no such operand.
type Slot struct {
	Type   Type
	Dwords uint8 // the most on any chip: see Width, and Inst.SrcDwords for an address
	Class  Class
}

// Width returns the number of registers in the operand on a chip.
func (s Slot) Width(chip *target.Chip) uint8 {
	if s.Type-Mask > HalfSums-Mask {
		return s.Dwords
	}
	return s.variableWidth(chip)
}

func (s Slot) variableWidth(chip *target.Chip) uint8 {
	if s.Type == Mask {
		return uint8(chip.MaskDwords())
	}
	// gfx11 repeats a factor in every 16 lanes, and gives a 16-bit sum a whole register.
	n := s.Dwords
	if chip.Generation >= target.GFX12 && s.Type != Sums {
		n /= 2
	}
	if chip.WaveSize == 64 && (chip.Generation >= target.GFX12 || s.Type != Factor) {
		n /= 2
	}
	return max(n, 1)
}

// A Type says how an instruction reads an operand, and so what a constant there means.
type Type uint8

// The types.
const (
	NoType Type = iota
	I16
	I32
	I64
	PackedI16
	Tuple    // three registers or more, or a matrix of mfma
	Mask     // a bit for each lane
	Factor   // A or B of wmma
	Sums     // C or D of wmma
	HalfSums // likewise, with 16-bit elements
	F16
	F32
	F64
	PackedF16
	PackedF32 // a constant is one float, in the low register
)

// IsFloat reports whether the type holds floating-point numbers.
func (t Type) IsFloat() bool { return t >= F16 }

// A Class is a set of the kinds of operand.
type Class uint8

// The classes. Whether a literal fits also depends on the encoding.
const (
	VGPR        Class = 1 << iota
	SGPR              // also vcc, m0, exec and the like
	Inline            // an inline constant or a read-only register
	LiteralOnly       // Literal
	AGPR              // with target.AccRegisters, the data and the result of a memory instruction can also be these

	Scalar = SGPR | Inline | LiteralOnly
	Any    = VGPR | Scalar
)

// Traits is a set of facts about an instruction.
type Traits uint64

// The traits.
const (
	ReadsSCC Traits = 1 << iota
	WritesSCC
	ReadsExec // all vector instructions but v_readlane and v_writelane do
	WritesExec
	ReadsVCC // without naming it in any encoding
	ReadsM0  // before gfx9, so do all DS instructions that access memory
	WritesM0
	Accumulates // reads Dst, or keeps a part of it
	Indexed     // adds m0 to the number of a register

	Load
	Store
	Atomic
	TwoOffsets // Imm is offset0|offset1<<8

	ComparesFirst // a DS instruction whose data change places in the encoding from gfx11

	HasImm // an ALU instruction that uses Imm
	Awaits // waits for counters: see Inst.Waits
	Branch // Imm is the target
	Call
	Ends // control never reaches the next instruction

	FloatMods     // takes Neg and Abs on its floating-point sources (v_cndmask: on both values)
	Clamps        // takes Clamp
	Scales        // takes Mul2, Mul4 and Div2
	SelectsHalves // a VOP3 instruction that takes OpSel
	Mixes         // a source is an f32, or with OpSelHi the f16 that OpSel picks
	ShortOnly     // has no VOP3 form
	PicksByte     // an 8-bit float conversion: see Inst.Byte
	ChoosesSigns  // Neg0 and Neg1 make the elements of those sources signed

	Pairs     // can be a part of a Dual pair
	hasHalves // a vector ALU instruction with a 16-bit operand, which the table does not spell out

	Permutes   // a v_permlane
	Dot        // a dot product
	Multiplies // a matrix product: see Op.Product

	Transcendental
	QuarterRate
	DoubleRate // issues at the chip's rate for 64-bit arithmetic

	AccessesMemory = Load | Store | Atomic
)
