// Package isa is AMD's instruction set: one table of instructions, and the encoder, decoder, printer
// and verifier that it drives.
package isa

// An Op is an instruction, whichever generation and encoding it appears in.
type Op uint16

// An Operand is a register or a constant, numbered as the source field of a gfx9 instruction does.
// For a tuple it is the first register; the table gives the length.
type Operand uint16

// The operands. Those between ExecHi and Literal are inline constants and read-only registers.
const (
	S0            Operand = 0
	FlatScratchLo Operand = 102
	FlatScratchHi Operand = 103
	VCC           Operand = 106
	VCCHi         Operand = 107
	M0            Operand = 124
	Null          Operand = 125 // from gfx10: reads as zero, and drops what is written
	Exec          Operand = 126
	ExecHi        Operand = 127
	SharedBase    Operand = 235
	PrivateBase   Operand = 237
	Literal       Operand = 255 // the constant in Inst.Literal
	V0            Operand = 256
	A0            Operand = 512    // the accumulation registers
	Off           Operand = 0xffff // an optional operand that is left out
)

// An Inst is a machine instruction on physical registers. It does not name its encoding: the encoder
// and the printer take the shortest that holds it. Operands that a short encoding implies, such as
// the vcc of v_addc_co_u32, are spelled out all the same. SCC, exec and m0 as implicit inputs are not.
//
// Operands beyond those that the table gives the instruction are ignored. Sources come in this order:
//
//	ALU     as in assembly, with a carry or a condition last; an accumulator (v_mac) is Dst alone
//	SMEM    base, offset register or Off
//	DS      address, data, second data
//	FLAT    address, scalar base or Off, data (also GLOBAL and SCRATCH)
//	MUBUF   address or Off, resource, scalar offset, data
//
// An atomic that returns the old value has a Dst and the GLC modifier; otherwise its Dst is Off.
//
// An instruction keeps its gfx9 meaning everywhere: ds_cmpst has the value to compare with first, and a
// buffer instruction's scalar offset may be Zero. From gfx10 the Dst of v_cmpx is Exec.
type Inst struct {
	Op      Op
	Dst     Operand
	Carry   Operand // a second, scalar result
	Src     [4]Operand
	Mods    Mods
	Literal uint32
	Imm     int32 // a byte offset, a 16-bit immediate, offset0|offset1<<8, a branch target or a control of DPP, SDWA or mfma
	Origin  Origin
}

// An Origin is one more than the id of the IR value that an instruction was made for, or 0. Only reports read it.
type Origin int32

// Mods is a set of modifiers.
type Mods uint32

// The modifiers. Those of source i are Neg0<<i, Abs0<<i and so on.
const (
	Neg0 Mods = 1 << iota
	Neg1
	Neg2
	Abs0
	Abs1
	Abs2
	Clamp
	GLC
	SLC
	GDS
	OffEn  // MUBUF: the address register holds an offset
	IdxEn  // MUBUF: the address register holds an index
	DPP    // Imm holds the control
	SDWA   // Imm holds the selections
	Addr64 // MUBUF before gfx8: the address registers hold a 64-bit address

	// OpSel0<<i takes the high half of source i (VOP3P: for the low half of the result). With
	// target.HalfRegisters any 16-bit operand can have it.
	OpSel0
	OpSel1
	OpSel2
	OpSelDst

	// OpSelHi0<<i takes the high half of source i for the high half of a VOP3P result, so a plain
	// packed instruction has it on every source.
	OpSelHi0
	OpSelHi1
	OpSelHi2

	Mul2
	Mul4

	DPP8 // Imm holds, in three bits each, the lane that each of eight reads
	Dual // the instruction and the next are one VOPD instruction

	Div2 = Mul2 | Mul4

	// A packed instruction negates low halves with Neg0<<i and high halves with NegHi0<<i.
	NegHi0 = Abs0

	// A v_permlane can read inactive lanes, or take zero from them; otherwise their readers are not written.
	FetchInactive = OpSel0
	ZeroInactive  = OpSel1
)

// More modifiers of memory instructions. They share bits with those that only the vector ALU has.
const (
	DLC = OpSel0 // gfx10 and gfx11

	// gfx942's names for the cache policy. SC0 also makes an atomic return.
	SC0 = GLC
	NT  = SLC
	SC1 = DLC

	// gfx12 has a temporal hint, whose bits are GLC, SLC and DLC, and a scope, which is the compute unit unless given.
	NonTemporal       = GLC // of a load or a store
	NonTemporalAtomic = SLC
	ScopeEngine       = OpSelHi0
	ScopeDevice       = OpSelHi1
	ScopeSystem       = ScopeEngine | ScopeDevice

	// OnlyGlobal promises that a FLAT instruction does not reach LDS. It is not encoded.
	OnlyGlobal = OpSelHi2
)
