package isa

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/target"
)

// A Matrix describes an instruction that computes D = A×B + C, for each of some blocks. A is M by K, and B is K by N.
type Matrix struct {
	Op              Op
	M, N, K, Blocks uint8
	A, B, Sum       Element
}

// An Element is the type of the numbers in a matrix.
type Element uint8

// The elements.
const (
	ElementF64 Element = iota
	ElementF32
	ElementXF32 // a float of which ten bits of the fraction count
	ElementF16
	ElementBF16
	ElementFP8
	ElementBF8
	ElementI32
	ElementI8
	ElementIU8 // signed if the source has Neg
	ElementIU4
)

// Matrix returns the shape of an instruction with the Multiplies trait.
func (op Op) Matrix() *Matrix {
	i, _ := slices.BinarySearchFunc(matrices[:], op, func(m Matrix, op Op) int { return cmp.Compare(m.Op, op) })
	return &matrices[i]
}

// Passes returns how long an mfma takes, in units of four cycles (the CDNA manuals, "Matrix Arithmetic Opcodes").
func (m *Matrix) Passes(chip *target.Chip) int {
	switch {
	case m.A == ElementF64 && m.M == 4:
		return 4
	case m.A == ElementF64 && chip.Set == target.CDNA4:
		return 16
	case m.Blocks == 1 && m.A > ElementF32 && chip.Set >= target.CDNA3:
		return int(m.M) / 4
	}
	return int(m.M) / 2
}

// An MFMAControl is the Imm of an mfma. The zero value is a plain product.
type MFMAControl struct {
	BroadcastSize uint8 // cbsz: groups of 1<<BroadcastSize blocks share one block of A
	BroadcastFrom uint8 // abid: which block of the group that is
	LanePattern   uint8 // blgp: how the lanes of B are rearranged; from gfx942, for doubles, which sources are negated
}

// Imm packs the control.
func (c MFMAControl) Imm() int32 {
	return int32(c.BroadcastSize) | int32(c.BroadcastFrom)<<3 | int32(c.LanePattern)<<7
}

// MFMAControl unpacks Imm.
func (in *Inst) MFMAControl() MFMAControl {
	return MFMAControl{uint8(in.Imm & 7), uint8(in.Imm >> 3 & 15), uint8(in.Imm >> 7 & 7)}
}
