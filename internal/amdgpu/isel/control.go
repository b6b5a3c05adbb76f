package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
)

func (s *Selector) phi(v *ir.Value) {
	switch {
	case len(v.Args) == 1:
		s.set(v, s.get(v.Args[0]))
	case !s.isVectorPhi(v):
		s.set(v, s.read(s.variableOf(v)))
	}
}

func (s *Selector) variableOf(phi *ir.Value) (variable pair) {
	copy(variable[:], s.words[s.values[phi.ID].variable:][:s.dwords(phi.Type)])
	return variable
}

func (s *Selector) read(variable pair) pair {
	p := s.NewPair(mir.SGPR, variable.IsWide())
	s.EmitTo(p, mir.Read, variable)
	return p
}

// assignMask sets the active lanes' bits of a variable.
func (s *Selector) assignMask(variable, mask pair, kind maskKind) {
	mode := mir.ActiveBits
	if kind == onlyActive {
		mode = mir.OnlyActive
	}
	s.EmitTo(variable, mir.Assign, mask).Imm = mode
}

// feedPhis gives the phis of the target of an edge their arguments.
func (s *Selector) feedPhis(succ int) {
	from := s.block
	edge := from.Succs[succ]
	if len(edge.Block.Preds) == 1 {
		return
	}
	index := s.layout.index[edge.Block.ID]
	carrier, vectorPhis := &s.Blocks[s.layout.carrier(from, succ)], s.Blocks[index].Phis
	// Lanes reach a loop's header all at once, unless they come from a loop inside it.
	together := s.HeadedLoop(index) != nil && s.facts.Cycles().Depth(from) <= s.facts.Cycles().Depth(edge.Block)
	for _, phi := range edge.Block.Phis() {
		arg := phi.Args[edge.Index]
		switch {
		case s.isVectorPhi(phi):
			s.block = edge.Block // the copy is made on the edge, which may have left a loop
			words := s.getWords(arg)
			s.block = from
			for i, o := range words {
				*s.PhiArg(vectorPhis[i], carrier) = o
			}
			vectorPhis = vectorPhis[len(words):]
		case arg.IsUndef():
		case phi.Type == ir.I1 && s.uniformity.Divergent(phi) && !together:
			s.assignMask(s.variableOf(phi), s.get(arg), s.maskKindOf(arg))
		default:
			s.EmitTo(s.variableOf(phi), mir.Assign, s.scalar(s.get(arg)))
		}
	}
}

func (s *Selector) branch(v *ir.Value) {
	for succ := range s.block.Succs {
		s.feedPhis(succ)
	}
	if v.Op != ir.OpCondBr {
		return
	}
	cond, inverted := s.condition(v.Args[0])
	if s.uniformity.DivergentBranch(s.block) {
		inverted = s.branchLanes(cond, inverted)
	} else if s.maskKindOf(cond) == onlyActive && !s.isScalarCompare(cond) && cond.Op != ir.OpAnd && cond.Op != ir.OpOr {
		s.Arg(s.Begin(mir.BranchAny), s.get(cond))
	} else {
		s.setSCC(cond)
		s.Begin(isa.SCbranchScc1)
	}
	if inverted {
		b := &s.Blocks[s.layout.index[s.block.ID]]
		b.SetSuccs(b.Succs()[1], b.Succs()[0])
	}
}

// branchLanes ends a block with a divergent branch, and reports whether its mask is that of the second target.
// A comparison is turned round to pick the lanes that run first, which saves an instruction on older chips.
func (s *Selector) branchLanes(cond *ir.Value, inverted bool) bool {
	order := func(succ int) int32 { return s.layout.index[s.block.Succs[succ].Block.ID] }
	mask, kind := s.get(cond), s.maskKindOf(cond)
	if inverted != (order(1) < order(0)) && (s.absorbs(cond, ir.OpICmp) || s.absorbs(cond, ir.OpFCmp)) {
		mask, inverted = s.compare(cond, true), !inverted
	}
	in := s.Begin(mir.BranchLanes)
	if s.Arg(in, mask); kind == onlyActive {
		in.Imm = mir.OnlyActive
	}
	return inverted
}
