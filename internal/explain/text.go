package explain

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/simtc/simtc/internal/exec"
)

// The limits of the text. JSON and the page have everything.
const (
	textWidth = 100
	mostRows  = 40
	mostLive  = 6
)

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	p := &printer{isPTX: strings.HasPrefix(r.Chip, "sm_")}
	switch len(r.Functions) {
	case 0:
		p.line("The module has no code.")
	case 1:
	default:
		p.line("What matters most in %s on %s", count(len(r.Functions), "function"), r.Chip)
		p.findings(r.Findings, true)
	}
	for _, f := range r.Functions {
		p.function(f, r.Chip)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(table, p.String())
	return cmp.Or(err, table.Flush())
}

type printer struct {
	strings.Builder
	isPTX bool
}

// line keeps what comes from the input from acting on the terminal or on the columns.
func (p *printer) line(format string, args ...any) {
	for i, arg := range args {
		if _, isNumber := arg.(int); !isNumber {
			args[i] = strings.Map(func(c rune) rune {
				if unicode.IsPrint(c) {
					return c
				}
				return unicode.ReplacementChar
			}, fmt.Sprint(arg))
		}
	}
	fmt.Fprintf(&p.Builder, format+"\n", args...)
}

func (p *printer) paragraph(first, text string) {
	line := first
	for word := range strings.FieldsSeq(text) {
		if len(line)+1+len(word) > textWidth && len(line) > len(first) {
			p.line("%s", line)
			line = strings.Repeat(" ", len(first))
		}
		line += " " + word
	}
	p.line("%s", line)
}

func (p *printer) findings(findings []Finding, withNames bool) {
	for i, f := range findings {
		p.line("")
		p.paragraph(fmt.Sprintf("  %d.", i+1), fmt.Sprintf("%s%s: %s", f.Location, when(withNames, ", in "+f.Function), f.Text))
		if f.Advice != "" {
			p.paragraph("    ", f.Advice)
		}
	}
}

func (p *printer) function(f *Function, chip string) {
	if p.Len() > 0 {
		p.line("\n")
	}
	p.line("%s %s on %s", cmp.Or(when(f.Kernel, "Kernel"), "Function"), f.Name, chip)
	p.findings(f.Findings, false)
	p.resources(f)
	if f.Vector != nil {
		p.line("\n  Register pressure")
		p.pressure("vector", f.Vector)
		p.pressure("scalar", f.Scalar)
	}
	p.branches(f.Branches)
	p.accesses(f.Accesses)
}

func (p *printer) resources(f *Function) {
	r := f.Resources
	p.line("\n  Resources")
	p.line("    instructions\t%d%s", r.Instructions, when(p.isPTX, " of PTX; registers, spills and occupancy are up to ptxas"))
	if f.Occupancy != nil {
		p.line("    registers\t%d vector, %d scalar", r.VGPRs, r.SGPRs)
	}
	p.line("    %s\t%d bytes%s", cmp.Or(when(p.isPTX, "shared memory"), "LDS"), r.SharedBytes, when(r.DynamicShared, ", and what the launch adds (--shared)"))
	p.line("    %s\t%d bytes a thread%s", cmp.Or(when(p.isPTX, "local memory"), "scratch"), r.ScratchBytes, when(r.DynamicStack, ", and a stack of unknown depth"))
	if f.Kernel {
		p.line("    work-group\t%s%s", exec.Dim(f.Block), when(f.BlockAssumed, ", assumed (--block)"))
	}
	if o := f.Occupancy; o != nil && len(o.Limits) == 0 {
		p.line("    occupancy\t%d of %d waves on a SIMD", o.Waves, o.MaxWaves)
	} else if o != nil {
		p.line("    occupancy\t%d of %d waves on a SIMD, limited by %s\n    \t%s would give %d", o.Waves, o.MaxWaves, o.limiters(), o.targets(), o.Next)
	}
}

func (p *printer) pressure(bank string, pressure *Pressure) {
	p.line("    %s: %d live at the peak, at %s; %d fit", bank, pressure.Peak, pressure.Location, pressure.Limit)
	if pressure.Spills.Values > 0 {
		p.line("      %s", pressure.Spills.describe(cmp.Or(when(bank == "vector", "scratch memory"), "lanes of vector registers")))
	} else if bank != "vector" {
		return
	}
	rows(p, pressure.Live, mostLive, func(l Live) { p.line("      %4d\t%s\t%s", l.Registers, l.Location, l.Text) })
}

func rows[T any](p *printer, all []T, most int, write func(T)) {
	for _, row := range all[:min(len(all), most)] {
		write(row)
	}
	if len(all) > most {
		p.line("      and %d more, in --json and --html", len(all)-most)
	}
}

func times(copies int) string { return when(copies > 1, fmt.Sprintf(" (%d copies)", copies)) }

func (p *printer) branches(branches []Branch) {
	if len(branches) > 0 {
		p.line("\n  Divergent branches")
	}
	rows(p, branches, mostRows, func(b Branch) {
		size := "a loop of " + count(b.Instructions[0], "instruction")
		if len(b.Instructions) > 1 {
			size = fmt.Sprintf("sides of %d and %d instructions", b.Instructions[0], b.Instructions[1])
		}
		p.line("    %s: %s%s, %s; it depends on %s", b.Location, b.title(), times(b.Copies), size, b.Cause)
		for _, step := range b.Chain {
			p.line("      <- %s\t%s", step.Location, step.Text)
		}
	})
}

func (b *Branch) title() string {
	switch b.Kind {
	case BoundsCheck:
		return "bounds check"
	case StridedLoop:
		return "exit with lanes at most one trip apart"
	case Loop:
		return "exit"
	case RetryLoop:
		return "compare-and-swap"
	}
	return "branch"
}

func (p *printer) accesses(accesses []Access) {
	if len(accesses) > 0 {
		p.line("\n  Memory accesses, predicted for one wave")
	}
	rows(p, accesses, mostRows, func(a Access) {
		copies := when(a.Copies > 1, fmt.Sprint(" x", a.Copies))
		p.line("    %s\t%s %s\t%d B%s\t%s\t%s\t%s", a.Location, a.Space, a.noun(), a.Bytes, copies, a.Object, a.pattern(), a.verdict())
	})
	var left []string
	for _, a := range accesses {
		for _, why := range [...][2]string{{"flat", a.Flat}, {"unmerged", a.Unmerged}, {"uncombined", a.Uncombined}} {
			if why[1] != "" {
				left = append(left, fmt.Sprintf("%s: the %s stays %s: %s", a.Location, a.noun(), why[0], why[1]))
			}
		}
	}
	if len(left) > 0 {
		p.line("\n  Left as they are")
	}
	rows(p, left, mostRows, func(text string) { p.line("    %s", text) })
}

func (a *Access) pattern() string {
	switch {
	case a.Lanes == 1:
		return "one lane"
	case a.Pattern == FixedStride:
		return fmt.Sprint("stride ", a.Stride)
	case a.Pattern == Unknown:
		return "depends on data"
	}
	return strings.ReplaceAll(a.Pattern, "_", " ")
}

func (a *Access) verdict() string {
	switch {
	case strings.HasPrefix(a.Instruction, "s_"):
		return "scalar"
	case a.Verdict == Scattered:
		return fmt.Sprintf("%d sectors where %d would do", a.Cost, a.Ideal)
	case a.Verdict == Conflicts:
		return fmt.Sprintf("bank conflicts: %d passes where %d would do", a.Cost, a.Ideal)
	case a.Verdict == ConflictFree:
		return "no conflicts"
	}
	return a.Verdict
}
