package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/run"
	"github.com/simtc/simtc/run/cuda"
)

type runFlags struct {
	launch                   run.Launch
	chip                     string
	links, saves             []string
	gpu, interpret, wantJSON bool
	hottest                  uint
	findProblems             bool
}

func runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run FILE --grid X[,Y,Z] --block X[,Y,Z] [flags] -- ARG...",
		Short: "Run a kernel, with or without a GPU",
		Long: `Run a kernel, and print the buffers that it changes.

IR with no --chip, or with --interpret, is interpreted; otherwise it is compiled and emulated.
A code object or PTX from any compiler is emulated as it is. With --gpu, IR or PTX runs
on the first NVIDIA card. Each ARG is one of:

  i32:5  f32:1.5    a number: i8 to i64, u8 to u64, f16, bf16, f32 or f64
  f32[1024]         a buffer of zeros
  f32[1024]:1,2,3   a buffer in which those numbers repeat
  @PATH  f32:@PATH  a buffer from a raw or a .npy file
  local[BYTES]      a pointer to shared memory
  bytes:@PATH       a struct by value`,
		Example: `  simtc run saxpy.ll --grid 1 --block 64 -- f32:2 'f32[4]:1,2,3,4' 'f32[4]' i32:4
  simtc run saxpy.ll --chip gfx900 --grid 16 --block 64 --save 2=y.npy -- f32:2 'f32[1000]:1' 'f32[1000]' i32:1000`,
		Args: func(cmd *cobra.Command, args []string) error { return oneInput(cmd, args[:min(len(args), 1)]) },
		RunE: action(func(command *cobra.Command, args []string) error { return f.run(command, args[0], args[1:]) }),
	}
	flags := command.Flags()
	flags.StringVar(&f.chip, "chip", "", "compile IR for this `CHIP`, and emulate it")
	flags.BoolVar(&f.interpret, "interpret", false, "interpret IR, even with --chip")
	flags.BoolVar(&f.gpu, "gpu", false, "use the real card")
	flags.StringVar(&f.launch.Kernel, "kernel", "", "the kernel's `NAME`, if there are several")
	flags.Var((*dimFlag)(&f.launch.Grid), "grid", "the number of work-groups")
	flags.Var((*dimFlag)(&f.launch.Block), "block", "the number of threads in a work-group")
	flags.Uint32Var(&f.launch.SharedBytes, "shared", 0, "the `BYTES` of dynamic shared memory")
	flags.Uint64Var(&f.launch.MaxSteps, "max-steps", run.DefaultMaxSteps, "fault after `N` wave instructions")
	flags.StringArrayVar(&f.links, "link", nil, linkUsage)
	flags.StringArrayVar(&f.saves, "save", nil, "write argument N, from 0, to a raw or .npy file afterwards (`N=PATH`)")
	flags.UintVar(&f.hottest, "profile", 0, "list the `N` hottest instructions")
	flags.Lookup("profile").NoOptDefVal = "15"
	flags.BoolVar(&f.findProblems, "check", false, "report data races and divergent barriers")
	flags.BoolVar(&f.wantJSON, "json", false, "print the counters as one JSON object, and nothing else")
	return command
}

// A dimFlag is X[,Y,Z].
type dimFlag run.Dim

func (d *dimFlag) Type() string   { return "X[,Y,Z]" }
func (d *dimFlag) String() string { return "" }

func (d *dimFlag) Set(text string) error {
	*d = dimFlag{}
	for i, part := range strings.SplitN(text, ",", len(d)) {
		size, err := strconv.ParseUint(part, 10, 32)
		if err != nil || size == 0 {
			return errors.New("it must be one to three positive numbers of 32 bits")
		}
		d[i] = uint32(size)
	}
	return nil
}

func (f *runFlags) check() error {
	switch {
	case f.launch.Grid[0] == 0 || f.launch.Block[0] == 0:
		return usageErrorf("run needs --grid and --block")
	case f.gpu && f.interpret:
		return usageErrorf("--gpu and --interpret exclude each other")
	case f.gpu && (f.hottest > 0 || f.findProblems):
		return usageErrorf("--profile and --check need an emulator, not --gpu")
	}
	return nil
}

func (f *runFlags) run(command *cobra.Command, path string, texts []string) error {
	if err := f.check(); err != nil {
		return err
	}
	args, checksums := make([]argument, len(texts)), make([]uint32, len(texts))
	for i, text := range texts {
		var err error
		if args[i], err = parseArgument(text); err != nil {
			return fmt.Errorf("argument %d, %s: %w", i, text, err)
		}
		f.launch.Args, checksums[i] = append(f.launch.Args, args[i].Arg), args[i].checksum()
	}
	saves, err := parseSaves(f.saves, args)
	if err != nil {
		return err
	}
	var card *cuda.Device
	if f.gpu {
		if card, err = cuda.Open(0); err != nil {
			return err
		}
		defer func() { _ = card.Close() }() // the results are already on the host
		f.chip = cmp.Or(f.chip, card.Chip())
	}
	module, err := f.load(command.Context(), path, card)
	if err != nil {
		return err
	}

	// Standard output holds either a buffer, or JSON, or text.
	out := command.OutOrStdout()
	if slices.ContainsFunc(saves, func(s save) bool { return s.path == "-" }) {
		out = command.ErrOrStderr()
	}
	if f.launch.Output = out; f.wantJSON {
		f.launch.Output = command.ErrOrStderr()
	}
	done, err := f.watch(command, module)
	if err != nil {
		return errors.Join(problemsError(path, done.Problems), fmt.Errorf("%s: %w", path, err))
	}
	for _, s := range saves {
		if err := s.write(args[s.index]); err != nil {
			return err
		}
		checksums[s.index] = args[s.index].checksum() // so that it is not printed too
	}
	if f.wantJSON {
		return cmp.Or(json.NewEncoder(out).Encode(done), problemsError(path, done.Problems))
	}
	var report strings.Builder
	for i, a := range args {
		if a.checksum() != checksums[i] {
			fmt.Fprintf(&report, "argument %d: %s\n", i, a.summary())
		}
	}
	report.WriteString(summarize(done.Stats, module.Chip()))
	if writeProfile(&report, done.Profile); f.findProblems && done.Problems == nil {
		report.WriteString("no data race or divergent barrier was seen\n")
	}
	_, err = io.WriteString(out, report.String())
	return cmp.Or(err, problemsError(path, done.Problems))
}

func (f *runFlags) load(ctx context.Context, path string, card *cuda.Device) (run.Module, error) {
	name, program, err := readInput(path)
	if err != nil {
		return nil, err
	}
	libraries, err := openLibraries(f.links)
	o := simtc.Options{Chip: f.chip, Name: name, Libraries: libraries}
	switch isCompiled := run.IsCompiled(program); {
	case err != nil:
		return nil, err
	case isCompiled && f.interpret:
		return nil, fmt.Errorf("%s is compiled code; --interpret needs LLVM IR", name)
	case isCompiled && libraries != nil:
		return nil, fmt.Errorf("%s is compiled code; --link needs LLVM IR", name)
	case !isCompiled && (f.interpret || f.chip == ""):
		return run.Interpret(program, o)
	case !isCompiled:
		compiled, err := simtc.Compile(ctx, program, o)
		if err != nil {
			return nil, err
		}
		program = compiled.Code
	}
	var device run.Device = run.Emulator(f.chip)
	if card != nil {
		device = card
	} else if f.chip == "" {
		return run.Emulate(name, program)
	}
	module, err := device.Load(program)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return module, nil
}
