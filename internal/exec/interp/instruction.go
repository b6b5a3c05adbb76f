package interp

import (
	"github.com/simtc/simtc/internal/amdgcn"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/amd"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// instructionOf returns what an intrinsic of package amdgcn is on the first chip that has it.
func instructionOf(v *ir.Value) (isa.Inst, *target.Chip) {
	for _, name := range target.Names() {
		if chip := target.Lookup(name); chip.Vendor == target.AMD {
			if in := amdgcn.Of(v).For(chip); in.Op != isa.Invalid {
				return in, chip
			}
		}
	}
	exec.Fail(exec.WholeWave, "no chip has %v", amdgcn.Of(v))
	return isa.Inst{}, nil
}

// calculate has the emulator compute an OpAMDMath.
func (fr *frame) calculate(v *ir.Value, lanes exec.Mask) {
	p := &fr.places[v.ID]
	if p.calculator == nil {
		in, chip := instructionOf(v)
		calculator, err := amd.NewCalculator(chip, amdgcn.WithOperands(in), fr.FlushesDenormals(ir.F32))
		exec.Check(exec.WholeWave, err)
		p.calculator = calculator
	}
	for lane := range lanes.Lanes {
		var sources [3]uint64
		for i, arg := range v.Args {
			sources[i] = fr.row(arg)[lane]
		}
		result, err := p.calculator.Compute(sources[:len(v.Args)])
		exec.Check(lane, err)
		fr.row(v)[lane] = result & v.Type.Mask()
	}
}

// controlSequencer does an OpAMDControl. Most are about timing and caches, which the interpreter does not have.
func (fr *frame) controlSequencer(v *ir.Value, lanes exec.Mask) {
	switch in, _ := instructionOf(v); {
	case in.Op == isa.SMemtime, in.Op == isa.SMemrealtime:
		fr.row(v).fill(fr.stats.Instructions, lanes)
	case v.Type != ir.Void, in.Op == isa.SSetregB32, in.Op == isa.SSendmsghalt, in.Op == isa.SSethalt && in.Imm&1 != 0:
		exec.Fail(exec.WholeWave, "%v needs a chip: run the compiled kernel", amdgcn.Of(v))
	}
}

// passThroughAssembly does AMD's inline assembly, which has no instructions.
func (fr *frame) passThroughAssembly(v *ir.Value, lanes exec.Mask) {
	outputs, err := amdgcn.Assembly(fr.types, v)
	exec.Check(exec.WholeWave, err)
	to := fr.cells(v)
	for _, o := range outputs {
		layout, data := fr.layout(o.Type), make([]byte, fr.types.StoreSize(o.Type))
		for lane := range lanes.Lanes {
			if o.Input != nil {
				encode(data, fr.layout(o.Input.Type), fr.cells(o.Input), lane)
			}
			decode(to, lane, layout, data)
		}
		to = to[len(layout):]
	}
}
