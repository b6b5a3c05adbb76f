package pipeline

import (
	"fmt"
	"io"

	"github.com/simtc/simtc/internal/gpu/legalize"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
)

// inspect dumps and verifies a function after a pass, if the job asks for that.
func (j *Job) inspect(p *pass, f *ir.Func) {
	if p.consumes {
		return
	}
	if j.Dump != nil {
		_, _ = fmt.Fprintf(j.Dump, "; after %s\n%s\n", p.name, text.WriteFunc(f))
	}
	if j.Verify {
		if err := ir.VerifyFunc(f); err != nil {
			panic(err.Error())
		}
	}
}

func (j *Job) ended(p *pass) {
	if j.lap != nil {
		j.lap(p.name)
	}
}

func (j *Job) print(report string) {
	if j.Report != nil {
		_, _ = io.WriteString(j.Report, report)
	}
}

// checkLegal verifies, if asked to, that the passes after the legalizer have kept the function legal.
func (w *worker) checkLegal() {
	if w.Verify {
		if err := legalize.Check(w.analyses.Func, w.Chip); err != nil {
			panic(err.Error())
		}
	}
}
