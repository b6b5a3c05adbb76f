package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc/internal/hunt"
	"github.com/simtc/simtc/internal/target"
)

type realHunt struct {
	reference, kernel string
	runs              int
	verbose           bool

	counts   map[hunt.Verdict]int
	ratios   []float64                  // of our cycles to the reference's
	searches map[[2]string]*hunt.Search // by path and kernel
}

func realCommand(s *selection) *cobra.Command {
	h := realHunt{searches: map[[2]string]*hunt.Search{}}
	cmd := &cobra.Command{
		Use: "real FILE...", Short: "Run the kernels of modules on made-up inputs", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (result error) {
			for _, chip := range s.chips {
				for i, compiler := range s.compilers {
					if !h.run(cmd.Context(), paths, chip, compiler, s.compilerNames[i]) {
						result = errFailures
					}
				}
			}
			return result
		},
	}
	cmd.Flags().StringVar(&h.reference, "reference", "", "a folder with another compiler's NAME.co or NAME.ptx for each NAME.ll, to compare results and modelled cycles with")
	cmd.Flags().StringVar(&h.kernel, "kernel", "", "the only kernel to run")
	cmd.Flags().IntVar(&h.runs, "runs", 1, "how many launches of a kernel must agree")
	cmd.Flags().BoolVarP(&h.verbose, "verbose", "v", false, "list the kernels that agree too")
	return cmd
}

func (h *realHunt) run(ctx context.Context, paths []string, chip *target.Chip, compiler hunt.Compiler, level string) (ok bool) {
	h.counts, h.ratios, ok = map[hunt.Verdict]int{}, nil, true
	for _, path := range paths {
		if err := h.judge(ctx, path, chip, compiler); err != nil {
			fmt.Printf("%s: %.600v\n", path, err)
			ok = false
		}
	}
	var summary []string
	for _, verdict := range slices.Backward(slices.Sorted(maps.Keys(h.counts))) {
		summary = append(summary, fmt.Sprintf("%d %v", h.counts[verdict], verdict))
	}
	fmt.Printf("%s, %s: %s\n", chip.Name, level, strings.Join(summary, ", "))
	if len(h.ratios) > 0 {
		logs := 0.0
		for _, ratio := range h.ratios {
			logs += math.Log(ratio)
		}
		fmt.Printf("modelled cycles: %.3f of the reference's on %d kernels, worst %.2f\n", math.Exp(logs/float64(len(h.ratios))), len(h.ratios), slices.Max(h.ratios))
	}
	return ok && h.counts[hunt.Wrong] == 0
}

func (h *realHunt) judge(ctx context.Context, path string, chip *target.Chip, compiler hunt.Compiler) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	subject, err := hunt.NewSubject(ctx, source, chip, compiler)
	if err != nil {
		return err
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if others, _ := filepath.Glob(filepath.Join(h.reference, name+".*")); h.reference != "" && len(others) > 0 {
		code, err := os.ReadFile(others[0])
		if err != nil {
			return err
		}
		if subject.Reference, err = hunt.Emulator(code); err != nil {
			return err
		}
	}
	for _, f := range subject.Module.Definitions() {
		if !f.IsKernel() || h.kernel != "" && f.Name != h.kernel {
			continue
		}
		key := [2]string{path, f.Name}
		h.searches[key] = cmp.Or(h.searches[key], &hunt.Search{})
		verdict, why := subject.Judge(ctx, f, h.runs, h.searches[key])
		if race := subject.Race; race.Theirs > 0 {
			h.ratios = append(h.ratios, float64(race.Ours)/float64(race.Theirs))
			why += fmt.Sprintf("; cycles %d / %d = %.2f", race.Ours, race.Theirs, h.ratios[len(h.ratios)-1])
		}
		if h.counts[verdict]++; h.verbose || verdict != hunt.Same && verdict != hunt.Rounded {
			fmt.Printf("%s @%s: %v: %s\n", name, f.Name, verdict, strings.Join(strings.Fields(why), " "))
		}
	}
	return nil
}
