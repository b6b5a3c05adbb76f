package sched

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/slab"
	"github.com/simtc/simtc/internal/target"
)

// How many instructions one can pass. Scalar registers are not counted, so what defines one stays closer.
const (
	vectorWindow = 96
	scalarWindow = 48
)

// latencies are the cycles from the issue of an instruction until its result can be used, where a cycle is the
// time between two instructions of a wave.
type latencies struct {
	vector, transcendental, toScalar int32
	slow                             int32 // the cycles for which a quarter-rate instruction issues
	scalarLoad, sharedLoad, load     int32
}

var (
	// Those of arithmetic are the ones for which package wait inserts s_delay_alu. The others are round figures.
	rdnaLatencies = latencies{vector: 5, transcendental: 10, toScalar: 5, slow: 4, scalarLoad: 40, sharedLoad: 64, load: 256}
	// Those of arithmetic are the wait states that would otherwise be s_nops.
	cdna3Latencies = latencies{vector: 1, transcendental: 2, toScalar: 3, slow: 1, scalarLoad: 10, sharedLoad: 16, load: 64}
	gcnLatencies   = latencies{vector: 1, transcendental: 1, toScalar: 1, slow: 1, scalarLoad: 10, sharedLoad: 16, load: 64}
)

func latenciesOf(chip *target.Chip) *latencies {
	switch {
	case chip.Generation >= target.GFX10:
		return &rdnaLatencies
	case chip.Set >= target.CDNA3:
		return &cdna3Latencies
	}
	return &gcnLatencies
}

// An interleaver fills the cycles in which one chain of instructions waits with the instructions of others.
//
//	a1 a2 a3 b1 b2 b3    =>    a1 b1 a2 b2 a3 b3
//
// It takes the instructions in their order, and books for each the first free cycle in which its sources are
// ready and a register is free. Memory accesses keep their order.
type interleaver struct {
	*latencies
	timeline
	free       pool
	bookings   []booking // by instruction
	original   []mir.Inst
	dying      []*register
	floor      int32 // nothing starts earlier
	nextAccess int32
	base       int32 // added to the cycles in a register, so that those of earlier blocks have passed
}

type booking struct {
	start int32
	end   int32 // of the timeline after it
	glued bool  // to the instruction before it, by SCC
}

// interleave reorders a block, with at most so many vector registers live.
func (s *Scheduler) interleave(block, limit int32) {
	b := &s.Blocks[block]
	s.reset()
	s.floor, s.nextAccess = 0, 0
	s.free = pool{since: s.free.since[:0], always: limit - int32(len(s.live.In(block))+len(b.Phis))}
	s.bookings = slab.Zeroed(s.bookings, len(b.Insts))
	for i, needed := len(b.Insts)-1, false; i > 0; i-- {
		traits := mir.Info(b.Insts[i].Op).Traits
		needed = traits&isa.ReadsSCC != 0 || needed && traits&isa.WritesSCC == 0
		s.bookings[i].glued = needed
	}
	moved := false
	for first := 0; first < len(b.Insts); {
		next := first + 1
		for next < len(b.Insts) && s.bookings[next].glued {
			next++
		}
		end := s.end
		s.place(b.Insts[first:next], first)
		moved, first = moved || s.bookings[first].start < end, next
	}
	if s.base += s.end + s.load; !moved {
		return
	}
	s.close()
	s.original = append(s.original[:0], b.Insts...)
	for i, in := range s.original {
		b.Insts[s.rank(s.bookings[i].start)] = in
	}
}

// place books consecutive cycles for a chain of instructions, the first of which has an index in its block.
func (s *Scheduler) place(chain []mir.Inst, index int) {
	start, length, window, growth, stays := s.floor, int32(0), vectorWindow, int32(0), false
	for i := range chain {
		in := &chain[i]
		for _, arg := range s.Args(in) {
			if arg.IsVirtual() {
				r := &s.regs[arg.Value]
				if start = max(start, r.ready-s.base); arg.Kind == mir.VGPR && arg.Has(mir.Dies) {
					s.dying = append(s.dying, r)
				}
			}
		}
		for _, def := range s.Defs(in) {
			if def.IsVirtual() && s.regs[def.Value].replaces > 0 { // if both were live, one would have to be copied
				start = max(start, s.regs[s.regs[def.Value].replaces-1].lastRead-s.base)
			}
			if def.Kind == mir.VGPR {
				growth++
			} else if window = scalarWindow; def.Kind != mir.SGPR {
				stays = true
			}
		}
		if in.Is(isa.AccessesMemory) && !in.Is(isa.Call) {
			start = max(start, s.nextAccess)
		} else if in.Op >= isa.NumOps || in.HasSideEffects() {
			stays = true
		}
		length += s.issueTime(in)
	}
	for _, r := range s.dying {
		s.free.give(max(start, r.lastRead-s.base))
	}
	if s.dying = s.dying[:0]; stays {
		start = max(start, s.end)
	} else if index >= window {
		start = max(start, s.bookings[index-window].end)
	}
	if growth > 0 {
		start = max(start, s.free.earliest(growth, s.end))
	}
	start = s.gap(start, length)
	for i := range chain {
		start = s.issue(&chain[i], start, &s.bookings[index+i])
	}
	if stays {
		s.floor = s.end
	}
}

// issue starts an instruction in a cycle, and returns the one in which the next can start.
func (s *Scheduler) issue(in *mir.Inst, start int32, b *booking) int32 {
	length := s.issueTime(in)
	s.book(start, length)
	b.start, b.end = start, s.end
	for _, arg := range s.Args(in) {
		if arg.IsVirtual() {
			r := &s.regs[arg.Value]
			r.lastRead = max(r.lastRead, s.base+start)
		}
	}
	for _, def := range s.Defs(in) {
		if def.IsVirtual() {
			s.regs[def.Value].ready = s.base + start + length - 1 + s.latency(in, def.Kind)
		}
		if def.Kind == mir.VGPR && !def.Has(mir.Dies) {
			s.free.take(start)
		}
	}
	if in.Is(isa.AccessesMemory) {
		s.nextAccess = start + length
	}
	return start + length
}

// canGain reports whether a block is worth interleaving. Where arithmetic never waits, all that can be gained is
// to work in the shadow of a load, which counts only in a short block.
func (l *latencies) canGain(insts []mir.Inst) bool {
	const short = 32
	return len(insts) > 2 && (l.toScalar > 1 || len(insts) <= short && slices.ContainsFunc(insts, func(in mir.Inst) bool { return isLoad(&in) }))
}

func (l *latencies) issueTime(in *mir.Inst) int32 {
	if in.Is(isa.QuarterRate) {
		return l.slow
	}
	return 1
}

func (l *latencies) latency(in *mir.Inst, bank mir.Kind) int32 {
	switch info := mir.Info(in.Op); {
	case info.Traits&isa.Transcendental != 0:
		return l.transcendental
	case info.Format.IsVALU() && bank == mir.SGPR:
		return l.toScalar
	case info.Format.IsVALU():
		return l.vector
	case info.Format == isa.SMEM:
		return l.scalarLoad
	case info.Format == isa.DS:
		return l.sharedLoad
	case info.Format.IsVMEM():
		return l.load
	}
	return 1
}
