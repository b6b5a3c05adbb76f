package text

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

func (p *parser) memoryInstruction(op ir.Op) *ir.Value {
	switch op {
	case ir.OpGEP:
		flags, indexed := p.flags(op), p.typ()
		p.expect(',')
		args := p.operandList()
		v := p.Emit(op, intake.ResultType(op, args), uint64(indexed), args...)
		v.Flags = flags
		return v
	case ir.OpAlloca:
		return p.alloca()
	case ir.OpFence:
		return p.Emit(op, ir.Void, p.synchronization().Aux())
	case ir.OpVAArg:
		list := p.typedValue()
		p.expect(',')
		return p.Emit(op, p.typ(), 0, list)
	}
	return p.access(op)
}

// access reads a load, a store or an atomic.
func (p *parser) access(op ir.Op) *ir.Value {
	isAtomic := op > ir.OpStore || p.acceptWord("atomic")
	flags, rmw := p.flags(op), 0
	var v *ir.Value
	switch op {
	case ir.OpLoad:
		t := p.typ()
		pointee := p.takePointee(t)
		p.expect(',')
		v = p.Emit(op, t, 0, p.typedValue())
		p.keepPointee(v, pointee)
	case ir.OpStore:
		x := p.typedValue()
		p.expect(',')
		v = p.Emit(op, ir.Void, 0, p.typedValue(), x)
	case ir.OpAtomicRMW:
		rmw = p.oneOf(rmwWords[:], "the operation of an atomicrmw")
		address, x := p.typedValue(), p.nextValue()
		v = p.Emit(op, x.Type, 0, address, x)
	default:
		address, expected, x := p.typedValue(), p.nextValue(), p.nextValue()
		v = p.Emit(op, p.CmpXchgType(x.Type), 0, address, expected, x)
	}
	var a ir.Access
	if isAtomic {
		a = p.synchronization()
	}
	if op == ir.OpCmpXchg {
		a.Failure = p.ordering()
	}
	if p.acceptComma() {
		p.expectWord("align")
		a.Align = p.alignment()
	} else {
		a.Align = p.DefaultAlign(v)
	}
	a.RMW = ir.RMW(rmw)
	v.Aux, v.Flags = a.Aux(), flags
	return v
}

func (p *parser) nextValue() *ir.Value {
	p.expect(',')
	return p.typedValue()
}

func (p *parser) synchronization() (a ir.Access) {
	if p.acceptWord("singlethread") {
		a.Scope = ir.SingleThread
	} else if p.acceptWord("syncscope") {
		p.expect('(')
		if start, name := p.offset(), p.quoted(); !intake.SetScope(&a, name) {
			p.failAt(start, "the scope %q is not supported", name)
		}
		p.expect(')')
	}
	a.Ordering = p.ordering()
	return a
}

func (p *parser) ordering() ir.Ordering {
	return ir.Ordering(p.oneOf(orderingWords[:], "an ordering, such as monotonic"))
}

func (p *parser) alloca() *ir.Value {
	p.acceptEither("inalloca", "swifterror")
	t, count, align, space := p.typ(), p.Const(ir.I32, 1), uint64(0), ir.Flat
	for p.acceptComma() {
		if p.acceptWord("align") {
			align = p.alignment()
		} else if p.acceptWord("addrspace") {
			space = p.space()
		} else {
			count = p.typedValue()
		}
	}
	return p.Alloca(t, count, align, space)
}
