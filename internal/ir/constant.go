package ir

import (
	"encoding/binary"
	"math"
)

// Const returns the scalar constant of at most 64 bits with these bits. Equal ones are the same value.
func (f *Func) Const(t Type, bits uint64) *Value { return f.leaf(OpConst, t, bits&t.Mask()) }

// Bool returns true or false.
func (f *Func) Bool(b bool) *Value {
	if b {
		return f.Const(I1, 1)
	}
	return f.Const(I1, 0)
}

// Float32 returns a float constant.
func (f *Func) Float32(x float32) *Value { return f.Const(F32, uint64(math.Float32bits(x))) }

// Float64 returns a double constant.
func (f *Func) Float64(x float64) *Value { return f.Const(F64, math.Float64bits(x)) }

// Zero returns the constant of any type whose bits are all zero.
func (f *Func) Zero(t Type) *Value {
	if t.IsVector() || t.Bits() == 0 || t.Bits() > 64 {
		return f.leaf(OpZero, t, 0)
	}
	return f.Const(t, 0)
}

// Undef returns undef.
func (f *Func) Undef(t Type) *Value { return f.leaf(OpUndef, t, 0) }

// Poison returns poison.
func (f *Func) Poison(t Type) *Value { return f.leaf(OpPoison, t, 0) }

// Address returns the address of a global.
func (f *Func) Address(g *Global) *Value { return f.leaf(OpGlobal, g.Type, uint64(g.Index)) }

// Splat returns the constant vector whose elements are all c, or c itself if t is no vector.
func (f *Func) Splat(t Type, c *Value) *Value {
	if !t.IsVector() {
		return c
	}
	elems := make([]*Value, t.Lanes())
	for i := range elems {
		elems[i] = c
	}
	return f.NewValue(OpAggregate, t, 0, elems...)
}

// Element returns field or element i of a constant aggregate or vector, and nil for an expression.
func (f *Func) Element(c *Value, i int) *Value {
	t := f.Module.Types.ElemAt(c.Type, i)
	switch c.Op {
	case OpAggregate:
		return c.Args[i]
	case OpZero:
		return f.Zero(t)
	case OpUndef, OpPoison:
		return f.leaf(c.Op, t, 0)
	case OpData:
		var word [8]byte
		size := t.Bits() / 8
		copy(word[:size], c.Notes.Data[i*size:])
		return f.Const(t, binary.LittleEndian.Uint64(word[:]))
	}
	return nil
}

// Import returns f's own copy of a constant that belongs to another function of the module.
func (f *Func) Import(c *Value) *Value {
	if len(c.Args) == 0 && c.Notes == nil {
		return f.leaf(c.Op, c.Type, c.Aux)
	}
	args := make([]*Value, len(c.Args))
	for i, arg := range c.Args {
		args[i] = f.Import(arg)
	}
	own := f.NewValue(c.Op, c.Type, c.Aux, args...)
	own.Flags, own.Notes = c.Flags, c.Notes
	return own
}

// A constantTable finds the constants that have no arguments. It is open-addressed and at most half full.
type constantTable struct {
	slots []*Value
	count int
}

func (f *Func) leaf(op Op, t Type, aux uint64) *Value {
	table := &f.constants
	if 2*table.count >= len(table.slots) {
		table.rehash(max(4*len(table.slots), 32))
	}
	slot := table.find(op, t, aux)
	if *slot == nil {
		*slot = f.NewValue(op, t, aux)
		table.count++
	}
	return *slot
}

func (t *constantTable) find(op Op, typ Type, aux uint64) **Value {
	const golden = 0x9e3779b97f4a7c15
	hash := (aux ^ aux>>32 ^ uint64(typ)<<17 ^ uint64(op)<<13) * golden >> 32
	for mask := uint64(len(t.slots) - 1); ; hash++ {
		slot := &t.slots[hash&mask]
		if c := *slot; c == nil || c.Aux == aux && c.Type == typ && c.Op == op {
			return slot
		}
	}
}

// renumber gives addresses the indices that their globals have now.
func (t *constantTable) renumber(old []*Global) {
	changed := false
	for _, c := range t.slots {
		if c != nil && c.Op == OpGlobal && c.Aux != uint64(old[c.Aux].Index) {
			c.Aux, changed = uint64(old[c.Aux].Index), true
		}
	}
	if changed {
		t.rehash(len(t.slots))
	}
}

func (t *constantTable) rehash(size int) {
	old := t.slots
	t.slots = make([]*Value, size)
	for _, c := range old {
		if c != nil {
			*t.find(c.Op, c.Type, c.Aux) = c
		}
	}
}
