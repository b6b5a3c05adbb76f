// Package stride steps from one row of a matrix to the next by an addition.
//
// An unrolled loop that walks down a column multiplies again for each row, and extends and scales each index:
//
//	%p0 = %a + 4·sext((%i + 0)·%n + %j)          %p0 = %a + 4·sext(%i·%n + %j)
//	%p1 = %a + 4·sext((%i + 1)·%n + %j)    =>    %s  = 4·sext(%n)
//	%p2 = %a + 4·sext((%i + 2)·%n + %j)          %p1 = %p0 + %s;  %p2 = %p1 + %s
//
// Each product, each product plus a value, and each address made from those is described by its variables and
// its constants. A table remembers the last one with the same variables; if that dominates, the new one is
// computed from it. Addresses need flags that rule out wrapping. The input is legal IR, and the cost is linear.
package stride

import (
	"math/bits"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

// A Reducer holds one worker's scratch memory. The zero Reducer is ready.
type Reducer struct {
	set     *analysis.Set
	b       ir.Builder
	forms   []form
	formOf  []int32     // by value; 0 if it has none
	latest  []int32     // by the hash of the variables
	served  []*ir.Value // the instructions behind the integers that others were computed from
	changed bool
}

// variables are what two forms must share. Those that a form lacks are nil.
type variables struct {
	x, y, addend, base *ir.Value
	size               uint64
}

// A form describes a value as (x+a)·(y+b) + addend, or an address as base + size·sext of that.
type form struct {
	variables
	a, b    int64
	factors [2]*ir.Value // x+a and y+b
	isExact bool         // no step wraps as a signed number, unless the value is poison

	value *ir.Value    // that now computes it
	block *ir.Block    // from where on it can serve
	parts [2]*ir.Value // the instructions whose flags could make it poison, beside the factors
	step  step         // by which it was reached
}

// A step is count·factor, as an offset if the form is an address.
type step struct {
	count         int64
	factor, value *ir.Value
}

// Run reduces a function.
func (r *Reducer) Run(s *analysis.Set) {
	f, products := s.Func, 0
	for _, block := range f.Blocks {
		for _, v := range block.Values {
			if v.Op == ir.OpMul {
				products++
			}
		}
	}
	if products < 2 {
		return
	}
	r.set, r.changed, r.forms = s, false, append(r.forms[:0], form{})
	r.formOf, r.latest = slab.Zeroed(r.formOf, f.NumValues()), slab.Zeroed(r.latest, 16<<bits.Len(uint(products)))
	for _, block := range s.Dominators().Preorder() {
		for _, v := range r.b.Begin(block) {
			r.visit(v)
		}
	}
	// Such an integer may have been poison where nothing depended on it.
	for _, v := range r.served {
		if v != nil && (v.Op == ir.OpAdd || v.Op == ir.OpMul) {
			v.Flags = 0
		}
	}
	if r.served = r.served[:0]; r.changed {
		f.Sweep()
	}
}

// visit leaves v's arguments as they were, since forms are found by the values of the input.
func (r *Reducer) visit(v *ir.Value) {
	r.b.Pos = v.Pos
	if v.Op == ir.OpLoad || v.Op == ir.OpStore {
		r.noteAccess(v.Args[0])
	} else if f, ok := r.describe(v); ok {
		f.value, f.block = v, r.b.Block
		if earlier := &r.forms[*r.slot(&f)]; earlier.variables == f.variables && r.isNear(earlier.block) {
			r.reduce(&f, earlier)
		}
		r.formOf[v.ID], r.forms = int32(len(r.forms)), append(slab.Grown(r.forms, 1), f)
		if f.base == nil {
			*r.slot(&f) = r.formOf[v.ID]
		}
		if f.value != v {
			v.ReplaceWith(f.value)
			return
		}
	}
	r.b.Keep(v)
}

// noteAccess lets an address serve others. Having been accessed, it is not poison.
func (r *Reducer) noteAccess(p *ir.Value) {
	if p.Op == ir.OpGEP && p.Args[1].Op == ir.OpConst {
		p = p.Args[0]
	}
	if i := r.formOf[p.ID]; i != 0 {
		r.forms[i].block, *r.slot(&r.forms[i]) = r.b.Block, i
	}
}

// isNear reports whether a value from a block is available, without being kept alive through a loop.
func (r *Reducer) isNear(block *ir.Block) bool {
	here := r.b.Block
	return block == here || r.set.Dominators().Dominates(block, here) && r.set.Cycles().Of(block) == r.set.Cycles().Of(here)
}

func (r *Reducer) slot(f *form) *int32 {
	hash := f.size
	for _, v := range [...]*ir.Value{f.x, f.y, f.addend, f.base} {
		if v != nil {
			hash = (hash + uint64(v.ID)) * 0x9e3779b97f4a7c15
		}
	}
	return &r.latest[hash>>32&uint64(len(r.latest)-1)]
}

// reduce computes f from an earlier form, if they differ in one constant and that pays.
func (r *Reducer) reduce(f, earlier *form) {
	by := step{count: f.a - earlier.a, factor: f.factors[1]}
	if by.count == 0 {
		by = step{count: f.b - earlier.b, factor: f.factors[0]}
	} else if f.b != earlier.b {
		return
	}
	size := uint64(max(by.count, -by.count))
	if size == 0 || f.base == nil && (size&(size-1) != 0 || f.y == nil) {
		return
	}
	if f.step = earlier.step; f.step.count != by.count || f.step.factor != by.factor {
		by.value = r.stepValue(f, by)
		f.step = by
	}
	switch r.changed = true; {
	case f.base != nil:
		f.value = r.b.PtrAdd(earlier.value, f.step.value, 0)
		return
	case by.count < 0:
		f.value = r.b.Op(ir.OpSub, earlier.value, f.step.value)
	default:
		f.value = r.b.Op(ir.OpAdd, earlier.value, f.step.value)
	}
	r.served = append(r.served, earlier.parts[0], earlier.parts[1], earlier.factors[0], earlier.factors[1])
}

func (r *Reducer) stepValue(f *form, by step) *ir.Value {
	value, scale := by.factor, uint64(max(by.count, -by.count))
	if f.base != nil {
		value, scale = r.b.Cast(ir.OpSExt, value, ir.I64), uint64(by.count)*f.size
	}
	switch {
	case scale == 1:
		return value
	case scale&(scale-1) == 0 && bits.Len64(scale) <= value.Type.Bits():
		return r.b.OpConst(ir.OpShl, value, uint64(bits.Len64(scale)-1))
	}
	return r.b.OpConst(ir.OpMul, value, scale)
}
