package amd

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// A Calculator runs one arithmetic instruction by itself, for the interpreter.
type Calculator struct {
	wave wave
	inst inst
}

// NewCalculator prepares an instruction on the first eight registers, with denormal floats flushed or not.
func NewCalculator(chip *target.Chip, in isa.Inst, flush bool) (*Calculator, error) {
	const keepDenormals, keepOthers = 0xf << denormalField, 0xc << denormalField
	m := new(machine)
	m.setChip(chip)
	c := &Calculator{wave: wave{machine: m, v: make([]lanes, 8), mode: ieeeMode | dx10ClampMode | keepDenormals}, inst: inst{Inst: in}}
	if c.wave.s[isa.Exec] = 1; flush {
		c.wave.mode ^= keepDenormals ^ keepOthers
	}
	return c, m.findSemantics(&c.inst)
}

// Compute returns the result for some sources. What lies above its width is garbage.
func (c *Calculator) Compute(sources []uint64) (uint64, error) {
	for i, x := range sources {
		*c.dword(c.inst.Src[i]), *c.dword(c.inst.Src[i] + 1) = uint32(x), uint32(x>>32)
	}
	err := c.inst.run(&c.wave, &c.inst)
	return uint64(*c.dword(c.inst.Dst)) | uint64(*c.dword(c.inst.Dst + 1))<<32, err
}

func (c *Calculator) dword(r isa.Operand) *uint32 {
	if r.IsVGPR() {
		return &c.wave.vgpr(r)[0]
	}
	return &c.wave.s[r]
}
