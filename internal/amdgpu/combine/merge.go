package combine

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// window is how many instructions apart two accesses can be, and still be merged.
const window = 48

// mergeAccesses merges what the vectorizer cannot: LDS accesses with a gap between them, and scalar loads
// with holes.
func (c *Combiner) mergeAccesses() {
	for i := range c.insts {
		in := &c.insts[i]
		if in.Mods&(mir.Ordered|mir.Merged|isa.GDS) != 0 {
			continue
		}
		switch later := c.insts[i+1 : min(i+1+window, len(c.insts))]; in.Op {
		case isa.DsReadB32, isa.DsReadB64, isa.DsWriteB32, isa.DsWriteB64:
			c.pairShared(in, later)
		case isa.SLoadDword, isa.SLoadDwordx2, isa.SLoadDwordx4, isa.SLoadDwordx8:
			c.mergeScalarLoads(in, later)
		}
	}
}

// pairs holds, by size and then for reads and writes, the instructions whose offsets count elements and 64 of them.
var pairs = [2][2][2]isa.Op{
	{{isa.DsRead2B32, isa.DsRead2St64B32}, {isa.DsWrite2B32, isa.DsWrite2St64B32}},
	{{isa.DsRead2B64, isa.DsRead2St64B64}, {isa.DsWrite2B64, isa.DsWrite2St64B64}},
}

// pairShared pairs an LDS access with a later one at the same address. A read moves up to the first, and a
// write down to the second, so that no operand is needed before it exists.
func (c *Combiner) pairShared(first *mir.Inst, later []mir.Inst) {
	c.waiting = c.waiting[:0]
	for i := range later {
		second := &later[i]
		if second.Mods&mir.Ordered != 0 {
			return
		}
		if !second.Is(isa.AccessesMemory) {
			continue
		}
		if second.Op == first.Op && second.Mods&isa.GDS == 0 && c.Args(second)[0] == c.Args(first)[0] && c.tryPair(first, second) {
			return
		}
		c.waiting = append(c.waiting, second)
	}
}

func (c *Combiner) tryPair(first, second *mir.Inst) bool {
	writes, dwords := first.Is(isa.Store), int32(first.NumDefs+first.NumArgs-1)
	low, high := first, second
	if low.Imm > high.Imm {
		low, high = high, low
	}
	bias, stride, ok := pairOffsets(low.Imm, high.Imm, 4*dwords)
	stays, moves := first, second
	if writes {
		stays, moves = second, first
	}
	if !ok || slices.ContainsFunc(c.waiting, func(passed *mir.Inst) bool { return c.Conflict(c.facts, moves, passed) }) {
		return false
	}
	merged := mir.Inst{
		Op: pairs[dwords-1][bit(writes)][bit(stride > 8)], First: uint32(len(c.Operands)), Mods: mir.Merged, Source: first.Source, Origin: stays.Origin,
		NumDefs: 2 * first.NumDefs, NumArgs: 2 * first.NumArgs, Imm: (low.Imm-bias)/stride | (high.Imm-bias)/stride<<8,
	}
	c.appendTuple(c.Defs(low), c.Defs(high))
	c.Operands = append(append(append(c.Operands, c.Args(low)...), c.Args(high)[1:]...), mir.Constant(uint32(bias)))
	for _, def := range c.Defs(moves) {
		c.regs[def.Value].index = c.regs[c.Defs(stays)[0].Value].index
	}
	*stays, *moves = merged, mir.Inst{}
	return true
}

// pairOffsets finds how two offsets fit in eight bits each: in what unit, and after taking off what bias. The
// bias becomes an extra source, which fitOperands adds to the address. It is round, so that pairs share the sum.
func pairOffsets(low, high, size int32) (bias, stride int32, ok bool) {
	for _, bias := range [...]int32{0, low &^ (256*size - 1), low} {
		for _, stride := range [...]int32{size, 64 * size} {
			if low != high && (low-bias)%stride == 0 && (high-bias)%stride == 0 && (high-bias)/stride < 256 {
				return bias, stride, true
			}
		}
	}
	return 0, 0, false
}

func (c *Combiner) appendTuple(parts ...[]mir.Operand) {
	flags := mir.Flags(0)
	for _, part := range parts {
		for _, o := range part {
			c.Operands = append(c.Operands, o.Plain().With(flags))
			flags = mir.Follows
		}
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// mergeScalarLoads makes one wide load of a scalar load and later ones above it, if they fill more than half of
// it. Holes cost registers, so they must save more than one load.
func (c *Combiner) mergeScalarLoads(first *mir.Inst, later []mir.Inst) {
	c.waiting = append(c.waiting[:0], first)
	readable := first.Imm
	for i := range later {
		in := &later[i]
		if in.Format() == isa.SMEM && in.Mods&^mir.Unchanged == 0 && in.Is(isa.Load) && in.Imm > first.Imm && slices.Equal(c.Args(in), c.Args(first)) {
			c.waiting, readable = append(c.waiting, in), max(readable, in.Imm+4*int32(in.NumDefs))
		}
	}
	start := first.Imm
	if base := c.Args(first)[0]; start < c.KernargBytes && base.Kind == mir.SGPR && base.Value == c.KernargPtr {
		start, readable = start&^7, max(readable, c.KernargBytes) // keep the pointers among the arguments aligned
	}
	for log := 4; log > 0 && len(c.waiting) > 1; log-- {
		if end := start + 4<<log; end <= readable && c.tryScalarLoad(isa.SLoadDword+isa.Op(log), start) {
			return
		}
	}
}

func (c *Combiner) tryScalarLoad(op isa.Op, start int32) bool {
	var buffer [16]mir.Operand
	defs, filled := buffer[:op.Info().Dst.Dwords], 0
	var taken [16]*mir.Inst
	members := taken[:0]
	for _, in := range c.waiting {
		at, n := int(in.Imm-start)/4, int(in.NumDefs)
		if at+n <= len(defs) && at%min(n, 2) == 0 && !slices.ContainsFunc(defs[at:at+n], mir.Operand.IsVirtual) {
			filled, members = filled+copy(defs[at:], c.Defs(in)), append(members, in)
		}
	}
	if len(members) < 2 || members[0] != c.waiting[0] || 2*filled <= len(defs) || len(members) == 2 && filled < len(defs) {
		return false
	}
	for i := range defs {
		if !defs[i].IsVirtual() {
			defs[i] = c.NewReg(mir.SGPR)
			c.regs = append(c.regs, register{block: c.block, index: -1})
		}
	}
	merged := mir.Inst{Op: op, NumDefs: uint8(len(defs)), NumArgs: members[0].NumArgs, First: uint32(len(c.Operands)), Imm: start, Mods: mir.Unchanged}
	merged.Origin = members[0].Origin
	c.appendTuple(defs)
	c.Operands = append(c.Operands, c.Args(members[0])...)
	for _, in := range members {
		merged.Mods &= in.Mods
		*in = mir.Inst{}
	}
	merged.Mods |= mir.Merged
	*members[0] = merged
	return true
}
