// Package explain says what the compiler made of a module, and why that might be slow.
//
// It runs the real pipeline, and only watches: an observer notes why the passes decline to act, what the register
// allocator is given and what it makes of that (observer.go). The rest is read from the IR that the back end selected
// from. Passes keep an instruction's position, so the way back to the source is noted before they run (input.go).
package explain

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/pipeline"
	"github.com/simtc/simtc/internal/spelling"
	"github.com/simtc/simtc/internal/target"
)

// Options say what to report on. All may be left out.
type Options struct {
	Kernel string // the only function to describe

	// Block is the shape of a work-group, for kernels that require none. A y or z of zero counts as one.
	// Without it, predictions are for a row of up to 256 threads.
	Block       [3]uint32
	SharedBytes uint32 // the dynamic shared memory of the launch

	// ReadSource, if set, is asked for the files that debug locations name, so that the report can quote them.
	ReadSource  func(path string) ([]byte, error)
	IgnoreDebug bool // speak in lines of the IR, even if it has debug locations
}

// An Explainer follows one job.
type Explainer struct {
	Options
	observer
	job   *pipeline.Job
	input *input
}

// Watch prepares to explain a job whose module has just been read from source.
func Watch(job *pipeline.Job, source []byte, o Options) (*Explainer, error) {
	e := &Explainer{Options: o, job: job, observer: observer{traces: map[*ir.Func]*trace{}}}
	job.Observer = &e.observer
	return e, pipeline.Guard("explain", func() { e.input = newInput(job.Module, source, o) })
}

// Report describes the code, once the job has compiled it.
func (e *Explainer) Report() (r *Report, err error) {
	var funcs []*ir.Func
	var names []string
	for _, kernels := range [...]bool{true, false} {
		for _, f := range e.job.Module.Definitions() {
			if t := e.traces[f]; f.IsKernel() != kernels || t == nil || t.lines == nil {
				continue
			}
			if names = append(names, f.Name); e.Kernel == "" || e.Kernel == f.Name {
				funcs = append(funcs, f)
			}
		}
	}
	if funcs == nil && e.Kernel != "" {
		hint, all := spelling.Hint(e.Kernel, names), strings.Join(names, ", ")
		return nil, &target.OptionError{Message: fmt.Sprintf("no kernel is called %s%s; the module has %s", e.Kernel, hint, all)}
	}
	r = &Report{Chip: e.job.Chip.Name, WaveSize: e.job.Chip.WaveSize, Findings: []Finding{}, Functions: []*Function{}}
	err = pipeline.Guard("explain", func() {
		for _, f := range funcs {
			described := e.describe(f)
			r.Functions, r.Findings = append(r.Functions, described), append(r.Findings, described.Findings...)
		}
	})
	if err != nil {
		return nil, err
	}
	r.Findings, r.IR, r.Sources = ranked(r.Findings), e.input.ir.File, e.input.quoted()
	return r, nil
}

// A subject is a function that is being described.
type subject struct {
	*Function
	*trace
	options *Options
	input   *input
	chip    *target.Chip
	level   pipeline.Level
	f       *ir.Func
	facts   analysis.Set
	values  []*ir.Value // by id
	wave    *wave
}

func (e *Explainer) describe(f *ir.Func) *Function {
	s := &subject{
		Function: &Function{Name: f.Name, Kernel: f.IsKernel(), Location: e.input.functions[f.Name].Location},
		trace:    e.traces[f], options: &e.Options, input: e.input, chip: e.job.Chip, level: e.job.Level,
		f: f, values: make([]*ir.Value, f.NumValues()),
	}
	if s.Location.File == "" {
		s.Location.File = "a library"
	}
	s.facts.Reset(f, s.chip)
	for v := range instructions(f.Blocks) {
		s.values[v.ID] = v
	}
	s.chooseBlock()
	s.wave = simulate(&s.facts, s.Block)
	s.drawGraph()
	s.listAssembly()
	s.measureResources()
	s.listBranches()
	s.listAccesses()
	s.advise()
	return s.Function
}

func (s *subject) chooseBlock() {
	const usual = 256
	switch given, required := s.options.Block, s.f.RequiredGroupSize(); {
	case required[0] != 0:
		s.Block = required
	case given[0] != 0:
		s.Block = given
	default:
		s.Block[0], s.BlockAssumed = min(usual, s.f.MaxGroupSize()), true
	}
	s.Block[1], s.Block[2] = max(s.Block[1], 1), max(s.Block[2], 1)
	if given, most := s.options.Block, s.f.MaxGroupSize(); s.Kernel && s.Block[0] == given[0] &&
		(max(given[0], given[1], given[2]) > most || s.Block[0]*s.Block[1]*s.Block[2] > most) {
		panic(s.f.Errorf(0, "a work-group can have at most %d threads, not %d × %d × %d", most, s.Block[0], s.Block[1], s.Block[2]))
	}
}

// site returns where a value comes from. One that a pass has made from nothing borrows the place of its block.
func (s *subject) site(v *ir.Value) site {
	if v == nil {
		return site{Location: s.Location, isBorrowed: true}
	}
	if found, ok := s.input.sites[v.Pos]; ok {
		return found
	}
	if v.Block == nil || v.Block == s.f.Entry() {
		return s.site(nil)
	}
	return site{Location: s.Graph[s.facts.Cycles().Position(v.Block)].Location, isBorrowed: true}
}

func (s *subject) locate(v *ir.Value) Location { return s.site(v).Location }

func (s *subject) drawGraph() {
	cycles := s.facts.Cycles()
	for i, b := range cycles.Order {
		node := Block{Location: s.Location, LoopDepth: cycles.Depth(b), Divergent: s.facts.Uniformity().DivergentBranch(b), Successors: []int{}}
		if i > 0 {
			node.Location = s.Graph[i-1].Location
		}
		for _, v := range slices.Backward(b.Values) {
			if found, ok := s.input.sites[v.Pos]; ok && !found.isBorrowed && v.Op != ir.OpPhi {
				node.Location = found.Location
			}
		}
		for _, e := range b.Succs {
			node.Successors = append(node.Successors, cycles.Position(e.Block))
		}
		s.Graph = append(s.Graph, node)
	}
}

func (s *subject) listAssembly() {
	for i, origin := range inherit(s.lines, func(l line) (origin, bool) { return l.origin, l.closes }) {
		l, v := Line{Text: s.lines[i].text}, s.valueOf(origin)
		if v != nil {
			l.Block = max(s.facts.Cycles().Position(v.Block), 0)
		}
		if isInstruction(l.Text) {
			l.Location = s.locate(v)
			s.Graph[l.Block].Instructions++
			s.Resources.Instructions++
		}
		s.Assembly = append(s.Assembly, l)
	}
}

// isInstruction tells one from a label, a directive or a brace.
func isInstruction(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) > 1 && text[0] != '.' && !strings.HasSuffix(text, ":")
}

func (s *subject) valueOf(o origin) *ir.Value {
	if o == 0 || int(o) > len(s.values) {
		return nil
	}
	return s.values[o-1]
}

// inherit returns an origin for each instruction. A wait, a copy or a reload has none of its own, and is for
// the next that has. What closes a block is for the one before, and the prologue stays without.
func inherit[T any](code []T, describe func(T) (o origin, closes bool)) []origin {
	origins := make([]origin, len(code))
	var last origin
	waiting := 0
	for i, in := range code {
		o, closes := describe(in)
		if o == 0 && !closes && i < len(code)-1 {
			continue
		}
		o = cmp.Or(o, last)
		for ; waiting < i && last != 0; waiting++ {
			origins[waiting] = o
		}
		origins[i], last, waiting = o, o, i+1
	}
	return origins
}

func instructions(blocks []*ir.Block) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for _, b := range blocks {
			for _, v := range b.Values {
				if !yield(v) {
					return
				}
			}
		}
	}
}
