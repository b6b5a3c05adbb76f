package bitcode

import (
	"encoding/binary"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// The records of constants.
const (
	setType           = 1
	nullConstant      = 2
	undefConstant     = 3
	integerConstant   = 4
	wideConstant      = 5
	floatConstant     = 6
	aggregateConstant = 7
	stringConstant    = 8
	cStringConstant   = 9
	binaryExpression  = 10
	castExpression    = 11
	oldGEPExpression  = 12
	selectExpression  = 13
	extractExpression = 14
	insertExpression  = 15
	compareExpression = 17
	inBoundsGEP       = 20
	dataConstant      = 22
	asmUntil12        = 23
	oldInRangeGEP     = 24
	poisonConstant    = 26
	asmUntil13        = 28
	asmConstant       = 30
	inRangeGEP        = 31
	gepExpression     = 32
)

// A slot holds the value with some id. Constants belong to a function, so each that uses one of the
// module's makes its own.
type slot struct {
	value    *ir.Value
	owner    *ir.Func
	constant *constant // nil for a global, a parameter or an instruction
}

type constant struct {
	record
	typ    uint64
	weight treeWeight
}

func (f *File) noteConstants() {
	typ := ^uint64(0) // i32, until one is set
	f.records(constantsBlock, func(r *record) {
		if r.code == setType {
			typ = f.operand(r)
			return
		}
		c := f.constants.New()
		c.record, c.typ = f.keep(r), typ
		f.values = append(f.values, slot{constant: c})
	})
}

// constant returns the function in hand's copy of a constant, or of the address of a global.
func (f *File) constant(id uint64) *ir.Value {
	s := element(f, f.values, id, "value")
	switch {
	case s.owner == f.build.Func:
	case id < uint64(len(f.symbols)):
		if f.intrinsic(&f.symbols[id]).IsKnown() {
			f.fail("@%s is an intrinsic, and has no address", f.symbols[id].name)
		}
		s.value, s.owner = f.build.Address(f.global(&f.symbols[id])), f.build.Func
	default:
		f.depth++
		f.check(s.constant != nil && f.depth <= ir.MaxNesting, "a constant contains itself or an instruction, or is nested too deeply")
		s.constant.weight = treeWeight{}
		s.value = f.makeConstant(s.constant)
		s.owner = f.build.Func
		f.depth--
	}
	return s.value
}

// part consumes the id of a constant that is a part of c.
func (f *File) part(c *constant, r *record) *ir.Value {
	id := f.operand(r)
	v, weight := f.constant(id), treeWeight{}
	if inner := f.values[id].constant; inner != nil {
		weight = inner.weight
	}
	f.addBranch(&c.weight, weight)
	return v
}

func (f *File) makeConstant(c *constant) *ir.Value {
	b, r, t := &f.build, c.record, ir.I32
	if c.typ != ^uint64(0) {
		t = f.typ(c.typ)
	}
	switch r.code {
	case nullConstant:
		return b.Zero(t)
	case undefConstant:
		return b.Undef(t)
	case poisonConstant:
		return b.Poison(t)
	case integerConstant, wideConstant, floatConstant:
		f.check(t.Bits() > 0 && !t.IsPointer() && t.IsInt() == (r.code != floatConstant) && len(r.ops) > 0, "a number has a wrong type")
		return b.Splat(t, f.number(t.Elem(), r.ops))
	case aggregateConstant:
		elems := make([]*ir.Value, len(r.ops))
		for i := range elems {
			elems[i] = f.part(c, &r)
		}
		f.check(len(elems) > 0, "an aggregate is empty")
		return b.NewValue(ir.OpAggregate, t, 0, elems...)
	case stringConstant, cStringConstant, dataConstant:
		return f.sequence(t, &r)
	case asmUntil12, asmUntil13, asmConstant:
		if r.code == asmConstant {
			f.operand(&r)
		}
		flags := f.operand(&r)
		return b.Asm(t, &ir.InlineAsm{SideEffects: flags&1 != 0, AlignStack: flags&2 != 0, Text: stringOf(f.operands(&r)), Constraints: stringOf(f.operands(&r))})
	}
	v := f.expression(c, t, &r)
	f.check(v.Type == t, "a constant expression has a wrong type")
	return v
}

func (f *File) number(t ir.Type, ops []uint64) *ir.Value {
	if t.Bits() <= 64 {
		if t.IsInt() {
			return f.build.Const(t, signed(ops[0]))
		}
		return f.build.Const(t, ops[0])
	}
	words := make([]uint64, (t.Bits()+63)/64)
	copy(words, ops)
	if t.IsInt() {
		for i := range words {
			words[i] = signed(words[i])
		}
	} else if t.Bits() == 80 { // the sign and the exponent come first
		words[0], words[1] = words[0]<<16|words[1]&0xffff, words[0]>>48
	}
	return f.build.Wide(t, words)
}

// sequence makes an array or a vector of numbers.
func (f *File) sequence(t ir.Type, r *record) *ir.Value {
	types, count := &f.Module.Types, len(r.ops)
	if r.code == cStringConstant {
		count++
	}
	f.check((t.IsVector() || t.Kind() == ir.KindArray) && types.NumElems(t) == count && intake.IsDataElement(types.ElemAt(t, 0)), "data has a wrong type")
	elem := types.ElemAt(t, 0)
	if t.IsVector() {
		elems := make([]*ir.Value, count)
		for i := range elems {
			elems[i] = f.build.Const(elem, r.optional())
		}
		return f.build.NewValue(ir.OpAggregate, t, 0, elems...)
	}
	size := elem.Bits() / 8
	data := make([]byte, count*size+8)
	for i, n := range r.ops {
		binary.LittleEndian.PutUint64(data[i*size:], n&elem.Mask())
	}
	return f.build.Data(t, data[:count*size])
}

func (f *File) expression(c *constant, t ir.Type, r *record) *ir.Value {
	b := &f.build
	switch r.code {
	case binaryExpression:
		op, x, y := f.binaryOp(f.operand(r), t), f.part(c, r), f.part(c, r)
		return b.Expression(op, t, 0, flagsOf(op, r.optional()), x, y)
	case castExpression:
		op, _ := f.castOp(f.operand(r)), f.operand(r)
		return b.Expression(op, t, 0, 0, f.part(c, r))
	case selectExpression:
		return b.Expression(ir.OpSelect, t, 0, 0, f.part(c, r), f.part(c, r), f.part(c, r))
	case extractExpression:
		_, vector, _, index := f.operand(r), f.part(c, r), f.operand(r), f.part(c, r)
		return b.Expression(ir.OpExtractElement, t, 0, 0, vector, index)
	case insertExpression:
		vector, member, _, index := f.part(c, r), f.part(c, r), f.operand(r), f.part(c, r)
		return b.Expression(ir.OpInsertElement, t, 0, 0, vector, member, index)
	case compareExpression:
		_, x, y := f.operand(r), f.part(c, r), f.part(c, r)
		op, predicate := f.comparison(r)
		return b.Expression(op, t, predicate, 0, x, y)
	case oldGEPExpression, inBoundsGEP, oldInRangeGEP, inRangeGEP, gepExpression:
		indexed, flags := f.typ(f.operand(r)), uint64(0)
		switch r.code {
		case inBoundsGEP:
			flags = 1
		case oldInRangeGEP:
			flags = f.operand(r) & 1
		case gepExpression:
			flags = f.operand(r)
		case inRangeGEP:
			flags = f.operand(r)
			f.bounds(r, f.operand(r))
		}
		var args []*ir.Value
		for len(args) == 0 || len(r.ops) > 0 {
			f.operand(r) // its type
			args = append(args, f.part(c, r))
		}
		return b.Expression(ir.OpGEP, t, uint64(indexed), flagsOf(ir.OpGEP, flags), args...)
	}
	f.fail("the constant with code %d is not supported", r.code)
	return nil
}
