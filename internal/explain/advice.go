package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
)

// A finding's weight is a rough count of the instructions' worth that it wastes. It only ranks them.
const (
	mostFindings = 5
	mostOfAKind  = 2
	tripsPerLoop = 8
	accessWeight = 8 // of a trip to memory
)

// Clean is the kind of the one finding of a function in which there is nothing to blame.
const Clean = "clean"

func inLoops(depth int, weight float64) float64 {
	for range min(depth, 3) {
		weight *= tripsPerLoop
	}
	return weight
}

// ranked keeps the heaviest findings, and only a few of one kind in one function.
func ranked(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.weight, a.weight) })
	counts, toBlame := map[[2]string]int{}, len(findings) > 0 && findings[0].Kind != Clean
	findings = slices.DeleteFunc(findings, func(f Finding) bool {
		counts[[2]string{f.Function, f.Kind}]++
		return counts[[2]string{f.Function, f.Kind}] > mostOfAKind || toBlame && f.Kind == Clean
	})
	return findings[:min(len(findings), mostFindings)]
}

func (s *subject) find(kind string, weight float64, at Location, text, advice string) {
	s.Findings = append(s.Findings, Finding{Kind: kind, Function: s.Name, Location: at, Text: text, Advice: advice, weight: weight})
}

func (s *subject) advise() {
	s.adviseOnSpills()
	s.adviseOnOccupancy()
	s.adviseOnVariables()
	s.adviseOnBranches()
	s.adviseOnAccesses()
	if s.Findings == nil {
		s.findNothing()
	}
	s.Findings = ranked(s.Findings)
}

func (s *subject) findNothing() {
	at, text := s.Location, "Nothing to blame."
	switch bs := s.Branches; {
	case len(bs) == 0:
		text += " No branch diverges."
	case len(bs) == 1 && bs[0].Kind == BoundsCheck:
		at, text = bs[0].Location, "Nothing to blame but the bounds check, which idles only the lanes beyond the bound."
	default:
		text += fmt.Sprintf(" Lanes can part at %s, but none is known to be costly.", count(len(bs), "branch"))
	}
	unknown := 0
	for _, a := range s.Accesses {
		if a.Verdict == Unknown {
			unknown += a.Copies
		}
	}
	advice := ""
	if unknown > 0 {
		advice = fmt.Sprintf("The cost of %s depends on the data; simtc run --profile measures it.", count(unknown, "access"))
	}
	s.find(Clean, 0, at, text, advice)
}

func count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s") || strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func (s *subject) adviseOnSpills() {
	if p := s.Vector; p != nil && p.Spills.Values > 0 {
		text := fmt.Sprintf("%d vector registers are live here and %d fit, so", p.Peak, p.Limit)
		advice := "Keep fewer values live at once" + s.mostLive(p) + "."
		if p.Peak < p.Limit && slices.ContainsFunc(s.values, func(v *ir.Value) bool { return v != nil && v.Op == ir.OpCall }) {
			text, advice = "Calls overwrite vector registers, so", "Let the callees be inlined, or keep fewer values live across them."
		} else if p.Peak <= p.Limit {
			text = fmt.Sprintf("%d of the %d vector registers are live here, which leaves no room for tuples, so", p.Peak, p.Limit)
		}
		if p.Peak > p.Limit {
			advice = cmp.Or(s.registerCap(p), advice)
		}
		s.find("spills", accessWeight*p.Spills.weight(), p.Location, text+" "+p.Spills.describe("scratch memory")+".", advice)
	}
	// A scalar register spills to a lane of a vector one, which costs a single instruction.
	if p := s.Scalar; p != nil && p.Spills.Values > 0 && 10*(p.Spills.Stores+p.Spills.Reloads) > s.Resources.Instructions {
		text := fmt.Sprintf("%d scalar registers are live here and %d fit, so %s.", p.Peak, p.Limit, p.Spills.describe("lanes of vector registers"))
		s.find("scalar_spills", p.Spills.weight(), p.Location, text, "Keep fewer uniform values and conditions live at once"+s.mostLive(p)+".")
	}
}

func (sp Spills) weight() float64 {
	return float64(sp.Stores + sp.Reloads + (tripsPerLoop-1)*sp.InLoops)
}

func (sp Spills) describe(place string) string {
	text := fmt.Sprintf("%s spill%s to %s, with %s and %s", count(sp.Values, "value"), when(sp.Values == 1, "s"),
		place, count(sp.Stores, "store"), count(sp.Reloads, "reload"))
	if sp.InLoops > 0 {
		text += fmt.Sprintf(", %d of them in loops", sp.InLoops)
	}
	return text
}

// mostLive names the line that holds the most registers, if it holds a good part.
func (s *subject) mostLive(p *Pressure) string {
	if len(p.Live) == 0 || 4*p.Live[0].Registers < p.Peak {
		return ""
	}
	return fmt.Sprintf(": %d of the %d come from %s", p.Live[0].Registers, p.Peak, p.Live[0].Location)
}

// registerCap says how to get more registers, if it is the function's own attributes that withhold them.
func (s *subject) registerCap(p *Pressure) string {
	const reserved = 8 // at most, for scalar spills and scans
	unit := s.chip.Unit()
	oneWaveEach := unit.SIMDs * s.chip.WaveSize
	switch waves, _ := s.f.Attrs.Pair("amdgpu-waves-per-eu"); {
	case !s.Kernel || p.Limit+reserved >= min(unit.MaxVGPRs, 256):
	case waves > 1 && unit.VGPRsFor(int(waves)) <= p.Limit+reserved:
		return fmt.Sprintf("The kernel asks for %d waves on a SIMD (amdgpu-waves-per-eu), which is what caps its registers. Ask for fewer.", waves)
	case int(s.f.MaxGroupSize()) > oneWaveEach:
		return fmt.Sprintf("The kernel allows work-groups of %d threads, which is what caps its registers. If you launch smaller ones, say so "+
			"(__launch_bounds__, reqd_work_group_size or amdgpu-flat-work-group-size): at %d threads the cap is gone.", s.f.MaxGroupSize(), oneWaveEach)
	}
	return ""
}

// adviseOnOccupancy keeps quiet while there are enough waves to hide latency, or if spills already tell the story.
func (s *subject) adviseOnOccupancy() {
	o := s.Occupancy
	if o == nil || 3*o.Waves > o.MaxWaves || len(o.Limits) == 0 || s.Vector.Spills.Values > 0 && o.Limits[len(o.Limits)-1].Resource == VGPRs {
		return
	}
	at, advice := s.Location, "With "+o.targets()+fmt.Sprintf(" there would be %d.", o.Next)
	if o.Limits[len(o.Limits)-1].Resource == VGPRs {
		at, advice = s.Vector.Location, advice+" Pressure peaks here"+s.mostLive(s.Vector)+"."
	}
	text := fmt.Sprintf("A SIMD holds only %d of %d waves, limited by %s, which leaves little to hide the latency of memory with.", o.Waves, o.MaxWaves, o.limiters())
	s.find("occupancy", float64(s.Resources.Instructions)/float64(o.Waves), at, text, advice)
}

func (l Limit) noun() string {
	switch l.Resource {
	case VGPRs:
		return "vector registers"
	case SGPRs:
		return "scalar registers"
	case Shared:
		return "bytes of LDS"
	}
	return "threads in a work-group"
}

func (o *Occupancy) limiters() string {
	return joined(o.Limits, func(l Limit) string { return fmt.Sprint(l.Used, " ", l.noun()) })
}

func (o *Occupancy) targets() string {
	return joined(o.Limits, func(l Limit) string { return fmt.Sprintf("%d %s (%d fewer)", l.Target, l.noun(), l.Used-l.Target) })
}

// joined lists a few things in prose.
func joined[T any](things []T, text func(T) string) string {
	const most = 3
	var words []string
	for _, thing := range things {
		if word := text(thing); !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	if len(words) > most+1 {
		words = append(words[:most], fmt.Sprint(len(words)-most, " more"))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

func (s *subject) adviseOnBranches() {
	const substantial = 12 // instructions
	blamed := map[*analysis.Cycle]bool{}
	for _, b := range s.Branches {
		size := slices.Min(b.Instructions)
		switch {
		case b.Kind == RetryLoop:
			s.find("retry_loop", inLoops(b.depth, float64(accessWeight*b.Copies*tripsPerLoop)), b.Location,
				fmt.Sprintf("This atomic is a compare-and-swap loop on %s, which lanes with the same address go round one at a time.", s.chip.Name),
				"Sum within the work-group first, so that one thread does it, or use an integer.")
		case !b.isCertain: // it is only that nothing proves the lanes to agree
		case b.Kind == Loop && !blamed[b.cycle]:
			blamed[b.cycle] = true
			s.find("divergent_loop", inLoops(b.depth, float64(size)), b.Location,
				fmt.Sprintf("Lanes leave this loop after different numbers of trips, and the wave repeats its %s until the last has left. The test depends on %s.",
					count(size, "instruction"), b.dependence()),
				"Give neighbouring threads work of similar length, or let a lane that is done take up the next item.")
		case b.Kind == Choice && b.splits && size >= substantial:
			s.find("divergent_branch", inLoops(b.depth, float64(size)), b.Location,
				fmt.Sprintf("When its lanes disagree here, a wave runs both sides, of %d and %d instructions. The test depends on %s.",
					b.Instructions[0], b.Instructions[1], b.dependence()),
				"Order the work so that a wave takes one side, or move what the sides share out of them.")
		}
	}
}

func (b *Branch) dependence() string {
	if b.loaded.File != "" {
		return "what each lane loads at " + b.loaded.String()
	}
	last := b.Chain[len(b.Chain)-1].Location
	return b.Cause + when(last.sourceLine() != b.Location.sourceLine(), ", from "+last.String())
}
