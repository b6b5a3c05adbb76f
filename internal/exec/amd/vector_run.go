package amd

import (
	"errors"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/softfloat"
)

func (w *wave) runVector(in *inst) error {
	if carries := w.runLanes(in, w.active()); in.Op.Info().Carry.Dwords != 0 {
		w.setMask(in.Carry, carries)
	}
	return nil
}

// runLanes runs an instruction in some lanes, and leaves it to the caller to write their carries.
func (w *wave) runLanes(in *inst, active exec.Mask) (carries exec.Mask) {
	for half := range in.operations {
		op := &in.operations[half]
		active = w.readSources(in, op, active)
		carries = w.compute(in, op, &w.results[half], active)
	}
	for half := range in.operations {
		w.writeResult(in, &in.operations[half], &w.results[half], active)
	}
	return carries & active
}

// runOnce runs the floating-point instructions that have a scalar result, in the first lane.
func (w *wave) runOnce(in *inst) error {
	op, result := &in.operations[0], &w.results[0]
	w.compute(in, op, result, w.readSources(in, op, 1))
	if in.Op.Is(isa.WritesSCC) {
		w.scc = result[0] != 0
		return nil
	}
	w.finish(in, op, result[:1])
	w.setScalar(in.Dst, 1, result[0])
	return nil
}

// runPair runs a VOPD instruction, whose halves both read their sources before either writes.
func (w *wave) runPair(in *inst) error {
	first, second := &in.pair[0], &in.pair[1]
	dst := w.vgpr(first.Dst)
	held := *dst
	err := first.run(w, first)
	held, *dst = *dst, held
	err = errors.Join(err, second.run(w, second))
	*dst = held
	return err
}

// floatMode returns the two bits of a field of MODE that govern a format.
func (w *wave) floatMode(field uint32, f softfloat.Format) uint32 {
	return bitField(w.mode, field+2*uint32(bit(f != softfloat.Single)), 2)
}

// The fields of floatMode, and the bits of the second.
const (
	roundingField, denormalField = 0, 4
	keepInputs, keepResults      = 1, 2
)

func (w *wave) flushes(rule denormalRule, f softfloat.Format, keep uint32) bool {
	switch {
	case f == 0, rule == flushNever, rule == flushResultByMode && keep == keepInputs:
		return false
	case rule == flushAlways:
		return true
	}
	return w.floatMode(denormalField, f)&keep == 0
}

// readSources fills the machine's operands, and returns the lanes that DPP leaves active.
func (w *wave) readSources(in *inst, op *operation, active exec.Mask) exec.Mask {
	first, end := span(active)
	for i := range op.sources {
		s, xs := &op.sources[i], &w.operands[i]
		if i == 0 && in.Mods&(isa.DPP|isa.DPP8) != 0 {
			active = w.gatherNeighbours(in, s, xs, active)
		} else {
			w.gather(s, xs, first, end)
		}
		s.modify(xs[first:end], w.flushes(op.denormals, s.format, keepInputs))
	}
	return active
}

// zeros stands for the operands that an instruction does not have.
var zeros values

func (w *wave) compute(in *inst, op *operation, out *values, active exec.Mask) (carries exec.Mask) {
	t, fn := &op.alu, op.fn
	t.rounding, t.ieee = softfloat.Rounding(w.floatMode(roundingField, op.resultFormat)), w.mode&ieeeMode != 0
	args := [3]*values{&zeros, &zeros, &zeros}
	for i := range op.sources {
		args[i] = &w.operands[i]
	}
	a, b, c := args[0], args[1], args[2]
	if in.Op.Info().Carry.Dwords == 0 && !in.Op.Is(isa.ReadsVCC) {
		for i := range active.Lanes {
			t.lane = uint64(i)
			out[i] = fn(t, a[i], b[i], c[i])
		}
		return 0
	}
	vcc := w.mask(isa.VCC)
	for i := range active.Lanes {
		t.carry = vcc.Has(i)
		out[i] = fn(t, a[i], b[i], c[i])
		carries |= exec.Mask(bit(t.carry)) << i
	}
	return carries
}

// finish applies the output modifiers and the denormal mode.
func (w *wave) finish(in *inst, op *operation, xs []uint64) {
	f, rule := op.resultFormat, op.denormals
	if op.narrow {
		rule = flushByMode
		for i, x := range xs {
			xs[i] = f.Round(softfloat.Single.Float(x), op.rounding)
		}
	}
	// Scaling is ignored in IEEE mode, and where results keep denormals ("Vega" ISA, 6.2.2).
	if scale := in.Mods & isa.Div2 / isa.Mul2; scale != 0 && !op.ieee && w.flushes(flushByMode, f, keepResults) {
		for i, x := range xs {
			xs[i] = f.Add(f.Ldexp(x, [...]int{0, 1, 2, -1}[scale]), 0)
		}
	}
	if w.flushes(rule, f, keepResults) {
		flushAll(f, xs)
	}
	if in.Mods&isa.Clamp == 0 {
		return
	}
	for i, x := range xs {
		switch {
		case f != 0 && (w.mode&dx10ClampMode != 0 || !f.IsNaN(x)):
			xs[i] = f.Min(f.Max(x, 0), f.One())
		case f == 0 && op.Format == 0:
			xs[i] = numberType{op.result.kind, bitsOf(in.Op.Info().Dst.Type)}.saturate(x)
		}
	}
}

func (w *wave) writeResult(in *inst, op *operation, xs *values, active exec.Mask) {
	info := in.Op.Info()
	first, end := span(active)
	if info.Dst.Type == isa.Mask {
		var mask exec.Mask
		for i := end - 1; i >= first; i-- {
			mask = mask<<1 | exec.Mask(xs[i%maxLanes]&1)
		}
		w.writeCondition(in, mask<<first&active)
		return
	}
	w.finish(in, op, xs[first:end])
	low := w.vgpr(in.Dst + op.register)
	if op.place.bits != 0 {
		extend := field{bits: op.place.bits, signed: op.place.signed}
		for i := range active.Lanes {
			xs[i] = extend.of(xs[i])<<op.place.offset | uint64(low[i]&op.keep)
		}
	}
	for i := range active.Lanes {
		low[i] = uint32(xs[i])
	}
	if info.Dst.Dwords == 2 && len(in.operations) == 1 {
		high := w.vgpr(in.Dst + 1)
		for i := range active.Lanes {
			high[i] = uint32(xs[i] >> 32)
		}
	}
}

func (w *wave) writeCondition(in *inst, mask exec.Mask) {
	if w.setMask(in.Dst, mask); in.Op.Is(isa.WritesExec) {
		w.setMask(isa.Exec, mask)
	}
}
