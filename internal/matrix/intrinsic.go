package matrix

import (
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

const prefix = "llvm.amdgcn."

// Lookup returns the shape that an intrinsic's name stands for, or zero. ForCall gives it a layout.
func Lookup(name string) Product {
	if name, ok := strings.CutPrefix(name, prefix); ok && (strings.HasPrefix(name, "mfma.") || strings.HasPrefix(name, "wmma.")) {
		for i := range shapes {
			if p := Product(i + 1); name == shapes[i].name || p.IsWMMA() && ir.IsOverloadOf(name, shapes[i].name) {
				return p
			}
		}
	}
	return 0
}

// Of returns the product that an instruction computes, or zero.
func Of(v *ir.Value) Product {
	if v.Op == ir.OpMatrixProduct {
		return Product(v.Aux)
	}
	return 0
}

// String returns the name of the intrinsic, without the types in which it may end.
func (p Product) String() string { return prefix + p.Shape().name }

// Overloads is like ir.Op.Overloads.
func (p Product) Overloads() string {
	switch {
	case !p.IsWMMA():
		return ""
	case p.Shape().D == I32:
		return "r1"
	}
	return "r0"
}

// IsTied reports whether the halves of D's registers that are not written come from C.
func (p Product) IsTied() bool { return strings.HasSuffix(p.Shape().name, ".tied") }

// parameters has a letter for each of the intrinsic's: the matrices, and # for a constant.
func (p Product) parameters() string {
	switch d := p.Shape().D; {
	case !p.IsWMMA():
		return "ABC###" // cbsz, abid, blgp
	case d == I32:
		return "#A#BC#" // whether A and B are signed; clamp
	case d != F32:
		return "ABC#" // the high half
	}
	return "ABC"
}

// Operands returns which arguments of the intrinsic are A, B and C.
func (p Product) Operands() [3]int {
	letters := p.parameters()
	return [3]int{strings.IndexByte(letters, 'A'), strings.IndexByte(letters, 'B'), strings.IndexByte(letters, 'C')}
}

// ForCall returns the product with the layout that the sizes of a call's types imply, or zero if there is none.
func (p Product) ForCall(result ir.Type, args []*ir.Value) Product {
	letters := p.parameters()
	if len(args) != len(letters) {
		return 0
	}
	for i, arg := range args {
		if t := arg.Type; letters[i] == '#' && arg.Op != ir.OpConst || !t.IsInt() && !t.IsFloat() {
			return 0
		}
	}
	at, families := p.Operands(), p.Shape().families
	a, b, c := args[at[0]].Type, args[at[1]].Type, args[at[2]].Type
	for _, layout := range [...]struct {
		flags    Product
		families Family
	}{{0, cdna | RDNA4}, {wave32, RDNA4}, {replicated, RDNA3}, {replicated | wave32, RDNA3}} {
		inputs, outputs := (p | layout.flags).Dwords()
		if families&layout.families != 0 && a == b && c == result && a.TotalBits() == 32*inputs && c.TotalBits() == 32*outputs {
			return p | layout.flags
		}
	}
	return 0
}

// Controls reads the constant arguments of a call.
func (p Product) Controls(args []*ir.Value) Controls {
	switch d := p.Shape().D; {
	case !p.IsWMMA():
		return Controls{CBSZ: int(args[3].Aux & 7), ABID: int(args[4].Aux & 15), BLGP: int(args[5].Aux & 7)}
	case d == I32:
		return Controls{Unsigned: [2]bool{args[0].Is(0), args[2].Is(0)}, Clamp: !args[5].Is(0)}
	case d != F32:
		return Controls{HighHalf: p&replicated != 0 && !args[3].Is(0)}
	}
	return Controls{}
}
