package combine

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/slab"
)

// live marks an instruction while removeDead runs.
const live = mir.Scratch

// removeDead deletes what no side effect depends on, and counts the uses that are left. Going backwards it
// meets most definitions after their uses. The rest, which a back edge needs, it goes back for.
func (c *Combiner) removeDead() {
	c.findDefinitions()
	for i := len(c.Blocks) - 1; i >= 0; i-- {
		b := &c.Blocks[i]
		for j := len(b.Insts) - 1; j >= -len(b.Phis); j-- {
			c.block, c.index = int32(i), int32(j)
			if j < 0 && c.isUsed(b.Phis[^j].Def) || j >= 0 && c.isNeeded(&b.Insts[j]) {
				c.keep(c.block, c.index)
			}
			for len(c.revived) > 0 {
				r := c.revived[len(c.revived)-1]
				c.revived = c.revived[:len(c.revived)-1]
				c.keep(r.block, r.index)
			}
		}
	}
	for i := range c.Blocks {
		b := &c.Blocks[i]
		b.Phis = slices.DeleteFunc(b.Phis, func(phi mir.Phi) bool { return !c.isUsed(phi.Def) })
		for j := range b.Insts {
			if b.Insts[j].Mods ^= live; b.Insts[j].Mods&live != 0 {
				b.Insts[j] = mir.Inst{}
			}
		}
	}
}

func (c *Combiner) findDefinitions() {
	c.regs, c.assignments = slab.Zeroed(c.regs, int(c.NumRegs)), c.assignments[:0]
	for i := range c.Blocks {
		b := &c.Blocks[i]
		for k, phi := range b.Phis {
			c.regs[phi.Def.Value] = register{block: int32(i), index: ^int32(k)}
		}
		for j := range b.Insts {
			for _, def := range c.Defs(&b.Insts[j]) {
				if !def.IsVirtual() {
					continue
				}
				r := register{block: int32(i), index: int32(j)}
				if b.Insts[j].Op == mir.Assign {
					c.assignments = append(c.assignments, c.regs[def.Value])
					r.earlier = int32(len(c.assignments))
				}
				c.regs[def.Value] = r
			}
		}
	}
}

func (c *Combiner) isNeeded(in *mir.Inst) bool {
	for _, def := range c.Defs(in) {
		if c.isUsed(def) {
			return true
		}
	}
	return in.HasSideEffects()
}

// keep counts the uses that an instruction or a phi makes, once.
func (c *Combiner) keep(block, index int32) {
	b := &c.Blocks[block]
	if index < 0 {
		c.use(c.Operands[b.Phis[^index].Args:][:len(b.Preds)])
		return
	}
	for in := &b.Insts[index]; in.Mods&live == 0; in = &b.Insts[index] {
		in.Mods |= live
		if c.use(c.Args(in)); !in.Is(isa.ReadsSCC) {
			return
		}
		for index--; !b.Insts[index].Is(isa.WritesSCC); index-- {
		}
	}
}

func (c *Combiner) use(operands []mir.Operand) {
	for _, o := range operands {
		if !o.IsVirtual() {
			continue
		}
		r := &c.regs[o.Value]
		if r.uses++; r.uses > 1 {
			continue
		}
		for r.block > c.block || r.block == c.block && r.index > c.index {
			if c.revived = append(c.revived, *r); r.earlier == 0 {
				break
			}
			r = &c.assignments[r.earlier-1]
		}
	}
}
