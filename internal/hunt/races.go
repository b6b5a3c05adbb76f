package hunt

import (
	"fmt"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/ir"
)

// A witness watches a run for what would make its result depend on more than the kernel: threads that meet at a
// byte with no barrier between them, reads of bytes that nothing has written, and atomics whose order shows.
type witness struct {
	bytes map[byteKey]*history
	doubt string // the first that was seen

	stored map[*byte]ir.Type // in global memory: the element that was last stored there
}

type byteKey struct {
	space   exec.Space
	owner   moment // of shared and private memory
	address uint64
}

type moment struct {
	group            exec.Dim
	thread, barriers int
}

// A history has the last write, and two of the reads since the last barrier: one of them is not the next writer's.
type history struct {
	write           moment
	written, atomic bool
	reads           []moment
}

func (m moment) races(other moment) bool {
	return m.group != other.group || m.thread != other.thread && m.barriers == other.barriers
}

func newWitness() *witness {
	return &witness{bytes: map[byteKey]*history{}, stored: map[*byte]ir.Type{}}
}

func (w *witness) see(t interp.Touch) {
	v, now := t.Instruction, moment{t.Group, t.Thread, t.Barriers}
	key := byteKey{space: t.Space}
	switch {
	case t.Space == exec.Shared:
		key.owner.group = t.Group
	case t.Space == exec.Private:
		key.owner = moment{group: t.Group, thread: t.Thread}
	case t.Address-t.Region.Base < t.Region.ReadOnly:
		return
	case v.Op == ir.OpStore || v.Op == ir.OpAtomicRMW:
		element := v.AccessType().Elem()
		for at := uint64(0); at < t.Size; at += uint64(max(1, element.Bits()/8)) {
			w.stored[&t.Region.Data[t.Address-t.Region.Base+at]] = element
		}
	}
	for key.address = t.Address; key.address < t.Address+t.Size && w.doubt == ""; key.address++ {
		if w.bytes[key] == nil {
			w.bytes[key] = &history{}
		}
		if doubt := w.bytes[key].add(t, now); doubt != "" {
			location, _ := v.Block.Func.Module.Source.Quote(v.Pos)
			w.doubt = fmt.Sprintf("%s at %s", doubt, location)
		}
	}
}

func (h *history) add(t interp.Touch, now moment) (doubt string) {
	v := t.Instruction
	atomic := v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg
	switch {
	case h.written && h.write.races(now) && !(atomic && h.atomic):
		return "a race"
	case h.written && h.write.races(now) && (v.Uses > 0 || v.Access().RMW == ir.RMWXchg):
		return "atomics in an order that shows"
	case t.Access == exec.Read && !h.written && t.Space != exec.Global:
		return "a read of unwritten memory"
	case t.Access == exec.Read:
		if n := len(h.reads); n == 0 || h.reads[0].group == now.group && h.reads[0].barriers != now.barriers {
			h.reads = append(h.reads[:0], now)
		} else if n == 1 && h.reads[0] != now {
			h.reads = append(h.reads, now)
		}
		return ""
	}
	for _, read := range h.reads {
		if read.races(now) {
			return "a race"
		}
	}
	h.write, h.written, h.atomic = now, true, atomic
	return ""
}
