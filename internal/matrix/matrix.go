// Package matrix describes AMD's matrix instructions, mfma and wmma: their shapes, the chips that have
// them, where each element lies in the lanes of a wave, and what they compute. The reader, the
// legalizer, the interpreter and the emulator all ask it.
package matrix

import (
	"fmt"
	"strings"

	"github.com/simtc/simtc/internal/target"
)

// A Family is a set of the designs of matrix unit.
type Family uint8

// The families.
const (
	CDNA2 Family = 1 << iota
	CDNA3
	CDNA4
	RDNA3
	RDNA4

	cdna = CDNA2 | CDNA3 | CDNA4
	rdna = RDNA3 | RDNA4
)

// FamilyOf returns the family of a chip, or zero if it has no matrix unit.
func FamilyOf(chip *target.Chip) Family {
	return [target.NumInstructionSets]Family{
		target.CDNA2: CDNA2, target.CDNA3: CDNA3, target.CDNA4: CDNA4, target.RDNA3: RDNA3, target.RDNA4: RDNA4,
	}[chip.Set]
}

// HasFloat8 reports whether the family has numbers of eight bits.
func (f Family) HasFloat8() bool { return f&(CDNA3|CDNA4|RDNA4) != 0 }

// IsOCP reports whether those numbers are the Open Compute Project's.
func (f Family) IsOCP() bool { return f != CDNA3 }

// A Product is a shape together with the way in which a wave holds its matrices. Zero is none.
type Product uint16

// The low byte of a Product counts the shapes from 1. These flags select among the layouts of a wmma.
const (
	replicated Product = 1 << (8 + iota) // RDNA3: every 16 lanes hold all of A and B
	wave32
)

// NumShapes bounds Product.Index.
const NumShapes = len(shapes)

// Index identifies the shape.
func (p Product) Index() int { return int(uint8(p)) - 1 }

// Shape returns the shape, which must not be changed.
func (p Product) Shape() *Shape { return &shapes[p.Index()] }

// For returns the product of that shape as a chip lays it out, or zero if the chip lacks it.
func For(index int, chip *target.Chip) Product {
	p, family := Product(index+1), FamilyOf(chip)
	if shapes[index].families&family == 0 {
		return 0
	}
	if family == RDNA3 {
		p |= replicated
	}
	if chip.WaveSize == 32 {
		p |= wave32
	}
	return p
}

// On reports whether a chip has the product, with that layout.
func (p Product) On(chip *target.Chip) bool { return For(p.Index(), chip) == p }

// Mnemonic returns the name of the instruction, as the manuals spell it from CDNA3 on.
func (p Product) Mnemonic() string {
	s := p.Shape()
	kind, _, _ := strings.Cut(s.name, ".")
	name := fmt.Sprintf("v_%s_%v_%dx%[3]dx%d_", kind, s.D, s.M, s.K)
	switch {
	case s.Blocks > 1:
		return fmt.Sprintf("%s%db_%v", name, s.Blocks, s.A)
	case s.A == FP8 || s.A == BF8:
		return fmt.Sprintf("%s%v_%v", name, s.A, s.B)
	case s.D == I32 && p.IsWMMA():
		return fmt.Sprintf("%siu%d", name, s.A.Bits())
	}
	return name + s.A.String()
}

// IsWMMA reports whether the product is RDNA's.
func (p Product) IsWMMA() bool { return p.Shape().families&rdna != 0 }

// WaveSize returns the number of lanes that hold the matrices.
func (p Product) WaveSize() int {
	if p&wave32 != 0 {
		return 32
	}
	return 64
}

// Dwords returns the number of registers for each of A and B, and for each of C and D.
func (p Product) Dwords() (inputs, outputs int) {
	s := p.Shape()
	inputBits, outputBits := s.Blocks*s.M*s.K*s.A.Bits()/p.WaveSize(), s.D.Bits()
	if p&replicated != 0 {
		inputBits, outputBits = s.K*s.A.Bits(), 32
	}
	return max(inputBits/32, 1), s.Blocks * s.M * s.M * outputBits / p.WaveSize() / 32
}

// Cycles returns for how long the product occupies the matrix unit of a chip ("List of Dense MFMA
// instructions" in the CDNA3 manual). The figures for RDNA serve only the cycle model.
func (p Product) Cycles(chip *target.Chip) int {
	s, f := p.Shape(), FamilyOf(chip)
	switch {
	case f == RDNA3 && s.A != I4:
		return 32
	case f == RDNA4 && s.A.Bits() < 16:
		return 8
	case f&rdna != 0, s.A == F64 && s.M == 4:
		return 16
	case s.A == F64 && f == CDNA4:
		return 64
	case f != CDNA2 && s.Blocks == 1 && s.A < F32:
		return s.M
	}
	return 2 * s.M
}

// Passes is Cycles in the unit of the CDNA manuals.
func (p Product) Passes(chip *target.Chip) int { return p.Cycles(chip) / 4 }
