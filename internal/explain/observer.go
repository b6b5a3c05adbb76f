package explain

import (
	"strings"

	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/amdgpu/regalloc"
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

type origin = isa.Origin

// An observer keeps what can be seen only while the pipeline runs.
type observer struct {
	traces map[*ir.Func]*trace
}

// A trace is what has been seen of one function.
type trace struct {
	declined       map[accessKey]declined
	vector, scalar *bank
	lines          []line
	kernel         *asm.Kernel
}

// An accessKey finds an access again after passes have made it anew.
type accessKey struct {
	pos   ir.Pos
	op    ir.Op
	bytes uint64
}

func keyOf(access *ir.Value) accessKey {
	return accessKey{access.Pos, access.Op, access.Block.Func.Module.Types.StoreSize(access.AccessType())}
}

type declined struct {
	why      analysis.Hindrance
	obstacle ir.Pos
}

type line struct {
	text   string
	origin origin
	closes bool // a block, or a region of lanes
}

func (o *observer) traceOf(f *ir.Func) *trace {
	if o.traces[f] == nil {
		o.traces[f] = &trace{declined: map[accessKey]declined{}}
	}
	return o.traces[f]
}

func (o *observer) Declined(access *ir.Value, why analysis.Hindrance, obstacle *ir.Value) {
	d := declined{why: why}
	if obstacle != nil {
		d.obstacle = obstacle.Pos
	}
	if access.Pos != 0 {
		o.traceOf(access.Block.Func).declined[keyOf(access)] = d
	}
}

func (t *trace) bankOf(file regalloc.File) **bank {
	if file.Bank == mir.VGPR {
		return &t.vector
	}
	return &t.scalar
}

func (o *observer) Allocating(f *ir.Func, code *mir.Func, file regalloc.File) {
	*o.traceOf(f).bankOf(file) = measureBank(code, file)
}

func (o *observer) Allocated(f *ir.Func, code *mir.Func, file regalloc.File, result regalloc.Result) {
	(*o.traceOf(f).bankOf(file)).countSpills(code, file, result)
}

func (o *observer) Assembled(p *asm.Program) {
	for f, t := range o.traces {
		if p.Symbols[f.Index].Func == nil {
			continue
		}
		t.kernel = p.Symbols[f.Index].Func.Kernel
		asm.EachLine(p, f.Index, func(text string, in *isa.Inst) {
			l := line{text: text, closes: true}
			if in != nil {
				l.origin, l.closes = in.Origin, in.Op.Is(isa.Branch|isa.Ends|isa.WritesExec) || in.Dst == isa.Exec
			}
			t.lines = append(t.lines, l)
		})
	}
}

func (o *observer) Wrote(f *ir.Func, lines []byte, v *ir.Value) {
	t := o.traceOf(f)
	for text := range strings.Lines(string(lines)) {
		l := line{text: strings.TrimSuffix(text, "\n")}
		if v != nil {
			l.origin = origin(v.ID + 1)
		}
		t.lines = append(t.lines, l)
	}
}
