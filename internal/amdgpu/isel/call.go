package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
)

func (s *Selector) call(v *ir.Value) {
	if v.Args[0].Op == ir.OpAsm {
		s.inlineAssembly(v)
		return
	}
	site, inputs := mir.CallSite{Clobbers: abi.Clobbered()}, abi.AllInputs
	if callee := s.plan.Callee(v); callee != nil {
		if inputs = callee.Inputs; callee.Private {
			site.Clobbers = callee.Clobbers
		}
	}
	target := s.scalar(s.get(v.Args[0]))
	passed := s.passArguments(v, s.passInputs(s.passed[:0], inputs))
	s.passed = passed

	in := s.Begin(mir.Call)
	in.Imm, in.Mods, s.Calls = int32(len(s.Calls)), mir.Ordered, append(s.Calls, site)
	s.begin(v)
	for i := range s.dwords(v.Type) {
		s.addPair(s.arrives(in, isa.V0+isa.Operand(i), false))
	}
	s.Arg(in, target)
	for _, o := range passed {
		s.Arg(in, mir.One(o))
	}
}

func (s *Selector) passInputs(passed []mir.Operand, inputs abi.Inputs) []mir.Operand {
	for i := range abi.WorkitemIDX {
		if inputs.Has(i) && !s.isArchitected(i) {
			p := pinned(s.inputs[i], i.Register())
			passed = append(passed, p[:1+bit(p.IsWide())]...)
		}
	}
	if inputs&abi.WorkitemIDs == 0 {
		return passed
	}
	ids := s.packedIDs
	if ids == (pair{}) {
		ids = zero
		for i := abi.WorkitemIDX; i <= abi.WorkitemIDZ; i++ {
			if inputs.Has(i) {
				ids = s.binary(ir.OpOr, ids, s.withConstant(ir.OpShl, s.inputs[i], idBits*uint32(i-abi.WorkitemIDX)))
			}
		}
	}
	return append(passed, ids[0].PinnedTo(abi.WorkitemIDX.Register()))
}

func (s *Selector) passArguments(v *ir.Value, passed []mir.Operand) []mir.Operand {
	places := abi.NewAssigner(s.Chip)
	var described *ir.Interface
	if named := s.fn.Callee(v); named != nil {
		described = &named.Interface
	} else if v.Notes != nil {
		described = v.Notes.Call
	}
	for i, arg := range v.Args[1:] {
		for _, o := range s.getWords(arg) {
			r, offset := places.Next(described.Param(i))
			switch {
			case o.Kind == mir.Undef:
			case r == isa.Off:
				a := s.stackAddress(stackPointer[0], int64(offset))
				a.mods = mir.PastFrame | mir.Ordered
				s.storeDword(a, mir.One(o))
			case r.IsVGPR():
				passed = append(passed, o.PinnedTo(r))
			default:
				passed = append(passed, s.scalar(mir.One(o))[0].PinnedTo(r))
			}
		}
	}
	return passed
}

func (s *Selector) ret(v *ir.Value) {
	if len(v.Args) == 0 || s.fn.IsKernel() {
		return
	}
	words := s.getWords(v.Args[0])
	in := s.Begin(mir.Results)
	for i, o := range words {
		if o.Kind != mir.Undef {
			s.Arg(in, mir.One(o.PinnedTo(isa.V0+isa.Operand(i))))
		}
	}
}

// leave fills the exit block.
func (s *Selector) leave() {
	if in := s.Begin(mir.Return); !s.fn.IsKernel() {
		s.Arg(in, s.returnAddress)
	}
}
