package interp

import (
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec/amd"
	"github.com/simtc/simtc/internal/exec/reconverge"
	"github.com/simtc/simtc/internal/ir"
)

// A function is an ir.Func made ready to run.
type function struct {
	*ir.Func
	reconverge.Plan
	places  []place // by value
	numRows int
	spare   []*frame
}

// A place is where a value is held, and how it is computed.
type place struct {
	start, end int
	constant   []row
	operation  arith.Operation
	fn         arith.Func
	inline     *inlinePTX
	calculator *amd.Calculator
	wholeWave  bool // inactive lanes compute it too
}

func (p *place) describe(f *ir.Func, v *ir.Value) {
	if p.operation = arith.Of(f, v); !p.operation.Result.IsAggregate() {
		p.fn = p.operation.Func()
	}
}

func (m *machine) prepare(f *ir.Func) *function {
	fn := &function{Func: f, places: make([]place, f.NumValues())}
	allot := func(v *ir.Value) *place {
		p := &fn.places[v.ID]
		p.start, p.end = fn.numRows, fn.numRows+len(m.layout(v.Type))
		fn.numRows = p.end
		return p
	}
	for _, p := range f.Params {
		allot(p)
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if allot(v).describe(f, v); v.Op == ir.OpStrictWWM {
				fn.markWholeWave(v.Args[0])
			}
		}
	}
	if len(f.Blocks) > 0 {
		fn.Plan = reconverge.NewPlan(f)
	}
	return fn
}

// markWholeWave marks the computation between llvm.amdgcn.set.inactive and llvm.amdgcn.strict.wwm.
func (fn *function) markWholeWave(result *ir.Value) {
	for work := []*ir.Value{result}; len(work) > 0; work = work[1:] {
		v := work[0]
		if p := &fn.places[v.ID]; v.Block != nil && !p.wholeWave && v.Op != ir.OpPhi && v.Op != ir.OpSetInactive && !v.Op.Any(ir.Pinned) {
			p.wholeWave = true
			work = append(work, v.Args...)
		}
	}
}
