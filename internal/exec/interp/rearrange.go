package interp

import (
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// rearrange does the ops that only move cells or bits. An index that is out of range gives poison, and so may wrap.
func (fr *frame) rearrange(v *ir.Value, lanes exec.Mask) bool {
	switch to := fr.cells(v); v.Op {
	case ir.OpBuild, ir.OpAggregate, ir.OpWideConst:
		for _, arg := range v.Args {
			from := fr.cells(arg)
			copyLanes(to, from, lanes)
			to = to[len(from):]
		}
	case ir.OpBitcast:
		data, from, toLayout, fromLayout := make([]byte, fr.types.StoreSize(v.Type)), fr.cells(v.Args[0]), fr.layout(v.Type), fr.layout(v.Args[0].Type)
		for lane := range lanes.Lanes {
			encode(data, fromLayout, from, lane)
			decode(to, lane, toLayout, data)
		}
	case ir.OpExtractValue:
		copyLanes(to, fr.cells(v.Args[0])[fr.firstCell(v.Args[0].Type, v.Args[1:]):][:len(to)], lanes)
	case ir.OpInsertValue:
		copyLanes(to, fr.cells(v.Args[0]), lanes)
		copyLanes(to[fr.firstCell(v.Type, v.Args[2:]):], fr.cells(v.Args[1]), lanes)
	case ir.OpExtractElement:
		from, index := fr.cells(v.Args[0]), fr.row(v.Args[1])
		for lane := range lanes.Lanes {
			copyLane(to, lane, wrappedElement(from, v.Args[0].Type, index[lane]), lane)
		}
	case ir.OpInsertElement:
		from, index := fr.cells(v.Args[1]), fr.row(v.Args[2])
		copyLanes(to, fr.cells(v.Args[0]), lanes)
		for lane := range lanes.Lanes {
			copyLane(wrappedElement(to, v.Type, index[lane]), lane, from, lane)
		}
	case ir.OpShuffle:
		t, mask := v.Args[0].Type, fr.cells(v.Args[2])
		for i := range mask {
			from := v.Args[mask[i][0]/uint64(t.Lanes())%2]
			copyLanes(element(to, v.Type, i), wrappedElement(fr.cells(from), t, mask[i][0]), lanes)
		}
	default:
		return false
	}
	return true
}

func wrappedElement(cells []row, t ir.Type, i uint64) []row {
	return element(cells, t, int(i%uint64(t.Lanes())))
}

// firstCell finds a member of an aggregate.
func (m *machine) firstCell(t ir.Type, path []*ir.Value) (n int) {
	for _, index := range path {
		for i := range int(index.Aux) {
			n += len(m.layout(m.types.ElemAt(t, i)))
		}
		t = m.types.ElemAt(t, int(index.Aux))
	}
	return n
}
