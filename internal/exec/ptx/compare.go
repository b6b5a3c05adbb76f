package ptx

import (
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// comparison takes the modifiers that say how elements of a type are compared.
func (o *opcode) comparison(t typ) formula {
	c := arith.Operation{Op: ir.OpICmp, Result: ir.I1, Operand: t.scalar()}
	if t.is(floats) { // in the order of ir.Predicate
		c.Op = ir.OpFCmp
		c.Aux = 1 + uint64(o.need("eq", "gt", "ge", "lt", "le", "ne", "num", "nan", "equ", "gtu", "geu", "ltu", "leu", "neu"))
		c.Flush = choose(o.has("ftz"), arith.FlushOperands, 0)
	} else if i := o.oneOf("hi", "hs", "lo", "ls"); i >= 0 {
		c.Aux = uint64(ir.UGT) + uint64(i)
	} else {
		c.Aux = 1 + uint64(o.need("eq", "gt", "ge", "lt", "le", "ne")) + uint64(choose(t.kind == signed, ir.SignedOrder, 0))
	}
	return formulaOf(c)
}

func (o *opcode) compare() {
	to := pred
	if o.base == "set" {
		to = o.nextType(integers | floats)
	}
	t := o.nextType(anyData)
	holds, combine, from := o.comparison(t), like(ir.OpOr, pred), []typ{t, t}
	if i := o.oneOf("and", "or", "xor"); i >= 0 {
		combine, from = like(ir.OpAnd+ir.Op(i), pred), append(from, pred)
	}
	first := func(a, b, c, _ uint64) uint64 { return combine(holds(t.at(a, 0), t.at(b, 0), 0, 0), c, 0, 0) }
	second := func(a, b, c, _ uint64) uint64 { return combine(holds(a, b, 0, 0)^1, c, 0, 0) }
	if t.count == 2 {
		second = func(a, b, c, _ uint64) uint64 { return first(t.at(a, 1), t.at(b, 1), c, 0) }
	}
	if to != pred {
		width := to.bits * to.count / t.count
		truth := uint64(1)<<width - 1
		if to.is(floats) {
			truth = to.format().One()
		}
		o.computes(func(a, b, c, _ uint64) uint64 { return first(a, b, c, 0)*truth | second(a, b, c, 0)*truth<<width }, to, from...)
		return
	}
	o.takes(pred, from...)
	o.slots[0].andPredicate = true
	o.run = func(w *Warp, in *instruction, lanes exec.Mask) {
		var x [3]uint64
		for lane := range lanes.Lanes {
			for i, source := range in.sources {
				x[i] = w.frame.get(source, lane)
			}
			if w.frame.set(in.results[0], lane, first(x[0], x[1], x[2], 0)); in.results[1].register != sinkRegister {
				w.frame.set(in.results[1], lane, second(x[0], x[1], x[2], 0))
			}
		}
	}
}

func (o *opcode) selection() {
	t := o.nextType(anyData)
	if o.base == "selp" {
		o.computes(func(a, b, c, _ uint64) uint64 { return choose(c != 0, a, b) }, t, t, t, pred)
		return
	}
	by := o.nextType(signed | float)
	o.modifiers = append(o.modifiers, "ge")
	holds := o.comparison(by)
	o.computes(func(a, b, c, _ uint64) uint64 { return choose(holds(c, 0, 0, 0) != 0, a, b) }, t, t, t, by)
}
