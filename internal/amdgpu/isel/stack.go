package isel

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
)

var stackPointer = mir.One(mir.Physical(abi.StackPointer))

func (s *Selector) laneShift() uint32 { return abi.StackShift(s.Chip) }

func (s *Selector) alloca(v *ir.Value) pair {
	size, align := s.fn.Module.Types.SizeOf(v.AllocatedType()), uint32(v.Align())
	if v.Type.Space() != ir.Private {
		s.fn.Refuse(v, "an alloca must be in the private address space")
	}
	if !v.IsStaticAlloca() {
		return s.growStack(s.withConstant(ir.OpMul, s.get(v.Args[0]).Lo(), uint32(size)), align)
	}
	at := ir.AlignUp(uint64(s.own.FrameBytes), uint64(align))
	realigned := !s.inFrameAtFixedOffset(v)
	if realigned {
		at, size = uint64(s.own.FrameBytes), size*v.Args[0].Aux+uint64(align)
	} else {
		size *= v.Args[0].Aux
	}
	if v.Args[0].Aux > abi.MaxFrameBytes || at+size > abi.MaxFrameBytes {
		s.fn.Refuse(v, "the stack frame is larger than the %d bytes that a lane can have", abi.MaxFrameBytes)
	}
	s.own.FrameBytes, s.values[v.ID].variable = uint32(at+size), int32(at)
	address := s.withConstant(ir.OpAdd, s.stackBase, uint32(at))
	if realigned {
		return s.alignUp(address, align)
	}
	return address
}

func (s *Selector) inFrameAtFixedOffset(v *ir.Value) bool {
	return v.Op == ir.OpAlloca && v.IsStaticAlloca() && (v.Align() <= abi.StackAlign || s.fn.IsKernel())
}

func (s *Selector) frameOffset(v *ir.Value) (int64, bool) {
	if !s.inFrameAtFixedOffset(v) {
		return 0, false
	}
	return int64(s.values[v.ID].variable), true
}

func (s *Selector) alignUp(x pair, align uint32) pair {
	return s.withConstant(ir.OpAnd, s.withConstant(ir.OpAdd, x, align-1), -align)
}

// growStack takes as many bytes for every lane as the lane that wants the most.
func (s *Selector) growStack(size pair, align uint32) pair {
	if size.IsVector() {
		size = s.waveMaximum(size)
	}
	start := s.stackTop()
	if align > abi.StackAlign {
		start = s.alignUp(start, align)
	}
	top := s.alignUp(s.binary(ir.OpAdd, start, size), abi.StackAlign)
	if s.setStackTop(top); s.laneTops != noLaneTops {
		s.setLaneTops(top)
	}
	return start
}

// The stack pointer is the wave's, but a stackrestore frees only the memory of the lanes that run it. Where those may
// not be all, each lane keeps the top of its own stack in the frame, and the pointer falls only if none is above it.
const noLaneTops = -1

func (s *Selector) startLaneTops() {
	s.laneTops = noLaneTops
	restores := func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.OpStackRestore })
	}
	if !s.own.DynamicStack || !slices.ContainsFunc(s.fn.Blocks, restores) || !slices.ContainsFunc(s.fn.Blocks, s.uniformity.DivergentBranch) {
		return
	}
	s.laneTops, s.own.FrameBytes = int64(s.own.FrameBytes), s.own.FrameBytes+4
	active := s.enterWholeWave()
	s.setLaneTops(zero)
	s.leaveWholeWave(active)
}

func (s *Selector) laneTopsAddress() address {
	a := s.stackAddress(s.own.FrameBase(), s.laneTops)
	a.mods = mir.Ordered
	return a
}

func (s *Selector) setLaneTops(top pair) { s.storeDword(s.laneTopsAddress(), top) }

func (s *Selector) restoreStack(saved *ir.Value) {
	top := s.get(saved)
	if s.laneTops != noLaneTops {
		s.setLaneTops(top)
	}
	if s.uniformity.DivergentAt(saved, s.block) {
		top = s.waveMaximum(top)
	}
	if top = s.scalar(top); s.laneTops != noLaneTops {
		active := s.enterWholeWave()
		above := s.Op(isa.VCmpLtU32, top, s.loadDword(s.laneTopsAddress()))
		s.leaveWholeWave(active)
		current := s.stackTop()
		s.Emit(s.Mask.Or, above, above)
		top = s.chooseBySCC(current, top)
	}
	s.setStackTop(top)
}

func (s *Selector) stackTop() pair {
	in := s.Emit(isa.SLshrB32, stackPointer, mir.Const32(s.laneShift()))
	in.Mods = mir.Ordered
	return s.Result(in)
}

func (s *Selector) setStackTop(top pair) {
	s.EmitTo(stackPointer, isa.SLshlB32, top, mir.Const32(s.laneShift())).Mods = mir.Ordered
}
