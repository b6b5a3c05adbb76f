// Package isel turns legal IR into machine IR.
//
// It goes forwards and selects every instruction by itself, looking at its operands' definitions for anything
// that it can absorb: a negation, a constant offset, a comparison. What has been absorbed everywhere is left
// dead for package combine, which also makes operands fit their instructions. So selection can say what it
// means, and never has to undo anything.
//
// Banks need no pass of their own. An operation goes to the scalar unit if that has an instruction for it
// and no operand is in a vector register. Only phis, whose operands come later, are settled beforehand.
// Every i1 is a mask with a bit for each lane, of which those of inactive lanes mean nothing.
package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

type pair = mir.Pair

// A Selector selects instructions for one function after another.
type Selector struct {
	*mir.Func
	References []asm.Reference // what the function's isa.LoadAddress instructions point to
	VGPRs      int             // that the allocator will have
	VectorPhis bool            // uniform phis go in vector registers too

	facts      *analysis.Set
	uniformity *analysis.Uniformity
	plan       *abi.Plan
	own        *abi.Func
	fn         *ir.Func
	caches     caches
	layout     layout

	block  *ir.Block // being selected
	values []value   // by id
	words  []mir.Operand
	tuple  []mir.Operand
	passed []mir.Operand
	phis   slab.Slab[mir.Phi]
	sums   [16]sum
	scc    heldCondition

	multipliesMatrices bool
	writtenLater       []*ir.Value // the scalar loads so far of memory that is not read-only

	inputs        [abi.NumInputs]pair
	hiddenArgs    int64 // their offset from the kernel's arguments
	returnAddress pair
	packedIDs     pair  // if the ids come in one register
	stackBase     pair  // the lane's address of the frame
	laneTops      int64 // where in the frame each lane keeps the top of its stack, or noLaneTops
}

// Run fills out with the code of the function that facts describes, and sets the size of its frame in the plan.
func (s *Selector) Run(facts *analysis.Set, plan *abi.Plan, out *mir.Func) {
	fn := facts.Func
	s.Func, s.facts, s.uniformity, s.plan, s.own, s.fn = out, facts, facts.Uniformity(), plan, plan.Funcs[fn.Index], fn
	s.values, s.words, s.References = slab.Zeroed(s.values, fn.NumValues()), s.words[:0], nil
	s.writtenLater = s.writtenLater[:0]
	s.caches = cachesOf(plan.Chip)
	out.Reset(fn.Name, plan.Chip)
	s.layout.arrange(facts, out)
	s.survey()
	s.block = fn.Entry()
	s.forget()
	s.enter()
	for i, b := range s.layout.sources {
		if b != nil {
			s.selectBlock(b)
		} else if i == len(out.Blocks)-1 {
			s.leave()
		}
		out.Blocks[i].Insts = out.Close()
	}
}

func (s *Selector) selectBlock(b *ir.Block) {
	s.block = b
	s.forget()
	for _, v := range b.Values {
		s.Origin = isa.Origin(v.ID + 1)
		s.selectValue(v)
		if s.values[v.ID].leavesLoop {
			s.keepForLaterUse(v)
		}
	}
	s.Origin = 0
}

// forget drops the results that are kept for other instructions to share.
func (s *Selector) forget() { s.scc, s.sums = heldCondition{}, [len(s.sums)]sum{} }

func (s *Selector) selectValue(v *ir.Value) {
	switch v.Op {
	case ir.OpPhi:
		s.phi(v)
	case ir.OpBr, ir.OpCondBr, ir.OpUnreachable:
		s.branch(v)
	case ir.OpRet:
		s.ret(v)
	case ir.OpCall:
		s.call(v)
	case ir.OpLoad:
		s.load(v)
	case ir.OpStore:
		s.storeAt(v, s.vectorAddress(v, v.Args[0]))
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		s.atomicAt(v, s.vectorAddress(v, v.Args[0]))
	case ir.OpFence:
		s.fence(v.Access())
	case ir.OpBuild, ir.OpBitcast, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpExtractValue:
		s.regroup(v)
	case ir.OpExtractElement, ir.OpInsertElement:
		if v.Args[1].Op == ir.OpConst && v.Op == ir.OpExtractElement {
			s.regroup(v)
		} else {
			s.indexed(v)
		}
	case ir.OpDivScale, ir.OpUAddOverflow, ir.OpUSubOverflow:
		s.withMask(v)
	case ir.OpMatrixProduct:
		s.matrixProduct(v)
	case ir.OpFromFP8, ir.OpFromBF8, ir.OpFromFP8Pair, ir.OpFromBF8Pair, ir.OpToFP8Pair, ir.OpToBF8Pair, ir.OpToFP8Stochastic, ir.OpToBF8Stochastic:
		s.float8(v)
	case ir.OpBufferLoad, ir.OpBufferAccess:
		s.throughBuffer(v)
	case ir.OpAMDMath, ir.OpAMDControl:
		s.oneInstruction(v)
	case ir.OpWaveScan:
		s.waveScan(v)
	default:
		if v.Type == ir.Void {
			s.effect(v)
		} else {
			s.set(v, s.compute(v))
		}
	}
}

// compute selects an instruction whose result is a scalar.
func (s *Selector) compute(v *ir.Value) pair {
	switch v.Op {
	case ir.OpICmp, ir.OpFCmp:
		return s.compare(v, false)
	case ir.OpSelect:
		return s.choose(v)
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return s.resize(v)
	case ir.OpAlloca:
		return s.alloca(v)
	case ir.OpAddrSpaceCast:
		return s.castSpace(v)
	}
	switch {
	case int(v.Op) < len(integerOps) && integerOps[v.Op].vector != isa.Invalid || v.Op == ir.OpGEP:
		return s.integer(v)
	case int(v.Op) < len(floatOps) && floatOps[v.Op] != [3]isa.Op{}:
		return s.float(v)
	}
	for _, family := range [...]func(*Selector, *ir.Value) (pair, bool){
		(*Selector).bitOperation, (*Selector).otherFloat, (*Selector).launchValue, (*Selector).acrossLanes,
	} {
		if p, ok := family(s, v); ok {
			return p
		}
	}
	s.refuse(v)
	return pair{}
}

func (s *Selector) refuse(v *ir.Value) {
	s.fn.Refuse(v, "%s is not supported on %s", v.Op, s.Chip.Name)
}

// need refuses v unless the chip has the instruction.
func (s *Selector) need(v *ir.Value, op isa.Op) isa.Op {
	if op == isa.Invalid || !op.On(s.Chip) {
		s.refuse(v)
	}
	return op
}

// vet refuses v unless an instruction is one that the chip can encode, for when the program chooses its fields.
func (s *Selector) vet(v *ir.Value, in isa.Inst) {
	if err := isa.Verify(s.Chip, &in); err != nil {
		s.fn.Refuse(v, "%s has no instruction for %s with these constants: %v", s.Chip.Name, v.Op, err)
	}
}

func (s *Selector) since(g target.Generation) bool { return s.Chip.Generation >= g }
