package randkernel

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/softfloat"
)

type kind uint8

const (
	integer kind = iota
	float
	pointer // to a slice of the thread's own, aligned to 16 bytes
)

// A typ is a scalar, or a vector if it has lanes. The bits of a pointer are its address space.
type typ struct {
	kind        kind
	bits, lanes int
}

var (
	i1, i32, i64 = typ{bits: 1}, typ{bits: 32}, typ{bits: 64}
)

const flat, global, shared, private = 0, 1, 3, 5

func (t typ) String() string {
	switch {
	case t.lanes > 0:
		return fmt.Sprintf("<%d x %v>", t.lanes, t.element())
	case t.kind == float:
		return [...]string{"half", "float", "double"}[t.bits/32]
	case t.kind == integer:
		return "i" + itoa(t.bits)
	case t.bits == flat:
		return "ptr"
	}
	return fmt.Sprintf("ptr addrspace(%d)", t.bits)
}

// suffix is the type as the name of an intrinsic spells it.
func (t typ) suffix() string {
	name := string("ifp"[t.kind]) + itoa(t.bits)
	if t.lanes > 0 {
		return "v" + itoa(t.lanes) + name
	}
	return name
}

func (t typ) element() typ            { return typ{t.kind, t.bits, 0} }
func (t typ) withBits(bits int) typ   { return typ{integer, bits, t.lanes} }
func (t typ) withLanes(lanes int) typ { return typ{t.kind, t.bits, lanes} }
func (t typ) totalBits() int          { return t.bits * max(t.lanes, 1) }

// splat spells a constant with that text in each element.
func (t typ) splat(element string) string {
	if t.lanes > 0 {
		return fmt.Sprintf("splat (%v %s)", t.element(), element)
	}
	return element
}

// anyType returns an integer or floating-point type of those that the kernel uses.
func (g *generator) anyType() typ { return pick(g, g.types) }

func (g *generator) newType() typ {
	t := typ{bits: pick(g, []int{1, 8, 16, 32, 32, 64, 64})}
	switch {
	case g.chance(30):
		t = typ{kind: float, bits: pick(g, []int{16, 32, 32, 64})}
	case g.chance(15):
		t.bits = pick(g, []int{2, 4, 7, 12, 24, 31, 33, 48, 63, 65, 96, 128})
	}
	if g.chance(25) && t.bits <= 64 {
		t.lanes = pick(g, []int{1, 2, 2, 2, 3, 4, 4, 5, 8})
	}
	return t
}

// constant returns a random constant that is no NaN.
func (g *generator) constant(t typ) *variable {
	if t.kind == pointer {
		return &variable{typ: t, initial: g.slice(t)}
	}
	text := t.splat(g.scalar(t))
	if t.lanes > 0 && g.chance(60) {
		elements := make([]string, t.lanes)
		for i := range elements {
			elements[i] = t.element().String() + " " + g.scalar(t)
		}
		text = "<" + strings.Join(elements, ", ") + ">"
	}
	return &variable{typ: t, initial: text, uniform: true}
}

func (g *generator) scalar(t typ) string {
	if t.kind == integer {
		unused := 64 - min(t.bits, 64)
		return strconv.FormatInt(int64(interesting(g.Rand, t.bits)<<unused)>>unused, 10)
	}
	x := pick(g, []float64{0, 0.5, 1, 1, 2, 4, 1 / (2 * math.Pi), math.Inf(1), float64(g.IntN(100)), g.Float64(), math.Ldexp(g.Float64(), g.IntN(60)-30)})
	x = math.Copysign(x, g.Float64()-0.3)
	switch t.bits {
	case 16:
		return fmt.Sprintf("0xH%04X", softfloat.Half.From(x))
	case 32:
		x = float64(float32(x))
	}
	return fmt.Sprintf("0x%016X", math.Float64bits(x))
}
