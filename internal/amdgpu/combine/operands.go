package combine

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/target"
)

// fitOperands makes every source one that its instruction can encode, with as few copies as it can.
func (c *Combiner) fitOperands() {
	c.copies.reset()
	c.Rewrite()
	for i := range c.Blocks {
		b := &c.Blocks[i]
		c.block = int32(i)
		for _, in := range b.Insts {
			if in.Op == isa.Invalid {
				continue
			}
			switch format := in.Format(); {
			case in.Is(isa.Multiplies):
				c.fitMatrix(&in)
			case format.IsVALU():
				c.fitVector(&in)
			case in.Op < isa.NumOps && format.IsSALU():
				c.fitScalar(&in)
			case in.Op < isa.NumOps:
				c.fitMemory(&in)
			case in.Op == mir.Call || in.Op == mir.BranchLanes || in.Op == mir.BranchAny:
				c.toScalar(in.First+uint32(in.NumDefs), mir.TupleLen(c.Args(&in)))
			case in.Op == mir.EnterWholeWave || in.Op == mir.LeaveWholeWave:
				clear(c.copies.entries[:])
				c.copies.wholeWave = in.Op == mir.EnterWholeWave
			case in.Op == mir.IndexedRead || in.Op == mir.IndexedWrite:
				c.fitIndexed(&in)
			case in.Op == mir.WaveScan:
				c.toVector(in.First+uint32(in.NumDefs), 1)
			}
			c.Add(in)
			c.copies.now++
		}
		b.Insts = c.Close()
	}
}

// A source is a run of Func.Operands. Fitting one may add instructions, which moves them all.
type source struct {
	at uint32
	n  int
}

func (c *Combiner) sources(in *mir.Inst, buffer *[5]source) []source {
	list, args, at := buffer[:0], c.Args(in), in.First+uint32(in.NumDefs)
	for len(args) > 0 {
		n := mir.TupleLen(args)
		list, args, at = append(list, source{at, n}), args[n:], at+uint32(n)
	}
	return list
}

// value returns a source of one dword or two, with zero for what is undefined.
func (c *Combiner) value(s source) pair {
	if s.n == 1 {
		return pair{definite(c.Operands[s.at])}
	}
	return pair{definite(c.Operands[s.at]), definite(c.Operands[s.at+1])}
}

func definite(o mir.Operand) mir.Operand {
	if o.Kind == mir.Undef {
		return mir.Constant(0)
	}
	return o.Plain()
}

// encode replaces a source with an inline constant or a literal.
func (c *Combiner) encode(s source, as isa.Operand, literal uint32) {
	for i := range uint32(s.n) {
		o := &c.Operands[s.at+i]
		*o = mir.Operand{Kind: mir.Fixed, Phys: as, Value: literal, Flags: o.Flags & mir.Follows}
	}
}

// tryInline encodes a source if it is an inline constant.
func (c *Combiner) tryInline(s source, p pair, slot isa.Slot) bool {
	bits, isConst := p.Bits()
	if !isConst || slot.Class&isa.Inline == 0 || slot.Type == isa.F16 && !isa.VAddF16.On(c.Chip) || slot.Type == isa.PackedF16 && bits != 0 {
		return false
	}
	as, inline := isa.Constant(c.Chip, bits, slot.Type)
	if inline {
		c.encode(s, as, uint32(bits))
	}
	return inline
}

func (c *Combiner) tryLiteral(s source, p pair, slot isa.Slot) bool {
	bits, isConst := p.Bits()
	literal, fits := isa.LiteralFor(bits, slot.Type)
	if !isConst || !fits || slot.Class&isa.LiteralOnly == 0 {
		return false
	}
	c.encode(s, isa.Literal, literal)
	return true
}

func (c *Combiner) fitScalar(in *mir.Inst) {
	var buffer [5]source
	info, hasLiteral := in.Op.Info(), false
	for i, s := range c.sources(in, &buffer) {
		switch p := c.value(s); {
		case c.Operands[s.at].Has(mir.Pinned):
		case i >= int(info.NumSrc):
			c.toScalar(s.at, s.n)
		case c.tryInline(s, p, info.Src[i]):
		case !hasLiteral && c.tryLiteral(s, p, info.Src[i]):
			hasLiteral = true
		default:
			c.toScalar(s.at, s.n)
		}
	}
}

// fitVector holds a vector instruction to the scalar sources that it can have, and puts one first if the shorter encoding
// needs it there.
func (c *Combiner) fitVector(in *mir.Inst) {
	args, info := c.Args(in), in.Op.Info()
	if allInVGPRs(args) {
		return
	}
	if info.Format.IsShort() && info.Swapped != isa.Invalid && info.Swapped.On(c.Chip) && in.Mods&(isa.DPP|isa.DPP8|isa.SDWA) == 0 {
		if n := mir.TupleLen(args); args[0].Kind == mir.VGPR && args[n].Kind != mir.VGPR && mir.TupleLen(args[n:]) == n {
			for i := range n {
				args[i], args[n+i] = args[n+i], args[i]
			}
			const firsts = isa.Neg0 | isa.Abs0
			in.Op, in.Mods = info.Swapped, in.Mods&^(firsts*3)|in.Mods&firsts<<1|in.Mods>>1&firsts
			info = in.Op.Info()
		}
	}
	var buffer [5]source
	sources, bus := c.sources(in, &buffer), bus{room: c.busWidth(in.Op)}
	if last := sources[len(sources)-1]; info.Traits&isa.ReadsVCC != 0 || len(sources) == 3 && info.Src[2].Type == isa.Mask {
		if sources, bus.room = sources[:len(sources)-1], bus.room-1; info.Traits&isa.ReadsVCC == 0 {
			c.toScalar(last.at, last.n)
		}
	}
	var first pair
	if info.Carry.Type != isa.NoType && info.Dst.Type.IsFloat() {
		first = c.value(sources[0])
	}
	for i, s := range sources {
		if s.n == 1 && c.Operands[s.at].Kind == mir.VGPR {
			continue
		}
		p, slot := c.value(s), info.Src[min(i, 3)]
		switch earlier := slices.Index(bus.values[:bus.used], p); {
		case i > 0 && p == first:
			c.repeat(s, sources[0]) // v_div_scale tells its operands apart by their registers
		case p.IsVector() || slot.Class&isa.Scalar == 0 || in.Mods&(isa.DPP|isa.DPP8) != 0 || c.Operands[s.at].Has(mir.Tied):
			c.toVector(s.at, s.n)
		case c.tryInline(s, p, slot):
		case earlier >= 0 && c.Operands[bus.sources[earlier].at].Phys == isa.Literal && !c.roomForLiteral(in, sources, i):
			c.toVector(s.at, s.n)
		case earlier >= 0:
			c.repeat(s, bus.sources[earlier])
		case bus.used == bus.room && slot.Class&isa.VGPR != 0:
			c.toVector(s.at, s.n)
		default:
			if bus.hasLiteral || !c.roomForLiteral(in, sources, i) || !c.tryLiteral(s, p, slot) {
				c.toScalar(s.at, s.n)
			}
			bus.hasLiteral = bus.hasLiteral || c.Operands[s.at].Phys == isa.Literal
			bus.values[bus.used], bus.sources[bus.used], bus.used = p, s, bus.used+1
		}
	}
}

func allInVGPRs(operands []mir.Operand) bool {
	for _, o := range operands {
		if o.Kind != mir.VGPR {
			return false
		}
	}
	return true
}

// A bus holds the scalar values that a vector instruction reads.
type bus struct {
	room, used int
	values     [3]pair
	sources    [3]source
	hasLiteral bool
}

func (c *Combiner) busWidth(op isa.Op) int {
	if c.Chip.Has(target.WideConstantBus) && !mir.IsWideShift(op) {
		return 2
	}
	return 1
}

func (c *Combiner) repeat(s, earlier source) {
	copy(c.Operands[s.at:][:s.n], c.Operands[earlier.at:])
}

// fitMatrix puts the operands of a matrix product in vector registers, but for a sum that starts at zero.
func (c *Combiner) fitMatrix(in *mir.Inst) {
	var buffer [5]source
	for i, s := range c.sources(in, &buffer) {
		isSet := func(o mir.Operand) bool { return !o.Is(0) && o.Kind != mir.Undef || o.Has(mir.Tied) }
		if i == 2 && !slices.ContainsFunc(c.Operands[s.at:][:s.n], isSet) && in.Op.Info().Src[i].Class&isa.Inline != 0 {
			c.encode(s, isa.Zero, 0)
		} else {
			c.toVector(s.at, s.n)
		}
	}
}

// roomForLiteral reports whether an instruction can have a literal as source i. Before gfx10 it must be
// sure to get its four-byte encoding.
func (c *Combiner) roomForLiteral(in *mir.Inst, sources []source, i int) bool {
	info := in.Op.Info()
	if c.Chip.Has(target.LongLiterals) {
		return in.Mods&isa.SDWA == 0 && (info.Src[min(i, 3)].Type != isa.F64 || in.Mods&((isa.Neg0|isa.Abs0)<<i) == 0)
	}
	if i > 0 || info.Format != isa.VOP1 && info.Format != isa.VOP2 || in.Mods != 0 || info.Carry.Type != isa.NoType {
		return false
	}
	return len(sources) == 1 || !c.isInline(c.Operands[sources[1].at]) && c.Operands[sources[1].at].Kind != mir.Const
}

func (c *Combiner) fitMemory(in *mir.Inst) {
	var buffer [5]source
	info, sources := in.Op.Info(), c.sources(in, &buffer)
	if in.Is(isa.TwoOffsets) {
		in.NumArgs--
		bias := c.Operands[sources[len(sources)-1].at].Value
		if sources = sources[:len(sources)-1]; bias != 0 {
			c.replace(sources[0].at, c.biased(c.value(sources[0]), bias))
		}
	}
	for i, s := range sources {
		switch slot := info.Src[i]; {
		case c.Operands[s.at].Kind == mir.Fixed, i >= int(info.NumSrc):
		case slot.Class&isa.VGPR != 0:
			c.toVector(s.at, s.n)
		case s.n > 1 || !c.tryInline(s, c.value(s), slot):
			c.toScalar(s.at, s.n)
		}
	}
}

func (c *Combiner) fitIndexed(in *mir.Inst) {
	var buffer [5]source
	for i, s := range c.sources(in, &buffer) {
		if i == 1 {
			c.toScalar(s.at, s.n)
		} else {
			c.toVector(s.at, s.n)
		}
	}
}
