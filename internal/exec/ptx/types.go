package ptx

import (
	"slices"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/softfloat"
)

// A typ is a fundamental type: one element, or two that are packed.
type typ struct {
	kind  kind
	bits  int // of an element
	count int
}

// A kind is one bit, so that a sum of them is a set.
type kind uint8

const (
	predicate kind = 1 << iota
	untyped
	unsigned
	signed
	float
	bfloat
	tensorFloat

	integers = unsigned | signed
	floats   = float | bfloat
	anyData  = untyped | integers | floats
)

var (
	pred = typ{predicate, 1, 1}
	u32  = typ{unsigned, 32, 1}
	u64  = typ{unsigned, 64, 1}
	f32  = typ{float, 32, 1}
)

var typeNames = [...]struct {
	name string
	typ
}{
	{"pred", typ{predicate, 1, 1}},
	{"b8", typ{untyped, 8, 1}}, {"b16", typ{untyped, 16, 1}}, {"b32", typ{untyped, 32, 1}}, {"b64", typ{untyped, 64, 1}},
	{"u8", typ{unsigned, 8, 1}}, {"u16", typ{unsigned, 16, 1}}, {"u32", typ{unsigned, 32, 1}}, {"u64", typ{unsigned, 64, 1}},
	{"s8", typ{signed, 8, 1}}, {"s16", typ{signed, 16, 1}}, {"s32", typ{signed, 32, 1}}, {"s64", typ{signed, 64, 1}},
	{"f16", typ{float, 16, 1}}, {"f32", typ{float, 32, 1}}, {"f64", typ{float, 64, 1}}, {"bf16", typ{bfloat, 16, 1}},
	{"f16x2", typ{float, 16, 2}}, {"f32x2", typ{float, 32, 2}}, {"bf16x2", typ{bfloat, 16, 2}},
	{"u16x2", typ{unsigned, 16, 2}}, {"s16x2", typ{signed, 16, 2}}, {"tf32", typ{tensorFloat, 32, 1}},
}

func typeNamed(name string) (typ, bool) {
	for _, t := range typeNames {
		if t.name == name {
			return t.typ, true
		}
	}
	return typ{}, false
}

func spaceNamed(name string) (space, bool) {
	switch name {
	case "shared::cta":
		return inShared, true
	case "param::entry", "param::func":
		return inParam, true
	}
	i := slices.Index([]string{"global", "const", "shared", "local", "param", "reg"}, name)
	return space(i + 1), i >= 0
}

func (t typ) is(kinds kind) bool { return t.kind&kinds != 0 }
func (t typ) bytes() uint64      { return uint64(t.bits * t.count / 8) }
func (t typ) mask() uint64       { return 1<<(t.bits*t.count) - 1 }
func (t typ) elem() typ          { return typ{t.kind, t.bits, 1} }

// at returns element i of packed bits.
func (t typ) at(x uint64, i int) uint64 { return x >> (i * t.bits) & t.elem().mask() }

// extend gives an element 64 bits.
func (t typ) extend(x uint64) uint64 {
	if t.kind == signed {
		return uint64(ir.SignExtend(x, t.bits))
	}
	return x
}

// scalar returns the type of an element in the IR.
func (t typ) scalar() ir.Type {
	switch {
	case t.kind == bfloat:
		return ir.BF16
	case t.is(float | tensorFloat):
		return [...]ir.Type{ir.F16, ir.F32, ir.F64}[t.bits/32]
	}
	return ir.Int(t.bits)
}

func (t typ) format() softfloat.Format { return arith.Format(t.scalar()) }
