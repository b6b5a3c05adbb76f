package interp

import (
	"encoding/binary"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// A cell is a part of a value that fits in 64 bits: a scalar, an element, or a word of a wide integer.
// A value of any type is a list of cells, so most instructions need not know its shape.
type cell struct {
	offset int // in bits, in memory
	bits   int
}

// A row holds a cell for every lane.
type row [64]uint64

const (
	maxCells = 1 << 16 // of one value
	maxRows  = 1 << 22 // of a launch: 2 GiB
)

func (c cell) mask() uint64 { return ^uint64(0) >> (64 - c.bits) }

func (c cell) get(data []byte) (x uint64) {
	switch data = data[c.offset/8:]; {
	case c.offset%8 == 0 && c.bits == 32:
		return uint64(binary.LittleEndian.Uint32(data))
	case c.offset%8 == 0 && c.bits == 64:
		return binary.LittleEndian.Uint64(data)
	}
	x = uint64(data[0]) >> (c.offset % 8)
	for i, have := 1, 8-c.offset%8; have < c.bits; i, have = i+1, have+8 {
		x |= uint64(data[i]) << have
	}
	return x & c.mask()
}

// put clears the rest of the last byte, so the cells of a value must be put in order.
func (c cell) put(data []byte, x uint64) {
	data, skip := data[c.offset/8:], c.offset%8
	data[0] = data[0]&(1<<skip-1) | byte(x<<skip)
	for i, done := 1, 8-skip; done < c.bits; i, done = i+1, done+8 {
		data[i] = byte(x >> done)
	}
}

func encode(data []byte, layout []cell, from []row, lane int) {
	for i, c := range layout {
		c.put(data, from[i][lane])
	}
}

func decode(to []row, lane int, layout []cell, data []byte) {
	for i, c := range layout {
		to[i][lane] = c.get(data)
	}
}

// layout returns the cells of a type.
func (m *machine) layout(t ir.Type) []cell {
	cells, ok := m.layouts[t]
	if ok {
		return cells
	}
	if t.Kind() == ir.KindOpaque {
		exec.Fail(exec.WholeWave, "values of type %s are not supported", m.types.String(t))
	}
	if !t.IsAggregate() && !t.IsVector() {
		for at := 0; at < t.Bits(); at += 64 {
			cells = append(cells, cell{at, min(t.Bits()-at, 64)})
		}
	}
	for i := range m.types.NumElems(t) {
		start := i * t.Bits()
		if t.IsAggregate() {
			start = 8 * int(m.types.OffsetOf(t, i))
		}
		for _, c := range m.layout(m.types.ElemAt(t, i)) {
			cells = append(cells, cell{start + c.offset, c.bits})
		}
		if max(len(cells), i) > maxCells {
			exec.Fail(exec.WholeWave, "a value of type %s is too large", m.types.String(t))
		}
	}
	m.layouts[t] = cells
	return cells
}

func (m *machine) newRows(n int) []row {
	if m.rows += n; m.rows > maxRows {
		exec.Fail(exec.WholeWave, "the values of the functions in progress need more than %d GiB", maxRows*len(row{})>>27)
	}
	return make([]row, n)
}

func copyLanes(to, from []row, lanes exec.Mask) {
	for i := range from {
		for lane := range lanes.Lanes {
			to[i][lane] = from[i][lane]
		}
	}
}

func copyLane(to []row, toLane int, from []row, fromLane int) {
	for i := range from {
		to[i][toLane] = from[i][fromLane]
	}
}

func (r *row) fill(x uint64, lanes exec.Mask) {
	for lane := range lanes.Lanes {
		r[lane] = x
	}
}

// where returns those of the lanes that hold x.
func (r *row) where(x uint64, lanes exec.Mask) (equal exec.Mask) {
	for lane := range lanes.Lanes {
		if r[lane] == x {
			equal |= 1 << lane
		}
	}
	return equal
}

// cells returns the rows that hold a value.
func (fr *frame) cells(v *ir.Value) []row {
	p := &fr.places[v.ID]
	if !v.IsConstant() {
		return fr.registers[p.start:p.end]
	}
	if p.constant == nil {
		p.constant = fr.newRows(len(fr.layout(v.Type)))
		fr.evaluate(v, p.constant)
	}
	return p.constant
}

// row returns the first cell of a value.
func (fr *frame) row(v *ir.Value) *row { return &fr.cells(v)[0] }

const allLanes = ^exec.Mask(0)

func (fr *frame) evaluate(c *ir.Value, to []row) {
	switch c.Op {
	case ir.OpZero:
	case ir.OpConst:
		to[0].fill(c.Aux, allLanes)
	case ir.OpGlobal:
		to[0].fill(fr.addresses[c.Aux], allLanes)
	case ir.OpUndef, ir.OpPoison:
		for i, part := range fr.layout(c.Type) {
			to[i].fill(uint64(exec.Garbage(0))*(1<<32+1)&part.mask(), allLanes)
		}
	case ir.OpData:
		for i, part := range fr.layout(c.Type) {
			to[i].fill(part.get(c.Notes.Data), allLanes)
		}
	default:
		fr.places[c.ID].describe(fr.Func, c)
		if !fr.compute(c, allLanes) {
			exec.Fail(exec.WholeWave, "%v is not supported as a value", c.Op)
		}
	}
}
