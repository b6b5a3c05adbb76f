package isel

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgcn"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// oneInstruction selects an intrinsic of package amdgcn. An argument beyond the instruction's sources goes in m0.
func (s *Selector) oneInstruction(v *ir.Value) {
	model := amdgcn.Of(v).For(s.Chip)
	info := model.Op.Info()
	if model.Imm != 0 {
		s.vet(v, amdgcn.WithOperands(model))
	}
	var sources [3]pair
	for i, arg := range v.Args {
		switch sources[i] = s.get(arg); {
		case info.Format.IsSALU():
			sources[i] = s.scalar(sources[i])
		case info.Src[i].Type == isa.PackedI16 && sources[i][0].Kind == mir.Const:
			sources[i] = s.Op(isa.SMovB32, sources[i]) // chips differ in what a constant means there
		}
	}
	in := s.Emit(model.Op, sources[:len(v.Args)]...)
	if in.Mods, in.Imm = model.Mods, model.Imm; v.Op == ir.OpAMDControl {
		in.Mods |= mir.Ordered
	}
	if len(v.Args) > int(info.NumSrc) {
		in.Mods |= mir.SetsM0
	}
	if v.Type != ir.Void {
		s.set(v, s.Result(in))
	}
}

// cycleCounter selects llvm.readcyclecounter. From gfx11 the counter is a hardware register, of 20 bits there,
// and of two halves on gfx12, where the low one counts only if the high one has not changed meanwhile.
func (s *Selector) cycleCounter() pair {
	const low, high = 29, 30
	switch {
	case isa.SMemtime.On(s.Chip):
		in := s.Emit(isa.SMemtime)
		in.Mods = mir.Ordered
		return s.Result(in)
	case !s.since(target.GFX12):
		return mir.Join(s.readField(isa.HardwareField(low, 0, 20)), zero)
	}
	before := s.readField(isa.HardwareField(high, 0, 32))
	cycles := s.readField(isa.HardwareField(low, 0, 32))
	after := s.readField(isa.HardwareField(high, 0, 32))
	return mir.Join(s.chooseIf(ir.EQ, before, after, cycles, zero), after)
}

func (s *Selector) inlineAssembly(v *ir.Value) {
	outputs, err := amdgcn.Assembly(&s.fn.Module.Types, v)
	if err != nil {
		s.fn.Refuse(v, "%v", err)
	}
	s.ordered(mir.Fence, 0)
	var words []mir.Operand
	for _, o := range outputs {
		if o.Input == nil || o.Input.IsUndef() {
			words = append(words, slices.Repeat([]mir.Operand{{Kind: mir.Undef}}, s.dwords(o.Type))...)
		} else {
			words = append(words, s.getWords(o.Input)...)
		}
	}
	s.begin(v)
	s.addWords(words)
}
