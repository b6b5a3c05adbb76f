package nvptx

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

// LowerParameters leaves kernels with parameters that fit a register, and byval pointers that are used only by
// a cast to the space of parameters.
//
// A struct, a vector or a small scalar becomes a byval pointer and a load. A byval object that is only read is
// read where it is; one that is written, or whose address escapes, is first copied to the stack. The cost is one
// visit of the kernels that have such a parameter.
func LowerParameters(m *ir.Module, chip *target.Chip) {
	for _, f := range m.Definitions() {
		if f.IsKernel() && slices.ContainsFunc(f.Params, func(p *ir.Value) bool { return !isRegister(p.Type) || isInPlace(f, p) }) {
			var set analysis.Set
			set.Reset(f, chip)
			lowerParameters(f, set.Order())
		}
	}
}

func isRegister(t ir.Type) bool {
	return !t.IsVector() && t.Kind() != ir.KindOpaque && (t.Bits() == 32 || t.Bits() == 64)
}

// objectOf returns the attribute that gives the type of a parameter that is passed in place, or nil.
func objectOf(attrs ir.Attrs) *ir.Attr {
	if a := attrs.Get("byval"); a != nil {
		return a
	}
	return attrs.Get("byref")
}

func isInPlace(f *ir.Func, p *ir.Value) bool {
	return p.Op == ir.OpParam && f.IsKernel() && objectOf(f.Param(int(p.Aux))) != nil
}

func lowerParameters(f *ir.Func, order []*ir.Block) {
	types := &f.Module.Types
	inParams := types.Pointer(ir.KernelParams)
	places, _ := f.KernelArgs()
	escapes := readInPlace(f, order, inParams)
	signature := slices.Clone(types.Composite(f.ValueType).Elems)
	f.Interface.Params = slab.Extended(slices.Clone(f.Interface.Params), len(f.Params))
	var b ir.Builder
	body := b.Begin(f.Entry())
	for i, old := range f.Params {
		attrs, place := &f.Interface.Params[i], places[i]
		if isRegister(old.Type) && !place.InPlace {
			continue
		}
		if !place.InPlace {
			*attrs, signature[1+i] = ir.Attrs{{Key: "byval", Type: old.Type}}, types.Pointer(ir.Flat)
		}
		f.Params[i] = f.NewValue(ir.OpParam, signature[1+i], old.Aux)
		object := b.Cast(ir.OpAddrSpaceCast, f.Params[i], inParams)
		switch {
		case !place.InPlace:
			object = b.Load(old.Type, object, place.Align)
		case !escapes[i]:
			*attrs = append(slices.Clip(*attrs), ir.Attr{Key: "readonly"})
		case attrs.Has("nvvm.grid_constant"):
			object = f.Params[i]
		default:
			own := b.Keep(f.NewAlloca(objectOf(*attrs).Type, max(place.Align, 4)))
			b.MemCpy(own, object, place.Size, place.Align)
			object = b.Cast(ir.OpAddrSpaceCast, own, old.Type)
		}
		old.ReplaceWith(object)
	}
	f.Entry().Values = append(f.Entry().Values, body...)
	f.ValueType = types.Func(signature, false)
	f.Sweep()
}

// readInPlace moves the addresses within byval objects that are only read to the space of parameters. It
// returns, by parameter, whether it is used in any other way.
func readInPlace(f *ir.Func, order []*ir.Block, inParams ir.Type) (escapes []bool) {
	escapes, roots := make([]bool, len(f.Params)), make([]*ir.Value, f.NumValues())
	for _, p := range f.Params {
		if isInPlace(f, p) {
			roots[p.ID] = p
		}
	}
	var addresses []*ir.Value
	for _, b := range order {
		for _, v := range b.Values {
			if v.Op == ir.OpGEP && !v.Type.IsVector() && roots[v.Args[0].ID] != nil {
				roots[v.ID], addresses = roots[v.Args[0].ID], append(addresses, v)
			}
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			for i, arg := range v.Args {
				isRead := v.Op == ir.OpLoad || roots[v.ID] != nil || i == 1 && (v.Op == ir.OpMemCpy || v.Op == ir.OpMemMove)
				if root := roots[arg.ID]; root != nil && v.Op == ir.OpAddrSpaceCast && v.Type == inParams {
					addresses = append(addresses, v)
				} else if root != nil && !isRead {
					escapes[root.Aux] = true
				}
			}
		}
	}
	for _, v := range addresses {
		if escapes[roots[v.Args[0].ID].Aux] {
			continue
		}
		if v.Type = inParams; v.Op == ir.OpAddrSpaceCast {
			v.ReplaceWith(v.Args[0])
		}
	}
	return escapes
}
