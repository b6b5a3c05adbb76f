package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu"
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/cfg"
	"github.com/simtc/simtc/internal/gpu/atomics"
	"github.com/simtc/simtc/internal/gpu/halves"
	"github.com/simtc/simtc/internal/gpu/legalize"
	"github.com/simtc/simtc/internal/gpu/report"
	"github.com/simtc/simtc/internal/gpu/spaces"
	"github.com/simtc/simtc/internal/gpu/startup"
	"github.com/simtc/simtc/internal/gpu/stride"
	"github.com/simtc/simtc/internal/gpu/vectorize"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvptx"
	"github.com/simtc/simtc/internal/openmp"
	"github.com/simtc/simtc/internal/opt"
	"github.com/simtc/simtc/internal/opt/inline"
	"github.com/simtc/simtc/internal/opt/promote"
	"github.com/simtc/simtc/internal/opt/simplify"
	"github.com/simtc/simtc/internal/target"
)

// A worker takes functions through passes, one at a time, and keeps the passes' scratch memory.
type worker struct {
	*Job
	analyses   analysis.Set
	optimizer  opt.Optimizer
	spaces     spaces.Inferrer
	vectorizer vectorize.Vectorizer
	halves     halves.Packer
	atomics    atomics.Combiner
	ptx        nvptx.Emitter
	strides    stride.Reducer
	legalizer  legalize.Legalizer
	normalizer cfg.Normalizer
	amd        amdgpu.Compiler
}

// A pass transforms either each function by itself or the whole module.
type pass struct {
	name     string
	aliases  []string // LLVM's names for passes that this one stands in for
	function func(*worker)
	module   func(*Job)
	consumes bool       // it leaves no IR to look at
	prepare  func(*Job) // what a function pass needs done to the module, at any time before it runs
}

// passes lists every pass.
var passes = []pass{
	{name: "verify", function: func(*worker) {}}, // the reader has done it
	{name: "admit", module: func(j *Job) { legalize.Admit(j.Module) }},
	{name: "dce", aliases: []string{"adce", "bdce"}, function: func(w *worker) { w.analyses.Func.Sweep() }},

	{name: "openmp-opt", aliases: []string{"openmp-opt-cgscc"}, module: func(j *Job) { openmp.Globalize(j.Module, j.waveSize(), openmp.Portable) }},
	{name: "openmp-globalize", module: func(j *Job) { openmp.Globalize(j.Module, j.waveSize(), openmp.Records) }},

	{name: "inline", module: func(j *Job) { inline.Run(j.Module, j.facts(), inlineHelper{&j.hire(1)[0].optimizer, j}) }},
	{name: "always-inline", module: func(j *Job) { inline.Run(j.Module, j.facts(), nil) }},
	{name: "globaldce", module: func(j *Job) { inline.RemoveDeadGlobals(j.Module) }},
	{name: "sroa", aliases: []string{"mem2reg"}, function: func(w *worker) { w.optimizer.Promote(&w.analyses, promote.Direct) }},
	{name: "promote-arrays", aliases: []string{"amdgpu-promote-alloca", "amdgpu-promote-alloca-to-vector"}, function: func(w *worker) { w.optimizer.PromoteArrays(&w.analyses) }},
	{
		name:     "simplify",
		aliases:  []string{"instsimplify", "instcombine", "aggressive-instcombine", "sccp", "correlated-propagation"},
		function: func(w *worker) { w.optimizer.Simplify(&w.analyses, simplify.Values) },
	},
	{name: "gvn", aliases: []string{"early-cse", "newgvn"}, function: func(w *worker) { w.optimizer.Simplify(&w.analyses, simplify.Memory) }},
	{name: "simplify-legal", function: func(w *worker) { w.optimizer.Simplify(&w.analyses, simplify.KeepLegal) }},
	{name: "simplifycfg", aliases: []string{"jump-threading", "mldst-motion"}, function: func(w *worker) { w.optimizer.SimplifyFlow(&w.analyses) }},
	{name: "licm", function: func(w *worker) { w.optimizer.Hoist(&w.analyses) }},
	{name: "sink", function: func(w *worker) { w.optimizer.Sink(&w.analyses) }},
	{name: "tidy", function: func(w *worker) { w.optimizer.Tidy(&w.analyses) }},
	{name: "loop-unroll-full", aliases: []string{"loop-deletion"}, function: func(w *worker) { w.optimizer.Unroll(&w.analyses) }},
	{name: "loop-rotate", function: func(w *worker) { w.optimizer.Rotate(&w.analyses) }},
	{name: "loop-unroll", function: func(w *worker) { w.optimizer.UnrollPartly(&w.analyses) }},
	{name: "loop-promote", function: func(w *worker) { w.optimizer.KeepInRegisters(&w.analyses) }},
	{name: "reduce-legal", function: func(w *worker) { w.optimizer.Reduce(&w.analyses, simplify.KeepLegal) }},
	{name: "loop-reduce", aliases: []string{"indvars", "reassociate"}, function: func(w *worker) {
		w.optimizer.Hoist(&w.analyses)
		w.optimizer.Reduce(&w.analyses, simplify.Values)
	}},
	{name: "dse", function: func(w *worker) { w.optimizer.RemoveDeadStores(&w.analyses) }},
	{name: "stack-coloring", function: func(w *worker) { w.optimizer.ShareAllocas(&w.analyses) }},

	{
		name:     "infer-address-spaces",
		aliases:  []string{"amdgpu-promote-kernel-arguments"},
		prepare:  func(j *Job) { spaces.Prepare(j.Module, j.Chip) },
		function: func(w *worker) { w.spaces.Run(&w.analyses) },
	},
	{name: "align-shared-variables", prepare: func(j *Job) { vectorize.AlignSharedVariables(j.Module) }, function: func(*worker) {}},
	{name: "load-store-vectorizer", function: func(w *worker) { w.vectorizer.Run(&w.analyses) }},
	{name: "pack-halves", function: func(w *worker) { w.halves.Run(&w.analyses) }},
	{
		name:     "amdgpu-atomic-optimizer",
		prepare:  func(j *Job) { atomics.DeclareTypes(j.Module) },
		function: func(w *worker) { w.atomics.Portable = !w.compiling; w.atomics.Run(&w.analyses) },
	},
	{name: "amdgpu-lower-ctor-dtor", module: func(j *Job) { startup.Lower(j.Module) }},
	{name: "flatten-signatures", module: func(j *Job) { legalize.Signatures(j.Module, j.Chip) }},
	{name: "normalize-cfg", function: func(w *worker) { w.normalizer.Normalize(&w.analyses) }},
	{name: "lower-switch", function: func(w *worker) { w.normalizer.LowerSwitches(&w.analyses) }},
	{name: "nvptx-lower-args", module: func(j *Job) {
		if j.compiling {
			nvptx.LowerParameters(j.Module, j.Chip)
		}
	}},
	{name: "slsr", function: func(w *worker) { w.strides.Run(&w.analyses) }},
	{name: "check-legal", function: (*worker).checkLegal},
	{name: "legalize", function: func(w *worker) { w.legalizer.Run(&w.analyses) }},
	{name: "print<uniformity>", function: func(w *worker) { w.print(report.Uniformity(&w.analyses)) }},
}

// An inlineHelper optimizes functions for the inliner.
type inlineHelper struct {
	*opt.Optimizer
	job *Job
}

func (h inlineHelper) TidyAll(funcs []*ir.Func) {
	tidy := &pass{name: "inline", function: func(w *worker) { w.analyses.Observer = nil; w.optimizer.Tidy(&w.analyses) }}
	if err := h.job.runOnFuncs([]*pass{tidy}, funcs); err != nil {
		panic(stopped{err})
	}
}

// A step is a pass's place in the pipeline.
type step struct {
	pass   string
	level  Level         // the lowest at which it runs
	vendor target.Vendor // the only one for which it runs, if any
}

// admission comes before a compilation, while the module is as it was given.
var admission = []step{{"admit", None, target.NoVendor}}

// optimization takes valid IR to better IR. It is all of `opt -O2`.
var optimization = []step{
	{"inline", Full, target.NoVendor},
	{"always-inline", Backend, target.NoVendor},
	{"globaldce", Backend, target.NoVendor},
	{"tidy", Full, target.NoVendor},
	{"loop-unroll-full", Full, target.NoVendor},
	{"promote-arrays", Backend, target.NoVendor},       // once no more indices will become constant
	{"nvptx-lower-args", None, target.NVIDIA},          // before the copies that it makes are given a space
	{"infer-address-spaces", Backend, target.NoVendor}, // once pointers are in registers, and before all that asks about aliases
	{"loop-rotate", Full, target.NoVendor},
	{"licm", Full, target.NoVendor}, // so that the addresses which loops always store to are invariant
	{"loop-promote", Full, target.NoVendor},
	{"loop-unroll", Full, target.NoVendor},
	{"gvn", Full, target.NoVendor},
	{"dse", Full, target.NoVendor},
	{"simplifycfg", Backend, target.NoVendor},
}

// lowering takes that to the legal IR that a back end selects instructions from.
var lowering = []step{
	{"amdgpu-lower-ctor-dtor", None, target.AMD},
	{"flatten-signatures", None, target.NoVendor}, // before the function passes, so that all the rest runs on a function in one go
	{"sroa", Backend, target.NoVendor},            // byval parameters have just become allocas
	{"align-shared-variables", Backend, target.NoVendor},
	{"load-store-vectorizer", Backend, target.NoVendor}, // while addresses still have their wrap flags
	{"pack-halves", Backend, target.NoVendor},           // from the vectors that are now stored
	{"amdgpu-atomic-optimizer", Backend, target.AMD},    // before atomics that the chip lacks become loops
	{"normalize-cfg", None, target.AMD},                 // the comparisons that switches become may be illegal
	{"lower-switch", None, target.NVIDIA},               // ptxas takes any other control flow
	{"stack-coloring", Backend, target.NoVendor},        // last before lifetimes are dropped
	{"legalize", None, target.NoVendor},
	{"simplify-legal", Backend, target.NoVendor},
	{"slsr", Backend, target.NoVendor}, // once equal values are one
	{"licm", Backend, target.NoVendor}, // now that addresses and divisions are in parts
	{"reduce-legal", Backend, target.NoVendor},
	{"sink", Backend, target.NoVendor},
	{"normalize-cfg", Backend, target.AMD}, // branches may have been folded
	{"check-legal", None, target.NoVendor},
}

func findPass(name string) *pass {
	for i := range passes {
		if p := &passes[i]; p.name == name || slices.Contains(p.aliases, name) {
			return p
		}
	}
	return nil
}

// plan returns the passes of those steps that apply to the job.
func (j *Job) plan(stages ...[]step) (list []*pass) {
	steps := slices.Concat(stages...)
	list = make([]*pass, 0, len(steps))
	for _, s := range steps {
		if j.Level >= s.level && (s.vendor == target.NoVendor || s.vendor == j.Module.Vendor) {
			list = append(list, findPass(s.pass))
		}
	}
	return list
}

// Optimize runs the optimizer at the job's level.
func (j *Job) Optimize() error { return j.run(j.plan(optimization)) }

// ErrUnknownPass is the cause of RunNamed's error for a name that no pass has.
var ErrUnknownPass = errors.New("unknown pass")

// RunNamed runs the passes with these names.
func (j *Job) RunNamed(names []string) error {
	list := make([]*pass, len(names))
	for i, name := range names {
		if list[i] = findPass(name); list[i] == nil {
			return fmt.Errorf("%w %q", ErrUnknownPass, name)
		}
	}
	return j.run(list)
}
