package arith

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/simtc/simtc/internal/ir"
)

func edgy(rng *rand.Rand, t ir.Type) uint64 {
	sign := uint64(1) << (t.Bits() - 1)
	return [...]uint64{0, 1, ^uint64(0), sign, sign - 1, rng.Uint64N(70), rng.Uint64(), rng.Uint64() >> rng.UintN(64)}[rng.IntN(8)] & t.Mask()
}

// Machine words and big integers are separate implementations, so each checks the other.
func TestWordsAgreeWithBigIntegers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var operations []Operation
	for _, width := range []int{1, 7, 16, 32, 48, 64} {
		typ := ir.Int(width)
		for op := range ir.NumOps {
			if integerOps[op] != nil && op != ir.OpICmp && (op != ir.OpBSwap || width%16 == 0) {
				operations = append(operations, Operation{Op: op, Result: typ, Operand: typ})
			}
		}
		for p := range 2 * ir.SignedOrder {
			operations = append(operations, Operation{Op: ir.OpICmp, Aux: uint64(p), Result: ir.I1, Operand: typ})
		}
		for _, float := range []ir.Type{ir.F16, ir.BF16, ir.F32, ir.F64} {
			for _, op := range []ir.Op{ir.OpFPToSI, ir.OpFPToUI, ir.OpFPToSISat, ir.OpFPToUISat} {
				operations = append(operations, Operation{Op: op, Result: typ, Operand: float})
			}
			operations = append(operations, Operation{Op: ir.OpSIToFP, Result: float, Operand: typ}, Operation{Op: ir.OpUIToFP, Result: float, Operand: typ})
		}
	}
	wide := func(x uint64) *big.Int { return new(big.Int).SetUint64(x) }
	for _, o := range operations {
		for range 300 {
			x, y, z := edgy(rng, o.Operand), edgy(rng, o.Operand), edgy(rng, o.Operand)
			got, ok := o.Eval(x, y, z)
			want, wantOK := o.EvalWide(wide(x), wide(y), wide(z))
			if ok != wantOK || ok && got != want.Uint64() {
				t.Fatalf("%+v of %#x, %#x, %#x: %#x, %v; wide: %#x, %v", o, x, y, z, got, ok, want, wantOK)
			}
			if ir.OpSAddOverflow <= o.Op && o.Op <= ir.OpUMulOverflow && o.Second(x, y, 0) != Bit(o.OverflowsWide(wide(x), wide(y))) {
				t.Fatalf("%+v of %#x, %#x: the two disagree on overflow", o, x, y)
			}
		}
	}
}

func TestKnownResults(t *testing.T) {
	f := func(x float32) uint64 { return uint64(math.Float32bits(x)) }
	single := func(op ir.Op) Operation { return Operation{Op: op, Result: ir.F32, Operand: ir.F32} }
	word := func(op ir.Op) Operation { return Operation{Op: op, Result: ir.I32, Operand: ir.I32} }
	const nan, both = 0x7fc00000, FlushOperands | FlushResult
	for _, c := range []struct {
		o             Operation
		x, y, z, want uint64
	}{
		{single(ir.OpFAdd), 1, 1, 0, 2},
		{Operation{Op: ir.OpFAdd, Flush: both, Result: ir.F32, Operand: ir.F32}, 1, 1, 0, 0},
		{Operation{Op: ir.OpFNeg, Flush: both, Result: ir.F32, Operand: ir.F32}, 1, 0, 0, 0x80000001},
		{single(ir.OpRcp), 0x7fffff, 0, 0, 0x7f800000},
		{single(ir.OpMinNum), nan, f(2), 0, f(2)},
		{single(ir.OpMinimum), nan, f(2), 0, nan},
		{single(ir.OpRound), f(2.5), 0, 0, f(3)},
		{single(ir.OpRint), f(2.5), 0, 0, f(2)},
		{single(ir.OpLdexp), f(3), 0xffffffff, 0, f(1.5)},
		{single(ir.OpFMA), f(1 + 0x1p-12), f(1 + 0x1p-12), f(-1), f(0x1p-11 + 0x1p-24)},
		{Operation{Op: ir.OpFPTrunc, Result: ir.F16, Operand: ir.F32}, f(65520), 0, 0, 0x7c00},
		{Operation{Op: ir.OpFCmp, Aux: uint64(ir.UNE), Result: ir.I1, Operand: ir.F32}, nan, nan, 0, 1},
		{Operation{Op: ir.OpFCmp, Aux: uint64(ir.OEQ), Result: ir.I1, Operand: ir.F32}, 1 << 31, 0, 0, 1},
		{word(ir.OpSBfe), 0xf80, 4, 8, 0xfffffff8},
		{word(ir.OpSBfe), 0xfff, 4, 32, 0},
		{word(ir.OpMulHiI24), 0xffffff, 1, 0, 0xffffffff},
		{word(ir.OpPerm), 0x77665544, 0x83221100, 0x0c090701, 0x00ff7711},
	} {
		if got, ok := c.o.Eval(c.x, c.y, c.z); !ok || got != c.want {
			t.Errorf("%v of %#x, %#x, %#x = %#x, %v; want %#x", c.o.Op, c.x, c.y, c.z, got, ok, c.want)
		}
	}
}

func TestEveryElementwiseOpIsKnown(t *testing.T) {
	for op := range ir.NumOps {
		if op.Any(ir.ByElement) && op != ir.OpAddrSpaceCast && (Operation{Op: op}).Func() == nil {
			t.Errorf("%v has no function", op)
		}
	}
}

func TestEvalDoesNotAllocate(t *testing.T) {
	o := Operation{Op: ir.OpFMul, Result: ir.F16, Operand: ir.F16}
	if n := testing.AllocsPerRun(10, func() { o.Eval(0x3c00, 0x4000, 0) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
