package amd

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/matrix"
	"github.com/simtc/simtc/internal/target"
)

// matrixHazards follows "Dependency Resolution: Required Independent Instructions" in the CDNA3 manual, and
// "Requirements for WMMA data hazards" in RDNA4's. Where CDNA2 and CDNA4 differ, the figures are the distances
// that LLVM's code keeps. The CDNA2 manual asks for four states more than that before a long product's C is overwritten.
var matrixHazards = [...]hazard{
	{vectorWrite, 2, target.CDNA2, target.CDNA4, "an mfma reads it", func(in *inst) []isa.Range { return in.vectorReadsIf(in.product != 0) }, nil},
	{vectorWritesSGPR, 4, target.CDNA2, target.CDNA4, "an mfma runs", func(in *inst) []isa.Range { return when(in.product != 0, execMask) }, nil},
	{dotWrite, 3, target.CDNA2, target.CDNA4, "it is used", func(in *inst) []isa.Range {
		return slices.Concat(in.vectorReadsIf(true), vectorResults(in))
	}, afterDotProduct},
	{matrixWrite, 18, target.CDNA2, target.CDNA4, "an mfma reads it as C", func(in *inst) []isa.Range { return in.sourceIf(in.product != 0, 2) }, untilSum},
	{matrixWrite, 20, target.CDNA2, target.CDNA4, "an mfma reads it as A or B", factors, untilResult},
	{matrixWrite, 20, target.CDNA2, target.CDNA4, "it is read", func(in *inst) []isa.Range { return in.vectorReadsIf(in.product == 0) }, untilResult},
	{matrixWrite, 20, target.CDNA2, target.CDNA4, "a vector instruction overwrites it", plainResults, untilResult},
	{matrixRead, 15, target.CDNA2, target.CDNA4, "a vector instruction overwrites it", plainResults, untilSumIsRead},

	{matrixWrite, 1, target.RDNA3, target.RDNA4, "a wmma reads it as A or B", factors, nil},
}

func factors(in *inst) []isa.Range {
	return slices.Concat(in.sourceIf(in.product != 0, 0), in.sourceIf(in.product != 0, 1))
}

func plainResults(in *inst) []isa.Range { return in.resultsIf(in.isPlainVALU()) }

// afterDotProduct lets an instruction of the same kind add to the sum at once.
func afterDotProduct(_ *wave, first, second *inst) uint64 {
	return choose(first.Op == second.Op && !slices.ContainsFunc(second.sources[:2], first.result().Overlaps), 0, 3)
}

// An mfmaKind is a part of the matrix unit.
type mfmaKind uint8

const (
	narrowMFMA mfmaKind = iota // the manuals' XDL; on CDNA2 it does singles too
	singleMFMA
	doubleMFMA
)

// describeMFMA returns the kind of an mfma, and its length in passes of four cycles.
func (m *machine) describeMFMA(in *inst) (kind mfmaKind, passes uint64) {
	switch input := in.product.Shape().A; {
	case input == matrix.F64:
		kind = doubleMFMA
	case input == matrix.F32 && m.chip.Set > target.CDNA2:
		kind = singleMFMA
	}
	return kind, uint64(in.product.Passes(m.chip))
}

// untilResult returns the wait states until the result of an mfma is in its registers.
func untilResult(w *wave, first, second *inst) uint64 {
	switch kind, passes := w.describeMFMA(first); {
	case kind == doubleMFMA && !second.isVALU():
		return choose(passes == 4, 9, 18)
	case kind == singleMFMA, kind == doubleMFMA && passes == 4:
		return passes + 2
	default:
		return passes + 3 + bit(kind == narrowMFMA && passes > 2 && w.chip.Set == target.CDNA4)
	}
}

// untilSum returns the wait states until another mfma can add to the result. In the very same registers it is forwarded.
func untilSum(w *wave, first, second *inst) uint64 {
	kind, passes := w.describeMFMA(first)
	next, _ := w.describeMFMA(second)
	isSame := first.result() == second.sources[2]
	switch {
	case kind == doubleMFMA && next == narrowMFMA:
		return 0
	case kind == doubleMFMA && passes == 4:
		return choose(isSame && next != doubleMFMA, 0, 4)
	case isSame:
		return choose(kind == narrowMFMA && passes == 2 && w.chip.Set > target.CDNA2, 2, 0)
	case w.chip.Set == target.CDNA2 && kind == narrowMFMA:
		return passes + bit(next == doubleMFMA)
	case w.chip.Set == target.CDNA4 && kind == narrowMFMA:
		return passes + 1 + bit(next == narrowMFMA || passes > 2)
	}
	return passes + bit(kind != singleMFMA)
}

// untilSumIsRead returns the wait states until an mfma has read all of C.
func untilSumIsRead(w *wave, first, _ *inst) uint64 {
	kind, passes := w.describeMFMA(first)
	return choose(kind == narrowMFMA, passes-1, 0)
}
