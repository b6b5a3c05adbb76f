package main

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// A cost is what whole processes took, from their start to their end.
type cost struct {
	cpu  time.Duration // user and system, of all threads
	peak int64         // resident bytes; 0 where the system does not tell
}

// patience is the CPU time after which a module is not run again.
const patience = 5 * time.Second

// measure runs the two compilers in turn, so that a busy machine slows both, and keeps each one's median run.
func (b *bench) measure(r *row) error {
	llvm, simtc := b.commands(r.path, "obj")
	var theirs, ours []cost
	for spent := time.Duration(0); len(ours) < b.runs && spent < patience; {
		their, theirError := execute(llvm)
		our, ourError := execute(simtc)
		if err := errors.Join(theirError, ourError); err != nil {
			return err
		}
		theirs, ours, spent = append(theirs, their), append(ours, our), spent+their.cpu+our.cpu
	}
	r.llvm.cost, r.simtc.cost = median(theirs), median(ours)
	return nil
}

func median(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
	return costs[len(costs)/2]
}

// execute runs commands one after another. Their times add up, and their peak is the highest.
func execute(commands [][]string) (total cost, err error) {
	for _, words := range commands {
		command := exec.Command(words[0], words[1:]...)
		if output, err := command.CombinedOutput(); err != nil {
			return total, fmt.Errorf("%s: %w\n%.500s", command, err, output)
		}
		state := command.ProcessState
		total = cost{total.cpu + state.UserTime() + state.SystemTime(), max(total.peak, peakBytes(state))}
	}
	return total, nil
}
