package spaces

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// unmappedBytes is the start of the flat addresses, where no process has memory.
const unmappedBytes = 1 << 16

// source returns the belief in a pointer that does not come from another flat one.
func (n *Inferrer) source(v *ir.Value) belief {
	switch v.Op {
	case ir.OpUndef, ir.OpPoison:
		return belief{}
	case ir.OpAddrSpaceCast:
		if v.Args[0].IsUndef() {
			return belief{}
		}
		return in(v.Args[0].Type.Space())
	case ir.OpConst:
		return n.number(v.Aux)
	case ir.OpIntToPtr:
		if number := v.Args[0]; number.Op == ir.OpConst {
			return n.number(number.Aux)
		} else if number.Op == ir.OpPtrToInt && number.Type.Bits() == v.Type.Bits() && n.sharesAddresses(number.Args[0].Type.Space()) {
			return in(number.Args[0].Type.Space())
		}
	case ir.OpParam:
		return n.parameter(v)
	case ir.OpAlloca:
		if n.vendor == target.NVIDIA {
			return in(ir.Private)
		}
	case ir.OpLoad:
		if n.isFromHost(v) {
			return in(ir.GlobalSpace)
		}
	}
	return in(ir.Flat)
}

// number returns the belief in a constant address. One that cannot be accessed is in any space.
func (n *Inferrer) number(address uint64) belief {
	switch {
	case address == 0 && n.vendor != target.NVIDIA: // whose casts do not keep null
		return belief{}
	case address < unmappedBytes:
		return belief{fidelity: accessible}
	}
	return in(ir.Flat)
}

func (n *Inferrer) parameter(p *ir.Value) belief {
	f := n.set.Func
	attrs := f.Param(int(p.Aux))
	if space := markedSpace(attrs); space != ir.Flat {
		return in(space).atBest(castable)
	}
	switch {
	case n.vendor != target.NoVendor && f.IsKernel() && !attrs.Has("byval") && !attrs.Has("byref"):
		return in(ir.GlobalSpace) // the host knows no other addresses
	case n.vendor == target.NVIDIA && !f.IsKernel() && attrs.Has("byval"):
		return in(ir.Private)
	}
	return in(ir.Flat)
}

// isFromHost reports whether a load reads a pointer that the host wrote.
func (n *Inferrer) isFromHost(load *ir.Value) bool {
	if n.vendor == target.AMD {
		return load.Args[0].Type.Space() == ir.Constant
	}
	f, object := n.set.Func, n.set.Object(load.Args[0])
	if n.vendor != target.NVIDIA || !f.IsKernel() || object.Op != ir.OpParam {
		return false
	}
	attrs := f.Param(int(object.Aux))
	return attrs.Has("byval") && attrs.Has("readonly")
}
