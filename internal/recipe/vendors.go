package recipe

import (
	"fmt"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
	"github.com/simtc/simtc/internal/target"
)

func markKernel(f *ir.Func, block [3]uint32) {
	attribute := func(key, value string) { f.Attrs = append(f.Attrs, ir.Attr{Key: key, Value: value, Quoted: true}) }
	isFixed := block != [3]uint32{}
	if f.Module.Vendor == target.NVIDIA {
		if f.CallConv = ir.PTXKernel; isFixed {
			attribute("nvvm.reqntid", fmt.Sprintf("%d,%d,%d", block[0], block[1], block[2]))
		}
		return
	}
	f.CallConv = ir.AMDGPUKernel
	attribute("uniform-work-group-size", "true")
	if isFixed {
		sizes := &ir.Meta{Kind: ir.MetaTuple}
		for _, n := range block {
			sizes.Operands = append(sizes.Operands, &ir.Meta{Kind: ir.MetaValue, Value: f.Module.Constants.Const(ir.I32, uint64(n))})
		}
		f.Attachments = ir.Attachments{{Kind: "reqd_work_group_size", Node: sizes}}
	}
}

// launch returns a thread's place in the launch, or the launch's size, along an axis.
func (l *lowering) launch(kind Kind, axis int) *ir.Value {
	if size := l.RequiredGroupSize()[axis]; kind == BlockSize && size != 0 {
		return l.Const(ir.I32, uint64(size))
	}
	if l.Module.Vendor == target.NVIDIA {
		register := [...]string{"tid", "ctaid", "ntid", "nctaid"}[kind-ThreadID]
		return l.callNVVM("read.ptx.sreg."+register+"."+"xyz"[axis:axis+1], ir.I32)
	}
	// The sizes are hidden arguments (AMDGPUUsage, "Code Object V5 Metadata").
	const blockCounts, groupSizes = 0, 12
	hidden := func(t ir.Type, first int) *ir.Value {
		size, segment := t.Bits()/8, l.Emit(ir.OpImplicitArgPtr, l.types.Pointer(ir.Constant), 0)
		return l.Load(t, l.PtrAddConst(segment, int64(first+axis*size), ir.InBounds|ir.NSW), uint64(size))
	}
	switch kind {
	case ThreadID:
		return l.Emit(ir.OpWorkitemIDX+ir.Op(axis), ir.I32, 0)
	case BlockID:
		return l.Emit(ir.OpWorkgroupIDX+ir.Op(axis), ir.I32, 0)
	case BlockSize:
		return l.Cast(ir.OpZExt, hidden(ir.I16, groupSizes), ir.I32)
	}
	return hidden(ir.I32, blockCounts)
}

// barrier is __syncthreads. NVIDIA's orders memory by itself, and AMD's does not.
func (l *lowering) barrier() {
	if l.Module.Vendor == target.NVIDIA {
		l.callNVVM("barrier.cta.sync.aligned.all", ir.Void, l.Const(ir.I32, 0))
		return
	}
	l.Emit(ir.OpFence, ir.Void, ir.Access{Ordering: ir.Release, Scope: ir.Workgroup}.Aux())
	l.Emit(ir.OpSBarrier, ir.Void, 0)
	l.Emit(ir.OpFence, ir.Void, ir.Access{Ordering: ir.Acquire, Scope: ir.Workgroup}.Aux())
}

func (l *lowering) deviceScope() ir.Scope {
	if l.Module.Vendor == target.NVIDIA {
		return ir.Device
	}
	return ir.Agent
}

func (l *lowering) callNVVM(name string, t ir.Type, args ...*ir.Value) *ir.Value {
	op, aux := nvvm.Lookup(nvvm.Prefix + name).Op()
	return l.Emit(op, t, aux, args...)
}
