package pipeline

import (
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/link"
	"github.com/simtc/simtc/internal/openmp"
)

// Read parses a module in text or bitcode. As in a pass, a panic becomes a Bug.
func Read(name string, source []byte, o input.Options) (m *ir.Module, err error) {
	defer func() { err = explain(recover(), err, &pass{name: "read"}, "") }()
	return input.Read(name, source, o)
}

// Guard does work that is no pass, and turns a panic into an error as in one.
func Guard(name string, work func()) (err error) {
	defer func() { err = explain(recover(), err, &pass{name: name}, "") }()
	work()
	return nil
}

// OpenLibrary takes stock of a library.
func OpenLibrary(name string, source []byte) (library *link.Library, err error) {
	defer func() { err = explain(recover(), err, &pass{name: "read"}, "") }()
	return link.Open(name, source)
}

// Link gives the module what it uses from libraries and of the OpenMP runtime. If it is partial, functions may stay undefined.
func (j *Job) Link(libraries []*link.Library, partial bool) (err error) {
	defer func() { err = explain(recover(), err, &pass{name: "link"}, "") }()
	err = link.Link(j.Module, libraries, link.Options{Chip: j.Chip, Partial: partial, Later: openmp.IsEntryPoint})
	if err != nil || !openmp.Needed(j.Module) {
		return err
	}
	return j.runOnModule(&pass{name: "the OpenMP runtime"}, func(*Job) {
		if openmp.Link(j.Module, j.waveSize()); j.Interpreted {
			openmp.KeepInStep(j.Module)
		} else if j.Level > None {
			openmp.Flatten(j.Module, j.Chip)
		}
	})
}

// waveSize is that of the chip or, without one, what the interpreter takes for the module's first kernel.
func (j *Job) waveSize() int {
	if j.Chip != nil {
		return j.Chip.WaveSize
	}
	for _, f := range j.Module.Definitions() {
		if f.IsKernel() {
			return f.ImpliedChip().WaveSize
		}
	}
	return 64
}
