package ptx

import (
	"math"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
)

// A fragment is the part of a matrix that each thread of a warp holds (PTX ISA, "Matrix Fragments for
// mma.m16n8k16" and its neighbours). Four threads share a row, and each has a run of neighbouring elements
// in it. Further runs lie eight rows down, and then further to the right. B is held as its transpose.
type fragment struct {
	typ
	rows, columns int
	run           int // elements
}

func (f fragment) elements() int    { return f.rows * f.columns / warpSize }
func (f fragment) perRegister() int { return max(32/f.bits, 1) }
func (f fragment) registers() int   { return f.elements() / f.perRegister() }

func (f fragment) slot(r role) slot {
	return slot{role: r, typ: typ{untyped, max(f.bits, 32), 1}, elems: f.registers()}
}

// position returns where element i of a thread is in the matrix.
func (f fragment) position(lane, i int) (row, column int) {
	nth, down := i/f.run, f.rows/8
	return lane/4 + nth%down*8, (nth/down*4+lane%4)*f.run + i%f.run
}

// A matrix of doubles holds every type's values, and the sums of integers, exactly.
type matrix [16][32]float64

// gather reads a matrix from the sources that begin at first.
func (f fragment) gather(w *Warp, first int) (m matrix) {
	for lane := range warpSize {
		for i := range f.elements() {
			row, column := f.position(lane, i)
			switch x := f.at(w.source(lane, first+i/f.perRegister()), i%f.perRegister()); {
			case f.is(integers):
				m[row][column] = float64(int64(f.extend(x)))
			case f.kind == tensorFloat:
				m[row][column] = f.format().Float(x &^ tensorExcess)
			default:
				m[row][column] = f.format().Float(x)
			}
		}
	}
	return m
}

func requireWholeWarp(lanes exec.Mask) {
	if lanes != exec.FirstLanes(warpSize) {
		exec.Fail(lanes.First(), "the instruction needs all threads of the warp, not %#x", uint64(lanes))
	}
}

// matrixProduct builds mma.sync. It sums in double precision and rounds once; a card's order is unspecified.
func (o *opcode) matrixProduct() {
	for _, modifier := range []string{"sync", "aligned", "row", "col"} {
		o.need(modifier)
	}
	shape := [...][2]int{{16, 4}, {16, 8}, {16, 16}, {16, 32}, {8, 4}, {8, 16}}[o.need("m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32", "m8n8k4", "m8n8k16")]
	rows, depth := shape[0], shape[1]
	factor := func(rows int) fragment {
		t := o.nextType(integers | floats | tensorFloat)
		f := fragment{t, rows, depth, max(32/t.bits, 1)}
		o.require(depth >= 4*f.run && t.count == 1)
		return f
	}
	sum := func() fragment { return fragment{o.nextType(signed | float), rows, 8, 2} }
	d, a, b, c := sum(), factor(rows), factor(8), sum()
	saturates := o.has("satfinite")
	o.require(c.bits >= 16 && d.bits >= 16 && a.bits == b.bits)
	o.slots, o.delay = []slot{d.slot(result), a.slot(source), b.slot(source), c.slot(source)}, uint64(rows*depth*a.bits/512)
	o.exchanges(false, func(w *Warp, lanes exec.Mask) {
		requireWholeWarp(lanes)
		x, y, z := a.gather(w, 0), b.gather(w, a.registers()), c.gather(w, a.registers()+b.registers())
		for lane := range warpSize {
			results := &w.threads[lane].results
			clear(results[:])
			for i := range d.elements() {
				row, column := d.position(lane, i)
				total := z[row][column]
				for k := range depth {
					total = math.FMA(x[row][k], y[column][k], total)
				}
				results[i/d.perRegister()] |= d.round(total, saturates) << (i % d.perRegister() * d.bits)
			}
		}
	})
}

func (f fragment) round(x float64, saturates bool) uint64 {
	if f.is(floats) {
		return f.format().From(x)
	}
	if saturates {
		x = min(max(x, math.MinInt32), math.MaxInt32)
	}
	return uint64(int64(x)) & ir.I32.Mask()
}

// matrixAccess builds ldmatrix and stmatrix. Each thread gives the address of one row of eight halves.
func (o *opcode) matrixAccess() {
	o.accesses()
	for _, modifier := range []string{"sync", "aligned", "m8n8"} {
		o.need(modifier)
	}
	n, transposes, half := 1<<o.need("x1", "x2", "x4"), o.has("trans"), o.nextType(untyped)
	o.require(half.bits == 16)
	stores, f := o.base == "stmatrix", fragment{half, 8, 8, 2}
	o.slots = []slot{{role: result, typ: u32, elems: n}, {role: address}}
	if stores {
		o.slots = []slot{{role: address}, {typ: u32, elems: n}}
	}
	o.exchanges(false, func(w *Warp, lanes exec.Mask) {
		requireWholeWarp(lanes)
		var rows [warpSize][]byte
		for lane := range 8 * n {
			rows[lane] = w.touch(w.threads[lane].waitsAt.space, lane, w.source(lane, 0), 16, choose(stores, exec.ReadWrite, exec.Read))
		}
		for lane := range warpSize {
			results := &w.threads[lane].results
			clear(results[:])
			for i := range 2 * n {
				row, column := f.position(lane, i%2)
				if transposes {
					row, column = column, row
				}
				if data := rows[i/2*8+row][2*column:][:2]; stores {
					exec.PutUint(data, half.at(w.source(lane, 1+i/2), i%2))
				} else {
					results[i/2] |= exec.GetUint(data) << (i % 2 * 16)
				}
			}
		}
	})
}
