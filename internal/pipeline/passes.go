package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/target"
)

// A worker takes functions through passes, one at a time, and keeps the passes' scratch memory.
type worker struct {
	*Job
	analyses analysis.Set
}

// A pass transforms either each function by itself or the whole module.
type pass struct {
	name     string
	aliases  []string // LLVM's names for passes that this one stands in for
	function func(*worker)
	module   func(*Job)
}

// passes lists every pass.
var passes = []pass{
	{name: "verify", function: func(*worker) {}}, // the reader has done it
}

// A step is a pass's place in the pipeline.
type step struct {
	pass   string
	level  Level         // the lowest at which it runs
	vendor target.Vendor // the only one for which it runs, if any
}

// optimization takes valid IR to better IR. It is all of `opt -O2`.
var optimization = []step{}

// lowering takes that to the legal IR that a back end selects instructions from.
var lowering = []step{}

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
	for _, s := range slices.Concat(stages...) {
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
