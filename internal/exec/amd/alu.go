package amd

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/softfloat"
)

// A laneFunc is what an ALU instruction does in one lane. Integers arrive extended to 64 bits as their
// type says, and results need not be cut to size: the excess is what clamping and carries look at.
type laneFunc func(t *alu, a, b, c uint64) uint64

// An alu is what a laneFunc knows besides its operands.
type alu struct {
	bits             uint8 // the width of the last type in the mnemonic
	signed           bool
	softfloat.Format // that type, if it is a floating-point one
	result           numberType
	predicate        uint64 // of a comparison: the set of orderings for which it holds

	truthTable uint8 // of v_bitop3

	rounding softfloat.Rounding
	ieee     bool

	lane            uint64
	carry, hasCarry bool // v_div_fmas reads the carry
}

// An operation is an ALU instruction, or one half of a packed one.
type operation struct {
	alu
	fn        laneFunc
	sources   []source
	savesExec bool
	vectorResult
}

// The orderings of two numbers. A set of them is an index into predicates.
const (
	isLess = 1 << iota
	isEqual
	isGreater
	isUnordered
)

var predicates = [...]string{"f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"}

// find gives the operation its function, from the first of the tables that has the stem.
func (op *operation) find(stem string, tables ...[]row[laneFunc]) (found bool) {
	if family, predicate, ok := strings.Cut(stem, "_"); ok && strings.HasPrefix(family, "cmp") {
		switch stem = predicate; predicate {
		case "ne":
			predicate = "lg"
		case "t":
			predicate = "tru"
		}
		if i := slices.Index(predicates[:], predicate); i >= 0 {
			stem, op.predicate = "cmp", uint64(i)
		}
	}
	for _, table := range tables {
		if op.fn, found = lookUp(table, stem); found {
			break
		}
	}
	return found
}

// holds compares two numbers, and returns 1 if the predicate holds.
func holds[T int64 | float64](t *alu, a, b T) uint64 {
	ordering := bit(a < b)*isLess | bit(a == b)*isEqual | bit(a > b)*isGreater
	return bit(t.predicate&choose(ordering == 0, isUnordered, ordering) != 0)
}

func choose(condition bool, a, b uint64) uint64 {
	if condition {
		return a
	}
	return b
}

func (t *alu) setCarry(carry bool, result uint64) uint64 {
	t.carry, t.hasCarry = carry, true
	return result
}

// wrap cuts an integer to the type, and extends it again.
func (t *alu) wrap(x uint64) uint64 { return field{bits: t.bits, signed: t.signed}.of(x) }

// overflowing sets the carry if the type cannot hold the result.
func (t *alu) overflowing(result uint64) uint64 { return t.setCarry(t.wrap(result) != result, result) }

// amount returns the bits of a shift's amount that count.
func (t *alu) amount(x uint64) uint64 { return x & uint64(t.bits-1) }

// ordered maps integers of the type to signed ones that compare alike.
func (t *alu) ordered(x uint64) int64 { return int64(x ^ bit(!t.signed)<<63) }

func (t *alu) less(a, b uint64) bool  { return t.ordered(a) < t.ordered(b) }
func (t *alu) min(a, b uint64) uint64 { return choose(t.less(a, b), a, b) }
func (t *alu) max(a, b uint64) uint64 { return choose(t.less(a, b), b, a) }

func (t *alu) shiftRight(x, amount uint64) uint64 {
	return choose(t.signed, uint64(int64(x)>>t.amount(amount)), x>>t.amount(amount))
}

func (t *alu) extract(x, offset, width uint64) uint64 {
	return choose(width == 0, 0, field{bits: uint8(min(width, 64)), signed: t.signed}.of(t.shiftRight(x, offset)))
}

// saturate clamps an exact result to the type.
func (n numberType) saturate(x uint64) uint64 {
	if n.kind == 'i' {
		limit := int64(lowBits(uint64(n.bits - 1)))
		return uint64(min(max(int64(x), ^limit), limit))
	}
	return min(uint64(max(int64(x), 0)), lowBits(uint64(n.bits)))
}
