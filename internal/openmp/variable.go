package openmp

import (
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/intake"
)

// A variable is a call of __kmpc_alloc_shared.
type variable struct {
	alloc    *ir.Value
	frees    []*ir.Value // in the same function
	size     uint64
	ownAlign uint64 // for a home that is not in a record, where padding costs little
	fate
}

// heapAlign is what clang promises of every allocation, whatever the type needs.
const heapAlign = 16

// mostVariableBytes keeps sums and products of sizes small.
const mostVariableBytes = 1 << 24

// variablesOf returns the variables of constant size, in the order of the function.
func variablesOf(f *function, g *flow) (list []*variable) {
	byAlloc := map[*ir.Value]*variable{}
	for _, v := range f.entryCalls {
		if isAllocation(f, v) && v.Args[1].Op == ir.OpConst && v.Args[1].Aux <= mostVariableBytes {
			byAlloc[v] = newVariable(v, g.nodes[g.of(f, v)].fate)
			list = append(list, byAlloc[v])
		}
	}
	for _, v := range f.entryCalls {
		if entryOf(f.Func, v) == freeShared && len(v.Args) > 1 {
			if own := byAlloc[intake.WithoutCasts(v.Args[1])]; own != nil {
				own.frees = append(own.frees, v)
			}
		}
	}
	return list
}

func isAllocation(f *function, v *ir.Value) bool {
	return entryOf(f.Func, v) == allocShared && len(v.Args) == 2 && v.Type == f.Module.Types.Pointer(ir.Flat)
}

func promisedAlign(alloc *ir.Value) uint64 {
	if face := alloc.Interface(); face != nil && face.Result.Has("align") {
		return face.Result.Get("align").Int
	}
	return heapAlign
}

// newVariable finds the alignment that the variable needs. Clang's 16 bytes for all would spread a warp's ints over
// four times the memory. A type's alignment divides its size, and one that the program asked for shows in the accesses.
func newVariable(alloc *ir.Value, f fate) *variable {
	v := &variable{alloc: alloc, size: max(alloc.Args[1].Aux, 1), fate: f}
	needed := promisedAlign(alloc)
	if needed <= heapAlign {
		needed = ir.AlignAt(needed, int64(v.size))
	}
	v.align = max(v.align, needed)
	v.ownAlign = max(v.align, promisedAlign(alloc))
	return v
}

// A lifetime says what can happen between a variable's allocation and its release.
type lifetime struct {
	repeats  bool // it is allocated again
	outlives bool // the function returns
}

// lifetime follows the paths from the allocation as far as they go without a release.
func (v *variable) lifetime() (l lifetime) {
	home := v.alloc.Block
	stops := map[*ir.Block]bool{} // the blocks that release it, and those already seen
	for _, free := range v.frees {
		if free.Block == home {
			return l
		}
		stops[free.Block] = true
	}
	for work := []*ir.Block{home}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		l.outlives = l.outlives || b.Terminator().Op == ir.OpRet
		for _, e := range b.Succs {
			if e.Block == home {
				l.repeats = true
			} else if !stops[e.Block] {
				stops[e.Block], work = true, append(work, e.Block)
			}
		}
	}
	return l
}

// livesAsLongAs reports whether two variables are allocated in one block, and released in the same ones.
func (v *variable) livesAsLongAs(other *variable) bool {
	return v.alloc.Block == other.alloc.Block && slices.EqualFunc(v.frees, other.frees, func(a, b *ir.Value) bool { return a.Block == b.Block })
}

// moveTo makes another address stand for the variable.
func (v *variable) moveTo(address *ir.Value) {
	for _, free := range v.frees {
		free.Remove()
	}
	v.alloc.ReplaceWith(address)
}
