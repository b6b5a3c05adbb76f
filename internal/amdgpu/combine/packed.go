package combine

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// packFloats makes one instruction of two that do the same to floats, where that needs no moves.
//
//	x0, x1 = load                      x0, x1 = load
//	y0 = v_fma_f32 x0, a, z0     =>    y0, y1 = v_pk_fma_f32 (x0, x1), a, (z0, z1)
//	y1 = v_fma_f32 x1, a, z1
//
// Packing starts from registers that are a pair anyway, and goes on through its own results. A source that both
// halves share stays one dword, and package emit picks it from whichever pair it ends up in.
func (c *Combiner) packFloats() {
	const most = 16
	c.waiting = c.waiting[:0]
	for i := range c.insts {
		in := &c.insts[i]
		if packedOp(in) == isa.Invalid {
			if in.NumDefs > 1 && in.Is(isa.Load) {
				for defs := c.Defs(in); len(defs) > 1; defs = defs[2:] {
					c.marry(defs[0], defs[1])
				}
			}
			if len(c.waiting) > 0 && in.Op != isa.Invalid && !in.Is(isa.Store) && in.HasSideEffects() {
				c.waiting = c.waiting[:0] // it may change exec or a mode
			}
			continue
		}
		if at := slices.IndexFunc(c.waiting, func(first *mir.Inst) bool { return c.tryPack(first, in) }); at >= 0 {
			c.waiting = slices.Delete(c.waiting, at, at+1)
		} else if c.waiting = append(c.waiting, in); len(c.waiting) > most {
			c.waiting = slices.Delete(c.waiting, 0, most/2)
		}
	}
}

func packedOp(in *mir.Inst) isa.Op {
	if in.Mods&^(isa.Neg0|isa.Neg1|isa.Neg2) == 0 {
		switch in.Op {
		case isa.VAddF32, isa.VSubF32:
			return isa.VPkAddF32
		case isa.VMulF32:
			return isa.VPkMulF32
		case isa.VFmaF32:
			return isa.VPkFmaF32
		}
	}
	return isa.Invalid
}

// marry notes that two registers are the halves of a pair.
func (c *Combiner) marry(low, high mir.Operand) {
	if low.IsVirtual() && high.IsVirtual() {
		c.regs[low.Value].partner, c.regs[high.Value].partner = int32(high.Value)+1, -1
	}
}

func (c *Combiner) arePair(low, high mir.Operand) bool {
	return low.IsVirtual() && high.IsVirtual() && c.regs[low.Value].partner == int32(high.Value)+1
}

// isSingle reports whether an operand can be given any register, and exists before an instruction of the block.
func (c *Combiner) isSingle(o mir.Operand, before int32) bool {
	if o.Kind != mir.VGPR {
		return false
	}
	r := &c.regs[o.Value]
	return r.partner == 0 && c.precedes(o, before) && (r.index < 0 || r.block == c.block && c.insts[r.index].NumDefs == 1)
}

// tryPack puts both instructions in the place of the first, if they can be packed in either order.
func (c *Combiner) tryPack(first, second *mir.Inst) bool {
	op, at := packedOp(first), c.regs[c.Defs(first)[0].Value].index
	if op != packedOp(second) {
		return false
	}
	low, high := first, second
	if !c.fitTogether(low, high, at) {
		if low, high = high, low; !c.fitTogether(low, high, at) {
			return false
		}
	}
	packed := mir.Inst{Op: op, NumDefs: 2, First: uint32(len(c.Operands)), Origin: first.Origin, Mods: negations(low) | negations(high)/isa.Neg0*isa.NegHi0}
	c.appendTuple(c.Defs(low), c.Defs(high))
	c.marry(c.Defs(low)[0], c.Defs(high)[0])
	for i, x := range c.Args(low) {
		c.Operands = append(c.Operands, x)
		if y := c.Args(high)[i]; y != x {
			c.Operands, packed.Mods = append(c.Operands, y.With(mir.Follows)), packed.Mods|isa.OpSelHi0<<i
			c.marry(x, y)
		}
	}
	packed.NumArgs = uint8(uint32(len(c.Operands)) - packed.First - 2)
	c.regs[c.Defs(second)[0].Value].index = at
	*first, *second = packed, mir.Inst{}
	return true
}

// fitTogether reports whether the sources of two instructions are all shared or can be pairs, and one is a pair already.
func (c *Combiner) fitTogether(low, high *mir.Inst, at int32) (fit bool) {
	others := c.Args(high)
	for i, x := range c.Args(low) {
		switch y := others[i]; {
		case x == y && x.Kind != mir.Fixed:
		case c.arePair(x, y) && c.precedes(x, at) && c.precedes(y, at):
			fit = true
		case !c.isSingle(x, at) || !c.isSingle(y, at):
			return false
		}
	}
	return fit
}

// precedes reports whether a register that is used in the block exists before one of its instructions.
func (c *Combiner) precedes(o mir.Operand, index int32) bool {
	r := &c.regs[o.Value]
	return r.block != c.block || r.index < index
}

func negations(in *mir.Inst) isa.Mods {
	if in.Op == isa.VSubF32 {
		return in.Mods ^ isa.Neg1
	}
	return in.Mods
}
