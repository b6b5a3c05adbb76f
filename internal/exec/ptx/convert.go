package ptx

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/softfloat"
)

func (o *opcode) convert() {
	to, from := o.nextType(integers|floats|tensorFloat), o.nextType(integers|floats)
	var fn func(uint64) uint64
	switch {
	case from.is(floats):
		fn = o.fromFloat(to.elem(), from)
	case to.is(integers):
		fn = o.betweenIntegers(to, from)
	default:
		fn = o.integerToFloat(to, from)
	}
	if !to.is(integers) {
		if clamp, unclamped := o.clamp(to.format()), fn; clamp != nil {
			fn = func(x uint64) uint64 { return clamp(unclamped(x)) }
		}
	}
	if o.require(from.count == 1); to.count == 2 {
		o.computes(func(a, b, _, _ uint64) uint64 { return fn(a)<<to.bits | fn(b) }, to, from, from)
		return
	}
	o.computes(func(a, _, _, _ uint64) uint64 { return to.extend(fn(a) & to.mask()) }, to, from)
	o.slots[0].extends = true
}

func (o *opcode) betweenIntegers(to, from typ) func(uint64) uint64 {
	if !o.has("sat") {
		return from.extend
	}
	most, least := to.mask(), int64(0)
	if to.kind == signed {
		most, least = most/2, ^int64(most/2)
	}
	return func(x uint64) uint64 {
		if x = from.extend(x); from.kind == signed && int64(x) < 0 {
			return uint64(max(int64(x), least))
		}
		return min(x, most)
	}
}

func (o *opcode) integerToFloat(to, from typ) func(uint64) uint64 {
	o.ignore("ftz")
	mode, given := o.rounding("")
	o.require(given)
	return func(x uint64) uint64 {
		x = from.extend(x)
		switch negative := from.kind == signed && int64(x) < 0; {
		case mode == softfloat.NearestEven && negative:
			return to.format().FromInt(int64(x))
		case mode == softfloat.NearestEven:
			return to.format().FromUint(x)
		case negative:
			return to.format().RoundBig(new(big.Float).SetInt64(int64(x)), mode)
		}
		return to.format().RoundBig(new(big.Float).SetUint64(x), mode)
	}
}

func (o *opcode) fromFloat(to, from typ) func(uint64) uint64 {
	f, flushes := from.format(), o.has("ftz")
	integral, toIntegral := o.rounding("i")
	round := [...]func(float64) float64{math.RoundToEven, math.Ceil, math.Floor, math.Trunc}[integral]
	prepare := func(x uint64) uint64 {
		if flushes && from == f32 {
			x = f.Flush(x)
		}
		if toIntegral {
			x = f.Apply(round, x)
		}
		return x
	}
	if to.is(integers) {
		o.require(toIntegral)
		o.ignore("sat")
		ofNaN := arith.Bit(from.bits == 64 || to.bits == 64) << (to.bits - 1)
		truncate := formulaOf(arith.Operation{Op: choose(to.kind == signed, ir.OpFPToSISat, ir.OpFPToUISat), Result: to.scalar(), Operand: from.scalar()})
		return func(x uint64) uint64 { return choose(f.IsNaN(x), ofNaN, truncate(prepare(x), 0, 0, 0)) }
	}
	mode, _ := o.rounding("")
	if to.kind == tensorFloat {
		return tensorRounding(mode, o.has("rna"))
	}
	g, finite := to.format(), o.has("satfinite")
	return func(x uint64) uint64 {
		if x = g.Round(f.Float(prepare(x)), mode); finite && g.Abs(x) == g.Inf() {
			x--
		}
		return choose(flushes && to == f32, g.Flush(x), x)
	}
}

// tensorExcess is the bits of a float that a tf32 lacks.
const tensorExcess = 1<<13 - 1

func tensorRounding(mode softfloat.Rounding, tiesAway bool) func(uint64) uint64 {
	return func(x uint64) uint64 {
		if softfloat.Single.IsNaN(x) {
			return softfloat.Single.NaN()
		} else if mode == softfloat.NearestEven {
			x += tensorExcess/2 + arith.Bit(tiesAway || x&(tensorExcess+1) != 0)
		}
		return x &^ tensorExcess
	}
}

// move builds mov, which also packs and unpacks vectors.
func (o *opcode) move() {
	t := o.nextType(predicate | anyData)
	o.slots = []slot{{role: result, typ: t, splits: true}, {typ: t, splits: true}}
	o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
		from, to := bits.Len64(in.sources[0].mask), bits.Len64(in.results[0].mask)
		for lane := range lanes.Lanes {
			var x uint64
			for i, part := range in.sources {
				x |= w.frame.get(part, lane) << (i * from)
			}
			for i, part := range in.results {
				w.frame.set(part, lane, x>>(i*to))
			}
		}
	}
}

func (o *opcode) addressSpace() {
	s := o.takeSpace()
	if o.require(s != inGeneric); o.base == "cvta" {
		t, shift := o.nextType(unsigned), s.memory().Aperture()
		shift = choose(o.has("to"), -shift, shift)
		o.computesEach(func(a, _, _, _ uint64) uint64 { return a + shift }, t, 1)
		return
	}
	o.takes(pred, u64)
	o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
		for lane := range lanes.Lanes {
			address := w.frame.get(in.sources[0], lane)
			region := w.view.Global.Near(address)
			isConstant := region != nil && region.ReadOnly > 0
			w.frame.set(in.results[0], lane, arith.Bit(exec.SpaceOf(address) == s.memory() && isConstant == (s == inConst || s == inParam)))
		}
	}
}
