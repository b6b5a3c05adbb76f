package simplify

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
)

// An outcome is what an instruction gives for some inputs.
type outcome struct {
	bits   uint64
	poison bool
	loose  ir.Flags // that let the result differ
}

// outcomeOf follows LangRef on poison, which the interpreter does not track.
func outcomeOf(f *ir.Func, v *ir.Value, inputs []uint64) (o outcome) {
	switch v.Op {
	case ir.OpParam:
		return outcome{bits: inputs[v.Aux]}
	case ir.OpConst:
		return outcome{bits: v.Aux}
	case ir.OpSelect:
		cond := outcomeOf(f, v.Args[0], inputs)
		o = outcomeOf(f, v.Args[2-cond.bits], inputs)
		o.poison = o.poison || cond.poison
		return o
	case ir.OpFreeze, ir.OpExpect, ir.OpAddrSpaceCast:
		return outcomeOf(f, v.Args[0], inputs)
	}
	var args [3]uint64
	for i, arg := range v.Args {
		a := outcomeOf(f, arg, inputs)
		args[i], o.loose = a.bits, o.loose|a.loose
		o.poison = o.poison || a.poison || v.Has(ir.NoNaNs) && arith.Format(arg.Type).IsNaN(a.bits)
	}
	bits, defined := arith.Of(f, v).Eval(args[0], args[1], args[2])
	o.bits, o.loose = bits, o.loose|v.Flags&(ir.NoSignedZeros|ir.AllowReciprocal|ir.Reassoc)
	o.poison = o.poison || !defined || breaksPromise(v, args[0], args[1], bits)
	return o
}

func breaksPromise(v *ir.Value, x, y, result uint64) bool {
	operand := v.Args[0].Type
	apply := func(op ir.Op, a, b uint64) uint64 {
		bits, _ := arith.Operation{Op: op, Result: operand, Operand: operand}.Eval(a, b, 0)
		return bits
	}
	overflows := func(signed ir.Op) bool {
		second := func(op ir.Op) bool {
			return arith.Operation{Op: op, Result: operand, Operand: operand}.Second(x, y, 0) != 0
		}
		return v.Has(ir.NSW) && second(signed) || v.Has(ir.NUW) && second(signed+1)
	}
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return overflows(ir.OpSAddOverflow + 2*(v.Op-ir.OpAdd))
	case ir.OpShl:
		return v.Has(ir.NUW) && apply(ir.OpLShr, result, y) != x || v.Has(ir.NSW) && apply(ir.OpAShr, result, y) != x
	case ir.OpLShr, ir.OpAShr:
		return v.Has(ir.Exact) && apply(ir.OpShl, result, y) != x
	case ir.OpUDiv, ir.OpSDiv:
		return v.Has(ir.Exact) && apply(ir.OpMul, result, y) != x
	case ir.OpOr:
		return v.Has(ir.Disjoint) && x&y != 0
	case ir.OpZExt:
		return v.Has(ir.NonNeg) && x&signBit(operand) != 0
	case ir.OpTrunc:
		return v.Has(ir.NUW) && result != x || v.Has(ir.NSW) && ir.SignExtend(result, v.Type.Bits()) != ir.SignExtend(x, operand.Bits())
	}
	return v.Has(ir.NoNaNs) && v.Type.IsFloat() && arith.Format(v.Type).IsNaN(result)
}

// refines reports whether a program that gave want may give got.
func refines(got, want outcome, t ir.Type) bool {
	format := arith.Format(t)
	switch {
	case want.poison || got.poison:
		return want.poison
	case !t.IsFloat() || got.bits == want.bits:
		return got.bits == want.bits
	case want.loose&ir.NoSignedZeros != 0 && (got.bits|want.bits)&^format.SignBit() == 0:
		return true
	case want.loose&ir.AllowReciprocal != 0 && max(got.bits, want.bits)-min(got.bits, want.bits) == 1:
		return true
	}
	return format.IsNaN(got.bits) && format.IsNaN(want.bits)
}

func resultOf(f *ir.Func) *ir.Value { return f.Entry().Terminator().Args[0] }

// checkInstance simplifies a function, and compares its results for random inputs.
func checkInstance(t *testing.T, rng *rand.Rand, f *ir.Func, s *Simplifier, table *ruleTable) {
	var inputs [24][]uint64
	var want [len(inputs)]outcome
	for i := range inputs {
		for _, p := range f.Params {
			inputs[i] = append(inputs[i], scalar(rng, p.Type))
		}
		want[i] = outcomeOf(f, resultOf(f), inputs[i])
	}
	var facts analysis.Set
	facts.Reset(f, nil)
	s.run(&facts, pick(rng, Values, KeepLegal), table)
	for i := range inputs {
		if got := outcomeOf(f, resultOf(f), inputs[i]); !refines(got, want[i], resultOf(f).Type) {
			t.Fatalf("for %#x the result is %+v, want %+v, in\n%s", inputs[i], got, want[i], text.WriteFunc(f))
		}
	}
}

// TestRules draws instances of the text of each rule on scalars. The rule must fire on some, and the pass must
// keep the meaning of all.
func TestRules(t *testing.T) {
	var s Simplifier
	for op := range ir.NumOps {
		if !op.Any(ir.ByElement) && op != ir.OpExpect {
			continue
		}
		for i, r := range rules[op] {
			t.Run(op.String()+" "+r.text, func(t *testing.T) {
				table, fired := rules, 0
				table[op] = slices.Clone(table[op])
				table[op][i].apply = func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
					result := r.apply(s, v, x, y)
					fired += int(arith.Bit(result != nil))
					return result
				}
				p, _ := parsePattern(r.text)
				rng := rand.New(rand.NewPCG(uint64(i), 1))
				for n := 0; n < instances || fired == 0 && n < 20*instances; n++ {
					if f := draw(rng, op, p); f != nil {
						checkInstance(t, rng, f, &s, &table)
					}
				}
				if fired == 0 {
					t.Error("the rule never fired")
				}
			})
		}
	}
}

const instances = 400

// TestImplies tries all pairs of comparisons of a 3-bit number with constants.
func TestImplies(t *testing.T) {
	f, typ := ir.NewModule(0).Constants, ir.Int(3)
	type test struct {
		p     ir.Predicate
		c     *ir.Value
		holds uint8 // for which numbers
	}
	var tests []test
	for _, p := range []ir.Predicate{ir.EQ, ir.NE, ir.ULT, ir.ULE, ir.UGT, ir.UGE, ir.SLT, ir.SLE, ir.SGT, ir.SGE} {
		for c := range uint64(8) {
			next := test{p: p, c: f.Const(typ, c)}
			for x := range uint64(8) {
				holds, _ := arith.Operation{Op: ir.OpICmp, Aux: uint64(p), Result: ir.I1, Operand: typ}.Eval(x, c, 0)
				next.holds |= uint8(holds) << x
			}
			tests = append(tests, next)
		}
	}
	for _, a := range tests {
		for _, b := range tests {
			got, want := implies(&condition{y: a.c, holds: a.p}, b.p, b.c), a.holds&^b.holds == 0
			if got && !want || !got && want && a.c != b.c && a.holds != 0 && b.holds != 0xff {
				t.Errorf("predicate %d with %d implies %d with %d: got %v", a.p, a.c.Aux, b.p, b.c.Aux, got)
			}
		}
	}
}
