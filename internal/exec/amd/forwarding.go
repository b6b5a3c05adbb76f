package amd

import (
	"fmt"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/target"
)

// RDNA3 in wave64 and RDNA4 forward some results wrongly, until an s_waitcnt_depctr (s_wait_alu) has
// waited for them. README-ISA.md of Mesa's ACO has RDNA3's rules, as VALUMaskWriteHazard and
// VALUPartialForwardingHazard. RDNA4's are what LLVM's code keeps to.

// An sgprSet has a bit for each scalar register below m0.
type sgprSet [2]uint64

func sgprsIn(ranges []isa.Range) (s sgprSet) {
	for _, r := range ranges {
		for o := r.First; o < min(r.End(), isa.M0); o++ {
			s[o/64] |= 1 << (o % 64)
		}
	}
	return s
}

func (s sgprSet) and(t sgprSet) sgprSet    { return sgprSet{s[0] & t[0], s[1] & t[1]} }
func (s sgprSet) or(t sgprSet) sgprSet     { return sgprSet{s[0] | t[0], s[1] | t[1]} }
func (s sgprSet) except(t sgprSet) sgprSet { return sgprSet{s[0] &^ t[0], s[1] &^ t[1]} }
func (s sgprSet) isEmpty() bool            { return s[0]|s[1] == 0 }

func (s sgprSet) first() isa.Operand {
	return isa.Operand(choose(s[0] != 0, firstOne(s[0]), 64+firstOne(s[1])))
}

// wholePairs adds the other half of each aligned pair.
func (s sgprSet) wholePairs() sgprSet {
	const even = 0x5555555555555555
	return sgprSet{(s[0] | s[0]>>1) & even * 3, (s[1] | s[1]>>1) & even * 3}
}

var vccSet = sgprSet{1: 3 << (isa.VCC - 64)}

// forwarding is what a wave knows of these hazards.
type forwarding struct {
	watched            sgprSet // read by the vector ALU, so that a write is a hazard
	byScalar, byVector sgprSet // written since, and not waited for
	execWrittenAt      uint64  // by the scalar ALU
}

func (w *wave) checkForwarding(in *inst) error {
	s := &w.hazards.forwarding
	switch {
	case in.Op == isa.SWaitcntDepctr:
		s.await(in)
		return nil
	case in.unit == scalarMemoryUnit || in.unit == vectorMemoryUnit:
		s.byScalar, s.byVector = sgprSet{}, sgprSet{}
		return nil
	case in.unit != scalarUnit && in.unit != vectorUnit:
		return nil
	}
	reads, writes := in.sgprsRead, in.sgprsWritten
	if early := reads.and(s.byScalar); !early.isEmpty() {
		return w.notForwarded(early, "scalar", "sa_sdst")
	}
	if w.chip.Set == target.RDNA3 {
		return w.trackMasks(in)
	}
	if in.unit == scalarUnit {
		// The scalar ALU waits by itself for what the vector ALU writes.
		if !reads.and(vccSet).isEmpty() {
			s.byVector = s.byVector.except(vccSet)
		}
		if !reads.except(vccSet).isEmpty() {
			s.byVector = s.byVector.and(vccSet)
		}
		s.byScalar, s.byVector = s.byScalar.or(writes.and(s.watched)), s.byVector.except(writes)
		return nil
	}
	if early := reads.and(s.byVector); !early.isEmpty() {
		return w.notForwarded(early, "vector", "va_sdst or va_vcc")
	}
	s.watched = s.watched.or(reads.wholePairs())
	s.byScalar, s.byVector = s.byScalar.except(writes), s.byVector.or(writes.and(s.watched))
	return nil
}

func (s *forwarding) await(in *inst) {
	if in.drains(isa.ScalarWritesSGPR) {
		s.byScalar = sgprSet{}
	}
	if in.drains(isa.VectorWritesSGPR) {
		s.byVector = s.byVector.and(vccSet)
	}
	if in.drains(isa.VectorWritesVCC) {
		s.byVector = s.byVector.except(vccSet)
	}
}

func (w *wave) notForwarded(registers sgprSet, writer, field string) error {
	return fmt.Errorf("hazard: a vector instruction read %s and a %s one wrote it, so %s must wait for %s before it is read again",
		registerName(registers.first()), writer, isa.SWaitcntDepctr.Mnemonic(w.chip), field)
}

// trackMasks is for RDNA3, which watches only the last lane mask, until the vector ALU reads another scalar.
func (w *wave) trackMasks(in *inst) error {
	s, info := &w.hazards, in.Op.Info()
	if in.unit == scalarUnit {
		s.byScalar, s.watched = s.byScalar.or(in.sgprsWritten.and(s.watched)), s.watched.except(in.sgprsWritten)
		if slices.ContainsFunc(in.writes, execMask.Overlaps) {
			s.execWrittenAt = s.now
		}
		return nil
	}
	switch {
	case info.Src[2].Type == isa.Mask:
		s.watched = sgprsIn(in.sources[2:3])
	case in.Op.Is(isa.ReadsVCC):
		s.watched = vccSet
	case !in.sgprsRead.isEmpty() || in.HasLiteral():
		s.watched = sgprSet{}
	}
	s.byScalar, s.watched = s.byScalar.except(in.sgprsWritten), s.watched.except(in.sgprsWritten)
	return w.checkPartialForwarding(in)
}

// checkPartialForwarding faults on two sources that were written shortly before and after a change of exec.
func (w *wave) checkPartialForwarding(in *inst) error {
	const betweenWrites, beforeRead = 3, 5 // vector instructions that are enough
	s := &w.hazards
	var later uint64
	var seen uint // the sources whose last write has been found
	for n := uint(1); n <= betweenWrites+beforeRead && s.now-s.before(n).at < betweenWrites+beforeRead; n++ {
		write := s.before(n)
		result, before := write.in.result(), seen
		for i, r := range in.reads {
			seen |= uint(bit(r.First.IsVGPR() && r.Overlaps(result) && in.readsResultOf(write.in))) << i
		}
		if seen == before {
			continue
		}
		if write.at > s.execWrittenAt && s.now-write.at < beforeRead {
			later = write.at
		} else if write.at <= s.execWrittenAt && later != 0 && later-write.at <= betweenWrites {
			return fmt.Errorf("hazard: exec changed between the writes of %s and of another source, so s_waitcnt_depctr must wait for va_vdst",
				registerName(result.First))
		}
	}
	return nil
}
