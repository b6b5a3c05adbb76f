package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// An address is a pointer in the pieces that a memory instruction can add up.
type address struct {
	format isa.Format
	vector pair // the lane's part, or Off
	scalar pair // the wave's part, or Off
	offset int64
	mods   isa.Mods
	buffer *buffer // if the program names one
}

var off = mir.One(mir.Off)

// peel takes the constant additions off a pointer.
func (s *Selector) peel(ptr *ir.Value) (base *ir.Value, offset int64) {
	for s.is(ptr, ir.OpGEP) && ptr.Args[1].Op == ir.OpConst {
		ptr, offset = ptr.Args[0], offset+ptr.Args[1].Signed()
	}
	return ptr, offset
}

// baseAndIndex splits a 64-bit pointer into a base, a 32-bit unsigned index or Off, and a constant. There
// is an index only if the base is scalar.
func (s *Selector) baseAndIndex(ptr *ir.Value) (base, index pair, offset int64) {
	ptr, offset = s.peel(ptr)
	if s.is(ptr, ir.OpGEP) && s.get(ptr.Args[1])[1].Is(0) {
		if base, more := s.root(ptr.Args[0]); !base.IsVector() {
			return base, s.get(ptr.Args[1]).Lo(), offset + more
		}
	}
	base, more := s.root(ptr)
	return base, off, offset + more
}

// root returns a 64-bit pointer less a constant.
func (s *Selector) root(ptr *ir.Value) (pair, int64) {
	ptr, offset := s.peel(ptr)
	if ptr.Op == ir.OpImplicitArgPtr && s.fn.IsKernel() {
		return s.inputs[abi.KernargPtr], offset + s.hiddenArgs
	}
	return s.get(ptr), offset
}

func (s *Selector) scalarAddress(ptr *ir.Value) (a address, ok bool) {
	a.format = isa.SMEM
	if ptr.Type.Bits() == 32 {
		a.scalar, a.vector = mir.Join(s.get(ptr), s.constant32Base()), off
		return a, !a.scalar.IsVector()
	}
	a.scalar, a.vector, a.offset = s.baseAndIndex(ptr)
	// The parts are added after each is rounded down to a dword, and the constant cannot be negative.
	if base, _ := s.peel(ptr); a.offset%4 != 0 || a.offset < 0 || a.vector != off && s.facts.KnownBits(base.Args[1]).TrailingZeros() < 2 {
		a.scalar, a.vector, a.offset = s.get(ptr), off, 0
		if base, offset := s.root(ptr); offset >= 0 && offset%4 == 0 {
			a.scalar, a.offset = base, offset
		}
	}
	return a, !a.scalar.IsVector() && !a.vector.IsVector()
}

// vectorAddress returns the address of an access that each lane makes.
func (s *Selector) vectorAddress(v, ptr *ir.Value) address {
	switch space := ptr.Type.Space(); {
	case space == ir.Shared || space == ir.Region:
		return s.sharedAddress(ptr)
	case space == ir.Private:
		return s.privateAddress(ptr)
	case space == ir.Flat && !s.Chip.Has(target.FlatAddresses), ptr.Type.Bits() > 64:
		s.fn.Refuse(v, "%s cannot access memory through %s", s.Chip.Name, s.fn.Module.Types.String(ptr.Type))
	case ptr.Type.Bits() == 32:
	case space == ir.Flat:
		// The aperture is chosen before the offset is added, so the base must point into the same object.
		base, offset := s.peel(ptr)
		if ptr.Has(ir.InBounds) && ptr.Op == ir.OpGEP && ptr.Args[0] == base && isa.OffsetFits(s.Chip, isa.FlatLoadDword, offset) {
			return address{format: isa.FLAT, vector: s.get(base), scalar: off, offset: offset}
		}
		return address{format: isa.FLAT, vector: s.get(ptr), scalar: off}
	case s.Chip.Has(target.GlobalAccess):
		base, index, offset := s.baseAndIndex(ptr)
		if base.IsVector() {
			return address{format: isa.GLOBAL, vector: base, scalar: off, offset: offset}
		}
		if index == off {
			index = zero
		}
		return address{format: isa.GLOBAL, vector: index, scalar: base, offset: offset}
	}
	whole := s.get(ptr)
	if !whole.IsWide() {
		whole = mir.Join(whole, s.constant32Base())
	}
	if s.Chip.Has(target.GlobalAccess) {
		return address{format: isa.GLOBAL, vector: whole, scalar: off}
	}
	if s.Chip.Has(target.FlatAddresses) {
		return address{format: isa.FLAT, vector: whole, scalar: off, mods: isa.OnlyGlobal}
	}
	a := address{format: isa.MUBUF, vector: whole, scalar: mir.Const64(0), mods: isa.Addr64}
	if ptr.Type.Bits() == 64 {
		a.vector, a.offset = s.root(ptr)
	}
	return a
}

// smallAddress splits a 32-bit pointer into a variable part, which may be zero, and a constant. With inFrame,
// the variable part counts from the start of the stack frame.
func (s *Selector) smallAddress(ptr *ir.Value) (variable pair, offset int64, inFrame bool) {
	base, offset := s.peel(ptr)
	start := func(object *ir.Value) (at int64, inFrame, ok bool) {
		object, more := s.peel(object)
		if at, ok := s.frameOffset(object); ok {
			return at + more, true, true
		}
		bits, ok := s.get(object).Bits()
		return int64(int32(bits)) + more, false, ok
	}
	if at, inFrame, ok := start(base); ok {
		return zero, offset + at, inFrame
	}
	// Older chips, and scratch instructions, check the bounds of the variable part by itself, so it must not be negative.
	mayWrap := s.since(target.GFX7)
	if ptr.Type.Space() == ir.Private {
		mayWrap = s.since(target.GFX9) && !s.Chip.Has(target.ArchitectedScratch)
	}
	if s.is(base, ir.OpGEP) && (mayWrap || base.Has(ir.NUW) || s.fitsUnsigned(base.Args[1], 31)) {
		if at, inFrame, ok := start(base.Args[0]); ok {
			return s.get(base.Args[1]), offset + at, inFrame
		}
	}
	// For a reduction over part of an array, clang steps out of an alloca, and then back into it with inbounds.
	// On gfx6 only the known bits vouch for an address of LDS.
	mayStray := base.Op == ir.OpGEP && base.Flags&(ir.NUW|ir.InBounds) == 0 || ptr.Type.Space() != ir.Private
	if mayWrap || s.fitsUnsigned(base, 31) || ptr.Op == ir.OpGEP && ptr.Args[0] == base && ptr.Flags&(ir.NUW|ir.InBounds) != 0 && !mayStray {
		return s.get(base), offset, false
	}
	return s.get(ptr), 0, false
}

func (s *Selector) sharedAddress(ptr *ir.Value) address {
	a := address{format: isa.DS}
	a.vector, a.offset, _ = s.smallAddress(ptr)
	if ptr.Type.Space() == ir.Region {
		a.mods = isa.GDS
	}
	return a
}

func (s *Selector) privateAddress(ptr *ir.Value) address {
	variable, offset, inFrame := s.smallAddress(ptr)
	a := s.stackAddress(s.own.FrameBase(), offset)
	if a.vector = variable; !inFrame {
		a.scalar = zero
	}
	// gfx11 loses a carry out of the low two bits when it adds a lane's part to the rest.
	if a.format == isa.SCRATCH && (offset < 0 || offset%4 != 0 && a.scalar != zero && variable != zero) {
		a.vector, a.scalar, a.offset = s.get(ptr), zero, 0
	}
	return a
}

// stackAddress returns the address of an offset from a base in the stack.
func (s *Selector) stackAddress(base mir.Operand, offset int64) address {
	format := [2]isa.Format{isa.MUBUF, isa.SCRATCH}[bit(s.Chip.Has(target.ArchitectedScratch))]
	return address{format: format, vector: zero, scalar: mir.One(base), offset: offset}
}
