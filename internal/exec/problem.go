package exec

import (
	"fmt"
	"strings"
)

// A Problem is something that a kernel did which may go wrong on a card, although it did not fault here.
type Problem struct {
	Kind    string  `json:"kind"` // DataRace or DivergentBarrier
	Text    string  `json:"text"`
	Parties []Party `json:"parties"`
}

// The kinds of problem.
const (
	DataRace         = "data_race"
	DivergentBarrier = "divergent_barrier"
)

// A Party is a thread that has a part in a problem.
type Party struct {
	Action string `json:"action"`
	Group  Dim    `json:"group"`
	Thread Dim    `json:"thread"`
	Place
}

func (p Problem) String() string {
	lines := []string{p.Text}
	for _, party := range p.Parties {
		lines = append(lines, fmt.Sprintf("\tthread %v of work-group %v %s\n\t\tat %s: %s", party.Thread, party.Group, party.Action, party.Location, party.Instruction))
	}
	return strings.Join(lines, "\n")
}

// MaxProblems is how many a debugger keeps.
const MaxProblems = 20

// Problems returns what Check has found, once for each instruction or pair of them.
func (d *Debugger) Problems() []Problem { return d.problems }

func (d *Debugger) isNew(a, b any) bool {
	return len(d.problems) < MaxProblems && !d.reported[[2]any{a, b}]
}

func (d *Debugger) report(a, b any, p Problem) {
	d.reported[[2]any{a, b}], d.reported[[2]any{b, a}], d.problems = true, true, append(d.problems, p)
}

func (p *Probe) party(action string, lane int, instruction any) Party {
	return Party{Action: action, Group: p.group, Thread: p.d.block.At(p.firstThread + lane), Place: p.d.executor.Describe(instruction)}
}
