package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// A buffer is what an address in one has besides the offsets.
type buffer struct {
	resource [4]mir.Operand
	index    pair // or Off
}

var scalarBufferLoads = [...]isa.Op{1: isa.SBufferLoadDword, 2: isa.SBufferLoadDwordx2, 4: isa.SBufferLoadDwordx4}

// throughBuffer selects a buffer access as the ordinary one that it is like.
func (s *Selector) throughBuffer(v *ir.Value) {
	mode, b := v.BufferMode(), &buffer{index: off}
	for i, o := range s.getWords(v.Args[ir.BufferResource]) {
		b.resource[i] = s.scalar(mir.One(o))[0]
	}
	if mode.Indexed {
		b.index = s.get(v.Args[ir.BufferIndex])
	}
	if mode.Scalar && s.loadScalarsFrom(b, v) {
		return
	}
	a := address{format: isa.MUBUF, buffer: b, scalar: s.scalar(s.get(v.Args[ir.BufferWaveOffset])), mods: s.cachePolicy(mode)}
	if a.mods != 0 {
		sample := isa.Inst{Op: isa.BufferLoadDword, Dst: isa.V0, Src: [4]isa.Operand{isa.Off, isa.S0, isa.Zero, isa.V0}, Mods: a.mods}
		if mode.Op >= ir.OpAtomicRMW {
			sample.Op, sample.Mods = isa.BufferAtomicAdd, a.mods|isa.GLC
		}
		s.vet(v, sample)
	}
	if a.scalar[0].Kind == mir.Const && a.scalar != zero && s.since(target.GFX12) {
		a.scalar = s.Op(isa.SMovB32, a.scalar)
	}
	base, offset := s.peel(v.Args[ir.BufferOffset])
	if a.vector, a.offset = s.get(base), offset; offset < 0 {
		a.vector, a.offset = s.get(v.Args[ir.BufferOffset]), 0
	}
	if constant, ok := a.vector.Bits(); ok {
		a.vector, a.offset = zero, int64(uint32(constant)+uint32(a.offset))
	}
	if v.Op == ir.OpBufferAccess && mode.Op == ir.OpLoad {
		a.mods |= mir.Ordered
	}
	if mode.Op != ir.OpLoad && len(s.writtenLater) > 0 {
		a.mods |= mir.AfterScalarLoads
	}
	switch plain := v.WithoutBuffer(v.Args[ir.BufferOffset]); mode.Op {
	case ir.OpLoad:
		s.loadAt(plain, a)
	case ir.OpStore:
		s.storeAt(plain, a)
	default:
		s.atomicAt(plain, a)
	}
}

func (s *Selector) loadScalarsFrom(b *buffer, v *ir.Value) bool {
	offset, dwords := s.get(v.Args[ir.BufferOffset]), s.dwords(v.Type)
	if offset.IsVector() || v.Type.Bits() < 32 || scalarBufferLoads[dwords] == isa.Invalid {
		return false
	}
	in := s.Begin(scalarBufferLoads[dwords])
	s.begin(v)
	s.addWords(s.NewDefs(in, mir.SGPR, dwords))
	s.TupleArg(in, b.resource[:])
	s.Arg(in, offset)
	in.Mods = mir.Unchanged
	return true
}

// cachePolicy translates an intrinsic's bits, which are those of the chip's encoding. That an atomic returns
// its result is not theirs to say.
func (s *Selector) cachePolicy(mode ir.BufferMode) (mods isa.Mods) {
	meanings := [5]isa.Mods{isa.GLC, isa.SLC}
	switch s.Chip.Set {
	case target.CDNA3, target.CDNA4:
		meanings[4] = isa.SC1
	case target.RDNA2, target.RDNA3:
		meanings[2] = isa.DLC
	case target.RDNA4:
		meanings[2], meanings[3], meanings[4] = isa.DLC, isa.ScopeEngine, isa.ScopeDevice
	}
	for i, meaning := range meanings {
		mods |= meaning * isa.Mods(mode.Policy>>i&1)
	}
	if mode.Op >= ir.OpAtomicRMW {
		mods &^= isa.GLC
	}
	return mods
}

func (s *Selector) operandsIn(b *buffer, in *mir.Inst, a address) {
	lanes := b.index
	if b.index != off {
		in.Mods |= isa.IdxEn
	}
	if a.vector != zero {
		if in.Mods, lanes = in.Mods|isa.OffEn, a.vector; b.index != off {
			lanes = mir.Join(b.index, a.vector)
		}
	}
	s.Arg(in, lanes)
	s.TupleArg(in, b.resource[:])
	s.Arg(in, a.scalar)
}
