package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/exec"
)

// A complaint is one thing that can be wrong with accesses. Those that share a key get one finding.
type complaint struct {
	kind  string
	key   func(a *Access) string // empty if it does not apply
	waste func(a *Access) float64
	word  func(worst *Access, objects, others string) (text, advice string)
}

func (s *subject) adviseOnAccesses() {
	each := func(weight float64) func(*Access) float64 { return func(*Access) float64 { return weight } }
	excess := func(a *Access) float64 { return float64(a.Cost - a.Ideal) }
	for _, c := range [...]complaint{
		{"stride", func(a *Access) string { return when(a.Verdict == Scattered, a.spacing()) }, func(a *Access) float64 { return excess(a) / 2 }, wordStride},
		{"bank_conflicts", func(a *Access) string {
			return when(a.Verdict == Conflicts && a.Cost >= 2*a.Ideal, a.Object+a.spacing())
		}, excess, wordConflicts},
		{"flat", func(a *Access) string { return a.Flat }, each(2), wordFlat},
		{"unmerged", func(a *Access) string {
			canBeHelped := a.declined.why == analysis.MayAlias || a.declined.why == analysis.Misaligned
			return when(a.Unmerged != "" && a.Space != private && canBeHelped, hindrances[a.declined.why])
		}, each(accessWeight / 2), wordUnmerged},
		{"uncombined", func(a *Access) string {
			return when(a.Lanes > 1 && a.declined.why > analysis.OneLane, a.Uncombined)
		}, func(a *Access) float64 { return float64(a.Lanes) }, wordUncombined},
	} {
		s.complain(c)
	}
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func (s *subject) complain(c complaint) {
	const negligible = 2 * accessWeight
	var keys []string
	groups := map[string][]*Access{}
	for i := range s.Accesses {
		if key := c.key(&s.Accesses[i]); key != "" {
			if groups[key] == nil {
				keys = append(keys, key)
			}
			groups[key] = append(groups[key], &s.Accesses[i])
		}
	}
	for _, key := range keys {
		group, weight, copies := groups[key], 0.0, 0
		for _, a := range group {
			weight, copies = weight+inLoops(a.LoopDepth, c.waste(a))*float64(a.Copies), copies+a.Copies
		}
		if weight < negligible {
			continue
		}
		worst := slices.MaxFunc(group, func(a, b *Access) int {
			return cmp.Compare(inLoops(a.LoopDepth, c.waste(a)), inLoops(b.LoopDepth, c.waste(b)))
		})
		objects := joined(group, func(a *Access) string { return cmp.Or(quoted(a.Object), "memory") })
		text, advice := c.word(worst, objects, when(copies > 1, fmt.Sprintf(" It is one of %d such accesses.", copies)))
		s.find(c.kind, weight, worst.Location, text, advice)
	}
}

func quoted(object string) string {
	if object == "" || slices.Contains([]byte(object), ' ') { // a phrase, not a name
		return object
	}
	return "`" + object + "`"
}

// spacing says how far apart the lanes' addresses are, in either direction.
func (a *Access) spacing() string {
	switch a.Pattern {
	case FixedStride:
		return fmt.Sprintf("with a stride of %d bytes", max(a.Stride, -a.Stride))
	case VariableStride:
		return "with a stride that depends on an argument or on the trip"
	}
	return "far apart"
}

func (a *Access) noun() string {
	if a.Op == "load" || a.Op == "store" {
		return a.Op
	}
	return "atomic"
}

func wordStride(a *Access, objects, others string) (text, advice string) {
	const largestStruct = 64
	text = fmt.Sprintf("Neighbouring lanes access %s %s. This %s touches %s%s of %d bytes where %d would hold its data.%s",
		objects, a.spacing(), a.noun(), when(a.Pattern == VariableStride, "up to "), count(a.Cost, "sector"), exec.SectorBytes, a.Ideal, others)
	if a.Pattern == FixedStride && max(a.Stride, -a.Stride) <= largestStruct {
		return text, "Give each field an array of its own, or interleave the threads' elements, so that neighbouring lanes touch neighbouring bytes."
	}
	return text, "Let the thread's x id step through adjacent elements, or turn the data round in shared memory."
}

func wordConflicts(a *Access, objects, others string) (text, advice string) {
	text = fmt.Sprintf("Lanes access %s %s, and meet in the same banks: this %s takes %d passes where %d would do.%s",
		objects, when(a.Pattern != Irregular, a.spacing())+when(a.Pattern == Irregular, "with no single stride"), a.noun(), a.Cost, a.Ideal, others)
	if padded := max(a.Stride, -a.Stride) + int64(max(a.Bytes, 4)); a.Pattern == FixedStride && a.Stride%32 == 0 {
		return text, fmt.Sprintf("Pad each row, to a stride of %d bytes.", padded)
	}
	return text, "Let neighbouring lanes use neighbouring words, or pad the rows to an odd number of them."
}

func wordFlat(a *Access, _, others string) (text, advice string) {
	return fmt.Sprintf("This %s goes through a flat pointer, which is slower and may alias anything: %s.%s", a.noun(), a.Flat, others),
		"If you know its address space, give the pointer that type, or cast it to that space."
}

func wordUnmerged(a *Access, objects, others string) (text, advice string) {
	text = fmt.Sprintf("Adjacent accesses to %s stay separate. This %s does because %s.%s", objects, a.noun(), a.Unmerged, others)
	if a.declined.why == analysis.MayAlias && a.isOwnObstacle {
		return text, "If the two never meet, do all the loads before the stores."
	} else if a.declined.why == analysis.MayAlias {
		return text, "If the buffers never overlap, mark the pointers restrict (noalias). Otherwise do all the loads before the stores."
	}
	return text, fmt.Sprintf("If the data is aligned to %d bytes or more, say so: use a vector type, or an align attribute.", 2*a.Bytes)
}

func wordUncombined(a *Access, _, others string) (text, advice string) {
	text = fmt.Sprintf("All lanes aim this atomic at one address, and are served one at a time. They are not combined, because %s.%s", a.Uncombined, others)
	if a.declined.why == analysis.Rounding {
		return text, `Sum within the wave first, or allow the compiler to with the attribute "unsafe-fp-math".`
	}
	return text, "Combine the lanes' values first, and let one lane do the atomic."
}
