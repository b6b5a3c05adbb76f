package combine

import (
	"math/bits"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// A fusion turns outer(inner(a, b), c) into fused(a, b, c), whichever operand of outer the inner result is.
type fusion struct{ inner, fused isa.Op }

// fusions holds those of each outer instruction, the most valuable first.
var fusions = [isa.NumOps][]fusion{
	isa.VAddU32: {
		{isa.VMulU32U24, isa.VMadU32U24}, {isa.VMulI32I24, isa.VMadI32I24}, {isa.VLshlrevB32, isa.VLshlAddU32},
		{isa.VAddU32, isa.VAdd3U32}, {isa.VXorB32, isa.VXadU32},
	},
	isa.VOrB32:  {{isa.VLshlrevB32, isa.VLshlOrB32}, {isa.VAndB32, isa.VAndOrB32}, {isa.VOrB32, isa.VOr3B32}},
	isa.VXorB32: {{isa.VXorB32, isa.VXor3B32}},
	isa.VMinI32: {{isa.VMinI32, isa.VMin3I32}},
	isa.VMaxI32: {{isa.VMaxI32, isa.VMax3I32}},
	isa.VMinU32: {{isa.VMinU32, isa.VMin3U32}},
	isa.VMaxU32: {{isa.VMaxU32, isa.VMax3U32}},
	isa.VMinF32: {{isa.VMinF32, isa.VMin3F32}},
	isa.VMaxF32: {{isa.VMaxF32, isa.VMax3F32}},
}

func (c *Combiner) fuse() {
	for i := range c.insts {
		in := &c.insts[i]
		if isa.GlobalLoadDwordx2 <= in.Op && in.Op <= isa.GlobalLoadDwordx4 && in.Mods&mir.Ordered == 0 {
			c.narrowLoad(in)
			continue
		}
		if in.Mods != 0 || in.Op >= isa.NumOps {
			continue
		}
		if in.NumDefs > 1 {
			c.narrow(in)
		}
		if !c.fuseSpecial(in) {
			c.fuseByTable(in)
		}
		if _, part, _ := c.partTakenBy(in); part != isa.Dword {
			c.hasParts = true
		}
	}
}

func (c *Combiner) fuseByTable(in *mir.Inst) {
	for _, f := range fusions[in.Op] {
		if c.fuseWith(in, f, 0) || c.fuseWith(in, f, 1) {
			return
		}
	}
}

func (c *Combiner) fuseWith(in *mir.Inst, f fusion, which int) bool {
	args := c.Args(in)
	inner := c.soleSourcesOf(args[which], f.inner)
	if inner == nil {
		return false
	}
	a, b := inner[0], inner[1]
	if f.inner == isa.VLshlrevB32 {
		a, b = b, a
	}
	return c.tryVector(in, f.fused, a, b, args[1-which])
}

// tryVector makes in another vector instruction, if the chip has it and no source would need copying.
func (c *Combiner) tryVector(in *mir.Inst, op isa.Op, sources ...mir.Operand) bool {
	scalars, literals := 0, 0
	for i, o := range sources {
		if o.Kind != mir.VGPR && !c.isInline(o) && !slices.Contains(sources[:i], o) {
			scalars, literals = scalars+1, literals+bit(o.Kind == mir.Const)
		}
	}
	if !op.On(c.Chip) || scalars > c.busWidth(op) || literals > 1 {
		return false
	}
	c.become(in, op, sources...)
	return true
}

func (c *Combiner) isInline(o mir.Operand) bool {
	if o.Kind != mir.Const {
		return o.Kind == mir.Undef
	}
	_, inline := isa.Constant(c.Chip, uint64(o.Value), isa.I32)
	return inline
}

// fuseSpecial tries the patterns that need more than a row of the table.
func (c *Combiner) fuseSpecial(in *mir.Inst) bool {
	args := c.Args(in)
	eitherWay := func(try func(in *mir.Inst, x, y mir.Operand) bool) bool {
		return try(in, args[0], args[1]) || try(in, args[1], args[0])
	}
	switch in.Op {
	case isa.VAndB32:
		return c.vectorField(in, args[0], args[1]) || eitherWay(c.andNot)
	case isa.VOrB32:
		return eitherWay(c.joinHalves) || eitherWay(c.mergeBits) || eitherWay(c.majority) || eitherWay(c.orNot)
	case isa.VXorB32:
		return eitherWay(c.selectBits) || eitherWay(c.mergeBits)
	case isa.VAddU32:
		return eitherWay(c.mergeBits) || eitherWay(c.addInverse)
	case isa.VLshlrevB32:
		sum := c.soleSourcesOf(args[1], isa.VAddU32)
		return sum != nil && c.tryVector(in, isa.VAddLshlU32, sum[0], sum[1], args[0])
	case isa.VAshrrevI32:
		left := c.soleSourcesOf(args[1], isa.VLshlrevB32)
		return left != nil && left[0].Kind == mir.Const && args[0].Kind == mir.Const && left[0].Value <= args[0].Value && args[0].Value < 32 &&
			c.tryVector(in, isa.VBfeI32, left[1], mir.Constant(args[0].Value-left[0].Value), mir.Constant(32-args[0].Value))
	case isa.VMinI32, isa.VMinU32, isa.VMaxI32, isa.VMaxU32:
		return c.clamp(in, args[0], args[1])
	case isa.VMed3F32:
		return args[1].Is(0) && args[2].Is(floatOne) && c.saturate(in, args[0])
	case isa.VMinF32:
		inner := c.soleSourcesOf(args[0], isa.VMaxF32)
		return inner != nil && inner[1].Is(0) && args[1].Is(floatOne) && c.saturate(in, inner[0])
	case isa.GlobalStoreShort, isa.GlobalStoreByte, isa.DsWriteB16, isa.DsWriteB8:
		c.storeHighHalf(in)
	case isa.VCvtF32U32, isa.VCvtF32I32:
		x, part, signed := c.partOf(args[0])
		return !signed && isa.Byte0 <= part && part <= isa.Byte3 && c.tryVector(in, isa.VCvtF32Ubyte0+isa.Op(part-isa.Byte0), x)
	}
	return in.Format().IsSALU() && c.fuseScalar(in)
}

func (c *Combiner) addInverse(in *mir.Inst, inverse, y mir.Operand) bool {
	x := c.soleSourcesOf(inverse, isa.VNotB32)
	return x != nil && c.tryVector(in, isa.VXadU32, x[0], mir.Constant(^uint32(0)), y)
}

// vectorField turns a shift and a mask of low bits into one extraction.
func (c *Combiner) vectorField(in *mir.Inst, x, mask mir.Operand) bool {
	shift := c.sourcesOf(x, isa.VLshrrevB32)
	return shift != nil && isLowMask(mask) && c.tryVector(in, isa.VBfeU32, shift[1], shift[0], mir.Constant(uint32(bits.Len32(mask.Value))))
}

func isLowMask(o mir.Operand) bool {
	return o.Kind == mir.Const && o.Value&(o.Value+1) == 0 && o.Value+1 != 0
}

// clamp turns a minimum and a maximum with constants into a median.
func (c *Combiner) clamp(in *mir.Inst, x, bound mir.Operand) bool {
	signed, isMin := in.Op == isa.VMinI32 || in.Op == isa.VMaxI32, in.Op == isa.VMinI32 || in.Op == isa.VMinU32
	ops := [3]isa.Op{isa.VMinU32, isa.VMaxU32, isa.VMed3U32}
	number := func(o mir.Operand) int64 { return int64(o.Value) }
	if signed {
		ops = [3]isa.Op{isa.VMinI32, isa.VMaxI32, isa.VMed3I32}
		number = func(o mir.Operand) int64 { return int64(int32(o.Value)) }
	}
	opposite := ops[0]
	if isMin {
		opposite = ops[1]
	}
	inner := c.soleSourcesOf(x, opposite)
	return inner != nil && inner[1].Kind == mir.Const && bound.Kind == mir.Const && (number(inner[1]) < number(bound)) == isMin &&
		c.tryVector(in, ops[2], inner[0], inner[1], bound)
}

const floatOne = 0x3f800000

// saturate has the arithmetic that computes x bring it between 0 and 1, which is all that in does.
func (c *Combiner) saturate(in *mir.Inst, x mir.Operand) bool {
	if !x.IsVirtual() {
		return false
	}
	r := c.regs[x.Value]
	if r.uses != 1 || r.block != c.block || r.index < 0 {
		return false
	}
	inner := c.insts[r.index]
	if !slices.Contains([]isa.Op{isa.VAddF32, isa.VSubF32, isa.VMulF32, isa.VFmaF32, isa.VMadF32}, inner.Op) || inner.Mods&^(isa.Neg0*7|isa.Abs0*7) != 0 {
		return false
	}
	c.insts[r.index].Mods = 0 // so that it goes, as plain arithmetic does
	c.become(in, inner.Op, c.Args(&inner)...)
	in.Mods = inner.Mods | isa.Clamp
	return true
}

// withInverse holds the scalar instructions that invert their second source, and their result.
var withInverse = [...]struct{ plain, source, result isa.Op }{
	{isa.SAndB32, isa.SAndn2B32, isa.SNandB32}, {isa.SOrB32, isa.SOrn2B32, isa.SNorB32}, {isa.SXorB32, isa.SXnorB32, isa.SXnorB32},
}

// fuseScalar fuses scalar instructions on one dword, whose SCC nothing reads.
func (c *Combiner) fuseScalar(in *mir.Inst) bool {
	args := c.Args(in)
	become := func(op isa.Op, x, y mir.Operand) bool {
		c.become(in, op, x, y)
		return true
	}
	if in.Op == isa.SAndB32 && isLowMask(args[1]) {
		if shift := c.soleSourcesOf(args[0], isa.SLshrB32); shift != nil && shift[1].Kind == mir.Const {
			return become(isa.SBfeU32, shift[0], mir.Constant(shift[1].Value%32|uint32(bits.Len32(args[1].Value))<<16))
		}
	}
	for i := 0; in.Op == isa.SAddI32 && i < 2 && isa.SLshl1AddU32.On(c.Chip); i++ {
		if shift := c.soleSourcesOf(args[i], isa.SLshlB32); shift != nil && shift[1].Kind == mir.Const && shift[1].Value-1 < 4 {
			return become(isa.SLshl1AddU32+isa.Op(shift[1].Value-1), shift[0], args[1-i])
		}
	}
	for _, ops := range withInverse {
		if in.Op == isa.SNotB32 {
			if inner := c.soleSourcesOf(args[0], ops.plain); inner != nil {
				return become(ops.result, inner[0], inner[1])
			}
		}
		for i := 0; in.Op == ops.plain && i < 2; i++ {
			if inverse := c.sourcesOf(args[i], isa.SNotB32); inverse != nil {
				return become(ops.source, args[1-i], inverse[0])
			}
		}
	}
	return false
}
