// Package report prints the results of analyses in the formats of LLVM's opt.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/analysis"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/text"
)

// Uniformity returns what LLVM 22's print<uniformity> does: the divergent parameters and cycles of a function, the
// uses of values that have left a cycle, and then every instruction, marked if it is divergent.
func Uniformity(s *analysis.Set) string {
	p := printer{Uniformity: s.Uniformity(), nest: s.Cycles(), listing: text.NewListing(s.Func)}
	f := s.Func
	p.printf("UniformityInfo for function '%s':\n", f.Name)
	if !p.anyDivergent(f.Params) && !slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return p.anyDivergent(b.Values) }) {
		p.printf("ALL VALUES UNIFORM\n")
		return p.out.String()
	}
	p.heading = "DIVERGENT ARGUMENTS:\n"
	for _, param := range f.Params {
		if p.Divergent(param) {
			p.value(param)
		}
	}
	p.cycles("CYCLES ASSUMED DIVERGENT:\n", p.OutOfStep)
	p.cycles("CYCLES WITH DIVERGENT EXIT:\n", func(c *analysis.Cycle) bool { return p.DivergentExits(c) && !p.OutOfStep(c) })
	p.escapes(f)
	for _, b := range f.Blocks {
		p.printf("\nBLOCK %s\nDEFINITIONS\n", p.listing.Block(b))
		for _, v := range b.Values[:len(b.Values)-1] {
			p.value(v)
		}
		p.printf("TERMINATORS\n")
		p.value(b.Terminator())
		p.printf("END BLOCK\n")
	}
	return p.out.String()
}

type printer struct {
	*analysis.Uniformity
	nest    *analysis.Cycles
	listing text.Listing
	out     strings.Builder
	heading string // printed only if something follows it
}

func (p *printer) printf(format string, args ...any) {
	p.out.WriteString(p.heading)
	p.heading = ""
	fmt.Fprintf(&p.out, format, args...)
}

func (p *printer) anyDivergent(values []*ir.Value) bool {
	return slices.ContainsFunc(values, p.Divergent)
}

func (p *printer) value(v *ir.Value) {
	mark := ""
	if p.Divergent(v) {
		mark = "DIVERGENT:"
	}
	p.printf("%12s %s\n", mark, p.listing.Value(v))
}

func (p *printer) cycles(heading string, listed func(*analysis.Cycle) bool) {
	p.heading = heading
	for _, c := range p.nest.All {
		if listed(c) {
			p.printf("  %s\n", p.cycle(c))
		}
	}
}

func (p *printer) cycle(c *analysis.Cycle) string {
	var entries []string
	for _, b := range c.Entries {
		entries = append(entries, p.listing.Block(b))
	}
	words := []string{fmt.Sprintf("depth=%d: entries(%s)", c.Depth, strings.Join(entries, " "))}
	for _, b := range p.backwards(c) {
		if !slices.Contains(c.Entries, b) {
			words = append(words, p.listing.Block(b))
		}
	}
	return strings.Join(words, " ")
}

// backwards returns the blocks of a cycle as a search from its header against the edges finds them, each child at once.
func (p *printer) backwards(c *analysis.Cycle) []*ir.Block {
	var found []*ir.Block
	seen := map[*ir.Block]bool{}
	for stack := []*ir.Block{c.Header}; len(stack) > 0; {
		b := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[b] || !c.Contains(b) {
			continue
		}
		part := []*ir.Block{b}
		for child := p.nest.Of(b); child != c; child = child.Parent {
			if child.Parent == c {
				part = p.backwards(child)
			}
		}
		for _, b := range part {
			found, seen[b] = append(found, b), true
			for _, e := range slices.Backward(b.Preds) {
				stack = append(stack, e.Block)
			}
		}
	}
	return found
}

// escapes lists the uses of values that lanes computed in different iterations of a cycle.
func (p *printer) escapes(f *ir.Func) {
	p.heading = "\nTEMPORAL DIVERGENCE LIST:\n"
	for _, b := range f.Blocks {
		for _, user := range b.Values {
			for _, v := range user.Args {
				if c := p.LeftDivergently(v, b); c != nil {
					p.printf("Value         :%s\nUsed by       :%s\nOutside cycle :%s\n\n", p.listing.Value(v), p.listing.Value(user), p.cycle(c))
				}
			}
		}
	}
	p.heading = ""
}
