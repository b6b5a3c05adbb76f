package isa

import (
	"slices"

	"github.com/simtc/simtc/internal/matrix"
	"github.com/simtc/simtc/internal/target"
)

// ForProduct returns the instruction that computes a matrix product.
func ForProduct(p matrix.Product) Op { return products[p.Index()] }

// Product returns what an instruction with the Multiplies trait computes on a chip that has it.
func (op Op) Product(chip *target.Chip) matrix.Product {
	return matrix.For(slices.Index(products[:], op), chip)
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
