package ptx

import (
	"math"
	"math/bits"
	"strings"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

const slowDivision = 15

// integerArithmetic builds sums and products. Each is a first term, which may be a product, and a second.
func (o *opcode) integerArithmetic() {
	t := o.nextType(integers)
	multiplies, subtracts := o.base[0] == 'm', o.base[0] == 's'
	carriesIn, carriesOut := strings.HasSuffix(o.base, "c"), o.has("cc")
	sum, from := t, []typ{t, t}
	terms := func(a, b, _ uint64) (x, y uint64) { return a, b }
	if multiplies {
		var product formula
		product, sum = o.product(t)
		terms = func(a, b, c uint64) (x, y uint64) { return product(a, b, 0, 0) & sum.mask(), c }
		if o.base[1] == 'a' {
			from = append(from, sum)
		}
	}
	add := like(choose(subtracts, ir.OpSub, ir.OpAdd), sum)
	if t.kind == signed && o.has("sat") {
		add = like(choose(subtracts, ir.OpSSubSat, ir.OpSAddSat), sum)
	}
	switch {
	case carriesIn || carriesOut:
		o.takes(sum, from...)
		o.run = withCarry(sum, terms, subtracts, carriesIn, carriesOut)
	case multiplies:
		o.computes(func(a, b, c, _ uint64) uint64 { x, y := terms(a, b, c); return add(x, y, 0, 0) }, sum, from...)
	default:
		o.computesEach(add, t, 2)
	}
}

func (o *opcode) product(t typ) (formula, typ) {
	const low, high, wide = 0, 1, 2
	part, factor, shift := o.need("lo", "hi", "wide"), t, t.bits
	if strings.HasSuffix(o.base, "24") {
		factor.bits, shift = 24, 16
	}
	o.require(t.count == 1 && (part != wide || t.bits < 64))
	switch {
	case part == high && t.bits == 64 && t.kind == signed:
		return func(a, b, _, _ uint64) uint64 { return uint64(arith.MulHighSigned(int64(a), int64(b))) }, t
	case part == high && t.bits == 64:
		return func(a, b, _, _ uint64) uint64 { top, _ := bits.Mul64(a, b); return top }, t
	case part == low:
		shift = 0
	case part == wide:
		shift, t.bits = 0, 2*t.bits
	}
	return func(a, b, _, _ uint64) uint64 {
		return factor.extend(factor.at(a, 0)) * factor.extend(factor.at(b, 0)) >> shift
	}, t
}

// withCarry works in the top bits of a word, so that the carry is the machine's.
func withCarry(t typ, terms func(a, b, c uint64) (x, y uint64), subtracts, carriesIn, carriesOut bool) func(*Warp, *instruction, exec.Mask) {
	step, spare := choose(subtracts, bits.Sub64, bits.Add64), 64-t.bits
	return func(w *Warp, in *instruction, lanes exec.Mask) {
		for lane := range lanes.Lanes {
			get := func(i int) uint64 { return w.frame.get(in.sources[min(i, len(in.sources)-1)], lane) }
			x, y := terms(get(0), get(1), get(2))
			partial, first := step(x<<spare, y<<spare, 0)
			total, second := step(partial, arith.Bit(carriesIn && w.threads[lane].carry)<<spare, 0)
			if w.frame.set(in.results[0], lane, total>>spare); carriesOut {
				w.threads[lane].carry = first|second != 0
			}
		}
	}
}

func (o *opcode) otherInteger() {
	t := o.nextType(integers)
	by := func(signedOp, unsignedOp ir.Op) formula {
		return like(choose(t.kind == signed, signedOp, unsignedOp), t)
	}
	least, most := by(ir.OpSMin, ir.OpUMin), by(ir.OpSMax, ir.OpUMax)
	switch o.base {
	case "div", "rem":
		divide := choose(o.base == "div", by(ir.OpSDiv, ir.OpUDiv), by(ir.OpSRem, ir.OpURem))
		o.computesEach(func(a, b, _, _ uint64) uint64 { return choose(b == 0, math.MaxUint64, divide(a, b, 0, 0)) }, t, 2)
		o.delay = slowDivision
	case "min", "max":
		extreme, relu := choose(o.base == "min", least, most), o.has("relu")
		o.computesEach(func(a, b, _, _ uint64) uint64 { x := extreme(a, b, 0, 0); return most(x, choose(relu, 0, x), 0, 0) }, t, 2)
	case "abs":
		o.computesEach(like(ir.OpAbs, t), t, 1)
	case "neg":
		o.computesEach(func(a, _, _, _ uint64) uint64 { return -a }, t, 1)
	case "sad":
		o.computesEach(func(a, b, c, _ uint64) uint64 { return c + most(a, b, 0, 0) - least(a, b, 0, 0) }, t, 3)
	default:
		o.dotProduct(t, o.nextType(integers))
	}
}

func (o *opcode) dotProduct(first, second typ) {
	n, skip := 4, 0
	if o.base == "dp2a" {
		n, skip = 2, 2*o.need("lo", "hi")
	}
	first.bits, second.bits = 32/n, 8
	o.computesEach(func(a, b, sum, _ uint64) uint64 {
		for i := range n {
			sum += first.extend(first.at(a, i)) * second.extend(second.at(b, skip+i))
		}
		return sum
	}, u32, 3)
}

func (o *opcode) logic() {
	t := o.nextType(predicate | untyped | integers)
	switch o.base {
	case "and":
		o.computesEach(func(a, b, _, _ uint64) uint64 { return a & b }, t, 2)
	case "or":
		o.computesEach(func(a, b, _, _ uint64) uint64 { return a | b }, t, 2)
	case "xor":
		o.computesEach(func(a, b, _, _ uint64) uint64 { return a ^ b }, t, 2)
	case "not":
		o.computesEach(func(a, _, _, _ uint64) uint64 { return ^a }, t, 1)
	case "cnot":
		o.computesEach(func(a, _, _, _ uint64) uint64 { return arith.Bit(a == 0) }, t, 1)
	case "lop3":
		o.computes(truthTable, t, t, t, t, t)
	case "shl":
		o.computes(like(ir.OpShl, t), t, t, u32)
	case "shr":
		o.computes(like(choose(t.kind == signed, ir.OpAShr, ir.OpLShr), t), t, t, u32)
	case "shf":
		left, limit := o.need("l", "r") == 0, o.shiftLimit()
		o.computes(func(a, b, n, _ uint64) uint64 { return (b<<32 | a) >> choose(left, 32-limit(n), limit(n)) }, t, t, t, u32)
	}
}

func (o *opcode) shiftLimit() func(n uint64) uint64 {
	if o.need("clamp", "wrap") == 0 {
		return func(n uint64) uint64 { return min(n, 32) }
	}
	return func(n uint64) uint64 { return n % 32 }
}

func truthTable(a, b, c, table uint64) (x uint64) {
	for row := range uint64(8) {
		x |= -(table >> row & 1) & (a ^ (row>>2&1 - 1)) & (b ^ (row>>1&1 - 1)) & (c ^ (row&1 - 1))
	}
	return x
}
