package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc"
)

// compileFlags say what code to make, for the commands that make it and that explain it.
type compileFlags struct {
	chip                string
	features, libraries []string
	level               int
}

func (f *compileFlags) define(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.chip, "chip", "", "the `CHIP` to compile for; see simtc chips")
	flags.StringSliceVar(&f.features, "features", nil, "a `LIST` of modes of the chip, such as wave64,cumode or ptx87")
	flags.StringArrayVar(&f.libraries, "link", nil, linkUsage)
	flags.IntVarP(&f.level, "optimize", "O", 2, "the `LEVEL` of optimization: 0 or 2")
}

func (f *compileFlags) options(cmd *cobra.Command) (o simtc.Options, err error) {
	switch {
	case f.chip == "":
		return o, usageErrorf("%s needs --chip: one of %s", cmd.Name(), strings.Join(simtc.Chips(), ", "))
	case f.level < 0 || f.level > 3:
		return o, usageErrorf("-O%d is no level: use -O0 or -O2", f.level)
	case f.level == 0:
		o.Level = simtc.O0
	}
	o.Chip, o.Features = f.chip, f.features
	o.Libraries, err = openLibraries(f.libraries)
	return o, err
}

func buildCommand() *cobra.Command {
	var (
		compile                    compileFlags
		output                     string
		jobs                       int
		verify                     bool
		assembly, relocatable, log bool
	)
	cmd := &cobra.Command{
		Use:   "build IN --chip CHIP",
		Short: "Compile LLVM IR to an AMD code object or to PTX",
		Long: `Compile LLVM IR, in text or bitcode. For an AMD chip the result is a linked code object, ready to load;
for an NVIDIA chip it is PTX. No other program is run. IN may be - for standard input.`,
		Example: `  simtc build saxpy.ll --chip gfx900                    # writes saxpy.co
  simtc build saxpy.ll --chip gfx900 -S -o -            # prints the assembly
  simtc build saxpy.ll --chip gfx900 --features xnack- -c
  simtc build saxpy-nvidia.ll --chip sm_80 -o saxpy.ptx`,
		Args: oneInput,
		RunE: action(func(cmd *cobra.Command, args []string) error {
			o, err := compile.options(cmd)
			switch {
			case err != nil:
				return err
			case assembly && relocatable:
				return usageErrorf("-S and -c exclude each other")
			case assembly:
				o.Format = simtc.Assembly
			case relocatable:
				o.Format = simtc.Relocatable
			}
			if o.Jobs, o.Verify = jobs, verify; log {
				o.Dump = os.Stderr
			}
			return compileFile(cmd.Context(), args[0], output, o)
		}),
	}
	compile.define(cmd)
	flags := cmd.Flags()
	flags.BoolVarP(&assembly, "assembly", "S", false, "write assembly")
	flags.BoolVarP(&relocatable, "relocatable", "c", false, "write a relocatable code object")
	flags.StringVarP(&output, "output", "o", "", "the `FILE` to write, or - (default: IN with another extension)")
	flags.IntVarP(&jobs, "jobs", "j", 0, "use at most `N` threads (default: one for each processor)")
	flags.BoolVar(&verify, "verify", false, "check the result of every stage")
	flags.BoolVar(&log, "dump", false, "print the result of every stage to standard error")
	return cmd
}

// compileFile compiles one file to another. Without an output name, one is made from the input's.
func compileFile(ctx context.Context, input, output string, o simtc.Options) error {
	name, source, err := readModule(input)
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
