// Package pipeline runs passes over a module: those that the table in passes.go lists for a level of
// optimization, or those that a user names.
package pipeline

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/simtc/simtc/internal/amdgpu"
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvptx"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

// A Level says how much is optimized.
type Level uint8

// The levels.
const (
	None    Level = iota // only what code generation needs
	Backend              // also the GPU passes and light clean-up, for IR that has been optimized
	Full
)

// A Job is one module on its way through passes.
type Job struct {
	Context context.Context
	Module  *ir.Module
	Chip    *target.Chip // nil if the passes are run for no chip in particular
	Level   Level
	Workers int       // the most goroutines to use; 0 means one for each processor
	Verify  bool      // check the result of every pass
	Dump    io.Writer // if set, it receives the result of every pass
	Report  io.Writer // for passes that print

	Observer Observer // may be nil

	Interpreted  bool // the module is linked for the interpreter
	IgnoreScopes bool // see analysis.Set

	workers   []*worker
	lap       func(stage string) // for benchmarks: if set, it is called as each pass, and each stage of a back end, ends
	compiling bool               // the result goes to a back end, and is not written as IR
}

// An Observer is shown what the passes and the back ends do, one function at a time. It does not change the code.
type Observer interface {
	analysis.Observer
	amdgpu.Observer
	nvptx.Observer
}

// A Bug is a failure of the compiler itself.
type Bug struct {
	Pass, Func string
	Cause      any
	Stack      []byte
}

func (b *Bug) Error() string {
	return fmt.Sprintf("internal error in %s of @%s: %v\n%s", b.Pass, b.Func, b.Cause, b.Stack)
}

// instructionsPerWorker is the least work that repays a thread and its scratch memory.
const instructionsPerWorker = 4000

// run applies passes in order. A function goes through each run of function passes in one go, while it is
// in the cache.
func (j *Job) run(list []*pass) error {
	for len(list) > 0 {
		n := 0
		for n < len(list) && list[n].module == nil {
			if p := list[n]; p.prepare != nil {
				if err := j.runOnModule(p, p.prepare); err != nil {
					return err
				}
			}
			n++
		}
		var err error
		if n == 0 {
			n, err = 1, j.runOnModule(list[0], list[0].module)
		} else {
			err = j.runOnFuncs(list[:n], j.Module.Definitions())
		}
		if err != nil {
			return err
		}
		list = list[n:]
	}
	return nil
}

// isWatched reports whether the order in which functions are compiled would show.
func (j *Job) isWatched() bool { return j.Dump != nil || j.Report != nil || j.Observer != nil }

func (j *Job) workersFor(funcs []*ir.Func) int {
	if j.isWatched() {
		return 1
	}
	size := 0
	for _, f := range funcs {
		size += f.NumValues()
	}
	return max(1, min(MostWorkers(j.Workers), len(funcs), size/instructionsPerWorker))
}

// MostWorkers returns the limit that a user has set, or else the number of processors.
func MostWorkers(limit int) int {
	if limit <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return limit
}

// idleWorkers spares a process that compiles again and again the growing of their scratch memory.
var idleWorkers slab.Pool[worker]

// hire returns the job's first n workers.
func (j *Job) hire(n int) []*worker {
	for len(j.workers) < n {
		w := idleWorkers.Get()
		w.Job, j.workers = j, append(j.workers, w)
	}
	return j.workers[:n]
}

// facts lends the memory of a worker's analyses to a pass on the module.
func (j *Job) facts() *analysis.Set {
	facts := &j.hire(1)[0].analyses
	facts.Chip, facts.IgnoreScopes, facts.Observer = j.Chip, j.IgnoreScopes, nil
	return facts
}

func (j *Job) dismissWorkers() {
	idleWorkers.Put(j.workers...)
	j.workers = nil
}

// runOnFuncs returns the error of the first function that has one, whichever failed first in time.
// The largest go first: then scratch memory grows only once, and the workers end at about the same time.
func (j *Job) runOnFuncs(list []*pass, funcs []*ir.Func) error {
	workers := j.hire(j.workersFor(funcs))
	order := make([]int, len(funcs))
	for i := range order {
		order[i] = i
	}
	if !j.isWatched() {
		slices.SortFunc(order, func(a, b int) int { return funcs[b].NumValues() - funcs[a].NumValues() })
	}
	errs := make([]error, len(funcs))
	var next, failed atomic.Int64
	failed.Store(int64(len(funcs)))
	work := func(w *worker) {
		for turn := next.Add(1) - 1; turn < int64(len(order)); turn = next.Add(1) - 1 {
			i := order[turn]
			if int64(i) > failed.Load() {
				continue
			}
			if errs[i] = w.runOn(funcs[i], list); errs[i] != nil {
				failed.Store(int64(i))
				*w = worker{Job: j} // a pass that was cut short may have left its memory in any state
			}
		}
	}
	var others sync.WaitGroup
	for _, w := range workers[1:] {
		others.Go(func() { work(w) })
	}
	work(workers[0])
	others.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) runOn(f *ir.Func, list []*pass) (err error) {
	var p *pass
	defer func() { err = explain(recover(), err, p, f.Name) }()
	w.analyses.Reset(f, w.Chip)
	w.analyses.IgnoreScopes, w.analyses.Observer = w.IgnoreScopes, w.Observer
	for _, p = range list {
		if err := w.Context.Err(); err != nil {
			return err
		}
		p.function(w)
		w.analyses.ValuesChanged()
		w.ended(p)
		w.inspect(p, f)
	}
	return nil
}

func (j *Job) runOnModule(p *pass, work func(*Job)) (err error) {
	defer func() { err = explain(recover(), err, p, "") }()
	work(j)
	j.ended(p)
	if j.Verify || j.Dump != nil {
		for _, f := range j.Module.Definitions() {
			j.inspect(p, f)
		}
	}
	return j.Context.Err()
}

// stopped carries an error out of a pass.
type stopped struct{ error }

// explain turns a panic into an error: a refusal as it is, and anything else into a Bug.
func explain(recovered any, err error, p *pass, function string) error {
	switch cause := recovered.(type) {
	case nil:
		return err
	case *ir.Error:
		return cause
	case stopped:
		return cause.error
	}
	return &Bug{Pass: p.name, Func: strings.Clone(function), Cause: recovered, Stack: debug.Stack()}
}
