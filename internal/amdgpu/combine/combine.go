// Package combine takes machine IR from what selection meant to what the hardware can do best: it drops dead
// instructions, fuses pairs of them, merges memory accesses, and makes every operand fit its place.
package combine

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/target"
)

type pair = mir.Pair

// A Combiner works on one function after another.
type Combiner struct {
	*mir.Func
	facts *analysis.Set
	regs  []register

	block, index int32
	insts        []mir.Inst // of that block
	hasParts     bool       // one of them takes a part out of a dword
	waiting      []*mir.Inst
	copies       copies
	revived      []register
	assignments  []register // those of variables that are not the last
}

// A register is what is known of a virtual register.
type register struct {
	uses         int32
	block, index int32 // of its definition, the last if it is a variable; ^index for a phi
	earlier      int32 // plus one: where in assignments the definition before that one is
	partner      int32 // plus one: the high half of the pair whose low half it is; -1 if it is a high half
}

// Run combines a function. Unless optimize is set it does no more than is needed.
func (c *Combiner) Run(f *mir.Func, facts *analysis.Set, optimize bool) {
	c.Func, c.facts = f, facts
	c.removeDead()
	for i := range f.Blocks {
		if c.block, c.insts = int32(i), f.Blocks[i].Insts; optimize {
			c.hasParts = false
			c.fuse()
			if c.hasParts {
				c.selectParts()
			}
			c.mergeAccesses()
			if f.Chip.Has(target.PackedFloat) {
				c.packFloats()
			}
		}
	}
	c.fitOperands()
}

func (c *Combiner) count(operands []mir.Operand, change int32) {
	for _, o := range operands {
		if o.IsVirtual() {
			c.regs[o.Value].uses += change
		}
	}
}

func (c *Combiner) isUsed(o mir.Operand) bool { return o.IsVirtual() && c.regs[o.Value].uses > 0 }

// definition returns the instruction of the current block that computes an operand with no modifiers, or nil.
func (c *Combiner) definition(o mir.Operand) *mir.Inst {
	if !o.IsVirtual() {
		return nil
	}
	r := &c.regs[o.Value]
	if r.block != c.block || r.index < 0 || c.insts[r.index].Mods != 0 {
		return nil
	}
	return &c.insts[r.index]
}

// sourcesOf returns the sources of the instruction that computes an operand, if that has the given op.
func (c *Combiner) sourcesOf(o mir.Operand, op isa.Op) []mir.Operand {
	if in := c.definition(o); in != nil && in.Op == op {
		return c.Args(in)
	}
	return nil
}

// soleSourcesOf is like sourcesOf, for an operand that nothing else uses.
func (c *Combiner) soleSourcesOf(o mir.Operand, op isa.Op) []mir.Operand {
	if !o.IsVirtual() || c.regs[o.Value].uses != 1 {
		return nil
	}
	return c.sourcesOf(o, op)
}

// become gives an instruction another op and other sources, and removes the plain arithmetic that this leaves dead.
func (c *Combiner) become(in *mir.Inst, op isa.Op, sources ...mir.Operand) {
	old, first := c.Args(in), uint32(len(c.Operands))
	c.Operands = append(append(c.Operands, c.Defs(in)...), sources...)
	in.Op, in.First, in.NumArgs = op, first, uint8(len(sources))
	c.count(sources, 1)
	c.release(old)
}

func (c *Combiner) release(operands []mir.Operand) {
	c.count(operands, -1)
	for _, o := range operands {
		if in := c.definition(o); in != nil && in.NumDefs == 1 && !c.isUsed(o) && !in.Is(isa.AccessesMemory) && in.Op != mir.Entry {
			sources := c.Args(in)
			*in = mir.Inst{}
			c.release(sources)
		}
	}
}
