// Package initializer lays the initial value of a global variable out as bytes, for the back ends.
package initializer

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// MaxBytes is the size of the largest variable that is not all zero.
const MaxBytes = 1 << 30

// An Image is the bytes of a variable, with zeros in the place of the addresses that a loader fills in.
type Image struct {
	Data     []byte
	Pointers []Pointer
}

// A Pointer is the eight-byte address of a global plus a constant, somewhere in an Image.
type Pointer struct {
	Offset uint64
	Global *ir.Global
	Addend int64
	Space  ir.Space // to which it is cast
}

// IsZero reports whether a variable needs no image.
func IsZero(g *ir.Global) bool { return g.Init.Op == ir.OpZero || g.Init.IsUndef() || g.Init.Is(0) }

// Of returns the image of a variable. Like a pass, it panics with an *ir.Error if there can be none.
func Of(m *ir.Module, g *ir.Global) Image {
	w := writer{module: m, global: g}
	size := m.Types.SizeOf(g.ValueType)
	if size > MaxBytes {
		panic(m.Source.Errorf(g.Pos, "@%s is larger than the limit of %d bytes", g.Name, MaxBytes))
	}
	w.Data = make([]byte, size)
	w.write(g.Init, 0)
	return w.Image
}

// Target returns the address that an alias stands for.
func Target(m *ir.Module, alias *ir.Global) Pointer {
	return (&writer{module: m, global: alias}).evaluate(alias.Init)
}

type writer struct {
	Image
	module *ir.Module
	global *ir.Global
}

// write puts a constant at a position in bits, as the elements of a vector need.
func (w *writer) write(c *ir.Value, at uint64) {
	switch {
	case c.Op == ir.OpZero || c.IsUndef():
	case c.Op == ir.OpData:
		copy(w.Data[at/8:], c.Notes.Data)
	case c.Op == ir.OpWideConst:
		for i, limb := range c.Args {
			w.put(limb.Aux, at+64*uint64(i), min(64, c.Type.Bits()-64*i))
		}
	case c.Op == ir.OpAggregate:
		for i, element := range c.Args {
			if c.Type.IsVector() {
				w.write(element, at+uint64(i*c.Type.Bits()))
			} else {
				w.write(element, at+8*w.module.Types.OffsetOf(c.Type, i))
			}
		}
	default:
		p := w.evaluate(c)
		if p.Offset = at / 8; p.Global == nil {
			w.put(uint64(p.Addend), at, c.Type.Bits())
		} else if w.Pointers = append(w.Pointers, p); c.Type.Bits() != 64 {
			w.refuse()
		}
	}
}

func (w *writer) put(bits, at uint64, width int) {
	for ; width > 0; bits, at, width = bits>>8, at+8, width-8 {
		piece := (bits & (1<<min(width, 8) - 1)) << (at % 8)
		if w.Data[at/8] |= byte(piece); piece > 0xff {
			w.Data[at/8+1] |= byte(piece >> 8)
		}
	}
}

// evaluate returns a scalar constant as an address, or as a number if it has no Global.
func (w *writer) evaluate(c *ir.Value) Pointer {
	switch {
	case c.Type.IsVector() || c.Type.Bits() > 64:
		w.refuse()
	case c.Op == ir.OpConst || c.IsUndef():
		return Pointer{Addend: int64(c.Aux)}
	case c.Op == ir.OpGlobal:
		if g := w.module.Globals[c.Aux]; g.Kind != ir.Alias {
			return Pointer{Global: g, Space: c.Type.Space()}
		}
		return w.evaluate(w.module.Globals[c.Aux].Init)
	}
	p := w.evaluate(c.Args[0])
	switch c.Op {
	case ir.OpGEP:
		for step := range analysis.Steps(&w.module.Types, c) {
			if p.Addend += step.Offset; step.Index != nil {
				p.Addend += step.Scale * ir.SignExtend(w.number(step.Index), step.Index.Type.Bits())
			}
		}
	case ir.OpAddrSpaceCast:
		p.Space = c.Type.Space()
		if p.Global == nil && c.Type.Bits() != c.Args[0].Type.Bits() {
			if uint64(p.Addend) != nullOf(c.Args[0].Type) {
				w.refuse() // the apertures are not known before a launch
			}
			p.Addend = int64(nullOf(c.Type))
		}
	case ir.OpBitcast, ir.OpPtrToInt, ir.OpIntToPtr:
		if p.Global != nil && c.Type.Bits() < c.Args[0].Type.Bits() {
			w.refuse()
		}
	default:
		p = w.compute(c, p)
	}
	if p.Global == nil {
		p.Addend &= int64(c.Type.Mask())
	}
	return p
}

func (w *writer) number(c *ir.Value) uint64 {
	p := w.evaluate(c)
	if p.Global != nil {
		w.refuse()
	}
	return uint64(p.Addend)
}

// nullOf returns what a flat null pointer is cast to (AMDGPUUsage, "Address Spaces").
func nullOf(pointer ir.Type) uint64 {
	if space := pointer.Space(); pointer.Bits() == 32 && (space == ir.Shared || space == ir.Region || space == ir.Private) {
		return pointer.Mask()
	}
	return 0
}

func (w *writer) compute(c *ir.Value, first Pointer) Pointer {
	args := [3]uint64{uint64(first.Addend) & c.Args[0].Type.Mask()}
	for i, arg := range c.Args[1:] {
		args[1+i] = w.number(arg)
	}
	operation := arith.Of(w.module.Constants, c)
	bits, ok := operation.Eval(args[0], args[1], args[2])
	if !ok || first.Global != nil && c.Op != ir.OpAdd && c.Op != ir.OpSub {
		w.refuse()
	}
	first.Addend = int64(bits)
	return first
}

func (w *writer) refuse() {
	panic(w.module.Source.Errorf(w.global.Pos, "the initializer of @%s has an expression that no loader can compute", w.global.Name))
}
