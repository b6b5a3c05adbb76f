package amd

import (
	"math"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/softfloat"
)

// A shortcut runs one of the commonest instructions on whole registers, several times as fast as its
// laneFunc, which remains its definition: a test holds the two together. Shortcuts know nothing of
// modifiers, modes or NaNs.
type shortcut func(d, a, b, c *lanes)

// each is inlined, and fn with it.
func (d *lanes) each(fn func(i int) uint32) {
	for i := range d {
		d[i] = fn(i)
	}
}

func (d *lanes) float(i int) float32 { return math.Float32frombits(d[i]) }

var shortcuts = [...]shortcut{
	isa.VMovB32:      func(d, a, _, _ *lanes) { *d = *a },
	isa.VAddU32:      func(d, a, b, _ *lanes) { d.each(func(i int) uint32 { return a[i] + b[i] }) },
	isa.VSubU32:      func(d, a, b, _ *lanes) { d.each(func(i int) uint32 { return a[i] - b[i] }) },
	isa.VMulLoU32:    func(d, a, b, _ *lanes) { d.each(func(i int) uint32 { return a[i] * b[i] }) },
	isa.VAndB32:      func(d, a, b, _ *lanes) { d.each(func(i int) uint32 { return a[i] & b[i] }) },
	isa.VOrB32:       func(d, a, b, _ *lanes) { d.each(func(i int) uint32 { return a[i] | b[i] }) },
	isa.VXorB32:      func(d, a, b, _ *lanes) { d.each(func(i int) uint32 { return a[i] ^ b[i] }) },
	isa.VLshlrevB32:  func(d, a, b, _ *lanes) { d.each(func(i int) uint32 { return b[i] << (a[i] % 32) }) },
	isa.VLshrrevB32:  func(d, a, b, _ *lanes) { d.each(func(i int) uint32 { return b[i] >> (a[i] % 32) }) },
	isa.VAshrrevI32:  func(d, a, b, _ *lanes) { d.each(func(i int) uint32 { return uint32(int32(b[i]) >> (a[i] % 32)) }) },
	isa.VAdd3U32:     func(d, a, b, c *lanes) { d.each(func(i int) uint32 { return a[i] + b[i] + c[i] }) },
	isa.VLshlAddU32:  func(d, a, b, c *lanes) { d.each(func(i int) uint32 { return a[i]<<(b[i]%32) + c[i] }) },
	isa.VBfiB32:      func(d, a, b, c *lanes) { d.each(func(i int) uint32 { return a[i]&b[i] | c[i]&^a[i] }) },
	isa.VAlignbitB32: func(d, a, b, c *lanes) { d.each(func(i int) uint32 { return a[i]<<1<<(^c[i]%32) | b[i]>>(c[i]%32) }) },

	isa.VAddF32: func(d, a, b, _ *lanes) {
		d.each(func(i int) uint32 { return math.Float32bits(a.float(i) + b.float(i)) })
	},
	isa.VSubF32: func(d, a, b, _ *lanes) {
		d.each(func(i int) uint32 { return math.Float32bits(a.float(i) - b.float(i)) })
	},
	isa.VMulF32: func(d, a, b, _ *lanes) {
		d.each(func(i int) uint32 { return math.Float32bits(a.float(i) * b.float(i)) })
	},
	isa.VFmaF32: func(d, a, b, c *lanes) {
		for i := range d {
			d[i] = math.Float32bits(float32(softfloat.SumToOdd(float64(a.float(i))*float64(b.float(i)), float64(c.float(i)))))
		}
	},
}

func hasShortcut(in *inst) bool {
	return in.Mods == 0 && int(in.Op) < len(shortcuts) && shortcuts[in.Op] != nil
}

func (w *wave) runShortcut(in *inst) error {
	const (
		fewLanes           = 8 // are quicker one by one
		singleModes, plain = 3<<roundingField | 3<<denormalField, 3 << denormalField
	)
	op, active := &in.operations[0], w.active()
	isFloat := op.resultFormat != 0
	if active.Count() < fewLanes || isFloat && w.mode&singleModes != plain {
		return w.runVector(in)
	}
	var args [3]*lanes
	for i := range op.sources {
		if s := &op.sources[i]; s.operand.IsVGPR() {
			args[i] = w.vgpr(s.operand)
		} else {
			args[i] = &w.spare[i]
			args[i].fill(uint32(w.scalar(s)))
		}
	}
	result, dst := &w.spare[len(args)], w.vgpr(in.Dst)
	shortcuts[in.Op](result, args[0], args[1], args[2])
	switch {
	case isFloat && result.hasNaN():
		return w.runVector(in)
	case active.Count() == waveSize:
		*dst = *result
	default:
		for i := range active.Lanes {
			dst[i] = result[i]
		}
	}
	return nil
}

func (d *lanes) fill(x uint32) {
	for i := 0; i < waveSize; i += 8 {
		*(*[8]uint32)(d[i:]) = [8]uint32{x, x, x, x, x, x, x, x}
	}
}

func (d *lanes) hasNaN() bool {
	var beyondInf uint32
	for _, x := range d {
		beyondInf |= uint32(softfloat.Single.Inf()) - x&math.MaxInt32
	}
	return int32(beyondInf) < 0
}
