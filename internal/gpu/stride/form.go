package stride

import "github.com/simtc/simtc/internal/ir"

// maxConstant keeps the differences of constants from wrapping.
const maxConstant = 1 << 24

func isSmall(c *ir.Value) bool {
	return c.Op == ir.OpConst && -maxConstant < c.Signed() && c.Signed() < maxConstant
}

// describe returns the form of an instruction, if it has one.
func (r *Reducer) describe(v *ir.Value) (f form, ok bool) {
	switch v.Op {
	case ir.OpMul:
		return r.product(v)
	case ir.OpAdd:
		for i, arg := range v.Args {
			if f = r.forms[r.formOf[arg.ID]]; f.x != nil && f.addend == nil && v.Args[1-i].Op != ir.OpConst {
				f.addend, f.isExact, f.parts[1], f.step = v.Args[1-i], f.isExact && v.Has(ir.NSW), v, step{}
				return f, true
			}
		}
	case ir.OpGEP:
		if v.IsPtrAdd() {
			return r.address(v)
		}
	}
	return f, false
}

func (r *Reducer) product(v *ir.Value) (f form, ok bool) {
	f.factors, f.parts[0] = [2]*ir.Value(v.Args), v
	var isExactX, isExactY bool
	if f.x, f.a, isExactX = r.split(f.factors[0]); f.x == nil || f.factors[1].Op == ir.OpConst && !isSmall(f.factors[1]) {
		return f, false
	}
	f.y, f.b, isExactY = r.split(f.factors[1])
	if f.y != nil && f.y.ID < f.x.ID {
		f.x, f.y, f.a, f.b, f.factors = f.y, f.x, f.b, f.a, [2]*ir.Value{f.factors[1], f.factors[0]}
	}
	f.isExact = isExactX && isExactY && v.Has(ir.NSW)
	return f, true
}

// split returns a factor as a variable, or nil, plus a constant.
func (r *Reducer) split(v *ir.Value) (variable *ir.Value, constant int64, isExact bool) {
	switch {
	case v.Op == ir.OpConst:
		return nil, v.Signed(), true
	case v.Op != ir.OpAdd && v.Op != ir.OpOr || !isSmall(v.Args[1]):
	case v.Op == ir.OpAdd:
		return v.Args[0], v.Args[1].Signed(), v.Has(ir.NSW)
	case r.set.KnownBits(v.Args[0]).Max()&v.Args[1].Aux == 0:
		return v.Args[0], v.Args[1].Signed(), true
	}
	return v, 0, true
}

// address describes a pointer plus a scaled and sign-extended index. An index that is zero-extended is left
// alone: on AMD it can be an operand of the access.
func (r *Reducer) address(v *ir.Value) (f form, ok bool) {
	index, size := v.Args[1], uint64(1)
	switch {
	case index.Op == ir.OpShl && index.Args[1].Op == ir.OpConst && index.Args[1].Aux < 24:
		index, size = index.Args[0], 1<<index.Args[1].Aux
	case index.Op == ir.OpMul && isSmall(index.Args[1]):
		index, size = index.Args[0], index.Args[1].Aux
	}
	if index.Op != ir.OpSExt || index.Type != ir.I64 {
		return f, false
	}
	f = r.forms[r.formOf[index.Args[0].ID]]
	f.base, f.size, f.step = v.Args[0], size, step{}
	return f, f.isExact
}
