package explain

import (
	"cmp"
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/amdgpu/mir"
	"github.com/simtc/simtc/internal/amdgpu/regalloc"
)

// A bank is the demand for one kind of register, in the code that the allocator is given.
type bank struct {
	limit   int
	samples []sample // by instruction
	peak    int      // an index into samples
	live    []origin // of each register that is live there
	spills  Spills
	slots   int
}

type sample struct {
	live   int
	origin origin
	closes bool
}

func measureBank(code *mir.Func, file regalloc.File) *bank {
	b := &bank{limit: file.Registers.Count(0, isa.NumOperands)}
	var live mir.Set
	var atPeak []uint32
	liveness := code.Liveness(file.Bank)
	live.Reset(int(code.NumRegs))
	most := -1
	for i := range code.Blocks {
		insts, start := code.Blocks[i].Insts, len(b.samples)
		b.samples = append(b.samples, make([]sample, len(insts))...)
		note := func(j int) {
			at := &b.samples[start+j]
			at.live, at.origin, at.closes = max(at.live, live.Len()), insts[j].Origin, insts[j].Is(isa.Branch|isa.Ends)
			if live.Len() > most {
				most, b.peak, atPeak = live.Len(), start+j, append(atPeak[:0], live.Members()...)
			}
		}
		each := func(operands []mir.Operand, change func(uint32) bool) {
			for _, o := range operands {
				if o.Kind == file.Bank {
					change(o.Value)
				}
			}
		}
		liveness.Out(int32(i), &live)
		for j := range slices.Backward(insts) {
			each(code.Defs(&insts[j]), live.Add)
			note(j)
			each(code.Defs(&insts[j]), live.Remove)
			each(code.Args(&insts[j]), live.Add)
			note(j)
		}
	}
	origins := registerOrigins(code)
	for _, register := range atPeak {
		b.live = append(b.live, origins[register])
	}
	return b
}

// registerOrigins gives a phi the origin of its last argument that has one: in a loop, where it is updated.
func registerOrigins(code *mir.Func) []origin {
	origins := make([]origin, code.NumRegs)
	for i := range code.Blocks {
		insts := code.Blocks[i].Insts
		next := origin(0)
		for j := range slices.Backward(insts) {
			if in := &insts[j]; in.Origin != 0 || i == 0 {
				next = in.Origin
			}
			for _, def := range code.Defs(&insts[j]) {
				if def.IsVirtual() {
					origins[def.Value] = next
				}
			}
		}
	}
	for i := range code.Blocks {
		for _, phi := range code.Blocks[i].Phis {
			for _, pred := range code.Blocks[i].Preds {
				if arg := code.PhiArg(phi, &code.Blocks[pred]); arg.IsVirtual() && origins[arg.Value] != 0 {
					origins[phi.Def.Value] = origins[arg.Value]
				}
			}
		}
	}
	return origins
}

func (b *bank) countSpills(code *mir.Func, file regalloc.File, result regalloc.Result) {
	b.spills.Values, b.slots = result.Spills, result.Slots
	for _, block := range code.Blocks {
		for _, in := range block.Insts {
			if in.Op != mir.Spill && in.Op != mir.Reload || code.Operands[in.First].Phys.IsVGPR() != (file.Bank == mir.VGPR) {
				continue
			}
			if in.Op == mir.Spill {
				b.spills.Stores++
			} else {
				b.spills.Reloads++
			}
			if block.Loop != mir.NoLoop {
				b.spills.InLoops++
			}
		}
	}
}

// mostPoints bounds the length of a profile.
const mostPoints = 400

func (s *subject) pressure(b *bank) *Pressure {
	if b == nil || len(b.samples) == 0 {
		return nil
	}
	origins := inherit(b.samples, func(at sample) (origin, bool) { return at.origin, at.closes })
	p := &Pressure{Peak: b.samples[b.peak].live, Limit: b.limit, Location: s.locate(s.valueOf(origins[b.peak])), Live: []Live{}, Spills: b.spills}
	run := (len(b.samples) + mostPoints - 1) / mostPoints
	for i, at := range b.samples {
		if i%run == 0 {
			p.Profile = append(p.Profile, Point{Live: -1})
		}
		point := &p.Profile[i/run]
		if point.Instructions++; at.live > point.Live {
			point.Live, point.Location = at.live, s.locate(s.valueOf(origins[i]))
		}
	}
	index := map[Location]int{}
	for _, origin := range b.live {
		v := s.valueOf(origin)
		live := Live{Location: s.locate(v), Text: "arguments, ids and constants"}
		if live.Location != s.Location {
			live.Text = s.input.quote(live.Location)
		}
		line := live.Location.sourceLine()
		if _, ok := index[line]; !ok {
			index[line], p.Live = len(p.Live), append(p.Live, live)
		}
		p.Live[index[line]].Registers++
	}
	slices.SortFunc(p.Live, func(a, b Live) int {
		return cmp.Or(b.Registers-a.Registers, a.Location.Line-b.Location.Line, cmp.Compare(a.Location.File, b.Location.File))
	})
	return p
}
