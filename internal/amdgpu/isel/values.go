package isel

import (
	"github.com/simtc/simtc/internal/amdgpu/asm"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/ir"
)

// A value is what selection knows of an IR value.
type value struct {
	at, later  int32 // its dwords in Selector.words: as it was computed, and for users beyond a divergent loop
	variable   int32 // those of a phi's variable; for an alloca, its offset in the frame
	leavesLoop bool  // it has a user beyond a divergent loop
	vector     bool  // it is expected in a vector register; known only if a phi depends on it
	early      bool  // it has been selected at the entry
	mask       maskKind
}

// A maskKind says what the bits of inactive lanes are in a mask.
type maskKind uint8

const (
	anyBits    maskKind = iota
	onlyActive          // zero, in the block that computes the mask
	sameBits            // the same as those of the active lanes, which agree
)

// dwords returns the number of registers that hold a value of a legal type.
func (s *Selector) dwords(t ir.Type) int {
	switch {
	case t == ir.I1:
		return s.MaskDwords
	case t.IsAggregate():
		return s.fieldStart(t, s.fn.Module.Types.NumElems(t))
	}
	return (t.TotalBits() + 31) / 32
}

func (s *Selector) fieldStart(t ir.Type, field int) (start int) {
	for i := range field {
		start += s.dwords(s.fn.Module.Types.ElemAt(t, i))
	}
	return start
}

func (s *Selector) set(v *ir.Value, p pair) {
	s.begin(v)
	s.addPair(p)
}

// begin starts the list of a value's dwords, which addPair and addWords continue.
func (s *Selector) begin(v *ir.Value) { s.values[v.ID].at = int32(len(s.words)) }

func (s *Selector) addPair(p pair) {
	if s.words = append(s.words, p[0]); p.IsWide() {
		s.words = append(s.words, p[1])
	}
}

func (s *Selector) addWords(words []mir.Operand) {
	for _, o := range words {
		s.words = append(s.words, o.Plain())
	}
}

// get returns a scalar as the current block sees it.
func (s *Selector) get(v *ir.Value) pair {
	wide := v.Type.TotalBits() > 32 || v.Type == ir.I1 && s.WideMasks()
	if v.IsConstant() {
		p := s.constant(v)
		if !wide {
			return p.Lo()
		}
		return p
	}
	words := s.words[s.locate(v):]
	if wide {
		return pair{words[0], words[1]}
	}
	return pair{words[0]}
}

// getWords returns the dwords of any value. They are valid until it is next called.
func (s *Selector) getWords(v *ir.Value) []mir.Operand {
	if !v.IsConstant() {
		return s.words[s.locate(v):][:s.dwords(v.Type)]
	}
	s.tuple = s.appendConstant(s.tuple[:0], v)
	return s.tuple
}

func (s *Selector) appendConstant(words []mir.Operand, c *ir.Value) []mir.Operand {
	n := s.fn.Module.Types.NumElems(c.Type)
	if !c.Type.IsAggregate() && (n == 0 || c.Type.Bits() < 32) {
		p := s.constant(c)
		return append(words, p[:s.dwords(c.Type)]...)
	}
	for i := range n {
		words = s.appendConstant(words, s.fn.Element(c, i))
	}
	return words
}

func (s *Selector) constant(c *ir.Value) pair {
	switch c.Op {
	case ir.OpConst:
		if c.Type == ir.I1 {
			return mir.Const64(-c.Aux)
		}
		return mir.Const64(c.Aux)
	case ir.OpZero:
		return mir.Const64(0)
	case ir.OpAggregate: // of two halves
		return mir.Const32(uint32(c.Args[0].Aux | c.Args[1].Aux<<16))
	case ir.OpUndef, ir.OpPoison:
		return pair{{Kind: mir.Undef}, {Kind: mir.Undef}}
	case ir.OpGlobal:
		return s.globalAddress(c, 0)
	}
	s.refuse(c)
	return pair{}
}

func (s *Selector) globalAddress(c *ir.Value, offset int64) pair {
	g := s.plan.Resolve(s.fn.GlobalOf(c))
	switch g.Type.Space() {
	case ir.Shared, ir.Region:
		return mir.Const32(s.plan.SharedOffset(s.own, g) + uint32(offset))
	case ir.Private:
		panic(s.fn.Errorf(g.Pos, "@%s is a global variable in private memory", g.Name))
	}
	if s.plan.IsAbsent(g) {
		return mir.Const64(uint64(offset))
	}
	in := s.Emit(isa.LoadAddress)
	in.Imm = int32(len(s.References))
	s.References = append(s.References, asm.Reference{Symbol: int32(g.Index), Addend: offset})
	return s.Result(in)
}

// locate returns where the dwords of an instruction or a parameter start, for the current block.
func (s *Selector) locate(v *ir.Value) int32 {
	known := &s.values[v.ID]
	if !known.leavesLoop || s.reaches(v) {
		return known.at
	}
	if !s.endsInMask(v.Type) {
		return known.later
	}
	at, kept := len(s.words), s.words[known.later:][:s.dwords(v.Type)]
	s.addWords(kept[:len(kept)-s.MaskDwords])
	s.addPair(s.read(s.MaskAt(kept)))
	return int32(at)
}

// endsInMask reports whether a type is i1, or that of an instruction which gives a value and a condition.
func (s *Selector) endsInMask(t ir.Type) bool {
	types := &s.fn.Module.Types
	return t == ir.I1 || t.IsAggregate() && types.NumElems(t) == 2 && types.ElemAt(t, 1) == ir.I1
}

// reaches reports whether what v was computed from still holds in the current block, so that selection may
// look through v. It does not after a loop that lanes leave one by one: the wave has moved on since.
func (s *Selector) reaches(v *ir.Value) bool {
	return v.Block == s.block || s.uniformity.LeftDivergently(v, s.block) == nil
}

// is reports whether v is an instruction with that op which selection may look through.
func (s *Selector) is(v *ir.Value, op ir.Op) bool { return v.Op == op && s.reaches(v) }

// absorbs is like is, for an instruction that nothing else needs.
func (s *Selector) absorbs(v *ir.Value, op ir.Op) bool {
	return v.Op == op && v.Uses == 1 && v.Block == s.block
}

// keepForLaterUse gives each lane its own copy of a value, which it keeps once it has left the loop.
func (s *Selector) keepForLaterUse(v *ir.Value) {
	words, masked := s.getWords(v), s.endsInMask(v.Type)
	s.values[v.ID].later = int32(len(s.words))
	for _, o := range words[:len(words)-s.MaskDwords*bit(masked)] {
		if o.Kind == mir.SGPR {
			o = s.Op(isa.VMovB32, mir.One(o))[0]
		}
		s.words = append(s.words, o)
	}
	if masked {
		variable := s.NewPair(mir.SGPR, s.WideMasks())
		s.addPair(variable)
		s.assignMask(variable, s.MaskAt(words), s.maskKindOf(v))
	}
}

// regroup selects the instructions that only take dwords apart and put them together.
func (s *Selector) regroup(v *ir.Value) {
	if v.Op == ir.OpBuild {
		s.begin(v)
		for _, arg := range v.Args {
			s.addPair(s.get(arg))
		}
		return
	}
	x, start := v.Args[0], 0
	switch v.Op {
	case ir.OpExtractElement:
		start = int(v.Args[1].Aux) * s.dwords(v.Type)
	case ir.OpExtractValue:
		start = s.fieldStart(x.Type, int(v.Args[1].Aux))
	}
	if !x.IsConstant() {
		s.values[v.ID].at = s.locate(x) + int32(start)
		return
	}
	s.begin(v)
	s.addWords(s.getWords(x)[start:][:s.dwords(v.Type)])
}

// scalar returns a uniform value in scalar registers.
func (s *Selector) scalar(p pair) pair {
	for i, o := range p {
		if o.Kind == mir.VGPR {
			p[i] = s.Op(isa.VReadfirstlaneB32, mir.One(o))[0]
		}
	}
	return p
}
