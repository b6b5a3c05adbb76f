package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc/internal/hunt"
	"github.com/simtc/simtc/internal/hunt/randkernel"
)

// patience is how long one kernel may take. A pass that never ends cannot be stopped, so the hunt ends with its stack.
const patience = time.Minute

type randomHunt struct {
	*selection
	first, count       uint64
	limit, shrinkLimit time.Duration
	shrink             int
	out, opt           string

	found map[string]int // by kind
}

func randomCommand(s *selection) *cobra.Command {
	h := randomHunt{selection: s, found: map[string]int{}}
	cmd := &cobra.Command{
		Use: "random", Short: "Try random kernels, each on one of the chips, and shrink those that fail", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return h.run(cmd.Context()) },
	}
	cmd.Flags().Uint64Var(&h.first, "from", 0, "the first seed")
	cmd.Flags().Uint64VarP(&h.count, "count", "n", 1000, "how many kernels")
	cmd.Flags().DurationVar(&h.limit, "time", 24*time.Hour, "when to stop, at the latest")
	cmd.Flags().IntVar(&h.shrink, "shrink", 1, "how many failures of each kind to shrink and save")
	cmd.Flags().DurationVar(&h.shrinkLimit, "shrink-time", 20*time.Second, "how long to shrink each, at most")
	cmd.Flags().StringVarP(&h.out, "out", "o", os.TempDir(), "the folder to save them in")
	cmd.Flags().StringVar(&h.opt, "through", "", "LLVM's opt, to optimize each kernel with first")
	return cmd
}

func (h *randomHunt) run(ctx context.Context) error {
	start, seed := time.Now(), h.first
	for ; seed < h.first+h.count && time.Since(start) < h.limit; seed++ {
		if err := h.try(ctx, seed); err != nil {
			return err
		}
	}
	fmt.Printf("%d kernels in %v\n", seed-h.first, time.Since(start).Round(time.Second))
	for _, kind := range slices.Sorted(maps.Keys(h.found)) {
		fmt.Printf("%6d %s\n", h.found[kind], kind)
	}
	if len(h.found) > 0 {
		return errFailures
	}
	return nil
}

func (h *randomHunt) try(ctx context.Context, seed uint64) error {
	which := seed % uint64(len(h.chips))
	chip := h.chips[which]
	program := randkernel.New(seed, chip)
	prepare := func(source []byte) []byte {
		if h.opt == "" {
			return source
		}
		optimized, err := hunt.Optimized(ctx, h.opt, source, chip)
		if err != nil {
			fmt.Printf("seed %d is tried as it is: %.200v\n", seed, err)
			return source
		}
		return optimized
	}
	watchdog := time.AfterFunc(patience, func() {
		debug.SetTraceback("all")
		panic(fmt.Sprintf("seed %d on %s hangs", seed, chip.Name))
	})
	failure, i := hunt.Check(ctx, prepare(program.Text()), chip, h.compilers...)
	if watchdog.Stop(); failure == nil {
		return nil
	}
	name := fmt.Sprintf("%d-%s-%s", seed, h.chipNames[which], h.compilerNames[i])
	if h.found[failure.Kind()]++; h.found[failure.Kind()] > h.shrink {
		fmt.Printf("%s: %s\n", name, failure.Kind())
		return nil
	}
	if failure.Stage != hunt.Interpreting {
		ctx, cancel := context.WithTimeout(ctx, h.shrinkLimit)
		defer cancel()
		failure = hunt.Shrink(ctx, program, prepare, chip, h.compilers[i], failure)
	}
	path := filepath.Join(h.out, name+".ll")
	summary, _, _ := strings.Cut(failure.Error(), "\ngoroutine")
	fmt.Printf("%s: %.400s\n", path, summary)
	return os.WriteFile(path, prepare(program.Text()), 0o666)
}

func checkCommand(s *selection) *cobra.Command {
	return &cobra.Command{
		Use: "check FILE...", Short: "Try saved kernels on each of the chips and levels", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (result error) {
			for _, path := range paths {
				source, err := os.ReadFile(path)
				if err != nil {
					return err
				}
				for _, chip := range s.chips {
					for i, compiler := range s.compilers {
						if failure, _ := hunt.Check(cmd.Context(), source, chip, compiler); failure != nil {
							fmt.Printf("%s, %s, %s: %v\n", path, chip.Name, s.compilerNames[i], failure)
							result = errFailures
						}
					}
				}
			}
			return result
		},
	}
}

func printCommand(s *selection) *cobra.Command {
	return &cobra.Command{
		Use: "print SEED", Short: "Print a random kernel for the first of the chips", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			seed, err := strconv.ParseUint(args[0], 10, 64)
			if err == nil {
				_, err = os.Stdout.Write(randkernel.New(seed, s.chips[0]).Text())
			}
			return err
		},
	}
}
