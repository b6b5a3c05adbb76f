package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc/run"
)

// results is what --json prints.
type results struct {
	run.Stats
	Profile  []run.HotSpot `json:"profile,omitempty"`
	Problems []run.Problem `json:"problems,omitempty"`
}

// watch launches the kernel, under a debugger unless it is on a card.
func (f *runFlags) watch(command *cobra.Command, module run.Module) (done results, err error) {
	debugger := &run.Debugger{Profile: f.hottest > 0, Check: f.findProblems}
	if !f.gpu {
		f.launch.Debugger = debugger
	}
	if m := newMeter(command.ErrOrStderr(), f.launch.Grid); m != nil {
		debugger.Progress = m.update
		defer m.show("")
	}
	done.Stats, err = module.Launch(command.Context(), f.launch)
	done.Profile, done.Problems = debugger.Hottest(int(f.hottest)), debugger.Problems()
	return done, err
}

func writeProfile(out *strings.Builder, spots []run.HotSpot) {
	if len(spots) == 0 {
		return
	}
	table, isModelled := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight), spots[0].Cycles != 0
	row := func(count, lanes, cycles, sectors, conflicts any, place string) {
		if isModelled {
			_, _ = fmt.Fprintf(table, "%v\t%v\t%v\t", cycles, sectors, conflicts)
		}
		_, _ = fmt.Fprintf(table, "%v\t%v\t  %s\n", count, lanes, place)
	}
	width := 0
	for _, s := range spots {
		width = max(width, len(s.Location))
	}
	row("runs", "lanes", "cycles", "sectors", "conflicts", "the hottest instructions")
	for _, s := range spots {
		row(s.Count, fmt.Sprintf("%.1f", float64(s.Lanes)/float64(s.Count)), s.Cycles, s.Sectors, s.BankConflicts,
			fmt.Sprintf("%-*s  %s", width, s.Location, s.Instruction))
	}
	_ = table.Flush() // a Builder does not fail
}

// problemsError returns nil if there are none.
func problemsError(path string, problems []run.Problem) error {
	if len(problems) == 0 {
		return nil
	}
	var lines []string
	for _, p := range problems {
		lines = append(lines, fmt.Sprintf("%s: %v", path, p))
	}
	if len(problems) == run.MaxProblems {
		lines = append(lines, "There may be more.")
	}
	return errors.New(strings.Join(lines, "\n"))
}

// A meter shows the progress of a long run, on one line that it keeps rewriting.
type meter struct {
	out    io.Writer
	groups float64
	next   time.Time
	width  int // of what is showing
}

// newMeter returns nil unless out is a terminal.
func newMeter(out io.Writer, grid run.Dim) *meter {
	const patience = time.Second
	if file, ok := out.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			return &meter{out: out, groups: float64(grid[0]) * float64(max(grid[1], 1)) * float64(max(grid[2], 1)), next: time.Now().Add(patience)}
		}
	}
	return nil
}

func (m *meter) update(p run.Progress) {
	const interval = 200 * time.Millisecond
	if now := time.Now(); now.After(m.next) {
		m.next = now.Add(interval)
		percent, millions := 100*float64(p.Groups)/m.groups, float64(p.Instructions)/1e6
		m.show(fmt.Sprintf("%d of %.0f work-groups (%.0f%%), %.1f million wave instructions", p.Groups, m.groups, percent, millions))
	}
}

func (m *meter) show(text string) {
	if text != "" || m.width != 0 {
		_, _ = fmt.Fprintf(m.out, "\r%-*s\r", m.width, text)
	}
	m.width = len(text)
}
