package nvvm

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// Results returns the outputs of an intrinsic or of inline assembly that returns t.
func Results(types *ir.Types, t ir.Type) []ir.Type {
	switch {
	case t == ir.Void:
		return nil
	case t.Kind() == ir.KindStruct:
		return types.Composite(t).Elems
	}
	return []ir.Type{t}
}

func (in Intrinsic) signature() (results, params string) {
	results, params, _ = strings.Cut(string(in.expand(nil, strings.TrimSuffix(in.family().signature, "*"))), ":")
	return results, params
}

// Signature returns the results and the parameters. A pointer into any space is given as a flat one.
func (in Intrinsic) Signature(types *ir.Types) (results, params []ir.Type) {
	convert := func(letters string) (list []ir.Type) {
		for _, letter := range []byte(letters) {
			list = append(list, typeOf(types, letter))
		}
		return list
	}
	r, p := in.signature()
	return convert(r), convert(p)
}

// Accepts reports whether a call has the types that its intrinsic takes, and constants where it needs them.
func (in Intrinsic) Accepts(types *ir.Types, result ir.Type, args []*ir.Value) bool {
	results, params := in.signature()
	fits := func(letter byte, t ir.Type) bool {
		return t == typeOf(types, letter) || letter == 'p' && t.IsPointer() && !t.IsVector()
	}
	return slices.EqualFunc([]byte(results), Results(types, result), fits) && (len(results) > 1) == result.IsAggregate() &&
		slices.EqualFunc([]byte(params), args, func(letter byte, arg *ir.Value) bool {
			return fits(letter, arg.Type) && (letter != 'n' || arg.Op == ir.OpConst)
		})
}

// typeOf gives the type of a letter. Where there is one, the letter is that of inline PTX's constraint.
// A p is a pointer into any space, and an n is constant.
func typeOf(types *ir.Types, letter byte) ir.Type {
	return [...]ir.Type{
		'b': ir.I1, 'h': ir.I16, 'r': ir.I32, 'n': ir.I32, 'l': ir.I64, 'f': ir.F32, 'd': ir.F64,
		'x': ir.F16, 'X': ir.Vector(ir.F16, 2), 'y': ir.BF16, 'Y': ir.Vector(ir.BF16, 2),
		'p': types.Pointer(ir.Flat), 'g': types.Pointer(ir.GlobalSpace), 's': types.Pointer(ir.Shared),
	}[letter]
}
