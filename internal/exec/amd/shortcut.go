package amd

import (
	"math"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/softfloat"
)

// A shortcut runs one of the commonest instructions on whole registers, several times as fast as its
// laneFunc, which remains its definition: a test holds the two together. Shortcuts know nothing of
// modes or NaNs, nor of clamping, scaling and DPP.
type shortcut func(x *batch, d, a, b, c *lanes)

// A batch is what a shortcut needs besides the low registers of its operands.
type batch struct {
	size      int
	predicate uint64
	mask      exec.Mask // a condition or a carry, on the way in and on the way out
	high      [3]*lanes // of the sources
	declined  exec.Mask // the lanes whose numbers the shortcut leaves to the laneFunc

	result [2]lanes
	spare  [3][2]lanes
}

// each is inlined, and fn with it.
func (x *batch) each(d *lanes, fn func(i int) uint32) {
	for i := range min(x.size, maxLanes) {
		d[i] = fn(i)
	}
}

func (x *batch) eachSingle(d *lanes, fn func(i int) float32) {
	for i := range min(x.size, maxLanes) {
		d[i] = math.Float32bits(fn(i))
	}
}

func (x *batch) eachWide(fn func(i int) uint64) {
	for i := range min(x.size, maxLanes) {
		r := fn(i)
		x.result[0][i], x.result[1][i] = uint32(r), uint32(r>>32)
	}
}

// eachCarry takes bit 32 of each result for its carry.
func (x *batch) eachCarry(d *lanes, fn func(i int, carry uint64) uint64) {
	in, out := uint64(x.mask), uint64(0)
	for i := range min(x.size, maxLanes) {
		r := fn(i, in&1)
		d[i], in, out = uint32(r), in>>1, out>>1|r>>32<<63
	}
	x.mask = exec.Mask(out >> (maxLanes - x.size))
}

// where returns the lanes in which a condition holds.
func (x *batch) where(fn func(i int) bool) (mask exec.Mask) {
	for i := min(x.size, maxLanes) - 1; i >= 0; i-- {
		mask = mask*2 + exec.Mask(bit(fn(i)))
	}
	return mask
}

func single(r *lanes, i int) float32         { return math.Float32frombits(r[i]) }
func wide(low, high *lanes, i int) uint64    { return uint64(low[i]) | uint64(high[i])<<32 }
func double(low, high *lanes, i int) float64 { return math.Float64frombits(wide(low, high, i)) }

func shortcutFor(in *inst) shortcut {
	op := &in.operations[0]
	switch {
	case in.Mods&(isa.Clamp|isa.Div2|isa.DPP|isa.DPP8) != 0:
		return nil
	case op.bits == 32 && op.predicate != 0 && op.Format != 0:
		return compareSingles
	case op.bits <= 32 && op.predicate != 0 && op.signed:
		return compareSigned
	case op.bits <= 32 && op.predicate != 0 && op.Format == 0:
		return compareUnsigned
	case int(in.Op) < len(shortcuts):
		return shortcuts[in.Op]
	}
	return nil
}

func (w *wave) runShortcut(in *inst) error {
	const fewLanes = 6 // are quicker one by one
	op, info, active, x := &in.operations[0], in.Op.Info(), w.active(), &w.batch
	if active.Count() < fewLanes || !w.hasPlainMode(op.Format) || !w.hasPlainMode(op.resultFormat) {
		return w.runVector(in)
	}
	x.size, x.predicate, x.mask, x.declined = w.size, op.predicate, 0, 0
	if info.Traits&isa.ReadsVCC != 0 {
		x.mask = w.mask(isa.VCC) & active
	}
	for half := range in.operations {
		w.applyShortcut(in, &in.operations[half], &x.result[half])
	}
	if declined := x.declined & active; declined != 0 {
		x.mask = x.mask&^declined | w.runLanes(in, declined)
	}
	if info.Dst.Type == isa.Mask {
		w.writeCondition(in, x.mask&active)
		return nil
	}
	if op.place.bits != 0 {
		r, old, extend, keep := &x.result[0], w.vgpr(in.Dst), extractorOf(field{bits: op.place.bits, signed: op.place.signed}), op.keep
		offset := op.place.offset % 32
		x.each(r, func(i int) uint32 { return extend.of(r[i])<<offset | old[i]&keep })
	}
	for dword := range isa.Operand(info.Dst.Dwords) {
		merge(w.vgpr(in.Dst+dword), &x.result[dword], active&^x.declined, w.size)
	}
	if info.Carry.Dwords != 0 {
		w.setMask(in.Carry, x.mask&active)
	}
	return nil
}

func (w *wave) applyShortcut(in *inst, op *operation, result *lanes) {
	x := &w.batch
	var args [3]*lanes
	for i := range op.sources {
		if s := &op.sources[i]; s.slot.Type == isa.Mask {
			x.mask = exec.Mask(w.scalar(s))
		} else if args[i] = w.wholeRegister(s, i, 0); s.slot.Dwords == 2 {
			x.high[i] = w.wholeRegister(s, i, 1)
		}
	}
	switch in.shortcut(x, result, args[0], args[1], args[2]); op.resultFormat {
	case softfloat.Single:
		x.declined |= x.whereBeyond(result, uint32(softfloat.Single.Inf()))
	case softfloat.Double: // the top dword does not tell a NaN from infinity
		x.declined |= x.whereBeyond(&x.result[1], uint32(softfloat.Double.Inf()>>32)-1)
	}
}

// hasPlainMode reports whether a format is rounded to the nearest and keeps its denormals.
func (w *wave) hasPlainMode(f softfloat.Format) bool {
	return f == 0 || w.floatMode(roundingField, f) == 0 && w.floatMode(denormalField, f) == keepInputs|keepResults
}

// wholeRegister returns a dword of source i for all lanes, with its part selected and its sign modified.
func (w *wave) wholeRegister(s *source, i int, dword isa.Operand) *lanes {
	spare := &w.batch.spare[i][dword]
	if !s.isVector() {
		value := [1]uint64{w.scalar(s)}
		s.modify(value[:], false)
		fill(spare, uint32(value[0]>>(32*dword)), w.size)
		return spare
	}
	r := w.vgpr(s.operand + dword)
	if part := s.part; part.bits != 0 || s.extend.bits%32 != 0 {
		if part.bits == 0 || s.extend.bits <= part.bits {
			part.bits, part.signed = s.extend.bits, s.extend.signed
		}
		from, e := r, extractorOf(part)
		if part.signed && !s.extend.signed && s.extend.bits < 32 {
			e.mask = uint32(lowBits(uint64(s.extend.bits)))
		}
		w.batch.each(spare, func(i int) uint32 { return e.of(from[i]) })
		r = spare
	}
	if cleared, flipped := uint32(s.clear>>(32*dword)), uint32(s.flip>>(32*dword)); cleared|flipped != 0 {
		from := r
		w.batch.each(spare, func(i int) uint32 { return from[i]&^cleared ^ flipped })
		r = spare
	}
	return r
}

// An extractor is a field of a dword, in a form that needs no branch.
type extractor struct{ left, right, mask uint32 }

func extractorOf(f field) extractor {
	return extractor{uint32(32 - f.offset - f.bits), uint32(32 - f.bits), uint32(lowBits(choose(f.signed, 32, uint64(f.bits))))}
}

func (e extractor) of(x uint32) uint32 { return uint32(int32(x<<(e.left%32))>>(e.right%32)) & e.mask }

func fill(d *lanes, x uint32, size int) {
	eight := [8]uint32{x, x, x, x, x, x, x, x}
	for half := 0; half < size; half += 32 {
		h := (*[32]uint32)(d[half:])
		*(*[8]uint32)(h[0:]), *(*[8]uint32)(h[8:]), *(*[8]uint32)(h[16:]), *(*[8]uint32)(h[24:]) = eight, eight, eight, eight
	}
}

func merge(to, from *lanes, active exec.Mask, size int) {
	if active.Count() == size {
		*to = *from
		return
	}
	for i := range active.Lanes {
		to[i] = from[i]
	}
}

// whereBeyond returns the lanes that exceed a limit, whatever their top bit. Mostly there are none.
func (x *batch) whereBeyond(top *lanes, limit uint32) exec.Mask {
	var beyond uint32
	for i := 0; i < min(x.size, maxLanes); i += 4 {
		four := (*[4]uint32)(top[i:])
		beyond |= (limit - four[0]&math.MaxInt32) | (limit - four[1]&math.MaxInt32) | (limit - four[2]&math.MaxInt32) | (limit - four[3]&math.MaxInt32)
	}
	if int32(beyond) >= 0 {
		return 0
	}
	return x.where(func(i int) bool { return top[i]&math.MaxInt32 > limit })
}
