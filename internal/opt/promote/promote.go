// Package promote moves allocas into registers.
//
// Private memory is as slow as global memory, so every alloca whose address does not escape is cut into
// slots, and each slot becomes SSA values:
//
//	a = alloca [2 x i32]
//	store x, a; store y, a+4     =>     z = select (i == 1), y, x
//	z = load a[i]
//
// One sweep finds what each pointer can point to (places.go). The accesses of each alloca decide its slots
// (slots.go), and their blocks where values merge (merges.go). A walk down the dominator tree then rewrites
// the accesses (rewrite.go), and makes only the phis that something reads.
package promote

import (
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// A Reach says which allocas to promote.
type Reach uint8

// The reaches. Indexed is for when unrolling can make no more indices constant.
const (
	Direct  Reach = iota // those that are accessed at constant offsets
	Indexed              // also small ones with variable indices, through selects
)

// A Promoter holds the memory that the pass reuses.
type Promoter struct {
	ir.Builder
	facts *analysis.Set
	types *ir.Types
	reach Reach

	objects  []object
	placeOf  []int32 // by value: an index into places, or 0
	places   []place
	joins    []*ir.Value // phis of pointers
	accesses []*ir.Value // in reverse postorder

	bytes []byteUse
	slots []slot
	ssa

	pieces []piece
	elems  []*ir.Value
}

// An object is an alloca.
type object struct {
	alloca  *ir.Value
	size    int64
	escapes bool    // it must stay in memory
	whole   ir.Type // the type of all accesses, unless it is mixed
	mixed   bool    // accesses differ in type or offset
	copied  bool    // by memcpy, memmove or memset
	selects int     // that its variable indices would cost

	firstByte          int
	firstSlot, endSlot int32
}

// Run promotes the allocas of a function, and reports whether it found any to promote.
func (p *Promoter) Run(s *analysis.Set, reach Reach) bool {
	p.Func, p.facts, p.types, p.reach = s.Func, s, &s.Func.Module.Types, reach
	if !p.findObjects() {
		return false
	}
	if len(s.Order()) < len(p.Blocks) {
		p.RemoveUnreachable()
	}
	p.findPlaces()
	if !p.cutSlots() {
		return false
	}
	p.findUniformIndices()
	p.placeMerges()
	p.rewrite()
	p.Sweep()
	return true
}

func (p *Promoter) findObjects() bool {
	p.objects = p.objects[:0]
	for _, b := range p.Blocks {
		for _, v := range b.Values {
			if v.Op != ir.OpAlloca {
				continue
			}
			if size, ok := p.AllocaSize(v); ok && size < farthest {
				p.objects = append(p.objects, object{alloca: v, size: int64(size)})
			}
		}
	}
	return len(p.objects) > 0
}
