package explain

import (
	"fmt"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// An anchor is a use that keeps a variable out of registers. Later ones are harder to get round.
type anchor uint8

const (
	indexed anchor = 1 + iota
	volatile
	stored
	passed
)

var anchors = [...]struct{ why, advice string }{
	indexed: {
		", because it is indexed here by a value that only the run can tell",
		"Make the indices constant by unrolling the loops that step them, or keep the array in shared memory.",
	},
	volatile: {", because the access here is volatile or atomic", "No other thread can see it, so a plain access would do, unless it is meant to hold the optimizer back."},
	stored:   {", because its address is stored or made an integer here", "Use the variable itself, and not a pointer to it."},
	passed:   {", because its address is passed to this call", "Let the callee be inlined, or pass the value."},
}

// anchorOf says what an instruction's use of a pointer does to the variable behind it.
func (s *subject) anchorOf(v *ir.Value, arg int) anchor {
	switch {
	case v.Op == ir.OpCall:
		return passed
	case v.Op == ir.OpPtrToInt, v.Op.IsAccess() && arg > 0:
		return stored
	case !v.Op.IsAccess():
		return 0
	case !v.IsPlainAccess():
		return volatile
	}
	if a := s.facts.Address(v.Args[0]); len(a.Terms) > 0 || a.Base.Op == ir.OpPhi || a.Base.Op == ir.OpSelect {
		return indexed
	}
	return 0
}

// adviseOnVariables finds the variables that have stayed in memory.
func (s *subject) adviseOnVariables() {
	type use struct {
		weight   float64
		accesses int
		anchor   anchor
		at       *ir.Value
	}
	uses := make([]use, len(s.values))
	for v := range instructions(s.facts.Cycles().Order) {
		for i, arg := range v.Args {
			if !arg.Type.IsPointer() || s.facts.Object(arg).Op != ir.OpAlloca {
				continue
			}
			u := &uses[s.facts.Object(arg).ID]
			if v.Op.IsAccess() && i == 0 {
				u.weight, u.accesses = u.weight+inLoops(s.facts.Cycles().Depth(v.Block), accessWeight), u.accesses+1
			}
			if a := s.anchorOf(v, i); a > u.anchor || u.at == nil {
				u.anchor, u.at = a, v
			}
		}
	}
	memory := "scratch"
	if s.chip.Vendor == target.NVIDIA {
		memory = "local"
	}
	for id, u := range uses {
		if u.accesses == 0 {
			continue
		}
		size := allocaBytes(s.f.Module, s.values[id])
		text := fmt.Sprintf("A variable%s stays in %s memory, with %s%s.",
			when(size > 0, " of "+count(size, "byte")), memory, count(u.accesses, "access"), anchors[u.anchor].why)
		s.find("private_array", u.weight, s.locate(u.at), text, anchors[u.anchor].advice)
	}
}
