package isel

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// outcomes returns the place of a comparison in its family. Their opcodes are in the order of their outcomes as bits:
// less, equal, greater, unordered.
func outcomes(p ir.Predicate) isa.Op {
	return isa.Op(p&ir.Less>>2 | p&(ir.Equal|ir.Greater)<<1 | p&ir.Unordered)
}

var scalarCompares = [2][8]isa.Op{
	{1: isa.SCmpLtU32, isa.SCmpEqU32, isa.SCmpLeU32, isa.SCmpGtU32, isa.SCmpLgU32, isa.SCmpGeU32},
	{1: isa.SCmpLtI32, isa.SCmpEqI32, isa.SCmpLeI32, isa.SCmpGtI32, isa.SCmpLgI32, isa.SCmpGeI32},
}

func vectorCompare(p ir.Predicate, wide bool) isa.Op {
	families := [2][2]isa.Op{{isa.VCmpFU32, isa.VCmpFI32}, {isa.VCmpFU64, isa.VCmpFI64}}
	return families[bit(wide)][bit(p.IsSigned())] + outcomes(p)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// compare returns the mask of a comparison, or of its opposite.
func (s *Selector) compare(v *ir.Value, opposite bool) pair {
	p := v.Predicate()
	if opposite {
		p = p.Inverse(v.Op)
	}
	s.values[v.ID].mask = onlyActive
	if v.Op == ir.OpFCmp {
		family := [3]isa.Op{isa.VCmpFF16, isa.VCmpFF32, isa.VCmpFF64}[floatIndex(v.Args[0].Type)]
		return s.floatOp(family+outcomes(p), v.Args...)
	}
	x, y, p := s.comparands(v, p)
	if !s.fitsScalarCompare(x, y, p) {
		return s.Op(vectorCompare(p, x.IsWide()), x, y)
	}
	s.values[v.ID].mask = sameBits
	s.compareScalars(p, x, y)
	if !opposite {
		s.scc = heldCondition{v, len(s.Open())}
	}
	return s.Op(s.Mask.Select, s.AllLanes, s.NoLanes)
}

// comparands returns the operands of an integer comparison, narrowed to one dword if the other cannot matter.
func (s *Selector) comparands(v *ir.Value, p ir.Predicate) (x, y pair, _ ir.Predicate) {
	x, y = s.get(v.Args[0]), s.get(v.Args[1])
	switch {
	case !x.IsWide():
	case x[1] == y[1]:
		return x.Lo(), y.Lo(), p &^ ir.SignedOrder
	case s.facts.SignBits(v.Args[0]) > 32 && s.facts.SignBits(v.Args[1]) > 32:
		return x.Lo(), y.Lo(), p
	case y[0].Is(0) && (p&ir.ORD == ir.ULT || p&ir.ORD == ir.UGE), y[0].Is(1<<32-1) && (p&ir.ORD == ir.UGT || p&ir.ORD == ir.ULE):
		return x.Hi(), y.Hi(), p
	}
	return x, y, p
}

func (s *Selector) fitsScalarCompare(x, y pair, p ir.Predicate) bool {
	return !x.IsVector() && !y.IsVector() && (!x.IsWide() || p.IsEquality() && s.since(target.GFX8))
}

func (s *Selector) compareScalars(p ir.Predicate, x, y pair) {
	op := scalarCompares[bit(p.IsSigned())][outcomes(p)]
	if x.IsWide() {
		op = [2]isa.Op{isa.SCmpLgU64, isa.SCmpEqU64}[bit(p == ir.EQ)]
	}
	s.Emit(op, x, y)
}

func (s *Selector) isScalarCompare(v *ir.Value) bool {
	return s.is(v, ir.OpICmp) && s.values[v.ID].mask == sameBits
}

// condition strips the negations from a condition.
func (s *Selector) condition(v *ir.Value) (cond *ir.Value, inverted bool) {
	for s.is(v, ir.OpXor) && v.Args[1].Is(1) {
		v, inverted = v.Args[0], !inverted
	}
	return v, inverted
}

func (s *Selector) maskKindOf(v *ir.Value) maskKind {
	kind := s.values[v.ID].mask
	if v.Block == nil || kind == onlyActive && v.Block != s.block || !s.reaches(v) {
		return anyBits
	}
	return kind
}

// A heldCondition is the condition that SCC had after so many instructions of the current block.
type heldCondition struct {
	value *ir.Value
	after int
}

// setSCC puts a uniform condition in SCC. A scalar comparison is made again at each use, so SCC is live only
// across scalar instructions, and needs no allocation.
func (s *Selector) setSCC(cond *ir.Value) {
	const memory = 16
	if since := s.Open()[s.scc.after:]; s.scc.value == cond && len(since) < memory &&
		!slices.ContainsFunc(since, func(in mir.Inst) bool { return in.Is(isa.WritesSCC) || !in.Format().IsSALU() }) {
		return
	}
	if s.isScalarCompare(cond) {
		x, y, p := s.comparands(cond, cond.Predicate())
		s.compareScalars(p, x, y)
	} else {
		s.Emit(s.Mask.And, s.Exec, s.get(cond))
	}
	s.scc = heldCondition{cond, len(s.Open())}
}

// logic selects and, or and xor of masks.
func (s *Selector) logic(v *ir.Value) pair {
	a, aNegated := s.condition(v.Args[0])
	b, bNegated := s.condition(v.Args[1])
	if aNegated && !bNegated {
		a, b, aNegated, bNegated = b, a, false, true
	}
	ka, kb := s.maskKindOf(a), s.maskKindOf(b)
	if b.Op == ir.OpConst {
		kb = sameBits
	}
	op := logicOps(&s.Mask, v.Op)[bit(aNegated)+bit(bNegated)]
	result := s.Op(op, s.get(a), s.get(b))
	kind := &s.values[v.ID].mask
	switch {
	case ka == sameBits && kb == sameBits:
		*kind = sameBits
	case op == s.Mask.And && (ka == onlyActive || kb == onlyActive), op == s.Mask.Andn2 && ka == onlyActive,
		(op == s.Mask.Or || op == s.Mask.Xor) && ka == onlyActive && kb == onlyActive:
		*kind = onlyActive
	}
	if *kind != anyBits {
		s.scc = heldCondition{v, len(s.Open())}
	}
	return result
}

// logicOps returns an operation with no operand negated, with the second, and with both.
func logicOps(ops *mir.MaskOps, op ir.Op) [3]isa.Op {
	return [...][3]isa.Op{{ops.And, ops.Andn2, ops.Nor}, {ops.Or, ops.Orn2, ops.Nand}, {ops.Xor, ops.Xnor, ops.Xor}}[op-ir.OpAnd]
}

// choose selects a select.
func (s *Selector) choose(v *ir.Value) pair {
	cond, inverted := s.condition(v.Args[0])
	yes, no := v.Args[1], v.Args[2]
	if inverted {
		yes, no = no, yes
	}
	x, y := s.get(yes), s.get(no)
	switch {
	case v.Type == ir.I1 && s.uniformity.DivergentAt(cond, s.block):
		return s.blend(s.get(cond), x, y)
	case v.Type == ir.F32 && (x.IsVector() || y.IsVector()):
		mask := s.get(cond) // which may add an instruction
		in := s.floatInst(isa.VCndmaskB32, no, yes)
		s.Arg(in, mask)
		return s.Result(in)
	}
	return s.chooseBy(cond, x, y)
}

func (s *Selector) blend(mask, x, y pair) pair {
	switch {
	case x == s.AllLanes:
		return s.Op(s.Mask.Or, mask, y)
	case y == s.NoLanes:
		return s.Op(s.Mask.And, mask, x)
	case x == s.NoLanes:
		return s.Op(s.Mask.Andn2, y, mask)
	case y == s.AllLanes:
		return s.Op(s.Mask.Orn2, x, mask)
	}
	return s.Op(s.Mask.Or, s.Op(s.Mask.And, mask, x), s.Op(s.Mask.Andn2, y, mask))
}

func (s *Selector) chooseBy(cond *ir.Value, yes, no pair) pair {
	if yes.IsVector() || no.IsVector() || s.uniformity.DivergentAt(cond, s.block) {
		return s.chooseByMask(s.get(cond), yes, no)
	}
	s.setSCC(cond)
	return s.chooseBySCC(yes, no)
}

func (s *Selector) chooseByMask(mask, yes, no pair) pair {
	for i := range yes {
		if yes[i] != no[i] {
			yes[i] = s.Op(isa.VCndmaskB32, mir.One(no[i]), mir.One(yes[i]), mask)[0]
		}
	}
	return yes
}

func (s *Selector) chooseBySCC(yes, no pair) pair {
	if yes[0] != no[0] && yes[1] != no[1] {
		return s.Op(isa.SCselectB64, yes, no)
	}
	for i := range yes {
		if yes[i] != no[i] {
			yes[i] = s.Op(isa.SCselectB32, mir.One(yes[i]), mir.One(no[i]))[0]
		}
	}
	return yes
}

// chooseIf returns yes where x and y compare so, and no elsewhere.
func (s *Selector) chooseIf(p ir.Predicate, x, y, yes, no pair) pair {
	vector := x.IsVector() || y.IsVector() || yes.IsVector() || no.IsVector()
	if !vector && s.fitsScalarCompare(x, y, p) {
		s.compareScalars(p, x, y)
		return s.chooseBySCC(yes, no)
	}
	mask := s.Op(vectorCompare(p, x.IsWide()), x, y)
	if vector {
		return s.chooseByMask(mask, yes, no)
	}
	s.Emit(s.Mask.And, s.Exec, mask)
	return s.chooseBySCC(yes, no)
}
