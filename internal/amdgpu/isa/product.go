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
