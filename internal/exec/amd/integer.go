package amd

import (
	"math/bits"
)

// integerOps holds the integer and bitwise instructions ("Vega" ISA, chapter 12). An operand that an
// instruction does not have is zero.
var integerOps = []row[laneFunc]{
	{"mov movk read write movrels movreld movrelsd", func(_ *alu, a, _, _ uint64) uint64 { return a }},
	{"cndmask", func(_ *alu, a, b, c uint64) uint64 { return choose(c != 0, b, a) }},
	{"cmp", func(t *alu, a, b, _ uint64) uint64 { return holds(t, t.ordered(a), t.ordered(b)) }},

	{"add add3", func(_ *alu, a, b, c uint64) uint64 { return a + b + c }},
	{"sub", func(_ *alu, a, b, _ uint64) uint64 { return a - b }},
	{"subrev", func(_ *alu, a, b, _ uint64) uint64 { return b - a }},
	{"add_co addc_co", func(t *alu, a, b, c uint64) uint64 { return t.overflowing(a + b + c) }},
	{"sub_co subb_co", func(t *alu, a, b, c uint64) uint64 { return t.overflowing(a - b - c) }},
	{"subrev_co subbrev_co", func(t *alu, a, b, c uint64) uint64 { return t.overflowing(b - a - c) }},
	{"mul mulk mul_lo", func(_ *alu, a, b, _ uint64) uint64 { return a * b }},
	{"mul_hi", func(_ *alu, a, b, _ uint64) uint64 { return a * b >> 32 }},
	{"mad mad_legacy", multiplyAdd},
	{"min", func(t *alu, a, b, _ uint64) uint64 { return t.min(a, b) }},
	{"max", func(t *alu, a, b, _ uint64) uint64 { return t.max(a, b) }},
	{"min3", func(t *alu, a, b, c uint64) uint64 { return t.min(t.min(a, b), c) }},
	{"max3", func(t *alu, a, b, c uint64) uint64 { return t.max(t.max(a, b), c) }},
	{"minmax", func(t *alu, a, b, c uint64) uint64 { return t.max(t.min(a, b), c) }},
	{"maxmin", func(t *alu, a, b, c uint64) uint64 { return t.min(t.max(a, b), c) }},
	{"med3", func(t *alu, a, b, c uint64) uint64 { return t.max(t.min(a, b), t.min(t.max(a, b), c)) }},

	{"not", func(_ *alu, a, _, _ uint64) uint64 { return ^a }},
	{"and and_or", func(_ *alu, a, b, c uint64) uint64 { return a&b | c }},
	{"or or3", func(_ *alu, a, b, c uint64) uint64 { return a | b | c }},
	{"xor xad", func(_ *alu, a, b, c uint64) uint64 { return (a ^ b) + c }},
	{"xor3", func(_ *alu, a, b, c uint64) uint64 { return a ^ b ^ c }},
	{"bitop3", lookUpBits},
	{"xnor", func(_ *alu, a, b, _ uint64) uint64 { return ^(a ^ b) }},
	{"bfi", func(_ *alu, a, b, c uint64) uint64 { return a&b | c&^a }},

	{"lshl lshl_add", func(t *alu, a, b, c uint64) uint64 { return a<<t.amount(b) + c }},
	{"lshl_or", func(t *alu, a, b, c uint64) uint64 { return a<<t.amount(b) | c }},
	{"add_lshl", func(t *alu, a, b, c uint64) uint64 { return (a + b) << t.amount(c) }},
	{"lshlrev", func(t *alu, a, b, _ uint64) uint64 { return b << t.amount(a) }},
	{"lshr ashr", func(t *alu, a, b, _ uint64) uint64 { return t.shiftRight(a, b) }},
	{"lshrrev ashrrev", func(t *alu, a, b, _ uint64) uint64 { return t.shiftRight(b, a) }},
	{"alignbit", func(_ *alu, a, b, c uint64) uint64 { return (a<<32 | b) >> (c % 32) }},
	{"alignbyte", func(_ *alu, a, b, c uint64) uint64 { return (a<<32 | b) >> (c % 4 * 8) }},
	{"bfe", func(t *alu, a, b, c uint64) uint64 { return t.extract(a, b, t.amount(c)) }},
	{"bfm", func(t *alu, a, b, _ uint64) uint64 { return lowBits(t.amount(a)) << t.amount(b) }},
	{"perm", permuteBytes},

	{"brev bfrev", func(t *alu, a, _, _ uint64) uint64 { return bits.Reverse64(a) >> (64 - t.bits) }},
	{"ff1 ffbl", func(_ *alu, a, _, _ uint64) uint64 { return firstOne(a) }},
	{"flbit ffbh", leadingBits},
	{"bcnt", func(_ *alu, a, b, _ uint64) uint64 { return countOnes(a) + b }},
	{"mbcnt_lo", func(t *alu, a, b, _ uint64) uint64 { return countOnes(a&lowBits(t.lane)) + b }},
	{"mbcnt_hi", func(t *alu, a, b, _ uint64) uint64 { return countOnes(a<<32&lowBits(t.lane)) + b }},

	{"cvt_pk", func(t *alu, a, b, _ uint64) uint64 { return pack(t.result.saturate(a), t.result.saturate(b)) }},
	{"ashr_pk", func(t *alu, a, b, c uint64) uint64 {
		return t.result.saturate(t.shiftRight(a, c))&0xff | t.result.saturate(t.shiftRight(b, c))&0xff<<8
	}},
	{"sat_pk", func(t *alu, a, _, _ uint64) uint64 {
		return t.result.saturate(t.wrap(a)) | t.result.saturate(t.wrap(a>>16))<<8
	}},
	{"sad", func(t *alu, a, b, c uint64) uint64 { return t.sumParts(a, b, distance) + c }},
	{"sad_hi", func(t *alu, a, b, c uint64) uint64 { return t.sumParts(a, b, distance)<<16 + c }},
	{"msad", func(t *alu, a, b, c uint64) uint64 { return t.sumParts(a, b, maskedDistance) + c }},
	{"qsad_pk", func(t *alu, a, b, c uint64) uint64 { return t.slidingSums(a, b, c, distance) }},
	{"mqsad_pk", func(t *alu, a, b, c uint64) uint64 { return t.slidingSums(a, b, c, maskedDistance) }},
	{"lerp", func(_ *alu, a, b, c uint64) (result uint64) {
		for at := uint64(0); at < 32; at += 8 {
			result |= (bitField(a, at, 8) + bitField(b, at, 8) + c>>at&1) >> 1 << at
		}
		return result
	}},
}

func pack(low, high uint64) uint64 { return low&0xffff | high&0xffff<<16 }

func countOnes(x uint64) uint64 { return uint64(bits.OnesCount64(x)) }

// notFound is what a search for a bit gives if there is none.
const notFound = ^uint64(0)

func firstOne(x uint64) uint64 { return choose(x == 0, notFound, uint64(bits.TrailingZeros64(x))) }

// leadingBits counts the zeros, or for a signed type the copies of the sign, from the top.
func leadingBits(t *alu, a, _, _ uint64) uint64 {
	if t.signed && int64(a) < 0 {
		a = ^a
	}
	return choose(a == 0, notFound, uint64(int(t.bits)-bits.Len64(a)))
}

// multiplyAdd also gives bit 64 of the exact result, which the forms with 64-bit results have as a carry.
func multiplyAdd(t *alu, a, b, c uint64) uint64 {
	sum, carry := bits.Add64(a*b, c, 0)
	if t.signed {
		carry ^= (a*b ^ c) >> 63
	}
	return t.setCarry(carry != 0, sum)
}

// lookUpBits takes each bit of the result from the truth table, at the index that the bits of a, b and c make.
func lookUpBits(t *alu, a, b, c uint64) (result uint64) {
	for index := range 8 {
		result |= -uint64(t.truthTable>>index&1) & (a ^ -bit(index&4 == 0)) & (b ^ -bit(index&2 == 0)) & (c ^ -bit(index&1 == 0))
	}
	return result
}

func permuteBytes(_ *alu, a, b, selectors uint64) (result uint64) {
	both := a<<32 | b
	for at := uint64(0); at < 32; at += 8 {
		switch s := bitField(selectors, at, 8); {
		case s < 8:
			result |= bitField(both, 8*s, 8) << at
		case s < 12:
			result |= bitField(both, 16*(s-8)+15, 1) * 0xff << at
		case s > 12:
			result |= 0xff << at
		}
	}
	return result
}

func distance(a, b uint64) uint64 { return choose(int64(a) < int64(b), b-a, a-b) }

func maskedDistance(a, reference uint64) uint64 {
	return choose(reference == 0, 0, distance(a, reference))
}

// sumParts splits two dwords into parts of the type, and adds up a function of each pair.
func (t *alu) sumParts(a, b uint64, fn func(a, b uint64) uint64) (sum uint64) {
	for at := uint8(0); at < 32; at += t.bits {
		sum += fn(t.wrap(a>>at), t.wrap(b>>at))
	}
	return sum
}

// slidingSums is sumParts at four successive bytes of a, each added to its 16 bits of c.
func (t *alu) slidingSums(a, b, c uint64, fn func(a, b uint64) uint64) (result uint64) {
	for i := range uint64(4) {
		result |= (t.sumParts(a>>(8*i), b, fn) + c>>(16*i)) & 0xffff << (16 * i)
	}
	return result
}
