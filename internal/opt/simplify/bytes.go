package simplify

import (
	"math/bits"

	"github.com/simtc/simtc/internal/ir"
)

// mostByteSteps bounds the instructions that are searched for one permutation of bytes.
const mostByteSteps = 40

// A byteSearch traces the bytes of a value back to one source. Each byte of a trace is 0 if that byte is
// zero, and otherwise one more than its position in the source.
type byteSearch struct {
	source *ir.Value
	steps  int
}

// gatherBytes finds a value that was taken apart and put together again, in either order.
func gatherBytes(s *Simplifier, v, x, y *ir.Value) *ir.Value {
	const ascending = 0x0807060504030201
	if !movesBytes(x) || !movesBytes(y) || width(v)%16 != 0 {
		return nil
	}
	var search byteSearch
	trace, ok := search.trace(v)
	if !ok || search.source == v || search.source.Type != v.Type {
		return nil
	}
	switch same := ascending & v.Type.Mask(); trace {
	case same:
		return search.source
	case bits.ReverseBytes64(same) >> (64 - width(v)):
		return s.op(ir.OpBSwap, 0, search.source)
	}
	return nil
}

func movesBytes(v *ir.Value) bool {
	switch v.Op {
	case ir.OpShl, ir.OpLShr:
		return hasConstant(v) && v.Args[1].Aux%8 == 0
	case ir.OpFShl:
		return v.Args[0] == v.Args[1] && v.Args[2].Op == constant && v.Args[2].Aux%8 == 0
	case ir.OpAnd:
		return hasConstant(v) && v.Args[1].Aux == v.Args[1].Aux&0x0101010101010101*0xff
	case ir.OpZExt, ir.OpTrunc:
		return isWord(v.Args[0].Type) && width(v.Args[0])%8 == 0
	}
	return v.Op == ir.OpOr
}

// trace takes for the source the first value that is no mere movement of bytes.
func (b *byteSearch) trace(v *ir.Value) (trace uint64, ok bool) {
	if b.steps++; b.steps > mostByteSteps {
		return 0, false
	}
	if v == b.source || !movesBytes(v) {
		if b.source == nil {
			b.source = v
		}
		return 0x0807060504030201 & v.Type.Mask(), v == b.source
	}
	if trace, ok = b.trace(v.Args[0]); !ok {
		return 0, false
	}
	switch v.Op {
	case ir.OpShl:
		trace <<= v.Args[1].Aux
	case ir.OpLShr:
		trace >>= v.Args[1].Aux
	case ir.OpFShl:
		left := v.Args[2].Aux % width(v)
		trace = trace<<left | trace>>(width(v)-left)
	case ir.OpAnd:
		trace &= v.Args[1].Aux
	case ir.OpOr:
		other, found := b.trace(v.Args[1])
		trace, ok = trace|other, found && occupied(trace)&occupied(other) == 0
	}
	return trace & v.Type.Mask(), ok
}

// occupied marks the bytes of a trace that are not zero.
func occupied(trace uint64) uint64 { return (trace + 0x7f7f7f7f7f7f7f7f) & 0x8080808080808080 }
