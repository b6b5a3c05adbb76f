package combine

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
)

// This file finds v_bfi_b32 m, x, y, which takes the bits of x where m is set and those of y elsewhere. Each
// function is given the sources of an instruction in one of their two orders.

// besides returns the other of two sources if one of them is o.
func besides(sources []mir.Operand, o mir.Operand) (other mir.Operand, ok bool) {
	switch {
	case len(sources) == 2 && sources[0] == o:
		return sources[1], true
	case len(sources) == 2 && sources[1] == o:
		return sources[0], true
	}
	return other, false
}

// andNot matches ~m & y.
func (c *Combiner) andNot(in *mir.Inst, x, y mir.Operand) bool {
	m := c.sourcesOf(x, isa.VNotB32)
	return m != nil && c.tryVector(in, isa.VBfiB32, m[0], mir.Constant(0), y)
}

// orNot matches ~m | y.
func (c *Combiner) orNot(in *mir.Inst, x, y mir.Operand) bool {
	m := c.sourcesOf(x, isa.VNotB32)
	return m != nil && c.tryVector(in, isa.VBfiB32, m[0], y, mir.Constant(1<<32-1))
}

// mergeBits matches m&a | ~m&b, where the or may be a xor or an add.
func (c *Combiner) mergeBits(in *mir.Inst, x, y mir.Operand) bool {
	kept := c.soleSourcesOf(x, isa.VAndB32)
	if kept == nil {
		return false
	}
	if rest := c.soleSourcesOf(y, isa.VBfiB32); rest != nil && rest[1].Is(0) {
		a, ok := besides(kept, rest[0])
		return ok && c.tryVector(in, isa.VBfiB32, rest[0], a, rest[2])
	}
	rest := c.soleSourcesOf(y, isa.VAndB32)
	return rest != nil && kept[1].Kind == mir.Const && rest[1].Is(^kept[1].Value) && c.tryVector(in, isa.VBfiB32, kept[1], kept[0], rest[0])
}

// selectBits matches (a^y)&m ^ y.
func (c *Combiner) selectBits(in *mir.Inst, x, y mir.Operand) bool {
	masked := c.soleSourcesOf(x, isa.VAndB32)
	for i := range masked {
		if a, ok := besides(c.sourcesOf(masked[i], isa.VXorB32), y); ok && c.tryVector(in, isa.VBfiB32, masked[1-i], a, y) {
			return true
		}
	}
	return false
}

// majority matches (a^b)&z | a&b: where a and b differ z decides, and elsewhere either of them does.
func (c *Combiner) majority(in *mir.Inst, x, y mir.Operand) bool {
	decided, agreed := c.soleSourcesOf(x, isa.VAndB32), c.soleSourcesOf(y, isa.VAndB32)
	for i := 0; agreed != nil && i < len(decided); i++ {
		either := c.definition(decided[i])
		if either == nil || either.Op != isa.VXorB32 && (either.Op != isa.VOrB32 || c.regs[decided[i].Value].uses != 1) {
			continue
		}
		if b, ok := besides(c.Args(either), agreed[0]); ok && b == agreed[1] && c.tryVector(in, isa.VBfiB32, decided[i], decided[1-i], b) {
			either.Op = isa.VXorB32
			return true
		}
	}
	return false
}
