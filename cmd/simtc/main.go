// Reading the limits of a container, and watching them, would be 3% of a small compilation.
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0

// Command simtc compiles LLVM IR for GPUs, and runs kernels without one.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc"
)

// The exit statuses.
const (
	exitBadInput = 1
	exitUsage    = 2
	exitBug      = 70
)

func main() {
	growStack(false)
	delayCollection()
	if err := execute(os.Args); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitStatus(err))
	}
}

// execute acts as one of LLVM's tools if the program or the first argument has its name, and spares them the start-up of cobra.
func execute(args []string) error {
	program := strings.TrimSuffix(filepath.Base(args[0]), ".exe")
	for _, tool := range []*llvmTool{&opt, &llc} {
		if program == tool.name || strings.HasPrefix(program, tool.name+"-") {
			return tool.call(args[1:])
		}
		if len(args) > 1 && args[1] == tool.name {
			return tool.call(args[2:])
		}
	}
	return dispatch(rootCommand(args[1:]...), args[1:])
}

// dispatch runs the command that the arguments name. What few calls need is set up only for them.
func dispatch(root *cobra.Command, args []string) error {
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		addCompletions(root)
	}
	if slices.Contains(args, "--version") {
		root.Version = version()
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if _, failed := errors.AsType[failure](err); err != nil && !failed {
		return fmt.Errorf("%w\nSee '%s --help'.", err, cmd.CommandPath()) //nolint:staticcheck // it is printed, as a sentence
	}
	return err
}

// rootCommand has every command, unless the arguments call for build, which must start quickly.
func rootCommand(args ...string) *cobra.Command {
	root := &cobra.Command{
		Use:   "simtc",
		Short: "A GPU compiler: LLVM IR in, AMD code objects and NVIDIA PTX out",
		Example: `  simtc build saxpy.ll --chip gfx900
  simtc run saxpy.co --grid 1 --block 64 -- f32:2 'f32[4]:1,2,3,4' 'f32[4]' i32:4
  simtc explain saxpy.ll --chip gfx900`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(suggestFlag)
	if root.AddCommand(buildCommand()); len(args) > 0 && args[0] == "build" {
		root.CompletionOptions.DisableDefaultCmd = true
		return root
	}
	root.AddCommand(
		runCommand(),
		explainCommand(),
		opt.command(),
		llc.command(),
		chipsCommand(),
		versionCommand(),
	)
	return root
}

// A failure is the error of a command that was called correctly. Any other error is one of usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// action adapts the body of a command to cobra, marking its errors as failures.
func action(run func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := run(cmd, args); err != nil {
			return failure{err}
		}
		return nil
	}
}

func usageErrorf(format string, args ...any) error {
	return &simtc.OptionError{Message: fmt.Sprintf(format, args...)}
}

func exitStatus(err error) int {
	if _, ok := errors.AsType[*simtc.Bug](err); ok {
		return exitBug
	}
	_, badOption := errors.AsType[*simtc.OptionError](err)
	if _, failed := errors.AsType[failure](err); failed && !badOption {
		return exitBadInput
	}
	return exitUsage
}
