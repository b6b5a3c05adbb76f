// Package halves does arithmetic on two halves at once, where a program has it element by element.
//
//	a = fmul half x0, s                 p = fmul <2 x half> (x0, x1), (s, s)
//	b = fmul half x1, s         =>      v = build p[0], p[1]
//	v = build a, b
//
// Two neighbours in a vector make a pair if they come from like instructions, and so in turn do their arguments, also
// through phis (Larsen and Amarasinghe, "Exploiting superword level parallelism", PLDI 2000). The pairs that grow from
// one seed are kept if they save more than it takes to put their other arguments together.
//
// A pair is computed where the later of its instructions was, so that nothing needs to be reordered. The earlier one
// stays if something in between uses it. Each value is tried once.
package halves

import (
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

// A Packer holds one worker's scratch memory. The zero Packer is ready.
type Packer struct {
	b      ir.Builder
	pairs  []pair  // the first is none
	pairOf []int32 // by value: an index into pairs, 0 or failed
}

const (
	failed        = -1
	mostArguments = 8 // of a phi
)

type pair struct {
	members   [2]*ir.Value
	passed    bool // one of them is behind
	packed    *ir.Value
	extracted [2]*ir.Value
}

// Run packs the halves of a function.
func (p *Packer) Run(s *analysis.Set) {
	if s.Chip != nil && !s.Chip.Has(target.PackedHalf) {
		return
	}
	f := s.Func
	p.pairs = append(p.pairs[:0], pair{})
	p.pairOf = p.pairOf[:0]
	for _, block := range f.Blocks {
		for _, v := range block.Values {
			if (v.Op == ir.OpBuild || v.Op == ir.OpInsertElement) && v.Type.IsVector() && v.Type.Elem() == ir.F16 {
				p.pairOf = slab.Extended(p.pairOf, f.NumValues())
				p.seedFrom(v)
			}
		}
	}
	if len(p.pairs) == 1 || len(s.Order()) < len(f.Blocks) { // the walk would miss some
		return
	}
	for _, block := range s.Order() {
		p.rewrite(block)
	}
	p.completePhis(f)
	f.Sweep()
}

func (p *Packer) seedFrom(v *ir.Value) {
	if v.Op == ir.OpBuild {
		for i := 1; i < len(v.Args); i += 2 {
			p.grow(v.Args[i-1], v.Args[i])
		}
	} else if before := v.Args[0]; before.Op == ir.OpInsertElement && areNeighbours(before.Args[2], v.Args[2]) {
		p.grow(before.Args[1], v.Args[1])
	}
}

// areNeighbours reports whether two indices are those of the halves of one register.
func areNeighbours(low, high *ir.Value) bool {
	return low.Op == ir.OpConst && low.Aux%2 == 0 && high.Is(low.Aux+1)
}

// grow pairs two values and all that they lead to, if that pays.
func (p *Packer) grow(low, high *ir.Value) {
	first := len(p.pairs)
	if !p.tryPair(low, high) {
		return
	}
	gain := 1 // they need not be put together
	for i := first; i < len(p.pairs); i++ {
		low, high := p.pairs[i].members[0], p.pairs[i].members[1]
		if low.Op != ir.OpPhi {
			gain++
		}
		for k, x := range low.Args {
			if y := high.Args[k]; p.find(x, y) == nil && !p.tryPair(x, y) && !areTogether(x, y) {
				gain--
			}
		}
	}
	if gain <= 0 {
		for _, undone := range p.pairs[first:] {
			p.pairOf[undone.members[0].ID], p.pairOf[undone.members[1].ID] = failed, failed
		}
		p.pairs = p.pairs[:first]
	}
}

func (p *Packer) tryPair(low, high *ir.Value) bool {
	switch low.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFMA, ir.OpFMulAdd, ir.OpFNeg, ir.OpMinNum, ir.OpMaxNum, ir.OpPhi:
	default:
		return false
	}
	if low == high || low.Op != high.Op || low.Block == nil || low.Block != high.Block || p.pairOf[low.ID] != 0 || p.pairOf[high.ID] != 0 ||
		len(low.Args) > mostArguments || low.Op != ir.OpPhi && (slices.Contains(low.Args, high) || slices.Contains(high.Args, low)) {
		return false
	}
	p.pairOf[low.ID], p.pairOf[high.ID] = int32(len(p.pairs)), int32(len(p.pairs))
	p.pairs = append(p.pairs, pair{members: [2]*ir.Value{low, high}})
	return true
}

// areTogether reports whether an instruction can take two halves as they are.
func areTogether(low, high *ir.Value) bool {
	return low == high || low.IsConstant() && high.IsConstant() ||
		low.Op == ir.OpExtractElement && high.Op == low.Op && low.Args[0] == high.Args[0] && areNeighbours(low.Args[1], high.Args[1])
}

// containing returns the pair that v is in, or nil.
func (p *Packer) containing(v *ir.Value) *pair {
	if int(v.ID) >= len(p.pairOf) || p.pairOf[v.ID] <= 0 {
		return nil
	}
	return &p.pairs[p.pairOf[v.ID]]
}

// find returns the pair of two values in this order, or nil.
func (p *Packer) find(low, high *ir.Value) *pair {
	if found := p.containing(low); found != nil && found.members == [2]*ir.Value{low, high} {
		return found
	}
	return nil
}
