package analysis

import (
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
)

// sources knows the instructions whose uniformity is not that of their arguments.
type sources struct {
	set       *Set
	oneLane   bool
	uniformID [3]bool // by dimension: all the lanes of a wave have one id
	laneBits  uint64  // the bits of the first id in which the lanes of a wave can differ
}

type behaviour uint8

const (
	likeArguments behaviour = iota
	alwaysDivergent
	alwaysUniform
	uniformPart // a uniform part of a value that is not
)

// reset relies on waves being filled in the order of ids, with x varying fastest.
func (src *sources) reset(s *Set) {
	size, wave := s.Func.RequiredGroupSize(), uint32(s.WaveSize())
	src.set, src.oneLane = s, s.Func.MaxGroupSize() == 1
	// The last group along a dimension may be smaller than the required size, and then its rows share waves.
	mayBePartial := s.Func.Attrs.Value("uniform-work-group-size") == "false"
	wholeWaves := func(threads uint32) bool { return threads != 0 && threads%wave == 0 && !mayBePartial }
	src.uniformID = [3]bool{size[0] == 1, size[1] == 1 || wholeWaves(size[0]), size[2] == 1 || wholeWaves(size[0]*size[1])}
	src.laneBits = ^uint64(0)
	if wholeWaves(size[0]) || size[1] == 1 && size[2] == 1 {
		src.laneBits = uint64(wave - 1)
	}
}

func (src *sources) classify(v *ir.Value) behaviour {
	if src.oneLane && (v.Op == ir.OpCall || !v.Op.Any(ir.Convergent)) {
		return likeArguments // the others can see inactive lanes
	}
	switch v.Op {
	case ir.OpCall:
		return src.classifyCall(v)
	case ir.OpExtractValue:
		if whole := v.Args[0]; whole.Op == ir.OpWaveScan && v.Args[1].Is(1) || isScalarOutput(whole, v.Args[1].Aux) {
			return uniformPart
		}
	case ir.OpWorkitemIDX, ir.OpWorkitemIDY, ir.OpWorkitemIDZ:
		if src.uniformID[v.Op-ir.OpWorkitemIDX] {
			return alwaysUniform
		}
	case ir.OpLShr, ir.OpAShr, ir.OpAnd:
		if src.dropsLaneBits(v) {
			return alwaysUniform
		}
		return likeArguments
	case ir.OpLoad:
		// Each lane has private memory of its own at the same addresses.
		if space := v.Args[0].Type.Space(); space == ir.Private || space == ir.Flat {
			return alwaysDivergent
		}
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		return alwaysDivergent
	}
	switch {
	case v.Op.Any(ir.Divergent):
		return alwaysDivergent
	case v.Op.Any(ir.Uniform):
		return alwaysUniform
	}
	return likeArguments
}

// dropsLaneBits reports whether a shift or a mask of the first id leaves only what tells waves apart.
func (src *sources) dropsLaneBits(v *ir.Value) bool {
	if v.Args[0].Op != ir.OpWorkitemIDX || v.Args[1].Op != ir.OpConst {
		return false
	}
	if v.Op == ir.OpAnd {
		return v.Args[1].Aux&src.laneBits == 0
	}
	return src.laneBits>>v.Args[1].Aux == 0
}

func (src *sources) classifyCall(call *ir.Value) behaviour {
	if isScalarOutput(call, 0) && !call.Type.IsAggregate() {
		return alwaysUniform
	}
	if callee := src.set.Func.Callee(call); callee != nil {
		scalar := [...]string{"llvm.amdgcn.s.get", "llvm.amdgcn.s.mem", "llvm.amdgcn.icmp.", "llvm.amdgcn.fcmp."}
		if slices.ContainsFunc(scalar[:], func(prefix string) bool { return strings.HasPrefix(callee.Name, prefix) }) {
			return alwaysUniform
		}
	}
	if src.set.callHas(call, func(attrs ir.Attrs) bool { return attrs.Has("nodivergencesource") }) {
		return likeArguments
	}
	return alwaysDivergent
}

// isScalarOutput reports whether v is inline assembly that leaves output i in AMD's scalar registers.
func isScalarOutput(v *ir.Value, i uint64) bool {
	if v.Op != ir.OpCall || v.Args[0].Op != ir.OpAsm {
		return false
	}
	for constraint := range strings.SplitSeq(v.Args[0].Notes.Asm.Constraints, ",") {
		if i == 0 {
			class := strings.TrimLeft(constraint, "=&")
			return strings.HasPrefix(constraint, "=") && (class == "s" || strings.HasPrefix(class, "{s"))
		}
		i--
	}
	return false
}
