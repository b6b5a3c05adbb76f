package interp

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/ir"
)

// A function is an ir.Func made ready to run.
//
// Lanes wait at stops, and the wave always goes to the first stop that has any. The stops are the blocks in
// topological order, with those of a cycle together and followed by one more stop, where lanes wait for
// the next iteration. So no lane passes a point that another will still reach in this iteration.
type function struct {
	*ir.Func
	places  []place // by value
	numRows int
	stops   []stop
	targets [][]int // by block and successor: the stop at which lanes that take the edge wait
	spare   []*frame
}

// A place is where a value is held, and how it is computed.
type place struct {
	start, end int
	constant   []row
	operation  arith.Operation
	fn         arith.Func
	wholeWave  bool // inactive lanes compute it too
}

// A stop is a block or, without one, the end of a cycle.
type stop struct {
	block  *ir.Block
	header int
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
		m.analyses.Reset(f, nil)
		fn.schedule(m.analyses.Cycles())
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

func (fn *function) schedule(cycles *analysis.Cycles) {
	start, end := make([]int, fn.NumBlocks()), make([]int, fn.NumBlocks())
	for _, b := range cycles.Order {
		start[b.ID], fn.stops = len(fn.stops), append(fn.stops, stop{block: b})
		for c := cycles.Of(b); c != nil && c.Blocks[len(c.Blocks)-1] == b; c = c.Parent {
			end[c.Header.ID], fn.stops = len(fn.stops), append(fn.stops, stop{header: start[c.Header.ID]})
		}
	}
	fn.targets = make([][]int, fn.NumBlocks())
	for _, b := range cycles.Order {
		for _, e := range b.Succs {
			target := start[e.Block.ID]
			if target <= start[b.ID] {
				target = end[e.Block.ID]
			}
			fn.targets[b.ID] = append(fn.targets[b.ID], target)
		}
	}
}
