package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// enter gives the inputs and the parameters their registers.
func (s *Selector) enter() {
	s.inputs, s.packedIDs, s.stackBase, s.own.FrameBytes = [abi.NumInputs]pair{}, pair{}, zero, 0
	if s.fn.IsKernel() {
		s.enterKernel()
	} else {
		s.enterFunction()
	}
	s.startLaneTops()
}

// arrives adds a value in fixed registers to the results of an entry or a call.
func (s *Selector) arrives(in *mir.Inst, r isa.Operand, wide bool) pair {
	p := s.NewPair([2]mir.Kind{mir.SGPR, mir.VGPR}[bit(r.IsVGPR())], wide)
	s.Def(in, pinned(p, r))
	return p
}

func pinned(p pair, r isa.Operand) pair {
	if p[0] = p[0].PinnedTo(r); p.IsWide() {
		p[1] = p[1].PinnedTo(r + 1)
	}
	return p
}

func (s *Selector) enterKernel() {
	needs := s.own.Inputs &^ (1 << abi.ImplicitArgPtr)
	if len(s.fn.Params) > 0 || s.own.Inputs.Has(abi.ImplicitArgPtr) {
		needs |= 1 << abi.KernargPtr
	}
	entry := s.Begin(mir.Entry)
	for i := range abi.NumInputs {
		switch isID := abi.WorkitemIDs.Has(i); {
		case !needs.Has(i), s.isArchitected(i):
		case isID && s.fn.MaxThreadID(int(i-abi.WorkitemIDX)) == 0:
			s.inputs[i] = zero
		case !isID || !s.Chip.Has(target.PackedIDs):
			s.inputs[i] = s.arrives(entry, s.own.InputRegister(i), i.IsWide())
		case s.packedIDs == pair{}:
			s.packedIDs = s.arrives(entry, isa.V0, false)
		}
	}
	s.unpackIDs()
	args, end := s.fn.KernelArgs()
	s.hiddenArgs = int64(ir.AlignUp(end, asm.HiddenAlign))
	s.loadKernelArgs(args, end)
	s.loadHiddenArgs()
	if s.own.Inputs.Has(abi.ImplicitArgPtr) {
		s.inputs[abi.ImplicitArgPtr] = s.wideAdd(s.inputs[abi.KernargPtr], mir.Const64(uint64(s.hiddenArgs)))
	}
}

// loadKernelArgs loads the parameters that are used, each in its own instruction. Package combine merges them.
func (s *Selector) loadKernelArgs(args []ir.KernelArg, end uint64) {
	s.KernargPtr, s.KernargBytes = s.inputs[abi.KernargPtr][0].Value, int32(ir.AlignUp(end, 4))
	for i, p := range s.fn.Params {
		if p.Uses > 0 {
			s.loadKernarg(p, int64(args[i].Offset))
		}
	}
}

// loadHiddenArgs makes the loads at fixed places in the segment of arguments at once, wherever the kernel has
// them. They cannot fault, and here one wait serves them all.
func (s *Selector) loadHiddenArgs() {
	if !s.own.Inputs.Has(abi.ImplicitArgPtr) && !s.own.Inputs.Has(abi.KernargPtr) {
		return
	}
	const mostDwords = 24
	loaded := 0
	for _, b := range s.layout.sources {
		for i := 0; b != nil && i < len(b.Values) && loaded < mostDwords; i++ {
			v := b.Values[i]
			if v.Op != ir.OpLoad || v.Args[0].Type.Space() != ir.Constant || v.Has(ir.Volatile) || !s.suitsScalarLoad(v) {
				continue
			}
			base, offset := v.Args[0], int64(0)
			if base.Op == ir.OpGEP && base.Args[1].Op == ir.OpConst {
				base, offset = base.Args[0], base.Args[1].Signed()
			}
			end := int64(s.KernargBytes)
			if base.Op == ir.OpImplicitArgPtr {
				offset, end = offset+s.hiddenArgs, s.hiddenArgs+asm.HiddenBytes
			} else if base.Op != ir.OpKernargSegmentPtr {
				continue
			}
			if dwords := s.dwords(v.Type); offset >= 0 && offset%4 == 0 && offset+4*int64(dwords) <= end {
				s.loadKernarg(v, offset)
				s.values[v.ID].early, loaded = true, loaded+dwords
			}
		}
	}
}

func (s *Selector) loadKernarg(v *ir.Value, offset int64) {
	s.begin(v)
	s.loadScalars(address{format: isa.SMEM, scalar: s.inputs[abi.KernargPtr], vector: off, offset: offset, mods: mir.Unchanged}, s.dwords(v.Type))
}

func (s *Selector) enterFunction() {
	entry := s.Begin(mir.Entry)
	s.returnAddress = s.arrives(entry, abi.ReturnAddress, true)
	for i := range abi.KernargPtr {
		if s.own.Inputs.Has(i) && !abi.WorkitemIDs.Has(i) && !s.isArchitected(i) {
			s.inputs[i] = s.arrives(entry, i.Register(), i.IsWide())
		}
	}
	if s.own.Inputs&abi.WorkitemIDs != 0 {
		s.packedIDs = s.arrives(entry, abi.WorkitemIDX.Register(), false)
	}

	type stacked struct{ word, offset int32 }
	var onStack []stacked
	places := abi.NewAssigner(s.Chip)
	for i, p := range s.fn.Params {
		s.begin(p)
		for range s.dwords(p.Type) {
			if r, offset := places.Next(s.fn.Param(i)); r != isa.Off {
				s.addPair(s.arrives(entry, r, false))
			} else {
				onStack = append(onStack, stacked{int32(len(s.words)), offset})
				s.addPair(zero)
			}
		}
	}
	s.own.FrameBytes = uint32(places.StackBytes)
	for _, arg := range onStack {
		a := s.stackAddress(s.own.FrameBase(), int64(arg.offset))
		a.mods = mir.Unchanged
		s.words[arg.word] = s.loadDword(a)[0]
	}

	s.stackBase = s.Op(isa.SLshrB32, mir.One(s.own.FrameBase()), mir.Const32(s.laneShift()))
	s.inputs[abi.KernargPtr] = mir.Const64(0)
	s.unpackIDs()
}

// isArchitected reports whether an input is in a register that only the hardware writes, and so is never passed.
func (s *Selector) isArchitected(i abi.Input) bool {
	return abi.WorkgroupIDX <= i && i <= abi.WorkgroupIDZ && s.Chip.Has(target.ArchitectedIDs)
}

func (s *Selector) unpackIDs() {
	for i := range uint32(3) {
		if id := &s.inputs[abi.WorkitemIDX+abi.Input(i)]; s.packedIDs != (pair{}) && *id != zero {
			if *id = s.packedIDs; !s.fn.IsKernel() || s.fn.MaxThreadID(1)+s.fn.MaxThreadID(2) > 0 {
				*id = s.bitField(s.packedIDs, idBits*i, idBits, false)
			}
		}
	}
	if s.Chip.Has(target.ArchitectedIDs) {
		x, yz := mir.One(mir.Physical(isa.TTMP0+9)), mir.One(mir.Physical(isa.TTMP0+7))
		s.inputs[abi.WorkgroupIDX] = s.Op(isa.SMovB32, x)
		s.inputs[abi.WorkgroupIDY], s.inputs[abi.WorkgroupIDZ] = s.bitField(yz, 0, 16, false), s.withConstant(ir.OpLShr, yz, 16)
	}
}

// idBits is the width of each work-item id in the register that passes them all.
const idBits = 10

// launchValue selects the intrinsics that ask about the launch.
func (s *Selector) launchValue(v *ir.Value) (pair, bool) {
	if input, ok := abi.InputOf(v.Op); ok {
		return s.inputs[input], true
	}
	switch v.Op {
	case ir.OpWavefrontSize:
		return mir.Const32(uint32(s.Chip.WaveSize)), true
	case ir.OpGroupStaticSize:
		return mir.Const32(s.own.SharedBytes), s.fn.IsKernel()
	case ir.OpIsShared, ir.OpIsPrivate:
		space := [2]ir.Space{ir.Shared, ir.Private}[v.Op-ir.OpIsShared]
		return s.Op(isa.VCmpEqU32, s.aperture(v, space), s.get(v.Args[0]).Hi()), true
	case ir.OpStackSave:
		return s.stackTop(), true
	case ir.OpReadCycleCounter:
		return s.cycleCounter(), true
	}
	return pair{}, false
}
