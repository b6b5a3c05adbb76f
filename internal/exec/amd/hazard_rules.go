package amd

import (
	"errors"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// An event is what an instruction does to some registers that starts a hazard.
type event uint8

const (
	vectorWritesSGPR event = iota
	vectorWrite
	transcendentalWrite
	partialWrite
	dotWrite
	matrixWrite
	matrixRead
	scalarWrite
	wideStore
	settingWrite // the register is a hardware one
	numEvents
)

var events = [numEvents]struct {
	text      string
	isWrite   bool // of the instruction's results
	registers func(*inst) []isa.Range
}{
	vectorWritesSGPR: {"a vector instruction writes", true, func(in *inst) []isa.Range {
		return in.resultsIf(in.isVALU() && slices.ContainsFunc(in.writes, allSGPRs.Overlaps))
	}},
	vectorWrite:         {"a vector instruction writes", true, func(in *inst) []isa.Range { return in.resultsIf(in.isPlainVALU()) }},
	transcendentalWrite: {"a transcendental instruction writes", true, func(in *inst) []isa.Range { return in.resultsIf(in.Op.Is(isa.Transcendental)) }},
	partialWrite:        {"a vector instruction writes a part of", true, func(in *inst) []isa.Range { return in.resultsIf(in.movesResult()) }},
	dotWrite:            {"a dot product writes", true, func(in *inst) []isa.Range { return in.resultsIf(in.Op.Is(isa.Dot)) }},
	matrixWrite:         {"a matrix product writes", true, func(in *inst) []isa.Range { return in.resultsIf(in.product != 0) }},
	matrixRead:          {"a matrix product reads", false, func(in *inst) []isa.Range { return in.sourceIf(in.product != 0, 2) }},
	scalarWrite:         {"a scalar instruction writes", true, func(in *inst) []isa.Range { return in.resultsIf(in.unit == scalarUnit) }},
	wideStore: {"a wide store reads", false, func(in *inst) []isa.Range {
		return when(in.unit == vectorMemoryUnit && in.data().Count > 2 && (in.Op.Info().Format != isa.MUBUF || !in.Src[2].IsSGPR()), in.data())
	}},
	settingWrite: {"s_setreg writes", false, settingsWritten},
}

// hazards follows "Required Software-inserted Wait States" in the Vega and CDNA4 manuals, and for RDNA
// README-ISA.md of Mesa's ACO. Which of the other chips have each rule is what LLVM's code keeps to.
// forwarding.go has those that are not a distance between two instructions.
var hazards = [...]hazard{
	{settingWrite, 2, target.GCN1, target.CDNA4, "s_getreg reads it", func(in *inst) []isa.Range {
		return when(in.Op == isa.SGetregB32, setting(in))
	}, nil},
	{settingWrite, 1, target.GCN1, target.GCN2, "s_setreg writes it", settingsWritten, nil},
	{settingWrite, 2, target.GCN3, target.CDNA4, "s_setreg writes it", settingsWritten, nil},
	{vectorWritesSGPR, 5, target.GCN1, target.CDNA4, "a vector instruction reads vccz", func(in *inst) []isa.Range {
		return when(in.readsFlag(isa.VCCZ), vcc)
	}, nil},
	{vectorWritesSGPR, 5, target.GCN1, target.CDNA4, "a vector instruction reads execz", func(in *inst) []isa.Range {
		return when(in.readsFlag(isa.ExecZ), execMask)
	}, nil},
	{vectorWritesSGPR, 4, target.GCN1, target.CDNA4, "it selects a lane", func(in *inst) []isa.Range {
		return in.sourceIf(in.Op == isa.VReadlaneB32 || in.Op == isa.VWritelaneB32, 1)
	}, nil},
	{vectorWritesSGPR, 4, target.GCN1, target.CDNA4, "v_div_fmas reads it", func(in *inst) []isa.Range {
		return when(in.isVALU() && in.Op.Is(isa.ReadsVCC), vcc)
	}, nil},
	{wideStore, 1, target.GCN2, target.CDNA2, "a vector instruction overwrites it", vectorResults, nil},
	{vectorWritesSGPR, 5, target.GCN3, target.CDNA4, "a vector memory instruction reads it", func(in *inst) []isa.Range {
		return in.sourcesIf(in.unit == vectorMemoryUnit, isa.SGPR)
	}, nil},
	{vectorWritesSGPR, 4, target.GCN1, target.GCN1, "a scalar load reads it", func(in *inst) []isa.Range {
		return in.sourcesIf(in.unit == scalarMemoryUnit, isa.SGPR)
	}, nil},
	{scalarWrite, 4, target.GCN1, target.GCN1, "a scalar buffer load reads it", func(in *inst) []isa.Range {
		return in.sourcesIf(in.unit == scalarMemoryUnit && in.SrcDwords(0) == 4, isa.SGPR)
	}, nil},
	{scalarWrite, 1, target.GCN3, target.CDNA4, "GDS or a message reads it", func(in *inst) []isa.Range {
		return when(in.Mods&isa.GDS != 0 || in.Op == isa.SSendmsg || in.Op == isa.SSendmsghalt, m0)
	}, nil},
	{scalarWrite, 1, target.Vega, target.CDNA4, "s_movrel reads it", func(in *inst) []isa.Range {
		return when(in.Op.Is(isa.Indexed) && !in.isVALU(), m0)
	}, nil},
	{vectorWrite, 2, target.GCN3, target.CDNA4, "a DPP instruction reads it", func(in *inst) []isa.Range {
		return in.sourcesIf(in.Mods&isa.DPP != 0, isa.VGPR)
	}, nil},
	{vectorWritesSGPR, 5, target.GCN3, target.CDNA4, "a DPP instruction runs", func(in *inst) []isa.Range {
		return when(in.Mods&isa.DPP != 0, execMask)
	}, nil},

	{wideStore, 2, target.CDNA3, target.CDNA4, "a vector instruction overwrites it", vectorResults, nil},
	{vectorWritesSGPR, 2, target.CDNA3, target.CDNA4, "a vector instruction reads it", func(in *inst) []isa.Range {
		sources := in.sourcesIf(in.isVALU(), isa.SGPR)
		if info := in.Op.Info(); len(sources) > 0 && info.Carry.Type == isa.Mask && info.Src[2].Type == isa.Mask {
			return sources[:len(sources)-1] // a carry is forwarded
		}
		return sources
	}, nil},
	{vectorWritesSGPR, 4, target.CDNA3, target.CDNA4, "an instruction reaches other lanes", func(in *inst) []isa.Range {
		return when(in.readsLane() || in.Op == isa.VWritelaneB32 || in.Op.Is(isa.Permutes), execMask)
	}, nil},
	{vectorWrite, 1, target.CDNA3, target.CDNA4, "a lane of it is read", func(in *inst) []isa.Range { return in.sourceIf(in.readsLane(), 0) }, nil},
	{partialWrite, 1, target.CDNA3, target.CDNA4, "a vector instruction reads it", func(in *inst) []isa.Range {
		return in.vectorReadsIf(in.isVALU())
	}, nil},
	{transcendentalWrite, 1, target.CDNA3, target.CDNA4, "another kind of vector instruction reads it", func(in *inst) []isa.Range {
		return in.vectorReadsIf(in.isVALU() && !in.Op.Is(isa.Transcendental))
	}, nil},
	{vectorWrite, 2, target.CDNA4, target.CDNA4, "v_permlane reads it", func(in *inst) []isa.Range {
		return in.vectorReadsIf(in.Op.Is(isa.Permutes))
	}, nil},

	{vectorWritesSGPR, 1, target.RDNA3, target.RDNA4, "v_permlane runs", func(in *inst) []isa.Range {
		return when(in.Op.Is(isa.Permutes), execMask)
	}, nil},
	{transcendentalWrite, 6, target.RDNA3, target.RDNA3, "a vector instruction reads it", func(in *inst) []isa.Range {
		return in.vectorReadsIf(in.isVALU())
	}, unlessPushedOut},
}

// checkErrata refuses registers that a chip gets wrong within one instruction. No manual has these rules,
// but LLVM's code keeps to them.
func (m *machine) checkErrata(in *inst) error {
	switch in.Op {
	case isa.VMadU64U32, isa.VMadI64I32:
		sources := in.sources
		sources[2].Count /= 2 // compilers leave the high half of the addend undefined where that of the result is unused
		if m.rules.wideMadForwardsEarly && slices.ContainsFunc(sources[:], in.result().Overlaps) {
			return errors.New("hazard: on this chip the result must not overlap a source")
		}
	case isa.VLshlrevB64, isa.VLshrrevB64, isa.VAshrrevI64:
		if m.rules.wideShiftReadsPair && in.Src[0].IsVGPR() && int(in.Src[0]-isa.V0) == m.descriptor.vgprs+m.descriptor.agprs-1 {
			return errors.New("hazard: on this chip the amount must not be in the wave's last register")
		}
	}
	return nil
}

// unlessPushedOut ends the hazard of a transcendental result early, once two more such instructions have run.
func unlessPushedOut(w *wave, first, second *inst) uint64 {
	if !second.readsResultOf(first) {
		return 0
	}
	later := uint64(0)
	for n := uint(1); w.hazards.before(n).in != first; n++ {
		later += bit(w.hazards.before(n).in.Op.Is(isa.Transcendental))
	}
	return choose(later < 2, 6, 0)
}

const vectorClasses = isa.VGPR | isa.AGPR

var (
	vcc      = isa.Range{First: isa.VCC, Count: 2}
	execMask = isa.Range{First: isa.Exec, Count: 2}
	m0       = isa.Range{First: isa.M0, Count: 1}
	allSGPRs = isa.Range{First: isa.S0, Count: uint8(isa.ExecHi + 1)}
)

func when(condition bool, r isa.Range) []isa.Range {
	if condition {
		return []isa.Range{r}
	}
	return nil
}

func (in *inst) isVALU() bool      { return in.unit == vectorUnit }
func (in *inst) isPlainVALU() bool { return in.isVALU() && in.product == 0 }
func (in *inst) readsLane() bool   { return in.Op == isa.VReadlaneB32 || in.Op == isa.VReadfirstlaneB32 }

func (in *inst) readsFlag(flag isa.Operand) bool {
	return in.isVALU() && slices.Contains(in.Src[:in.Op.Info().NumSrc], flag)
}

// movesResult reports whether SDWA or op_sel selects where in its register the result goes.
func (in *inst) movesResult() bool {
	return in.isVALU() && (in.Mods&isa.OpSelDst != 0 || in.Mods&isa.SDWA != 0 && in.SDWAControl().Dst != isa.Dword && in.Dst.IsVGPR())
}

func vectorResults(in *inst) []isa.Range { return in.resultsIf(in.isVALU()) }

func (in *inst) resultsIf(condition bool) []isa.Range {
	if condition {
		return in.writes
	}
	return nil
}

func (in *inst) sourceIf(condition bool, i int) []isa.Range {
	return when(condition && in.sources[i].Count != 0, in.sources[i])
}

// sourcesIf returns the explicit sources of some classes, if the condition holds.
func (in *inst) sourcesIf(condition bool, classes isa.Class) []isa.Range {
	return filter(condition, in.sources[:], classes)
}

// vectorReadsIf also has a result that is accumulated into.
func (in *inst) vectorReadsIf(condition bool) []isa.Range {
	return filter(condition, in.reads, vectorClasses)
}

func filter(condition bool, ranges []isa.Range, classes isa.Class) (kept []isa.Range) {
	for i := 0; condition && i < len(ranges); i++ {
		if r := ranges[i]; r.Count != 0 && r.First.Class()&classes != 0 {
			kept = append(kept, r)
		}
	}
	return kept
}

func setting(in *inst) isa.Range {
	register, _, _ := hardwareField(in)
	return isa.Range{First: isa.Operand(register), Count: 1}
}

func settingsWritten(in *inst) []isa.Range {
	return when(in.Op == isa.SSetregB32 || in.Op == isa.SSetregImm32B32, setting(in))
}
