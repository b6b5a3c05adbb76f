package isel

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
)

// llvm.amdgcn.strict.wwm wants its argument as if every lane had computed it, the inactive ones starting from what
// llvm.amdgcn.set.inactive gives them. So that computation is selected once more, between EnterWholeWave and
// LeaveWholeWave, and its first selection is left dead.

// longestComputation bounds the values that are selected again for one result.
const longestComputation = 512

// A computation is how a value comes of those that cannot be computed again.
type computation struct {
	result        *ir.Value
	inputs, steps []*ir.Value
	visited       int
	crossesLanes  bool
}

func (s *Selector) trace(c *computation, v *ir.Value) {
	if v.IsConstant() || slices.Contains(c.steps, v) || slices.Contains(c.inputs, v) {
		return
	}
	if c.visited++; c.visited > longestComputation {
		s.fn.Refuse(c.result, "more than %d instructions lead to %s", longestComputation, c.result.Op)
	}
	args := v.Args
	switch {
	case len(args) == 0, v.Op == ir.OpPhi, v.Op == ir.OpWaveScan, v.Op.Any(ir.Pinned), !s.reaches(v),
		v.Op == ir.OpSetInactive && v.Block != s.block:
		c.inputs = append(c.inputs, v)
		return
	case v.Op == ir.OpSetInactive:
		args = args[1:]
	case v.Op != ir.OpStrictWWM:
		c.crossesLanes = c.crossesLanes || v.Op.Any(ir.Convergent)
	}
	for _, arg := range args {
		s.trace(c, arg)
	}
	c.steps = append(c.steps, v)
}

func (s *Selector) wholeWave(v *ir.Value) pair {
	c := computation{result: v}
	if s.trace(&c, v.Args[0]); !c.crossesLanes {
		return s.get(v.Args[0])
	}
	for _, x := range slices.Concat(c.inputs, c.steps) {
		defer func(known value) { s.values[x.ID] = known }(s.values[x.ID])
	}
	for _, x := range c.inputs {
		s.giveToAllLanes(x, v)
	}
	active := s.enterWholeWave()
	for _, x := range c.steps {
		switch x.Op {
		case ir.OpSetInactive:
			s.set(x, s.Op(isa.VCndmaskB32, s.get(x.Args[1]), s.get(x.Args[0]), active))
		case ir.OpStrictWWM:
			s.set(x, s.get(x.Args[0]))
		default:
			s.selectValue(x)
		}
	}
	result := s.get(v.Args[0])
	s.leaveWholeWave(active)
	if result.IsVector() {
		return s.Op(isa.VMovB32, result) // so that nothing is fused with what made it
	}
	return result
}

// enterWholeWave turns all lanes on, and returns the mask of those that were.
func (s *Selector) enterWholeWave() (active pair) {
	active = mir.PairAt(s.NewDefs(s.ordered(mir.EnterWholeWave, 0), mir.SGPR, s.MaskDwords))
	s.forget()
	return active
}

func (s *Selector) leaveWholeWave(active pair) {
	s.Arg(s.ordered(mir.LeaveWholeWave, 0), active)
	s.forget()
}

// giveToAllLanes moves an input to scalar registers, where inactive lanes find it too.
func (s *Selector) giveToAllLanes(x, user *ir.Value) {
	if s.uniformity.DivergentAt(x, s.block) || x.Type == ir.I1 && s.maskKindOf(x) != sameBits {
		s.fn.Refuse(user, "%s needs a value of inactive lanes: pass the result of %s through %s in the same block", user.Op, x.Op, ir.OpSetInactive)
	}
	words := s.getWords(x)
	s.begin(x)
	for _, o := range words {
		s.addPair(s.scalar(mir.One(o)))
	}
}
