package simplify

import (
	"math/bits"
	"slices"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
)

const everything = ^uint64(0)

// dropUndemanded lets instructions read past the masks and extensions that change no bit they care about.
// Legalization leaves one after most operations on promoted bytes and shorts. It is one sweep backwards, so
// a value's users have said what they demand before it is reached, except for the phis of loops.
func (s *Simplifier) dropUndemanded() {
	s.demanded = slab.Zeroed(s.demanded, s.NumValues())
	for _, header := range s.headers {
		for _, phi := range header.Phis() {
			for _, arg := range phi.Args {
				s.demanded[arg.Resolved().ID] = everything
			}
		}
	}
	for _, next := range slices.Backward(s.walk) {
		if s.state[next.block.ID] == ahead {
			continue
		}
		s.demandInBlock(next.block.Values)
	}
}

func (s *Simplifier) demandInBlock(values []*ir.Value) {
	for _, v := range slices.Backward(values) {
		if wanted := s.demanded[v.ID]; wanted != 0 || v.HasSideEffects() {
			s.demandArguments(v, wanted)
		}
	}
}

func (s *Simplifier) demandArguments(v *ir.Value, wanted uint64) {
	v.ResolveArgs()
	narrow := v.Type == ir.I32 && uint32(^wanted) != 0 || v.Op == ir.OpTrunc || v.Op == ir.OpAnd || v.Op == ir.OpShl
	if !narrow || v.Flags != 0 || !isWord(v.Type) {
		for _, arg := range v.Args {
			s.demanded[arg.ID] = everything
		}
		return
	}
	for i, arg := range v.Args {
		demand := demandOn(v, i, wanted&v.Type.Mask())
		if source := sameBits(arg, demand); source != arg {
			v.SetArg(i, source)
		}
		// Whatever is used at all must count as live, and say in turn what it demands.
		s.demanded[v.Args[i].ID] |= max(demand, 1)
	}
}

// demandOn returns the bits of argument i on which the wanted bits of v depend. A multiplication keeps its
// masks, because small operands make it cheaper.
func demandOn(v *ir.Value, i int, wanted uint64) uint64 {
	switch v.Op {
	case ir.OpAdd, ir.OpSub:
		return everything >> bits.LeadingZeros64(wanted)
	case ir.OpAnd:
		if i == 0 && hasConstant(v) {
			return wanted & v.Args[1].Aux
		}
		return wanted
	case ir.OpOr, ir.OpXor, ir.OpTrunc, ir.OpPhi:
		return wanted
	case ir.OpSelect:
		if i > 0 {
			return wanted
		}
	case ir.OpShl:
		if i == 0 && hasConstant(v) {
			return wanted >> v.Args[1].Aux
		}
	case ir.OpLShr:
		if i == 0 && hasConstant(v) {
			return wanted << v.Args[1].Aux
		}
	}
	return everything
}

// sameBits returns a value that v was made from and that has the same bits where they are demanded, or v.
func sameBits(v *ir.Value, demand uint64) *ir.Value {
	demand &= v.Type.Mask()
	for range 4 {
		switch {
		case v.Op == ir.OpAnd && hasConstant(v) && demand&^v.Args[1].Aux == 0,
			(v.Op == ir.OpOr || v.Op == ir.OpXor) && hasConstant(v) && demand&v.Args[1].Aux == 0:
			v = v.Args[0].Resolved()
		case v.Op == ir.OpSExt && v.Args[0].Op == ir.OpTrunc && v.Args[0].Args[0].Type == v.Type && demand&^v.Args[0].Type.Mask() == 0:
			v = v.Args[0].Args[0].Resolved()
		default:
			return v
		}
	}
	return v
}
