// Hunt looks for wrong code, by comparing compiled kernels with the interpreter. See docs/testing.md.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/hunt"
	"github.com/simtc/simtc/internal/target"
)

var errFailures = errors.New("there are failures")

// A selection says which chips and compilers to try.
type selection struct {
	chipNames, compilerNames []string

	chips     []*target.Chip
	compilers []hunt.Compiler
}

func main() {
	debug.SetGCPercent(800) // little stays alive
	var s selection
	root := &cobra.Command{Use: "hunt", SilenceUsage: true, PersistentPreRunE: func(*cobra.Command, []string) error { return s.resolve() }}
	root.PersistentFlags().StringSliceVar(&s.chipNames, "chips", []string{"gfx900"}, "the chips, with any features after colons, as in gfx1100:wave64")
	root.PersistentFlags().StringSliceVar(&s.compilerNames, "levels", []string{"O0", "llc", "O2"}, "O0, llc (what simtc llc does), O2, or llvm for the code of llc-22")
	root.AddCommand(randomCommand(&s), realCommand(&s), checkCommand(&s), printCommand(&s))
	if root.Execute() != nil {
		os.Exit(1)
	}
}

func (s *selection) resolve() error {
	for _, name := range s.chipNames {
		chip, err := target.Configure(name, nil)
		if err != nil {
			return err
		}
		s.chips = append(s.chips, chip)
	}
	known := map[string]hunt.Compiler{"O0": hunt.Simtc(simtc.O0), "llc": hunt.Simtc(simtc.PreOptimized), "O2": hunt.Simtc(simtc.O2), "llvm": hunt.LLVM("llc-22")}
	for _, name := range s.compilerNames {
		if known[name] == nil {
			return fmt.Errorf("unknown level %q", name)
		}
		s.compilers = append(s.compilers, known[name])
	}
	return nil
}
