package simplify

import (
	"slices"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// The rules of this file are on addresses, vectors and aggregates, and are tested by example.

// longestChain bounds the insertions that are searched for one element.
const longestChain = 64

func (s *Simplifier) offsetBy(base *ir.Value, offset int64, flags ir.Flags) *ir.Value {
	if offset == 0 {
		return base
	}
	return s.build(ir.OpGEP, base.Type, uint64(ir.I8), flags, base, s.Const(ir.Int(base.Type.Bits()), uint64(offset)))
}

var addressRules = []rule{
	{"gep(p, C...) = p + offset", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		offset, ok := constantOffset(&s.Module.Types, v)
		if !ok || !isWord(v.Type) || offset != 0 && v.IsPtrAdd() && y.Type.Bits() == v.Type.Bits() {
			return nil
		}
		return s.offsetBy(x, offset, v.Flags)
	}},
	{"gep(p, x...) = gep(p, trunc(x)...), if x is wider than p", anything, anything, func(s *Simplifier, v, _, _ *ir.Value) *ir.Value {
		isWide := func(index *ir.Value) bool { return index.Op != constant && index.Type.Bits() > v.Type.Bits() }
		if v.Type.IsVector() || !slices.ContainsFunc(v.Args[1:], isWide) {
			return nil
		}
		args := slices.Clone(v.Args)
		for i, index := range args {
			if isWide(index) {
				args[i] = s.cast(ir.OpTrunc, index, ir.Int(v.Type.Bits()))
			}
		}
		return s.build(ir.OpGEP, v.Type, v.Aux, v.Flags, args...)
	}},
	{"(p + C) + D = p + (C+D)", ir.OpGEP, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		offset, ok := constantOffset(&s.Module.Types, x)
		if !ok || !v.IsPtrAdd() || !isWord(v.Type) {
			return nil
		}
		flags := v.Flags & x.Flags
		if flags&ir.InBounds == 0 {
			flags &^= ir.NSW
		}
		return s.offsetBy(x.Args[0], offset+y.Signed(), flags)
	}},
}

var bitcastRules = []rule{
	{"bitcast(x) = x, to its own type", anything, anything, func(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
		if x.IsUndef() {
			return s.Undef(v.Type)
		}
		return when(x.Type == v.Type, x)
	}},
	{"bitcast(bitcast(x)) = bitcast(x)", ir.OpBitcast, anything, func(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
		if s.mode == KeepLegal && (v.Type.IsVector() || x.Type.IsVector() || x.Args[0].Type.IsVector()) {
			return nil
		}
		return s.cast(ir.OpBitcast, x.Args[0], v.Type)
	}},
	{"bitcast(build(C, D)) = a constant", anything, anything, func(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
		if x.Op != ir.OpBuild && x.Op != ir.OpAggregate && x.Op != ir.OpZero || !isWord(v.Type) {
			return nil
		}
		var bits uint64
		for i, elem := range x.Args {
			if elem.Op != constant {
				return nil
			}
			bits |= elem.Aux << (i * x.Type.Bits())
		}
		return s.Const(v.Type, bits)
	}},
	{"bitcast(build(the elements of bitcast(x))) = bitcast(x)", ir.OpBuild, anything, func(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
		for i, elem := range x.Args {
			if elem.Op != ir.OpExtractElement || elem.Args[0] != x.Args[0].Args[0] || !elem.Args[1].Is(uint64(i)) {
				return nil
			}
		}
		whole := x.Args[0].Args[0]
		if whole.Op != ir.OpBitcast || whole.Type != x.Type || !isWord(v.Type) || !isWord(whole.Args[0].Type) {
			return nil
		}
		return s.cast(ir.OpBitcast, whole.Args[0], v.Type)
	}},
}

func (s *Simplifier) extract(vector *ir.Value, i uint64) *ir.Value {
	return s.build(ir.OpExtractElement, vector.Type.Elem(), 0, 0, vector, s.Const(ir.I32, i))
}

// partOf returns element i of a value that lists its elements, or nil.
func (s *Simplifier) partOf(whole *ir.Value, i uint64) *ir.Value {
	switch {
	case i >= uint64(s.Module.Types.NumElems(whole.Type)):
		return nil
	case whole.Op == ir.OpBuild:
		return whole.Args[i]
	case whole.IsConstant():
		return s.Element(whole, int(i))
	}
	return nil
}

var extractElementRules = []rule{
	{"extract(build(...), C) = that element", anything, constant, func(s *Simplifier, _, x, y *ir.Value) *ir.Value { return s.partOf(x, y.Aux) }},
	{"extract(insert(...), C) = what was inserted there", ir.OpInsertElement, constant, func(s *Simplifier, _, x, y *ir.Value) *ir.Value {
		vector := x
		for n := 0; n < longestChain && vector.Op == ir.OpInsertElement && vector.Args[2].Op == constant; n++ {
			if vector.Args[2].Aux == y.Aux {
				return vector.Args[1]
			}
			vector = vector.Args[0]
		}
		if vector == x || y.Aux >= uint64(x.Type.Lanes()) {
			return nil
		}
		return s.extract(vector, y.Aux)
	}},
	{"extract(shuffle(x, y, mask), C) = extract from x or y", ir.OpShuffle, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		lane, lanes := s.partOf(x.Args[2], y.Aux), uint64(x.Args[0].Type.Lanes())
		if lane == nil || lane.Op != constant {
			return s.Poison(v.Type)
		}
		return s.extract(x.Args[lane.Aux/lanes], lane.Aux%lanes)
	}},
	{"extract(bitcast(x), C) = a part of x", ir.OpBitcast, constant, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		source := x.Args[0]
		if source.Op == constant {
			return s.Const(v.Type, source.Aux>>(y.Aux*width(v)))
		}
		if source.Op == ir.OpBitcast {
			source = source.Args[0]
		}
		if source.Op != ir.OpBuild || source.Type.Lanes() != x.Type.Lanes() || y.Aux >= uint64(len(source.Args)) {
			return nil
		}
		return s.cast(ir.OpBitcast, source.Args[y.Aux], v.Type)
	}},
}

var extractValueRules = []rule{
	{"extract(build(...), C...) = that field", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		return s.extractRest(v, s.partOf(x, y.Aux), 1)
	}},
	{"extract(insert(...), C...) = what was inserted there", ir.OpInsertValue, anything, func(s *Simplifier, v, x, _ *ir.Value) *ir.Value {
		whole, path := x, v.Args[1:]
		for n := 0; n < longestChain && whole.Op == ir.OpInsertValue; n++ {
			inserted := whole.Args[2:]
			if shared := min(len(path), len(inserted)); slices.Equal(path[:shared], inserted[:shared]) {
				if shared == len(inserted) {
					return s.extractRest(v, whole.Args[1], shared)
				}
				break
			}
			whole = whole.Args[0]
		}
		return s.extractRest(v, when(whole != x, whole), 0)
	}},
	{"extract(add.with.overflow(C, D), E) = a constant", anything, anything, func(s *Simplifier, v, x, y *ir.Value) *ir.Value {
		if x.Op < ir.OpSAddOverflow || x.Op > ir.OpUMulOverflow || x.Args[0].Op != constant || !hasConstant(x) {
			return nil
		}
		operation := arith.Of(s.Func, x)
		bits, _ := operation.Eval(x.Args[0].Aux, x.Args[1].Aux, 0)
		if y.Aux == 1 {
			bits = operation.Second(x.Args[0].Aux, x.Args[1].Aux, 0)
		}
		return s.Const(v.Type, bits)
	}},
}

// extractRest applies the indices of an extractvalue, except the first few, to a part, which may be nil.
func (s *Simplifier) extractRest(v, part *ir.Value, done int) *ir.Value {
	rest := v.Args[1+done:]
	if part == nil || len(rest) == 0 {
		return part
	}
	return s.build(ir.OpExtractValue, v.Type, 0, 0, append([]*ir.Value{part}, rest...)...)
}
