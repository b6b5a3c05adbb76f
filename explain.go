package simtc

import (
	"context"

	"github.com/simtc/simtc/internal/explain"
)

// ExplainOptions say what to report on: a Kernel, the Block and the SharedBytes of its launch, and how to ReadSource.
// All may be left out.
type ExplainOptions = explain.Options

// A Report says what a module was compiled to, and why that might be slow. It has WriteText and WriteHTML, and
// encoding/json gives the form that docs/explain.md describes.
type Report = explain.Report

// Explain compiles a module exactly as Compile does, and describes the code. It reads no file by itself.
func Explain(ctx context.Context, source []byte, o Options, e ExplainOptions) (*Report, error) {
	job, err := newJob(ctx, o, o.reader(source))
	if err != nil {
		return nil, err
	}
	explainer, err := explain.Watch(job, source, e)
	if err != nil {
		return nil, err
	}
	if _, err := finish(job, o); err != nil {
		return nil, err
	}
	return explainer.Report()
}
