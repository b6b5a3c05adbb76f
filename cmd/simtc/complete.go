package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/pipeline"
	"github.com/simtc/simtc/internal/target"
)

// addCompletions tells the shell the values of flags, in every command that has them.
func addCompletions(root *cobra.Command) {
	for flag, values := range map[string]func(cmd *cobra.Command, args []string, typed string) []string{
		"chip":     func(*cobra.Command, []string, string) []string { return simtc.Chips() },
		"features": featuresOfChip,
		"kernel":   kernelsOfInput,
	} {
		for _, cmd := range root.Commands() {
			// It fails only for a command without the flag.
			_ = cmd.RegisterFlagCompletionFunc(flag, func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
				matches := slices.DeleteFunc(values(cmd, args, typed), func(value string) bool { return !strings.HasPrefix(value, typed) })
				return matches, cobra.ShellCompDirectiveNoFileComp
			})
		}
	}
}

// featuresOfChip returns the lists that add a feature to those which are typed.
func featuresOfChip(cmd *cobra.Command, _ []string, typed string) (lists []string) {
	chip, _ := cmd.Flags().GetString("chip")
	for _, feature := range []string{"wave32", "wave64", "cumode", "xnack+", "xnack-", "sramecc+", "sramecc-"} {
		if _, err := target.Configure(chip, []string{feature}); err == nil || chip == "" {
			lists = append(lists, typed[:strings.LastIndex(typed, ",")+1]+feature)
		}
	}
	return lists
}

// kernelsOfInput returns nothing unless the input is a file of IR.
func kernelsOfInput(_ *cobra.Command, args []string, _ string) (names []string) {
	if len(args) == 0 {
		return nil
	}
	source, err := readSource(args[0])
	if err != nil {
		return nil
	}
	module, err := pipeline.Read(args[0], source, input.Options{})
	if err != nil {
		return nil
	}
	for _, f := range module.Definitions() {
		if f.IsKernel() {
			names = append(names, f.Name)
		}
	}
	return names
}
