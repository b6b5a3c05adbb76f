package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc"
)

func buildCommand() *cobra.Command {
	var (
		o                          simtc.Options
		output                     string
		libraries                  []string
		level                      int
		assembly, relocatable, log bool
	)
	cmd := &cobra.Command{
		Use:     "build IN --chip CHIP",
		Short:   "Compile LLVM IR to an AMD code object or to PTX",
		Example: "  simtc build saxpy.ll --chip gfx900\n  simtc build saxpy.ll --chip gfx900 -S -o -",
		Args:    cobra.ExactArgs(1),
		RunE: action(func(cmd *cobra.Command, args []string) error {
			switch {
			case o.Chip == "":
				return usageErrorf("build needs --chip: one of %s", strings.Join(simtc.Chips(), ", "))
			case level < 0 || level > 3:
				return usageErrorf("-O%d is no level: use -O0 or -O2", level)
			case assembly && relocatable:
				return usageErrorf("-S and -c exclude each other")
			case assembly:
				o.Format = simtc.Assembly
			case relocatable:
				o.Format = simtc.Relocatable
			}
			if level == 0 {
				o.Level = simtc.O0
			}
			if log {
				o.Dump = os.Stderr
			}
			var err error
			if o.Libraries, err = openLibraries(libraries); err != nil {
				return err
			}
			return compileFile(cmd.Context(), args[0], output, o)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Chip, "chip", "", "the chip to compile for; see simtc chips")
	flags.StringSliceVar(&o.Features, "features", nil, "modes of the chip, separated by commas")
	flags.StringArrayVar(&libraries, "link", nil, linkUsage)
	flags.IntVarP(&level, "optimize", "O", 2, "0 or 2")
	flags.BoolVarP(&assembly, "assembly", "S", false, "write assembly")
	flags.BoolVarP(&relocatable, "relocatable", "c", false, "write a relocatable code object")
	flags.StringVarP(&output, "output", "o", "", "the file to write, or - (default: IN with another extension)")
	flags.IntVarP(&o.Jobs, "jobs", "j", 0, "the most threads to use (default: one for each processor)")
	flags.BoolVar(&o.Verify, "verify", false, "check the result of every stage")
	flags.BoolVar(&log, "dump", false, "print the result of every stage to standard error")
	return cmd
}

// compileFile compiles one file to another. Without an output name, one is made from the input's.
func compileFile(ctx context.Context, input, output string, o simtc.Options) error {
	name, source, err := readInput(input)
	if err != nil {
		return err
	}
	o.Name = name
	program, err := simtc.Compile(ctx, source, o)
	if err != nil {
		return err
	}
	if output == "" {
		output = defaultOutput(input, o)
	}
	return writeOutput(output, program.Code)
}

func defaultOutput(input string, o simtc.Options) string {
	if input == "-" {
		return "-"
	}
	extension := [...]string{simtc.Loadable: ".co", simtc.Relocatable: ".o", simtc.Assembly: ".s"}[o.Format]
	if strings.HasPrefix(o.Chip, "sm_") {
		extension = ".ptx"
	}
	return strings.TrimSuffix(input, filepath.Ext(input)) + extension
}
