package simplify

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// A pattern is the left side of a rule's text.
type pattern struct {
	name string
	args []pattern
}

func parsePattern(text string) (p pattern, rest string) {
	end := strings.IndexAny(text, "(,) ")
	p.name, rest = text[:end], text[end:]
	if rest[0] != '(' {
		return p, rest
	}
	for rest[0] != ')' {
		var arg pattern
		arg, rest = parsePattern(strings.TrimLeft(rest, "(, "))
		p.args = append(p.args, arg)
	}
	return p, rest[1:]
}

func (p pattern) isComparison() bool { return p.name == "icmp" || p.name == "fcmp" }

// A drawing builds a function that returns one random instance of a pattern.
type drawing struct {
	ir.Builder
	rng     *rand.Rand
	listed  ir.Op
	leaves  map[leaf]*ir.Value
	sources map[leaf]ir.Type // of casts and comparisons, so that those of a kind agree
}

type leaf struct {
	name string
	typ  ir.Type
}

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

// draw returns nil if the types that it chose do not fit.
func draw(rng *rand.Rand, listed ir.Op, p pattern) *ir.Func {
	m := ir.NewModule(0)
	d := drawing{rng: rng, listed: listed, leaves: map[leaf]*ir.Value{}, sources: map[leaf]ir.Type{}}
	t := pick(rng, ir.I8, ir.I16, ir.I32, ir.I32, ir.I64, ir.I64)
	switch {
	case p.isComparison() || slices.ContainsFunc(p.args[min(strings.Count(p.name, "select"), 1):], pattern.isComparison):
		t = ir.I1
	case listed == ir.OpIntToPtr || listed == ir.OpAddrSpaceCast:
		t = m.Types.Pointer(ir.GlobalSpace)
	case isFloatOp(listed):
		t = pick(rng, ir.F16, ir.F32, ir.F64)
	}
	d.Begin(m.Define(m.Add(&ir.Global{}), m.Types.Func([]ir.Type{t}, false)).NewBlock())
	result := d.value(p, t)
	if result == nil {
		return nil
	}
	d.Emit(ir.OpRet, ir.Void, 0, result)
	return d.Func
}

func isFloatOp(op ir.Op) bool {
	return ir.OpFNeg <= op && op <= ir.OpFRem || ir.OpFAbs <= op && op <= ir.OpPowI || op == ir.OpFPTrunc
}

func (d *drawing) opNamed(name string) ir.Op {
	switch name {
	case "_":
		return d.listed
	case "back":
		return map[ir.Op]ir.Op{ir.OpPtrToInt: ir.OpIntToPtr, ir.OpIntToPtr: ir.OpPtrToInt, ir.OpAddrSpaceCast: ir.OpAddrSpaceCast, ir.OpFPTrunc: ir.OpFPExt}[d.listed]
	}
	for op := range ir.NumOps {
		if strings.TrimPrefix(op.String(), "llvm.") == name {
			return op
		}
	}
	panic("no op is called " + name)
}

func (d *drawing) value(p pattern, t ir.Type) *ir.Value {
	if p.args == nil {
		return d.leaf(p.name, t)
	}
	op := d.opNamed(p.name)
	operand, ok := d.operandType(op, p, t)
	args := make([]*ir.Value, len(p.args))
	for i, arg := range p.args {
		argType := operand
		if op == ir.OpSelect && i == 0 || op == ir.OpAbs && i == 1 {
			argType = ir.I1
		}
		if args[i] = d.value(arg, argType); args[i] == nil || !ok {
			return nil
		}
	}
	v := d.Emit(op, t, 0, args...)
	switch op {
	case ir.OpICmp:
		v.Aux = uint64(pick(d.rng, ir.EQ, ir.NE, ir.ULT, ir.ULE, ir.UGT, ir.UGE, ir.SLT, ir.SLE, ir.SGT, ir.SGE))
	case ir.OpFCmp:
		v.Aux = d.rng.Uint64N(16)
	}
	v.Flags = flagsOf(op) & ir.Flags(d.rng.Uint32()) & pick[ir.Flags](d.rng, 0, 0xffff, 0xffff)
	return v
}

func flagsOf(op ir.Op) ir.Flags {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpTrunc:
		return ir.NUW | ir.NSW
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr, ir.OpOr, ir.OpZExt:
		return ir.Exact
	}
	if isFloatOp(op) || op == ir.OpFCmp {
		return ir.FastMath &^ ir.NoInfs
	}
	return 0
}

func (d *drawing) operandType(op ir.Op, p pattern, result ir.Type) (t ir.Type, ok bool) {
	if !op.IsCast() && !p.isComparison() {
		return result, true
	}
	key, types := leaf{op.String(), result}, &d.Module.Types
	if d.sources[key] == ir.Void {
		switch {
		case p.args[0].name == "c":
			t = ir.I1
		case op == ir.OpFCmp || op == ir.OpFPTrunc || op == ir.OpFPExt:
			t = pick(d.rng, ir.F16, ir.F32, ir.F64)
		case op == ir.OpPtrToInt || op == ir.OpAddrSpaceCast && result.Space() == ir.Flat:
			t = types.Pointer(ir.GlobalSpace)
		case op == ir.OpAddrSpaceCast:
			t = types.Pointer(ir.Flat)
		default:
			t = pick(d.rng, ir.I1, ir.I8, ir.I16, ir.I32, ir.I32, ir.I64, ir.I64)
		}
		d.sources[key] = t
	}
	switch t = d.sources[key]; op {
	case ir.OpTrunc, ir.OpFPTrunc:
		return t, t.Bits() > result.Bits()
	case ir.OpZExt, ir.OpSExt, ir.OpFPExt:
		return t, t.Bits() < result.Bits()
	}
	return t, true
}

func (d *drawing) leaf(name string, t ir.Type) *ir.Value {
	key := leaf{name, t}
	if n, err := strconv.ParseInt(name, 10, 64); err == nil {
		return d.Const(t, uint64(n))
	}
	switch {
	case d.leaves[key] != nil:
	case name == "W":
		return d.Const(t, uint64(t.Bits()))
	case name == "C" || name == "D":
		d.leaves[key] = d.Const(t, scalar(d.rng, t))
	default:
		d.leaves[key] = d.NewValue(ir.OpParam, t, uint64(len(d.Params)))
		d.Params = append(d.Params, d.leaves[key])
	}
	return d.leaves[key]
}

// scalar favours the numbers at which rules go wrong. Its floats add and multiply exactly, in any order.
func scalar(rng *rand.Rand, t ir.Type) uint64 {
	if format := arith.Format(t); t.IsFloat() {
		return pick(rng, 0, format.One(), format.From(0.5), format.From(3), format.From(4), format.Inf(), format.NaN()) ^ pick(rng, 0, format.SignBit())
	}
	bit := uint64(1) << rng.IntN(t.Bits())
	return (pick(rng, 0, 1, rng.Uint64N(8), rng.Uint64N(uint64(t.Bits())+1), bit, bit-1, signBit(t), rng.Uint64()) ^ pick(rng, 0, 0, everything)) & t.Mask()
}
