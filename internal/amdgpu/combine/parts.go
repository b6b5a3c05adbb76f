package combine

import (
	"math/bits"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/target"
)

// selectParts lets instructions pick a byte or a word out of a source themselves (SDWA).
func (c *Combiner) selectParts() {
	if g := c.Chip.Generation; g < target.GFX9 || g > target.GFX10 { // gfx8 takes no scalar source then
		return
	}
	for i := range c.insts {
		in := &c.insts[i]
		if in.Op >= isa.NumOps || in.Mods&^(isa.Neg0|isa.Neg1|isa.Abs0|isa.Abs1) != 0 {
			continue
		}
		info := in.Op.Info()
		if !info.Format.IsShort() || info.Traits&(isa.Accumulates|isa.ShortOnly) != 0 || info.NumSrc > 2 || in.NumArgs != info.NumSrc ||
			info.Carry.Type != isa.NoType || info.Format != isa.VOPC && (in.NumDefs != 1 || c.Defs(in)[0].Kind != mir.VGPR) {
			continue
		}
		var control isa.SDWAControl
		var buffer [2]mir.Operand
		sources, literal, gains := buffer[:in.NumArgs], false, false
		for k, arg := range c.Args(in) {
			sources[k], literal = arg, literal || arg.Kind == mir.Const && !c.isInline(arg)
			if x, part, signed := c.partOf(arg); part != isa.Dword && x.Kind == mir.VGPR && (!signed || !info.Src[k].Type.IsFloat()) {
				sources[k], control.Src[k], control.Signed[k] = x, part, signed
				gains = gains || c.regs[arg.Value].uses <= 2
			}
		}
		if gains && !literal {
			c.become(in, in.Op, sources...)
			in.Mods, in.Imm = in.Mods|isa.SDWA, control.Imm()
		}
	}
}

// joinHalves makes a dword from a half of each of two, in one permutation of their bytes.
func (c *Combiner) joinHalves(in *mir.Inst, low, high mir.Operand) bool {
	shift := c.soleSourcesOf(high, isa.VLshlrevB32)
	if shift == nil || !shift[0].Is(16) {
		return false
	}
	x, part, signed := c.partOf(low)
	if signed || part != isa.Word0 && part != isa.Word1 || c.regs[low.Value].uses != 1 {
		return false
	}
	y, bytes := shift[1], 0x05040100+0x0202*uint32(part-isa.Word0)
	if whole, part, _ := c.partOf(y); part == isa.Word0 || part == isa.Word1 {
		y, bytes = whole, bytes+0x02020000*uint32(part-isa.Word0)
	}
	return c.tryVector(in, isa.VPermB32, y, x, mir.Constant(bytes))
}

// storeHighHalf lets a narrow store take its data from bit 16 on, in place of a shift.
func (c *Combiner) storeHighHalf(in *mir.Inst) {
	op := isa.GlobalStoreShortD16Hi
	switch in.Op {
	case isa.GlobalStoreByte:
		op = isa.GlobalStoreByteD16Hi
	case isa.DsWriteB16:
		op = isa.DsWriteB16D16Hi
	case isa.DsWriteB8:
		op = isa.DsWriteB8D16Hi
	}
	var buffer [4]mir.Operand
	sources := append(buffer[:0], c.Args(in)...)
	data := &sources[len(sources)-1]
	if whole, part, _ := c.partOf(*data); part == isa.Word1 && op.On(c.Chip) {
		*data = whole
		c.become(in, op, sources...)
	}
}

// partOf recognizes an operand as one byte or one word of another, extended.
func (c *Combiner) partOf(o mir.Operand) (x mir.Operand, part isa.Part, signed bool) {
	if in := c.definition(o); in != nil {
		if x, part, signed = c.partTakenBy(in); part != isa.Dword {
			return x, part, signed
		}
	}
	return o, isa.Dword, false
}

func (c *Combiner) partTakenBy(in *mir.Inst) (x mir.Operand, part isa.Part, signed bool) {
	var offset, width uint32
	switch args := c.Args(in); {
	case in.Op == isa.VAndB32 && isLowMask(args[1]):
		x, width = args[0], uint32(bits.Len32(args[1].Value))
	case (in.Op == isa.VLshrrevB32 || in.Op == isa.VAshrrevI32) && args[0].Kind == mir.Const:
		x, offset, width = args[1], args[0].Value, 32-args[0].Value
	case (in.Op == isa.VBfeU32 || in.Op == isa.VBfeI32) && args[1].Kind == mir.Const && args[2].Kind == mir.Const:
		x, offset, width = args[0], args[1].Value, args[2].Value
	}
	signed = in.Op == isa.VAshrrevI32 || in.Op == isa.VBfeI32
	switch {
	case width == 8 && offset%8 == 0 && offset < 32:
		return x, isa.Byte0 + isa.Part(offset/8), signed
	case width == 16 && offset%16 == 0 && offset < 32:
		return x, isa.Word0 + isa.Part(offset/16), signed
	}
	return x, isa.Dword, false
}
