package pipeline

import (
	"cmp"
	"fmt"

	"github.com/simtc/simtc/internal/amdgpu"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/codeobject"
	"github.com/simtc/simtc/internal/target"
)

// A Format is a kind of output.
type Format uint8

// The formats. For NVIDIA they are all PTX.
const (
	Loadable Format = iota
	Relocatable
	Assembly
)

// Compile takes the module all the way to the chip's code. It uses the module up.
func (j *Job) Compile(format Format) ([]byte, error) {
	j.compiling = true
	if err := j.run(j.plan(optimization, lowering)); err != nil {
		return nil, err
	}
	if j.Chip.Vendor == target.AMD {
		return j.compileForAMD(format)
	}
	return nil, fmt.Errorf("no back end for %s", j.Chip.Name)
}

func (j *Job) compileForAMD(format Format) (code []byte, err error) {
	var module *amdgpu.Module
	backEnd := &pass{name: "the back end", function: func(w *worker) { w.amd.Compile(module, &w.analyses) }, consumes: true}
	if err := j.runOnModule(backEnd, func(*Job) {
		module = amdgpu.NewModule(j.Module, j.Chip, amdgpu.Options{
			Optimize: j.Level > None, Standalone: format == Loadable, KeepText: format == Assembly, Verify: j.Verify, Dump: j.Dump,
		})
	}); err != nil {
		return nil, err
	}
	for _, round := range module.Rounds() {
		if err := j.runOnFuncs([]*pass{backEnd}, round); err != nil {
			return nil, err
		}
	}
	write := [...]func(*asm.Program) ([]byte, error){Loadable: codeobject.Linked, Relocatable: codeobject.Relocatable, Assembly: codeobject.Text}[format]
	failure := j.runOnModule(backEnd, func(*Job) { code, err = write(module.Finish()) })
	return code, cmp.Or(failure, err)
}
