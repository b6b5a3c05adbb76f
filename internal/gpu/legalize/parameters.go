package legalize

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// parameters replaces the uses of the parameters that do not arrive in a register of their type.
func (l *Legalizer) parameters() {
	if l.chip.Vendor == target.NVIDIA {
		return // nvptx.LowerParameters has seen to those of kernels
	}
	var places []ir.KernelArg
	for i, p := range l.f.Params {
		attrs := l.f.Param(i)
		isInPlace := l.f.IsKernel() && (attrs.Has("byref") || attrs.Has("byval"))
		if p.Uses == 0 || l.isLegal(p.Type) && p.Type.Bits() >= 32 && !isInPlace {
			continue
		}
		if l.current, l.b.Pos = p, 0; !l.f.IsKernel() {
			l.refuse("a parameter of type %s is not supported on %s", l.types.String(p.Type), l.chip.Name)
		}
		if places == nil {
			places, _ = l.f.KernelArgs()
		}
		l.f.Params[i] = l.f.NewValue(ir.OpParam, p.Type, p.Aux)
		l.f.SetName(l.f.Params[i], l.f.NameOf(p))
		p.ReplaceWith(l.kernelArgument(p, places[i]))
	}
}

// segmentAlign is the least alignment of a kernel's arguments (AMDGPUUsage, "Kernel Dispatch").
const segmentAlign = 16

func (l *Legalizer) kernelArgument(p *ir.Value, place ir.KernelArg) *ir.Value {
	segment := l.b.Emit(ir.OpKernargSegmentPtr, l.types.Pointer(ir.Constant), 0)
	if place.InPlace {
		if space := p.Type.Space(); space == ir.Private || space == ir.Shared {
			l.refuse("a kernel's parameter cannot be passed in address space %d", space)
		}
		return l.cast(ir.OpAddrSpaceCast, l.offsetBy(segment, place.Offset), p.Type)
	}
	a := l.plainAccess(ir.OpLoad, segment, segmentAlign, 0)
	a.isScalar = true
	return l.loadAs(l.at(a, place.Offset), p.Type)
}
