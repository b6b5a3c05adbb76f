package hunt

import (
	"context"
	"fmt"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/ir"
)

// A witness watches a run for what would make its result depend on more than the kernel: races, reads of bytes
// that nothing has written, and atomics whose order shows.
type witness struct {
	doubt  string            // the first that was seen
	stored map[*byte]ir.Type // in global memory: the element that was last stored there

	writers map[location]thread
}

type thread struct {
	group exec.Dim
	index int
}

type location struct {
	space   exec.Space
	owner   thread // of shared and private memory
	address uint64
}

// witness interprets a launch, and returns what it leaves and what was seen.
func (s *Subject) witness(ctx context.Context, launch exec.Launch) ([]exec.Arg, *witness) {
	w := &witness{stored: map[*byte]ir.Type{}, writers: map[location]thread{}}
	launch.Debugger = &exec.Debugger{Check: true}
	args, _, _ := interpreter(s.Module, s.chip, w.see).Run(ctx, launch)
	if problems := launch.Debugger.Problems(); len(problems) > 0 {
		w.doubt = problems[0].String()
	}
	return args, w
}

func (w *witness) see(t interp.Touch) {
	v, by, at := t.Instruction, thread{t.Group, t.Thread}, location{space: t.Space, address: t.Address}
	switch {
	case t.Space == exec.Shared:
		at.owner.group = t.Group
	case t.Space == exec.Private:
		at.owner = by
	case t.Access == exec.Read:
		return
	case v.Op == ir.OpStore || v.Op == ir.OpAtomicRMW:
		element := v.AccessType().Elem()
		for offset := uint64(0); offset < t.Size; offset += uint64(max(1, element.Bits()/8)) {
			w.stored[&t.Region.Data[t.Address-t.Region.Base+offset]] = element
		}
	}
	orderShows := v.Op == ir.OpCmpXchg || v.Op == ir.OpAtomicRMW && (v.Uses > 0 || v.Access().RMW == ir.RMWXchg)
	for ; at.address < t.Address+t.Size && w.doubt == ""; at.address++ {
		switch writer, written := w.writers[at]; {
		case t.Access == exec.Read && !written:
			w.note("a read of unwritten memory", v)
		case orderShows && written && writer != by:
			w.note("atomics in an order that shows", v)
		case t.Access != exec.Read:
			w.writers[at] = by
		}
	}
}

func (w *witness) note(doubt string, v *ir.Value) {
	where, _ := v.Block.Func.Module.Source.Quote(v.Pos)
	w.doubt = fmt.Sprintf("%s at %s", doubt, where)
}
