package pipeline

import (
	"cmp"

	"github.com/simtc/simtc/internal/amdgpu"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/codeobject"
	"github.com/simtc/simtc/internal/nvptx"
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
	defer j.dismissWorkers()
	j.compiling = true
	list := j.plan(admission, optimization, lowering)
	if j.Chip.Vendor == target.NVIDIA {
		return j.compileForNVIDIA(list)
	}
	if err := j.run(list); err != nil {
		return nil, err
	}
	return j.compileForAMD(format)
}

// compileForNVIDIA writes each function right after its passes.
func (j *Job) compileForNVIDIA(list []*pass) (code []byte, err error) {
	var module *nvptx.Module
	backEnd := &pass{
		name:     "the back end",
		prepare:  func(*Job) { module = nvptx.NewModule(j.Module, j.Chip) },
		function: func(w *worker) { w.ptx.Observer = j.Observer; w.ptx.Emit(module, &w.analyses) },
		consumes: true,
	}
	if err := j.run(append(list, backEnd)); err != nil {
		return nil, err
	}
	err = j.runOnModule(backEnd, func(*Job) { code = module.Finish() })
	return code, err
}

func (j *Job) compileForAMD(format Format) (code []byte, err error) {
	var module *amdgpu.Module
	backEnd := &pass{name: "the back end", function: func(w *worker) { w.amd.Compile(module, &w.analyses) }, consumes: true}
	if err := j.runOnModule(backEnd, func(*Job) {
		module = amdgpu.NewModule(j.Module, j.Chip, amdgpu.Options{
			Optimize: j.Level > None, Standalone: format == Loadable, KeepText: format == Assembly, Verify: j.Verify, Dump: j.Dump,
			Observer: j.Observer, Lap: j.lap,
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
