package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
)

// indexed selects an extractelement or an insertelement with a variable index. The hardware can add a scalar to
// the number of a register; an index that differs between lanes takes a comparison for each element.
func (s *Selector) indexed(v *ir.Value) {
	index, element := s.get(v.Args[len(v.Args)-1]), pair{}
	if v.Op == ir.OpInsertElement {
		element = s.get(v.Args[1])
	}
	words := s.getWords(v.Args[0])
	s.begin(v)
	// A matrix product's result is not safe to touch for a while, and package wait must know who does.
	if index.IsVector() || s.multipliesMatrices || !s.hasRoomToIndex(v, len(words)) {
		s.chooseByIndex(words, index, element)
		return
	}
	index = s.withConstant(ir.OpUMin, index, uint32(len(words)-1)) // beyond that the result is poison, but no more than that
	in := s.Begin(mir.IndexedRead)
	if v.Op == ir.OpExtractElement {
		s.addWords(s.NewDefs(in, mir.VGPR, 1))
		s.TupleArg(in, words)
		s.Arg(in, index)
		return
	}
	in.Op = mir.IndexedWrite
	s.addWords(s.NewDefs(in, mir.VGPR, len(words)))
	s.TupleArg(in, words)
	s.tie(len(words))
	s.Arg(in, index)
	s.Arg(in, element)
}

// hasRoomToIndex reports whether a vector fits in the registers with the other operands, and with a copy if it changes.
func (s *Selector) hasRoomToIndex(v *ir.Value, words int) bool {
	const others = 4
	return words*(1+bit(v.Op == ir.OpInsertElement))+others <= s.VGPRs
}

// chooseByIndex adds to the value that has been begun the element at an index, or the vector with that replaced.
func (s *Selector) chooseByIndex(words []mir.Operand, index, element pair) {
	picked := mir.One(words[0])
	for i, word := range words {
		isHere := s.Op(isa.VCmpEqU32, mir.Const32(uint32(i)), index)
		if element != (pair{}) {
			s.addPair(s.chooseByMask(isHere, element, mir.One(word)))
		} else {
			picked = s.chooseByMask(isHere, mir.One(word), picked)
		}
	}
	if element == (pair{}) {
		s.addPair(picked)
	}
}

// tie makes the latest instruction's result overwrite the last n sources that it has been given.
func (s *Selector) tie(n int) {
	for i := len(s.Operands) - n; i < len(s.Operands); i++ {
		s.Operands[i].Flags |= mir.Tied
	}
}
