package openmp

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
)

// Clang "globalizes" a local that another thread might see: it calls __kmpc_alloc_shared in place of an alloca,
// since a thread cannot reach another's stack. Most such variables need nothing so dear. In order of preference:
//
//   - An alloca, if no other thread can see it. That includes a variable that is only handed to parallel regions,
//     unless a main thread does that: anywhere else a thread runs the region with its own arguments.
//   - A slot in shared memory, if only a main thread gets there, and not by recursion.
//   - One lane's element of an array in a record of the warp, so that the lanes' accesses coalesce (record.go).
//
// What is left, such as a variable whose size is not constant, stays with the runtime's allocator.
//
// The cost is linear in the module, plus the blocks in which each variable is live.

// A Reach says which homes a variable may be given.
type Reach uint8

// The reaches.
const (
	Portable Reach = iota // allocas and shared slots, which work with any runtime
	Records               // also records, which need ours
)

// mostFixedBytes limits the slots and fixed records of a module, and so of any of its kernels. A block of
// NVIDIA's can have 48 KiB of static shared memory, and what it does not use lets more blocks run.
const mostFixedBytes = 16 << 10

type globalizer struct {
	*program
	builder
	reach      Reach
	fixedBytes uint64
}

// Globalize chooses a home for each globalized variable of a module, whose warps have that many lanes.
func Globalize(m *ir.Module, warp int, reach Reach) {
	if g := m.Lookup(allocShared); g == nil || !isUndefinedEntry(g) {
		return
	}
	p := newProgram(m, warp)
	p.findPlaces()
	p.findRecursion()
	pointers, g := newFlow(p), &globalizer{program: p, reach: reach}
	lists := make([][]*variable, len(p.functions))
	for i, f := range p.functions {
		lists[i] = variablesOf(f, pointers)
	}
	for i, f := range p.functions {
		if len(lists[i]) > 0 {
			g.place(f, lists[i])
		}
	}
	m.Types.LayOut()
}

func (g *globalizer) place(f *function, variables []*variable) {
	if f.places == 0 { // nothing calls it yet
		f.places, f.threads = anywhere, unbounded
	}
	g.enter(f.Func)
	dead := f.Unused(nil)
	var records []*record
	for _, v := range variables {
		life := v.lifetime()
		isShown := v.exits&toAnyone != 0 || v.exits&toRegion != 0 && f.places&onMain != 0
		switch {
		case life.repeats || life.outlives && (isShown || v.exits&toCaller != 0):
		case !isShown:
			v.moveTo(g.newLocal(g.bytes(v.size), v.ownAlign))
		case f.places == onMain:
			if !f.mayRecurse && g.reserve(v.size) {
				v.moveTo(g.newShared(f.Name+".slot", v.size, v.ownAlign))
			}
		case g.reach == Records:
			records = addToRecords(records, v, f.places&inSPMD != 0 && v.exits&toAnyone == 0)
		}
	}
	g.buildRecords(f, records)
	g.leave()
	f.Sweep(slices.DeleteFunc(dead, func(v *ir.Value) bool { return v.Op == ir.OpForward })...)
}

func (g *globalizer) reserve(bytes uint64) bool {
	fits := g.fixedBytes+bytes <= mostFixedBytes
	if fits {
		g.fixedBytes += bytes
	}
	return fits
}
