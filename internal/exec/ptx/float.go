package ptx

import (
	"math"
	"math/big"
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/softfloat"
)

const slowFunction = 3

// rounding takes a rounding modifier, with that ending. The default is to nearest.
func (o *opcode) rounding(ending string) (mode softfloat.Rounding, given bool) {
	i := o.oneOf("rn"+ending, "rp"+ending, "rm"+ending, "rz"+ending)
	return softfloat.Rounding(max(i, 0)), i >= 0
}

// clamp takes .sat or .relu, and returns what they do to a result.
func (o *opcode) clamp(f softfloat.Format) func(uint64) uint64 {
	switch o.oneOf("sat", "relu") {
	case 0:
		return func(x uint64) uint64 { return f.Min(f.Max(x, 0), f.One()) }
	case 1:
		return func(x uint64) uint64 { return f.Maximum(x, 0) }
	}
	return nil
}

// computesFloat is computesEach with the modifiers that flush and clamp.
func (o *opcode) computesFloat(fn formula, t typ, n int) {
	f, whole := t.format(), fn
	if o.has("ftz") {
		whole = func(a, b, c, _ uint64) uint64 { return f.Flush(fn(f.Flush(a), f.Flush(b), f.Flush(c), 0)) }
	}
	if clamp, unclamped := o.clamp(f), whole; clamp != nil {
		whole = func(a, b, c, _ uint64) uint64 { return clamp(unclamped(a, b, c, 0)) }
	}
	if o.computesEach(whole, t, n); t.bits == 64 {
		o.delay = 2*o.delay + 1
	}
}

func (o *opcode) floatArithmetic() {
	t := o.nextType(floats)
	f := t.format()
	mode, _ := o.rounding("")
	var nearest, directed formula
	n := 2
	switch o.base {
	case "add":
		nearest, directed = like(ir.OpFAdd, t), func(a, b, _, _ uint64) uint64 { return f.ScaledFMA(a, f.One(), b, 0, mode) }
	case "sub":
		nearest, directed = like(ir.OpFSub, t), func(a, b, _, _ uint64) uint64 { return f.ScaledFMA(b, f.SignBit()|f.One(), a, 0, mode) }
	case "mul":
		nearest, directed = like(ir.OpFMul, t), func(a, b, _, _ uint64) uint64 { return f.ScaledFMA(a, b, (a^b)&f.SignBit(), 0, mode) }
	case "fma", "mad":
		nearest, directed, n = like(ir.OpFMA, t), func(a, b, c, _ uint64) uint64 { return f.ScaledFMA(a, b, c, 0, mode) }, 3
	case "div":
		nearest, directed = like(ir.OpFDiv, t), func(a, b, _, _ uint64) uint64 { return directedQuotient(f, a, b, mode) }
	case "rcp":
		nearest, n = func(a, _, _, _ uint64) uint64 { return f.Rcp(a) }, 1
		directed = func(a, _, _, _ uint64) uint64 { return directedQuotient(f, f.One(), a, mode) }
	case "sqrt":
		nearest, directed, n = like(ir.OpSqrt, t), func(a, _, _, _ uint64) uint64 { return directedRoot(f, a, mode) }, 1
	}
	if n == 1 || o.base == "div" {
		accuracy := o.oneOf("approx", "full")
		if o.delay = choose[uint64](accuracy < 0, slowDivision, slowFunction); accuracy == 0 && o.base == "div" {
			nearest = func(a, b, _, _ uint64) uint64 {
				return choose(f.Flush(f.Rcp(b)) == f.Rcp(b), f.Div(a, b), f.Mul(a, b&f.SignBit()))
			}
		} else if accuracy == 0 && t.bits == 64 {
			nearest = upperWord(nearest)
		}
	}
	o.computesFloat(choose(mode == softfloat.NearestEven, nearest, directed), t, n)
}

// upperWord is for the coarse approximations of doubles, which read and write only the upper 32 bits.
func upperWord(fn formula) formula {
	return func(a, _, _, _ uint64) uint64 { return fn(a&^math.MaxUint32, 0, 0, 0) &^ math.MaxUint32 }
}

// innocuous is a precision to which a quotient or a root of doubles can be rounded first without harm.
const innocuous = 256

func isOrdinary(f softfloat.Format, x uint64) bool { return f.Abs(x) != 0 && f.Abs(x) < f.Inf() }

func directedQuotient(f softfloat.Format, a, b uint64, mode softfloat.Rounding) uint64 {
	if !isOrdinary(f, a) || !isOrdinary(f, b) {
		return f.Div(a, b)
	}
	return f.RoundBig(new(big.Float).SetPrec(innocuous).Quo(big.NewFloat(f.Float(a)), big.NewFloat(f.Float(b))), mode)
}

func directedRoot(f softfloat.Format, a uint64, mode softfloat.Rounding) uint64 {
	root := f.Sqrt(a)
	if !isOrdinary(f, root) {
		return root
	}
	square := big.NewFloat(f.Float(root)).SetPrec(innocuous)
	switch order := square.Mul(square, square).Cmp(big.NewFloat(f.Float(a))); {
	case order < 0 && mode == softfloat.Up:
		return root + 1
	case order > 0 && mode != softfloat.Up:
		return root - 1
	}
	return root
}

func (o *opcode) approximation() {
	t := o.nextType(floats)
	o.need("approx")
	o.delay = slowFunction
	var fn formula
	switch f := t.format(); o.base {
	case "rsqrt":
		if fn = func(a, _, _, _ uint64) uint64 { return f.Rsq(a) }; t.bits == 64 && slices.Contains(o.modifiers, "ftz") {
			fn = upperWord(fn)
		}
	case "sin":
		fn = like(ir.OpSin, t)
	case "cos":
		fn = like(ir.OpCos, t)
	case "lg2":
		fn = like(ir.OpLog2, t)
	case "ex2":
		fn = like(ir.OpExp2, t)
	case "tanh":
		fn = func(a, _, _, _ uint64) uint64 { return f.Apply(math.Tanh, a) }
	}
	o.computesFloat(fn, t, 1)
}

func (o *opcode) floatExtreme() {
	t, isMin := o.nextType(floats), o.base == "min"
	f := t.format()
	extreme, neutral := like(choose(isMin, ir.OpMinNum, ir.OpMaxNum), t), f.NaN()
	if o.has("NaN") {
		extreme, neutral = like(choose(isMin, ir.OpMinimum, ir.OpMaximum), t), f.Inf()|choose(isMin, 0, f.SignBit())
	}
	switch {
	case o.has("xorsign"):
		o.need("abs")
		o.computesFloat(func(a, b, _, _ uint64) uint64 { return extreme(f.Abs(a), f.Abs(b), 0, 0) | (a^b)&f.SignBit() }, t, 2)
	case t == f32: // from sm_100 on it can have a third source
		o.computesFloat(func(a, b, c, _ uint64) uint64 { return extreme(extreme(a, b, 0, 0), c, 0, 0) }, t, 3)
		o.slots[3].optional, o.slots[3].otherwise = true, neutral
	default:
		o.computesFloat(extreme, t, 2)
	}
}

func (o *opcode) floatSign() {
	switch t := o.nextType(floats); o.base {
	case "abs":
		o.computesFloat(like(ir.OpFAbs, t), t, 1)
	case "neg":
		o.computesFloat(like(ir.OpFNeg, t), t, 1)
	default:
		copySign := like(ir.OpCopySign, t)
		o.computesEach(func(sign, x, _, _ uint64) uint64 { return copySign(x, sign, 0, 0) }, t, 2)
	}
}

// floatTest builds testp, for which zero is normal.
func (o *opcode) floatTest() {
	t := o.nextType(float)
	classes := [...]uint64{0x1f8, 0x204, 0x3fc, 0x003, 0x168, 0x090}[o.need("finite", "infinite", "number", "notanumber", "normal", "subnormal")]
	isClass := like(ir.OpIsFPClass, t)
	o.computes(func(a, _, _, _ uint64) uint64 { return isClass(a, classes, 0, 0) }, pred, t)
}
