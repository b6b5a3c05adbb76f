package ptx

import (
	"math"
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
)

func (o *opcode) bitField() {
	t := o.nextType(untyped | integers)
	switch o.base {
	case "popc":
		o.computes(like(ir.OpCtPop, t), u32, t)
	case "clz":
		o.computes(like(ir.OpCtlz, t), u32, t)
	case "brev":
		o.computesEach(like(ir.OpBitReverse, t), t, 1)
	case "bfind":
		fromTop := o.has("shiftamt")
		o.computes(func(a, _, _, _ uint64) uint64 {
			a = t.extend(a)
			n := bits.Len64(choose(t.kind == signed && int64(a) < 0, ^a, a))
			return uint64(choose(fromTop && n != 0, t.bits-n, n-1))
		}, u32, t)
	case "fns":
		o.computesEach(nthSetBit, t, 3)
	case "bfe":
		o.computes(func(a, at, n, _ uint64) uint64 { return field(t, a, at&0xff, n&0xff) }, t, t, u32, u32)
	case "szext":
		limit := o.shiftLimit()
		o.computes(func(a, n, _, _ uint64) uint64 { return field(t, a, 0, limit(n)) }, t, t, u32)
	case "bfi":
		o.computes(func(a, b, at, n uint64) uint64 {
			mask := (uint64(1)<<(n&0xff) - 1) << (at & 0xff)
			return b&^mask | a<<(at&0xff)&mask
		}, t, t, t, u32, u32)
	case "bmsk":
		limit := o.shiftLimit()
		o.computesEach(func(at, n, _, _ uint64) uint64 { return (1<<limit(n) - 1) << limit(at) }, t, 2)
	case "prmt":
		mode := o.oneOf("f4e", "b4e", "rc8", "ecl", "ecr", "rc16")
		o.computesEach(func(a, b, c, _ uint64) uint64 {
			if mode >= 0 {
				c = uint64(permutations[mode][c%4])
			}
			return permute(b<<32|a, c)
		}, t, 3)
	}
}

// field returns n bits of a, extended as the type says.
func field(t typ, a, at, n uint64) uint64 {
	if t.kind == signed {
		return uint64(ir.SignExtend(uint64(int64(t.extend(a))>>at), int(min(n, 64))))
	}
	return a >> at & (1<<n - 1)
}

func nthSetBit(mask, base, n, _ uint64) uint64 {
	offset := int(int32(n))
	if offset == 0 {
		return choose(mask>>base&1 != 0, base, math.MaxUint64)
	}
	step := uint64(choose(offset > 0, 1, -1))
	for at, left := base, max(offset, -offset); at < 32; at += step {
		if left -= int(mask >> at & 1); left == 0 {
			return at
		}
	}
	return math.MaxUint64
}

// permutations holds the selectors that each mode of prmt stands for.
var permutations = [...][4]uint16{
	{0x3210, 0x4321, 0x5432, 0x6543},
	{0x5670, 0x6701, 0x7012, 0x0123},
	{0x0000, 0x1111, 0x2222, 0x3333},
	{0x3210, 0x3211, 0x3222, 0x3333},
	{0x0000, 0x1110, 0x2210, 0x3210},
	{0x1010, 0x3232, 0x1010, 0x3232},
}

func permute(bytes, selectors uint64) (x uint64) {
	for i := range 4 {
		s := selectors >> (4 * i)
		b := int8(bytes >> (s & 7 * 8))
		x |= uint64(uint8(choose(s&8 != 0, b>>7, b))) << (8 * i)
	}
	return x
}
