package explain

import (
	"slices"

	"github.com/simtc/simtc/internal/amdgpu/abi"
	"github.com/simtc/simtc/internal/amdgpu/codeobject"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

func (s *subject) measureResources() {
	r := &s.Resources
	s.Vector, s.Scalar = s.pressure(s.vector), s.pressure(s.scalar)
	k := s.kernel
	if k == nil {
		s.measureVariables()
		return
	}
	r.VGPRs, r.SGPRs = codeobject.Registers(s.chip, k)
	r.SharedBytes, r.ScratchBytes, r.DynamicStack = int(k.SharedBytes), int(k.PrivateBytes), k.DynamicStack
	r.DynamicShared = k.DynamicShared || slices.ContainsFunc(s.f.Params, func(p *ir.Value) bool { return p.Type.IsPointer() && p.Type.Space() == ir.Shared })
	s.Occupancy = occupancyOf(s.chip, abi.Demand{
		Threads: exec.Dim(s.Block).Count(), VGPRs: r.VGPRs, SGPRs: r.SGPRs, SharedBytes: r.SharedBytes + int(s.options.SharedBytes),
	})
}

// measureVariables adds up what the IR declares, where there is no descriptor to ask.
func (s *subject) measureVariables() {
	r, m := &s.Resources, s.f.Module
	for v := range instructions(s.f.Blocks) {
		if v.Op == ir.OpAlloca {
			r.ScratchBytes += allocaBytes(m, v)
			r.DynamicStack = r.DynamicStack || v.Args[0].Op != ir.OpConst
		}
	}
	if s.scalar != nil {
		r.ScratchBytes += 4 * s.vector.slots
	}
	var layout exec.SharedLayout
	for _, g := range reachedFrom(s.f) {
		if g.Kind == ir.Variable && g.Type.Space() == ir.Shared {
			layout.Add(m.Types.SizeOf(g.ValueType), m.AlignOf(g))
			r.DynamicShared = r.DynamicShared || m.Types.SizeOf(g.ValueType) == 0
		}
	}
	r.SharedBytes = int(layout.Size())
}

func allocaBytes(m *ir.Module, alloca *ir.Value) int {
	if alloca.Args[0].Op != ir.OpConst {
		return 0
	}
	return int(m.Types.SizeOf(alloca.AllocatedType()) * alloca.Args[0].Aux)
}

// reachedFrom returns the globals that a function names, and those that the functions among them do.
func reachedFrom(f *ir.Func) []*ir.Global {
	reached, seen := []*ir.Global{f.Global}, map[*ir.Global]bool{f.Global: true}
	for i := 0; i < len(reached); i++ {
		if reached[i].Func == nil {
			continue
		}
		for v := range instructions(reached[i].Func.Blocks) {
			for _, arg := range v.Args {
				if g := f.GlobalOf(arg); g != nil && !seen[g] {
					seen[g], reached = true, append(reached, g)
				}
			}
		}
	}
	return reached
}

// occupancyOf blames the fewest resources without which there would be more waves, and gives each back as much
// as that leaves room for.
func occupancyOf(chip *target.Chip, d abi.Demand) *Occupancy {
	o := &Occupancy{Waves: d.Occupancy(chip), MaxWaves: chip.Unit().MaxWaves, Limits: []Limit{}}
	o.Next = o.Waves
	type resource struct {
		name   string
		amount *int
		least  int
	}
	resources := []resource{{Threads, &d.Threads, chip.WaveSize}, {SGPRs, &d.SGPRs, 0}, {Shared, &d.SharedBytes, 0}, {VGPRs, &d.VGPRs, 0}}
	used := make([]int, len(resources))
	for i, r := range resources {
		used[i], *r.amount = *r.amount, min(*r.amount, r.least)
	}
	if d.Occupancy(chip) <= o.Waves {
		return o
	}
	for i, r := range resources {
		step := max(r.least, 1)
		for *r.amount = used[i]; *r.amount > r.least && d.Occupancy(chip) <= o.Waves; {
			*r.amount = (*r.amount - 1) / step * step
		}
		if *r.amount < used[i] {
			o.Limits = append(o.Limits, Limit{r.name, used[i], *r.amount})
		}
	}
	o.Next = d.Occupancy(chip)
	return o
}
