package main

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/simtc/simtc/internal/spelling"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print simtc's version", Example: "  simtc version", Args: cobra.NoArgs,
		RunE: action(func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "simtc", version())
			return err
		}),
	}
}

// version is what Go has stamped on the program: a tag, or a date and a commit.
func version() string {
	number := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		number = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", number, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// oneInput is the check of the arguments of a command that takes only a file.
func oneInput(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s needs one input file, or - for standard input, and has %d", cmd.Name(), len(args))
	}
	return nil
}

// suggestFlag adds the nearest flag to the error about an unknown one.
func suggestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	typed := unknown.GetSpecifiedName()
	if shorthands := unknown.GetSpecifiedShortnames(); shorthands != "" { // such as -chip
		typed = shorthands
	}
	return fmt.Errorf("%w%s", err, spelling.Hint("--"+typed, names))
}
