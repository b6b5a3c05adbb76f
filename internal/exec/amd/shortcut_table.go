package amd

import (
	"math"
	"math/bits"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/softfloat"
)

// shortcuts get narrow sources extended, and need not cut their results to size.
var shortcuts = [...]shortcut{
	isa.VMovB32: move, isa.VAccvgprReadB32: move, isa.VAccvgprWriteB32: move, isa.VAccvgprMovB32: move,
	isa.VCndmaskB32: selectLanes,

	isa.VAddU32: add, isa.VAddU16: add, isa.VSubU32: subtract, isa.VSubU16: subtract, isa.VMovB16: move, isa.VPkMovB32: move,
	isa.VMulLoU32: multiply, isa.VMulLoU16: multiply, isa.VMulU32U24: multiply, isa.VMulI32I24: multiply,
	isa.VMadU32U24: multiplyAndAdd, isa.VMadI32I24: multiplyAndAdd, isa.VMadU16: multiplyAndAdd, isa.VMadLegacyU16: multiplyAndAdd,
	isa.VXadU32: func(x *batch, d, a, b, c *lanes) { x.each(d, func(i int) uint32 { return a[i] ^ b[i] + c[i] }) },
	isa.VMinU32: func(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return min(a[i], b[i]) }) },
	isa.VMaxU32: func(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return max(a[i], b[i]) }) },
	isa.VMinI32: func(x *batch, d, a, b, _ *lanes) {
		x.each(d, func(i int) uint32 { return uint32(min(int32(a[i]), int32(b[i]))) })
	},
	isa.VMaxI32: func(x *batch, d, a, b, _ *lanes) {
		x.each(d, func(i int) uint32 { return uint32(max(int32(a[i]), int32(b[i]))) })
	},
	isa.VLshlrevB16: func(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return b[i] << (a[i] % 16) }) },
	isa.VLshrrevB16: func(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return b[i] >> (a[i] % 16) }) },
	isa.VSubrevU32:  func(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return b[i] - a[i] }) },
	isa.VMulHiU32: func(x *batch, d, a, b, _ *lanes) {
		x.each(d, func(i int) uint32 { return uint32(uint64(a[i]) * uint64(b[i]) >> 32) })
	},
	isa.VAdd3U32:    func(x *batch, d, a, b, c *lanes) { x.each(d, func(i int) uint32 { return a[i] + b[i] + c[i] }) },
	isa.VAndB32:     func(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return a[i] & b[i] }) },
	isa.VOrB32:      func(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return a[i] | b[i] }) },
	isa.VXorB32:     func(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return a[i] ^ b[i] }) },
	isa.VOr3B32:     func(x *batch, d, a, b, c *lanes) { x.each(d, func(i int) uint32 { return a[i] | b[i] | c[i] }) },
	isa.VXor3B32:    func(x *batch, d, a, b, c *lanes) { x.each(d, func(i int) uint32 { return a[i] ^ b[i] ^ c[i] }) },
	isa.VAndOrB32:   func(x *batch, d, a, b, c *lanes) { x.each(d, func(i int) uint32 { return a[i]&b[i] | c[i] }) },
	isa.VBfiB32:     func(x *batch, d, a, b, c *lanes) { x.each(d, func(i int) uint32 { return a[i]&b[i] | c[i]&^a[i] }) },
	isa.VLshlrevB32: func(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return b[i] << (a[i] % 32) }) },
	isa.VLshrrevB32: func(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return b[i] >> (a[i] % 32) }) },
	isa.VAshrrevI32: func(x *batch, d, a, b, _ *lanes) {
		x.each(d, func(i int) uint32 { return uint32(int32(b[i]) >> (a[i] % 32)) })
	},
	isa.VLshlAddU32: func(x *batch, d, a, b, c *lanes) { x.each(d, func(i int) uint32 { return a[i]<<(b[i]%32) + c[i] }) },
	isa.VLshlOrB32:  func(x *batch, d, a, b, c *lanes) { x.each(d, func(i int) uint32 { return a[i]<<(b[i]%32) | c[i] }) },
	isa.VBfeU32: func(x *batch, d, a, b, c *lanes) {
		x.each(d, func(i int) uint32 { return bitField(a[i], b[i]%32, c[i]%32) })
	},
	isa.VAlignbitB32: func(x *batch, d, a, b, c *lanes) {
		x.each(d, func(i int) uint32 { return uint32(wide(b, a, i) >> (c[i] % 32)) })
	},

	isa.VAddCoU32: addWithCarry, isa.VAddcCoU32: addWithCarry, isa.VSubCoU32: subtractWithBorrow, isa.VSubbCoU32: subtractWithBorrow,
	isa.VMadU64U32: multiplyAddWide,
	isa.VLshlrevB64: func(x *batch, _, a, b, _ *lanes) {
		x.eachWide(func(i int) uint64 { return wide(b, x.high[1], i) << (a[i] % 64) })
	},
	isa.VLshrrevB64: func(x *batch, _, a, b, _ *lanes) {
		x.eachWide(func(i int) uint64 { return wide(b, x.high[1], i) >> (a[i] % 64) })
	},
	isa.VAshrrevI64: func(x *batch, _, a, b, _ *lanes) {
		x.eachWide(func(i int) uint64 { return uint64(int64(wide(b, x.high[1], i)) >> (a[i] % 64)) })
	},
	isa.VLshlAddU64: func(x *batch, _, a, b, c *lanes) {
		x.eachWide(func(i int) uint64 { return wide(a, x.high[0], i)<<(b[i]%8) + wide(c, x.high[2], i) })
	},

	isa.VAddF32: addSingles, isa.VPkAddF32: addSingles, isa.VMulF32: multiplySingles, isa.VPkMulF32: multiplySingles, isa.VPkFmaF32: fmaSingles,
	isa.VSubF32: func(x *batch, d, a, b, _ *lanes) {
		x.eachSingle(d, func(i int) float32 { return single(a, i) - single(b, i) })
	},
	isa.VCvtF32U32: func(x *batch, d, a, _, _ *lanes) {
		x.eachSingle(d, func(i int) float32 { return float32(int64(a[i])) })
	},
	isa.VCvtI32F32: func(x *batch, d, a, _, _ *lanes) {
		x.each(d, func(i int) uint32 { return uint32(truncate(single(a, i), math.MinInt32, math.MaxInt32)) })
	},
	isa.VCvtU32F32: func(x *batch, d, a, _, _ *lanes) {
		x.each(d, func(i int) uint32 { return uint32(truncate(single(a, i), 0, math.MaxUint32)) })
	},
	isa.VMinF32: func(x *batch, d, a, b, _ *lanes) {
		x.eachSingle(d, func(i int) float32 { return min(single(a, i), single(b, i)) })
	},
	isa.VMaxF32: func(x *batch, d, a, b, _ *lanes) {
		x.eachSingle(d, func(i int) float32 { return max(single(a, i), single(b, i)) })
	},
	isa.VTruncF32: func(x *batch, d, a, _, _ *lanes) {
		x.eachSingle(d, func(i int) float32 { return float32(math.Trunc(float64(single(a, i)))) })
	},
	isa.VFloorF32: func(x *batch, d, a, _, _ *lanes) {
		x.eachSingle(d, func(i int) float32 { return float32(math.Floor(float64(single(a, i)))) })
	},
	isa.VRndneF32: func(x *batch, d, a, _, _ *lanes) {
		x.eachSingle(d, func(i int) float32 { return float32(math.RoundToEven(float64(single(a, i)))) })
	},
	isa.VCvtF32I32: func(x *batch, d, a, _, _ *lanes) {
		x.eachSingle(d, func(i int) float32 { return float32(int32(a[i])) })
	},

	isa.VFmaF32: fmaSingles, isa.VFmacF32: fmaSingles, isa.VFmaakF32: fmaSingles, isa.VFmamkF32: fmaSingles,
	isa.VFmaF64: fmaDoubles, isa.VFmacF64: fmaDoubles,
	isa.VDivScaleF32: scaleSingles, isa.VDivFmasF32: finishSingles, isa.VDivFixupF32: fixUpSingles,
	isa.VDivScaleF64: scaleDoubles, isa.VDivFmasF64: finishDoubles, isa.VDivFixupF64: fixUpDoubles, isa.VLdexpF64: ldexpDoubles,

	isa.VRsqF64: func(x *batch, _, a, _, _ *lanes) {
		x.eachWide(func(i int) uint64 { return math.Float64bits(1 / math.Sqrt(double(a, x.high[0], i))) })
	},
	isa.VFloorF64: func(x *batch, _, a, _, _ *lanes) {
		x.eachWide(func(i int) uint64 { return math.Float64bits(math.Floor(double(a, x.high[0], i))) })
	},
	isa.VRndneF64: func(x *batch, _, a, _, _ *lanes) {
		x.eachWide(func(i int) uint64 { return math.Float64bits(math.RoundToEven(double(a, x.high[0], i))) })
	},
	isa.VCvtF64U32: func(x *batch, _, a, _, _ *lanes) {
		x.eachWide(func(i int) uint64 { return math.Float64bits(float64(int64(a[i]))) })
	},
	isa.VCvtF64I32: func(x *batch, _, a, _, _ *lanes) {
		x.eachWide(func(i int) uint64 { return math.Float64bits(float64(int32(a[i]))) })
	},
	isa.VAddF64: func(x *batch, _, a, b, _ *lanes) {
		x.eachWide(func(i int) uint64 { return math.Float64bits(double(a, x.high[0], i) + double(b, x.high[1], i)) })
	},
	isa.VRcpF64: func(x *batch, _, a, _, _ *lanes) {
		x.eachWide(func(i int) uint64 { return math.Float64bits(1 / double(a, x.high[0], i)) })
	},
	isa.VCvtF64F32: func(x *batch, _, a, _, _ *lanes) {
		x.eachWide(func(i int) uint64 { return math.Float64bits(float64(single(a, i))) })
	},
	isa.VCvtF32F64: func(x *batch, d, a, _, _ *lanes) {
		x.eachSingle(d, func(i int) float32 { return float32(double(a, x.high[0], i)) })
	},
	isa.VMulF64: func(x *batch, _, a, b, _ *lanes) {
		x.eachWide(func(i int) uint64 { return math.Float64bits(double(a, x.high[0], i) * double(b, x.high[1], i)) })
	},
}

func move(_ *batch, d, a, _, _ *lanes) { *d = *a }

func add(x *batch, d, a, b, _ *lanes)      { x.each(d, func(i int) uint32 { return a[i] + b[i] }) }
func subtract(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return a[i] - b[i] }) }
func multiply(x *batch, d, a, b, _ *lanes) { x.each(d, func(i int) uint32 { return a[i] * b[i] }) }

func multiplyAndAdd(x *batch, d, a, b, c *lanes) {
	x.each(d, func(i int) uint32 { return a[i]*b[i] + c[i] })
}

func truncate(x float32, least, most int64) int64 {
	switch v := float64(x); {
	case v >= float64(most):
		return most
	case v > float64(least):
		return int64(v)
	case v <= float64(least):
		return least
	}
	return 0
}

func selectLanes(x *batch, d, a, b, _ *lanes) {
	mask := x.mask
	x.each(d, func(i int) uint32 { return a[i] ^ (a[i]^b[i])&-uint32(mask>>(i%maxLanes)&1) })
}

func addWithCarry(x *batch, d, a, b, _ *lanes) {
	x.eachCarry(d, func(i int, carry uint64) uint64 { return uint64(a[i]) + uint64(b[i]) + carry })
}

func subtractWithBorrow(x *batch, d, a, b, _ *lanes) {
	x.eachCarry(d, func(i int, borrow uint64) uint64 { return uint64(a[i]) - uint64(b[i]) - borrow })
}

func multiplyAddWide(x *batch, _, a, b, c *lanes) {
	high, carries := x.high[2], uint64(0)
	x.eachWide(func(i int) uint64 {
		sum, carry := bits.Add64(uint64(a[i])*uint64(b[i]), wide(c, high, i), 0)
		carries = carries>>1 | carry<<63
		return sum
	})
	x.mask = exec.Mask(carries >> (maxLanes - x.size))
}

func addSingles(x *batch, d, a, b, _ *lanes) {
	x.eachSingle(d, func(i int) float32 { return single(a, i) + single(b, i) })
}

func multiplySingles(x *batch, d, a, b, _ *lanes) {
	x.eachSingle(d, func(i int) float32 { return single(a, i) * single(b, i) })
}

// fmaSingles rounds twice, which does harm only where the double lies halfway between two singles, or among
// their denormals.
func fmaSingles(x *batch, d, a, b, c *lanes) {
	const lostBits, halfway = 1<<29 - 1, 1 << 28
	for i := range min(x.size, maxLanes) {
		product, addend := float64(single(a, i))*float64(single(b, i)), float64(single(c, i))
		sum := product + addend
		if raw := math.Float64bits(sum); raw&lostBits == halfway || raw<<1-1 < math.Float64bits(0x1p-126)<<1 {
			sum = softfloat.SumToOdd(product, addend)
		}
		d[i] = math.Float32bits(float32(sum))
	}
}

func fmaDoubles(x *batch, _, a, b, c *lanes) {
	highA, highB, highC := x.high[0], x.high[1], x.high[2]
	x.eachWide(func(i int) uint64 {
		return math.Float64bits(math.FMA(double(a, highA, i), double(b, highB, i), double(c, highC, i)))
	})
}

// compare decides any predicate on integers in one pass.
func (x *batch) compare(a, b *lanes, less func(x *batch, a, b *lanes) exec.Mask) {
	orderings, inverted := x.predicate&^isUnordered, exec.Mask(0)
	if orderings&isEqual != 0 {
		orderings, inverted = ^orderings, ^inverted
	}
	switch orderings & (isLess | isGreater) {
	case isLess:
		x.mask = less(x, a, b)
	case isGreater:
		x.mask = less(x, b, a)
	case isLess | isGreater:
		x.mask = x.where(func(i int) bool { return a[i] != b[i] })
	}
	x.mask ^= inverted
}

func compareUnsigned(x *batch, _, a, b, _ *lanes) {
	x.compare(a, b, func(x *batch, a, b *lanes) exec.Mask { return x.where(func(i int) bool { return a[i] < b[i] }) })
}

func compareSigned(x *batch, _, a, b, _ *lanes) {
	x.compare(a, b, func(x *batch, a, b *lanes) exec.Mask {
		return x.where(func(i int) bool { return int32(a[i]) < int32(b[i]) })
	})
}

func compareSingles(x *batch, _, a, b, _ *lanes) {
	orderings, inverted := x.predicate, exec.Mask(0)
	if orderings&isUnordered != 0 {
		orderings, inverted = ^orderings, ^inverted
	}
	if orderings&isLess != 0 {
		x.mask |= x.where(func(i int) bool { return single(a, i) < single(b, i) })
	}
	if orderings&isEqual != 0 {
		x.mask |= x.where(func(i int) bool { return single(a, i) == single(b, i) })
	}
	if orderings&isGreater != 0 {
		x.mask |= x.where(func(i int) bool { return single(a, i) > single(b, i) })
	}
	x.mask ^= inverted
}
