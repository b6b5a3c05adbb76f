package nvptx

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/simtc/simtc/internal/initializer"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
)

type declaration uint8

const (
	undeclared declaration = iota
	declaring
	declared
)

// A declarer writes variables and prototypes, each before the first that refers to it.
type declarer struct {
	*Module
	text    []byte
	state   []declaration // by global
	version int
}

// declare declares a global, after those in its initializer. A chain of them can be long, so it keeps a stack.
func (d *declarer) declare(g *ir.Global) {
	type frame struct {
		*ir.Global
		image initializer.Image
		next  int
	}
	var stack []frame
	push := func(g *ir.Global) {
		switch d.state[g.Index] {
		case declaring:
			d.refuse(g, "PTX has no initializers that refer to each other in a cycle")
		case undeclared:
			d.state[g.Index], stack = declaring, append(stack, frame{Global: g, image: d.imageOf(g)})
		}
	}
	for push(g); len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.next < len(top.image.Pointers) {
			top.next++
			push(top.image.Pointers[top.next-1].Global)
			continue
		}
		if top.Kind == ir.Function {
			d.text = append(d.appendHeading(d.text, top.Func, d.names[top.Index]), ";\n"...)
		} else {
			d.variable(top.Global, top.image)
		}
		d.state[top.Index], stack = declared, stack[:len(stack)-1]
	}
}

func (d *declarer) imageOf(g *ir.Global) initializer.Image {
	if g.Kind != ir.Variable || g.Init == nil || initializer.IsZero(g) {
		return initializer.Image{}
	}
	return initializer.Of(d.Module.Module, g)
}

// linkage returns the directive, with a space after it.
func linkage(g *ir.Global, isDefined bool) string {
	switch {
	case !isDefined:
		return ".extern "
	case g.Linkage.IsLocal():
		return ""
	case g.Linkage == ir.External:
		return ".visible "
	}
	return ".weak "
}

// homeOf returns the space that a variable lies in: one that is declared generic is global.
func homeOf(g *ir.Global) ir.Space { return max(g.Type.Space(), ir.GlobalSpace) }

func (d *declarer) variable(g *ir.Global, image initializer.Image) {
	space, size := homeOf(g), d.Types.SizeOf(g.ValueType)
	switch {
	case space != ir.GlobalSpace && space != ir.Shared && space != ir.Constant:
		d.refuse(g, fmt.Sprintf("PTX has no variables in address space %d", space))
	case space == ir.Shared && g.Init != nil && !g.Init.IsUndef():
		d.refuse(g, "shared memory cannot be initialized")
	}
	unit, align := uint64(1), d.AlignOf(g)
	if len(image.Pointers) > 0 && size%8 == 0 && !slices.ContainsFunc(image.Pointers, func(p initializer.Pointer) bool { return p.Offset%8 != 0 }) {
		unit, align = 8, max(align, 8)
	}
	d.text = fmt.Appendf(d.text, "%s%s .align %d .u%d %s[", linkage(g, g.Init != nil), nvvm.StateSpace(space), align, 8*unit, d.names[g.Index])
	if size > 0 || g.Init != nil { // without a size, it is the dynamic shared memory
		d.text = strconv.AppendUint(d.text, max(size/unit, 1), 10)
	}
	d.text = append(d.text, ']')
	if len(image.Data) > 0 {
		d.initializer(g, image, unit)
	}
	d.text = append(d.text, ";\n"...)
}

func (d *declarer) initializer(g *ir.Global, image initializer.Image, unit uint64) {
	end, pointers := uint64(len(image.Data)), image.Pointers
	if len(pointers) == 0 {
		end = uint64(max(len(bytes.TrimRight(image.Data, "\x00")), 1))
	}
	d.text = append(slices.Grow(d.text, 4*int(end)), " = {"...)
	for at := uint64(0); at < end; at += unit {
		switch {
		case len(pointers) > 0 && at >= pointers[0].Offset && unit == 8:
			d.pointer(g, pointers[0])
			pointers = pointers[1:]
		case len(pointers) > 0 && at >= pointers[0].Offset: // a mask picks one byte
			d.version, d.text = max(d.version, 71), fmt.Appendf(d.text, "%#x(", uint64(0xff)<<(8*(at-pointers[0].Offset)))
			d.pointer(g, pointers[0])
			if d.text = append(d.text, ')'); at == pointers[0].Offset+7 {
				pointers = pointers[1:]
			}
		case unit == 8:
			d.text = strconv.AppendUint(d.text, binary.LittleEndian.Uint64(image.Data[at:]), 10)
		default:
			d.text = strconv.AppendUint(d.text, uint64(image.Data[at]), 10)
		}
		d.text = append(d.text, ',')
	}
	d.text[len(d.text)-1] = '}'
}

func (d *declarer) pointer(in *ir.Global, p initializer.Pointer) {
	name := d.names[p.Global.Index]
	if p.Global.Kind == ir.Variable && p.Space == ir.Flat {
		name = "generic(" + name + ")"
	}
	if homeOf(p.Global) == ir.Shared {
		d.refuse(in, "an initializer cannot hold an address in shared memory")
	}
	if d.text = append(d.text, name...); p.Addend != 0 {
		d.text = fmt.Appendf(d.text, "+%d", p.Addend)
	}
}

// aliases declares the aliases that other modules can name, and returns the directives that define them.
func (d *declarer) aliases() (text []byte) {
	for _, g := range d.Globals {
		if g.Kind != ir.Alias || g.Linkage.IsLocal() {
			continue
		}
		aliasee := d.resolve(g)
		if aliasee.Kind != ir.Function || aliasee.Func.IsKernel() || len(aliasee.Func.Blocks) == 0 {
			d.refuse(g, "PTX has aliases only of device functions")
		}
		d.text = append(d.appendHeading(d.text, aliasee.Func, d.names[g.Index]), ";\n"...)
		text = fmt.Appendf(text, ".alias %s, %s;\n", d.names[g.Index], d.names[aliasee.Index])
	}
	return text
}
