// Package amdgpu is the back end for AMD chips: it takes legal IR to a code object.
package amdgpu

import (
	"fmt"
	"io"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/combine"
	"github.com/simtc/simtc/internal/amdgpu/emit"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/isel"
	"github.com/simtc/simtc/internal/amdgpu/linear"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/amdgpu/regalloc"
	"github.com/simtc/simtc/internal/amdgpu/sched"
	"github.com/simtc/simtc/internal/amdgpu/wait"
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// Options say how a module is compiled.
type Options struct {
	Optimize   bool
	Standalone bool // it will be linked by itself
	KeepText   bool // it will be printed
	Verify     bool
	Dump       io.Writer
	Lap        func(stage string) // if set, it is called as each stage ends
	Observer   Observer           // may be nil
}

// An Observer is shown the back end's work, and changes nothing.
type Observer interface {
	// Allocating and Allocated come before and after the allocation of a bank. A function may be started again.
	Allocating(f *ir.Func, code *mir.Func, file regalloc.File)
	Allocated(f *ir.Func, code *mir.Func, file regalloc.File, result regalloc.Result)
	// Assembled comes last. The program has the text of its functions.
	Assembled(p *asm.Program)
}

// A Compiler compiles the functions of a Module, one at a time. Several can work on one module at once.
type Compiler struct {
	module *Module
	code   mir.Func

	selector   isel.Selector
	combiner   combine.Combiner
	scheduler  sched.Scheduler
	allocator  regalloc.Allocator
	linearizer linear.Linearizer
	frame      emit.Frame
	emitter    emit.Emitter
	waits      wait.Inserter
}

// Compile compiles the function that facts describes. The private functions that it calls must be done.
func (c *Compiler) Compile(m *Module, facts *analysis.Set) {
	c.module = m
	plan := m.plan.Funcs[facts.Func.Index]
	// Scalar registers spill to vector ones, which have been handed out by then. Should too few be left, it is
	// simplest to start again, and if they take too many, to keep phis out of them.
	var vector, scalar regalloc.Result
	c.selector.VectorPhis = false
	for reserved, missing := 0, 1; missing > 0; reserved += missing {
		if reserved > plan.VGPRLimit/2 && !c.selector.VectorPhis {
			reserved, c.selector.VectorPhis = 0, true
		}
		vector, scalar = c.allocate(facts, plan, plan.VGPRLimit-reserved)
		missing = c.frame.Arrange(&c.code, plan, vector, scalar)
	}
	out := &asm.Func{Blocks: c.emitter.Run(&c.code, plan, &c.frame), References: c.selector.References, FarJump: farJump}
	if plan.IR.IsKernel() {
		out.Kernel = &asm.Kernel{
			Args: describeArgs(plan.IR), Inputs: plan.HardwareInputs(),
			AGPRs: c.frame.AGPRs, VGPRSpills: vector.Spills, SGPRSpills: scalar.Spills,
		}
		if c.frame.NeedsScratch(plan) {
			out.Kernel.Inputs |= asm.PrivateSegmentWaveOffset
		}
	}
	c.lap("emit")
	c.waits.Run(m.plan.Chip, out)
	c.lap("wait")
	c.record(plan, out)
}

func (c *Compiler) allocate(facts *analysis.Set, plan *abi.Func, vgprs int) (vector, scalar regalloc.Result) {
	m, f := c.module, &c.code
	if vgprs < fewestVGPRs {
		panic(plan.IR.Errorf(0, "too many scalar values are live at once to be kept in %d vector registers", plan.VGPRLimit))
	}
	c.selector.VGPRs = vgprs
	c.selector.Run(facts, m.plan, f)
	c.inspect("select")
	c.combiner.Run(f, facts, m.Optimize)
	c.inspect("combine")
	if m.Optimize {
		c.scheduler.Run(f, facts, func(needed int) sched.Budget { return budget(m.Chip.Unit(), plan, needed, vgprs) })
		c.inspect("schedule")
	}
	vector = c.assign(plan, vectorFile(m.Chip, vgprs), "allocate vector registers")
	c.linearizer.Run(f, plan.IR.IsKernel())
	c.inspect("linearize")
	scalar = c.assign(plan, scalarFile(m.plan.Chip, plan), "allocate scalar registers")
	return vector, scalar
}

func (c *Compiler) assign(plan *abi.Func, file regalloc.File, stage string) (result regalloc.Result) {
	if o := c.module.Observer; o != nil {
		o.Allocating(plan.IR, &c.code, file)
		defer func() { o.Allocated(plan.IR, &c.code, file, result) }()
	}
	if !c.module.Verify {
		defer c.inspect(stage)
		return c.allocator.Run(&c.code, file)
	}
	checker := regalloc.NewChecker(&c.code, file.Bank)
	result = c.allocator.Run(&c.code, file)
	c.inspect(stage)
	if err := checker.Check(); err != nil {
		panic(fmt.Sprintf("after %s: %v", stage, err))
	}
	return result
}

func (c *Compiler) lap(stage string) {
	if c.module.Lap != nil {
		c.module.Lap(stage)
	}
}

func (c *Compiler) inspect(stage string) {
	c.lap(stage)
	if c.module.Dump != nil {
		_, _ = fmt.Fprintf(c.module.Dump, "; after %s\n%v\n", stage, &c.code)
	}
	if c.module.Verify {
		if err := c.code.Verify(); err != nil {
			panic(fmt.Sprintf("after %s: %v", stage, err))
		}
	}
}

// record encodes a function, and notes what its callers and the descriptors need to know.
func (c *Compiler) record(plan *abi.Func, out *asm.Func) {
	m := c.module
	if c.frame.Bytes > abi.MaxFrameBytes {
		panic(plan.IR.Errorf(0, "the stack frame is larger than the %d bytes that a lane can have", abi.MaxFrameBytes))
	}
	if m.Verify {
		verifyInstructions(m, out)
	}
	if err := asm.Encode(&m.Program, out); err != nil {
		panic(err)
	}
	if out.Code.JumpsFar() {
		c.frame.Uses.AddRange(farJump, 2)
		c.frame.Clobbers.AddRange(farJump, 2)
	}
	plan.Uses, plan.FrameBytes = c.frame.Uses, c.frame.Bytes
	if plan.Private {
		plan.Clobbers = c.frame.Clobbers
	}
	blocks := out.Blocks
	if out.Blocks = nil; m.KeepText || m.Observer != nil {
		for _, b := range blocks {
			out.Blocks = append(out.Blocks, asm.Block{Insts: slices.Clone(b.Insts)})
		}
	}
	m.Symbols[plan.IR.Index].Func = out
}

func verifyInstructions(m *Module, f *asm.Func) {
	for _, b := range f.Blocks {
		for i := range b.Insts {
			if err := isa.Verify(m.Chip, &b.Insts[i]); err != nil {
				panic(err)
			}
		}
	}
}
