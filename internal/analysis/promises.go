package analysis

import (
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

const (
	maxPrivateBytes = 1<<24 - 1 // more than the private memory that a lane can have on any AMD chip
	regionBytes     = 64 << 10  // the size of the global data share
)

// promisedBits returns what attributes, metadata and the layout of memory say of a value.
func (s *Set) promisedBits(v *ir.Value) Bits {
	switch v.Op {
	case ir.OpParam:
		known := attributeBits(s.Func.Param(int(v.Aux)), v.Type)
		if s.Func.IsKernel() && v.Type.IsPointer() && (v.Type.Space() == ir.Shared || v.Type.Space() == ir.Region) {
			return known.both(s.spaceBits(v.Type))
		}
		return known
	case ir.OpGlobal:
		if g := s.Func.GlobalOf(v); g.Kind == ir.Variable {
			return multipleOf(s.Func.Module.AlignOf(g)).both(s.spaceBits(v.Type))
		}
	case ir.OpAlloca:
		return multipleOf(v.Align()).both(s.spaceBits(v.Type))
	}
	if v.Notes == nil {
		return Bits{}
	}
	known := rangeBits(v.Meta("range"), v.Type)
	if align, ok := v.Meta("align").Bits(0); ok {
		known = known.both(multipleOf(align))
	}
	if v.Notes.Call != nil {
		known = known.both(attributeBits(v.Notes.Call.Result, v.Type))
	}
	return known
}

// spaceBits bounds the addresses of the objects in a space that starts at zero and is small.
func (s *Set) spaceBits(pointer ir.Type) Bits {
	switch {
	case s.Chip == nil || s.Chip.Vendor != target.AMD:
	case pointer.Space() == ir.Shared:
		return atMost(uint64(s.Chip.SharedBytes))
	case pointer.Space() == ir.Region:
		return atMost(regionBytes)
	case pointer.Space() == ir.Private:
		return atMost(maxPrivateBytes)
	}
	return Bits{}
}

func attributeBits(attrs ir.Attrs, t ir.Type) Bits {
	if t.IsPointer() {
		if align := attrs.Get("align"); align != nil {
			return multipleOf(align.Int)
		}
	} else if r := attrs.Get("range"); r != nil {
		return intervalBits(r.Int, r.End, t)
	}
	return Bits{}
}

func rangeBits(intervals *ir.Meta, t ir.Type) (known Bits) {
	for i := 0; ; i += 2 {
		low, _ := intervals.Bits(i)
		end, ok := intervals.Bits(i + 1)
		if !ok {
			return known
		}
		if i == 0 {
			known = intervalBits(low, end, t)
		}
		known = known.either(intervalBits(low, end, t))
	}
}

// intervalBits takes a half-open interval, which may wrap.
func intervalBits(low, end uint64, t ir.Type) Bits {
	low, high := low&t.Mask(), (end-1)&t.Mask()
	if low > high {
		return Bits{}
	}
	return between(low, high)
}

func (s *Set) intrinsicBits(v *ir.Value) Bits {
	width := v.Type.Bits()
	switch v.Op {
	case ir.OpWorkitemIDX, ir.OpWorkitemIDY, ir.OpWorkitemIDZ:
		return atMost(uint64(s.Func.MaxThreadID(int(v.Op - ir.OpWorkitemIDX))))
	case ir.OpGroupSizeX, ir.OpGroupSizeY, ir.OpGroupSizeZ:
		return atMost(uint64(s.Func.MaxThreadID(int(v.Op-ir.OpGroupSizeX))) + 1)
	case ir.OpLaneID:
		return atMost(uint64(s.WaveSize() - 1))
	case ir.OpMbcntLo:
		return atMost(s.KnownBits(v.Args[1]).Max() + uint64(min(s.WaveSize()-1, 32)))
	case ir.OpMbcntHi:
		return atMost(s.KnownBits(v.Args[1]).Max() + 31)
	case ir.OpKernargSegmentPtr:
		return multipleOf(16)
	case ir.OpImplicitArgPtr, ir.OpDispatchPtr, ir.OpQueuePtr:
		return multipleOf(4)
	case ir.OpCtPop:
		return atMost(uint64(bits.OnesCount64(s.KnownBits(v.Args[0]).Max())))
	case ir.OpCtlz, ir.OpCttz:
		return atMost(uint64(width) - v.Args[1].Aux&1)
	case ir.OpAbs:
		if v.Args[1].Is(1) {
			return Bits{}.truncate(width - 1)
		}
	case ir.OpUSubSat:
		return atMost(s.KnownBits(v.Args[0]).Max())
	case ir.OpBSwap:
		x := s.KnownBits(v.Args[0])
		return Bits{bits.ReverseBytes64(x.Zero), bits.ReverseBytes64(x.One)}.shiftRight(uint64(64 - width))
	case ir.OpMulU24:
		return s.KnownBits(v.Args[0]).truncate(24).mul(s.KnownBits(v.Args[1]).truncate(24))
	case ir.OpMulHiU24:
		return atMost(0xffff)
	case ir.OpUBfe:
		return atMost(lowMask(int(s.KnownBits(v.Args[2]).Max()) & (width - 1)))
	}
	return Bits{}
}
